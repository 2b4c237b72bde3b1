//! A step by the motion's Taylor series, as long as its last two terms allow (Jorba and Zou).
//!
//! A series knows the flow only at its origin, so the step is then held against the flow itself. Where anything is in
//! doubt it is declined, and Runge–Kutta, which can tell rounding, poles and kinks apart, takes it instead.

use super::attempt::{LEAST_ALLOWANCE, add_scaled};
use super::expansion::{HIGHEST_ORDER, INVERSES, Layout};
use super::path::{LANES, Lanes, Path, copy, keep_apart};
use super::{Field, LOCAL_SHARE, Request};
use crate::cpu::{Cpu, Task};
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::math::{larger, ln};
use crate::scalar::{PACKED, Pack};
use crate::table::Hazard;
use alloc::{vec, vec::Vec};
use core::array::from_fn;

/// From one step to the next, the length grows by at most this factor.
pub const GREATEST_GROWTH: f64 = 10.0;

/// Steps that have shrunk to this share of the longest are closing in on a singularity, which no series can pass.
const LEAST_SHARE: f64 = 1e-4;

/// A variable that leaves zero has a size only once the length is chosen, so that may take this many tries.
const MOST_TRIES: usize = 3;

/// A list with a set to spare, so that it can begin where no cache line divides a set.
#[derive(Clone)]
struct Rows(Vec<f64>);

impl Rows {
    #[inline]
    fn get(&mut self) -> &mut [f64] {
        let skipped = self.0.as_ptr().addr().wrapping_neg() % size_of::<Lanes>() / size_of::<f64>();
        &mut self.0[skipped..]
    }
}

#[derive(Clone)]
pub struct Taylor {
    layout: Layout,
    order: usize,
    is_exact: bool,
    /// At how many evenly spaced points a step is held against the flow.
    checks: usize,
    /// The rates and the kept values at the start of the next step, if `is_continuing`.
    origin: Vec<f64>,
    is_continuing: bool,
    rows: Rows,
    /// Whether the rates in `rows` are those of the next step already.
    is_supplied: bool,
    /// The start and the scales, then two lists of scratch, each in whole sets.
    work: Vec<Lanes>,
    /// The rounding of each rate, where that has just been found.
    noise: Vec<Lanes>,
    /// The unit of time of the next series, which is about its step, so that no power of it overflows. Zero at first.
    pub next_length: f64,
    last_length: f64,
    longest: f64,
}

pub struct Wish<'a> {
    pub origin: &'a [f64],
    pub unit: f64,
    pub order: usize,
}

/// The order at which a step costs least for its length.
fn order_for(tolerance: f64) -> usize {
    ((2.5 - 0.62 * ln(LOCAL_SHARE * tolerance)) as usize).clamp(8, HIGHEST_ORDER)
}

impl Taylor {
    /// Nothing if the model has no series.
    pub fn new(system: &System, tolerance: f64) -> Option<Self> {
        let (expansion, layout) = (system.table.expansion?, Layout::of(system.table));
        let order = expansion.degree.map_or_else(|| order_for(tolerance), |degree| degree.max(1));
        Some(Self {
            layout,
            order,
            is_exact: expansion.degree.is_some(),
            checks: match expansion.hazard {
                Hazard::None => 1,
                Hazard::Kink => 2,
                Hazard::Pulse => 32,
            },
            origin: vec![0.0; layout.origin],
            is_continuing: false,
            rows: Rows(vec![0.0; order * layout.row + LANES]),
            is_supplied: false,
            work: vec![[0.0; LANES]; 4 * layout.rates / LANES],
            noise: vec![[0.0; LANES]; layout.rates / LANES],
            next_length: 0.0,
            last_length: 0.0,
            longest: 0.0,
        })
    }

    /// As [`Integrator::restart`](super::Integrator::restart).
    #[inline]
    pub fn restart(&mut self, fraction: f64) {
        self.skip();
        // A step that reaches far beyond the next event has that event in its rounding.
        let reach = if self.is_exact { 8.0 } else { 4.0 };
        self.next_length = self.next_length.min(self.last_length * (reach * fraction).max(0.25));
    }

    /// Says that another method has taken the last step.
    #[inline]
    pub fn skip(&mut self) {
        (self.is_continuing, self.is_supplied) = (false, false);
    }

    /// Goes on from a step of another method, whose next would have this length.
    pub fn follow(&mut self, length: f64) {
        self.skip();
        (self.next_length, self.last_length, self.longest) = (length, length, length);
    }

    #[inline]
    fn find_origin(&mut self, system: &System, t: f64, y: &[f64]) {
        if !core::mem::replace(&mut self.is_continuing, true) {
            (system.kernels.origin)(&system.inputs(t, y), &mut self.origin);
        }
    }

    /// What it takes to work out the next step's series elsewhere.
    #[inline]
    pub fn wish(&mut self, system: &System, t: f64, y: &[f64]) -> Wish<'_> {
        self.find_origin(system, t, y);
        Wish { origin: &self.origin, unit: self.next_length, order: self.order }
    }

    /// Takes that series from one lane of some rows.
    #[inline]
    pub fn supply(&mut self, rows: &[Pack], lane: usize) {
        let (Layout { rates, row, .. }, lane) = (self.layout, lane % PACKED);
        for (own, packs) in self.rows.get().chunks_exact_mut(row).zip(rows.chunks_exact(row)).take(self.order) {
            for (set, packs) in own[..rates].as_chunks_mut().0.iter_mut().zip(packs.as_chunks::<LANES>().0) {
                *set = from_fn::<_, LANES, _>(|i| packs[i].0[lane]);
                keep_apart();
            }
        }
        self.is_supplied = true;
    }

    /// Moves `y` on from the time `t` into a step of which only the start was kept.
    pub fn retrace(mut self, system: &System, held: &[f64], [t, length]: [f64; 2], y: &mut [f64]) {
        let path = &mut Path::default();
        (system.kernels.origin)(&Inputs { held, ..system.inputs(t, y) }, &mut self.origin);
        self.next_length = length;
        self.expand(system);
        copy(self.work.as_flattened_mut(), y);
        path.resize(system.flow_length());
        self.write_path::<crate::cpu::Portable>(1.0, path);
        path.write(1.0, y);
    }

    #[inline(always)]
    fn expand(&mut self, system: &System) {
        let inputs = Inputs { held: &self.origin, group: self.order, ..system.inputs(self.next_length, &[]) };
        (system.kernels.expand)(&inputs, self.rows.get());
    }

    /// The greatest of each of the last two terms over its allowance, with the unit of time as the step.
    #[inline(always)]
    fn excesses(&mut self, tolerance: f64) -> [f64; 2] {
        let (Layout { rates, row, .. }, order, unit) = (self.layout, self.order, self.next_length);
        let (rows, sets, mut most) = (self.rows.get(), rates / LANES, [[0.0; LANES]; 2]);
        let [first, second, before, last] =
            [0, 1, order - 2, order - 1].map(|k| rows[k * row..][..rates].as_chunks::<LANES>().0);
        for (set, scales) in self.work[sets..2 * sets].iter().enumerate() {
            for lane in 0..LANES {
                let change = 0.5 * unit * larger(first[set][lane].abs(), 0.5 * second[set][lane].abs());
                let weight = unit / (tolerance * larger(scales[lane], change) + LEAST_ALLOWANCE);
                most[0][lane] = larger(most[0][lane], before[set][lane].abs() * weight);
                most[1][lane] = larger(most[1][lane], last[set][lane].abs() * weight);
            }
            keep_apart();
        }
        [greatest(most[0]) * INVERSES[order - 1], greatest(most[1]) * INVERSES[order]]
    }

    /// Fills the path for a step of `ratio` units, and the first list of scratch with the slope at its end.
    #[inline(always)]
    fn write_path<C: Cpu>(&mut self, ratio: f64, path: &mut Path) {
        let (Layout { rates, row, .. }, order, sets) = (self.layout, self.order, self.layout.rates / LANES);
        let (rows, mut powers) = (&self.rows.get()[..order * row], [self.next_length * ratio; HIGHEST_ORDER]);
        powers[1] *= ratio;
        let square = ratio * ratio;
        (2..order).for_each(|k| powers[k] = powers[k - 2] * square);
        path.set_terms(order + 1);
        for set in 0..sets {
            let (terms, mut change, mut slope) = (&mut path.coefficients[set], [0.0; LANES], [0.0; LANES]);
            for (k, row) in rows.chunks_exact(row).enumerate().rev() {
                let rate = row[..rates].as_chunks::<LANES>().0[set].map(|rate| rate * powers[k]);
                terms[k + 1] = rate.map(|rate| rate * INVERSES[k + 1]);
                (change, slope) = (from_fn(|i| change[i] + terms[k + 1][i]), from_fn(|i| slope[i] + rate[i]));
                keep_apart();
            }
            terms[0] = self.work[set];
            (path.end[set], self.work[2 * sets + set]) = (add_scaled::<C>(self.work[set], 1.0, change), slope);
        }
    }

    /// The greater of the path's last two terms over its allowance, or NaN. Leaves the allowances in place of the scales.
    #[inline(always)]
    fn error(&mut self, tolerance: f64, path: &mut Path) -> f64 {
        let (sets, mut most, mut poison) = (self.layout.rates / LANES, [0.0; LANES], [0.0; LANES]);
        for set in 0..sets {
            let (scales, end, terms) = (self.work[sets + set], path.end[set], &mut path.coefficients[set]);
            let (before, last) = (terms[self.order - 1], terms[self.order]);
            for lane in 0..LANES {
                let allowed = tolerance * larger(scales[lane], end[lane].abs()) + LEAST_ALLOWANCE;
                most[lane] = larger(most[lane], larger(before[lane].abs(), last[lane].abs()) / allowed);
                poison[lane] += 0.0 * end[lane];
            }
            keep_apart();
        }
        greatest(most) + poison.iter().sum::<f64>()
    }

    /// Whether the first list of scratch, which is the path's slope at some point, agrees with the rates in `origin`.
    #[inline(always)]
    fn agrees(&self, tolerance: f64, path: &Path, is_noisy: bool) -> bool {
        let (sets, mut agrees) = (self.layout.rates / LANES, true);
        // The slope errs by about the order times the first term that is left out.
        let tolerance = larger(2.0 * self.order as f64 * tolerance, 256.0 * f64::EPSILON);
        for (set, rates) in self.origin[..self.layout.rates].as_chunks::<LANES>().0.iter().enumerate() {
            let (scales, slopes, end) = (self.work[sets + set], self.work[2 * sets + set], path.end[set]);
            let noise = if is_noisy { self.noise[set] } else { [0.0; LANES] };
            for lane in 0..LANES {
                let allowed = tolerance * larger(scales[lane], end[lane].abs()) + path.length * noise[lane];
                agrees &= (slopes[lane] - path.length * rates[lane]).abs() <= allowed + LEAST_ALLOWANCE;
            }
            keep_apart();
        }
        agrees
    }

    /// Whether the path agrees with the flow at its inner checks.
    #[inline(never)]
    fn agrees_within(&mut self, system: &System, tolerance: f64, path: &Path, is_noisy: bool) -> bool {
        let sets = self.layout.rates / LANES;
        (1..self.checks).all(|check| {
            let (fraction, (slopes, y)) = (check as f64 / self.checks as f64, self.work[2 * sets..].split_at_mut(sets));
            let t = path.write(fraction, y.as_flattened_mut());
            path.write_slopes(fraction, slopes);
            (system.kernels.flow)(&system.inputs(t, y.as_flattened()), &mut self.origin);
            self.agrees(tolerance, path, is_noisy)
        })
    }
}

/// One step, which says whether it was taken.
pub struct Stride<'a, F> {
    pub taylor: &'a mut Taylor,
    pub system: &'a System,
    pub field: &'a mut F,
    pub request: &'a Request<'a>,
    pub path: &'a mut Path,
}

impl<F: Field> Task for Stride<'_, F> {
    type Output = bool;

    #[inline(always)]
    fn run<C: Cpu>(mut self) -> bool {
        let (taylor, &Request { t, y, scales, .. }, system) = (&mut *self.taylor, self.request, self.system);
        let sets = taylor.layout.rates / LANES;
        copy(taylor.work[..sets].as_flattened_mut(), y);
        if !core::mem::take(&mut taylor.is_supplied) {
            taylor.find_origin(system, t, y);
            if taylor.next_length == 0.0 {
                taylor.next_length = first_length(self.request, &taylor.origin, taylor.is_exact, system);
            }
            taylor.expand(system);
        }
        taylor.is_continuing = false;
        if taylor.is_exact {
            return self.take_exactly::<C>();
        }
        copy(taylor.work[sets..2 * sets].as_flattened_mut(), scales);
        let tolerance = larger(LOCAL_SHARE * self.request.tolerance, 0.01 * f64::EPSILON);
        self.choose_length::<C>(tolerance) && self.check(tolerance)
    }
}

impl<F: Field> Stride<'_, F> {
    /// Lays the path out over `length`, or up to the stop.
    #[inline(always)]
    fn lay<C: Cpu>(&mut self, length: f64) {
        let Request { t, until, .. } = *self.request;
        let finish = if t + 1.01 * length >= until { until } else { t + length };
        (self.path.start, self.path.length, self.path.finish) = (t, finish - t, finish);
        self.taylor.write_path::<C>(self.path.length / self.taylor.next_length, self.path);
    }

    #[inline(always)]
    fn take_exactly<C: Cpu>(&mut self) -> bool {
        let length = self.taylor.next_length;
        self.lay::<C>(length);
        let Self { taylor, path, request, .. } = self;
        taylor.last_length = length;
        taylor.next_length = larger(length, GREATEST_GROWTH * path.length).min(f64::MAX);
        length > 16.0 * f64::EPSILON * request.t.abs()
            && path.end.as_flattened().iter().fold(true, |all, value| all & value.is_finite())
    }

    #[inline(always)]
    fn choose_length<C: Cpu>(&mut self, tolerance: f64) -> bool {
        let (order, [before, last]) = (self.taylor.order, self.taylor.excesses(tolerance));
        let shrinkage = larger(rough_log2(before) * INVERSES[order - 1], rough_log2(last) * INVERSES[order]);
        let mut length = self.taylor.next_length * rough_exp2(-shrinkage).min(GREATEST_GROWTH);
        let shortest = larger(LEAST_SHARE * self.taylor.longest, 1024.0 * f64::EPSILON * self.request.t.abs());
        for _ in 0..MOST_TRIES {
            if !(length > larger(shortest, LEAST_SHARE * self.taylor.next_length)) {
                break;
            }
            self.lay::<C>(length);
            // The rough logarithm, and the stretch to a stop, may overshoot by this much.
            let error = self.taylor.error(tolerance, self.path);
            if error <= 2.0 {
                let taylor = &mut *self.taylor;
                // A stop says nothing against the length, but nor does it bear out a longer one.
                let next = length.min(larger(taylor.next_length, GREATEST_GROWTH * self.path.length));
                (taylor.next_length, taylor.last_length) = (next, next);
                taylor.longest = larger(taylor.longest, self.path.length);
                return true;
            }
            if error.is_nan() {
                break;
            }
            length = 0.9 * self.path.length * rough_exp2(-rough_log2(error) * INVERSES[order - 4]);
        }
        false
    }

    /// Holds the path against the flow. The flow at its end is also the origin of the next step.
    #[inline(always)]
    fn check(&mut self, tolerance: f64) -> bool {
        let Self { taylor, field, system, request, path } = self;
        let sets = taylor.layout.rates / LANES;
        let mut find_noise = |taylor: &mut Taylor| {
            field.noise(request.t, request.y, path.length, &mut taylor.noise.as_flattened_mut()[..request.y.len()]);
        };
        if taylor.checks > 1 {
            if !taylor.agrees_within(system, tolerance, path, false) {
                find_noise(taylor);
                if !taylor.agrees_within(system, tolerance, path, true) {
                    return false;
                }
            }
            path.write_slopes(1.0, &mut taylor.work[2 * sets..3 * sets]);
        }
        taylor.find_origin(system, path.finish, path.end.as_flattened());
        taylor.agrees(tolerance, path, false) || {
            find_noise(taylor);
            taylor.agrees(tolerance, path, true)
        }
    }
}

/// A share of the run, and of the time that any variable takes to change by its own size. A polynomial that meets nothing
/// takes the whole run at once.
#[cold]
fn first_length(request: &Request<'_>, rates: &[f64], is_exact: bool, system: &System) -> f64 {
    let span = request.until - request.t;
    if is_exact && system.table.gauges.is_empty() {
        return span;
    }
    let times = request.y.iter().zip(rates).map(|(value, rate)| (value / rate).abs());
    let time = times.filter(|&time| time > 1e-12 * span).fold(span, f64::min);
    if is_exact { time } else { 0.05 * time.min(0.2 * span) }
}

#[inline(always)]
fn greatest([a, b, c, d]: Lanes) -> f64 {
    larger(larger(a, b), larger(c, d))
}

/// log₂ x, to within 0.05: the bits of a number are its exponent and then nearly the logarithm of the rest.
#[inline(always)]
fn rough_log2(x: f64) -> f64 {
    x.to_bits() as i64 as f64 * f64::EPSILON - 1022.957
}

/// 2ˣ, to within 0.3%, likewise. A parabola makes up for the straight line between two powers.
#[inline(always)]
fn rough_exp2(x: f64) -> f64 {
    let biased = x.clamp(-1000.0, 1000.0) + 1023.0;
    let fraction = biased - biased as i64 as f64;
    f64::from_bits(((biased - 0.34 * fraction * (1.0 - fraction)) / f64::EPSILON) as i64 as u64)
}
