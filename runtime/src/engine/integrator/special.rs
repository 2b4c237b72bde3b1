//! The methods that a run has to ask for by name.

use super::implicit::Radau;
use super::symplectic::Symplectic;
use super::{Kind, LANES, Path, Request, Stall, Stepper};
use crate::engine::Settings;
use crate::engine::field::Motion;
use crate::engine::system::System;
use crate::engine::world::World;
use crate::kernel::{Function, evaluate};
use crate::scalar::{Dual, TERMS};
use crate::{Method, Model};
use alloc::boxed::Box;
use core::array::from_fn;

/// The kernels that only these methods need. A model compiles them only where a method is chosen for it.
#[derive(Clone, Copy, Debug)]
pub struct SpecialKernels {
    flow: Function<Dual>,
    canonical: Function<f64>,
}

impl SpecialKernels {
    /// Those of `M`.
    pub fn of<M: Model>() -> Self {
        Self { flow: evaluate::<M::Flow, Dual>, canonical: crate::cpu::fastest::<M::Canonical>() }
    }
}

/// Each tells from a request whether it goes on from the last step, so neither needs a restart.
#[derive(Clone)]
pub enum Special {
    Implicit(Box<Radau>),
    Symplectic(Box<Symplectic>),
}

impl Special {
    pub fn new(world: &World, settings: &Settings) -> Option<Self> {
        let kernels = settings.special_kernels?;
        match settings.method {
            Method::Implicit => Some(Self::Implicit(Radau::new(&world.system, Some(kernels.flow)).into())),
            Method::Symplectic { step } => {
                Some(Self::Symplectic(Symplectic::new(world, kernels.canonical, step).into()))
            }
            _ => None,
        }
    }

    pub fn reserve(&mut self, system: &System, variables: usize) {
        if let Self::Implicit(radau) = self {
            radau.reserve(system, variables);
        }
    }

    /// As [`Stepper::forget_noise`]. The symplectic method forgets after any jump.
    pub fn forget_noise(&mut self) {
        if let Self::Implicit(radau) = self {
            radau.forget_noise();
        }
    }

    #[inline(never)]
    pub fn step(
        &mut self,
        explicit: &mut Stepper,
        motion: &mut Motion<'_>,
        request: &Request<'_>,
        path: &mut Path,
    ) -> Result<(), Stall> {
        match self {
            Self::Implicit(radau) => radau.step(motion, request, path),
            Self::Symplectic(symplectic) => symplectic.step(explicit, motion, request, path),
        }
    }
}

impl Path {
    /// Becomes a step, given each variable's coefficients and its end.
    #[inline]
    pub(super) fn fill<const COUNT: usize>(
        &mut self,
        [start, finish]: [f64; 2],
        variables: usize,
        variable: impl Fn(usize) -> ([f64; COUNT], f64),
    ) {
        self.resize(variables);
        let kind = if COUNT <= 4 { Kind::Brief } else { Kind::Interpolant };
        (self.start, self.length, self.finish, self.kind) = (start, finish - start, finish, kind);
        for (set, (coefficients, end)) in self.coefficients.iter_mut().zip(&mut self.end).enumerate() {
            let lanes: [_; LANES] = from_fn(|lane| {
                Some(set * LANES + lane).filter(|&i| i < variables).map_or(([0.0; COUNT], 0.0), &variable)
            });
            for (k, term) in coefficients[..TERMS].iter_mut().enumerate() {
                *term = from_fn(|lane| lanes[lane].0.get(k).copied().unwrap_or(0.0));
            }
            *end = lanes.map(|lane| lane.1);
        }
    }
}
