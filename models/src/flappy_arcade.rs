//! Flappy Bird as an arcade game, which moves in frames.

use routh_cli::{Game, Key, Scenario, Scene};

routh::model! {
    /// A game of sixty frames a second, on a screen of 100 by 90 whose y points down.
    pub model FlappyArcade {
        const RATE = 60;
        const BIRD_X = 25;
        // The second pipe comes a second after the first.
        const DELAYS = [0, RATE];

        /// What the velocity loses in a frame.
        param gravity = 0.061;
        /// The velocity after a click.
        param flap = 1.17;

        /// How far down the bird is.
        state y = 50;
        /// How far it rises in a frame.
        state velocity = 0;
        /// The frames of this game so far.
        state frame = 0;
        /// The best score of any game.
        state best = 0;
        /// Where the opening of each pipe begins.
        state height = [20, 20];
        /// The button.
        input click = false;

        /// How far the bird has flown. It is counted in frames, so that no rounding adds up.
        output distance = frame / RATE;
        /// The score of this game.
        output score = floor(distance);
        // The left edge of each pipe in sixtieths, which are whole, so that rounding never decides a crash.
        let edge = [100 * RATE - 50 * rem(frame - delay, 2 * RATE) for delay in DELAYS];
        /// The left edge of each pipe.
        output pipe_x = edge / RATE;
        let is_in = [frame >= delay for delay in DELAYS];

        /// Before the first game.
        mode Menu {
            draw text("Click to start") { at: [50, -30] }
        }
        /// In flight.
        mode Game {
            on flap: click { velocity = flap; }
            every 1 / RATE {
                y -= velocity;
                velocity -= gravity;
                frame += 1;
                best = max(best, score);
            }
            when ground: y > 85 { goto GameOver; }
            for i in 0..2 {
                when pipe[i]: is_in[i] && edge[i] == 100 * RATE { height[i] = random(5, 35); }
                let is_level = is_in[i] && abs(edge[i] + (5 - BIRD_X) * RATE) < 10 * RATE;
                when crash[i]: is_level && (y - 5 <= height[i] || y + 5 >= height[i] + 35) { goto GameOver; }
            }
        }
        /// After a crash.
        mode GameOver {
            draw text("Game over. Click to play again") { at: [50, -30], color: "red" }
        }

        if mode != Game {
            on begin: click {
                y = 50;
                velocity = 0;
                frame = 0;
                goto Game;
            }
        }

        draw rectangle(100, 90) { at: [50, -45], color: "#4aa3df" }
        for i in 0..2 {
            if mode != Menu && is_in[i] {
                draw rectangle(10, height[i]) { at: [pipe_x[i] + 5, -height[i] / 2], color: "#51b848" }
                draw rectangle(10, 55 - height[i]) { at: [pipe_x[i] + 5, -(125 + height[i]) / 2], color: "#51b848" }
            }
        }
        draw square(10) { at: [BIRD_X, -y], color: "gold" }
        draw text("Score", score) { at: [35, -5] }
        draw text("Best", best) { at: [65, -5] }
    }
}

/// Clicks whenever the bird sinks near the lower edge of the next opening.
fn hop(s: &mut FlappyArcadeState) {
    let pipe_x = FlappyArcade::default().outputs(s).pipe_x;
    let ahead = pipe_x.map(|x| if x > 10.0 { x } else { f64::INFINITY });
    let next = usize::from(ahead[1] < ahead[0]);
    s.click = !s.click
        && (s.mode == FlappyArcadeMode::Menu || (s.mode == FlappyArcadeMode::Game && s.y > s.height[next] + 25.0));
}

/// A game played by a few lines of Rust, one that is left alone, and the menu.
pub fn scenarios() -> Vec<Scenario<FlappyArcade>> {
    vec![
        Scenario::new("hopper", "A Rust controller clicks its way through the pipes.").control(1.0 / 60.0, hop),
        Scenario::new("no-click", "A game is started and left alone, and ends in frame 35.")
            .input_table("click", [(0.0, true), (0.01, false)])
            .until(1.0),
        Scenario::new("menu", "Nothing happens until a click."),
    ]
}

/// The space bar clicks.
pub fn game() -> Game<FlappyArcade> {
    Game::<FlappyArcade>::new().scenario("menu").button(Key::Space, "click", 0.0, |s, is_down| s.click = is_down)
}

/// The screen.
pub fn scene() -> Scene<FlappyArcade> {
    Scene::new().view(|_, _| [[0.0, -90.0], [100.0, 0.0]])
}
