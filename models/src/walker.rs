//! The simplest walker of Garcia, Chatterjee, Ruina and Coleman (1998).
//!
//! Its feet are so light that the swinging leg does not pull on the hip. That is a signal: the hip drives the swing, and
//! feels nothing of it. The leg's length, gravity and the masses are 1, and x runs down the slope.

use routh_cli::Scenario;

routh::model! {
    /// Where a leg at this angle from the slope's normal holds the hip, from its foot.
    fn leg(angle) {
        [-sin(angle), cos(angle)]
    }

    /// The height of a point, where the slope is `gamma`.
    fn height(p, gamma) {
        (rotation(-gamma) * p)[1]
    }

    /// The hip, as an inverted pendulum on the standing leg.
    model Stance {
        /// The slope.
        param gamma = 0;
        /// The standing leg's angle from the slope's normal, uphill.
        coord theta = 0.2;
        start der(theta) = -0.2;

        kinetic norm(der(leg(theta)))^2 / 2;
        potential height(leg(theta), gamma);
    }

    /// The other foot, as a pendulum that hangs from the hip.
    model Swing {
        /// The slope.
        param gamma = 0;
        /// The standing leg's angle.
        input theta = 0;
        /// The angle between the legs.
        coord phi = 0.4;
        start der(phi) = -0.016;

        let foot = leg(theta) - leg(theta - phi);
        kinetic norm(der(foot))^2 / 2;
        potential height(foot, gamma);
    }

    /// Two legs that walk down a slope with no motor and no control.
    pub model Walker {
        /// The slope.
        param gamma = 0.009;
        /// How far down the slope the standing foot is.
        state distance = 0;

        /// The standing leg.
        part stance = Stance { gamma };
        /// The swinging leg.
        part swing = Swing { gamma };
        connect swing.theta = stance.theta;

        // With the legs side by side the foot scuffs the ground, which is ignored.
        if stance.theta < -0.1 {
            on strike: swing.phi >= 2 * stance.theta {
                // The legs change roles. The angular momentum about the new foot is kept, as is that of the old foot about the hip.
                let spread = 2 * stance.theta;
                distance -= 2 * sin(stance.theta);
                stance.theta = -stance.theta;
                swing.phi = -spread;
                der(stance.theta) *= cos(spread);
                der(swing.phi) = der(stance.theta) * (1 - cos(spread));
            }
        }
        when fall: cos(stance.theta) <= 0 { stop; }

        let ground = rotation(-gamma) * translation([distance, 0]);
        let hip = ground * leg(stance.theta);
        draw wall([0, 1]) { at: ground }
        draw line(ground.position, hip);
        draw line(hip, ground * swing.foot) { color: "skyblue" }
        draw disc(0.08) { at: hip, color: "orange", trail: 8 }
    }
}

/// The gait, and a slope that is too steep for it.
pub fn scenarios() -> Vec<Scenario<Walker>> {
    vec![
        Scenario::new("walk", "Started near its gait, it settles into it.").until(100.0),
        Scenario::new("fall", "On a steep slope it falls.").params(Walker { gamma: 0.05 }).until(100.0),
    ]
}
