//! The orrery for 1,000 years, at the loosest tolerance that meets a target.

use crate::table::print_row;
use crate::timing::race_to_target;
use ode_solvers::{Dop853, OutputType, SVector, System};
use routh::Simulation;
use routh_models::orrery::{Orrery, YEAR};
use std::hint::black_box;

const YEARS: f64 = 1000.0;
const AU: f64 = 149_597_870_700.0;
const BODIES: usize = 9;

/// In au.
type Positions = [[f64; 3]; BODIES];

/// The positions and then the velocities, in au and years, so that one absolute tolerance suits them all.
type Variables = SVector<f64, { 6 * BODIES }>;

/// Each G m. A pair takes one root and one division.
struct ByHand([f64; BODIES]);

impl System<f64, Variables> for ByHand {
    fn system(&self, _: f64, y: &Variables, rates: &mut Variables) {
        let (p, mut pulls) = (y.as_slice().as_chunks::<3>().0, [[0.0; 3]; BODIES]);
        for i in 0..BODIES {
            for j in 0..i {
                let apart = [0, 1, 2].map(|axis| p[i][axis] - p[j][axis]);
                let square = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
                let weight = 1.0 / (square * square.sqrt());
                for axis in 0..3 {
                    pulls[i][axis] -= self.0[j] * weight * apart[axis];
                    pulls[j][axis] += self.0[i] * weight * apart[axis];
                }
            }
        }
        let (velocities, accelerations) = rates.as_mut_slice().split_at_mut(3 * BODIES);
        velocities.copy_from_slice(&y.as_slice()[3 * BODIES..]);
        accelerations.copy_from_slice(pulls.as_flattened());
    }
}

fn with_ode_solvers(tolerance: f64) -> Option<Positions> {
    let (model, start) = (black_box(Orrery::default()), Orrery::default().start());
    let positions = start.p.as_flattened().iter().map(|x| x / AU);
    let start = Variables::from_iterator(positions.chain(start.der.p.as_flattened().iter().map(|v| v * YEAR / AU)));
    let system = ByHand(model.mass.map(|mass| model.G * mass * YEAR * YEAR / (AU * AU * AU)));
    // Its default control of the step, with no limit on their number.
    let mut solver = Dop853::from_param(
        system,
        0.0,
        YEARS,
        YEARS,
        start,
        tolerance,
        tolerance,
        0.9,
        0.0,
        0.333,
        6.0,
        YEARS,
        0.0,
        u32::MAX,
        1000,
        OutputType::Sparse,
    );
    solver.integrate().ok()?;
    solver.y_out().last()?.as_slice().as_chunks().0[..BODIES].try_into().ok()
}

fn with_routh(tolerance: f64) -> Option<Positions> {
    let run = Simulation::new(&black_box(Orrery::default())).tolerance(tolerance).run(YEARS * YEAR).ok()?;
    Some(run.end().p.map(|p| p.map(|x| x / AU)))
}

pub fn report() {
    // That the peer too comes within each target of this shows it to be right.
    let reference = with_routh(1e-15).expect("the orrery runs");
    for target in [1e-2, 1e-4, 1e-6] {
        let meets = |end: Positions| {
            end.as_flattened().iter().zip(reference.as_flattened()).all(|(a, b)| (a - b).abs() <= target)
        };
        let times = race_to_target([&with_routh, &with_ode_solvers], meets).expect("some tolerance meets the target");
        print_row(&format!("orrery, to {target:e} au"), "ode_solvers Dop853, equations by hand", times);
    }
}
