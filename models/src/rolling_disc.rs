//! The rolling disc: the classic of nonholonomic mechanics.

use routh_cli::Scenario;

routh::model! {
    /// A thin uniform disc that rolls without slipping on level ground. Upright, it is stable above the speed √(g r / 3).
    ///
    /// Nothing stops it from leaning through the ground, so the model holds only while it stays up.
    pub model RollingDisc {
        /// The mass.
        param m = 1;
        /// The radius.
        param r = 1;
        /// The acceleration of gravity.
        param g = 9.81;
        /// The x of the point of contact.
        coord x = 0;
        /// Its y.
        coord y = 0;
        /// The direction in which it rolls.
        coord heading = 0;
        /// The angle from the vertical.
        coord lean = 0.3;
        /// The angle about its own axis.
        coord spin = 0;
        start der([heading, lean, spin]) = [0.5, 0.2, 4];
        guess der(x), der(y);

        require m > 0 && r > 0;

        let rim = translation([x, y, 0]) * rotation_z(heading) * rotation_x(lean);
        let hub = rim * translation([0, 0, r]) * rotation_y(spin);
        body wheel { mass: m, inertia: m * r^2 * [1/4, 1/2, 1/4], at: hub }
        gravity [0, 0, -g];
        constraint rolling: der([x, y]) == r * der(spin) * [cos(heading), sin(heading)];

        /// Where the centre is.
        output centre = wheel.position;

        draw disc(r) { at: hub * rotation_x(90deg), color: "#2f81d6" }
        draw line([0, 0, 0], [r, 0, 0]) { at: hub }
        draw disc(r / 12) { at: [x, y, 0], color: "orange", trail: 5 }
    }
}

/// A wide curve, and a slow weave.
pub fn scenarios() -> Vec<Scenario<RollingDisc>> {
    vec![
        Scenario::new("curve", "It leans into a wide curve, and wobbles about it."),
        Scenario::<RollingDisc>::new("weave", "Nudged at little over its critical speed, it weaves and stays up.")
            .start(|s| (s.lean, s.der.heading, s.der.lean, s.der.spin) = (0.0, 0.0, 0.1, 2.0)),
    ]
}
