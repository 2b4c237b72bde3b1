//! Whipple's bicycle, with the benchmark's figures (Meijaard, Papadopoulos, Ruina and Schwab, 2007).

use routh_cli::Scenario;

routh::model! {
    /// Four rigid bodies on thin wheels that roll without slipping. It balances itself from 4.29 to 6.02 m/s.
    ///
    /// Its parts are measured upright, from the rear wheel's contact, with x forward and z up. Only the wheels meet
    /// the ground, so the run stops once it has fallen.
    pub model Bicycle {
        /// The distance between the wheels' contacts.
        param wheelbase: m = 1.02;
        /// How far ahead of the front contact the steering axis meets the ground.
        param trail: m = 0.08;
        /// How far that axis leans back.
        param rake: rad = pi / 10;
        /// The radii of the rear wheel and the front one.
        param radius: m = [0.3, 0.35];
        /// Their masses.
        param wheel_mass: kg = [2, 3];
        /// Their moments of inertia about x, y and z.
        param wheel_inertia: kg*m^2 = [[0.0603, 0.12, 0.0603], [0.1405, 0.28, 0.1405]];
        /// The mass of the frame with its rider.
        param frame_mass: kg = 85;
        /// Their centre of mass.
        param frame_centre: m = [0.3, 0, 0.9];
        /// Their inertia about it.
        param frame_inertia: kg*m^2 = [[9.2, 0, -2.4], [0, 11, 0], [-2.4, 0, 2.8]];
        /// The mass of the fork.
        param fork_mass: kg = 4;
        /// Its centre of mass.
        param fork_centre: m = [0.9, 0, 0.7];
        /// Its inertia about that.
        param fork_inertia: kg*m^2 = [[0.05892, 0, 0.00756], [0, 0.06, 0], [0.00756, 0, 0.00708]];
        /// The acceleration of gravity.
        param g: m/s^2 = 9.81;
        /// The speed at the start.
        param speed: m/s = 5;

        /// The x of the rear contact.
        coord x: m = 0;
        /// Its y.
        coord y: m = 0;
        /// The direction in which the rear wheel rolls.
        coord heading: rad = 0;
        /// The frame's angle from the vertical, to the right.
        coord lean: rad = 0;
        /// Its turn about the rear axle, which keeps the front wheel on the ground.
        coord pitch: rad = 0;
        /// The fork's turn, to the left.
        coord steer: rad = 0;
        /// Each wheel's turn about its axle.
        coord roll: rad = [0, 0];
        start der(lean) = 0.5;
        start der(roll[0]) = speed / radius[0];
        guess pitch, der(x), der(y), der(heading), der(roll[1]);

        require min(radius) > 0;

        fn about(point, turn) { translation(point) * turn * translation(-point) }
        let hubs = [[0, 0, radius[0]], [wheelbase, 0, radius[1]]];
        let pivot = [wheelbase + trail, 0, 0];
        let axis = [-sin(rake), 0, cos(rake)];
        let leaning = translation([x, y, 0]) * rotation_z(heading) * rotation_x(lean);
        let rear = leaning * about(hubs[0], rotation_y(pitch));
        let front = rear * about(pivot, rotation(axis, steer));
        let mounts = [rear * translation(hubs[0]), front * translation(hubs[1])];

        body frame { mass: frame_mass, inertia: frame_inertia, at: rear * translation(frame_centre) }
        body fork { mass: fork_mass, inertia: fork_inertia, at: front * translation(fork_centre) }
        for i in 0..2 {
            body wheel[i] { mass: wheel_mass[i], inertia: wheel_inertia[i], at: mounts[i] * rotation_y(roll[i]) }
            draw disc(radius[i]) { at: wheel[i].frame * rotation_x(90deg) }
            draw line([0, 0, 0], [radius[i], 0, 0]) { at: wheel[i].frame, color: "gray" }
        }
        gravity [0, 0, -g];

        // A wheel touches the ground at the lowest point of its rim, and its material there stands still.
        let axle = front.rotation * [0, 1, 0];
        let upward = [0, 0, 1] - axle[2] * axle;
        let contacts = [[x, y, 0], wheel[1].position - radius[1] * upward / norm(upward)];
        constraint grounded: contacts[1][2] == 0;
        for i in 0..2 {
            let slip = velocity(wheel[i], contacts[i]);
            constraint rolling[i]: [slip[0], slip[1]] == 0;
            draw disc(2cm) { at: contacts[i], color: "orange", trail: 1 }
        }

        when fallen: abs(lean) > 60deg { stop; }

        let head = pivot + 0.9 * wheelbase * axis;
        draw line(hubs[0], frame_centre) { at: rear, color: "red" }
        draw line(frame_centre, head) { at: rear, color: "red" }
        draw line(hubs[1], head) { at: front, color: "skyblue" }
        draw line(head - [0, 25cm, 0], head + [0, 25cm, 0]) { at: front, color: "skyblue" }
    }
}

/// Within its stable speeds, and under them.
pub fn scenarios() -> Vec<Scenario<Bicycle>> {
    vec![
        Scenario::new("recover", "Pushed sideways at 5 m/s, it weaves and rights itself."),
        Scenario::<Bicycle>::new("wobble", "At 4 m/s, a slight push starts a weave that grows.")
            .params(Bicycle { speed: 4.0, ..Bicycle::default() })
            .start(|s| s.der.lean = 0.05)
            .until(6.0),
    ]
}
