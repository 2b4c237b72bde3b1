//! Pictures and files of any routh run: a replay page, plots, an animation and tables.
//!
//! ```
//! routh::model! {
//!     pub model Ball {
//!         coord y = 1;
//!         kinetic der(y)^2 / 2;
//!         potential 9.81 * y;
//!         impact floor: y >= 0 { restitution: 0.8 }
//!         draw disc(0.05) { at: [0, y], color: "orange" }
//!     }
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let run = routh::Simulation::new(&Ball::default()).run(3.0)?;
//! routh_report::save(&run, "ball.html")?;
//! routh_report::Report::new(&run).plot(["y", "der(y)"]).save("ball.svg")?;
//! # Ok(())
//! # }
//! ```
//!
//! The extension picks the format.
//!
//! | Extension | File |
//! |---|---|
//! | `.html` | The replay page: the scene, plots, events, params and equations. It needs no network. |
//! | `.svg`, `.png` | Plots against time. |
//! | `.gif` | The scene, animated. |
//! | `.csv`, `.npy` | Samples at even times. |
//! | `.json` | The samples, the events, the ledger, and all that it takes to repeat the run. |

mod channels;
mod descent;
mod destination;
mod image;
mod markup;
mod mathml;
mod page;
mod picture;
mod report;
mod scene;
mod subject;
mod survey;
mod sweep;
mod tables;

pub use report::{Report, save};
pub use scene::Scene;

/// What routh's command line calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::channels::check_names;
    pub use crate::descent::{Curve, Descent, Iterate};
    pub use crate::destination::{Destination, Format, abandon_drafts};
    pub use crate::mathml::equations as mathml;
    pub use crate::picture::{Bounds, Mark, Painter, Point, Stroke};
    pub use crate::scene::Staging;
    pub use crate::subject::Subject;
    pub use crate::sweep::{Field, Sweep};
    pub use crate::tables::{Sampling, inert, write_outcome};
}
