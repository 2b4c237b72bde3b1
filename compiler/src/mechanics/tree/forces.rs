//! The biases and the forces of the links.
//!
//! βₖ = Σ ċₖⱼ wⱼ + ȯₖ. With the momenta Pⱼ = Σ Hⱼₗ wₗ + Σ cₖⱼ Pₖ, Lagrange's equations put the force −Σ Ḣⱼₗ wₗ − Σ ċₖⱼ Pₖ on
//! link j, and ∂T/∂q on the coordinates. For an exact link the terms in Pₖ cancel, so it passes no momentum on.

use super::reading::{Reading, weighted_terms};
use super::{Network, lower};
use crate::graph::{Expr, Function, Graph, Node, ONE, Seed, TRUE, Tangent, Uses, ZERO};
use crate::mechanics::lagrange::{euler_lagrange, mass_matrix};
use crate::mechanics::{Dynamics, passing_time};
use crate::syntax::TermKind;
use crate::system::System;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Products to be summed, apart by the value that they change with. The sums of a rotation are then found again as its slopes.
type ByDriver = BTreeMap<Expr, Vec<[Expr; 2]>>;

/// The network with its biases and forces, in each way that they can be found.
pub fn load(system: &System, dynamics: &Dynamics, reading: &Reading, graph: &mut Graph) -> Vec<Network> {
    let wrenched = (!system.wrenches.is_empty()).then(|| by_wrenches(system, reading, graph));
    let mut loaded = vec![by_momenta(system, dynamics, reading, graph)];
    loaded.extend(wrenched);

    // The rest of L acts on the coordinates themselves.
    let (rest, velocities) = (graph.sub(reading.rest, dynamics.energies[1]), system.velocities());
    let momenta = graph.gradient(&[Seed::of(rest)], &velocities, Uses::VELOCITY);
    let masses = mass_matrix(graph, &momenta, &velocities);
    let finish = |(mut network, inertial, rest): Loaded| {
        for (i, force) in euler_lagrange(system, graph, rest).0.into_iter().enumerate() {
            network.links[i].force.extend([inertial[i], force, dynamics.external_forces[i]]);
            for &(j, mass) in masses[i].iter().filter(|entry| entry.0 <= i) {
                let entry = network.inertia.entry(lower(i, j)).or_default();
                *entry = graph.add(*entry, mass);
            }
        }
        network.inertia.retain(|_, entry| *entry != ZERO);
        network.links.iter_mut().for_each(|link| link.force.retain(|&term| term != ZERO));
        network
    };
    loaded.into_iter().map(finish).collect()
}

/// A network, further forces on the coordinates, and the part of L whose forces are in neither.
type Loaded = (Network, Vec<Expr>, Expr);

fn by_momenta(system: &System, dynamics: &Dynamics, reading: &Reading, graph: &mut Graph) -> Loaded {
    let mut network = reading.network.clone();
    let inertial = add_inertial_terms(system, reading, &mut network, graph);
    let potential = add_weights(system, dynamics.energies[1], reading, &mut network, graph);
    (network, inertial, graph.sub(reading.rest, potential))
}

/// A body's wrench holds all that the biases would give, so the links get none.
fn by_wrenches(system: &System, reading: &Reading, graph: &mut Graph) -> Loaded {
    let (mut network, mut strays, mut rest) = (reading.network.clone(), Vec::new(), ZERO);
    for &seed in system.wrenches.values().flatten() {
        let (scale, core) = graph.split(seed.value);
        let weight = graph.mul(scale, seed.weight);
        match reading.sources_of(core) {
            Some(sources) => sources.iter().for_each(|&(j, own)| network.links[j].force.push(graph.mul(own, weight))),
            None => strays.push(seed),
        }
    }
    for term in system.terms.iter().filter(|term| term.body.is_none_or(|body| !system.wrenches.contains_key(&body))) {
        rest = match term.kind {
            TermKind::Kinetic => graph.add(rest, term.value),
            TermKind::Potential => graph.sub(rest, term.value),
            TermKind::Dissipation => rest,
        };
    }
    (network, graph.gradient(&strays, &system.velocities(), Uses::VELOCITY), rest)
}

/// What a coefficient changes with, and its slope by that: an angle if it is a polynomial in that one's sine and cosine, and
/// else itself.
fn driver_of(graph: &mut Graph, coefficient: Expr) -> (Expr, Expr) {
    let is_arithmetic = |node: Expr| matches!(graph.node(node), Node::Add(..) | Node::Scale(..) | Node::Mul(..));
    let inner = graph.reach([coefficient], |node| graph.uses(node, Uses::MOVING) && is_arithmetic(node));
    let operands = inner.iter().flat_map(|&node| graph.node(node).operands()).chain([coefficient]);
    let leaves = operands.filter(|&node| graph.uses(node, Uses::MOVING) && !is_arithmetic(node));
    let angles: Vec<Option<Expr>> = leaves.map(|leaf| graph.as_harmonic(leaf).map(|own| own.0)).collect();
    match angles.first() {
        None => (ZERO, ZERO),
        Some(&Some(angle)) if angles.iter().all(|&other| other == Some(angle)) => {
            let [sin, cos] = [Function::Sin, Function::Cos].map(|function| graph.apply(function, angle));
            (angle, graph.along(&mut Tangent::new(Uses::MOVING, [(sin, cos), (cos, -sin)]), coefficient))
        }
        _ => (coefficient.plain(), ONE.signed_as(coefficient)),
    }
}

/// Gives ∂T/∂q, as far as it does not cancel.
fn add_inertial_terms(system: &System, reading: &Reading, network: &mut Network, graph: &mut Graph) -> Vec<Expr> {
    let (Network { links, inertia, .. }, Reading { velocities, offsets, .. }) = (network, reading);
    let (mut time, mut seeds) = (passing_time(system, graph, true), Vec::new());
    let [mut momenta, mut slopes] = [(); 2].map(|()| vec![ByDriver::new(); links.len()]);
    for (&[i, j], &entry) in &*inertia {
        let rate = graph.along(&mut time, entry);
        for (own, other) in [(i, j), (j, i)].into_iter().take(1 + usize::from(i != j)) {
            momenta[own].entry(ZERO).or_default().push([entry, velocities[other]]);
            links[own].force.push(-graph.mul(rate, velocities[other]));
        }
        if graph.uses(entry, Uses::POSITION) {
            let product = graph.mul(velocities[i], velocities[j]);
            seeds.push(Seed {
                value: entry,
                weight: graph.times(if i == j { 0.5 } else { 1.0 }, product),
                condition: TRUE,
            });
        }
    }
    for (k, link) in links.iter_mut().enumerate().rev() {
        let momentum = if link.is_exact { ZERO } else { total(graph, std::mem::take(&mut momenta[k])) };
        for (driver, terms) in std::mem::take(&mut slopes[k]) {
            let (rate, slope) = (graph.along(&mut time, driver), graph.timely_sum(terms));
            link.force.push(-graph.mul(rate, slope));
        }
        let mut changes = ByDriver::new();
        for &(j, coefficient) in &link.sources {
            let (driver, slope) = driver_of(graph, coefficient);
            changes.entry(driver).or_default().push([slope, velocities[j]]);
            if momentum != ZERO {
                momenta[j].entry(driver).or_default().push([coefficient, momentum]);
                slopes[j].entry(driver).or_default().push([slope, momentum]);
            }
        }
        let (driver, slope) = driver_of(graph, offsets[k]);
        changes.entry(driver).or_default().push([slope, ONE]);
        for (driver, terms) in changes.into_iter().filter(|change| change.0 != ZERO) {
            let (rate, slope) = (graph.along(&mut time, driver), graph.timely_sum(terms));
            link.bias.push(graph.mul(rate, slope));
            seeds.push(Seed { value: driver, weight: graph.mul(momentum, slope), condition: TRUE });
        }
    }
    seeds.retain(|seed| seed.weight != ZERO);
    graph.gradient(&seeds, &system.positions(), Uses::POSITION)
}

fn total(graph: &mut Graph, mut sums: ByDriver) -> Expr {
    let mut terms = sums.remove(&ZERO).unwrap_or_default();
    terms.extend(sums.into_values().map(|terms| [ONE, graph.timely_sum(terms)]));
    graph.timely_sum(terms)
}

/// A term of V that is a multiple of a position, whose rate is a link, is a force on that link. Gives the other terms.
fn add_weights(system: &System, potential: Expr, reading: &Reading, network: &mut Network, graph: &mut Graph) -> Expr {
    let places: FxHashMap<Expr, usize> = reading.velocities.iter().copied().zip(0..).collect();
    let link_of = |graph: &Graph, position: Expr| {
        let (scale, core) = graph.split(*system.rates.get(&position)?);
        Some((*places.get(&core)?, scale))
    };
    let terms = weighted_terms(graph, potential, Uses::MOVING, |graph, term| link_of(graph, term).is_none());
    if terms.iter().all(|term| link_of(graph, term[1]).is_none()) {
        return potential;
    }
    terms.into_iter().fold(ZERO, |rest, [weight, term]| match link_of(graph, term) {
        Some((link, scale)) => {
            network.links[link].force.push(-graph.mul(weight, scale));
            rest
        }
        None => graph.mul_add(weight, term, rest),
    })
}
