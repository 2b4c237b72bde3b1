//! Finds the forces that bring some rows to given values: K Δ = Σ λⱼ pushⱼ with rowᵢ·Δ + complianceᵢ λᵢ = −excessᵢ.
//!
//! K is M + ρJᵀJ over the constraints, which changes no solution that keeps them, and is definite where M is not.

use super::factors::Factors;
use super::rows::{Row, Rows};
use crate::engine::tangent::point::At;
use crate::linear::{at as place_in_triangle, triangles};
use crate::math::{larger, sqrt};
use crate::scalar::{Jet, Scalar};
use crate::table::{Linkage, Table};
use alloc::{vec, vec::Vec};

/// A row is redundant if the others leave it under this share of its mobility.
const REDUNDANT: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct Equation {
    pub row: Row,
    /// How its force acts, which differs from the row where friction goes with it.
    pub push: Row,
    pub compliance: f64,
    /// For a constraint, its ρ.
    pub weight: Option<f64>,
}

impl Equation {
    pub fn holding(row: Row) -> Self {
        Self { row, push: row, compliance: 0.0, weight: None }
    }
}

/// Coordinates that a force on one of them can move.
#[derive(Clone)]
struct Cluster {
    members: &'static [usize],
    /// Where its triangle of M starts, unless it is a linkage.
    start: usize,
    linkage: Option<&'static Linkage>,
    factors: Factors,
    stamp: u64,
}

#[derive(Clone)]
pub struct Mobility {
    pub equations: Vec<Equation>,
    /// The excesses before [`Self::solve`], and the λ after it.
    pub multipliers: Vec<Jet>,
    /// The coordinates that may not move. It is empty if all may.
    pub pinned: Vec<bool>,
    clusters: Vec<Cluster>,
    /// For each coordinate, its cluster and its place in that.
    places: Vec<[usize; 2]>,
    mass: Vec<Jet>,
    stamp: u64,
    /// K⁻¹ push for each equation, and what brings its row and its push to a size of one.
    responses: Vec<Jet>,
    scales: Vec<[f64; 2]>,
    coupling: Factors,
    scratch: Vec<Jet>,
}

impl Mobility {
    pub fn new(table: &'static Table) -> Self {
        let linked = table.linkages.iter().map(|linkage| (linkage.coordinates, 0, Some(linkage)));
        let free = triangles(table.blocks).map(|(block, range)| (block, range.start, None));
        let (mut clusters, mut places) = (Vec::new(), vec![[usize::MAX; 2]; table.coordinates]);
        for (members, start, linkage) in linked.chain(free) {
            if members.first().is_some_and(|&first| places[first][0] == usize::MAX) {
                members.iter().enumerate().for_each(|(place, &i)| places[i] = [clusters.len(), place]);
                clusters.push(Cluster { members, start, linkage, factors: Factors::default(), stamp: 0 });
            }
        }
        Self {
            equations: Vec::new(),
            multipliers: Vec::new(),
            pinned: Vec::new(),
            mass: vec![Jet::ZERO; triangles(table.blocks).last().map_or(0, |(_, range)| range.end)],
            stamp: 0,
            responses: Vec::new(),
            scales: Vec::new(),
            coupling: Factors::default(),
            scratch: Vec::new(),
            clusters,
            places,
        }
    }

    pub fn cluster(&self, coordinate: usize) -> usize {
        self.places[coordinate][0]
    }

    /// Adds the wanted constraints that apply.
    pub fn keep_constraints(&mut self, rows: &mut Rows, at: At<'_>, is_wanted: impl Fn(usize) -> bool) {
        for constraint in (0..rows.table.constraints.len()).filter(|&own| is_wanted(own)) {
            let (row, weight) = rows.of_constraint(at, constraint);
            if weight > 0.0 {
                self.equations.push(Equation { weight: Some(weight), ..Equation::holding(row) });
            }
        }
    }

    pub fn factor(&mut self, rows: &mut Rows, at: At<'_>) {
        let (n, count) = (self.places.len(), self.equations.len());
        (rows.kernels.mass)(&at.inputs(), &mut self.mass);
        self.stamp += 1;
        let mut responses = core::mem::take(&mut self.responses);
        responses.clear();
        responses.resize(count * n, Jet::ZERO);
        self.scales.clear();
        for (index, response) in responses.chunks_exact_mut(n.max(1)).enumerate() {
            // A surface may be written at any scale, and the mobility squares that.
            let Equation { row, push, weight, .. } = self.equations[index];
            let largest = rows.entries(row).iter().fold(0.0, |most, entry| larger(most, entry.1.value.abs()));
            let rough = if largest > 0.0 { 1.0 / largest } else { 0.0 };
            rows.entries(push).iter().for_each(|&(i, entry)| response[i] = response[i] + entry.scaled(rough));
            self.respond(rows, at, response);
            let own = weight.map_or_else(|| rough * rows.apply(row, response).value.abs(), |rho| rough * rough / rho);
            self.scales.push([rough, if own > 0.0 { 1.0 / sqrt(own) } else { 0.0 }]);
        }
        self.coupling.begin(count);
        for (i, (equation, &[rough, fine])) in self.equations.iter().zip(&self.scales).enumerate() {
            let entries = &mut self.coupling.matrix[i * count..][..count];
            for (j, response) in responses.chunks_exact(n.max(1)).enumerate() {
                entries[j] = rows.apply(equation.row, response).scaled(rough).scaled(fine * self.scales[j][1]);
            }
            entries[i].value += equation.compliance * (rough * fine) * (rough * fine);
        }
        self.coupling.factor(REDUNDANT);
        self.responses = responses;
    }

    /// Replaces a force by K⁻¹ times it, at the point that was last factored.
    pub fn respond(&mut self, rows: &mut Rows, at: At<'_>, x: &mut [Jet]) {
        self.pinned.iter().zip(&mut *x).filter(|own| *own.0).for_each(|own| *own.1 = Jet::ZERO);
        for index in 0..self.clusters.len() {
            let members = self.clusters[index].members;
            if members.iter().all(|&i| x[i] == Jet::ZERO) {
                continue;
            }
            if let (&[only], None) = (members, self.clusters[index].linkage) {
                x[only] = x[only] * self.mass[self.clusters[index].start].recip();
                continue;
            }
            if core::mem::replace(&mut self.clusters[index].stamp, self.stamp) != self.stamp {
                self.factor_cluster(rows, at, index);
            }
            self.scratch.clear();
            self.scratch.extend(members.iter().map(|&i| x[i]));
            self.clusters[index].factors.solve(&mut self.scratch);
            members.iter().zip(&self.scratch).for_each(|(&i, &entry)| x[i] = entry);
        }
    }

    fn factor_cluster(&mut self, rows: &mut Rows, at: At<'_>, index: usize) {
        let (table, Cluster { members, start, linkage, factors, .. }) = (rows.table, &mut self.clusters[index]);
        let (size, place) = (members.len(), |i: usize| self.places[i][1]);
        factors.begin(size);
        let linked = linkage.iter().flat_map(|own| own.blocks).map(|&[block, start]| (table.blocks[block], start));
        for (block, start) in linked.chain(linkage.is_none().then_some((*members, *start))) {
            for (i, j) in (0..block.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                let (entry, a, b) = (self.mass[start + place_in_triangle(i, j)], place(block[i]), place(block[j]));
                (factors.matrix[a * size + b], factors.matrix[b * size + a]) = (entry, entry);
            }
        }
        for &constraint in linkage.iter().flat_map(|own| own.constraints) {
            let (row, weight) = rows.of_constraint(at, constraint);
            for &(i, a) in rows.entries(row) {
                for &(j, b) in rows.entries(row) {
                    let entry = &mut factors.matrix[place(i) * size + place(j)];
                    *entry = *entry + a.scaled(weight) * b;
                }
            }
        }
        for i in members.iter().filter(|&&i| self.pinned.get(i) == Some(&true)).map(|&i| place(i)) {
            (0..size)
                .for_each(|j| (factors.matrix[i * size + j], factors.matrix[j * size + i]) = (Jet::ZERO, Jet::ZERO));
        }
        factors.factor(0.0);
    }

    /// Finds the multipliers that cancel an excess of each equation, and adds their Δ to `x`.
    pub fn cancel(&mut self, excess: impl Fn(usize, &Equation, &[Jet]) -> Jet, x: &mut [Jet]) {
        let n = self.places.len();
        self.multipliers.clear();
        for (index, (equation, &[rough, fine])) in self.equations.iter().zip(&self.scales).enumerate() {
            self.multipliers.push(excess(index, equation, x).scaled(-rough).scaled(fine));
        }
        self.coupling.solve(&mut self.multipliers);
        for (index, (multiplier, &[rough, fine])) in self.multipliers.iter_mut().zip(&self.scales).enumerate() {
            let force = multiplier.scaled(fine);
            x.iter_mut().zip(&self.responses[index * n..][..n]).for_each(|(x, &response)| *x = *x + force * response);
            *multiplier = force.scaled(rough);
        }
    }
}
