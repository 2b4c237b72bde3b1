//! Keeps a run on its constraints.
//!
//! The flow itself keeps their second derivatives at zero. After each step and each jump the state is projected back, and
//! the independent constraints are chosen afresh. That choice is held through the next step, whose stages are off the
//! constraints, where redundant ones would pass for independent.

mod violations;

pub use violations::{assemble, singular};

use super::record::Totals;
use super::system::System;
use super::world::World;
use super::{Start, Stop};
use crate::kernel::Inputs;
use crate::linkage::{LINKED_SHARE, Level, Solver, carry_spins};
use crate::math::larger;
use crate::table::Table;
use alloc::{vec, vec::Vec};
use violations::Gauge;

/// The thresholds that make the flow use a constraint and ignore it. No pivot is over 1.
const USED: f64 = 0.0;
const IGNORED: f64 = 2.0;

/// In a run, a redundant constraint may miss by this share of its terms, or by the tolerance.
const GREATEST_MISS: f64 = 1e-6;

/// The memory of a [`Solver`].
#[derive(Clone)]
pub struct Linkages {
    table: &'static Table,
    numbers: Vec<f64>,
    sequences: Vec<usize>,
}

impl Linkages {
    pub fn new(table: &'static Table) -> Self {
        Self { table, numbers: vec![0.0; table.linkage_numbers()], sequences: vec![0; table.room.sequences] }
    }

    /// At the state that it was last moved to.
    pub fn solver(&mut self) -> Solver<'_> {
        Solver::new(self.table, &mut self.numbers, &mut self.sequences)
    }

    pub fn solver_at(&mut self, system: &System, inputs: &Inputs<'_, f64>) -> Solver<'_> {
        let mut solver = self.solver();
        solver.evaluate(&mut model(system, inputs.t, inputs.held), inputs.y);
        solver
    }

    /// Takes the drift out of a state between the ends of a step.
    pub fn project(&mut self, system: &System, t: f64, y: &mut [f64], held: &[f64]) {
        let (mut solver, table) = (self.solver(), system.table);
        solver.close(&mut model(system, t, held), y, Level::Positions, &|_| true);
        for linkage in table.linkages {
            if solver.factor(linkage) {
                solver.arrest(linkage, &mut y[table.coordinates..]);
            }
        }
    }
}

/// The variables of a start, moved to the nearest that meet the constraints.
pub fn projected(start: &Start<'_>) -> Vec<f64> {
    let (mut system, mut variables) = (System::new(start.kernels, start.params), start.variables.to_vec());
    let (y, discrete) = variables.split_at_mut(system.table.moving);
    if system.is_constrained() {
        system.take_held(start.t, y, discrete);
        Linkages::new(system.table).project(&system, start.t, y, &system.held);
    }
    variables
}

fn model<'a>(system: &'a System, t: f64, held: &'a [f64]) -> impl FnMut(&[f64], &mut [f64], &mut [f64]) + 'a {
    move |y, mass, rows| {
        let inputs = Inputs { held, ..system.inputs(t, y) };
        (system.kernels.mass)(&inputs, mass);
        (system.kernels.constraints)(&inputs, rows);
    }
}

/// What a run needs in order to keep its constraints.
#[derive(Clone)]
pub struct Keeper {
    linkages: Linkages,
    gauge: Gauge,
    /// The moving variables before the last projection.
    before: Vec<f64>,
    /// For each linkage, the most independent constraints that it has had since the last jump.
    ranks: Vec<usize>,
    /// For each linkage, the least pivot of an independent constraint.
    pivots: Vec<f64>,
}

impl Keeper {
    pub fn new(system: &System, t: f64, y: &[f64]) -> Self {
        let (mut linkages, mut before) = (Linkages::new(system.table), Vec::new());
        let count = system.table.linkages.len();
        if system.is_constrained() {
            linkages.solver_at(system, &system.inputs(t, y));
            before.extend_from_slice(y);
        }
        Self { linkages, gauge: Gauge::new(system), before, ranks: vec![0; count], pivots: vec![1.0; count] }
    }

    /// Raises the rounding of each acceleration of a linkage to the largest, where each is weighed by its inertia, and
    /// magnifies it as nearly dependent constraints do.
    pub fn spread_noise(&self, x: &mut [f64]) {
        let Linkages { table, numbers, .. } = &self.linkages;
        let lightness = Solver::scales_in(table, numbers);
        for (coordinates, pivot) in table.linkages.iter().map(|linkage| linkage.coordinates).zip(&self.pivots) {
            let largest = coordinates.iter().fold(0.0, |largest, &i| larger(largest, x[i] / lightness[i]));
            coordinates.iter().for_each(|&i| x[i] = larger(x[i], largest * lightness[i] / pivot));
        }
    }
}

impl World {
    /// Takes out the drift of a step of this length.
    pub fn end_drift(&mut self, step: f64) -> Result<(), Stop> {
        self.project(None)?;
        // A coordinate that the constraints keep still has no size of its own to measure its error against.
        let (table, Keeper { linkages, .. }) = (self.system.table, &mut self.keeper);
        let (n, solver, sizes) = (table.coordinates, linkages.solver(), &mut self.accuracy.sizes);
        for linkage in table.linkages {
            let fastest = LINKED_SHARE * solver.largest(linkage, &self.y[n..]);
            for &i in linkage.coordinates {
                let speed = fastest * solver.scales[i];
                (sizes[i], sizes[n + i]) = (larger(sizes[i], step * speed), larger(sizes[n + i], speed));
            }
        }
        Ok(())
    }

    /// Returns to the constraints after a jump, books the impulse that this takes, and says whether the state has moved by
    /// more than the tolerance.
    pub fn rejoin(&mut self, totals: &mut Totals) -> Result<bool, Stop> {
        self.keeper.before.copy_from_slice(&self.y);
        self.keeper.ranks.fill(0);
        self.project(Some(totals))?;
        self.accuracy.see(&self.y);
        let mut changes = self.y.iter().zip(&self.keeper.before).zip(&self.accuracy.sizes);
        Ok(changes.any(|((now, before), size)| (now - before).abs() > self.accuracy.attainable() * size))
    }

    /// Without `totals`, the change of the energy is an error of the run, and is left to the ledger's residual.
    fn project(&mut self, mut totals: Option<&mut Totals>) -> Result<(), Stop> {
        let Self { system, t, y, keeper: Keeper { linkages, gauge, before, ranks, pivots }, accuracy, .. } = self;
        let (table, n, share) = (system.table, system.table.coordinates, GREATEST_MISS.max(accuracy.tolerance));
        let mut solver = linkages.solver();
        if !solver.close(&mut model(system, *t, &system.held), y, Level::Positions, &|_| true) {
            gauge.check(system, *t, y, &mut solver, Level::Positions, share)?;
        }
        if totals.is_some() {
            carry_spins(table, before, y);
        }
        let (mut is_met, mut stuck) = (true, None);
        for ((linkage, most), least) in table.linkages.iter().zip(ranks).zip(pivots) {
            if !solver.factor(linkage) {
                return Err(super::diagnose::not_finite(system, *t, y, None));
            }
            let [loss, work] = solver.arrest(linkage, &mut y[n..]);
            if let Some(totals) = &mut totals {
                (totals.impact_loss, totals.work) = (totals.impact_loss + loss, totals.work + work);
            }
            let is_redundant = |unknown: usize| solver.pivot(linkage, unknown).is_none();
            let rank = linkage.constraints.iter().filter(|&own| !is_redundant(n + own)).count();
            *most = rank.max(*most);
            *least = linkage.constraints.iter().filter_map(|own| solver.pivot(linkage, n + own)).fold(1.0, f64::min);
            if !solver.is_within(share, linkage, y, Level::Velocities, &is_redundant) {
                (is_met, stuck) = (false, stuck.or((rank < *most).then_some(linkage)));
            }
        }
        if !is_met {
            let checked = gauge.check(system, *t, y, &mut solver, Level::Velocities, share);
            checked.map_err(|stop| stuck.map_or(stop, |linkage| violations::dead_point(table, linkage)))?;
        }
        for linkage in table.linkages {
            for &constraint in linkage.constraints {
                let is_used = self.keeper.linkages.solver().pivot(linkage, n + constraint).is_some();
                self.hold(table.first_threshold() + constraint, if is_used { USED } else { IGNORED });
            }
        }
        Ok(())
    }
}
