//! The motion under constraints: M q̈ = f + Jᵀλ with J q̈ + bias = 0.
//!
//! Adding ρJᵀ times the second equation to the first changes no solution, and puts K = M + ρJᵀJ in the place of M. That
//! is definite if M is so wherever the constraints allow motion. Each constraint is eliminated after its coordinates, so
//! its pivot is zero only if it depends on those before it, and a chain stays banded.

use super::gauges::{position_rows, velocity_rows};
use super::solve::{Elimination, Unknown, cheapest};
use super::{Dynamics, Row, connected, tree};
use crate::graph::{Expr, Function, Graph, ONE, SparseRow, Uses, ZERO};
use crate::system::System;
use std::collections::BTreeMap;

/// A component with under this share of its whole constraint's squared gradient is zero but for rounding. It is weighed as
/// the whole is, so that it is not scaled up to a constraint. It must be so both with and without the masses, since one mass
/// that is zero but for rounding makes the whole vast.
const ROUNDING_SHARE: f64 = 1e-24;

#[derive(Default)]
pub struct Constraints {
    pub lines: Vec<Line>,
    pub linkages: Vec<Linkage>,
    /// What the moving ones put in.
    pub power: Expr,
    /// M q̈ − f, in terms of the accelerations.
    pub resultants: Vec<Expr>,
}

/// One scalar constraint. All of it is zero while it does not apply.
pub struct Line {
    pub is_holonomic: bool,
    /// Its value as an equation of the positions, which is zero unless it is holonomic, and as one of the velocities.
    pub value: Expr,
    pub rate: Expr,
    pub row: Row,
    /// ρ, which gives JᵀρJ the size of M.
    pub weight: Expr,
}

/// Unknowns that constraints tie together. The coordinates are numbered first, and then the constraints.
pub struct Linkage {
    /// In the order of elimination, each with the later ones that it is coupled to by then.
    pub pivots: Vec<(usize, Vec<usize>)>,
}

pub struct Solution {
    pub constraints: Constraints,
    pub accelerations: Vec<Expr>,
    /// The coordinates that a force on one of them can move.
    pub clusters: Vec<Vec<usize>>,
    /// For each coordinate, what K and f have on top of the diagonal of M and of the forces.
    pub additions: Vec<[Expr; 2]>,
}

pub fn solve(system: &System, dynamics: &Dynamics, blocks: &[Vec<usize>], graph: &mut Graph) -> Solution {
    let (n, mut lines) = (system.coordinates.len(), lines(system, graph));
    let ties = (n..).zip(&lines).flat_map(|(own, line)| line.row.gradient.iter().map(move |entry| (own, entry.0)));
    let sets = connected(n + lines.len(), blocks.iter().flat_map(|own| own.iter().map(|&i| (own[0], i))).chain(ties));
    let clusters: Vec<Vec<usize>> = sets.iter().map(|set| set.iter().copied().filter(|&i| i < n).collect()).collect();
    let sets: Vec<&Vec<usize>> = sets.iter().filter(|set| set.iter().any(|&unknown| unknown >= n)).collect();
    weigh(system, dynamics, blocks, &sets, &mut lines, graph);

    let mut matrix: Vec<BTreeMap<usize, Expr>> =
        dynamics.mass.iter().map(|row| row.iter().copied().collect()).collect();
    let (mut forces, mut additions) = (dynamics.forces.clone(), vec![[ZERO; 2]; n]);
    let mut unknowns = vec![Unknown::Acceleration; n];
    for (Line { row, weight, .. }, constraint) in lines.iter().zip(&system.constraints) {
        let own = matrix.len();
        for (index, &(i, slope)) in row.gradient.iter().enumerate() {
            if graph.is_full() {
                break;
            }
            let weighed = graph.mul(*weight, slope);
            for &(j, other) in &row.gradient[..index] {
                let entry = graph.mul_add(weighed, other, matrix[i].get(&j).copied().unwrap_or(ZERO));
                matrix[i].insert(j, entry);
                matrix[j].insert(i, entry);
            }
            let [inertia, force] = additions[i];
            additions[i] = [graph.mul_add(weighed, slope, inertia), graph.mul_add(-weighed, row.bias, force)];
            matrix[i].insert(own, slope);
        }
        matrix.push(row.gradient.iter().copied().collect());
        forces.push(-row.bias);
        unknowns.push(Unknown::Multiplier { weight: *weight, threshold: constraint.threshold });
    }
    for (i, &[inertia, force]) in additions.iter().enumerate() {
        matrix[i].insert(i, graph.add(dynamics.entry(i, i), inertia));
        forces[i] = graph.add(forces[i], force);
    }
    let mut owners = vec![None; n + lines.len()];
    sets.iter().enumerate().for_each(|(index, set)| set.iter().for_each(|&unknown| owners[unknown] = Some(index)));
    let is_free: Vec<bool> = owners[..n].iter().map(Option::is_none).collect();
    let rival = tree::solutions(system, dynamics, blocks, &is_free, graph).into_iter().min_by_key(|own| own.cost);
    let Elimination { mut solution, pivots } = cheapest(graph, matrix, forces, &unknowns, rival);

    // The unknowns are −λ, and a constraint's power is λ J q̇ = −λ drift.
    let drifts: Vec<Expr> = lines.iter().map(|line| line.row.drift).collect();
    let power = graph.dot(&solution.split_off(n), &drifts);
    let mut linkages: Vec<Linkage> = sets.iter().map(|_| Linkage { pivots: Vec::new() }).collect();
    for pivot in pivots {
        if let Some(owner) = owners[pivot.0] {
            linkages[owner].pivots.push(pivot);
        }
    }
    let constraints = Constraints { lines, linkages, power, resultants: Vec::new() };
    Solution { constraints, accelerations: solution, clusters, additions }
}

fn lines(system: &System, graph: &mut Graph) -> Vec<Line> {
    let values = system.constraints.iter().map(|own| graph.select(own.condition, own.value, ZERO));
    let values: Vec<Expr> = values.collect();
    let (rates, positions): (Vec<Expr>, Vec<Expr>) = values.iter().partition(|&&own| graph.uses(own, Uses::VELOCITY));
    let mut rows = [velocity_rows(system, &rates, graph), position_rows(system, &positions, graph)].map(Vec::into_iter);
    let velocities = system.velocities();
    let line = |value: Expr| {
        let is_holonomic = !graph.uses(value, Uses::VELOCITY);
        let row = rows[usize::from(is_holonomic)].next()?.row?;
        let rate = apply(graph, &row.gradient, &velocities, row.drift);
        Some(Line { is_holonomic, value: if is_holonomic { value } else { ZERO }, rate, row, weight: ZERO })
    };
    values.into_iter().filter_map(line).collect()
}

/// row · x + start
pub fn apply(graph: &mut Graph, row: &SparseRow, x: &[Expr], start: Expr) -> Expr {
    row.iter().fold(start, |sum, &(i, entry)| graph.mul_add(entry, x[i], sum))
}

/// Sets 1/ρ = Σ Jᵢ² / mᵢ. Here mᵢ adds up the diagonal of M over the constraint's coordinates in the block of i, since a
/// single entry may vanish where M is singular. If they have no mass, the linkage's mean stands in.
fn weigh(
    system: &System,
    dynamics: &Dynamics,
    blocks: &[Vec<usize>],
    sets: &[&Vec<usize>],
    lines: &mut [Line],
    graph: &mut Graph,
) {
    let n = system.coordinates.len();
    let mut block_of = vec![0; n];
    blocks.iter().enumerate().for_each(|(index, block)| block.iter().for_each(|&i| block_of[i] = index));
    let masses = masses(system, dynamics, lines, graph);
    let (mut squares, mut bare_squares) = (vec![ZERO; lines.len()], vec![ZERO; lines.len()]);
    for set in sets {
        let (coordinates, constraints) = set.split_at(set.partition_point(|&unknown| unknown < n));
        let trace = graph.sum(coordinates.iter().map(|&i| dynamics.entry(i, i)));
        let mean = graph.times(1.0 / coordinates.len().max(1) as f64, trace);
        let stand_in = if_positive(graph, mean, mean, ONE);
        for index in constraints.iter().map(|unknown| unknown - n) {
            let mut parts = BTreeMap::<usize, [Expr; 2]>::new();
            for &(i, slope) in &lines[index].row.gradient {
                let [mass, square] = parts.entry(block_of[i]).or_default();
                (*mass, *square) = (graph.add(*mass, masses[i]), graph.mul_add(slope, slope, *square));
            }
            for [mass, square] in parts.into_values() {
                let mass = if_positive(graph, mass, mass, stand_in);
                let share = graph.div(square, mass);
                squares[index] = graph.add(squares[index], share);
                bare_squares[index] = graph.add(bare_squares[index], square);
            }
        }
    }
    let mut first = 0;
    for siblings in system.constraints.chunk_by(|a, b| a.order == b.order) {
        let members = first..first + siblings.len();
        let wholes = [&squares, &bare_squares].map(|own| graph.sum(own[members.clone()].iter().copied()));
        let floors = wholes.map(|whole| graph.times(ROUNDING_SHARE, whole));
        for index in members {
            let excesses = [graph.sub(squares[index], floors[0]), graph.sub(bare_squares[index], floors[1])];
            let square = excesses.into_iter().fold(wholes[0], |no, test| if_positive(graph, test, squares[index], no));
            let weight = graph.recip(square);
            lines[index].weight = if_positive(graph, square, weight, ZERO);
        }
        first += siblings.len();
    }
}

/// The diagonal of M. The components of an orientation share their mean, since the one along the quaternion has no inertia.
fn masses(system: &System, dynamics: &Dynamics, lines: &[Line], graph: &mut Graph) -> Vec<Expr> {
    let mut masses: Vec<Expr> = (0..system.coordinates.len()).map(|i| dynamics.entry(i, i)).collect();
    for (unit, _) in lines.iter().zip(&system.constraints).filter(|(_, own)| own.is_implied) {
        let trace = graph.sum(unit.row.gradient.iter().map(|entry| masses[entry.0]));
        let mean = graph.times(0.25, trace);
        unit.row.gradient.iter().for_each(|entry| masses[entry.0] = mean);
    }
    masses
}

/// A choice that is no switch: it is made afresh at each evaluation.
pub fn if_positive(graph: &mut Graph, test: Expr, yes: Expr, no: Expr) -> Expr {
    let is_positive = graph.apply(Function::Positive, test);
    graph.select(is_positive, yes, no)
}
