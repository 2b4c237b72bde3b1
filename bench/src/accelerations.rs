//! W1: one evaluation of a chain's accelerations.

use crate::chains::{Chain2, Chain5, Chain10, G};
use crate::timing::{print_row, race};
use std::array::from_fn;
use std::hint::black_box;

const STATES: usize = 64;
const ROUNDS: usize = 20;

/// What an expert would write: the closed-form mass matrix in the unknowns lᵢq̈ᵢ, and a dense LDLᵀ.
#[inline(never)]
fn by_hand<const N: usize>(m: &[f64; N], l: &[f64; N], q: &[f64; N], v: &[f64; N]) -> [f64; N] {
    let trig = q.map(f64::sin_cos);
    let (mut matrix, mut force, mut hanging) = ([[0.0; N]; N], [0.0; N], 0.0);
    for i in (0..N).rev() {
        hanging += m[i];
        (matrix[i][i], force[i]) = (hanging, -G * hanging * trig[i].0);
    }
    let whirl: [f64; N] = from_fn(|i| l[i] * v[i] * v[i]);
    for i in 0..N {
        let (sin, cos) = (matrix[i][i] * trig[i].0, matrix[i][i] * trig[i].1);
        for j in 0..i {
            let across = sin * trig[j].1 - cos * trig[j].0;
            matrix[i][j] = cos * trig[j].1 + sin * trig[j].0;
            force[i] -= across * whirl[j];
            force[j] += across * whirl[i];
        }
    }
    for k in (0..N).rev() {
        let (row, inverse) = (matrix[k], 1.0 / matrix[k][k]);
        for i in 0..k {
            matrix[k][i] = row[i] * inverse;
            force[i] -= matrix[k][i] * force[k];
            for j in 0..=i {
                matrix[i][j] -= matrix[k][i] * row[j];
            }
        }
        force[k] *= inverse;
    }
    for k in 0..N {
        for i in 0..k {
            force[k] -= matrix[k][i] * force[i];
        }
    }
    from_fn(|i| force[i] / l[i])
}

/// Independent calls, on each state in turn.
fn sweep<S, A>(states: &[S], evaluate: impl Fn(&S) -> A) -> impl FnMut() {
    move || (0..ROUNDS).for_each(|_| states.iter().for_each(|state| _ = black_box(&evaluate(black_box(state)))))
}

pub fn report() {
    macro_rules! compare {
        ($($chain:ident),*) => {$(
            let model = $chain::default();
            let (prepared, mut states) = (model.prepare(), [model.start(); STATES]);
            for (k, s) in states.iter_mut().enumerate() {
                s.q = from_fn(|i| 2.0 * (1.0 + 1.7 * k as f64 + 2.3 * i as f64).sin());
                s.der.q = from_fn(|i| 2.0 * (2.0 + 0.9 * k as f64 + 1.3 * i as f64).cos());
                routh::approx::assert_relative_eq!(prepared.accelerations(s), by_hand(&model.m, &model.l, &s.q, &s.der.q).into(), epsilon = 1e-10);
            }
            let [with_prepare, without, peer] = race([
                &mut sweep(&states, |s| black_box(&prepared).accelerations(s)),
                &mut sweep(&states, |s| black_box(&model).accelerations(s)),
                &mut sweep(&states, |s| by_hand(black_box(&model.m), black_box(&model.l), &s.q, &s.der.q)),
            ])
            .map(|time| time / (STATES * ROUNDS) as f64);
            print_row(&format!("W1, N = {}", model.m.len()), "dense LDLᵀ by hand", [with_prepare, peer]);
            print_row(&format!("W1, N = {}, without `prepare`", model.m.len()), "dense LDLᵀ by hand", [without, peer]);
        )*};
    }
    compare!(Chain2, Chain5, Chain10);
}
