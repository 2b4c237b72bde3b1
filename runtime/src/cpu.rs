//! Run-time choice between portable code and AVX2 with FMA, and for lanes AVX-512 too.
//!
//! Code that is generic over [`Cpu`] and `#[inline(always)]` is compiled once for each. Plain `#[inline]` is not
//! enough: whatever stays out of line is compiled for the baseline processor.

#[cfg(feature = "alloc")]
use crate::{
    kernel::{Function, Kernel},
    scalar::{Pack, Scalar},
};

/// The instruction set that a piece of code is compiled for.
pub trait Cpu {
    /// Whether a fused multiply-add is one instruction.
    const FUSED: bool;

    /// Runs `work` in a function of its own, which bounds the size of the caller.
    fn outlined(work: impl FnOnce());
}

/// Work that can be compiled for any [`Cpu`]. `run` must be `#[inline(always)]`.
pub trait Task {
    type Output;

    fn run<C: Cpu>(self) -> Self::Output;
}

/// The instructions that the build's target promises.
pub struct Portable;

impl Cpu for Portable {
    const FUSED: bool = cfg!(all(feature = "std", any(target_feature = "fma", target_arch = "aarch64")));

    #[inline(never)]
    fn outlined(work: impl FnOnce()) {
        work();
    }
}

/// Runs `task` with the best instructions that this processor has.
#[inline(always)]
pub fn dispatch<T: Task>(task: T) -> T::Output {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    return x86::dispatch(task);
    #[cfg(not(all(feature = "std", target_arch = "x86_64")))]
    return run_portable(task);
}

/// A hot kernel in the best instructions that this processor has, chosen once for many calls.
#[cfg(feature = "alloc")]
pub fn fastest<K: Kernel>() -> Function<f64> {
    fastest_on::<K, f64>()
}

/// Likewise for any kind of number.
#[cfg(feature = "alloc")]
pub fn fastest_on<K: Kernel, S: Scalar>() -> Function<S> {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    if let Some(function) = x86::with_avx2::<K, S>() {
        return function;
    }
    crate::kernel::evaluate::<K, S>
}

/// A kernel over lanes, if this processor has vectors wide enough to gain by them.
#[cfg(feature = "alloc")]
#[allow(clippy::extra_unused_type_parameters, reason = "only some targets have lanes")]
pub fn widest<K: Kernel>() -> Option<Function<Pack>> {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    return x86::with_avx512::<K>().or_else(x86::with_avx2::<K, Pack>);
    #[cfg(not(all(feature = "std", target_arch = "x86_64")))]
    return None;
}

/// Runs a task over lanes with the instructions that [`widest`] picks.
#[cfg(feature = "alloc")]
#[inline]
pub fn dispatch_widest<T: Task>(task: T) -> T::Output {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    return x86::dispatch_widest(task);
    #[cfg(not(all(feature = "std", target_arch = "x86_64")))]
    return run_portable(task);
}

/// Refuses a limit in the environment that is misspelt, since it may have been set to get the same digits everywhere.
#[cfg(feature = "alloc")]
#[inline]
pub fn check_limit() -> Result<(), &'static str> {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    if x86::is_limit_misspelt() {
        return Err("`ROUTH_CPU` must be `portable`, `avx2` or `avx512`, or be unset");
    }
    Ok(())
}

#[inline(never)]
fn run_portable<T: Task>(task: T) -> T::Output {
    task.run::<Portable>()
}

#[cfg(all(feature = "std", target_arch = "x86_64"))]
#[allow(unsafe_code)]
mod x86 {
    use super::{Cpu, Task, run_portable};
    use crate::kernel::{Function, Inputs, Kernel};
    use crate::scalar::{Pack, Scalar};
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    const UNKNOWN: u8 = 0;
    /// The model's own methods cannot refuse it, and are then portable.
    const MISSPELT: u8 = 1;
    const PORTABLE: u8 = 2;
    const AVX2: u8 = 3;
    const AVX512: u8 = 4;
    static CHOICE: AtomicU8 = AtomicU8::new(UNKNOWN);

    /// Private, so that only this module can hand it to other code.
    struct Avx2;

    impl Cpu for Avx2 {
        const FUSED: bool = true;

        #[inline(always)]
        fn outlined(work: impl FnOnce()) {
            #[inline(never)]
            #[target_feature(enable = "avx2,fma")]
            fn call(work: impl FnOnce()) {
                work();
            }
            // SAFETY: code generic over `Avx2` runs only once both features have been detected.
            unsafe { call(work) }
        }
    }

    #[inline(always)]
    pub fn dispatch<T: Task>(task: T) -> T::Output {
        if has_avx2() {
            // SAFETY: both features have been detected.
            unsafe { run_avx2(task) }
        } else {
            run_portable(task)
        }
    }

    #[target_feature(enable = "avx2,fma")]
    fn run_avx2<T: Task>(task: T) -> T::Output {
        task.run::<Avx2>()
    }

    pub fn dispatch_widest<T: Task>(task: T) -> T::Output {
        #[target_feature(enable = "avx2,fma,avx512f")]
        fn run<T: Task>(task: T) -> T::Output {
            task.run::<Avx2>()
        }
        // SAFETY: all three features have been detected.
        if has_avx512() { unsafe { run(task) } } else { dispatch(task) }
    }

    pub fn with_avx2<K: Kernel, S: Scalar>() -> Option<Function<S>> {
        #[target_feature(enable = "avx2,fma")]
        fn evaluate<K: Kernel, S: Scalar>(inputs: &Inputs<'_, S>, out: &mut [S]) {
            K::eval::<S, Avx2>(inputs, out);
        }
        // SAFETY: the function is handed out only once both features have been detected.
        has_avx2().then_some(|inputs, out| unsafe { evaluate::<K, S>(inputs, out) })
    }

    pub fn with_avx512<K: Kernel>() -> Option<Function<Pack>> {
        #[target_feature(enable = "avx2,fma,avx512f")]
        fn evaluate<K: Kernel>(inputs: &Inputs<'_, Pack>, out: &mut [Pack]) {
            K::eval::<Pack, Avx2>(inputs, out);
        }
        // SAFETY: the function is handed out only once all three features have been detected.
        has_avx512().then_some(|inputs, out| unsafe { evaluate::<K>(inputs, out) })
    }

    pub fn is_limit_misspelt() -> bool {
        !has_avx2() && CHOICE.load(Relaxed) == MISSPELT
    }

    fn has_avx512() -> bool {
        has_avx2() && CHOICE.load(Relaxed) == AVX512
    }

    #[inline(always)]
    fn has_avx2() -> bool {
        let choice = CHOICE.load(Relaxed);
        choice >= AVX2 || (choice == UNKNOWN && choose() >= AVX2)
    }

    #[cold]
    fn choose() -> u8 {
        use std::is_x86_feature_detected as has;
        // Enabling a feature enables all that it implies, and a virtual machine may hide any one of those.
        let has_avx = has!("sse3") && has!("ssse3") && has!("sse4.1") && has!("sse4.2") && has!("avx");
        let detected = match (has_avx && has!("avx2") && has!("fma"), has!("f16c") && has!("avx512f")) {
            (true, true) => AVX512,
            (true, false) => AVX2,
            (false, _) => PORTABLE,
        };
        let limit = match std::env::var_os("ROUTH_CPU").unwrap_or_default().to_str() {
            Some("" | "avx512") => AVX512,
            Some("avx2") => AVX2,
            Some("portable") => PORTABLE,
            _ => MISSPELT,
        };
        let choice = detected.min(limit);
        CHOICE.store(choice, Relaxed);
        choice
    }
}
