//! Newton's step for the barrier problem.
//!
//! With the Lagrangian L = f − Σ λ r, a slack s for each inequality and the residuals c = r − s, the conditions are ∇L = 0,
//! c = 0 and s λ = μ. Eliminating Δs leaves
//!
//!   [H + δ   Jᵀ] [ Δx]   [−∇L]
//!   [  J    −D ] [−Δλ] = [  b ],   where D = s / λ and b = μ / λ − s − c, or for an equality D = 0 and b = −c.
//!
//! The damping δ is raised until the matrix has one negative eigenvalue for each row, which makes the step one of descent.

use super::Search;
use super::program::{Kind, LARGEST_MATRIX};
use super::symmetric::{Factors, Symmetric};

/// A row whose scaled D is larger is eliminated too, so constraints that are far from binding cost little. So is any inequality
/// for which the matrix has no room.
const LOOSE: f64 = 1e-3;

/// Added to the scaled D, it keeps the matrix regular where constraints are redundant.
const LEAST_GIVE: f64 = 1e-12;

const FIRST_DAMPING: f64 = 1e-4;
const LEAST_DAMPING: f64 = 1e-14;
const MOST_DAMPING: f64 = 1e30;

/// A change of the variables, and of each row's slack and multiplier.
pub struct Step {
    pub x: Vec<f64>,
    pub slacks: Vec<f64>,
    pub multipliers: Vec<f64>,
}

/// The factored matrix, in units of the scales.
pub struct Newton {
    factors: Factors,
    layout: Layout,
}

struct Layout {
    /// Each row's scaled D, and its place in the matrix unless it is eliminated.
    rows: Vec<(f64, Option<usize>)>,
    size: usize,
}

impl Search<'_> {
    fn layout(&self) -> Layout {
        let mut size = self.point.x.len();
        let place = |(row, &kind): (usize, &Kind)| {
            let give = match kind {
                Kind::Term => return (f64::INFINITY, None),
                Kind::Equality => 0.0,
                _ => self.slacks[row] / self.scales.rows[row] / self.scaled_multiplier(row),
            };
            let is_kept = kind == Kind::Equality || (give < LOOSE && kind != Kind::Bound && size < LARGEST_MATRIX);
            size += usize::from(is_kept);
            (give, is_kept.then(|| size - 1))
        };
        Layout { rows: self.program.kinds.iter().enumerate().map(place).collect(), size }
    }

    pub(super) fn scaled_multiplier(&self, row: usize) -> f64 {
        self.multipliers[row] * self.scales.rows[row] / self.scales.objective
    }

    pub(super) fn scaled_gradient(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let (sizes, factor) = (&self.scales.variables, 1.0 / self.scales.rows[row]);
        self.point.gradient(row).iter().map(move |slope| (slope.variable, slope.value * sizes[slope.variable] * factor))
    }

    /// Adds a multiple of the outer product of a row's scaled gradient with itself.
    pub(super) fn add_square(&self, matrix: &mut Symmetric, row: usize, weight: f64) {
        let gradient = self.scaled_gradient(row);
        for (index, (i, a)) in gradient.clone().enumerate() {
            gradient.clone().take(index + 1).for_each(|(j, b)| matrix.add(i, j, weight * a * b));
        }
    }

    /// The matrix without H and δ.
    fn constraint_matrix(&self, layout: &Layout) -> Symmetric {
        let mut matrix = Symmetric::zeros(layout.size);
        for (row, &(give, place)) in layout.rows.iter().enumerate() {
            if let Some(place) = place {
                self.scaled_gradient(row).for_each(|(j, slope)| matrix.add(place, j, slope));
                matrix.add(place, place, -give - LEAST_GIVE);
            } else if give.is_finite() {
                self.add_square(&mut matrix, row, 1.0 / give);
            }
        }
        matrix
    }

    fn undamped_matrix(&self, layout: &Layout) -> Symmetric {
        let mut matrix = self.constraint_matrix(layout);
        self.curvature
            .add_to(&mut matrix, &self.scales.variables, |row| -self.multipliers[row] / self.scales.objective);
        matrix
    }

    /// The factors with this damping, if they give descent.
    fn damped(&self, mut matrix: Symmetric, layout: &Layout, damping: f64) -> Option<Factors> {
        let variables = self.point.x.len();
        (0..variables).for_each(|j| matrix.add(j, j, damping));
        matrix.factor().filter(|factors| factors.negatives <= layout.size - variables)
    }

    /// With the least damping that will do, from `least` up.
    pub(super) fn newton(&mut self, least: f64) -> Option<Newton> {
        let layout = self.layout();
        let (matrix, mut damping) = (self.undamped_matrix(&layout), least.max(LEAST_DAMPING));
        let resumed = if self.damping == 0.0 { FIRST_DAMPING } else { self.damping / 3.0 };
        while damping < MOST_DAMPING {
            if let Some(factors) = self.damped(matrix.clone(), &layout, damping) {
                if damping > LEAST_DAMPING {
                    self.damping = damping;
                }
                return Some(Newton { factors, layout });
            }
            damping = resumed.max(8.0 * damping);
        }
        None
    }

    /// Whether the Lagrangian bends down along the constraints by more than the error of its second derivatives.
    pub(super) fn is_at_a_saddle(&self) -> bool {
        let layout = self.layout();
        self.damped(self.undamped_matrix(&layout), &layout, 1e-5).is_none()
    }

    /// Gives the equalities the multipliers that best cancel the other gradients, unless those are suspiciously large.
    pub(super) fn estimate_multipliers(&mut self) {
        if !self.program.kinds.contains(&Kind::Equality) {
            return;
        }
        let layout = self.layout();
        let Some(factors) = self.damped(self.constraint_matrix(&layout), &layout, 1.0) else { return };
        let step = self.step(&Newton { factors, layout }, &vec![0.0; self.slacks.len()]);
        let equalities = (0..self.slacks.len()).filter(|&row| self.program.kinds[row] == Kind::Equality);
        if equalities
            .clone()
            .all(|row| (step.multipliers[row] * self.scales.rows[row]).abs() < 1e3 * self.scales.objective)
        {
            equalities.for_each(|row| self.multipliers[row] += step.multipliers[row]);
        }
    }

    /// The step that would remove these residuals.
    pub(super) fn step(&self, Newton { factors, layout }: &Newton, residuals: &[f64]) -> Step {
        let (scales, rows) = (&self.scales, residuals.len());
        let centring = |row: usize| {
            if self.program.kinds[row].has_slack() {
                self.barrier / self.multipliers[row] - self.slacks[row]
            } else {
                0.0
            }
        };
        let b = |row: usize| (centring(row) - residuals[row]) / scales.rows[row];
        let mut solution = vec![0.0; layout.size];
        for (row, &(give, place)) in layout.rows.iter().enumerate() {
            let weight = self.scaled_multiplier(row) + if place.is_none() { b(row) / give } else { 0.0 };
            self.scaled_gradient(row).for_each(|(j, slope)| solution[j] += weight * slope);
            if let Some(place) = place {
                solution[place] = b(row);
            }
        }
        factors.solve(&mut solution);

        let x: Vec<f64> = scales.variables.iter().zip(&solution).map(|(size, change)| size * change).collect();
        let mut step = Step { x, slacks: vec![0.0; rows], multipliers: vec![0.0; rows] };
        for (row, &(give, place)) in
            layout.rows.iter().enumerate().filter(|row| self.program.kinds[row.0] != Kind::Term)
        {
            let (size, rate) = (scales.rows[row], self.point.rate(row, &step.x));
            let fall = place.map_or_else(|| (rate / size - b(row)) / give, |place| solution[place]);
            step.multipliers[row] = -fall * scales.objective / size;
            if self.program.kinds[row].has_slack() {
                step.slacks[row] =
                    if place.is_some() { centring(row) + give * fall * size } else { rate + residuals[row] };
            }
        }
        step
    }
}
