//! A signal may bring one part's accelerations into another's equations, as a shaking base does. They are put in here.

use super::{Constraints, Dynamics, Gauges};
use crate::diagnostics::list;
use crate::graph::{Expr, Graph, Uses, in_order};
use crate::system::System;
use rustc_hash::FxHashMap;

/// Replaces each acceleration that the equations read by its solution, or says why that cannot be done.
pub fn fill_in(
    system: &System,
    clusters: &[Vec<usize>],
    accelerations: &mut [Expr],
    dynamics: &mut Dynamics,
    constraints: &mut Constraints,
    gauges: &mut Gauges,
    graph: &mut Graph,
) -> Result<(), String> {
    let index_of: FxHashMap<Expr, usize> = system.coordinates.iter().map(|own| own.acceleration).zip(0..).collect();
    let read_by = |roots: &[Expr]| -> Vec<usize> {
        graph.symbols_in(roots.iter().copied(), Uses::ACCELERATION).iter().map(|symbol| index_of[symbol]).collect()
    };
    let name = |i: usize| graph.name(system.coordinates[i].position.symbol).unwrap_or_default();
    let hit: Vec<usize> = gauges
        .all
        .iter()
        .chain(gauges.slips.iter().flatten())
        .flat_map(|gauge| &gauge.row)
        .flat_map(|row| &row.gradient)
        .map(|entry| entry.0)
        .collect();
    let biases = gauges
        .all
        .iter_mut()
        .chain(gauges.slips.iter_mut().flatten())
        .flat_map(|gauge| &mut gauge.row)
        .map(|row| &mut row.bias);
    let mut readers: Vec<&mut Expr> =
        dynamics.forces.iter_mut().chain(dynamics.powers.iter_mut().map(|power| &mut power.1)).chain(biases).collect();
    readers.extend(constraints.lines.iter_mut().map(|line| &mut line.row.bias).chain([&mut constraints.power]));
    readers.extend(&mut dynamics.momentum_rates);
    let roots: Vec<Expr> = readers.iter().map(|reader| **reader).collect();
    let read = read_by(&roots);
    if read.is_empty() {
        return Ok(());
    }
    let is_hit =
        |i: &&usize| clusters.iter().any(|cluster| cluster.contains(i) && cluster.iter().any(|own| hit.contains(own)));
    if let Some(&i) = read.iter().find(is_hit) {
        return Err(format!(
            "through a connection, an energy, a constraint or a surface needs the acceleration of `{}`, which impacts make unbounded; \
             pass the signal through a `state` that follows it",
            name(i)
        ));
    }
    let order = in_order(&accelerations.iter().map(|&own| read_by(&[own])).collect::<Vec<_>>()).map_err(|members| {
        let names = list(members.into_iter().map(name), "and");
        format!("an algebraic loop: through connections, the accelerations of {names} need each other; couple the parts by an energy instead")
    })?;
    let mut solutions = FxHashMap::default();
    for i in order {
        accelerations[i] = graph.substitute(&accelerations[i..=i], &solutions)[0];
        solutions.insert(system.coordinates[i].acceleration, accelerations[i]);
    }
    readers.iter_mut().zip(graph.substitute(&roots, &solutions)).for_each(|(reader, value)| **reader = value);
    Ok(())
}
