//! The Taylor steps of several runs at once, one in each lane, for as long as they meet nothing.
//!
//! A lane gets, bit for bit, the step that [`Stride`](super::taylor::Stride) would take. Where that is in any doubt the lane is
//! left out, and its run takes the step alone.

use super::expansion::{INVERSES, Layout};
use super::reach::{self, OVERSHOOT, add_term, allowance};
use crate::cpu::{Cpu, Task};
use crate::engine::accuracy::{PEER_SHARE, kinds};
use crate::kernel::{Function, Inputs};
use crate::math::larger;
use crate::scalar::{PACKED, Pack, Scalar};
use crate::table::{Power, Table};
use alloc::{vec, vec::Vec};

/// A lane keeps within this share of each allowance, so that rounding cannot make its run judge otherwise.
const MARGIN: f64 = 0.9;

/// A `Pack` of the expression, in which each name stands for one lane of itself.
macro_rules! each {
    ($($name:ident),+ => $lane:expr) => {
        Pack::from_lanes(#[inline(always)] |lane| {
            $(let $name = $name.0[lane];)+
            $lane
        })
    };
}

/// What a step changes.
#[derive(Clone)]
pub struct Course {
    pub t: Pack,
    /// The unit of time of the next series, and the longest step so far.
    pub unit: Pack,
    pub longest: Pack,
    /// The moving variables, then the integral of each power.
    pub y: Vec<Pack>,
    pub sizes: Vec<Pack>,
    /// The work, and the energy dissipated.
    pub totals: [Pack; 2],
    /// As the `Origin` kernel writes it.
    pub origin: Vec<Pack>,
}

pub struct Glide {
    table: &'static Table,
    layout: Layout,
    find_origin: Function<Pack>,
    pub prepared: Vec<Pack>,
    pub held: Vec<Pack>,
    pub until: Pack,
    pub tolerance: Pack,
    /// The size of the run's energies, apart from the totals.
    pub energy: Pack,
    /// The course before the last step that was tried, and after it.
    pub now: Course,
    pub next: Course,
    scales: Vec<Pack>,
    /// The variables within the step, and their rates.
    inner: Vec<Pack>,
    slopes: Vec<Pack>,
}

impl Glide {
    pub fn new(table: &'static Table, find_origin: Function<Pack>) -> Self {
        let (layout, zero, length) = (Layout::of(table), Pack::default(), table.flow_length());
        let zeros = |length| vec![zero; length];
        let now = Course {
            t: zero,
            unit: zero,
            longest: zero,
            y: zeros(length),
            sizes: zeros(table.moving),
            totals: [zero; 2],
            origin: zeros(layout.origin),
        };
        Self {
            table,
            layout,
            find_origin,
            prepared: zeros(table.prepared),
            held: zeros(table.first_threshold()),
            until: zero,
            tolerance: zero,
            energy: zero,
            next: now.clone(),
            now,
            scales: zeros(length),
            inner: zeros(length),
            slopes: zeros(length),
        }
    }

    #[inline(always)]
    fn write_scales(&mut self) {
        let (Course { sizes, totals: [work, dissipated], .. }, energy) = (&self.now, self.energy);
        for kind in kinds(self.table.coordinates, sizes.len()) {
            let mut most = Pack::default();
            for size in &sizes[kind.clone()] {
                most = each!(most, size => larger(most, size));
            }
            for (scale, size) in self.scales[kind.clone()].iter_mut().zip(&sizes[kind]) {
                *scale = each!(most, size => larger(size, PEER_SHARE * most));
            }
        }
        let energy = each!(energy, work, dissipated => larger(energy, larger(work.abs(), dissipated.abs())));
        self.scales[sizes.len()..].fill(energy);
    }

    #[inline(always)]
    fn length(&self, rows: &[Pack], order: usize) -> Pack {
        let (unit, tolerance, mut before, mut last) = (self.now.unit, self.tolerance, Pack::default(), Pack::default());
        for (i, scale) in self.scales.iter().enumerate() {
            let term = |k: usize| &rows[k * self.layout.wide_row + i];
            let (a, b, c, d) = (term(0), term(1), term(order - 2), term(order - 1));
            let weight = each!(tolerance, scale, unit, a, b => reach::weight(tolerance, scale, unit, [a, b]));
            before = each!(before, c, weight => larger(before, c.abs() * weight));
            last = each!(last, d, weight => larger(last, d.abs() * weight));
        }
        each!(unit, before, last => reach::length(order, unit, [before, last]))
    }

    /// Fills `inner` and `slopes` for `ratio` units of time. The integrals start from zero.
    #[inline(always)]
    fn go<C: Cpu>(&mut self, rows: &[Pack], order: usize, ratio: Pack) {
        let span = self.now.unit * ratio;
        for i in 0..self.inner.len() {
            let mut sums = [Pack::default(); 2];
            for k in (0..order).rev() {
                sums = add_term::<Pack, C>(sums, ratio, k, rows[k * self.layout.wide_row + i]);
            }
            let start = if i < self.table.moving { self.now.y[i] } else { Pack::default() };
            (self.inner[i], self.slopes[i]) = (sums[0].fma::<C>(span, start), sums[1]);
        }
    }

    /// Moves the rest of the course on to the end of the step, which is in `inner`.
    #[inline(always)]
    fn book(&mut self) {
        let Self { table, now, next, inner, .. } = self;
        for (i, size) in now.sizes.iter().enumerate() {
            let end = inner[i];
            (next.y[i], next.sizes[i]) = (end, each!(size, end => larger(size, end.abs())));
        }
        next.totals = now.totals;
        for (i, power) in (table.moving..).zip(table.powers) {
            let total = &mut next.totals[usize::from(!matches!(power, Power::Work))];
            (next.y[i], *total) = (now.y[i] + inner[i], *total + inner[i]);
        }
    }
}

/// Tries a step from `now` to `next`, and says in which lanes it stands.
pub struct Try<'a> {
    pub glide: &'a mut Glide,
    pub rows: &'a [Pack],
    pub order: usize,
}

impl Task for Try<'_> {
    type Output = [bool; PACKED];

    #[inline(always)]
    fn run<C: Cpu>(self) -> Self::Output {
        let Self { glide, rows, order } = self;
        let Glide { now: Course { t, unit, longest, .. }, until, tolerance, .. } = *glide;
        glide.write_scales();
        let length = glide.length(rows, order);
        let finish = each!(t, length, until => reach::finish(t, length, until));
        let (taken, ratio) = (finish - t, (finish - t) / unit);
        // A lane is in doubt once any check has failed.
        let mut doubt = each!(length, unit, longest, t, finish, until => {
            if reach::is_ample(length, unit, longest, t) & (finish < until) { 0.0 } else { 1.0 }
        });

        glide.go::<C>(rows, order, ratio);
        glide.book();
        let mut power = taken;
        (2..order).for_each(|_| power = power * ratio);
        for (i, (scale, end)) in glide.scales.iter_mut().zip(&glide.inner).enumerate() {
            let term = |k: usize| rows[(k - 1) * glide.layout.wide_row + i] * power * Pack::constant(INVERSES[k]);
            *scale = each!(scale, end => larger(scale, end.abs()));
            let allowed = each!(tolerance, scale, end => OVERSHOOT * allowance(tolerance, scale, 0.0) + 0.0 * end);
            insist(&mut doubt, term(order - 1), allowed);
            insist(&mut doubt, term(order) * ratio, allowed);
        }

        // The end comes last, so that it leaves the origin of the next step.
        let (checks, tolerance) = (glide.layout.checks, each!(tolerance => reach::of_slope(order, tolerance)));
        for check in 1..=checks {
            let share = Pack::constant(check as f64 / checks as f64);
            if checks > 1 {
                glide.go::<C>(rows, order, ratio * share);
            }
            let Glide { find_origin, inner: y, held, prepared, next, .. } = &mut *glide;
            let t = if check == checks { finish } else { t + share * taken };
            find_origin(&Inputs { t, y, held, prepared, extra: &[], group: 0 }, &mut next.origin);
            for ((scale, &slope), &rate) in glide.scales.iter().zip(&glide.slopes).zip(&glide.next.origin) {
                insist(&mut doubt, taken * (slope - rate), each!(tolerance, scale => allowance(tolerance, scale, 0.0)));
            }
        }
        glide.next.t = finish;
        glide.next.unit = each!(unit, length, taken => reach::next_unit(unit, length, taken));
        glide.next.longest = each!(longest, taken => larger(longest, taken));
        core::array::from_fn(|lane| doubt.0[lane] == 0.0)
    }
}

#[inline(always)]
fn insist(doubt: &mut Pack, error: Pack, allowed: Pack) {
    *doubt = each!(doubt, error, allowed => if error.abs() <= MARGIN * allowed { doubt } else { 1.0 });
}
