//! The double pendulum.

use routh_cli::Scenario;

routh::model! {
    /// One pendulum hung from another.
    pub model DoublePendulum {
        /// The upper and the lower mass.
        param m = [1, 1.1];
        /// The lengths of their rods.
        param l = [1, 0.98];
        /// The acceleration of gravity.
        param g = 9.81;
        /// Each rod's angle from the downward vertical.
        coord q = [1, 0.5];

        let mut joint = [0, 0];
        for i in 0..2 {
            require m[i] > 0 && l[i] > 0;
            joint += l[i] * [sin(q[i]), -cos(q[i])];
            /// Where each mass is.
            output bob[i] = joint;

            kinetic m[i] * norm(der(joint))^2 / 2;
            potential m[i] * g * joint[1];
        }

        draw line([0, 0], bob[0]);
        draw line(bob[0], bob[1]);
        draw disc(0.03) { color: "gray" }
        draw disc(0.08) { at: bob[0], color: "skyblue" }
        draw disc(0.08) { at: bob[1], color: "orange", trail: 1.5 }
    }
}

/// A regular motion, and a chaotic one.
pub fn scenarios() -> Vec<Scenario<DoublePendulum>> {
    vec![
        Scenario::new("swing", "Let go low, it swings regularly."),
        Scenario::<DoublePendulum>::new("chaos", "Let go high, it tumbles.").start(|s| s.q = [2.5, 2.0]),
    ]
}
