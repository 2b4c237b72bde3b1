//! The slider-crank: a closed loop, assembled from a guess.

use routh_cli::Scenario;

routh::model! {
    /// A flywheel drives a piston along the x axis through a uniform rod.
    pub model SliderCrank {
        /// The crank's radius.
        param r = 0.1;
        /// The rod's length.
        param l = 0.3;
        /// The flywheel's moment of inertia.
        param flywheel = 0.02;
        /// The rod's mass.
        param rod_mass = 0.5;
        /// The piston's mass.
        param piston_mass = 1;
        /// The torque on the crank.
        param torque = 0;
        /// The drag on the piston, for each m/s.
        param drag = 0;
        /// The acceleration of gravity.
        param g = 9.81;
        /// The crank's angle.
        coord theta = 1;
        /// The rod's angle.
        coord phi = 0;
        /// The piston's position.
        coord x = l;
        start der(theta) = 10;
        guess phi, x;

        require r > 0 && l > 0 && flywheel > 0 && drag >= 0;

        let crank = r * [cos(theta), sin(theta)];
        let rod_frame = translation(crank) * rotation(phi);
        body rod { mass: rod_mass, inertia: rod_mass * l^2 / 12, at: rod_frame * translation([l / 2, 0]) }
        body piston { mass: piston_mass, shape: rectangle(r, r / 2), at: [x, 0] }
        kinetic flywheel * der(theta)^2 / 2;
        gravity [0, -g];
        force theta: torque;
        dissipation load: drag * der(x)^2 / 2;

        // The loop closes where the rod's end meets the piston.
        constraint pin: rod_frame * [l, 0] == [x, 0];

        /// The force of the piston on the rod.
        output pin_force = reaction(pin);

        draw disc(1.25 * r) { color: "gray" }
        draw line([l - 1.6 * r, -r / 4], [l + 1.6 * r, -r / 4]) { color: "gray" }
        draw line([0, 0], crank);
        draw line(crank, [x, 0]);
        draw disc(r / 8) { at: crank, color: "orange", trail: 0.3 }
    }
}

/// Coasting, and a pump.
pub fn scenarios() -> Vec<Scenario<SliderCrank>> {
    vec![
        Scenario::new("coast", "The flywheel and the piston trade their energy."),
        Scenario::new("pump", "A steady torque works against the drag on the piston.").params(SliderCrank {
            torque: 0.5,
            drag: 5.0,
            ..SliderCrank::default()
        }),
    ]
}
