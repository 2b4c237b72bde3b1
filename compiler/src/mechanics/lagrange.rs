//! The mass matrix, the forces, and the flows of energy.
//!
//! With p = ∂L/∂q̇, M = ∂p/∂q̇, and ṗ₀ the rate of p at no acceleration: M q̈ = ∂L/∂q − ṗ₀ − ∂D/∂q̇ + Q. The energy
//! E = q̇·p − L then changes at the rate q̇·Q − ∂L/∂t − ṡ·∂L/∂s − q̇·∂D/∂q̇.

use crate::graph::{Expr, Graph, ONE, Seed, SparseRow, Uses, ZERO};
use crate::syntax::TermKind;
use crate::system::{System, Term};
use rustc_hash::FxHashMap;

/// Numbers take no nodes, so the size of the graph alone would not bound M.
const MOST_COUPLINGS: usize = 2_000_000;

#[derive(Default)]
pub struct Dynamics {
    /// Whether M has been left empty, as it has too many entries.
    pub is_too_dense: bool,
    /// The rows of M, whole.
    pub mass: Vec<SparseRow>,
    /// M q̈, and the part of it that does not come from `force` statements.
    pub forces: Vec<Expr>,
    pub passive_forces: Vec<Expr>,
    /// The part that does not come from L.
    pub external_forces: Vec<Expr>,
    pub momenta: Vec<Expr>,
    /// ṗ = ∂L/∂q − ∂D/∂q̇ + Q.
    pub momentum_rates: Vec<Expr>,
    /// T, V and E.
    pub energies: [Expr; 3],
    /// The labelled kinetic and potential energies.
    pub stores: Vec<(String, Expr)>,
    pub powers: Vec<(Power, Expr)>,
}

pub enum Power {
    Work,
    Dissipation(Option<String>),
}

impl Dynamics {
    pub fn entry(&self, row: usize, column: usize) -> Expr {
        self.mass[row].binary_search_by_key(&column, |entry| entry.0).map_or(ZERO, |index| self.mass[row][index].1)
    }
}

pub fn derive(system: &System, graph: &mut Graph) -> Dynamics {
    let (positions, velocities, n) = (system.positions(), system.velocities(), system.coordinates.len());
    let of_kind = |kind: TermKind| system.terms.iter().filter(move |term| term.kind == kind);
    let [kinetic, potential] =
        [TermKind::Kinetic, TermKind::Potential].map(|kind| graph.sum(of_kind(kind).map(|term| term.value)));
    let lagrangian = graph.sub(kinetic, potential);

    // Only what comes from T is collected: a potential is best left in the form that its author gave it.
    let (inertial, kinetic_slopes) = euler_lagrange(system, graph, kinetic);
    let (conservative, potential_slopes) = euler_lagrange(system, graph, -potential);
    let inertial = graph.collected(&inertial);
    let mut passive_forces = add_each(graph, &inertial, &conservative);
    let slopes = add_each(graph, &kinetic_slopes, &potential_slopes);
    let momenta = &slopes[n..2 * n];

    let (mut powers, mut drags) = (Vec::new(), vec![ZERO; n]);
    for (label, dissipation) in by_label(graph, of_kind(TermKind::Dissipation)) {
        let drag = graph.gradient(&[Seed::of(dissipation)], &velocities, Uses::VELOCITY);
        passive_forces.iter_mut().zip(&drag).for_each(|(force, &drag)| *force = graph.sub(*force, drag));
        drags.iter_mut().zip(&drag).for_each(|(force, &drag)| *force = graph.sub(*force, drag));
        powers.push((Power::Dissipation(label), graph.dot(&drag, &velocities)));
    }
    let by_displacement = graph.gradient(&system.forces, &positions, Uses::POSITION);
    let by_velocity = graph.gradient(&system.velocity_forces, &velocities, Uses::VELOCITY);
    let applied = add_each(graph, &by_displacement, &by_velocity);
    let external_forces = add_each(graph, &drags, &applied);
    let rates: Vec<Expr> = system.drifting().map(|state| state.1).chain([ONE]).collect();
    let (pushed, driven) = (graph.dot(&applied, &velocities), graph.dot(&slopes[2 * n..], &rates));
    powers.extend(Some((Power::Work, graph.sub(pushed, driven))).filter(|power| power.1 != ZERO));

    let stores =
        by_label(graph, system.terms.iter().filter(|term| term.kind != TermKind::Dissipation && term.label.is_some()));
    let momentum_term = graph.dot(momenta, &velocities);
    let is_too_dense = is_too_dense(graph, momenta);
    Dynamics {
        is_too_dense,
        mass: if is_too_dense { Vec::new() } else { mass_matrix(graph, momenta, &velocities) },
        forces: add_each(graph, &passive_forces, &applied),
        passive_forces,
        momenta: momenta.to_vec(),
        momentum_rates: add_each(graph, &slopes[..n], &external_forces),
        external_forces,
        energies: [kinetic, potential, graph.sub(momentum_term, lagrangian)],
        stores: stores.into_iter().filter_map(|(label, store)| Some((label?, store))).collect(),
        powers,
    }
}

fn is_too_dense(graph: &Graph, momenta: &[Expr]) -> bool {
    let mut couplings = 0;
    momenta.len().pow(2) > MOST_COUPLINGS
        && momenta.iter().any(|&momentum| {
            let nodes = graph.reach([momentum], |node| graph.uses(node, Uses::VELOCITY));
            couplings += nodes.into_iter().filter(|&node| graph.name(node).is_some()).count();
            couplings > MOST_COUPLINGS
        })
}

/// The sum of the terms with each label, in the order of the text.
fn by_label<'a>(graph: &mut Graph, terms: impl Iterator<Item = &'a Term>) -> Vec<(Option<String>, Expr)> {
    let (mut sums, mut indices) = (Vec::new(), FxHashMap::default());
    for term in terms {
        let index = *indices.entry(&term.label).or_insert_with(|| {
            sums.push((term.label.clone(), ZERO));
            sums.len() - 1
        });
        sums[index].1 = graph.add(sums[index].1, term.value);
    }
    sums
}

/// For one part of L: ∂L/∂q − ṗ₀, and its slope by each moving variable and then by t.
pub fn euler_lagrange(system: &System, graph: &mut Graph, part: Expr) -> (Vec<Expr>, Vec<Expr>) {
    let moving =
        system.positions().into_iter().chain(system.velocities()).chain(system.drifting().map(|state| state.0));
    let symbols: Vec<Expr> = moving.chain([graph.symbol("t", Uses::TIME)]).collect();
    let slopes = graph.gradient(&[Seed::of(part)], &symbols, Uses::MOVING);
    let (mut time, n) = (super::passing_time(system, graph, true), system.coordinates.len());
    let losses: Vec<Expr> = slopes[n..2 * n].iter().map(|&momentum| -graph.along(&mut time, momentum)).collect();
    (add_each(graph, &slopes, &losses), slopes)
}

fn add_each(graph: &mut Graph, a: &[Expr], b: &[Expr]) -> Vec<Expr> {
    a.iter().zip(b).map(|(&a, &b)| graph.add(a, b)).collect()
}

/// The lower triangle is mirrored, since the upper one has the same values but may spell them otherwise.
pub fn mass_matrix(graph: &mut Graph, momenta: &[Expr], velocities: &[Expr]) -> Vec<SparseRow> {
    let slopes = graph.jacobian(momenta, velocities, Uses::VELOCITY).into_iter().enumerate();
    let lower = slopes
        .flat_map(|(i, row)| row.into_iter().filter(move |entry| entry.0 <= i).map(move |(j, entry)| ((i, j), entry)));
    let (places, entries): (Vec<(usize, usize)>, Vec<Expr>) = lower.unzip();
    let mut rows = vec![SparseRow::new(); momenta.len()];
    for ((i, j), entry) in places.into_iter().zip(graph.collected(&entries)).filter(|entry| entry.1 != ZERO) {
        rows[i].push((j, entry));
        rows[j].extend((j < i).then_some((i, entry)));
    }
    rows
}
