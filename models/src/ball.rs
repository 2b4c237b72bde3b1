//! The bouncing ball.

use routh_cli::Scenario;

routh::model! {
    /// A ball dropped on a floor.
    pub model Ball {
        /// The mass.
        param m = 1;
        /// The acceleration of gravity.
        param g = 9.81;
        /// The restitution: the speed after a bounce over that before it.
        param e = 0.8;
        /// The height.
        coord y = 1;

        require m > 0;

        kinetic m * der(y)^2 / 2;
        potential m * g * y;
        impact floor: y >= 0 { restitution: e }

        draw wall([0, 1]);
        draw disc(0.05) { at: [0, y + 0.05], color: "orange" }
    }
}

/// A ball that comes to rest, and one that never does.
pub fn scenarios() -> Vec<Scenario<Ball>> {
    vec![
        Scenario::new("settle", "The bounces die out, and the ball lies on the floor."),
        Scenario::new("elastic", "Every bounce is as high as the last.").params(Ball { e: 1.0, ..Ball::default() }),
    ]
}
