//! The description of a flow's Taylor series.

/// What the `Origin` and `Recurrence` kernels work with.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    /// For each product of two series, the places of its factors in a row.
    pub histories: &'static [[u16; 2]],
    /// The number of factors that are not rates.
    pub factors: usize,
    /// The number of values of order 0 that the recurrence reads.
    pub kept: usize,
    /// The degree of every motion, if that is a polynomial in time.
    pub degree: Option<usize>,
    /// What a series may know nothing of.
    pub hazard: Hazard,
}

/// How a flow can part from its series within a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// Only for good, so that it shows at the step's end.
    None,
    /// The length of a vector that passes through zero turns back, where its series goes on.
    Kink,
    /// An exponential or a high power can be flat at both ends of a step, and not between them.
    Pulse,
}
