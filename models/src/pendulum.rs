//! The simple pendulum.

use routh_cli::Scenario;

routh::model! {
    /// A point mass on a light rod.
    pub model Pendulum {
        /// The mass.
        param m = 1;
        /// The rod's length.
        param l = 1;
        /// The acceleration of gravity.
        param g = 9.81;
        /// The torque of the pivot's drag, for each rad/s.
        param damping = 0;
        /// The angle from the downward vertical.
        coord theta = 1;

        require m > 0 && l > 0 && damping >= 0;

        /// Where the mass is.
        output bob = l * [sin(theta), -cos(theta)];

        kinetic m * norm(der(bob))^2 / 2;
        potential m * g * bob[1];
        dissipation pivot: damping * der(theta)^2 / 2;

        draw line([0, 0], bob);
        draw disc(l / 60) { color: "gray" }
        draw disc(l / 12) { at: bob, color: "orange", trail: 0.3 }
    }
}

/// A free swing, and a damped whirl.
pub fn scenarios() -> Vec<Scenario<Pendulum>> {
    vec![
        Scenario::new("swing", "Let go at one radian."),
        Scenario::new("whirl", "Flung over the top until drag turns the whirl into a swing.")
            .params(Pendulum { damping: 0.2, ..Pendulum::default() })
            .start(|s| s.der.theta = 10.0),
    ]
}
