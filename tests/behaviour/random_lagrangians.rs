//! Derived equations against dual numbers, on the random models that `build.rs` writes.

use num_dual::{DualNum, HyperDual64};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use routh::approx::assert_relative_eq;
use routh::nalgebra::{DMatrix, DVector};

type Dual = HyperDual64;

struct Point {
    t: Dual,
    q: Vec<Dual>,
    v: Vec<Dual>,
    s: Dual,
    p: [Dual; 2],
}

struct Physics {
    kinetic: Dual,
    potential: Dual,
    dissipation: Dual,
    /// `force along: force;`
    along: Dual,
    force: Dual,
    /// Of the state `s`.
    rate: Dual,
}

fn pick(test: Dual, if_positive: Dual, otherwise: Dual) -> Dual {
    if test.re > 0.0 { if_positive } else { otherwise }
}

/// M q̈ = passive + applied, and the energy q̇·∂L/∂q̇ − L.
struct Expected {
    mass: DMatrix<f64>,
    passive: DVector<f64>,
    applied: DVector<f64>,
    energy: f64,
    rate: f64,
}

/// `x` holds q, q̇, s and t.
fn differentiate(physics: fn(&Point) -> Physics, x: &[f64], p: [f64; 2]) -> Expected {
    let n = x.len() / 2 - 1;
    let unit = |index: usize| (0..x.len()).map(|i| f64::from(i == index)).collect::<Vec<_>>();
    let at = |first: &[f64], second: &[f64]| {
        let x: Vec<Dual> = (0..x.len()).map(|i| Dual::new(x[i], first[i], second[i], 0.0)).collect();
        physics(&Point {
            q: x[..n].into(),
            v: x[n..2 * n].into(),
            s: x[2 * n],
            t: x[2 * n + 1],
            p: p.map(Dual::from_re),
        })
    };
    let lagrangian = |first: &[f64], second: &[f64]| {
        let physics = at(first, second);
        physics.kinetic - physics.potential
    };
    let here = at(&unit(0), &unit(0));
    let coasting = [&x[n..2 * n], &vec![0.0; n], &[here.rate.re, 1.0]].concat();
    let passive = |i: usize| {
        lagrangian(&unit(i), &coasting).eps1
            - lagrangian(&unit(n + i), &coasting).eps1eps2
            - at(&unit(n + i), &coasting).dissipation.eps1
    };
    Expected {
        mass: DMatrix::from_fn(n, n, |i, j| lagrangian(&unit(n + i), &unit(n + j)).eps1eps2),
        passive: DVector::from_fn(n, |i, _| passive(i)),
        applied: DVector::from_fn(n, |i, _| here.force.re * at(&unit(i), &coasting).along.eps1),
        energy: (0..n).map(|i| x[n + i] * lagrangian(&unit(n + i), &coasting).eps1).sum::<f64>()
            - (here.kinetic - here.potential).re,
        rate: here.rate.re,
    }
}

#[track_caller]
fn agree(found: &[f64], expected: &[f64]) {
    assert_relative_eq!(found, expected, epsilon = 1e-10, max_relative = 1e-10);
}

macro_rules! check {
    ($test:ident, $model:ident, $physics:ident, $n:literal) => {
        #[test]
        fn $test() {
            let mut random = ChaCha8Rng::seed_from_u64($n);
            let mut draw = || random.random_range(-1.0..1.0);
            for _ in 0..20 {
                let model = $model { p: [draw(), draw()] };
                let mut s = model.start();
                (s.q, s.der.q, s.s, s.t) = (s.q.map(|_| draw()), s.q.map(|_| draw()), draw(), draw());
                let expected = differentiate($physics, &[&s.q[..], &s.der.q, &[s.s, s.t]].concat(), model.p);
                let accelerations = expected.mass.clone().lu().solve(&(&expected.passive + &expected.applied)).unwrap();
                agree(model.mass_matrix(&s).as_slice(), expected.mass.as_slice());
                agree(model.rates(&s).as_slice(), &[&s.der.q[..], accelerations.as_slice(), &[expected.rate]].concat());
                agree(model.inverse_dynamics(&s, &model.accelerations(&s)).as_slice(), expected.applied.as_slice());
                agree(&[model.energy(&s).total()], &[expected.energy]);
            }
        }
    };
}

#[allow(unused, clippy::all, reason = "random code")]
mod generated {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/random_models.rs"));
}
