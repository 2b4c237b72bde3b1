//! A dynamics compiler: write a system's energies and impact surfaces, and get its motion.
//!
//! ```
//! routh::model! {
//!     /// A ball dropped on a floor.
//!     pub model Ball {
//!         param m = 1;
//!         param g = 9.81;
//!         param e = 0.8;
//!         coord y = 1;
//!
//!         kinetic m * der(y)^2 / 2;
//!         potential m * g * y;
//!         impact floor: y >= 0 { restitution: e }
//!     }
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let run = routh::Simulation::new(&Ball::default()).run(5.0)?;
//! assert!(run.end().y.abs() < 1e-9); // the bounces have died out
//! routh::assert_energy_balanced!(run, 1e-9);
//! # Ok(())
//! # }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Declare a model | [`model!`]. Your own crate's `cargo doc` then shows its params, its state and its methods. |
//! | Run it | [`Simulation`], which gives a [`Run`] or a [`Failure`]. |
//! | Test its energy | [`assert_energy_conserved!`], [`assert_energy_never_rises!`], [`assert_energy_balanced!`] and the [`Ledger`]. |
//! | Step it in a game or a controller | [`Live`] |
//! | Make many runs at once | [`Ensemble`] |
//! | Differentiate a run | [`Simulation::sensitivity`] |
//! | Use a solver of your own | The model's own `rates`, `linearize`, `surfaces` and `impact`. |
//! | Save plots, a replay page or a table | The crate `routh-report`. |
//! | Fit params or optimize | The crate `routh-optimize`. |
//! | Give it a command line | The crate `routh-cli`. |
//!
//! The manual is the folder `docs/` of the repository. It begins with `tutorial.md`.
//!
//! # Features
//!
//! | Feature | What it adds |
//! |---|---|
//! | None | A model's own methods, in `no_std` with no allocator. |
//! | `alloc` | Runs. |
//! | `std`, a default | The system's maths library, and vector instructions that are chosen at run time. |
//! | `threads`, a default | An [`Ensemble`] uses all cores. |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod blow;
mod cpu;
mod direct;
mod error;
mod kernel;
mod linear;
mod linearization;
mod linkage;
mod math;
mod model;
mod scalar;
mod table;
mod tape;

pub use error::Error;
pub use linearization::Linearization;
pub use model::{Energy, Equations, Model};
pub use {approx, nalgebra};

#[cfg(feature = "alloc")]
mod assertions;
#[cfg(feature = "alloc")]
mod engine;
#[cfg(feature = "alloc")]
mod ensemble;
#[cfg(feature = "alloc")]
mod event;
#[cfg(feature = "alloc")]
mod failure;
#[cfg(feature = "alloc")]
mod ledger;
#[cfg(feature = "alloc")]
mod live;
#[cfg(feature = "alloc")]
mod method;
#[cfg(feature = "alloc")]
mod run;
#[cfg(feature = "alloc")]
mod simulation;

#[cfg(feature = "alloc")]
pub use {
    engine::InputRow,
    ensemble::Ensemble,
    event::{Event, EventKind},
    failure::{Cause, Failure},
    ledger::Ledger,
    live::{Events, EventsIter, Live},
    method::Method,
    run::Run,
    simulation::Simulation,
};

/// Declares models, and the `const` and `fn` items that they share.
///
/// `pub model Ball { … }` generates the struct `Ball`, whose fields are its params, the struct `BallState`, and the
/// module `ball_types` with their helper types. The statements are described in the manual's `language.md`.
#[macro_export]
macro_rules! model {
    ($($text:tt)*) => {
        $crate::__private::model! { $crate; $($text)* }
    };
}

/// What generated code and routh's own crates call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::cpu::Cpu;
    pub use crate::error::nearest;
    pub use crate::kernel::{Buffer, Inputs, Kernel, evaluate};
    pub use crate::linear::mass_by_columns;
    pub use crate::scalar::Scalar;
    pub use crate::table::*;
    pub use crate::tape::{Operation, Tape};
    pub use routh_macros::model;

    /// The allocation-free methods of a model.
    pub mod direct {
        pub use crate::direct::*;
    }

    /// A model, a run and a failure with the model's type erased.
    #[cfg(feature = "alloc")]
    pub mod erased {
        pub use crate::engine::{
            Case, Checkpoint, Controller, Differentiator, Direction, Entry, Fleet, Hold, InputTable, JetKernels,
            Kernels, Ongoing, Outcome, Quantity, Reader, Recipe, Record, Rounded, Seed, Sensitivity, Settings, Source,
            SpecialKernels, Start, Stop, Totals, When, edit_as, projected, simulate, simulate_all, start_values,
        };
        pub use crate::method::{PLAIN_METHODS, method_name, method_named};
    }

    /// The bodies of the assertion macros.
    #[cfg(feature = "alloc")]
    pub mod assertions {
        pub use crate::assertions::*;
    }
}
