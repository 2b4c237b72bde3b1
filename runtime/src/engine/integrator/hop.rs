//! The brief step of a small model with clocks: four terms of its series, and the flow at their end to judge them by.
//!
//! It is compiled for each such model, so that all of it stays in registers.

use super::expansion::{Expand, INVERSES, Layout};
use super::path::{LANES, Path};
use super::reach::{self, allowance};
use super::{Request, copy};
use crate::Model;
use crate::cpu::{Cpu, Task, dispatch};
use crate::engine::system::System;
use crate::kernel::{Inputs, Kernel};
use crate::scalar::Scalar;
use crate::table::{Hazard, Table};
use core::marker::PhantomData;

pub const ORDER: usize = 4;

/// The longest flow, and the longest row or origin, of a model that is small.
pub const MOST_RATES: usize = 16;
const MOST_IN_ROW: usize = 48;

pub type Values = [f64; MOST_RATES];

/// Steps right to the stop, and says whether that met the tolerance.
pub type HopKernel = fn(&System, &Request<'_>, &mut Path) -> bool;

pub struct Hop {
    /// The coefficients of each rate, with the step as the unit of time.
    pub rates: [Values; ORDER],
    pub end: Values,
    /// Five times the error of each variable.
    pub errors: Values,
}

impl Hop {
    pub const TERMS: usize = ORDER + 1;

    pub const fn suits(table: &Table) -> bool {
        Self::fits(table) && table.clocks() > 0
    }

    /// Whether it takes a polynomial motion of this degree exactly, over any length of time.
    pub const fn is_exact_for(table: &Table, degree: usize) -> bool {
        Self::fits(table) && 0 < degree && degree <= ORDER
    }

    const fn fits(table: &Table) -> bool {
        let (Some(expansion), layout) = (table.expansion, Layout::of(table)) else { return false };
        let is_small = layout.rates <= MOST_RATES && layout.wide_row <= MOST_IN_ROW && layout.origin <= MOST_IN_ROW;
        is_small && matches!(expansion.hazard, Hazard::None)
    }

    pub fn kernel<M: Model>() -> Option<HopKernel> {
        if const { Self::suits(M::TABLE) } {
            Some(|system, request, path| dispatch(Laid::<M> { system, request, path, model: PhantomData }))
        } else {
            None
        }
    }

    /// From `t` to `finish`. The integrals of the powers start from zero.
    #[inline(always)]
    pub fn of<M: Model, C: Cpu>([t, finish]: [f64; 2], y: &Values, held: &[f64], prepared: &[f64]) -> Self {
        let (row, length, h) = (const { Layout::of(M::TABLE).wide_row }, M::TABLE.flow_length(), finish - t);
        let inputs = Inputs { t, y, held, prepared, extra: &[], group: ORDER };
        let (mut origin, mut rows) = ([0.0; MOST_IN_ROW], [0.0; ORDER * MOST_IN_ROW]);
        M::Origin::eval::<f64, C>(&inputs, &mut origin);
        Expand::<M, true>::first_rows::<C>(&Inputs { t: h, held: &origin, ..inputs }, &mut rows);

        let mut hop = Self { rates: [[0.0; MOST_RATES]; ORDER], end: [0.0; MOST_RATES], errors: [0.0; MOST_RATES] };
        let mut last = [0.0; MOST_RATES];
        for i in 0..length {
            let [a, b, c, d] = [rows[i], rows[row + i], rows[2 * row + i], rows[3 * row + i]];
            let mean = d.fma::<C>(INVERSES[4], c.fma::<C>(INVERSES[3], b.fma::<C>(INVERSES[2], a)));
            (hop.rates[0][i], hop.rates[1][i], hop.rates[2][i], hop.rates[3][i]) = (a, b, c, d);
            (hop.end[i], last[i]) = (mean.fma::<C>(h, if i < M::TABLE.moving { y[i] } else { 0.0 }), a + b + c + d);
        }
        M::Origin::eval::<f64, C>(&Inputs { t: finish, y: &hop.end, ..inputs }, &mut origin);
        for i in 0..length {
            hop.errors[i] = (h * (origin[i] - last[i])).abs();
        }
        hop
    }
}

struct Laid<'a, M> {
    system: &'a System,
    request: &'a Request<'a>,
    path: &'a mut Path,
    model: PhantomData<M>,
}

impl<M: Model> Task for Laid<'_, M> {
    type Output = bool;

    #[inline(always)]
    fn run<C: Cpu>(self) -> bool {
        let (Self { system, request, path, .. }, mut y) = (self, [0.0; MOST_RATES]);
        copy(&mut y, request.y);
        Hop::of::<M, C>([request.t, request.until], &y, &system.held, &system.prepared).serve(&y, request, path)
    }
}

impl Hop {
    /// The coefficient of θᵏ in a variable, for k from 1 on.
    #[inline(always)]
    pub fn term(&self, k: usize, variable: usize, length: f64) -> f64 {
        self.rates[k - 1][variable] * (length * INVERSES[k])
    }

    /// Fills the path up to the terms of this `degree`.
    #[inline(always)]
    pub fn lay(&self, y: &Values, [t, finish]: [f64; 2], degree: usize, path: &mut Path) {
        (path.start, path.length, path.finish) = (t, finish - t, finish);
        path.set_terms(degree + 1);
        for (set, (terms, end)) in path.coefficients.iter_mut().zip(&mut path.end).enumerate() {
            let part = |values: &Values| values.as_chunks::<LANES>().0[set];
            (terms[0], *end) = (part(y), part(&self.end));
            for (k, rates) in (1..=degree).zip(&self.rates) {
                terms[k] = part(rates).map(|rate| rate * (path.length * INVERSES[k]));
            }
        }
    }

    /// Fills the path, and says whether it meets the tolerance.
    #[inline(never)]
    fn serve(&self, y: &Values, request: &Request<'_>, path: &mut Path) -> bool {
        self.lay(y, [request.t, request.until], ORDER, path);
        let tolerance = reach::local(request.tolerance);
        (request.scales.iter().zip(&self.end).zip(&self.errors))
            .all(|((&scale, &end), &error)| error <= allowance(tolerance, scale, end) && end.is_finite())
    }
}
