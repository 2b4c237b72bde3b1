//! Tells whether constraints hold, and says which do not.

use super::{Linkages, model};
use crate::Cause;
use crate::engine::Stop;
use crate::engine::diagnose::{Rounded, list, not_finite};
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::linkage::{Level, Solver};
use crate::scalar::{Ball, Scalar};
use crate::table::{Linkage, Table};
use alloc::{format, string::String, vec, vec::Vec};

/// A start may miss a constraint by this share of its terms, or by the tolerance.
const GREATEST_MISS: f64 = 1e-8;

/// Any state may miss it by this many times the bound on its rounding.
const ROUNDINGS: f64 = 64.0;

/// Beside a constraint that is violated, one that misses by this share as much is named too.
const NOTABLE: f64 = 1e-2;

/// A run that stalls where a constraint's pivot is under this has run into a dead point.
const STALLING_PIVOT: f64 = 1e-5;

/// Evaluates the constraints with a bound on their rounding, which is all there is to go by where the variables are zero.
#[derive(Clone)]
pub struct Gauge {
    /// The moving variables, the held values, and the prepared ones.
    inputs: Vec<Ball>,
    /// Each constraint's value and rate.
    residuals: Vec<Ball>,
}

impl Gauge {
    pub fn new(system: &System) -> Self {
        let inputs =
            if system.is_constrained() { system.table.moving + system.held.len() + system.prepared.len() } else { 0 };
        Self {
            inputs: vec![Ball::default(); inputs],
            residuals: vec![Ball::default(); 2 * system.table.constraints.len()],
        }
    }

    /// The constraints that miss by more than rounding and a share of their terms. `solver` must be at `y`.
    fn violated(
        &mut self,
        system: &System,
        t: f64,
        y: &[f64],
        solver: &Solver<'_>,
        level: Level,
        share: f64,
    ) -> Vec<usize> {
        let (table, rounded) = (system.table, |value: f64| Ball::new(value, f64::EPSILON * value.abs()));
        let exact = system.held.iter().map(|&value| Ball::constant(value));
        let values = y.iter().copied().map(rounded).chain(exact).chain(system.prepared.iter().copied().map(rounded));
        self.inputs.iter_mut().zip(values).for_each(|(ball, value)| *ball = value);
        let (balls, constants) = self.inputs.split_at(table.moving);
        let (held, prepared) = constants.split_at(system.held.len());
        let inputs = Inputs { t: rounded(t), y: balls, held, prepared, extra: &[], group: 0 };
        (system.kernels.residuals)(&inputs, &mut self.residuals);
        let mut violated = Vec::new();
        for linkage in table.linkages {
            let largest = solver.largest(linkage, &y[level.first(table.coordinates)..]);
            let holds = |own: usize| {
                let radius = self.residuals[2 * own + usize::from(level == Level::Velocities)].radius;
                let rounding = if radius.is_finite() { ROUNDINGS * radius } else { 0.0 };
                solver.residual(own, y, level).abs() <= rounding + share * solver.spread(own, y, level, largest)
            };
            let miss = |own: usize| solver.scale(own) * solver.residual(own, y, level).abs();
            let members = linkage.constraints.iter().copied();
            if let Some(worst) = members.clone().filter(|&own| !holds(own)).map(miss).max_by(f64::total_cmp) {
                let is_notable =
                    |own: usize| if miss(own) > 0.0 && worst > 0.0 { miss(own) > NOTABLE * worst } else { !holds(own) };
                violated.extend(members.filter(|&own| is_notable(own)));
            }
        }
        violated.sort_unstable();
        violated
    }

    /// Fails if a state misses some constraints. It names those that are missed at the best fit, which are all that conflict.
    pub fn check(
        &mut self,
        system: &System,
        t: f64,
        y: &[f64],
        solver: &mut Solver<'_>,
        level: Level,
        share: f64,
    ) -> Result<(), Stop> {
        let violated = self.violated(system, t, y, solver, level, share);
        if violated.is_empty() {
            return Ok(());
        }
        Err(self
            .conflict(system, t, y, solver, level, share)
            .unwrap_or_else(|| inconsistent(system.table, &violated, level)))
    }

    #[cold]
    fn conflict(
        &mut self,
        system: &System,
        t: f64,
        y: &[f64],
        solver: &mut Solver<'_>,
        level: Level,
        share: f64,
    ) -> Option<Stop> {
        if (0..system.table.constraints.len()).any(|own| !solver.residual(own, y, level).is_finite()) {
            return Some(not_finite(system, t, y, None));
        }
        let mut fit = y.to_vec();
        solver.close(&mut model(system, t, &system.held), &mut fit, level, &|_| true);
        // The best fit shares a miss out among the constraints.
        let violated = self.violated(system, t, &fit, solver, level, share / 16.0);
        (!violated.is_empty()).then(|| inconsistent(system.table, &violated, level))
    }
}

fn names(table: &Table, constraints: &[usize]) -> String {
    let names = list(constraints.iter().map(|&own| table.constraints[own].name));
    format!("the constraint{} {names}", if constraints.len() == 1 { "" } else { "s" })
}

fn inconsistent(table: &Table, violated: &[usize], level: Level) -> Stop {
    let (names, is_one) = (names(table, violated), violated.len() == 1);
    let what = if level == Level::Positions { "no position near this one meets" } else { "no velocity meets" };
    let message = if is_one { format!("{what} {names}") } else { format!("{names} are inconsistent: {what} them all") };
    Stop::new(Cause::Constraint, message)
}

/// Solves for the variables that are guessed, and fails if the start then misses a constraint.
pub fn assemble(system: &mut System, t: f64, variables: &mut [f64], tolerance: f64) -> Result<(), Stop> {
    let (table, share) = (system.table, GREATEST_MISS.max(tolerance));
    let (given, discrete) = variables.split_at_mut(table.moving);
    let (mut linkages, mut gauge, mut y) = (Linkages::new(table), Gauge::new(system), given.to_vec());
    let mut solver = linkages.solver();
    let mut with_own_switches = |y: &[f64], mass: &mut [f64], rows: &mut [f64]| {
        system.take_held(t, y, discrete);
        model(system, t, &system.held)(y, mass, rows);
    };
    solver.assemble(&mut with_own_switches, given, &mut y);
    for level in [Level::Positions, Level::Velocities] {
        let violated = gauge.violated(system, t, &y, &solver, level, share);
        if let Some(&first) = violated.first() {
            let refusal = refusal(table, &violated, level, solver.residual(first, &y, level));
            let conflict = gauge.conflict(system, t, &y, &mut solver, level, share);
            return Err(conflict.filter(|own| violated.len() > 1 || own.cause != Cause::Constraint).unwrap_or(refusal));
        }
    }
    // What the start may miss by is taken out too.
    linkages.project(system, t, &mut y, &system.held);
    given.copy_from_slice(&y);
    Ok(())
}

fn refusal(table: &Table, violated: &[usize], level: Level, miss: f64) -> Stop {
    // Any quaternion but zero can be brought to the unit sphere.
    if let Some(unit) = violated.iter().map(|&own| &table.constraints[own]).find(|own| own.implied) {
        return Stop::new(Cause::Constraint, format!("`{}` is too near zero to be normalized", unit.name));
    }
    let is_involved = |linkage: &&Linkage| linkage.constraints.iter().any(|own| violated.contains(own));
    let coordinates = table.linkages.iter().filter(is_involved).flat_map(|linkage| linkage.coordinates);
    let variables = coordinates.map(|i| level.first(table.coordinates) + i).filter(|own| table.guessed.contains(own));
    let guessed: Vec<&str> = variables.map(|own| table.variables[own].name).collect();
    let names = names(table, violated);
    let message = if guessed.is_empty() {
        let what = if level == Level::Positions { "positions" } else { "velocities" };
        let amount = if violated.len() == 1 { format!(" by {}", Rounded(miss.abs())) } else { String::new() };
        format!("the start {what} violate {names}{amount}, and no `guess` lets them be solved for")
    } else {
        format!("the start cannot be assembled: no values of {} near those guessed meet {names}", list(guessed))
    };
    Stop::new(Cause::Constraint, message)
}

#[cold]
pub fn dead_point(table: &Table, linkage: &Linkage) -> Stop {
    let names = names(table, linkage.constraints);
    Stop::new(
        Cause::Singularity,
        format!("the linkage of {names} has reached a dead point, where its motion or its forces have no bound"),
    )
}

/// Says why the motion of a linkage is not defined, if it is not. `threshold` is the least pivot of a coordinate.
#[cold]
pub fn singular(system: &System, t: f64, y: &[f64], threshold: f64) -> Option<Stop> {
    let (table, n, mut linkages) = (system.table, system.table.coordinates, Linkages::new(system.table));
    let mut solver = linkages.solver_at(system, &system.inputs(t, y));
    table.linkages.iter().find_map(|linkage| {
        solver.factor(linkage);
        let is_free = |&&i: &&usize| {
            solver.pivot(linkage, i).is_none_or(|pivot| pivot * solver.scales[i] * solver.scales[i] < threshold)
        };
        let free: Vec<&str> = linkage.coordinates.iter().filter(is_free).map(|&i| table.variables[i].name).collect();
        let names = names(table, linkage.constraints);
        if !free.is_empty() {
            let message = format!(
                "the mass matrix is singular: a motion of {} within {names} has no positive kinetic energy",
                list(free)
            );
            return Some(Stop::new(Cause::SingularMass, message));
        }
        let is_weak = |&own: &usize| solver.pivot(linkage, n + own).is_some_and(|pivot| pivot < STALLING_PIVOT);
        linkage.constraints.iter().any(is_weak).then(|| dead_point(table, linkage))
    })
}
