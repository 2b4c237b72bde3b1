//! A step by the motion's Taylor series, as long as its last two terms allow (Jorba and Zou).
//!
//! A series knows the flow only at its origin, so the step is then held against the flow itself. Where anything is in
//! doubt it is declined, and Runge–Kutta, which can tell rounding, poles and kinks apart, takes it instead.

use super::attempt::add_scaled;
use super::expansion::{HIGHEST_ORDER, INVERSES, Layout};
use super::path::{LANES, Lanes, Path, copy, keep_apart};
use super::reach::{self, GREATEST_GROWTH, OVERSHOOT, add_term, allowance, order_for};
use super::{Field, Request};
use crate::cpu::{Cpu, Task};
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::math::larger;
use crate::scalar::{PACKED, Pack};
use alloc::{vec, vec::Vec};
use core::array::from_fn;

/// A variable that leaves zero has a size only once the length is chosen, so that may take this many tries.
const MOST_TRIES: usize = 3;

/// A list with a set to spare, so that it can begin where no cache line divides a set.
pub struct Rows(Vec<f64>);

impl Rows {
    pub fn new(length: usize) -> Self {
        Self(vec![0.0; length + LANES])
    }

    #[inline]
    fn skipped(&self) -> usize {
        self.0.as_ptr().addr().wrapping_neg() % size_of::<Lanes>() / size_of::<f64>()
    }

    #[inline]
    pub fn get(&mut self) -> &mut [f64] {
        let skipped = self.skipped();
        &mut self.0[skipped..]
    }
}

/// A copy may begin elsewhere in its list, and the padding of its rows must stay zero.
impl Clone for Rows {
    fn clone(&self) -> Self {
        let (mut twin, length) = (Self(vec![0.0; self.0.len()]), self.0.len() - LANES);
        twin.get()[..length].copy_from_slice(&self.0[self.skipped()..][..length]);
        twin
    }
}

#[derive(Clone)]
pub struct Taylor {
    layout: Layout,
    order: usize,
    is_exact: bool,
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
    pub longest: f64,
}

pub struct Wish<'a> {
    pub origin: &'a [f64],
    pub unit: f64,
    pub order: usize,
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
            origin: vec![0.0; layout.origin],
            is_continuing: false,
            rows: Rows::new(order * layout.row),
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
        let (Layout { rates, row, wide_row, .. }, lane, own) = (self.layout, lane % PACKED, self.rows.get());
        for k in 0..self.order {
            let (own, packs) = (&mut own[k * row..], &rows[k * wide_row..][..rates]);
            for (set, packs) in own[..rates].as_chunks_mut().0.iter_mut().zip(packs.as_chunks::<LANES>().0) {
                *set = from_fn::<_, LANES, _>(|i| packs[i].0[lane]);
                keep_apart();
            }
        }
        self.is_supplied = true;
    }

    /// Lets `expand` work out the next step's series, given its order and its unit of time. It writes the rates to the rows.
    pub fn borrow_series(&mut self, expand: impl FnOnce(usize, f64, &mut [f64])) {
        expand(self.order, self.next_length, self.rows.get());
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

    /// The greatest of each of the last two coefficients, weighted by its allowance.
    #[inline(always)]
    fn excesses(&mut self, tolerance: f64) -> [f64; 2] {
        let (Layout { rates, row, .. }, order, unit) = (self.layout, self.order, self.next_length);
        let (rows, sets, mut most) = (&*self.rows.get(), rates / LANES, [[0.0; LANES]; 2]);
        for (set, scales) in self.work[sets..2 * sets].iter().enumerate() {
            let term = |k: usize| set_at(rows, k * row + set * LANES);
            let (first, second, before, last) = (term(0), term(1), term(order - 2), term(order - 1));
            for lane in 0..LANES {
                let weight = reach::weight(tolerance, scales[lane], unit, [first[lane], second[lane]]);
                most[0][lane] = larger(most[0][lane], before[lane].abs() * weight);
                most[1][lane] = larger(most[1][lane], last[lane].abs() * weight);
            }
            keep_apart();
        }
        [greatest(most[0]), greatest(most[1])]
    }

    /// Fills the path for a step of `ratio` units, and the first list of scratch with the rates at its end.
    #[inline(always)]
    fn write_path<C: Cpu>(&mut self, ratio: f64, path: &mut Path) {
        let (row, order, sets) = (self.layout.row, self.order.min(HIGHEST_ORDER), self.layout.rates / LANES);
        let (rows, span) = (&*self.rows.get(), self.next_length * ratio);
        path.set_terms(order + 1);
        for set in 0..sets {
            let (terms, start) = (&mut path.coefficients[set], self.work[set]);
            let (mut mean, mut last, mut power) = ([0.0; LANES], [0.0; LANES], span);
            for (k, back) in (0..order).zip((0..order).rev()) {
                let (rising, falling) = (set_at(rows, k * row + set * LANES), set_at(rows, back * row + set * LANES));
                for i in 0..LANES {
                    [mean[i], last[i]] = add_term::<f64, C>([mean[i], last[i]], ratio, back, falling[i]);
                    terms[k + 1][i] = rising[i] * (power * INVERSES[k + 1]);
                }
                power *= ratio;
                keep_apart();
            }
            (terms[0], path.end[set], self.work[2 * sets + set]) = (start, add_scaled::<C>(start, span, mean), last);
        }
    }

    /// The greater of the path's last two terms over its allowance, or NaN.
    #[inline(always)]
    fn error(&mut self, tolerance: f64, path: &mut Path) -> f64 {
        let (sets, mut most, mut poison) = (self.layout.rates / LANES, [0.0; LANES], [0.0; LANES]);
        for set in 0..sets {
            let (scales, end, terms) = (self.work[sets + set], path.end[set], &mut path.coefficients[set]);
            let (before, last) = (terms[self.order - 1], terms[self.order]);
            for lane in 0..LANES {
                let allowed = allowance(tolerance, scales[lane], end[lane]);
                most[lane] = larger(most[lane], larger(before[lane].abs(), last[lane].abs()) / allowed);
                poison[lane] += 0.0 * end[lane];
            }
            keep_apart();
        }
        greatest(most) + ((poison[0] + poison[2]) + (poison[1] + poison[3]))
    }

    /// Whether the first list of scratch, which has the path's rates at some point, agrees with those in `origin`.
    #[inline(always)]
    fn agrees(&self, tolerance: f64, path: &Path, is_noisy: bool) -> bool {
        let (sets, mut agrees) = (self.layout.rates / LANES, true);
        let tolerance = reach::of_slope(self.order, tolerance);
        for (set, rates) in self.origin[..self.layout.rates].as_chunks::<LANES>().0.iter().enumerate() {
            let (scales, slopes, end) = (self.work[sets + set], self.work[2 * sets + set], path.end[set]);
            let noise = if is_noisy { self.noise[set] } else { [0.0; LANES] };
            for lane in 0..LANES {
                let allowed = allowance(tolerance, scales[lane], end[lane]) + path.length * noise[lane];
                agrees &= (path.length * (slopes[lane] - rates[lane])).abs() <= allowed;
            }
            keep_apart();
        }
        agrees
    }

    /// Whether the path agrees with the flow at its inner checks.
    #[inline(never)]
    fn agrees_within(&mut self, system: &System, tolerance: f64, path: &Path, is_noisy: bool) -> bool {
        let (sets, checks) = (self.layout.rates / LANES, self.layout.checks);
        (1..checks).all(|check| {
            let (fraction, (slopes, y)) = (check as f64 / checks as f64, self.work[2 * sets..].split_at_mut(sets));
            let t = path.write(fraction, y.as_flattened_mut());
            path.write_rates(fraction, slopes);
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
        let tolerance = reach::local(self.request.tolerance);
        self.choose_length::<C>(tolerance) && self.check(tolerance)
    }
}

impl<F: Field> Stride<'_, F> {
    /// Lays the path out over `length`, or up to the stop.
    #[inline(always)]
    fn lay<C: Cpu>(&mut self, length: f64) {
        let Request { t, until, .. } = *self.request;
        let finish = reach::finish(t, length, until);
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
        let (order, unit) = (self.taylor.order, self.taylor.next_length);
        let mut length = reach::length(order, unit, self.taylor.excesses(tolerance));
        for _ in 0..MOST_TRIES {
            if !reach::is_ample(length, unit, self.taylor.longest, self.request.t) {
                break;
            }
            self.lay::<C>(length);
            let error = self.taylor.error(tolerance, self.path);
            if error <= OVERSHOOT {
                let taylor = &mut *self.taylor;
                let next = reach::next_unit(unit, length, self.path.length);
                (taylor.next_length, taylor.last_length) = (next, next);
                taylor.longest = larger(taylor.longest, self.path.length);
                return true;
            }
            if error.is_nan() {
                break;
            }
            length = reach::shortened(order, self.path.length, error);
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
        if taylor.layout.checks > 1 {
            if !taylor.agrees_within(system, tolerance, path, false) {
                find_noise(taylor);
                if !taylor.agrees_within(system, tolerance, path, true) {
                    return false;
                }
            }
            path.write_rates(1.0, &mut taylor.work[2 * sets..3 * sets]);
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
    if is_exact && system.table.gauges.is_empty() {
        return request.until - request.t;
    }
    let span = request.first_span();
    let times = request.y.iter().zip(rates).map(|(value, rate)| (value / rate).abs());
    let time = times.filter(|&time| time > 1e-12 * span).fold(span, f64::min);
    if is_exact { time } else { 0.05 * time.min(0.2 * span) }
}

#[inline(always)]
fn set_at(rows: &[f64], first: usize) -> Lanes {
    rows[first..first + LANES].as_chunks().0[0]
}

#[inline(always)]
fn greatest([a, b, c, d]: Lanes) -> f64 {
    larger(larger(a, b), larger(c, d))
}
