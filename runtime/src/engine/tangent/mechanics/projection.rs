//! Returns a point to the constraints and to what holds the motion.

use super::mobility::Equation;
use super::{Mechanics, Regime};
use crate::engine::tangent::point::{At, Constants, Point};
use crate::linkage::{Level, carry_spin, orientations};
use crate::scalar::{Jet, Scalar};
use alloc::{vec, vec::Vec};

/// Newton's method brings a jump back to the constraints in at most so many steps.
const MOST_STEPS: usize = 30;

/// Which variables a projection may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Movable {
    All,
    Guessed,
}

impl Mechanics {
    /// Moves the slopes alone.
    pub fn project(&mut self, regime: &Regime, point: &mut Point, constants: [&Constants; 2]) {
        if !regime.closed.is_empty() || !self.table.constraints.is_empty() {
            self.close(regime, Level::Positions, point, constants[0], Jet::slopes_alone);
            self.close(regime, Level::Velocities, point, constants[0], Jet::slopes_alone);
        }
        if !regime.blend.is_empty() {
            self.return_to_slides(regime, point, constants);
        }
    }

    /// Takes one step of Newton's method on a `part` of each excess, and says by how much that moves the values.
    pub(super) fn close(
        &mut self,
        regime: &Regime,
        level: Level,
        point: &mut Point,
        constants: &Constants,
        part: fn(Jet) -> Jet,
    ) -> f64 {
        let (table, at, n) = (self.table, point.at(constants), self.table.coordinates);
        self.begin();
        for contact in &regime.closed {
            match level {
                Level::Positions => {
                    self.mobility.equations.push(Equation::holding(self.rows.of_contact(at, contact, None)))
                }
                Level::Velocities => self.add_contact(at, contact, regime.still),
            }
        }
        let is_wanted = |own: usize| level == Level::Velocities || table.constraints[own].holonomic;
        self.mobility.keep_constraints(&mut self.rows, at, is_wanted);
        if self.mobility.equations.is_empty() {
            return 0.0;
        }
        self.mobility.factor(&mut self.rows, at);
        let mut change = vec![Jet::ZERO; n];
        let miss = |own: &Equation| if level == Level::Positions { own.row.value } else { self.rows.rate(own.row, at) };
        self.mobility.cancel(|_, own, _| part(miss(own)), &mut change);
        point.values[level.first(n)..].iter_mut().zip(&change).for_each(|(own, &change)| *own = *own + change);
        change.iter().map(|change| change.value.abs()).sum()
    }

    /// As the run does after a jump, values and all.
    pub fn rejoin(&mut self, point: &mut Point, constants: &Constants) {
        let (before, mut last) = (point.values.clone(), f64::INFINITY);
        for _ in 0..MOST_STEPS {
            let moved = self.close(&Regime::default(), Level::Positions, point, constants, |excess| excess);
            let size: f64 = point.values[..self.table.coordinates].iter().map(|own| own.value.abs()).sum();
            if moved <= f64::EPSILON * size || !(moved < last || moved > 1e-8 * size) {
                break;
            }
            last = moved;
        }
        self.carry_spins(&before, point);
        self.close(&Regime::default(), Level::Velocities, point, constants, |excess| excess);
    }

    fn carry_spins(&self, before: &[Jet], point: &mut Point) {
        orientations(self.table)
            .for_each(|columns| carry_spin(columns, self.table.coordinates, before, &mut point.values));
    }

    /// As the run does with its start, whose values meet the constraints already. `given` has them as they were before.
    pub fn assemble(&mut self, point: &mut Point, constants: &Constants, given: &[f64], movable: Movable) {
        let (table, n) = (self.table, self.table.coordinates);
        for columns in orientations(table) {
            let raw = columns.map(|i| Jet { value: given[i], ..point.values[i] });
            let per_length = raw.iter().fold(Jet::ZERO, |sum, own| sum + own.square()).sqrt().recip();
            columns.into_iter().zip(raw).for_each(|(i, own)| point.values[i].slopes = (own * per_length).slopes);
        }
        let before = point.values.clone();
        for level in [Level::Positions, Level::Velocities] {
            if level == Level::Velocities {
                self.carry_spins(&before, point);
                orientations(table).for_each(|columns| keep_length(columns, n, &mut point.values));
            }
            let is_pinned = |i: usize| table.guessed.binary_search(&(level.first(n) + i)).is_err();
            self.mobility.pinned =
                if movable == Movable::Guessed { (0..n).map(is_pinned).collect() } else { Vec::new() };
            self.close(&Regime::default(), level, point, constants, Jet::slopes_alone);
        }
        self.mobility.pinned.clear();
    }

    /// By how much a constraint misses, and the sum of the sizes of its gradient.
    pub fn miss(&mut self, at: At<'_>, constraint: usize, level: Level) -> (Jet, f64) {
        self.rows.forget();
        let (row, _) = self.rows.of_constraint(at, constraint);
        (if level == Level::Positions { row.value } else { self.rows.rate(row, at) }, self.rows.spread(row, |_| 1.0))
    }
}

/// Takes out the slopes of the rate of a unit quaternion's length.
fn keep_length(columns: [usize; 4], n: usize, y: &mut [Jet]) {
    let growth = columns.iter().fold(Jet::ZERO, |sum, &i| sum + y[i] * y[n + i]).slopes_alone();
    columns.into_iter().for_each(|i| y[n + i] = y[n + i] - growth * y[i]);
}
