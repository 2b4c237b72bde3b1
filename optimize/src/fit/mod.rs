//! Fits params and start values to measurements.

mod measurements;
mod regression;

use crate::problem::Declared;
use crate::{Error, Problem, Shot};
use measurements::Course;
use regression::{Regression, Sample, Series};
use routh::__private::erased::{InputTable, Quantity, Rounded};
use routh::nalgebra::DVector;
use routh::{InputRow, Model, Simulation};
use std::fmt::{self, Display};
use std::ops::{Index, RangeBounds};
use std::path::PathBuf;

/// A simulation, what may vary in it, and the measurements that it is to match by least squares.
///
/// ```
/// routh::model! {
///     pub model Decay {
///         param rate = 1;
///         state x = 1;
///         der(x) = -rate * x;
///     }
/// }
///
/// let fitted = routh_optimize::Fit::new(&routh::Simulation::new(&Decay::default()))
///     .vary("rate", 1.0, 0.0..)
///     .measured("x", [(1.0, 0.61), (2.0, 0.36), (3.0, 0.23), (4.0, 0.13)])
///     .solve()?;
/// assert!((fitted["rate"].value - 0.5).abs() < 3.0 * fitted["rate"].standard_error);
/// # Ok::<(), routh_optimize::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a fit does nothing until it is solved"]
pub struct Fit {
    shot: Shot,
    unknowns: Problem,
    courses: Vec<Course>,
    files: Vec<PathBuf>,
    columns: Vec<(String, String)>,
    noises: Vec<(String, f64)>,
}

/// What a fit has found for one param or start value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// As it is spelled in the model.
    pub name: String,
    /// The likeliest value.
    pub value: f64,
    /// It is infinite if the measurements do not determine the value, and zero if equal bounds do.
    pub standard_error: f64,
}

/// The end of a fit. `fitted["e"]` is the estimate of that name, and it displays as a list of them all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fitted {
    /// In the order in which they were named.
    pub estimates: Vec<Estimate>,
    /// For each thing that was measured, its name and the standard deviation of what the fit leaves of it.
    pub scatter: Vec<(String, f64)>,
}

impl Fit {
    /// A fit of a simulation, with all its params, start and settings.
    pub fn new<M: Model>(simulation: &Simulation<M>) -> Self {
        let (shot, unknowns) = (Shot::new(simulation), Problem::new());
        Self { shot, unknowns, courses: Vec::new(), files: Vec::new(), columns: Vec::new(), noises: Vec::new() }
    }

    /// Lets a param or a start value vary from a guess, within bounds such as `0.0..=1.0`, `0.0..` or `..`.
    pub fn vary(mut self, name: &str, guess: f64, bounds: impl RangeBounds<f64>) -> Self {
        self.unknowns.variable(name, guess, bounds);
        self
    }

    /// Adds the measurements of a CSV file, which has a column `t` and one for each variable or output. A column for an input
    /// drives that input. An empty cell is no measurement.
    pub fn csv(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    /// Reads the column with this header as a name of the model, or as `t`. Once anything but `t` is named so, columns that
    /// are not are passed over.
    pub fn column(mut self, header: &str, name: &str) -> Self {
        self.columns.push((header.into(), name.into()));
        self
    }

    /// Adds measurements of a variable or an output, as rows of a time and a value.
    pub fn measured(mut self, name: &str, rows: impl IntoIterator<Item = impl InputRow>) -> Self {
        self.courses.push((name.into(), InputTable::new(name, rows).rows.to_vec()));
        self
    }

    /// Gives the standard deviation of the measurements of one name. By default it is estimated from what the fit leaves.
    pub fn noise(mut self, name: &str, deviation: f64) -> Self {
        self.noises.push((name.into(), deviation));
        self
    }

    /// Seeks the values that make the measurements likeliest.
    ///
    /// # Errors
    ///
    /// If a name, a number or a file is not usable, if there are too few measurements, if the run from the guesses fails, or
    /// if the search does not settle.
    pub fn solve(&self) -> Result<Fitted, Error> {
        let mut regression = self.state().map_err(Error::new)?;
        let unknowns = &self.unknowns.variables;
        let guesses = unknowns.iter().map(|own| own.start.clamp(own.lower, own.upper));
        let solution = regression.solve(DVector::from_iterator(unknowns.len(), guesses))?;
        let estimate = |(j, own): (usize, &Declared)| Estimate {
            name: own.name.clone(),
            value: solution.values[j],
            standard_error: solution.standard_errors[j],
        };
        let names = regression.series.into_iter().map(|own| own.name);
        Ok(Fitted {
            estimates: unknowns.iter().enumerate().map(estimate).collect(),
            scatter: names.zip(solution.scatters.clone()).collect(),
        })
    }

    fn state(&self) -> Result<Regression, String> {
        let (mut shot, table, unknowns) = (self.shot.clone(), self.shot.kernels.table, &self.unknowns.variables);
        self.unknowns.check()?;
        let seeds = unknowns.iter().map(|own| shot.seed(&own.name)).collect::<Result<Vec<_>, _>>()?;
        let (mut courses, mut series, mut samples) = (self.courses.clone(), Vec::<Series>::new(), Vec::new());
        for path in &self.files {
            courses.extend(measurements::read(path, table, &self.columns)?);
        }
        for (name, mut rows) in courses {
            if let Some((t, value)) = rows.iter().find(|row| !(row.0 + row.1).is_finite()) {
                return Err(format!("`{name}` is measured as {value} at t = {t}, which is not finite"));
            }
            if table.input_named(&name).is_some() {
                rows.sort_by(|a, b| a.0.total_cmp(&b.0));
                let mut given = shot.settings.tables[self.shot.settings.tables.len()..].iter();
                if given.any(|own| own.name == name && *own.rows != *rows) {
                    return Err(format!(
                        "there are two courses of the input `{name}`, but all measurements are of one run"
                    ));
                }
                shot.settings.tables.push(InputTable::new(name, rows));
            } else if !rows.is_empty() {
                let index = series.iter().position(|own| own.name == name).unwrap_or(series.len());
                let quantity = Quantity::named(table, &name).map_err(|error| error.to_string())?;
                series.extend((index == series.len()).then_some(Series { name, quantity, noise: None }));
                samples.extend(rows.into_iter().map(|(t, value)| Sample { t, series: index, value }));
            }
        }
        for (name, deviation) in &self.noises {
            let own = series.iter_mut().find(|own| own.name == *name);
            own.ok_or(format!("`{name}` has a noise, but no measurements"))?.noise = Some(*deviation);
            if !(*deviation > 0.0 && deviation.is_finite()) {
                return Err(format!("the noise of `{name}` is {deviation}, but it must be positive and finite"));
            }
        }
        samples.sort_by(|a, b| a.t.total_cmp(&b.t));
        let free = unknowns.iter().filter(|own| own.lower < own.upper).count();
        let needed = free + series.iter().filter(|own| own.noise.is_none()).count();
        if unknowns.is_empty() {
            return Err("nothing is to be fitted; name a param or a start value in `vary`".into());
        }
        if samples.len() < needed.max(1) {
            return Err(format!(
                "there are {} measurements, but this fit needs at least {}",
                samples.len(),
                needed.max(1)
            ));
        }
        let start = shot.start_time();
        if samples[0].t < start && unknowns.iter().all(|own| own.name != "t") {
            return Err(format!(
                "a measurement is at t = {}, before the start at t = {}",
                Rounded(samples[0].t),
                Rounded(start)
            ));
        }
        shot.settings.keeps_path = true;
        Ok(Regression {
            shot,
            seeds,
            bounds: unknowns.iter().map(|own| [own.lower, own.upper]).collect(),
            series,
            samples,
        })
    }
}

impl Index<&str> for Fitted {
    type Output = Estimate;

    /// # Panics
    ///
    /// If nothing of this name has varied.
    #[track_caller]
    fn index(&self, name: &str) -> &Estimate {
        self.estimates.iter().find(|own| own.name == name).unwrap_or_else(|| panic!("`{name}` was not named in `vary`"))
    }
}

impl Display for Fitted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.estimates
            .iter()
            .try_for_each(|own| writeln!(f, "{} = {} ± {:.1e}", own.name, Rounded(own.value), own.standard_error))
    }
}
