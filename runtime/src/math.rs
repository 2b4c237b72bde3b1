//! Elementary functions of `f64`: the system's with `std`, else those of `libm`.

macro_rules! functions {
    ($($name:ident = $portable:ident($($argument:ident),+);)*) => {$(
        #[inline(always)]
        pub fn $name($($argument: f64),+) -> f64 {
            #[cfg(feature = "std")]
            return f64::$name($($argument),+);
            #[cfg(not(feature = "std"))]
            return libm::$portable($($argument),+);
        }
    )*};
}

functions! {
    sqrt = sqrt(x);
    floor = floor(x);
    exp = exp(x);
    ln = log(x);
    sin = sin(x);
    cos = cos(x);
    tan = tan(x);
    asin = asin(x);
    acos = acos(x);
    atan = atan(x);
    sinh = sinh(x);
    cosh = cosh(x);
    tanh = tanh(x);
    atan2 = atan2(y, x);
    powf = pow(x, y);
    mul_add = fma(x, y, z);
}

/// The greater number, in one instruction: `f64::max` takes several, to deal with NaN.
#[inline(always)]
pub fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// The lesser number, likewise.
#[cfg(feature = "alloc")]
#[inline(always)]
pub fn smaller(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}
