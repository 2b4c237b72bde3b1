//! Which surfaces hold the motion: r = b + Aw, where rᵢ > 0 only at the top of wᵢ's range and rᵢ < 0 only at its bottom.
//!
//! This is Dantzig's principal pivoting. It takes in one row after another, and moves that row's weight until its rate is
//! zero or it reaches a bound, while the earlier rows stay met. A need not be symmetric, and rows may be redundant.

use alloc::vec::Vec;

/// With the diagonal scaled to −1, a smaller entry of the tableau is the rounding of a zero.
pub const LEAST_PIVOT: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct Row {
    pub weight: f64,
    pub rate: f64,
    pub bounds: [f64; 2],
    /// The rate under which a redundant row is met.
    pub error: f64,
    /// Whether the rate is held at zero, and the weight follows.
    pub is_solved: bool,
}

impl Row {
    /// Whether the weight is within a few times the widening of its range from a bound.
    fn is_at_limit(self) -> bool {
        self.weight.min(1.0 - self.weight) <= -16.0 * self.bounds[0]
    }
}

#[derive(Clone, Default)]
pub struct Pivoting {
    pub rows: Vec<Row>,
    /// A to begin with. Each exchange swaps the parts of one row's weight and rate.
    pub tableau: Vec<f64>,
    /// The rows in the order in which they are taken in.
    order: Vec<usize>,
}

impl Pivoting {
    pub fn reserve(&mut self, rows: usize) {
        self.rows.reserve(rows);
        self.order.reserve(rows);
        self.tableau.reserve(rows * rows);
    }

    /// Starts from the rows' weights and their rates there. Says whether it has found a solution.
    pub fn solve(&mut self) -> bool {
        // A row with no pivot of its own may get one from the others, so it comes after them.
        let (mut order, rows) = (core::mem::take(&mut self.order), 0..self.rows.len());
        order.clear();
        order.extend(rows.clone().filter(|&row| self.can_exchange(row)));
        order.extend(rows.filter(|&row| !self.can_exchange(row)));
        self.order = order;
        (0..self.rows.len()).all(|taken| self.drive(taken))
    }

    /// Relieves the solved weights that are at a bound, or the next step would be cut at once. Each redundant weight that
    /// acts on one goes to the middle of the range in which all rows stay met.
    pub fn share_loads(&mut self) {
        let rows = 0..self.rows.len();
        for spare in rows.clone() {
            let own = self.rows[spare];
            let moved = rows.clone().filter(|&row| self.entry(row, spare).abs() > LEAST_PIVOT);
            if own.is_solved
                || own.rate.abs() > own.error
                || !moved.clone().all(|row| self.rows[row].is_solved)
                || !moved.clone().any(|row| self.rows[row].is_at_limit())
            {
                continue;
            }
            let [down, up] = [(-1.0, own.bounds[0]), (1.0, own.bounds[1])].map(|(direction, bound)| {
                let rooms = moved.clone().map(|row| self.room(row, direction * self.entry(row, spare)));
                rooms.fold((bound - own.weight).abs(), f64::min)
            });
            self.push(spare, 0.5 * (up - down));
        }
    }

    /// Whether the motion leaves this row's surface.
    pub fn is_released(&self, row: usize) -> bool {
        let own = self.rows[row];
        !own.is_solved && own.bounds.contains(&own.weight) && (self.can_exchange(row) || own.rate.abs() > own.error)
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        self.tableau[row * self.rows.len() + column]
    }

    fn can_exchange(&self, row: usize) -> bool {
        self.entry(row, row).abs() > LEAST_PIVOT
    }

    /// Changes a weight that is not solved for, and all that follows from it.
    fn push(&mut self, driven: usize, change: f64) {
        for row in 0..self.rows.len() {
            let (slope, own) = (self.entry(row, driven), &mut self.rows[row]);
            *(if own.is_solved { &mut own.weight } else { &mut own.rate }) += slope * change;
        }
        self.rows[driven].weight += change;
    }

    /// Meets the next row, after this many have been taken in.
    fn drive(&mut self, taken: usize) -> bool {
        let driven = self.order[taken];
        for _ in 0..8 * self.rows.len() + 8 {
            let (own, slope) = (self.rows[driven], self.entry(driven, driven));
            if !self.can_exchange(driven) && own.rate.abs() <= own.error {
                return true;
            }
            let (direction, bound) = if own.rate > 0.0 { (1.0, own.bounds[1]) } else { (-1.0, own.bounds[0]) };
            let to_bound = (bound - own.weight).abs();
            let to_rest = if slope < -LEAST_PIVOT { (own.rate / slope).abs() } else { f64::INFINITY };
            let blocks =
                self.order[..taken].iter().map(|&row| (row, self.room(row, direction * self.entry(row, driven))));
            // A redundant row comes to rest together with the driven one, and is left as it is.
            let block = (blocks.min_by(|a, b| a.1.total_cmp(&b.1)))
                .filter(|block| block.1 < to_bound.min(to_rest * (1.0 - LEAST_PIVOT)));
            let change = direction * block.map_or(to_bound.min(to_rest), |block| block.1);
            self.push(driven, change);
            match block {
                Some((row, _)) if self.can_exchange(row) => self.exchange(row),
                Some(_) => return false,
                None if to_rest <= to_bound => {
                    self.exchange(driven);
                    return true;
                }
                None => {
                    self.rows[driven].weight = bound;
                    return true;
                }
            }
        }
        false
    }

    /// How far the driven weight may go before a row, which changes with it at this slope, has to be exchanged.
    fn room(&self, row: usize, slope: f64) -> f64 {
        let own = self.rows[row];
        let bound = own.bounds[usize::from(slope > 0.0)];
        match own.is_solved {
            _ if slope.abs() <= LEAST_PIVOT => f64::INFINITY,
            true => ((bound - own.weight) / slope).max(0.0),
            // The pivot of a row that all but depends on the others is about the square of its slope.
            false if !self.can_exchange(row) && slope * slope <= LEAST_PIVOT => f64::INFINITY,
            false if own.weight == bound => f64::INFINITY,
            false => (-own.rate / slope).max(0.0),
        }
    }

    fn exchange(&mut self, k: usize) {
        let (size, pivot, own) = (self.rows.len(), self.entry(k, k), &mut self.rows[k]);
        if own.is_solved {
            own.weight = own.bounds[usize::from(own.weight > 0.5)];
        }
        (own.is_solved, own.rate) = (!own.is_solved, 0.0);
        self.tableau[k * size + k] = -1.0;
        self.tableau[k * size..][..size].iter_mut().for_each(|entry| *entry /= -pivot);
        for row in (0..size).filter(|&row| row != k) {
            let factor = core::mem::take(&mut self.tableau[row * size + k]);
            for column in 0..size {
                self.tableau[row * size + column] += factor * self.tableau[k * size + column];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::{DMatrix, DVector};

    fn scatter(seed: usize) -> f64 {
        ((seed * seed) as f64 * 0.754_877_666_246_692_7).fract() * 2.0 - 1.0
    }

    #[test]
    fn every_row_is_met_even_when_some_are_redundant() {
        let mut released = 0;
        for seed in 0..2000 {
            let (size, freedoms) = (1 + seed % 7, 1 + seed % 5);
            let mut normals = DMatrix::from_fn(freedoms, size, |i, j| scatter(seed * 60 + i * 8 + j + 1));
            normals.column_iter_mut().for_each(|mut normal| _ = normal.normalize_mut());
            let strengths = DMatrix::from_diagonal(&DVector::from_fn(size, |i, _| 1.5 + scatter(seed * 60 + 41 + i)));
            let matrix = -(normals.transpose() * &normals) * strengths;
            let middle = normals.transpose() * DVector::from_fn(freedoms, |i, _| scatter(seed * 60 + 50 + i));
            let row = |&rate: &f64| Row { weight: 0.5, rate, bounds: [0.0, 1.0], error: 1e-12, is_solved: false };
            let mut own = Pivoting {
                rows: middle.iter().map(row).collect(),
                tableau: matrix.transpose().data.into(),
                order: Vec::new(),
            };
            assert!(own.solve(), "seed {seed}");
            own.share_loads();
            let rates = middle + matrix * DVector::from_fn(size, |i, _| own.rows[i].weight - 0.5);
            for (index, (row, &rate)) in own.rows.iter().zip(&rates).enumerate() {
                assert!((-1e-9..1.0 + 1e-9).contains(&row.weight), "seed {seed}");
                let is_met = rate.abs() < 1e-6 || (own.is_released(index) && row.weight == f64::from(rate > 0.0));
                assert!(is_met, "seed {seed}");
                released += usize::from(own.is_released(index));
            }
        }
        assert!((1000..7000).contains(&released), "{released} of 8000 rows are released");
    }
}
