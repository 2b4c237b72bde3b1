//! Solves a symmetric system by a sparse LDLᵀ, as expressions.

use super::constraints::if_positive;
use super::tree;
use crate::graph::{Expr, Function, Graph, SparseRow, ZERO};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy)]
pub enum Unknown {
    /// Its pivot must be positive.
    Acceleration,
    /// It waits for its neighbours. It is zero, and its equation is ignored, unless −pivot · weight is over the threshold.
    Multiplier { weight: Expr, threshold: Expr },
}

pub struct Elimination {
    pub solution: Vec<Expr>,
    /// The unknowns in their order, each with those that it was coupled to at its turn.
    pub pivots: Vec<(usize, Vec<usize>)>,
}

/// Solves the system, and takes the `rival`'s accelerations where they cost less.
pub fn cheapest(
    graph: &mut Graph,
    mut rows: Vec<BTreeMap<usize, Expr>>,
    forces: Vec<Expr>,
    unknowns: &[Unknown],
    rival: Option<tree::Solution>,
) -> Elimination {
    let Some(tree::Solution { coordinates, accelerations, cost }) = rival else {
        return eliminate(graph, rows, forces, unknowns);
    };
    // A pivot with d neighbours takes d²/2 products, and each coupling falls to some pivot.
    let couplings = coordinates.iter().map(|&i| rows[i].len().saturating_sub(1)).sum::<usize>() / 2;
    let is_hopeless = couplings.saturating_pow(2) / (2 * coordinates.len()) > cost;
    coordinates.iter().filter(|_| is_hopeless).for_each(|&i| rows[i].clear());
    let mut elimination = eliminate(graph, rows, forces, unknowns);
    let own: Vec<Expr> = coordinates.iter().map(|&i| elimination.solution[i]).collect();
    if is_hopeless || cost < graph.cost(&own) {
        coordinates.into_iter().zip(accelerations).for_each(|(i, own)| elimination.solution[i] = own);
    }
    elimination
}

/// Eliminates the unknown with the fewest neighbours first, so a tree fills nothing in. Stops if the graph fills up.
pub(super) fn eliminate(
    graph: &mut Graph,
    mut rows: Vec<BTreeMap<usize, Expr>>,
    mut x: Vec<Expr>,
    unknowns: &[Unknown],
) -> Elimination {
    let diagonal: Vec<Expr> = rows.iter_mut().enumerate().map(|(i, row)| row.remove(&i).unwrap_or(ZERO)).collect();
    let mut pivots = diagonal.clone();
    let awaited = |(row, unknown): (&BTreeMap<usize, Expr>, &Unknown)| match unknown {
        Unknown::Acceleration => BTreeSet::new(),
        Unknown::Multiplier { .. } => row.keys().copied().collect(),
    };
    let mut awaited: Vec<BTreeSet<usize>> = rows.iter().zip(unknowns).map(awaited).collect();
    let mut ready: BTreeSet<(usize, usize)> =
        (0..rows.len()).filter(|&i| awaited[i].is_empty()).map(|i| (rows[i].len(), i)).collect();
    let mut columns = Vec::new();
    while let Some((_, k)) = ready.pop_first().filter(|_| !graph.is_full()) {
        let (inverse, neighbours) = (invert(graph, unknowns[k], pivots[k], diagonal[k]), std::mem::take(&mut rows[k]));
        let multipliers: SparseRow = neighbours.iter().map(|(&i, &entry)| (i, graph.mul(entry, inverse))).collect();
        for &(i, _) in &multipliers {
            ready.remove(&(rows[i].len(), i));
            rows[i].remove(&k);
            awaited[i].remove(&k);
        }
        for &(i, multiplier) in &multipliers {
            x[i] = graph.mul_add(-multiplier, x[k], x[i]);
            pivots[i] = graph.mul_add(-multiplier, neighbours[&i], pivots[i]);
            for (&j, &entry) in neighbours.range(..i) {
                let updated = graph.mul_add(-multiplier, entry, rows[i].get(&j).copied().unwrap_or(ZERO));
                rows[i].insert(j, updated);
                rows[j].insert(i, updated);
            }
        }
        ready.extend(neighbours.keys().filter(|&&i| awaited[i].is_empty()).map(|&i| (rows[i].len(), i)));
        // With no force, a singular pivot must still give NaN.
        x[k] = if x[k] == ZERO { graph.apply(Function::Void, inverse) } else { graph.mul(x[k], inverse) };
        columns.push((k, multipliers));
    }
    for (k, multipliers) in columns.iter().rev() {
        // The unknown that was found last is added last, which shortens the chain of dependent operations.
        x[*k] = multipliers.iter().rev().fold(x[*k], |sum, &(i, multiplier)| graph.mul_add(-multiplier, x[i], sum));
    }
    let pivots = columns.into_iter().map(|(k, column)| (k, column.into_iter().map(|entry| entry.0).collect()));
    Elimination { solution: x, pivots: pivots.collect() }
}

fn invert(graph: &mut Graph, unknown: Unknown, pivot: Expr, diagonal: Expr) -> Expr {
    match unknown {
        Unknown::Acceleration => graph.pivot(pivot, diagonal),
        Unknown::Multiplier { weight, threshold } => {
            let (margin, inverse) = (graph.mul_add(-pivot, weight, -threshold), graph.recip(pivot));
            if_positive(graph, margin, inverse, ZERO)
        }
    }
}
