//! Runs of clock ticks that meet nothing, in a loop that is compiled for the model.
//!
//! One bound on the gauges over a box of states stands for the search of many steps. The record keeps only the start of each
//! *leg* of some ticks, with its clocks and dice, and sails it again where it is read. The ticks are those that the driver
//! would take one by one, bit for bit.

mod lookout;
mod replay;
mod sail;

pub use lookout::{Lookout, Sight};
pub use sail::{Halt, SailKernel, Ticker, Voyage};

/// The most clocks and held values of a model that cruises.
const MOST_CLOCKS: usize = 4;
const MOST_HELD: usize = 64;

/// A longer leg takes less memory, and longer to read.
pub const LEG_TICKS: usize = 32;
