//! W4: a ball that bounces elastically inside the unit circle.

use crate::chains::G;
use crate::figures::{Figure, Workload};
use crate::timing::{DEFAULT_TOLERANCE, loosest_tolerance, race};
use routh::Simulation;
use std::hint::black_box;

const BOUNCES: usize = 10_000;

/// The relative drift of the energy that the peers have.
const DRIFT: f64 = 6e-13;

routh::model! {
    model Drum {
        coord p = [0.1, 0.2];
        start der(p) = [1.5, 0.3];
        kinetic dot(der(p), der(p)) / 2;
        potential 9.81 * p[1];
        impact rim: dot(p, p) <= 1;
    }
}

/// The time of each bounce, with no integrator: each flight is a parabola, which is marched along until it leaves the
/// circle, and then cut by Newton's method. It would miss a brief crossing, and so is a floor, not a rival.
fn by_parabolas() -> Vec<f64> {
    let (start, mut t) = (black_box(Drum {}.start()), 0.0);
    let ([mut x, mut y], [mut u, mut v]) = (start.p, start.der.p);
    let bounce = |_| {
        let at = |time: f64| (x + u * time, y + (v - 0.5 * G * time) * time);
        let excess = |time: f64| at(time).0.powi(2) + at(time).1.powi(2) - 1.0;
        let mut flight = (1..).map(|k| 0.05 * f64::from(k)).find(|&time| excess(time) > 0.0).unwrap_or(0.0);
        (0..5).for_each(|_| flight -= excess(flight) / (2.0 * (at(flight).0 * u + at(flight).1 * (v - G * flight))));
        ((x, y), v, t) = (at(flight), v - G * flight, t + flight);
        let impulse = 2.0 * (x * u + y * v);
        (u, v) = (u - impulse * x, v - impulse * y);
        t
    };
    (0..BOUNCES).map(bounce).collect()
}

/// The simulation, and a time in the flight after its last bounce. The motion is chaotic, so that depends on the tolerance.
fn flight(tolerance: f64) -> (Simulation<Drum>, f64) {
    let simulation = Simulation::new(&Drum {}).tolerance(tolerance).without_path();
    let long = simulation.run(1e4).expect("the ball bounces on");
    routh::approx::assert_relative_eq!(long.events()[5].time, by_parabolas()[5], epsilon = 1e-9);
    (simulation, long.events()[BOUNCES - 1].time.midpoint(long.events()[BOUNCES].time))
}

fn drift(tolerance: f64) -> f64 {
    let energy = |s: DrumState| (s.der.p[0].powi(2) + s.der.p[1].powi(2)) / 2.0 + G * s.p[1];
    let (simulation, until) = flight(tolerance);
    (energy(simulation.run(until).expect("the ball bounces on").end()) / energy(Drum {}.start()) - 1.0).abs()
}

pub fn report() {
    let tolerance = loosest_tolerance(|tolerance| drift(tolerance) <= DRIFT).unwrap_or(DEFAULT_TOLERANCE);
    let (simulation, until) = flight(tolerance);
    let mut bounce = || assert_eq!(simulation.run(until).expect("the ball bounces on").events().len(), BOUNCES);
    let [own, floor] = race([&mut bounce, &mut || _ = black_box(by_parabolas())]).map(|time| time / BOUNCES as f64);
    Figure::new(Workload::Bounce, own).error(drift(tolerance)).with("tolerance", tolerance).print();
    Figure::new(Workload::Bounce, floor).by("exact parabolas by hand").print();
}
