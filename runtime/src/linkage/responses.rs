//! What a factored linkage does under a force or an impulse.

use super::{Line, Solver};
use crate::linear::dot;
use crate::math::sqrt;
use crate::table::Linkage;

/// A force that does under this share of the work that it would do on free coordinates is borne whole by the constraints.
const LOCKED: f64 = 256.0 * f64::EPSILON;

impl Solver<'_> {
    /// Solves K a + Jᵀν = force with J a = 0.
    fn push(&mut self, linkage: &Linkage, force: impl Iterator<Item = (usize, f64)>) {
        linkage.order.iter().for_each(|&unknown| self.x[unknown] = 0.0);
        force.for_each(|(i, value)| self.x[i] = value);
        self.solve(linkage);
    }

    /// The multiplier in the last solution, for the constraint as it was written.
    fn multiplier(&self, constraint: usize) -> f64 {
        self.x[self.table.coordinates + constraint] * self.scale(constraint)
    }

    /// Replaces a force on the linkage by the acceleration that it gives. Returns the power that moving constraints put in
    /// as they resist it.
    pub fn respond(&mut self, linkage: &Linkage, x: &mut [f64]) -> f64 {
        let force = || linkage.coordinates.iter().map(|&i| (i, x[i]));
        self.push(linkage, force());
        let work: f64 = force().map(|(i, force)| force * self.x[i]).sum();
        let free_work: f64 = force().map(|(i, force)| force * force * self.scales[i] * self.scales[i]).sum();
        linkage.coordinates.iter().for_each(|&i| x[i] = if work <= LOCKED * free_work { 0.0 } else { self.x[i] });
        linkage.constraints.iter().map(|&own| self.multiplier(own) * self.line(own).drift).sum()
    }

    /// Gives the plastic impulse M Δq̇ = Jᵀλ that makes each ċ zero. Returns its loss −½ λ·ċ⁻ and its work −λ·drift.
    #[cfg(feature = "alloc")]
    pub fn arrest(&mut self, linkage: &Linkage, velocities: &mut [f64]) -> [f64; 2] {
        let (n, mut loss, mut work) = (self.table.coordinates, 0.0, 0.0);
        let rate = |line: Line<'_>| line.apply(velocities) + line.drift;
        linkage.coordinates.iter().for_each(|&i| self.x[i] = 0.0);
        linkage.constraints.iter().for_each(|&own| self.x[n + own] = -self.scale(own) * rate(self.line(own)));
        self.solve(linkage);
        for &constraint in linkage.constraints {
            let line = self.line(constraint);
            let impulse = -line.weight * line.apply(self.x) - self.multiplier(constraint);
            (loss, work) = (loss - 0.5 * impulse * rate(line), work - impulse * line.drift);
        }
        self.add_solution(linkage, velocities, 1e-12, &|_| true);
        [loss, work]
    }

    /// Writes, for each constraint, the λ of least norm with Jᵀλ = `resultants`.
    pub fn share(&mut self, resultants: &[f64], reactions: &mut [f64]) {
        let (table, n) = (self.table, self.table.coordinates);
        for linkage in table.linkages {
            let (members, mut found) = (linkage.constraints, 0);
            self.factor(linkage);
            self.push(linkage, linkage.coordinates.iter().map(|&i| (i, resultants[i])));
            members.iter().for_each(|&own| reactions[own] = self.multiplier(own));
            // Each redundant constraint gives a set of forces that cancel. Those are made orthonormal, and taken out.
            for &redundant in members {
                if self.scale(redundant) == 0.0 || self.pivot(linkage, n + redundant).is_some() {
                    continue;
                }
                self.express(linkage, redundant);
                for (index, &own) in members.iter().enumerate() {
                    self.null_space[found + index] = if own == redundant { -1.0 } else { self.multiplier(own) };
                }
                let (known, stress) = self.null_space[..found + members.len()].split_at_mut(found);
                for other in known.chunks(members.len()) {
                    let overlap = dot(stress, other);
                    stress.iter_mut().zip(other).for_each(|(entry, other)| *entry -= overlap * other);
                }
                let length = sqrt(dot(stress, stress));
                stress.iter_mut().for_each(|entry| *entry /= length);
                let overlap: f64 = members.iter().zip(&*stress).map(|(&own, entry)| reactions[own] * entry).sum();
                members.iter().zip(&*stress).for_each(|(&own, entry)| reactions[own] -= overlap * entry);
                found += members.len();
            }
        }
    }

    /// Finds the multipliers with which the other constraints make up this one's gradient.
    fn express(&mut self, linkage: &Linkage, constraint: usize) {
        linkage.order.iter().for_each(|&unknown| self.x[unknown] = 0.0);
        Line::of(self.table, self.rows, constraint).entries().for_each(|(i, slope)| self.x[i] = slope);
        self.solve(linkage);
    }
}
