//! The flow along the surfaces of switches, and the return of the slopes to them.

use super::factors::Factors;
use super::{Mechanics, Regime};
use crate::engine::sliding::{Blend, DRIFT, Order, Slide};
use crate::engine::tangent::point::{At, Constants, Point};
use crate::kernel::{Function, Inputs};
use crate::math::larger;
use crate::scalar::{Jet, Scalar};
use crate::table::Table;
use alloc::{vec, vec::Vec};

/// A slide is redundant if its pivot is under this, once each equation has a largest entry of one.
const REDUNDANT: f64 = 1e-12;

/// Corner 0 is below every surface, and corner j + 1 above that of slide j alone.
#[derive(Clone, Default)]
pub struct Corners {
    /// The share of the upper side of each slide, in the last flow.
    pub weights: Vec<Jet>,
    /// For each corner: the flow without the contact forces and with them, and the rate that each slide keeps at zero.
    free: Vec<Jet>,
    bound: Vec<Jet>,
    kept: Vec<Jet>,
    held: Vec<Jet>,
    scratch: Vec<Jet>,
    factors: Factors,
}

impl Corners {
    fn move_to(&mut self, blend: &Blend, table: &Table, held: &[Jet], corner: usize) {
        self.held.clear();
        self.held.extend_from_slice(held);
        for (switch, value) in blend.values(|slide| slide + 1 == corner) {
            self.held[table.first_switch + switch] = Jet::constant(value);
        }
    }

    /// Evaluates a kernel with the shares that the sides had in the last flow.
    pub fn mix(
        &mut self,
        blend: &Blend,
        table: &Table,
        kernel: Function<Jet>,
        at: At<'_>,
        extra: &[Jet],
        out: &mut [Jet],
    ) {
        let mut sides = vec![Jet::ZERO; (blend.slides.len() + 1) * out.len()];
        for (corner, side) in sides.chunks_exact_mut(out.len()).enumerate() {
            self.move_to(blend, table, at.held, corner);
            kernel(&Inputs { held: &self.held, extra, ..at.inputs() }, side);
        }
        write_blend(&sides, &self.weights[..blend.slides.len()], out);
    }

    /// Finds the amounts, for the slides that are solved for, that cancel each one's excess.
    fn cancel(&mut self, slides: &[Slide], slope: impl Fn(usize, usize) -> Jet, excesses: &mut [Jet]) {
        let count = slides.len();
        self.factors.begin(count);
        for (i, row) in self.factors.matrix.chunks_exact_mut(count).enumerate().filter(|own| slides[own.0].is_solved) {
            (0..count).filter(|&j| slides[j].is_solved).for_each(|j| row[j] = slope(i, j));
            let largest = row.iter().fold(f64::MIN_POSITIVE, |most, entry| larger(most, entry.value.abs()));
            row.iter_mut().for_each(|entry| *entry = entry.scaled(1.0 / largest));
            excesses[i] = excesses[i].scaled(-1.0 / largest);
        }
        self.factors.factor(REDUNDANT);
        self.factors.solve(excesses);
    }
}

/// F₀ + Σ wⱼ (Fⱼ − F₀), from the F of each corner.
fn write_blend(corners: &[Jet], weights: &[Jet], out: &mut [Jet]) {
    let width = corners.len() / (weights.len() + 1);
    for i in 0..width {
        let jumps = weights.iter().enumerate().map(|(j, &weight)| weight * (corners[(j + 1) * width + i] - corners[i]));
        out[i] = jumps.fold(corners[i], |sum, jump| sum + jump);
    }
}

impl Mechanics {
    /// Writes the blended flow without the contact forces. The closed gaps must be held already.
    pub(super) fn blend(&mut self, blend: &Blend, at: At<'_>, rates: &mut [Jet]) {
        let (table, n, count) = (self.table, self.table.coordinates, blend.slides.len());
        let (mut corners, length) = (core::mem::take(&mut self.corners), table.flow_length());
        [&mut corners.free, &mut corners.bound, &mut corners.kept].into_iter().for_each(Vec::clear);
        corners.scratch.resize(3 * table.switches.len(), Jet::ZERO);
        for corner in 0..=count {
            corners.move_to(blend, table, at.held, corner);
            let inputs = Inputs { held: &corners.held, ..at.inputs() };
            (self.kernels.flow)(&inputs, rates);
            corners.free.extend_from_slice(&rates[..length]);
            self.constrain(rates);
            corners.bound.extend_from_slice(&rates[..length]);
            (self.kernels.rates)(&Inputs { extra: &rates[n..2 * n], ..inputs }, &mut corners.scratch);
            corners.kept.extend(blend.slides.iter().map(|slide| corners.scratch[slide.entry()]));
        }
        let known: Vec<Jet> = blend.slides.iter().map(|slide| Jet::constant(slide.weight)).collect();
        let (kept, mut weights) = (core::mem::take(&mut corners.kept), core::mem::take(&mut corners.weights));
        weights.resize(count, Jet::ZERO);
        write_blend(&kept, &known, &mut weights);
        corners.cancel(&blend.slides, |i, j| kept[(j + 1) * count + i] - kept[i], &mut weights);
        weights.iter_mut().zip(known).for_each(|(change, known)| *change = *change + known);
        write_blend(&corners.free, &weights, rates);
        (corners.kept, corners.weights) = (kept, weights);
        self.corners = corners;
    }

    /// Moves the slopes as the switches themselves would, until they keep each argument on its surface.
    pub(super) fn return_to_slides(&mut self, regime: &Regime, point: &mut Point, [own, level]: [&Constants; 2]) {
        let (table, slides, length) = (self.table, &regime.blend.slides, self.table.flow_length());
        let mut rates = vec![Jet::ZERO; length];
        self.flow(regime, point.at(own), &mut rates);
        let [bound, kept] = [&self.corners.bound, &self.corners.kept].map(|own| own.iter().map(|own| own.value));
        let (bound, kept): (Vec<f64>, Vec<f64>) = (bound.collect(), kept.collect());
        // A push along the jump of the flow changes what lies one integration from a slide's rate. What that adds to the
        // flow changes what lies two from it.
        for order in [Order::Second, Order::First] {
            let mut amounts: Vec<Jet> = slides.iter().map(|slide| self.stray(slide, order, point.at(own))).collect();
            if amounts.iter().all(|&amount| amount == Jet::ZERO) {
                continue;
            }
            let slope = |i: usize, j: usize| Jet::constant(kept[(j + 1) * slides.len() + i] - kept[i]);
            self.corners.cancel(slides, slope, &mut amounts);
            let mut push = point.clone();
            push.values.iter_mut().chain([&mut push.t]).for_each(|own| *own = Jet::constant(own.value));
            for (j, amount) in amounts.iter().enumerate() {
                let jumps = (0..table.moving).map(|i| bound[(j + 1) * length + i] - bound[i]);
                push.y_mut().iter_mut().zip(jumps).for_each(|(own, jump)| *own = *own + amount.scaled(jump));
            }
            if order == Order::Second {
                self.corners.move_to(&regime.blend, table, push.at(level).held, 0);
                (self.kernels.flow)(&Inputs { held: &self.corners.held, ..push.at(level).inputs() }, &mut rates);
                rates[table.coordinates..2 * table.coordinates].fill(Jet::ZERO);
            }
            let changes = if order == Order::Second { &rates } else { &push.values };
            point.y_mut().iter_mut().zip(changes).for_each(|(own, change)| *own = *own + change.slopes_alone());
        }
    }

    /// The slopes of what lies `order` integrations from a slide's rate.
    fn stray(&mut self, slide: &Slide, order: Order, at: At<'_>) -> Jet {
        match slide.order {
            own if own == order => self.gauge(at, self.table.switch_gauge(slide.switch)).slopes_alone(),
            Order::First => Jet::ZERO,
            Order::Second => {
                let still = vec![Jet::ZERO; self.table.coordinates];
                (self.kernels.rates)(&Inputs { extra: &still, ..at.inputs() }, &mut self.corners.scratch);
                self.corners.scratch[3 * slide.switch + DRIFT].slopes_alone()
            }
        }
    }
}
