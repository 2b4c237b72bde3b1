//! The woodpecker toy, with Glocker's figures (1995), for small angles.

use routh_cli::{Scenario, Scene};

routh::model! {
    /// A bird on a spring, whose sleeve jams on a pole at each swing and slips down in between.
    pub model Woodpecker {
        /// The masses of the sleeve and of the bird.
        param mass: kg = [0.0003, 0.0045];
        /// Their moments of inertia.
        param inertia: kg*m^2 = [5e-9, 7e-7];
        /// The stiffness of the spring between them.
        param stiffness: N*m = 0.0056;
        /// The acceleration of gravity.
        param g: m/s^2 = 9.81;
        /// The friction on the pole.
        param friction = 0.3;
        /// The restitution of the beak.
        param e = 0.5;

        // The radius of the pole; the sleeve's inner radius and half height.
        let pole = 2.5mm;
        let bore = 3.1mm;
        let lip = 5.8mm;
        // From the sleeve's centre to the spring, from there to the bird's centre, and the beak as seen from the spring.
        let arm = [10mm, 15mm];
        let beak = [-5.1mm, 20mm];

        /// The height of the sleeve.
        coord y: m = 0;
        /// The angle of the sleeve.
        coord a: rad = -0.1034;
        /// The angle of the bird.
        coord b: rad = -0.2788;
        start der(y) = -0.3411;
        start der(b) = -7.4583;

        let spring = y + arm[0] * a;
        let bird = spring + arm[1] * b;
        kinetic (mass[0] * der(y)^2 + mass[1] * der(bird)^2 + inertia[0] * der(a)^2 + inertia[1] * der(b)^2) / 2;
        potential g * (mass[0] * y + mass[1] * bird) + stiffness * (a - b)^2 / 2;

        impact peck: arm[0] + beak[0] - beak[1] * b >= pole { restitution: e, friction, slip: der(spring + beak[0] * b) }
        impact lower: bore + lip * a >= pole { restitution: 0, friction, slip: der(y + bore * a) }
        impact upper: bore - lip * a >= pole { restitution: 0, friction, slip: der(y + bore * a) }

        let sleeve = translation([0, y]) * rotation(a);
        let perch = translation([arm[0], spring]) * rotation(b);
        draw rectangle(2 * pole, 2) { at: [0, -0.9], color: "tan" }
        draw rectangle(2 * bore, 2 * lip) { at: sleeve, color: "gray" }
        draw line(sleeve * [bore, 0], perch.position);
        draw polygon([[0, 0], [arm[1], -10mm], [1.4 * arm[1], 12mm], beak]) { at: perch, color: "#e03131" }
        draw disc(1mm) { at: perch * [4mm, 15mm] }
    }
}

/// The steady descent.
pub fn scenarios() -> Vec<Scenario<Woodpecker>> {
    vec![Scenario::new("peck", "It pecks seven times a second, and drops 2 cm each time.").until(2.0)]
}

/// Close up, and ten times as slow.
pub fn scene() -> Scene<Woodpecker> {
    Scene::<Woodpecker>::new().speed(0.1).view(|_, s| [[-0.03, s.y - 0.035], [0.06, s.y + 0.045]])
}
