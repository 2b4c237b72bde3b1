//! One step of Gauss's collocation method with two stages, of order 4, on the positions q and the momenta p.
//!
//! It needs no Hamiltonian. With P = ∂L/∂q̇ and G = ∂L/∂q − ∂D/∂q̇ + Q, the stages' velocities V solve
//!
//!   P(Qᵢ, Vᵢ) = p + h Σ aᵢⱼ G(Qⱼ, Vⱼ),  Qᵢ = q + h Σ aᵢⱼ Vⱼ,
//!
//! and the step adds the mean of hV to q, and that of hG to p. Where the forces come from L, this map is symplectic and keeps
//! the momenta of linear symmetries (Hairer, Lubich and Wanner, *Geometric Numerical Integration*).

use super::convergence::{Convergence, Trouble};
use crate::engine::field::Motion;
use crate::engine::integrator::{Field, Path, Request, copy};
use crate::engine::system::System;
use crate::kernel::Function;
use crate::linear::{factor_mass, solve_mass, triangles};
use alloc::{vec, vec::Vec};

/// √3/6. On this grid ¼ ± `OFFSET` are both exact, and so is the condition aᵢⱼ + aⱼᵢ = ½ for a symplectic map.
const OFFSET: f64 = (0.25 + 0.288_675_134_594_812_9) - 0.25;
const NODES: [f64; 2] = [0.5 - OFFSET, 0.5 + OFFSET];
const WEIGHTS: [[f64; 2]; 2] = [[0.25, 0.25 - OFFSET], [0.25 + OFFSET, 0.25]];

/// What extrapolates the last so many of a series to the next.
const FORECASTS: [[f64; 4]; 5] =
    [[0.0; 4], [1.0, 0.0, 0.0, 0.0], [2.0, -1.0, 0.0, 0.0], [3.0, -3.0, 1.0, 0.0], [4.0, -6.0, 4.0, -1.0]];

/// The rounding is bounded anew at least this often, if it matters at all.
const ROUNDING_PERIOD: usize = 64;

#[derive(Clone)]
pub struct Gauss {
    canonical: Function<f64>,
    /// The time and the held values at which the last step ended. Its end is `end`.
    finish: f64,
    held: Vec<f64>,
    end: Vec<f64>,
    /// There, the momenta, the factors of the mass matrix, and the rates. The rates before it follow those.
    momenta: Vec<f64>,
    mass: Vec<f64>,
    rates: [Vec<f64>; 2],
    /// The moving variables at each stage, and what the canonical kernel gives there.
    stages: [Vec<f64>; 2],
    slopes: [Vec<f64>; 2],
    /// For each variable and stage, how far it lay from the tangent in the last steps.
    bends: Vec<[[f64; 4]; 2]>,
    /// How many steps of this length have followed each other.
    streak: usize,
    length: f64,
    convergence: Convergence,
}

impl Gauss {
    pub fn new(system: &System, canonical: Function<f64>) -> Self {
        let (table, list) = (system.table, || vec![0.0; system.flow_length()]);
        Self {
            canonical,
            finish: f64::NAN,
            held: system.held.clone(),
            end: list(),
            momenta: vec![0.0; table.coordinates],
            mass: vec![0.0; triangles(table.blocks).last().map_or(0, |(_, range)| range.end)],
            rates: [list(), list()],
            stages: [list(), list()],
            slopes: [list(), list()],
            bends: vec![[[0.0; 4]; 2]; table.moving],
            streak: 0,
            length: 0.0,
            convergence: Convergence::new(system.flow_length()),
        }
    }

    /// The path is Hermite's cubic through the two ends, whose error is of the method's order.
    pub fn step(&mut self, motion: &mut Motion<'_>, request: &Request<'_>, path: &mut Path) -> Result<(), Trouble> {
        let Request { t, until, y, .. } = *request;
        self.begin(motion, request)?;
        self.solve_stages(motion, request)?;
        self.solve_end(motion, request)?;
        self.rates.swap(0, 1);
        motion.rates(until, &self.end, &mut self.rates[0]);
        if !self.rates[0].iter().all(|rate| rate.is_finite()) {
            return Err(Trouble::Undefined);
        }
        (self.finish, self.streak) = (until, self.streak + 1);
        path.fill([t, until], y.len(), |i| {
            let (first, last) = (self.length * self.rates[1][i], self.length * self.rates[0][i]);
            // The change is not taken from the end, which has the rounding of the start.
            let bend = self.length * self.mean_rate(request, i) - first;
            ([y[i], first, 3.0 * bend - (last - first), (last - first) - 2.0 * bend], self.end[i])
        });
        Ok(())
    }

    fn mean_rate(&self, request: &Request<'_>, variable: usize) -> f64 {
        let n = request.positions;
        match variable {
            i if i < n => 0.5 * (self.stages[0][n + i] + self.stages[1][n + i]),
            i if i < 2 * n => (self.end[i] - request.y[i]) / self.length,
            i => 0.5 * (self.slopes[0][i] + self.slopes[1][i]),
        }
    }

    /// Unless the step goes on from the last, works out the momenta, the mass matrix and the rates afresh.
    fn begin(&mut self, motion: &mut Motion<'_>, request: &Request<'_>) -> Result<(), Trouble> {
        let (Request { t, until, y, .. }, system) = (*request, &motion.world.system);
        let is_same = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits());
        let goes_on = core::mem::replace(&mut self.finish, f64::NAN) == t
            && is_same(&self.end[..system.table.moving], y)
            && is_same(&self.held, &system.held);
        if !goes_on || (until - t - self.length).abs() > 1e-3 * self.length {
            self.streak = 0;
        }
        if self.streak.is_multiple_of(ROUNDING_PERIOD) {
            self.convergence.forget_rounding();
        }
        self.length = until - t;
        if !goes_on {
            copy(&mut self.held, &system.held);
            (self.canonical)(&system.inputs(t, y), &mut self.slopes[0]);
            copy(&mut self.momenta, &self.slopes[0]);
            motion.rates(t, y, &mut self.rates[0]);
            weigh(system, t, y, &mut self.mass)?;
        }
        Ok(())
    }

    /// Each iteration corrects the velocities by M⁻¹ times what their momenta lack, and gains a factor of about h times the
    /// motion's fastest rate.
    fn solve_stages(&mut self, motion: &mut Motion<'_>, request: &Request<'_>) -> Result<(), Trouble> {
        let (Request { t, y, positions: n, .. }, system, h) = (*request, &motion.world.system, self.length);
        let Self { stages, slopes, bends, convergence, momenta, end: changes, .. } = self;
        let (moving, forecast) = (system.table.moving, FORECASTS[self.streak.min(FORECASTS.len() - 1)]);
        let tangent = |stage: usize, i: usize| y[i] + NODES[stage] * h * self.rates[0][i];
        for (stage, values) in stages.iter_mut().enumerate() {
            for i in n..moving {
                values[i] = tangent(stage, i) + crate::linear::dot(&forecast, &bends[i][stage]);
            }
        }
        convergence.begin();
        loop {
            for stage in 0..2 {
                let [a, b] = WEIGHTS[stage];
                (0..n).for_each(|i| stages[stage][i] = y[i] + h * (a * stages[0][n + i] + b * stages[1][n + i]));
                (self.canonical)(&system.inputs(t + NODES[stage] * h, &stages[stage]), &mut slopes[stage]);
            }
            for (stage, values) in stages.iter_mut().enumerate() {
                let gain = |i: usize| h * (WEIGHTS[stage][0] * slopes[0][i] + WEIGHTS[stage][1] * slopes[1][i]);
                (0..n).for_each(|i| changes[n + i] = momenta[i] - slopes[stage][i] + gain(n + i));
                (2 * n..moving).for_each(|i| changes[i] = y[i] - values[i] + gain(i));
                solve_mass(system.table.blocks, &self.mass, &mut changes[n..]);
                (n..moving).for_each(|i| convergence.apply(request, i, &mut values[i], changes[i]));
            }
            if convergence.is_done(motion, request, h)? {
                break;
            }
        }
        for (stage, values) in stages.iter().enumerate() {
            for i in n..moving {
                let [a, b, c, _] = bends[i][stage];
                bends[i][stage] = [values[i] - tangent(stage, i), a, b, c];
            }
        }
        Ok(())
    }

    /// Moves on to the end, and finds the velocities that have its momenta.
    fn solve_end(&mut self, motion: &mut Motion<'_>, request: &Request<'_>) -> Result<(), Trouble> {
        let (Request { until, y, positions: n, .. }, system, h) = (*request, &motion.world.system, self.length);
        for i in (0..n).chain(2 * n..y.len()) {
            self.end[i] = y[i] + h * self.mean_rate(request, i);
        }
        for i in n..2 * n {
            self.momenta[i - n] += 0.5 * h * (self.slopes[0][i] + self.slopes[1][i]);
            // The end of the parabola through the start and the stages.
            self.end[i] = y[i] + (self.stages[1][i] - self.stages[0][i]) * (0.5 / OFFSET);
        }
        if !system.table.steady_mass {
            weigh(system, until, &self.end, &mut self.mass)?;
        }
        let changes = &mut self.rates[1];
        self.convergence.begin();
        loop {
            (self.canonical)(&system.inputs(until, &self.end), changes);
            changes.iter_mut().zip(&self.momenta).for_each(|(change, momentum)| *change = momentum - *change);
            solve_mass(system.table.blocks, &self.mass, changes);
            (0..n).for_each(|i| self.convergence.apply(request, n + i, &mut self.end[n + i], changes[i]));
            if self.convergence.is_done(motion, request, h)? {
                return Ok(());
            }
        }
    }
}

/// Writes the factors of the mass matrix.
fn weigh(system: &System, t: f64, y: &[f64], mass: &mut [f64]) -> Result<(), Trouble> {
    (system.kernels.mass)(&system.inputs(t, y), mass);
    if factor_mass(system.table.blocks, mass) { Ok(()) } else { Err(Trouble::Undefined) }
}
