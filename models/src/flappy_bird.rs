//! Flappy Bird as a hybrid automaton.

use routh_cli::{Game, Key, Scenario, Scene};

routh::model! {
    const PIPES = 6;

    /// Whether a point touches the box [left, right, bottom, top].
    fn touches(p, sides) {
        p[0] >= sides[0] && p[0] <= sides[1] && p[1] >= sides[2] && p[1] <= sides[3]
    }

    fn centre(sides) {
        [sides[0] + sides[1], sides[2] + sides[3]] / 2
    }

    /// A bird that falls, rises while a button is pressed, and must touch nothing.
    pub model FlappyBird {
        /// The speed along the course.
        param speed: m/s = 2;
        /// The speed of rising.
        param lift: m/s = 2;
        /// The acceleration of gravity.
        param g: m/s^2 = 9.81;
        /// The height of the ceiling.
        param ceiling: m = 5;
        /// Whether six pipes, drawn from the seed, stand in place of the boxes.
        param has_pipes = false;
        /// The left, right, bottom and top of each box.
        param boxes: m = [[1, 1.5, 1.5, 5], [1.5, 2, 0, 0.75]];
        /// The opening of each pipe.
        param gap: m = 1;

        /// The distance flown.
        state x: m = 0;
        /// The height.
        state y: m = 2;
        /// The vertical velocity.
        state vy: m/s = 0;
        /// The top of each lower pipe.
        state height: m = [0; PIPES];
        /// The button.
        input pressed = false;

        der(x) = speed;
        der(y) = vy;

        /// The button is up.
        mode Falling {
            der(vy) = -g;
            when press: pressed { vy = lift; goto Rising; }
        }
        /// The button is down.
        mode Rising {
            when release: !pressed { goto Falling; }
        }

        when floor: y <= 0 { stop; }
        when ceiling: y >= ceiling { stop; }

        if has_pipes {
            on start {
                height = [choose([1, 1.5, 2, 2.5, 3]) for i in 0..PIPES];
            }
            for i in 0..PIPES {
                let left = 1 + 2 * i;
                for sides in [[left, left + 0.7, 0, height[i]], [left, left + 0.7, height[i] + gap, ceiling]] {
                    when pipe[i]: touches([x, y], sides) { stop; }
                    draw rectangle(sides[1] - sides[0], sides[3] - sides[2]) { at: centre(sides), color: "#51b848" }
                }
            }
            when cleared: x >= 2 * PIPES { stop; }
        } else {
            for i in 0..2 {
                let sides = boxes[i];
                when box[i]: touches([x, y], sides) { stop; }
                draw rectangle(sides[1] - sides[0], sides[3] - sides[2]) { at: centre(sides), color: "#51b848" }
            }
        }

        for level in [0, ceiling] {
            draw line([-2, level], [2 * PIPES + 8, level]) { color: "gray" }
        }
        draw disc(0.06) { at: [x, y], color: "orange", trail: 0.6 }
    }
}

/// One press between two boxes, and a level of pipes.
pub fn scenarios() -> Vec<Scenario<FlappyBird>> {
    vec![
        Scenario::new("sample", "One short press clears both boxes, and then the bird meets the floor.")
            .input_table("pressed", [(0.0, false), (0.5, true), (0.6, false)]),
        Scenario::new("level", "Six pipes drawn from the seed, to be flown with --inputs or in `play`.")
            .params(FlappyBird { has_pipes: true, ..FlappyBird::default() }),
    ]
}

/// A level.
pub fn game() -> Game<FlappyBird> {
    Game::<FlappyBird>::new()
        .scenario("level")
        .button(Key::Space, "flap", 0.1, |s, is_down| s.pressed = is_down)
        .wait_for(Key::Space, "flap")
}

/// The way ahead of the bird, at half speed.
pub fn scene() -> Scene<FlappyBird> {
    Scene::<FlappyBird>::new().speed(0.5).view(|level, s| [[s.x - 2.0, 0.0], [s.x + 7.0, level.ceiling]])
}
