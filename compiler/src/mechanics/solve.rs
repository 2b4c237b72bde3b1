//! Solves M x = f by a sparse LDLᵀ, as expressions.

use crate::graph::{Expr, Function, Graph, SparseRow, ZERO};
use std::collections::{BTreeMap, BTreeSet};

/// Eliminates the unknown with the fewest neighbours first, so a tree fills nothing in. Stops if the graph fills up.
pub fn solve(graph: &mut Graph, matrix: &[SparseRow], forces: &[Expr]) -> Vec<Expr> {
    let mut rows: Vec<BTreeMap<usize, Expr>> = matrix.iter().map(|row| row.iter().copied().collect()).collect();
    let diagonal: Vec<Expr> = rows.iter_mut().enumerate().map(|(i, row)| row.remove(&i).unwrap_or(ZERO)).collect();
    let (mut pivots, mut x) = (diagonal.clone(), forces.to_vec());
    let mut waiting: BTreeSet<(usize, usize)> = rows.iter().enumerate().map(|(i, row)| (row.len(), i)).collect();
    let mut columns = Vec::new();
    while let Some((_, k)) = waiting.pop_first().filter(|_| !graph.is_full()) {
        let (inverse, neighbours) = (graph.pivot(pivots[k], diagonal[k]), std::mem::take(&mut rows[k]));
        let multipliers: SparseRow = neighbours.iter().map(|(&i, &entry)| (i, graph.mul(entry, inverse))).collect();
        for &(i, _) in &multipliers {
            waiting.remove(&(rows[i].len(), i));
            rows[i].remove(&k);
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
        waiting.extend(multipliers.iter().map(|&(i, _)| (rows[i].len(), i)));
        // With no force, a singular pivot must still give NaN.
        x[k] = if x[k] == ZERO { graph.apply(Function::Void, inverse) } else { graph.mul(x[k], inverse) };
        columns.push((k, multipliers));
    }
    for (k, multipliers) in columns.into_iter().rev() {
        // The unknown that was found last is added last, which shortens the chain of dependent operations.
        x[k] = multipliers.into_iter().rev().fold(x[k], |sum, (i, multiplier)| graph.mul_add(-multiplier, x[i], sum));
    }
    x
}
