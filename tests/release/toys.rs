//! A user's program, made with each call of `routh-cli`.

mod ball;

use ball::{Ball, BallState};
use routh::{Method, Simulation};
use routh_cli::{Cli, Found, Game, Given, Key, Optimization, Scenario, Scene};
use routh_optimize::{Problem, Shot, Solution};
use std::error::Error;

routh::model! {
    /// A block with dry friction, whose start is a matrix.
    model SlidingBlock {
        param table = [[1, 2], [3, 4]];
        body block { mass: 1, shape: square(1) }
        start block.x = table[1][0];
        dissipation abs(der(block.x));
    }
}

/// The height from which the ball is at `goal` after half a second.
fn height(given: Given<Ball>, [goal]: [f64; 1]) -> Result<Found, Box<dyn Error>> {
    let simulation = Simulation::new(&given.model).start(given.start).seed(given.seed);
    let mut problem = Problem::new();
    let y = problem.variable("y", 4.0, 2.0..=20.0);
    let solution = problem.solve(|trial| {
        trial.equal(Shot::new(&simulation).set("y", trial[y]).run(0.5)?.end("y")?, goal);
        Ok(())
    })?;
    let best = simulation.start(BallState { y: solution[y], ..given.start });
    Ok(Found::new(solution).curve("t", "y", |variables| vec![[0.0, variables[0]], [0.5, 0.0]]).replay(best, 0.5))
}

/// The largest field within a fence.
fn field([fence]: [f64; 1]) -> Result<Solution, Box<dyn Error>> {
    let mut problem = Problem::new();
    let [a, b] = ["length", "width"].map(|name| problem.variable(name, 1.0, 0.0..));
    Ok(problem.solve(|trial| {
        trial.minimize(-trial[a] * trial[b]);
        trial.at_most(2.0 * (trial[a] + trial[b]), fence);
        Ok(())
    })?)
}

fn main() {
    if std::env::var_os("ONE_TOY").is_some() {
        routh_cli::main::<SlidingBlock>();
    }
    let keys = [Key::Char('k'), Key::Left, Key::Right, Key::Up, Key::Down];
    let game = keys.into_iter().fold(Game::<Ball>::new(), |game, key| game.key(key, "kick", |s| s.der.y += 1.0));
    Cli::new()
        .model::<SlidingBlock>()
        .scenarios([
            Scenario::new("drop", "One bounce.").until(1.25).every(0.3),
            Scenario::new("moon", "Thrown, and pushed.")
                .params(Ball { g: 2.0, ..Ball::default() })
                .start(|s| s.der.y = 1.0)
                .input_table("push", [(0.0, 4.0)])
                .method(Method::RungeKutta)
                .seed(3)
                .until(2.0),
            Scenario::new("held", "A controller bears its weight.").control(0.1, |s: &mut BallState| s.push = 10.0),
        ])
        .scene(Scene::<Ball>::new().speed(0.5))
        .game(
            game.button(Key::Space, "light", 0.1, |s, is_down| s.is_lit = is_down)
                .wait_for(Key::Enter, "drop")
                .scenario("drop"),
        )
        .optimization(Optimization::of(Scenario::new("height", "Where to let go."), [("goal", 3.0)], height))
        .optimization(Optimization::new("field", "The largest field.", [("fence", 100.0)], field))
        .main()
}
