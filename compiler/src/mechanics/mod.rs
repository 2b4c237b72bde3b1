//! From energies to equations: d/dt ∂L/∂q̇ − ∂L/∂q + ∂D/∂q̇ = Q, written as M q̈ = f + Jᵀλ.

mod checks;
mod constraints;
mod events;
mod gauges;
mod inertia;
mod lagrange;
mod signals;
mod sliding;
mod solve;
mod tree;

pub use constraints::{Constraints, Line};
pub use events::{Events, Influence};
pub use gauges::{Gauge, Gauges, Row, Switch};
pub use inertia::Inertia;
pub use lagrange::{Dynamics, Power};
pub use sliding::Sliding;

use crate::diagnostics::{Diagnostics, Place};
use crate::graph::{Expr, Graph, ONE, Tangent, Uses, ZERO};
use crate::system::System;

const TOO_LARGE: &str = "the equations of this model are too large to compile; use fewer coupled coordinates";

pub struct Mechanics {
    pub dynamics: Dynamics,
    pub constraints: Constraints,
    /// The coordinates of each diagonal block of M.
    pub blocks: Vec<Vec<usize>>,
    pub inertia: Inertia,
    pub accelerations: Vec<Expr>,
    /// Each force over its own diagonal entry of M, or of K where there are constraints.
    pub rough_accelerations: Vec<Expr>,
    /// The Q that gives the accelerations.
    pub inverse: Vec<Expr>,
    /// For each of the system's probes, a number that is finite if its values and their derivatives are.
    pub probes: Vec<Expr>,
    pub gauges: Gauges,
    pub events: Events,
    pub sliding: Sliding,
    /// For each held value before the switches.
    pub influences: Vec<Influence>,
}

/// Gives nothing if the model has a mistake. `place` is that of its name.
pub fn derive(system: &System, place: Place, graph: &mut Graph, diagnostics: &mut Diagnostics) -> Option<Mechanics> {
    if graph.is_full() && system.is_damaged {
        return None;
    }
    let mistakes = diagnostics.count();
    let mut dynamics = lagrange::derive(system, graph);
    if dynamics.is_too_dense {
        diagnostics.report(place, TOO_LARGE);
        return None;
    }
    let events = events::derive(system, graph);
    let mut gauges = gauges::derive(system, &events, graph);
    let blocks = connected(
        dynamics.mass.len(),
        dynamics.mass.iter().enumerate().flat_map(|(i, row)| row.iter().map(move |entry| (i, entry.0))),
    );
    let constraints::Solution { mut constraints, mut accelerations, clusters, additions } =
        constraints::solve(system, &dynamics, &blocks, graph);
    if graph.is_full() {
        diagnostics.report(place, TOO_LARGE);
        return None;
    }
    checks::check(system, &dynamics, &constraints, &gauges, graph, diagnostics);
    if let Some(place) = system.connection.filter(|_| !system.is_damaged && diagnostics.count() == mistakes)
        && let Err(message) =
            signals::fill_in(system, &clusters, &mut accelerations, &mut dynamics, &mut constraints, &mut gauges, graph)
    {
        diagnostics.report(place, message);
    }
    if system.is_damaged || diagnostics.count() > mistakes {
        return None;
    }
    if constraints.power != ZERO && !dynamics.powers.iter().any(|power| matches!(power.0, Power::Work)) {
        dynamics.powers.push((Power::Work, ZERO));
    }
    let rough = |(i, [inertia, force]): (usize, [Expr; 2])| {
        // What reads another part's acceleration is left out of this estimate.
        let force = if graph.uses(force, Uses::ACCELERATION) { ZERO } else { force };
        let (force, inertia) = (graph.add(dynamics.forces[i], force), graph.add(dynamics.entry(i, i), inertia));
        graph.div(force, inertia)
    };
    let rough_accelerations = additions.into_iter().enumerate().map(rough).collect();
    let inertia = Inertia::derive(system, &dynamics, graph);
    let mut shortfall = |forces: &[Expr]| inertia.shortfall(system, &dynamics, forces, graph);
    let inverse = shortfall(&dynamics.passive_forces);
    if !constraints.lines.is_empty() {
        constraints.resultants = shortfall(&dynamics.forces);
    }
    Some(Mechanics {
        influences: events::influences(system, &dynamics, &constraints, &gauges, &events, graph),
        sliding: sliding::derive(system, &dynamics, &gauges, &events, graph),
        events,
        dynamics,
        constraints,
        blocks,
        inertia,
        accelerations,
        rough_accelerations,
        inverse,
        probes: probes(system, graph),
        gauges,
    })
}

/// The direction of time with the velocities held still, and the coordinates too unless `is_moving`.
fn passing_time(system: &System, graph: &mut Graph, is_moving: bool) -> Tangent {
    let moving = system
        .coordinates
        .iter()
        .filter(|_| is_moving)
        .map(|coordinate| (coordinate.position.symbol, coordinate.velocity.symbol));
    let flows = system.drifting();
    let kinds = Uses::TIME | Uses::FLOWING | if is_moving { Uses::POSITION } else { Uses::NOTHING };
    Tangent::new(kinds, moving.chain(flows).chain([(graph.symbol("t", Uses::TIME), ONE)]))
}

/// One derivative, along a direction in which nothing cancels, stands for all.
fn probes(system: &System, graph: &mut Graph) -> Vec<Expr> {
    let moving =
        system.variables().take(system.moving()).map(|variable| variable.symbol).chain([graph.symbol("t", Uses::TIME)]);
    let mut tangent =
        Tangent::new(Uses::MOVING, moving.enumerate().map(|(i, symbol)| (symbol, graph.number((i as f64 + 2.0).ln()))));
    let mut probe = |values: &[Expr]| {
        let sum = graph.sum(values.iter().map(|value| value.plain()));
        let slope = graph.along(&mut tangent, sum);
        graph.add(sum, slope)
    };
    system.probes.iter().map(|(_, values)| probe(values)).collect()
}

/// The connected sets among `count` things, each in order, and ordered by their first members.
fn connected(count: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut parents: Vec<usize> = (0..count).collect();
    let root = |parents: &mut [usize], mut member: usize| {
        while parents[member] != member {
            parents[member] = parents[parents[member]];
            member = parents[member];
        }
        member
    };
    for (a, b) in links {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b)] = a.min(b);
    }
    let mut sets = vec![Vec::new(); count];
    (0..count).for_each(|member| sets[root(&mut parents, member)].push(member));
    sets.retain(|set| !set.is_empty());
    sets
}
