//! An electron that is caught between two magnetic mirrors: `cargo run -p routh --example magnetic_bottle`.
//!
//! The field enters as a potential that reads the velocity, and the Lorentz force is derived from it. All is in SI units as they
//! come, with a mass of 1e-30 and a turn in 0.4 ns, and no tolerance is tuned for that.

use routh::Simulation;
use std::f64::consts::TAU;

routh::model! {
    /// On the axis, the field is `field · (1 + z² / length²)`.
    model Bottle {
        param mass: kg = 9.1093837e-31;
        param charge: C = -1.602176634e-19;
        param field: T = 0.1;
        param length: m = 10cm;
        /// That of about 100 eV.
        param speed: m/s = 5.93e6;
        /// The angle between the velocity and the axis, at the middle.
        param pitch: rad = 60deg;

        // It starts on a circle about the axis.
        coord r: m = [0, 0, 0];
        start r[0] = -mass * speed * sin(pitch) / (charge * field);
        start der(r) = speed * [0, sin(pitch), cos(pitch)];

        let vector_potential = field / 2 * (1 + (r[2] / length)^2) * [-r[1], r[0], 0];
        kinetic mass * dot(der(r), der(r)) / 2;
        potential -charge * dot(vector_potential, der(r));

        on mirror: der(r[2]) <= 0 {}

        /// The canonical momentum about the axis.
        output momentum: J*s = cross(r, mass * der(r) + charge * vector_potential)[2];

        draw disc(1mm) { at: r, color: "skyblue", trail: 1e-7 }
    }
}

fn main() {
    let bottle = Bottle::default();
    let run = Simulation::new(&bottle).run(2e-7).unwrap();
    let [first, second] = [0, 1].map(|k| &run.events()[k]);

    // A magnetic field does no work, and this one is the same all round its axis.
    let end = run.end();
    check("speed, m/s", end.der.r.iter().map(|v| v * v).sum::<f64>().sqrt(), bottle.speed, 1e-9);
    check("momentum, J s", bottle.outputs(&end).momentum, bottle.outputs(&bottle.start()).momentum, 1e-9);

    // The magnetic moment is nearly constant, so the electron swings along the axis as on a spring. That holds to the square of
    // its circle's radius over the length, which is 1e-5.
    check("mirror point, m", first.after.r[2], bottle.length / bottle.pitch.tan(), 1e-5);
    check(
        "bounce period, s",
        second.time - first.time,
        TAU * bottle.length / (bottle.speed * bottle.pitch.sin()),
        1e-5,
    );
}

fn check(what: &str, found: f64, expected: f64, tolerance: f64) {
    println!("{what}: {found:.9e}, in theory {expected:.9e}");
    routh::approx::assert_relative_eq!(found, expected, epsilon = 0.0, max_relative = tolerance);
}

#[test]
fn it_agrees_with_theory() {
    main();
}
