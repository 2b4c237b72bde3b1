//! Follows functions that must not be negative through a step, and never passes over a crossing.
//!
//! Each window of the step gets a polynomial and a bound on its error. The march advances as far as these prove
//! every function clear, and narrows the window where they cannot.

use super::roots::Curve;
use crate::engine::gauges::Reading;
use crate::engine::integrator::horner;
use crate::math::sqrt;
use crate::scalar::Series;
use alloc::vec::Vec;

/// A minimum is low if it is under this share of its function's size in the window.
const LOW_SHARE: f64 = 1e-3;

/// Functions of the fraction of a step.
pub trait Watch {
    /// Appends each function on a window.
    fn bound(&mut self, from: f64, to: f64, functions: &mut Vec<Series>);

    /// One function at a point.
    fn measure(&mut self, index: usize, at: f64) -> Reading;
}

/// The first point at which a function is about a depth below zero, or is not a number.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub index: usize,
    pub at: f64,
    /// Roughly how long ago it was zero.
    pub lag: f64,
    pub depth: f64,
}

/// The search has used all the windows that the run may have.
pub struct Exhausted;

#[derive(Clone, Default)]
pub struct March {
    pub functions: Vec<Series>,
    /// The width of the next window.
    pub width: f64,
    pub windows_left: usize,
    /// If they are looked for, the functions that have a low minimum, each with where that is.
    pub dips: Option<Vec<(usize, f64)>>,
}

/// What one window shows of one function.
enum Finding {
    Clear,
    Crossed {
        at: f64,
        lag: f64,
        depth: f64,
    },
    /// Clear up to `at`, from where a window of `width` should tell more.
    Unsure {
        at: f64,
        width: f64,
    },
}

impl March {
    pub fn spend(&mut self) -> Result<(), Exhausted> {
        self.windows_left = self.windows_left.checked_sub(1).ok_or(Exhausted)?;
        Ok(())
    }

    pub fn first_exit(&mut self, watch: &mut impl Watch, mut from: f64, limit: f64) -> Result<Option<Exit>, Exhausted> {
        while from < limit {
            self.spend()?;
            let narrowest = (4.0 * f64::EPSILON * from).max(1e-40);
            let is_narrowest = self.width <= narrowest;
            let to = (from + self.width.max(narrowest)).min(limit);
            self.functions.clear();
            watch.bound(from, to, &mut self.functions);

            let (mut reached, mut exit) = (to, None);
            self.width = 3.0 * (to - from).max(narrowest);
            for (index, function) in self.functions.iter().enumerate() {
                let finding = match examine(watch, index, function, from, to, reached) {
                    // A pole or a cut: nothing can be proved across it, so look on the far side.
                    Finding::Unsure { .. } if is_narrowest => by_sample(watch.measure(index, to), to, to - from),
                    finding => finding,
                };
                match finding {
                    Finding::Crossed { at, lag, depth } if at <= reached => {
                        (reached, exit) = (at, Some(Exit { index, at, lag, depth }))
                    }
                    Finding::Unsure { at, width } if at <= reached => (reached, exit, self.width) = (at, None, width),
                    _ => {}
                }
            }
            if let Some(dips) = &mut self.dips {
                find_dips(&self.functions, [from, to], reached, dips);
            }
            if exit.is_some() {
                return Ok(exit);
            }
            from = reached;
        }
        Ok(None)
    }
}

/// Those of one window, up to `horizon`.
#[inline(never)]
fn find_dips(functions: &[Series], [from, to]: [f64; 2], horizon: f64, dips: &mut Vec<(usize, f64)>) {
    for (index, function) in functions.iter().enumerate() {
        let low = function.rest + LOW_SHARE * function.norm();
        if function.range().lower() < low {
            let places = Curve::new(&function.c).minima().filter(|&s| horner(&function.c, s) < low);
            dips.extend(places.map(|s| (index, from + 0.5 * (s + 1.0) * (to - from))).filter(|dip| dip.1 <= horizon));
        }
    }
}

fn by_sample(reading: Reading, at: f64, lag: f64) -> Finding {
    if reading.value >= -0.5 * reading.depth {
        Finding::Clear
    } else {
        Finding::Crossed { at, lag, depth: reading.depth }
    }
}

/// Findings beyond `horizon` are of no interest.
fn examine(watch: &mut impl Watch, index: usize, function: &Series, from: f64, to: f64, horizon: f64) -> Finding {
    let (width, rounding) = (to - from, 8.0 * f64::EPSILON * function.norm());
    let error = function.rest + rounding;
    if function.range().lower() >= rounding {
        return Finding::Clear;
    }
    if !error.is_finite() {
        let is_undefined = watch.measure(index, from).value.is_nan();
        return if is_undefined {
            Finding::Crossed { at: from, lag: 0.0, depth: 0.0 }
        } else {
            Finding::Unsure { at: from, width: 0.25 * width }
        };
    }
    let curve = Curve::new(&function.c);
    let fraction = |s: f64| (from + 0.5 * (s + 1.0) * width).min(to);
    let time_to_fall = |height: f64, s: f64| 0.5 * width * height / (-curve.slope(s)).max(f64::MIN_POSITIVE);

    // First up to where it may reach zero, since the depth is known only near the surface.
    let Some(s) = curve.first_below(1.25 * error, 0.25 * error).filter(|&s| fraction(s) <= horizon) else {
        return Finding::Clear;
    };
    let at = fraction(s);
    let Reading { value, depth } = watch.measure(index, at);
    // Variables that have only been zero give no depth, so the window's own rounding stands in.
    let depth = if depth > 0.0 { depth } else { 8.0 * rounding };
    if !(value >= -0.5 * depth) {
        return Finding::Crossed { at, lag: time_to_fall(-value, s), depth };
    }
    // The error of a window falls as the eighth power of its width.
    let narrowed = |target: f64| width * (0.8 * sqrt(sqrt(sqrt(target / error)))).clamp(1e-3, 0.5);
    if value > 2.0 * depth {
        let width = narrowed(0.5 * value).max(0.1 * width).min(time_to_fall(3.0 * value, s));
        return Finding::Unsure { at, width };
    }
    match curve.first_below(error - depth, 0.1 * depth) {
        None => Finding::Clear,
        Some(s) if error <= 0.2 * depth => Finding::Crossed { at: fraction(s), lag: time_to_fall(depth, s), depth },
        Some(s) => Finding::Unsure { at: fraction(s).max(at), width: narrowed(0.2 * depth) },
    }
}

/// The last zero of `function` before an exit, unless it has been negative since the start of the step.
pub fn last_zero(exit: Exit, mut function: impl FnMut(f64) -> f64) -> Option<f64> {
    last_zero_from(exit, function(exit.at), function)
}

/// Likewise, given its value at the exit.
pub fn last_zero_from(exit: Exit, value: f64, mut function: impl FnMut(f64) -> f64) -> Option<f64> {
    let mut below = (exit.at, value);
    if !(below.1 < 0.0) {
        return Some(exit.at);
    }
    let mut back = (1.5 * exit.lag).clamp(f64::EPSILON * exit.at, 0.25 * exit.at);
    let mut above = loop {
        let at = (exit.at - back).max(0.0);
        match function(at) {
            value if value > 0.0 || (value == 0.0 && at > 0.0) => break (at, value),
            _ if at == 0.0 => return None,
            value => below = (at, value),
        }
        back *= 2.0;
    };
    // The bracket is about a depth high, so as a rule the first secant is exact to rounding. Bisection is for the
    // rest: a graze, a multiple root, a jump.
    let precision = 2e-3 * above.1.min(-below.1).min(exit.depth);
    for round in 0..128 {
        let share = if round % 2 == 0 { above.1 / (above.1 - below.1) } else { 0.5 };
        let at = above.0 + share * (below.0 - above.0);
        if !(above.0 < at && at < below.0) {
            return Some(if above.1 <= precision { above.0 } else { below.0 });
        }
        let value = function(at);
        *(if value > 0.0 { &mut above } else { &mut below }) = (at, value);
        if value.abs() <= precision * 1e-1 {
            return Some(at);
        }
    }
    Some(below.0)
}
