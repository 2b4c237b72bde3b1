//! A dense primal-dual interior-point method, after Wächter and Biegler's.
//!
//! It minimizes f − μ Σ ln s for a falling barrier μ, where s is the slack of each inequality and bound. All is kept in the
//! problem's own units, and the scales only weigh it, so they can change on the way.

mod curvature;
mod line_search;
mod newton;
mod optimality;
mod program;
mod restoration;
mod scales;
mod symmetric;

pub use program::{Kind, Point};

use crate::{Error, Iterate, Problem, Solution, Status, watch};
use curvature::Curvature;
use line_search::Filter;
use program::{Program, Statement};
use scales::Scales;

/// Relative to the size of the objective.
const FIRST_BARRIER: f64 = 0.1;

/// The second derivatives are measured again once they miss this share of the change in the gradients.
const SURPRISE: f64 = 0.2;

/// After so many steps in a row that are cut to under this share, the search turns to the constraints alone.
const MOST_SHORT_STEPS: usize = 6;
const SHORT: f64 = 0.02;

/// So many steps in a row that move no variable by this share of its size, under one barrier, are a stall.
const MOST_IDLE_STEPS: usize = 10;
const IDLE: f64 = 1e-12;

struct Search<'a> {
    program: Program<'a>,
    tolerance: f64,
    max_iterations: usize,
    point: Point,
    /// For each row. A term has the multiplier −1, and only inequalities and bounds have a slack.
    slacks: Vec<f64>,
    multipliers: Vec<f64>,
    barrier: f64,
    curvature: Curvature,
    scales: Scales,
    first_scales: Scales,
    filter: Filter,
    /// The last damping that Newton's matrix needed.
    damping: f64,
    /// The longest step to try, in units of the sizes.
    stride: f64,
    /// The distance from feasibility that the last restoration left.
    restored: f64,
    /// By how much the inequalities are loosened, in units of their sizes.
    leeway: f64,
    short_steps: usize,
    idle_steps: usize,
    /// The apparent optima that have been doubted for their sizes, and how many have been as saddles.
    revisions: Vec<Vec<f64>>,
    nudges: usize,
    iterates: Vec<Iterate>,
    /// The rows at each iterate.
    history: Vec<Vec<f64>>,
}

pub fn solve<'a>(problem: &'a Problem, statement: &'a mut Statement<'a>) -> Result<Solution, Error> {
    let mut search = Search::new(problem, Program::new(problem, statement))?;
    // A pass that only revises the sizes or the slacks adds no iterate, so passes have a limit of their own.
    let mut passes = 0..problem.max_iterations.saturating_mul(2).saturating_add(100);
    let status = passes.find_map(|_| search.iterate().transpose()).unwrap_or(Ok(Status::Stalled))?;
    let best = if status == Status::Optimal { search.iterates.len() - 1 } else { search.best_iterate() };
    let is_aimless = !search.program.kinds.contains(&Kind::Term);
    let status = match (status, search.rank(best).0 <= search.tolerance) {
        (_, true) if is_aimless => Status::Optimal,
        // The search has lost its way since it met the constraints.
        (Status::Infeasible, true) => Status::Stalled,
        _ => status,
    };
    let names = problem.variables.iter().map(|variable| variable.name.clone()).collect();
    let obstacle = search.program.failure.filter(|_| status == Status::Stalled);
    Ok(Solution { status, names, iterates: search.iterates, best, obstacle })
}

impl<'a> Search<'a> {
    fn new(problem: &Problem, mut program: Program<'a>) -> Result<Self, Error> {
        let start = program.free.iter().map(|variable| scales::start_of(variable)).collect();
        let Some(point) = program.evaluate(start)? else {
            return Err(Error::new(format!("the problem fails at its start: {}", program.failure.unwrap_or_default())));
        };
        program.check_size(&point)?;
        let (sizes, mut curvature) = (scales::first_sizes(&program, &point), Curvature::default());
        curvature.measure(&mut program, &point, &sizes)?;
        let scales = Scales::new(sizes, &program.kinds, &point, &curvature);
        let mut search = Self {
            program,
            tolerance: problem.tolerance,
            max_iterations: problem.max_iterations,
            point,
            slacks: Vec::new(),
            multipliers: Vec::new(),
            barrier: FIRST_BARRIER * scales.objective,
            curvature,
            first_scales: scales.clone(),
            scales,
            filter: Filter::default(),
            damping: 0.0,
            stride: 2.0,
            restored: f64::INFINITY,
            leeway: 0.0,
            short_steps: 0,
            idle_steps: 0,
            revisions: Vec::new(),
            nudges: 0,
            iterates: Vec::new(),
            history: Vec::new(),
        };
        search.centre();
        search.keep_iterate();
        Ok(search)
    }

    /// One iteration, or the end.
    fn iterate(&mut self) -> Result<Option<Status>, Error> {
        if self.present_error(0.0) <= self.tolerance {
            return self.confirm_optimum();
        }
        if self.is_out_of_iterations() {
            return Ok(Some(Status::IterationLimit));
        }
        if self.has_run_off() {
            let is_feasible = self.distance(&self.point) <= 1e3 * self.tolerance;
            return if is_feasible { Ok(Some(Status::Unbounded)) } else { self.restore() };
        }
        self.lower_barrier();
        let is_feasible = self.distance(&self.point) <= self.tolerance;
        if self.short_steps >= MOST_SHORT_STEPS && !is_feasible {
            return self.restore();
        }
        if self.idle_steps < MOST_IDLE_STEPS && self.advance()? {
            return Ok(None);
        }
        if self.present_error(0.0) <= optimality::LENIENCE * self.tolerance {
            return Ok(Some(Status::Optimal));
        }
        if !is_feasible {
            return self.restore();
        }
        // Inequalities that leave no room between them have no barrier, so they are given a little.
        if self.leeway == 0.0 && self.program.kinds.contains(&Kind::Inequality) {
            self.leeway = 0.2 * self.tolerance;
            self.barrier = self.barrier.min(self.leeway * self.scales.objective);
            self.centre();
            return Ok(None);
        }
        Ok(Some(Status::Stalled))
    }

    /// What a row's slack should be, or what an equality misses by.
    fn room(&self, point: &Point, row: usize) -> f64 {
        let leeway = if self.program.kinds[row] == Kind::Inequality { self.leeway } else { 0.0 };
        point.values[row] + leeway * self.scales.rows[row]
    }

    /// Takes a step if there is one: with the second derivatives at hand, then with fresh ones, then with a clean filter and damping.
    fn advance(&mut self) -> Result<bool, Error> {
        self.program.failure = None;
        for attempt in 0..3 {
            if attempt == 1 && self.curvature.is_fresh() {
                continue;
            }
            if attempt > 0 {
                self.measure()?;
            }
            if attempt == 2 {
                if self.distance(&self.point) > 1e-4 {
                    break;
                }
                self.restart_filter();
            }
            let Some(newton) = self.newton(if attempt == 2 { 1.0 } else { 0.0 }) else { continue };
            if let Some(candidate) = self.line_search(&newton)? {
                self.short_steps = if candidate.share < SHORT { self.short_steps + 1 } else { 0 };
                let is_idle = |j: usize| {
                    let change = (candidate.point.x[j] - self.point.x[j]).abs();
                    change <= IDLE * self.scales.variables[j].min(self.point.x[j].abs())
                };
                self.idle_steps = if (0..self.point.x.len()).all(is_idle) { self.idle_steps + 1 } else { 0 };
                self.slacks = candidate.slacks;
                self.move_to(candidate.point, &candidate.multipliers)?;
                self.multipliers = candidate.multipliers;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `weights` tell how much each row's second derivatives matter.
    fn move_to(&mut self, point: Point, weights: &[f64]) -> Result<(), Error> {
        let surprise = self.curvature.follow([&self.point, &point], &self.scales.variables, weights);
        self.point = point;
        self.keep_iterate();
        let sizes = self.point.x.iter().zip(&self.scales.variables).zip(&self.program.free);
        let grown = sizes.map(|((x, size), variable)| x.abs().min(scales::largest_size(variable)).max(*size));
        let grown: Vec<f64> = grown.collect();
        if grown.iter().zip(&self.scales.variables).any(|(grown, size)| *grown > 30.0 * size) {
            self.curvature.measure(&mut self.program, &self.point, &grown)?;
            self.rescale(grown);
        } else if !(surprise < SURPRISE) && self.curvature.is_affordable() {
            self.measure()?;
        }
        Ok(())
    }

    fn measure(&mut self) -> Result<(), Error> {
        if self.curvature.is_fresh() {
            return Ok(());
        }
        self.curvature.measure(&mut self.program, &self.point, &self.scales.variables)
    }

    fn rescale(&mut self, sizes: Vec<f64>) {
        self.scales = Scales::new(sizes, &self.program.kinds, &self.point, &self.curvature);
        self.barrier = self.barrier.min(FIRST_BARRIER * self.scales.objective);
        self.restored = f64::INFINITY;
        self.restart_filter();
    }

    fn restart_filter(&mut self) {
        self.filter.restart(self.standing(&self.point, &self.slacks)[0]);
    }

    /// Makes the slacks and the multipliers afresh from the point.
    fn centre(&mut self) {
        let least = (self.barrier / self.scales.objective).sqrt().min(0.01).max(self.distance(&self.point).min(0.01));
        let fresh = |(row, kind): (usize, &Kind)| {
            let slack = match kind {
                Kind::Term => return (0.0, -1.0),
                Kind::Equality => return (0.0, 0.0),
                Kind::Inequality => self.room(&self.point, row).abs().max(least * self.scales.rows[row]),
                Kind::Bound => self.point.values[row],
            };
            (slack, self.barrier / slack.max(least * self.scales.rows[row]))
        };
        (self.slacks, self.multipliers) = self.program.kinds.iter().enumerate().map(fresh).unzip();
        self.estimate_multipliers();
        self.restart_filter();
        (self.short_steps, self.idle_steps) = (0, 0);
    }

    /// Moves a little in no special direction, which a minimum undoes and a saddle does not.
    fn nudge(&mut self) -> Result<(), Error> {
        const GOLDEN: f64 = 0.618033988749895;
        self.nudges += 1;
        for length in [0.02, -0.02, 1e-4] {
            let step: Vec<f64> = (0..self.point.x.len())
                .map(|j| length * (2.0 * ((j + self.nudges) as f64 * GOLDEN).fract() - 1.0))
                .collect();
            if !self.is_out_of_iterations()
                && let Some(point) = self.program.evaluate(self.moved_within_bounds(&step))?
            {
                self.move_to(point, &self.multipliers.clone())?;
                return self.measure();
            }
        }
        Ok(())
    }

    fn is_out_of_iterations(&self) -> bool {
        self.iterates.len() > self.max_iterations
    }

    fn keep_iterate(&mut self) {
        let misses = self.program.kinds.iter().zip(&self.point.values).map(|(kind, &value)| kind.miss(value).abs());
        let iterate = Iterate {
            variables: self.program.all_variables(&self.point.x),
            objective: self.point.objective,
            violation: misses.fold(0.0, f64::max),
            barrier: self.barrier,
        };
        if !watch::may_follow(&iterate) {
            self.max_iterations = 0;
        }
        self.iterates.push(iterate);
        self.history.push(self.point.values.clone());
    }

    /// An iterate's distance from feasibility, which is no less than the tolerance, and its objective.
    fn rank(&self, index: usize) -> (f64, f64) {
        (self.distance_of_rows(&self.history[index]).max(self.tolerance), self.iterates[index].objective)
    }

    /// The least objective among the feasible iterates, or else the least violation.
    fn best_iterate(&self) -> usize {
        let order =
            |a: &(usize, (f64, f64)), b: &(usize, (f64, f64))| a.1.0.total_cmp(&b.1.0).then(a.1.1.total_cmp(&b.1.1));
        (0..self.iterates.len()).map(|index| (index, self.rank(index))).min_by(order).map_or(0, |best| best.0)
    }
}
