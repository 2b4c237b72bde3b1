//! The way in from Rust.

use crate::destination::{Destination, Format};
use crate::scene::{Scene, Staging};
use crate::subject::Subject;
use crate::tables::Sampling;
use routh::{Failure, Model, Run};
use std::fmt::{self, Debug};
use std::io;
use std::path::Path;

/// Writes a run, a failure, or a `Result` of either, to a file whose extension picks the format.
///
/// # Errors
///
/// As for [`Report::save`].
pub fn save<'a, M: Model>(run: impl Into<Report<'a, M>>, path: impl AsRef<Path>) -> io::Result<()> {
    Report::new(run).save(path)
}

/// A run, and the choices for its files.
#[derive(Clone)]
#[must_use = "a report writes nothing until it is saved"]
pub struct Report<'a, M: Model> {
    run: &'a Run<M>,
    failure: Option<String>,
    title: Option<String>,
    plotted: Vec<String>,
    every: Option<f64>,
    staging: Staging,
}

impl<'a, M: Model> Report<'a, M> {
    /// Of a reference to a [`Run`], to a [`Failure`], or to the `Result` of a simulation. The files of a failure go up to
    /// its time, and give its cause.
    pub fn new(run: impl Into<Self>) -> Self {
        run.into()
    }

    /// Sets the heading of the page and of the plots. By default it is the model's name.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Adds variables or outputs to plot, spelled as in the model, or entries of the ledger such as `energy.total`. With
    /// none, the first few that vary are plotted.
    pub fn plot(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.plotted.extend(names.into_iter().map(Into::into));
        self
    }

    /// Sets the time between the samples of `.csv`, `.json` and `.npy`. By default it is a thousandth of the time that the
    /// run was given.
    pub fn every(mut self, interval: f64) -> Self {
        self.every = Some(interval);
        self
    }

    /// Sets the view, the pace and the overlays.
    pub fn scene(mut self, scene: Scene<M>) -> Self {
        self.staging = scene.erase();
        self
    }

    /// Writes a file whose extension picks the format. An earlier file is replaced only by a whole new one.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. The kind is [`InvalidInput`](io::ErrorKind::InvalidInput) if the extension or a name
    /// to plot is unknown, the interval is unusable, or the run was made
    /// [`without_path`](routh::Simulation::without_path).
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let refuse = |cause: String| io::Error::new(io::ErrorKind::InvalidInput, cause);
        let (record, recipe) = (self.run.record(), self.run.recipe());
        let destination = Destination::check(path.as_ref(), &Format::ALL)?;
        if !recipe.settings.keeps_path {
            return Err(refuse("a run `without_path` has kept nothing to show".into()));
        }
        crate::channels::check_names(M::TABLE, &self.plotted).map_err(refuse)?;
        // An interval of the user's has only to suit the time that the run took.
        let until = if self.every.is_some() { record.end_time() } else { recipe.until };
        let sampling = Sampling::new(self.every, [recipe.t, until], M::TABLE);
        let subject = Subject {
            record,
            recipe,
            equations: M::DERIVED,
            staging: &self.staging,
            title: self.title.as_deref().unwrap_or(M::TABLE.kebab_name),
            scenario: "",
            failure: self.failure.as_deref(),
            plotted: &self.plotted,
            sampling: sampling.map_err(|problem| refuse(format!("the interval between samples is {problem}")))?,
            survey: Default::default(),
        };
        destination.write(|format, out| subject.write(format, out))
    }
}

impl<'a, M: Model> From<&'a Run<M>> for Report<'a, M> {
    fn from(run: &'a Run<M>) -> Self {
        Self { run, failure: None, title: None, plotted: Vec::new(), every: None, staging: Staging::default() }
    }
}

impl<'a, M: Model> From<&'a Failure<M>> for Report<'a, M> {
    fn from(failure: &'a Failure<M>) -> Self {
        Self { failure: Some(failure.to_string()), ..failure.run().into() }
    }
}

impl<'a, M: Model> From<&'a Result<Run<M>, Failure<M>>> for Report<'a, M> {
    fn from(result: &'a Result<Run<M>, Failure<M>>) -> Self {
        result.as_ref().map_or_else(Self::from, Self::from)
    }
}

impl<M: Model> Debug for Report<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("run", self.run).field("plotted", &self.plotted).finish_non_exhaustive()
    }
}
