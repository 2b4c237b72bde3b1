//! Each scenario of Angry Birds Space.

use crate::timing::{print_row, race};
use ode_solvers::{Dop853, OutputType, SVector, System};
use routh_models::angry_birds_space::{AngryBirdsSpace, AngryBirdsSpaceState, scenarios};
use std::hint::black_box;

type Variables = SVector<f64, 18>;

/// The forces alone, by hand. No peer has the impacts, so the yardstick is a flight that leaves them out.
struct Flight(AngryBirdsSpace);

impl System<f64, Variables> for Flight {
    fn system(&self, _: f64, y: &Variables, rates: &mut Variables) {
        let AngryBirdsSpace { side, mass, air_density, drag_coefficient, centre, field_radius, k, .. } = self.0;
        *rates = Variables::from_fn(|i, _| if i < 9 { y[9 + i] } else { 0.0 });
        for (body, planet) in [0, 3, 6].into_iter().flat_map(|body| [(body, 0), (body, 1)]) {
            let (offset, velocity) =
                ([0, 1].map(|axis| y[body + axis] - centre[planet][axis]), [y[9 + body], y[10 + body]]);
            let square = offset[0] * offset[0] + offset[1] * offset[1];
            if square < field_radius[planet] * field_radius[planet] {
                let drag = 0.5 * air_density * drag_coefficient * side * side / mass
                    * (velocity[0] * velocity[0] + velocity[1] * velocity[1]).sqrt();
                (0..2).for_each(|axis| {
                    rates[9 + body + axis] -=
                        k[planet] * offset[axis] / (square * square.sqrt()) + drag * velocity[axis]
                });
            }
        }
    }
}

/// Flies from each impact to the next, given their times and the states after them.
fn fly(legs: &[(AngryBirdsSpaceState, f64)]) {
    for (s, until) in legs {
        let start = Variables::from_iterator(
            [s.bird, s.pig1, s.pig2, s.der.bird, s.der.pig1, s.der.pig2]
                .iter()
                .flat_map(|body| [body.x, body.y, body.angle]),
        );
        let mut solver =
            Dop853::new(Flight(black_box(AngryBirdsSpace::default())), s.t, *until, until - s.t, start, 1e-10, 1e-10);
        solver.set_output(OutputType::Sparse);
        black_box(solver.integrate().expect("the flight is smooth but for the fields' edges"));
    }
}

pub fn report() {
    for scenario in scenarios() {
        let run = scenario.run().expect("each scenario runs");
        let starts = run.at(0.0).into_iter().chain(run.impacts().map(|impact| impact.after));
        // A lasting contact is no flight.
        let end = run
            .events()
            .iter()
            .find(|event| event.kind == routh::EventKind::Contact)
            .map_or(run.end().t, |event| event.time);
        let legs: Vec<_> = starts
            .zip(run.impacts().map(|impact| impact.time).chain([end]))
            .filter(|(s, until)| s.t < *until)
            .collect();
        let times = race([&mut || _ = black_box(scenario.run()), &mut || fly(&legs)]);
        print_row(&format!("angry-birds-space, {}", scenario.name()), "ode_solvers, free flights alone", times);
    }
}
