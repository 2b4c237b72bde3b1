//! A stack of boxes, and a bird that knocks it down.

use routh_cli::Scenario;

routh::model! {
    /// Ten boxes stand perfectly still until a square bird flies into them. Then all tumble, slide and come to rest.
    pub model Tower {
        const BOXES = 10;

        /// The side of a box.
        param side: m = 0.5;
        /// The mass of a box.
        param mass: kg = 1;
        /// The side of the bird.
        param bird_side: m = 0.4;
        /// The mass of the bird.
        param bird_mass: kg = 3;
        /// The restitution of every impact.
        param restitution = 0.1;
        /// The friction of every contact.
        param friction = 0.5;

        /// The bird, launched from the left.
        body bird { mass: bird_mass, shape: square(bird_side) }
        start bird.position = [-6, 0.5];
        start der(bird.position) = [7, 5.2];
        start der(bird.angle) = -2;
        for i in 0..BOXES {
            /// The boxes, from the ground up.
            body boxes[i] { mass, shape: square(side) }
            start boxes[i].y = (i + 0.5) * side;
        }
        obstacle ground { shape: wall([0, 1]) }

        gravity [0, -9.81];
        collide bird, boxes, ground { restitution, friction }
        for i in 0..BOXES {
            draw square(side) { at: boxes[i].frame, color: ["tan", "#b08968"][rem(i, 2)] }
        }
        draw square(bird_side) { at: bird.frame, color: "#e03131", trail: 1 }
    }
}

/// A hit and a miss.
pub fn scenarios() -> Vec<Scenario<Tower>> {
    vec![
        Scenario::new("hit", "The bird strikes the fourth box."),
        Scenario::<Tower>::new("short", "The bird falls short, and the tower never stirs.")
            .start(|s| s.der.bird.x = 3.0),
    ]
}
