//! A cheap step for where a clock keeps the steps far shorter than the tolerance needs.
//!
//! It is Kutta's 3/8 rule, of order 4. The rates at its end give both an estimate of order 3 and Hermite's cubic, whose
//! errors are about alike. That is five evaluations in place of sixteen, and half the record.

use super::attempt::{LEAST_ALLOWANCE, add_scaled};
use super::path::{Kind, LANES, Lanes, Path, copy, keep_apart};
use super::{Field, LOCAL_SHARE, Request};
use crate::cpu::{Cpu, Task};
use crate::math::larger;
use crate::scalar::TERMS;

/// Steps right to the stop, and says whether that met the tolerance.
pub struct Brief<'a, F> {
    /// The start, a stage, the scales and then the five slopes, each in whole sets.
    pub work: &'a mut [Lanes],
    pub field: &'a mut F,
    pub request: &'a Request<'a>,
    pub path: &'a mut Path,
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
            path.coefficients[set][..TERMS].copy_from_slice(&c);
            path.end[set] = stage[set];
            keep_apart();
        }
        (path.start, path.length, path.finish, path.kind) = (t, h, request.until, Kind::Brief);
        is_accurate
    }
}
