//! McGeer's rimless wheel (1990).

use routh_cli::Scenario;

routh::model! {
    /// A hub on eight spokes that rolls down a slope, losing at each footfall what it has gained since the last.
    pub model RimlessWheel {
        const SPOKES = 8;

        /// The mass, all of it in the hub.
        param m: kg = 1;
        /// The length of a spoke.
        param l: m = 1;
        /// The acceleration of gravity.
        param g: m/s^2 = 9.81;
        /// The slope.
        param gamma: rad = 0.08;
        /// A rocking that is slower than this has died out.
        param least_rate: rad/s = 1e-3;

        // Half of the angle between two spokes.
        let alpha = pi / SPOKES;
        /// The standing spoke's angle from the vertical, downhill.
        coord theta: rad = gamma - pi / SPOKES;
        start der(theta) = 2;
        /// How many spokes it has moved on.
        state steps = 0;
        /// The height of the hub, once it stands.
        state rest_height: m = 0;

        require m > 0 && l > 0;
        require abs(theta - gamma) <= alpha + 1e-9;

        let downhill = [cos(gamma), -sin(gamma)];
        let stride = 2 * l * sin(alpha);
        /// Where the hub is.
        output hub = steps * stride * downhill + l * [sin(theta), cos(theta)];
        kinetic m * norm(der(hub))^2 / 2;

        /// On one spoke.
        mode Rolling {
            potential m * g * hub[1];
            for way in [1, -1] {
                when step: way * (theta - gamma) >= alpha {
                    // The angular momentum about the new foot is kept.
                    theta = gamma - way * alpha;
                    der(theta) *= cos(2 * alpha);
                    steps += way;
                    if abs(der(theta)) < least_rate {
                        der(theta) = 0;
                        rest_height = hub[1];
                        goto Standing;
                    }
                }
            }
        }
        /// On two spokes.
        mode Standing {
            potential m * g * rest_height;
        }

        draw wall([-downhill[1], downhill[0]]);
        for k in 0..SPOKES {
            draw line(hub, hub - l * [sin(theta + 2 * k * alpha), cos(theta + 2 * k * alpha)]);
        }
        draw disc(l / 8) { at: hub, color: "orange", trail: 3 }
    }
}

/// Into the steady gait, and to a standstill.
pub fn scenarios() -> Vec<Scenario<RimlessWheel>> {
    vec![
        Scenario::new("roll", "Pushed off fast, it slows to its steady gait.").until(30.0),
        Scenario::<RimlessWheel>::new("rock", "Pushed too gently, it rocks until it stands.")
            .start(|s| s.der.theta = 0.9),
    ]
}
