//! W4: a ball that bounces elastically inside the unit circle.

use crate::chains::G;
use crate::figures::{Figure, Workload};
use crate::timing::race;
use routh::Simulation;
use std::hint::black_box;

const BOUNCES: usize = 10_000;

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

pub fn report() {
    let long = Simulation::new(&Drum {}).run(1e4).expect("the ball bounces on");
    let until = long.events()[BOUNCES - 1].time + 1e-6;
    routh::approx::assert_relative_eq!(long.events()[5].time, by_parabolas()[5], epsilon = 1e-9);
    let bounce = || Simulation::new(&Drum {}).run(until).expect("the ball bounces on");
    let energy = |s: DrumState| (s.der.p[0].powi(2) + s.der.p[1].powi(2)) / 2.0 + G * s.p[1];
    let drift = (energy(bounce().end()) / energy(Drum {}.start()) - 1.0).abs();
    let [own, floor] =
        race([&mut || assert_eq!(bounce().events().len(), BOUNCES), &mut || _ = black_box(by_parabolas())])
            .map(|time| time / BOUNCES as f64);
    Figure::new(Workload::Bounce, own).error(drift).print();
    Figure::new(Workload::Bounce, floor).by("exact parabolas by hand").print();
}
