//! A command line for any routh model: `list`, `run`, `sweep`, `join`, `optimize`, `play`, `equations` and `completions`.
//!
//! ```no_run
//! routh::model! {
//!     /// A ball dropped on a floor.
//!     pub model Ball {
//!         coord y = 1;
//!         kinetic der(y)^2 / 2;
//!         potential 9.81 * y;
//!         impact floor: y >= 0 { restitution: 0.8 }
//!     }
//! }
//!
//! fn main() {
//!     routh_cli::main::<Ball>()
//! }
//! ```
//!
//! [`Cli`] serves several models, and gives them [`Scenario`]s, [`Scene`]s and [`Game`]s. It also serves [`Optimization`]s.

mod arguments;
mod catalogue;
mod commands;
mod completions;
mod equations;
mod exit;
mod files;
mod found;
mod game;
mod given;
mod interrupt;
mod meter;
mod optimization;
mod optimize;
mod outputs;
mod play;
mod run;
mod scenario;
mod setup;
mod slots;
mod summary;
mod sweep;

pub use found::Found;
pub use game::{Game, Key};
pub use optimization::{Given, Optimization};
pub use routh_report::Scene;
pub use scenario::Scenario;

use catalogue::Catalogue;
use routh::Model;

/// Carries out the program's arguments on one model, and exits.
pub fn main<M: Model>() -> ! {
    Cli::new().model::<M>().main()
}

/// A command line over some models. Each goes by its struct's name in kebab-case.
#[derive(Default)]
#[must_use = "a command line does nothing until its `main` is called"]
pub struct Cli {
    catalogue: Catalogue,
}

impl Cli {
    /// A command line with no model yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a model. Until it has a scenario, it runs from its own values for 10 s.
    pub fn model<M: Model>(mut self) -> Self {
        self.catalogue.entry::<M>();
        self
    }

    /// Adds scenarios, and their model if that is new. A model's first scenario is its default.
    pub fn scenarios<M: Model>(mut self, scenarios: impl IntoIterator<Item = Scenario<M>>) -> Self {
        self.catalogue.entry::<M>().plans.extend(scenarios.into_iter().map(Scenario::erase));
        self
    }

    /// Sets the view, the pace and the overlays of a model's pictures and of its game, and adds the model if it is new.
    pub fn scene<M: Model>(mut self, scene: Scene<M>) -> Self {
        self.catalogue.entry::<M>().staging = scene.erase();
        self
    }

    /// Sets how a model is played, and adds the model if it is new.
    pub fn game<M: Model>(mut self, game: Game<M>) -> Self {
        self.catalogue.entry::<M>().game = Some(game.rules);
        self
    }

    /// Adds a problem for `optimize`.
    pub fn optimization(mut self, optimization: Optimization) -> Self {
        self.catalogue.optimizations.push(optimization);
        self
    }

    /// Carries out the program's arguments, and exits: with 0 when done, 1 if the run failed or no optimum was found, and 2 on
    /// bad usage or input. After Ctrl-C it writes what it has, and ends by that signal.
    pub fn main(self) -> ! {
        exit::finish(match arguments::grammar().try_get_matches() {
            Ok(arguments) => commands::carry_out(&self.catalogue, &arguments),
            Err(usage) if usage.use_stderr() => usage.exit(),
            Err(help) => exit::printed(help.print()),
        })
    }
}
