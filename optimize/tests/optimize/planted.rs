//! Random convex problems that are built around their answers, in random units.

use routh_optimize::{Number, Problem, Solution, Status};

/// Uniform in (−1, 1), by Knuth's linear congruence.
struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    }

    fn rolls(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.roll()).collect()
    }
}

/// With d = x − x*, each constraint is unit · (a·d − bend |d|² + room) ≥ 0, or = 0.
struct Constraint {
    normal: Vec<f64>,
    bend: f64,
    room: f64,
    unit: f64,
    is_equality: bool,
}

/// The objective's slope at x* is a sum of the normals that bind there, so its least value is 0. Often more of them bind than
/// there are variables. With a `clash`, one more constraint faces the first across an empty strip of that width.
fn solve(seed: u64, clash: Option<f64>) -> Solution {
    let (mut dice, n) = (Dice(seed), 1 + seed as usize % 9);
    dice.roll();
    let (centre, units): (_, Vec<_>) = (dice.rolls(n), dice.rolls(n).iter().map(|roll| 1e4f64.powf(*roll)).collect());
    let (mut slope, mut constraints) = (vec![0.0; n], Vec::new());
    for k in 0..1 + seed as usize % 13 {
        let (normal, is_equality, binds) = (dice.rolls(n), k % 4 == 3 && k < n, k == 0 || dice.roll() > 0.0);
        let multiplier = if binds || is_equality { (dice.roll() + 0.7).max(0.0) } else { 0.0 };
        slope.iter_mut().zip(&normal).for_each(|(slope, normal)| *slope += multiplier * normal);
        let bend = if is_equality || k >= n { 0.0 } else { 0.2 * dice.roll().max(0.0) };
        let room = if binds || is_equality { 0.0 } else { 1.0 + dice.roll() };
        constraints.push(Constraint { normal, bend, room, unit: 1e5f64.powf(dice.roll()), is_equality });
    }
    if let Some(width) = clash {
        let normal = constraints[0].normal.iter().map(|entry| -entry).collect();
        constraints.push(Constraint { normal, bend: 0.0, room: -width, unit: 1.0, is_equality: false });
    }
    let (mut problem, bowl, unit) = (Problem::new(), 0.5 + 0.45 * dice.roll(), 1e6f64.powf(dice.roll()));
    let variable = |j: usize| {
        let reach = if dice.roll() > 0.0 { 4.0 * units[j] } else { f64::INFINITY };
        problem.variable(format!("x{j}"), 5.0 * dice.roll() * units[j], -reach..=reach)
    };
    let variables: Vec<_> = (0..n).map(variable).collect();
    let solution = problem.solve(|trial| {
        let d: Vec<Number> = (0..n).map(|j| trial[variables[j]] / units[j] - centre[j]).collect();
        let along = |vector: &[f64]| d.iter().zip(vector).map(|(&d, &entry)| d * entry).sum::<Number>();
        let square: Number = d.iter().map(|&d| d * d).sum();
        trial.minimize(unit * (along(&slope) + bowl * square + 0.1 * square * square));
        for own in &constraints {
            let value = own.unit * (along(&own.normal) - own.bend * square + own.room);
            if own.is_equality { trial.equal(value, 0.0) } else { trial.at_least(value, 0.0) }
        }
        Ok(())
    });
    let solution = solution.unwrap();
    if solution.status() == Status::Optimal {
        let is_near = (0..n).all(|j| (solution[variables[j]] / units[j] - centre[j]).abs() < 2e-3);
        assert!(is_near && solution.objective().abs() < 1e-5 * unit, "seed {seed}: {solution:?}");
    }
    solution
}

#[test]
fn planted_optima_are_found() {
    for seed in 0..1000 {
        assert_eq!(solve(seed, None).status(), Status::Optimal, "seed {seed}");
    }
}

#[test]
fn planted_clashes_are_infeasible() {
    for seed in 0..500 {
        assert_eq!(solve(seed, Some(0.1f64.powi(seed as i32 % 4))).status(), Status::Infeasible, "seed {seed}");
    }
}
