//! Sines and cosines of several angles at once, in straight-line code that vectorizes.

use super::Scalar;
use crate::cpu::Cpu;
use crate::math;
use core::f64::consts::{FRAC_2_PI, FRAC_PI_2};

/// π/2 in three parts. The first two have 33 bits, so their products with a count under 2²⁰ are exact (Cody, Waite).
const QUARTER_TURN: [f64; 3] = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21];

/// With a fused multiply-add every product is exact, and two parts leave out only 1e-33 of the angle.
const FUSED_QUARTER_TURN: [f64; 2] = [FRAC_PI_2, 6.123233995736766e-17];

/// The count of quarter turns stays under 2²⁰ up to here.
const LARGEST_ANGLE: f64 = 1e6;

/// Adding 1.5·2⁵² rounds to an integer and leaves it in the low bits.
const ROUNDER: f64 = 6755399441055744.0;

/// sin r = r + r³·P(r²) on |r| ≤ π/4: a Chebyshev fit, within 3e-17.
const SINE: [f64; 6] = [
    -0.16666666666666666,
    0.008333333333330925,
    -0.00019841269836722418,
    2.755731608381636e-6,
    -2.5051127944014188e-8,
    1.5917848524808262e-10,
];

/// cos r = 1 − r²/2 + r⁴·P(r²), likewise.
const COSINE: [f64; 6] = [
    0.041666666666666664,
    -0.0013888888888887382,
    2.480158729874307e-5,
    -2.7557317260008837e-7,
    2.0876143827993133e-9,
    -1.1382456778061306e-11,
];

#[inline(always)]
pub fn sin_cos<C: Cpu, const N: usize>(angles: [f64; N]) -> ([f64; N], [f64; N]) {
    let (mut sines, mut cosines) = ([0.0; N], [0.0; N]);
    let mut all_moderate = true;
    for i in 0..N {
        (sines[i], cosines[i]) = moderate::<C>(angles[i]);
        all_moderate &= angles[i].abs() <= LARGEST_ANGLE;
    }
    if all_moderate { (sines, cosines) } else { mend(angles, sines, cosines) }
}

/// Leaves the moderate angles as they are, so that no result depends on its company.
#[cold]
#[inline(never)]
fn mend<const N: usize>(angles: [f64; N], mut sines: [f64; N], mut cosines: [f64; N]) -> ([f64; N], [f64; N]) {
    for i in (0..N).filter(|&i| !(angles[i].abs() <= LARGEST_ANGLE)) {
        (sines[i], cosines[i]) = (math::sin(angles[i]), math::cos(angles[i]));
    }
    (sines, cosines)
}

#[inline(always)]
fn moderate<C: Cpu>(angle: f64) -> (f64, f64) {
    let shifted = angle.fma::<C>(FRAC_2_PI, ROUNDER);
    let (quadrant, back) = (shifted.to_bits(), ROUNDER - shifted);
    let r = if C::FUSED {
        back.fma::<C>(FUSED_QUARTER_TURN[1], back.fma::<C>(FUSED_QUARTER_TURN[0], angle))
    } else {
        angle + back * QUARTER_TURN[0] + back * QUARTER_TURN[1] + back * QUARTER_TURN[2]
    };
    let z = r * r;
    let sin = (r * z).fma::<C>(quintic::<C>(&SINE, z), r).to_bits();
    let cos = (z * z).fma::<C>(quintic::<C>(&COSINE, z), z.fma::<C>(-0.5, 1.0)).to_bits();

    // Each quarter turn maps (sin, cos) to (cos, −sin).
    let swap = (sin ^ cos) & (quadrant & 1).wrapping_neg();
    let sign_bit = |quadrant: u64| (quadrant & 2) << 62;
    (f64::from_bits(sin ^ swap ^ sign_bit(quadrant)), f64::from_bits(cos ^ swap ^ sign_bit(quadrant.wrapping_add(1))))
}

/// Estrin's scheme, whose chain of dependent operations is shorter than Horner's.
#[inline(always)]
fn quintic<C: Cpu>(c: &[f64; 6], z: f64) -> f64 {
    let z2 = z * z;
    let (low, middle, high) = (z.fma::<C>(c[1], c[0]), z.fma::<C>(c[3], c[2]), z.fma::<C>(c[5], c[4]));
    z2.fma::<C>(z2.fma::<C>(high, middle), low)
}
