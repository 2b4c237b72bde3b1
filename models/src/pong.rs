//! Pong: a field and two players, which know each other only through their signals.

use routh_cli::{Game, Key, Scenario, Scene};

routh::model! {
    /// The ball, the paddles and the rules. Paddle 0 is the lower one.
    pub model Field {
        /// Half of the width between the side walls.
        param half_width: m = 1;
        /// How far from the centre the ball is out.
        param half_height: m = 1.5;
        /// The radius of the ball.
        param radius: m = 5cm;
        /// How far from the centre each paddle runs.
        param paddle_row: m = 1;
        /// Half of a paddle's width and height.
        param paddle_half: m = [20cm, 5cm];
        /// The mass of a paddle, which only its energy depends on.
        param paddle_mass: kg = 1;
        /// The cap on a paddle's acceleration.
        param max_command: m/s^2 = 600;
        /// The cap on the ball's speed.
        param max_speed: m/s = 100;
        /// The least that the ball moves up or down in play.
        param min_vy: m/s = 1;
        /// The speed of a serve, before it is steepened.
        param serve_speed: m/s = 4;
        /// How long the ball waits for a serve.
        param pause: s = 100ms;

        /// The ball, across.
        state x: m = 0.7;
        /// The ball, upward.
        state y: m = -0.5;
        /// Its velocity across.
        state vx: m/s = 3;
        /// Its velocity upward.
        state vy: m/s = 5;
        /// Each side's points.
        state score = [0, 0];
        /// When the ball is served next.
        state serve_time: s = 0;
        /// Where each paddle is.
        coord paddle: m = [0, -0.5];
        /// The acceleration that each player asks for.
        input command: m/s^2 = [0, 0];

        require max_speed >= min_vy && min_vy > 0;

        /// The nearest velocity that is allowed in play.
        fn allowed(v) {
            let capped = v * max_speed / max(norm(v), max_speed);
            let steep = max(abs(capped[1]), min_vy);
            let across = sqrt(max(max_speed^2 - steep^2, 0));
            [clamp(capped[0], -across, across), if v[1] < 0 { -steep } else { steep }]
        }

        der(x) = vx;
        der(y) = vy;
        when wall[0]: x <= radius - half_width { vx = abs(vx); }
        when wall[1]: x >= half_width - radius { vx = -abs(vx); }

        let side = [-1, 1];
        for i in 0..2 {
            kinetic paddle_mass * der(paddle[i])^2 / 2;
            force paddle[i]: paddle_mass * clamp(command[i], -max_command, max_command);
            impact left[i]: paddle[i] >= paddle_half[0] - half_width { restitution: 0 }
            impact right[i]: paddle[i] <= half_width - paddle_half[0] { restitution: 0 }
        }

        /// The ball is in play.
        mode Rally {
            on start {
                let v = allowed([vx, vy]);
                vx = v[0];
                vy = v[1];
            }
            for i in 0..2 {
                let depth = side[i] * y - paddle_row;
                let reach = paddle_half + [radius, radius];
                when hit[i]: depth >= -reach[1] && depth <= reach[1] && abs(x - paddle[i]) <= reach[0] {
                    // The further out on the paddle, the more the ball is steered that way.
                    let u = (x - paddle[i]) / paddle_half[0];
                    let v = allowed([vx * (0.5 + 0.5 * abs(u)) + 0.4 * norm([vx, vy]) * u, -side[i] * abs(vy)]);
                    vx = v[0];
                    vy = v[1];
                    y = side[i] * (paddle_row - reach[1]);
                }
                when point[1 - i]: side[i] * y >= half_height {
                    score[1 - i] += 1;
                    x = 0;
                    y = 0;
                    vx = 0;
                    vy = 0;
                    serve_time = t + pause;
                    goto Waiting;
                }
            }
        }
        /// The ball waits at the centre.
        mode Waiting {
            when serve: t >= serve_time {
                let angle = random(0, 2 * pi);
                let v = allowed(serve_speed * [cos(angle), sin(angle) + 0.4 * sign(sin(angle))]);
                vx = v[0];
                vy = v[1];
                goto Rally;
            }
        }

        draw rectangle(2 * half_width, 2 * half_height) { color: "gray" }
        for i in 0..2 {
            let color = ["skyblue", "orange"][i];
            draw rectangle(2 * paddle_half[0], 2 * paddle_half[1]) { at: [paddle[i], side[i] * paddle_row], color }
            draw text(score[i]) { at: [0, side[i] * 0.9 * half_height], color }
        }
        draw disc(radius) { at: [x, y], trail: 0.1 }
    }

    /// Chases the ball with a shaky hand.
    pub model Player {
        /// The acceleration for each metre between the ball and the paddle.
        param gain: 1/s^2 = 40;
        /// The greatest size of the noise.
        param shake: m/s^2 = 450;
        /// Where the ball is.
        input ball_x: m = 0;
        /// Where its own paddle is.
        input paddle_x: m = 0;
        /// The present shake of its hand.
        state noise: m/s^2 = 0;

        every 0.1ms { noise = random(-shake, shake); }

        /// The acceleration that it asks for.
        output command: m/s^2 = gain * (ball_x - paddle_x) + noise;
    }

    /// Two automatic players at Pong. A person may take either paddle over.
    pub model Pong {
        /// The gain of each player.
        param gains: 1/s^2 = [40, 30];
        /// Whether each paddle follows `hand` in place of its player.
        param is_manual = [false, false];
        /// How briskly it then follows.
        param grip: 1/s = 60;
        /// The velocity that a person wants.
        input hand: m/s = 0;

        /// The field.
        part field = Field;
        for i in 0..2 {
            /// The lower player, and the upper one.
            part player[i] = Player { gain: gains[i] };
            connect player[i].ball_x = field.x;
            connect player[i].paddle_x = field.paddle[i];
            connect field.command[i] = if is_manual[i] { grip * (hand - der(field.paddle[i])) } else { player[i].command };
        }
    }
}

/// The standard run, and a seat against each player.
pub fn scenarios() -> Vec<Scenario<Pong>> {
    let seated = |is_manual| Pong { is_manual, ..Pong::default() };
    vec![
        Scenario::new("standard", "The two automatic players play each other.").every(0.005),
        Scenario::new("against-upper", "The lower paddle follows the input `hand`.").params(seated([true, false])),
        Scenario::new("against-lower", "The upper paddle follows the input `hand`.").params(seated([false, true])),
    ]
}

/// Each press moves the paddle half its width.
pub fn game() -> Game<Pong> {
    let stroke = |speed: f64| {
        move |s: &mut PongState, is_down: bool| {
            // A stroke that ends must not cut short a later one the other way.
            if is_down || s.hand == speed {
                s.hand = if is_down { speed } else { 0.0 };
            }
        }
    };
    Game::new()
        .scenario("against-upper")
        .button(Key::Left, "move", 0.04, stroke(-5.0))
        .button(Key::Right, "move", 0.04, stroke(5.0))
        .wait_for(Key::Space, "start")
}

/// In slow motion, since the ball crosses the field in a third of a second.
pub fn scene() -> Scene<Pong> {
    Scene::new().speed(0.25).view(|_, _| [[-1.0, -1.5], [1.0, 1.5]])
}
