//! Angry Birds Space.

use routh::Simulation;
use routh_cli::{Game, Key, Scenario, Scene};

routh::model! {
    /// A square bird and two square pigs tumble past two planets.
    pub model AngryBirdsSpace {
        /// The side of each square.
        param side = 0.9;
        /// The mass of each square.
        param mass = 1.5;
        /// Each impulse as a share of the elastic one.
        param alpha = 0.85;
        /// The density of the air within a planet's field.
        param air_density = 0.06;
        /// C_d, for the frontal area side².
        param drag_coefficient = 0.8;
        /// Where each planet is.
        param centre = [[0, 0], [15, -3]];
        /// Each planet's radius.
        param radius = [2.2, 1.8];
        /// How far each planet's gravity and air reach.
        param field_radius = [6, 5];
        /// Each planet's gravitational parameter.
        param k = [60, 40];

        require alpha >= 0.5 && alpha <= 1;
        require air_density >= 0 && drag_coefficient >= 0;

        body bird { mass, shape: square(side) }
        body pig1 { mass, shape: square(side) }
        body pig2 { mass, shape: square(side) }
        obstacle planet1 { shape: disc(radius[0]), at: centre[0] }
        obstacle planet2 { shape: disc(radius[1]), at: centre[1] }

        start bird = [-10, 4, 0];
        start pig1 = [7.6, 0.4, 0.3];
        start pig2 = [9.4, 2.6, -0.2];

        // Within a field a body falls and feels drag. Outside every field it coasts.
        for b in [bird, pig1, pig2] {
            for i in 0..2 {
                let r = norm(b.position - centre[i]);
                if r < field_radius[i] {
                    potential -k[i] * mass / r;
                    dissipation drag: air_density * drag_coefficient * side^2 * norm(der(b.position))^3 / 6;
                }
            }
        }

        // The elastic impulse is twice the plastic one, so alpha of it leaves the restitution 2 alpha − 1.
        collide bird, pig1, pig2, planet1, planet2 { restitution: 2 * alpha - 1 }

        for i in 0..2 {
            draw disc(field_radius[i]) { at: centre[i], color: "#4aa3df" }
            draw disc(radius[i]) { at: centre[i], color: ["#b08968", "#8d7bb8"][i] }
        }
        draw square(side) { at: bird.frame, color: "#e03131", trail: 1.5 }
        for pig in [pig1, pig2] {
            draw square(side) { at: pig.frame, color: "#51b848", trail: 1.5 }
        }
    }
}

/// The story, and then seven short launches whose every event is known from an independent computation.
pub fn scenarios() -> Vec<Scenario<AngryBirdsSpace>> {
    let launch = |name, description, alpha, until, angle, [vx, vy, spin]: [f64; 3]| {
        let params = AngryBirdsSpace { alpha, ..AngryBirdsSpace::default() };
        Scenario::new(name, description).params(params).until(until).start(move |s| {
            (s.bird.angle, s.der.bird.x, s.der.bird.y, s.der.bird.angle) = (angle, vx, vy, spin);
        })
    };
    vec![
        launch(
            "story",
            "The bird bounces pig1 off planet2, and ends up lying on planet1.",
            0.85,
            20.0,
            0.5,
            [7.7, 0.0, -8.6],
        )
        .start(|s| (s.pig1.x, s.pig1.y, s.pig1.angle) = (7.0, 1.1, 1.3)),
        launch("one-pig-impact", "The bird hits pig1, and both bounce off planet2.", 0.85, 5.8, 0.5, [7.8, 0.0, -1.3]),
        launch("alpha-1.0", "A slow bird bounces elastically on planet1.", 1.0, 6.0, 1.2, [3.8, -0.4, 0.1]),
        launch("alpha-0.85", "The same launch, with bounces that lose energy.", 0.85, 6.0, 1.2, [3.8, -0.4, 0.1]),
        launch("two-pig-impact", "The bird hits each pig in turn.", 0.9, 5.0, 1.3, [8.1, 0.0, 1.9]),
        launch("miss", "The bird crosses both fields and hits nothing.", 1.0, 5.6, 0.4, [6.5, 0.0, 0.8]),
        launch("flat-side", "A side of the bird, not a corner, meets planet1.", 0.9, 3.5, 0.4, [4.1, 0.0, -1.5]),
        launch("pig-corner", "The pigs' corners meet the bird's sides.", 0.85, 3.0, 0.8, [8.4, 0.0, -1.5]),
    ]
}

/// Where the bird would fly in the next four seconds.
fn forecast(model: &AngryBirdsSpace, state: &AngryBirdsSpaceState) -> Vec<[f64; 2]> {
    let run = Simulation::new(model).start(*state).tolerance(1e-8).run(state.t + 4.0);
    run.unwrap_or_else(|failure| failure.run().clone()).sample(0.02).map(|s| [s.bird.x, s.bird.y]).collect()
}

/// Aim, see the predicted path, and launch.
pub fn game() -> Game<AngryBirdsSpace> {
    let aim = |turn: f64, boost: f64| {
        move |s: &mut AngryBirdsSpaceState| {
            if s.t == 0.0 {
                let bird = &mut s.der.bird;
                let (speed, heading) = ((bird.x.hypot(bird.y) + boost).clamp(1.0, 15.0), bird.y.atan2(bird.x) + turn);
                (bird.x, bird.y) = (speed * heading.cos(), speed * heading.sin());
            }
        }
    };
    Game::<AngryBirdsSpace>::new()
        .key(Key::Up, "aim", aim(0.02, 0.0))
        .key(Key::Down, "aim", aim(-0.02, 0.0))
        .key(Key::Left, "power", aim(0.0, -0.2))
        .key(Key::Right, "power", aim(0.0, 0.2))
        .wait_for(Key::Space, "launch")
}

/// Both fields, and before the launch its forecast.
pub fn scene() -> Scene<AngryBirdsSpace> {
    Scene::<AngryBirdsSpace>::new()
        .overlay(|model, s| if s.t == 0.0 { vec![forecast(model, s)] } else { Vec::new() })
        .view(|_, _| [[-12.0, -9.0], [21.0, 8.0]])
}
