//! A model's kernels as function pointers. This is all that a run compiles for each model.

use super::cruise::{SailKernel, Voyage};
use super::integrator::{Expand, Hop, HopKernel, LANES, keep_apart};
use super::volley::{Volley, VolleyKernel};
use crate::Model;
use crate::cpu::{Cpu, fastest};
use crate::kernel::{Function, Inputs, Kernel, evaluate};
use crate::scalar::{Ball, Scalar, Series};
use crate::table::Table;
use core::marker::PhantomData;

/// A model with its type erased. [`Model`] says what each kernel writes.
#[derive(Clone, Copy)]
pub struct Kernels {
    /// The model's sizes and names.
    pub table: &'static Table,
    pub(super) prepare: Function<f64>,
    pub(super) start: Function<f64>,
    pub(super) require: Function<f64>,
    pub(super) shapes: Function<f64>,
    pub(super) switches: Function<f64>,
    pub(super) rules: Function<f64>,
    pub(super) flow: Function<f64>,
    pub(super) origin: Function<f64>,
    pub(super) expand: Function<f64>,
    pub(super) hop: Option<HopKernel>,
    pub(super) sail: Option<SailKernel>,
    pub(super) sail_again: Option<SailKernel>,
    pub(super) volley: Option<VolleyKernel>,
    pub(super) noise: Function<Ball>,
    pub(super) mass: Function<f64>,
    pub(super) constraints: Function<f64>,
    pub(super) residuals: Function<Ball>,
    pub(super) resultants: Function<f64>,
    pub(super) energies: Function<f64>,
    pub(super) observe: Function<f64>,
    pub(super) values: Function<f64>,
    pub(super) balls: Function<Ball>,
    pub(super) ranges: Function<Ball>,
    pub(super) series: Function<Series>,
    pub(super) rows: Function<f64>,
    pub(super) rates: Function<f64>,
    pub(super) terms: Function<f64>,
    pub(super) periods: Function<f64>,
    pub(super) conditions: Function<f64>,
    pub(super) trends: Function<Ball>,
    pub(super) bodies: Function<f64>,
    pub(super) figures: Function<f64>,
}

impl Kernels {
    /// The kernels of `M`.
    pub fn of<M: Model>() -> Self {
        Self {
            table: M::TABLE,
            prepare: evaluate::<M::Prepare, f64>,
            start: evaluate::<M::Start, f64>,
            require: evaluate::<M::Require, f64>,
            shapes: evaluate::<M::Shapes, f64>,
            switches: evaluate::<M::Switches, f64>,
            rules: evaluate::<M::Rules, f64>,
            flow: fastest::<StageFlow<M>>(),
            origin: fastest::<M::Origin>(),
            expand: fastest::<Expand<M, false>>(),
            hop: Hop::kernel::<M>(),
            sail: Voyage::kernel::<M, true>(),
            sail_again: Voyage::kernel::<M, false>(),
            volley: Volley::kernel::<M>(),
            noise: evaluate::<M::Noise, Ball>,
            mass: evaluate::<M::Mass, f64>,
            constraints: evaluate::<M::Constraints, f64>,
            residuals: evaluate::<M::Residuals, Ball>,
            resultants: evaluate::<M::Resultants, f64>,
            energies: evaluate::<M::Energies, f64>,
            observe: evaluate::<M::Observe, f64>,
            values: evaluate::<M::Values, f64>,
            balls: evaluate::<M::Values, Ball>,
            ranges: evaluate::<M::Ranges, Ball>,
            series: evaluate::<M::Values, Series>,
            rows: evaluate::<M::Rows, f64>,
            rates: evaluate::<M::Rates, f64>,
            terms: evaluate::<M::Terms, f64>,
            periods: evaluate::<M::Periods, f64>,
            conditions: evaluate::<M::Conditions, f64>,
            trends: evaluate::<M::Trends, Ball>,
            bodies: evaluate::<M::Bodies, f64>,
            figures: evaluate::<M::Figures, f64>,
        }
    }
}

/// The flow, for the integrator. That writes the variables of a small system one by one, and a load that spans two
/// such stores would wait until everything before them is done.
struct StageFlow<M>(PhantomData<M>);

impl<M: Model> Kernel for StageFlow<M> {
    #[inline(always)]
    fn eval<S: Scalar, C: Cpu>(inputs: &Inputs<'_, S>, out: &mut [S]) {
        let (mut small, mut inputs) = ([inputs.t; LANES], *inputs);
        if M::TABLE.moving <= LANES {
            for (copy, value) in small.iter_mut().zip(&inputs.y[..M::TABLE.moving]) {
                *copy = *value;
                keep_apart();
            }
            inputs.y = &small;
        }
        M::Flow::eval::<S, C>(&inputs, out);
    }
}
