//! M q̈ as the rate of the momenta. For a tree that grows with the coordinates, while M's entries grow with their pairs.

use super::Dynamics;
use super::constraints::apply;
use crate::graph::{Expr, Graph, Tangent, Uses};
use crate::system::System;

/// With fewer couplings than this for each coordinate, the entries are short enough.
const LEAST_COUPLINGS: usize = 4;

/// Working out M by a product for each column takes a few times as long as its entries do. It stands in for them only
/// where they are this costly, and this many times as long to compile.
const LEAST_SPARED_COST: usize = 4000;
const LEAST_GAIN: usize = 4;

#[derive(Default)]
pub struct Inertia {
    /// In terms of the accelerations, if that costs less than by the entries.
    product: Option<Vec<Expr>>,
    spares_entries: bool,
}

fn accelerations(system: &System) -> Vec<Expr> {
    system.coordinates.iter().map(|coordinate| coordinate.acceleration).collect()
}

impl Inertia {
    pub fn derive(system: &System, dynamics: &Dynamics, graph: &mut Graph) -> Self {
        let entries: Vec<Expr> = dynamics.mass.iter().flatten().map(|entry| entry.1).collect();
        if entries.len() <= (1 + LEAST_COUPLINGS) * dynamics.mass.len() {
            return Self::default();
        }
        let mut tangent = Tangent::new(Uses::VELOCITY, system.velocities().into_iter().zip(accelerations(system)));
        let product: Vec<Expr> = dynamics.momenta.iter().map(|&momentum| graph.along(&mut tangent, momentum)).collect();
        let (cost, cost_of_entries) = (graph.cost(&product), graph.cost(&entries) + entries.len());
        let spares_entries = cost_of_entries >= LEAST_SPARED_COST.max(LEAST_GAIN * cost);
        Self { product: (cost < cost_of_entries).then_some(product), spares_entries }
    }

    /// M q̈, if M is too long to write out.
    pub fn in_place_of_entries(&self) -> Option<&[Expr]> {
        self.product.as_deref().filter(|_| self.spares_entries)
    }

    /// M q̈ − forces
    pub fn shortfall(&self, system: &System, dynamics: &Dynamics, forces: &[Expr], graph: &mut Graph) -> Vec<Expr> {
        let accelerations = accelerations(system);
        let row = |(i, &force): (usize, &Expr)| match &self.product {
            Some(product) => graph.sub(product[i], force),
            None => apply(graph, &dynamics.mass[i], &accelerations, -force),
        };
        forces.iter().enumerate().map(row).collect()
    }
}
