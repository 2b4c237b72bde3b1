//! The trait that joins a generated model to the runtime.

use crate::kernel::{Buffer, Kernel};
use crate::table::Table;
use core::fmt::{self, Debug, Display};

/// A type declared by [`model!`](crate::model), which is the only way to implement this trait.
pub trait Model: Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The time, coordinates, velocities, states and inputs.
    type State: Copy + Debug + PartialEq + Send + Sync + 'static;
    /// One field for each `output`.
    type Outputs: Copy + Debug + PartialEq + Send + Sync + 'static;

    #[doc(hidden)]
    const TABLE: &'static Table;
    #[doc(hidden)]
    const DERIVED: Equations;
    /// The source of the kernels, unformatted. Empty lines part a comment on them all, and then each kernel with its own.
    #[doc(hidden)]
    const LISTING: &'static str;

    /// Room for the params.
    #[doc(hidden)]
    type ParamBuffer: Buffer;
    /// Room for the prepared values.
    #[doc(hidden)]
    type PreparedBuffer: Buffer;
    /// Room for the variables, the ramps, the switches and the thresholds.
    #[doc(hidden)]
    type VariableBuffer: Buffer;
    /// Room for the flow.
    #[doc(hidden)]
    type FlowBuffer: Buffer;
    /// Room for the mass matrix.
    #[doc(hidden)]
    type MassBuffer: Buffer;
    /// Room for the rows.
    #[doc(hidden)]
    type RowBuffer: Buffer;
    /// Room for the energies, the gauges' values, the rules, the outputs, or the outputs' arguments.
    #[doc(hidden)]
    type SpareBuffer: Buffer;
    /// Room for the numbers that the linkages are solved in.
    #[doc(hidden)]
    type LinkageBuffer: Buffer;
    /// Room for their orders of elimination.
    #[doc(hidden)]
    type SequenceBuffer: Buffer<usize>;

    /// The prepared values. `extra` holds the params.
    #[doc(hidden)]
    type Prepare: Kernel;
    /// The first of them, which are all that `Flow` and `Switches` read.
    #[doc(hidden)]
    type PrepareFlow: Kernel;
    /// The start value of each variable.
    #[doc(hidden)]
    type Start: Kernel;
    /// The truth of each requirement.
    #[doc(hidden)]
    type Require: Kernel;
    /// The dimensions of each shape.
    #[doc(hidden)]
    type Shapes: Kernel;
    /// The value of each switch, worked out afresh, then for each constraint the pivot under which it is redundant.
    #[doc(hidden)]
    type Switches: Kernel;
    /// For each surface and then each `collide`, whether it applies, its restitution and its friction; then for each switch 2 if
    /// it acts on the motion, 1 if only events need it, and else 0.
    #[doc(hidden)]
    type Rules: Kernel;
    /// The rate of each moving variable, then the powers.
    #[doc(hidden)]
    type Flow: Kernel;
    /// If the flow has a series: the flow, and from the next whole set on the values that the recurrence keeps.
    #[doc(hidden)]
    type Origin: Kernel;
    /// Row k of the series. `y` is the row before, and `held` the origin. `extra` holds the unit of time over k, the coefficient
    /// of the time, k and 1/k, and then the histories.
    #[doc(hidden)]
    type Recurrence: Kernel;
    /// The flow with only the diagonal of the mass matrix, whose rounding is that of the forces.
    #[doc(hidden)]
    type Noise: Kernel;
    /// Unless there are constraints, the flow with the momenta in place of the velocities, and their rates in place of the
    /// accelerations.
    #[doc(hidden)]
    type Canonical: Kernel;
    /// The lower triangle of each block of the mass matrix, by rows.
    #[doc(hidden)]
    type Mass: Kernel;
    /// The generalized forces that give the accelerations in `extra`.
    #[doc(hidden)]
    type Inverse: Kernel;
    /// For each constraint its value if it is holonomic, its drift, its weight ρ, and its gradient.
    #[doc(hidden)]
    type Constraints: Kernel;
    /// For each constraint that value, and its rate.
    #[doc(hidden)]
    type Residuals: Kernel;
    /// If there are constraints, what they and the contacts must exert to give the accelerations in `extra`.
    #[doc(hidden)]
    type Resultants: Kernel;
    /// The kinetic, potential and total energy, then each labelled store.
    #[doc(hidden)]
    type Energies: Kernel;
    /// The outputs. `extra` holds the accelerations, then each surface's reaction, then each constraint's.
    #[doc(hidden)]
    type Observe: Kernel;
    /// The values of one group of gauges, each at its gauge's index.
    #[doc(hidden)]
    type Values: Kernel;
    /// The values of all the gauges.
    #[doc(hidden)]
    type Ranges: Kernel;
    /// The rows of one group of gauges.
    #[doc(hidden)]
    type Rows: Kernel;
    /// If any switch can slide, for each switch: its argument's rate, that rate with no accelerations, and the rate of that.
    /// `extra` holds the accelerations.
    #[doc(hidden)]
    type Rates: Kernel;
    /// For each term, a number that is finite if the term and its derivatives are.
    #[doc(hidden)]
    type Terms: Kernel;
    /// The period of each `every`.
    #[doc(hidden)]
    type Periods: Kernel;
    /// For each handler, whether its mode and its `if`s hold, and whether its condition does.
    #[doc(hidden)]
    type Conditions: Kernel;
    /// The argument of the comparison `group`, and its first two rates. `extra` holds the accelerations, and then the
    /// value of each comparison that the argument reads.
    #[doc(hidden)]
    type Trends: Kernel;
    /// Whether the body of the handler `group` stops the run, then what it assigns. `extra` holds its comparisons, its
    /// draws and what it recalls.
    #[doc(hidden)]
    type Bodies: Kernel;
    /// The numbers of each figure. `extra` is as for the outputs.
    #[doc(hidden)]
    type Figures: Kernel;

    #[doc(hidden)]
    fn write_params(model: &Self, params: &mut [f64]);
    #[doc(hidden)]
    fn read_params(params: &[f64]) -> Self;
    /// Returns the time.
    #[doc(hidden)]
    fn write_state(state: &Self::State, variables: &mut [f64]) -> f64;
    #[doc(hidden)]
    fn read_state(t: f64, variables: &[f64]) -> Self::State;
    #[doc(hidden)]
    fn read_outputs(outputs: &[f64]) -> Self::Outputs;
}

/// The energy of a state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Energy {
    /// T, the sum of the `kinetic` terms and of the bodies' kinetic energies.
    pub kinetic: f64,
    /// V, the sum of the `potential` terms and of gravity.
    pub potential: f64,
    total: f64,
}

impl Energy {
    pub(crate) fn from_kernel(out: &[f64]) -> Self {
        Self { kinetic: out[0], potential: out[1], total: out[2] }
    }

    /// q̇·∂L/∂q̇ − L. This is T + V when T is quadratic in the velocities and V is free of them.
    pub fn total(&self) -> f64 {
        self.total
    }
}

/// The equations that the macro derived for a model. They display as their text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Equations {
    /// The equations of motion, constraints, flows, impacts and events, in the model's own names and one to a line.
    pub text: &'static str,
    /// The same as LaTeX, for the body of a document that uses the package `amsmath`.
    pub latex: &'static str,
}

impl Equations {
    #[doc(hidden)]
    pub const fn new(text: &'static str, latex: &'static str) -> Self {
        Self { text, latex }
    }
}

impl Display for Equations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}
