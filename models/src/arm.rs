//! A robot arm with seven joints.

use routh_cli::Scenario;

routh::model! {
    /// Seven links in space on a fixed base, with a torque at each joint. At q = 0 all their axes are the world's.
    pub model Arm {
        const LINKS = 7;
        const AXIS = [[0, 0, 1], [0, 1, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];

        /// Where each joint is, in the frame of the link before it.
        param offset: m = [
            [-0.079, 0.051, 0.27],
            [0.02, 0.078, 0.182],
            [-0.001, -0.04, 0.152],
            [0.002, 0.056, 0.246],
            [-0.028, -0.056, 0.272],
            [-0.016, -0.065, 0.295],
            [0.011, -0.057, 0.179],
        ];
        /// The mass of each link.
        param mass: kg = [4, 3.5, 3, 2.5, 2, 1.5, 1];
        /// Its centre of mass, in its own frame.
        param centre: m = [
            [-0.003, -0.016, 0.078],
            [-0.027, 0.009, 0.054],
            [-0.025, 0.015, 0.07],
            [0.019, -0.033, 0.104],
            [-0.01, 0.038, 0.109],
            [-0.023, 0.014, 0.08],
            [0.034, 0.004, 0.068],
        ];
        /// Its inertia about that centre, in its own axes.
        param inertia: kg*m^2 = [
            [[0.023754, 0.000595, -0.008813], [0.000595, 0.032637, -0.000408], [-0.008813, -0.000408, 0.025018]],
            [[0.045508, 0.000126, 0.000726], [0.000126, 0.033913, 0.002762], [0.000726, 0.002762, 0.037651]],
            [[0.02308, 0.000628, 0.000055], [0.000628, 0.031906, 0.001182], [0.000055, 0.001182, 0.031252]],
            [[0.011897, -0.0005, 0.005278], [-0.0005, 0.019881, 0.001091], [0.005278, 0.001091, 0.016936]],
            [[0.008958, 0.001254, 0.001242], [0.001254, 0.012899, -0.000711], [0.001242, -0.000711, 0.008899]],
            [[0.006878, 0.000684, 0.000003], [0.000684, 0.005203, -0.000437], [0.000003, -0.000437, 0.006466]],
            [[0.013065, -0.000324, -0.000332], [-0.000324, 0.01302, 0.000037], [-0.000332, 0.000037, 0.013035]],
        ];
        /// The acceleration of gravity.
        param g: m/s^2 = 9.81;
        /// The angle of each joint.
        coord q: rad = [0, 0.6, 0, 0.9, 0, 0.6, 0];
        /// The torque at each joint.
        input torque: N*m = [0; LINKS];

        let mut frame = translation([0, 0, 0]);
        for i in 0..LINKS {
            draw line([0, 0, 0], offset[i]) { at: frame }
            frame *= translation(offset[i]) * rotation(AXIS[i], q[i]);
            body link[i] { mass: mass[i], inertia: inertia[i], at: frame * translation(centre[i]) }
            draw disc(2cm) { at: frame.position, color: "skyblue" }
        }
        gravity [0, 0, -g];
        force q: torque;

        /// Where the last link's centre of mass is.
        output hand = link[LINKS - 1].position;
        draw line(frame.position, hand);
        draw disc(3cm) { at: hand, color: "orange", trail: 2 }
        draw square(40cm) { at: translation([0, 0, 0]), color: "gray" }
    }
}

/// The angles that the scenario `reach` steers to.
pub const GOAL: [f64; 7] = [2.0, 1.0, -0.5, -0.8, 0.5, 1.0, 1.5];

/// Computed torque: inverse dynamics makes each joint of the default arm a critically damped spring about its goal.
fn reach(s: &mut ArmState) {
    let wanted: [f64; 7] = std::array::from_fn(|i| 16.0 * (GOAL[i] - s.q[i]) - 8.0 * s.der.q[i]);
    s.torque = Arm::default().inverse_dynamics(s, &wanted.into()).into();
}

/// With a controller, and without.
pub fn scenarios() -> Vec<Scenario<Arm>> {
    vec![
        Scenario::new("reach", "A computed-torque controller, called 200 times a second, moves it to a new pose.")
            .control(0.005, reach)
            .until(4.0),
        Scenario::new("limp", "With no torque it falls, and swings chaotically.").until(4.0),
    ]
}
