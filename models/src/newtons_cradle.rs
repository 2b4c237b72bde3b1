//! Newton's cradle.

use routh_cli::Scenario;

routh::model! {
    /// Five balls that hang in a row and just touch.
    pub model NewtonsCradle {
        const N = 5;
        /// Each ball's mass.
        param m = 0.1;
        /// Each ball's radius.
        param r = 0.0125;
        /// The length of the strings, down to the centres.
        param l = 0.15;
        /// The acceleration of gravity.
        param g = 9.81;
        /// The restitution between two balls.
        param e = 1;
        /// Each string's angle from the downward vertical.
        coord q = [0; N];
        start q[0] = -0.5;

        require m > 0 && l > 0;

        for i in 0..N {
            body ball[i] { mass: m, shape: disc(r), at: [2 * r * i + l * sin(q[i]), -l * cos(q[i])] }
            draw line([2 * r * i, 0], ball[i].position + r * [-sin(q[i]), cos(q[i])]) { color: "gray" }
        }
        draw line([-r, 0], [(2 * N - 1) * r, 0]);
        gravity [0, -g];
        collide ball { restitution: e }
    }
}

/// As many balls fly off as were let fall.
pub fn scenarios() -> Vec<Scenario<NewtonsCradle>> {
    vec![
        Scenario::new("one", "One ball falls, and one flies off.").until(2.0),
        Scenario::<NewtonsCradle>::new("two", "Two fall, and two fly off.").start(|s| s.q[1] = s.q[0]).until(2.0),
        Scenario::new("lossy", "The balls end up swinging together.")
            .params(NewtonsCradle { e: 0.9, ..NewtonsCradle::default() }),
    ]
}
