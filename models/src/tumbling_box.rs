//! A box that tumbles in space.

use routh_cli::Scenario;

routh::model! {
    /// A uniform box over a rough floor, which it meets with its eight corners.
    pub model TumblingBox {
        /// The mass.
        param mass: kg = 1;
        /// The sides, along its own axes.
        param size: m = [0.6, 0.4, 0.2];
        /// The acceleration of gravity.
        param g: m/s^2 = 9.81;
        /// The restitution of the floor.
        param restitution = 0.3;
        /// The friction of the floor.
        param friction = 0.5;
        /// The velocity at the start.
        param launch: m/s = [2, 0.5, 2];
        /// The angular velocity at the start, in its own axes.
        param twirl: rad/s = [3, 8, 1];

        require min(size) > 0;

        /// The box.
        body brick { mass, inertia: [mass * (dot(size, size) - size[i]^2) / 12 for i in 0..3] }
        start brick.position = [0, 0, 1];
        start der(brick.position) = launch;
        start brick.spin = twirl;
        gravity [0, 0, -g];

        // The three bits of a corner's number say on which side of each axis it is.
        fn bit(i, axis) { rem(floor(i / 2^axis), 2) }
        fn vertex(i) { brick.frame * [(bit(i, axis) - 1/2) * size[axis] for axis in 0..3] }
        for i in 0..8 {
            let p = vertex(i);
            impact corner[i]: p[2] >= 0 { restitution, friction, slip: der([p[0], p[1]]) }
            for axis in 0..3 {
                if bit(i, axis) == 0 { draw line(p, vertex(i + 2^axis)); }
            }
        }

        /// The angular velocity, in its own axes.
        output spin = brick.spin;
        /// The angular momentum about its centre, in the world's axes.
        output momentum = brick.rotation * (brick.inertia * spin);

        draw disc(1cm) { at: vertex(7), color: "orange", trail: 1 }
        for side in 0..2 {
            let face = brick.frame * translation([0, 0, (side - 1/2) * size[2]]);
            draw rectangle(size[0], size[1]) { at: face, color: ["#2f81d6", "#e03131"][side] }
        }
        if g > 0 {
            draw rectangle(4, 2) { at: translation([1.5, 0.5, 0]), color: "gray" }
        }
    }
}

/// Without weight, and with it.
pub fn scenarios() -> Vec<Scenario<TumblingBox>> {
    let weightless = TumblingBox { g: 0.0, launch: [0.0; 3], twirl: [0.0, 6.0, 0.05], ..TumblingBox::default() };
    vec![
        Scenario::new("flip", "Spun about its middle axis in free fall, it turns over again and again.")
            .params(weightless),
        Scenario::new("throw", "Thrown onto the floor, it bounces, slides and comes to rest on a face.").until(4.0),
    ]
}
