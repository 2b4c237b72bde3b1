//! A cheap step for where a clock keeps the steps far shorter than the tolerance needs.
//!
//! It is Kutta's 3/8 rule, of order 4. The rates at its end give both an estimate of order 3 and Hermite's cubic, whose
//! errors are about alike. That is five evaluations in place of sixteen, and half the record.

use super::attempt::{LEAST_ALLOWANCE, add_scaled};
use super::dop853::Dop853;
use super::path::{LANES, Lanes, Path, copy, keep_apart};
use super::{Field, Integrator, LOCAL_SHARE, Request, Stall};
use crate::cpu::{Cpu, Task, dispatch};
use crate::math::larger;
use crate::scalar::TERMS;
use alloc::vec::Vec;

/// The cheap step is tried if the main method could go this many times as far.
const LEAST_SURPLUS: f64 = 4.0;

/// After each failure in a row it sits out twice as many steps, up to this many.
const LONGEST_PAUSE: u32 = 64;

/// Dormand and Prince's method, with the cheap step wherever that is enough.
#[derive(Clone, Default)]
pub struct Stepper {
    main: Dop853,
    /// The start, a stage, the scales and then the five slopes, each in whole sets.
    work: Vec<Lanes>,
    pause: u32,
    paused: u32,
}

impl Stepper {
    /// Says that the rounding of the rates may now be far less than it was found to be.
    pub fn forget_noise(&mut self) {
        self.main.work.noise.fill(0.0);
    }

    pub fn reserve(&mut self, variables: usize, path: &mut Path) {
        self.main.reserve(variables, path);
        self.work.reserve(8 * variables.div_ceil(LANES));
    }
}

impl Integrator for Stepper {
    #[inline]
    fn step(&mut self, field: &mut impl Field, request: &Request<'_>, path: &mut Path) -> Result<(), Stall> {
        let sets = request.y.len().div_ceil(LANES);
        let is_short = request.is_paced && LEAST_SURPLUS * (request.until - request.t) <= self.main.next_length;
        if is_short && path.end.len() == sets {
            if self.paused >= self.pause {
                self.work.resize(8 * sets, [0.0; LANES]);
                if dispatch(Brief { work: &mut self.work, field, request, path }) {
                    self.pause = 0;
                    self.main.skip();
                    return Ok(());
                }
                (self.pause, self.paused) = ((2 * self.pause).clamp(1, LONGEST_PAUSE), 0);
            } else {
                self.paused += 1;
            }
        }
        self.main.step(field, request, path)
    }

    #[inline]
    fn restart(&mut self, fraction: f64) {
        self.main.restart(fraction);
    }
}

/// Steps right to the stop, and says whether that met the tolerance.
struct Brief<'a, F> {
    work: &'a mut [Lanes],
    field: &'a mut F,
    request: &'a Request<'a>,
    path: &'a mut Path,
}

impl<F: Field> Task for Brief<'_, F> {
    type Output = bool;

    #[inline(always)]
    fn run<C: Cpu>(self) -> bool {
        let Self { work, field, request, path } = self;
        let (t, h, sets) = (request.t, request.until - request.t, path.end.len());
        let (start, rest) = work.split_at_mut(sets);
        let (stage, rest) = rest.split_at_mut(sets);
        let (scales, rest) = rest.split_at_mut(sets);
        let (k1, rest) = rest.split_at_mut(sets);
        let (k2, rest) = rest.split_at_mut(sets);
        let (k3, rest) = rest.split_at_mut(sets);
        let (k4, k5) = rest[..2 * sets].split_at_mut(sets);
        copy(start.as_flattened_mut(), request.y);
        copy(scales.as_flattened_mut(), request.scales);
        field.rates(t, start.as_flattened(), k1.as_flattened_mut());

        // Each later slope enters as its difference from the first, so a constant rate has no rounding from the weights.
        macro_rules! stage {
            ($time:expr, $slope:ident = $node:expr $(, $weight:expr => $earlier:ident)*) => {
                for set in 0..sets {
                    let mean = k1[set].map(|rate| $node * rate);
                    $(let mean = add_scaled::<C>(mean, $weight, add_scaled::<C>($earlier[set], -1.0, k1[set]));)*
                    stage[set] = add_scaled::<C>(start[set], h, mean);
                    keep_apart();
                }
                field.rates($time, stage.as_flattened(), $slope.as_flattened_mut());
            };
        }
        stage!(t + h * (1.0 / 3.0), k2 = 1.0 / 3.0);
        stage!(t + h * (2.0 / 3.0), k3 = 2.0 / 3.0, 1.0 => k2);
        stage!(request.until, k4 = 1.0, -1.0 => k2, 1.0 => k3);
        stage!(request.until, k5 = 1.0, 0.375 => k2, 0.375 => k3, 0.125 => k4);

        let (tolerance, mut is_accurate) = (LOCAL_SHARE * request.tolerance, true);
        for set in 0..sets {
            let mut c = [[0.0; LANES]; TERMS];
            c[0] = start[set];
            for lane in 0..LANES {
                let [d2, d3, d4, d5] = [k2[set], k3[set], k4[set], k5[set]].map(|slope| slope[lane] - k1[set][lane]);
                let (error, bend) = (0.125 * (d3 - d2 + d4) - (1.0 / 6.0) * d5, 0.375 * (d2 + d3) + 0.125 * d4);
                let allowed = tolerance * larger(scales[set][lane], stage[set][lane].abs()) + LEAST_ALLOWANCE;
                is_accurate &= (h * error).abs() <= allowed && allowed < f64::INFINITY;
                (c[1][lane], c[2][lane], c[3][lane]) =
                    (h * k1[set][lane], h * (3.0 * bend - d5), h * (d5 - 2.0 * bend));
            }
            (path.coefficients[set], path.end[set]) = (c, stage[set]);
            keep_apart();
        }
        (path.start, path.length, path.finish, path.is_cubic) = (t, h, request.until, true);
        is_accurate
    }
}
