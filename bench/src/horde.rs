//! The horde's chase.

use crate::table::print_row;
use crate::timing::race;
use ode_solvers::{Dop853, OutputType, SVector, System};
use routh::Simulation;
use routh::approx::assert_abs_diff_eq;
use routh::nalgebra::Vector2;
use routh_models::horde::{Horde, scenarios};
use std::hint::black_box;

mod large {
    include!(concat!(env!("OUT_DIR"), "/large_horde.rs"));
}

/// It steps across the kink in each disc's repulsion, which routh locates. Its `LENGTH` variables are the positions,
/// the velocities, and the time. Given the time as its argument, the peer takes far shorter steps.
struct ByHand<const DISCS: usize>(Horde);

impl<const DISCS: usize, const LENGTH: usize> System<f64, SVector<f64, LENGTH>> for ByHand<DISCS> {
    fn system(&self, _: f64, y: &SVector<f64, LENGTH>, rates: &mut SVector<f64, LENGTH>) {
        let t = y[4 * DISCS];
        rates[4 * DISCS] = 1.0;
        let (horde, pair) = (&self.0, |i: usize| Vector2::new(y[2 * i], y[2 * i + 1]));
        let (sin, cos) = (horde.walk_speed * t / horde.walk_radius).sin_cos();
        let (target, walk) = (Vector2::new(cos, sin) * horde.walk_radius, Vector2::new(-sin, cos) * horde.walk_speed);
        let mut shoves = [Vector2::zeros(); DISCS];
        for i in 0..DISCS {
            for j in 0..i {
                let apart = pair(i) - pair(j);
                let shove = apart * apart.norm_squared().powi(-3);
                (shoves[i], shoves[j]) = (shoves[i] + shove, shoves[j] - shove);
            }
        }
        for i in 0..DISCS {
            let (range, velocity) = ((pair(i) - target).norm(), pair(DISCS + i) - walk);
            let outward = (pair(i) - target) / range;
            let wanted = horde.spacing[0] + horde.spacing[1] / (1.0 + (range / horde.fighting_distance).powi(2));
            let (crowd, closing) = (shoves[i] * horde.repulsion * wanted.powi(5), velocity.dot(&outward));
            let inward = horde.stiffness * (range - horde.fighting_distance) + horde.damping * closing;
            let force = crowd
                - outward * (inward + crowd.dot(&outward).min(0.0))
                - (velocity - outward * closing) * horde.sideways_damping;
            for axis in 0..2 {
                (rates[2 * i + axis], rates[2 * (DISCS + i) + axis]) =
                    (pair(DISCS + i)[axis], force[axis] / horde.mass);
            }
        }
    }
}

/// Races `run`, which gives the positions at `until` from rest at `start`. Both hordes have the same params.
fn compare<const DISCS: usize, const LENGTH: usize>(
    workload: &str,
    start: [[f64; 2]; DISCS],
    until: f64,
    run: impl Fn() -> [[f64; 2]; DISCS],
) {
    let model = black_box(Horde::default());
    let by_hand = || {
        let start = SVector::<f64, LENGTH>::from_fn(|i, _| start.as_flattened().get(i).copied().unwrap_or(0.0));
        let mut solver = Dop853::new(ByHand::<DISCS>(model), 0.0, until, until, start, 1e-10, 1e-10);
        solver.set_output(OutputType::Sparse);
        solver.integrate().expect("the chase runs");
        *solver.y_out().last().expect("it has an end")
    };
    assert_abs_diff_eq!(by_hand().as_slice()[..2 * DISCS], run().as_flattened(), epsilon = 1e-4);
    let times = race([&mut || _ = black_box(run()), &mut || _ = black_box(by_hand())]);
    print_row(workload, "ode_solvers Dop853, equations by hand", times);
}

pub fn report() {
    let chase = &scenarios()[0];
    let end = || chase.run().expect("the chase runs").end();
    compare::<30, 121>("horde, chase", Horde::default().start().p, end().t, || end().p);
    // So large a crowd jostles chaotically, and later the peer's errors at the kinks have grown past any comparison.
    let large = black_box(large::Horde::default());
    let end = || Simulation::new(&large).run(2.0).expect("the chase runs").end();
    compare::<100, 401>("horde of 100, for 2 s", large.start().p, end().t, || end().p);
}
