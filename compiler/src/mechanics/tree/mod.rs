//! Forward dynamics in linear time, from the way in which the kinetic energy was built.
//!
//! T is read as a quadratic form ½ wᵀHw in *links* w: the coordinates' velocities, and the sums that T builds from them,
//! wₖ = Σ cₖⱼ wⱼ + oₖ. By Gauss's principle their rates minimize ½ ẇᵀHẇ − gᵀẇ under ẇₖ = Σ cₖⱼ ẇⱼ + βₖ. Eliminating the
//! coordinates from the leaves inwards then only ever touches a few links at once. For rigid bodies this is Featherstone's
//! articulated-body algorithm, but nothing here knows of bodies or joints.

mod elimination;
mod forces;
mod frames;
mod reading;
#[cfg(test)]
mod tests;

use super::{Dynamics, connected};
use crate::graph::{Expr, Graph, SparseRow, Uses};
use crate::system::System;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
struct Network {
    /// So many links come first, and are the coordinates' velocities.
    coordinates: usize,
    links: Vec<Link>,
    /// The lower triangle of H.
    inertia: BTreeMap<[usize; 2], Expr>,
}

#[derive(Clone, Default)]
struct Link {
    /// The cₖⱼ.
    sources: SparseRow,
    /// The terms of βₖ, and those of gₖ.
    bias: Vec<Expr>,
    force: Vec<Expr>,
    /// Whether it is the rate of a function of the coordinates and the time, as a body's own spin is not.
    is_exact: bool,
}

/// The place of an entry in the lower triangle.
fn lower(i: usize, j: usize) -> [usize; 2] {
    [i.max(j), i.min(j)]
}

/// The accelerations of some whole blocks of M.
pub struct Solution {
    pub coordinates: Vec<usize>,
    pub accelerations: Vec<Expr>,
    pub cost: usize,
}

/// Each way to solve for the coordinates that are coupled to each other and `is_free` of constraints.
pub fn solutions(
    system: &System,
    dynamics: &Dynamics,
    blocks: &[Vec<usize>],
    is_free: &[bool],
    graph: &mut Graph,
) -> Vec<Solution> {
    let n = is_free.len();
    let mut block_sizes = vec![0; n];
    blocks.iter().for_each(|block| block.iter().for_each(|&i| block_sizes[i] = block.len()));
    if graph.is_full() || !(0..n).any(|i| is_free[i] && block_sizes[i] > 1) {
        return Vec::new();
    }
    let reading = reading::read(system, dynamics.energies[0], graph);
    if reading.network.links.len() == n {
        return Vec::new();
    }
    let networks = forces::load(system, dynamics, &reading, graph);
    let mut trees = networks[0].trees();
    // Which accelerations a signal's loop runs through is told by blocks, so no tree may join them.
    let has_signals = dynamics.forces.iter().any(|&force| graph.uses(force, Uses::ACCELERATION));
    trees.retain(|tree| {
        tree.iter().all(|&i| is_free[i] && (!has_signals || block_sizes[i] == tree.len()))
            && tree.iter().any(|&i| block_sizes[i] > 1)
    });
    if trees.is_empty() {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    for mut network in networks {
        network.restore_scales(graph);
        network.fall_freely(graph);
        candidates.extend(network.turned(graph).into_iter().chain([network]));
    }
    let solutions = candidates.into_iter().filter_map(|network| {
        let accelerations = elimination::eliminate(network, &trees, graph)?;
        Some(Solution { coordinates: trees.concat(), cost: graph.cost(&accelerations), accelerations })
    });
    solutions.collect()
}

impl Network {
    /// The sets of coordinates that hang together.
    fn trees(&self) -> Vec<Vec<usize>> {
        let sources =
            self.links.iter().enumerate().flat_map(|(k, link)| link.sources.iter().map(move |own| (k, own.0)));
        let mut sets = connected(self.links.len(), sources.chain(self.inertia.keys().map(|&[i, j]| (i, j))));
        sets.iter_mut().for_each(|set| set.retain(|&k| k < self.coordinates));
        sets
    }

    /// For each link, those that have it as a source.
    fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.links.len()];
        for (k, link) in self.links.iter().enumerate() {
            link.sources.iter().for_each(|source| users[source.0].push(k));
        }
        users
    }
}

impl Link {
    /// The coefficient of a source that it has.
    fn coefficient(&mut self, source: usize) -> &mut Expr {
        let place = self.sources.partition_point(|own| own.0 < source);
        &mut self.sources[place].1
    }
}
