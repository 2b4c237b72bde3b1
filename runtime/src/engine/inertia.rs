//! How the coordinates answer to a force, with every constraint kept.

use super::constraints::Linkages;
use super::system::System;
use crate::kernel::Inputs;
use crate::linear::{at, factor_mass, solve, triangles};
use crate::math::sqrt;
use crate::table::Linkage;
use alloc::{vec, vec::Vec};

#[derive(Clone, Copy)]
enum Cluster {
    /// A block of the mass matrix that no constraint acts on, and where its factors start.
    Free(&'static [usize], usize),
    Linked(&'static Linkage),
}

/// The mass matrix at one state. A *cluster* is a set of coordinates that a force on one of them can move.
#[derive(Clone)]
pub struct Inertia {
    /// For each coordinate, about √(M⁻¹)ᵢᵢ: how much a unit force of a line could accelerate it.
    pub lightness: Vec<f64>,
    clusters: Vec<Cluster>,
    /// The cluster of each coordinate.
    owners: Vec<usize>,
    factors: Vec<f64>,
    linkages: Linkages,
    is_current: bool,
}

impl Cluster {
    #[inline]
    fn members(self) -> &'static [usize] {
        match self {
            Self::Free(block, _) => block,
            Self::Linked(linkage) => linkage.coordinates,
        }
    }
}

impl Inertia {
    pub fn new(system: &System) -> Self {
        let (table, n) = (system.table, system.table.coordinates);
        let linked = table.linkages.iter().map(Cluster::Linked);
        let free = triangles(table.blocks).map(|(block, range)| Cluster::Free(block, range.start));
        let (mut clusters, mut owners) = (Vec::new(), vec![usize::MAX; n]);
        for cluster in linked.chain(free) {
            if cluster.members().first().is_some_and(|&first| owners[first] == usize::MAX) {
                cluster.members().iter().for_each(|&coordinate| owners[coordinate] = clusters.len());
                clusters.push(cluster);
            }
        }
        Self {
            lightness: vec![0.0; n],
            factors: vec![0.0; triangles(table.blocks).last().map_or(0, |(_, range)| range.end)],
            linkages: Linkages::new(table),
            is_current: false,
            clusters,
            owners,
        }
    }

    /// Says that a held value has changed.
    pub fn forget(&mut self) {
        self.is_current = false;
    }

    /// Moves to a state, and says whether the mass matrix is definite there, as far as the constraints allow motion.
    #[inline]
    pub fn update(&mut self, system: &System, inputs: &Inputs<'_, f64>) -> bool {
        if self.is_current {
            return true;
        }
        if !system.is_constrained() {
            (system.kernels.mass)(inputs, &mut self.factors);
        } else if !self.update_linkages(system, inputs) {
            return false;
        }
        if !factor_mass(system.table.blocks, &mut self.factors) {
            return false;
        }
        for cluster in &self.clusters {
            let Cluster::Free(block, start) = *cluster else { continue };
            for (i, &coordinate) in block.iter().enumerate() {
                self.lightness[coordinate] = sqrt(self.factors[start + at(i, i)]);
            }
        }
        self.is_current = system.table.steady_mass && !system.is_constrained();
        true
    }

    /// Leaves the rest of the mass matrix in `factors`.
    #[inline(never)]
    fn update_linkages(&mut self, system: &System, inputs: &Inputs<'_, f64>) -> bool {
        let (table, mut solver) = (system.table, self.linkages.solver_at(system, inputs));
        let thresholds = &inputs.held[table.first_threshold()..];
        let is_definite = table.linkages.iter().all(|linkage| solver.factor_as_held(linkage, thresholds));
        self.lightness.copy_from_slice(&solver.scales[..table.coordinates]);
        solver.mask_mass();
        self.factors.copy_from_slice(solver.mass);
        is_definite
    }

    /// A number under that of the coordinates. It stays the same throughout a run.
    #[inline]
    pub fn cluster(&self, coordinate: usize) -> usize {
        self.owners[coordinate]
    }

    #[inline]
    pub fn members(&self, cluster: usize) -> &[usize] {
        self.clusters[cluster].members()
    }

    /// Replaces a force on one cluster by the acceleration that it gives, and leaves the rest of `x` alone. Returns the
    /// power that moving constraints put in as they resist it.
    #[inline]
    pub fn respond(&mut self, cluster: usize, x: &mut [f64]) -> f64 {
        match self.clusters[cluster] {
            Cluster::Free(&[only], start) => x[only] *= self.factors[start],
            Cluster::Free(block, start) => solve(&self.factors[start..], block.len(), x, |i| block[i]),
            Cluster::Linked(linkage) => return self.linkages.solver().respond(linkage, x),
        }
        0.0
    }
}
