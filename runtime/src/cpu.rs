//! Run-time choice between portable code and AVX2 with FMA.
//!
//! Code that is generic over [`Cpu`] and `#[inline(always)]` is compiled once for each. Plain `#[inline]` is not
//! enough: whatever stays out of line is compiled for the baseline processor.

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

#[inline(never)]
fn run_portable<T: Task>(task: T) -> T::Output {
    task.run::<Portable>()
}

#[cfg(all(feature = "std", target_arch = "x86_64"))]
#[allow(unsafe_code)]
mod x86 {
    use super::{Cpu, Task, run_portable};
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    const UNKNOWN: u8 = 0;
    const PORTABLE: u8 = 1;
    const AVX2: u8 = 2;
    static CHOICE: AtomicU8 = AtomicU8::new(UNKNOWN);

    /// Private, so that only [`run_avx2`] can hand it to a task.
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
            // SAFETY: code generic over `Avx2` runs only beneath `run_avx2`, so the processor has both features.
            unsafe { call(work) }
        }
    }

    #[inline(always)]
    pub fn dispatch<T: Task>(task: T) -> T::Output {
        let choice = CHOICE.load(Relaxed);
        if choice == AVX2 || (choice == UNKNOWN && choose() == AVX2) {
            // SAFETY: `choose` gives `AVX2` only after it has detected both features.
            unsafe { run_avx2(task) }
        } else {
            run_portable(task)
        }
    }

    #[target_feature(enable = "avx2,fma")]
    fn run_avx2<T: Task>(task: T) -> T::Output {
        task.run::<Avx2>()
    }

    #[cold]
    fn choose() -> u8 {
        let detected = std::is_x86_feature_detected!("avx2") && std::is_x86_feature_detected!("fma");
        let declined = std::env::var_os("ROUTH_CPU").is_some_and(|value| value == "portable");
        let choice = if detected && !declined { AVX2 } else { PORTABLE };
        CHOICE.store(choice, Relaxed);
        choice
    }
}
