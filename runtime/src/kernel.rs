//! The calling convention of generated code: pure functions on flat slices.

use crate::cpu::Cpu;
use crate::scalar::Scalar;

/// What a kernel reads.
#[derive(Clone, Copy)]
pub struct Inputs<'a, S> {
    /// The time.
    pub t: S,
    /// What moves: coordinates, velocities, then flowing states.
    pub y: &'a [S],
    /// What is constant between events: the other states, the inputs, the switches, then the constraints' thresholds.
    pub held: &'a [S],
    /// What depends on params alone.
    pub prepared: &'a [S],
    /// The kernel's own arguments, if it has any.
    pub extra: &'a [S],
    /// Which part to evaluate, for the kernels that work by group of gauges, by comparison or by handler.
    pub group: usize,
}

/// A generated, branch-free function. [`crate::Model`] says what each one writes.
pub trait Kernel {
    /// Writes the results to `out`.
    fn eval<S: Scalar, C: Cpu>(inputs: &Inputs<'_, S>, out: &mut [S]);
}

/// A kernel for one kind of number, compiled for one processor.
#[cfg(feature = "alloc")]
pub type Function<S> = fn(&Inputs<'_, S>, &mut [S]);

/// An array of numbers whose length only generated code knows.
pub trait Buffer<T = f64>: Copy + AsRef<[T]> + AsMut<[T]> {
    /// All zeros.
    const ZERO: Self;

    /// As many numbers of another kind.
    fn map<S>(self, change: impl Fn(T) -> S) -> impl AsRef<[S]> + AsMut<[S]>;
}

macro_rules! buffers {
    ($($number:ty),*) => {$(
        impl<const N: usize> Buffer<$number> for [$number; N] {
            const ZERO: Self = [0 as $number; N];

            fn map<S>(self, change: impl Fn($number) -> S) -> impl AsRef<[S]> + AsMut<[S]> {
                <[$number; N]>::map(self, change)
            }
        }
    )*};
}

buffers!(f64, usize);

/// Evaluates a kernel that is not worth compiling twice.
#[inline(never)]
pub fn evaluate<K: Kernel, S: Scalar>(inputs: &Inputs<'_, S>, out: &mut [S]) {
    K::eval::<S, crate::cpu::Portable>(inputs, out);
}
