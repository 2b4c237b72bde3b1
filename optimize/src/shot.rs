//! A simulation that is given [`Number`]s.

use crate::tape::Slope;
use crate::{Error, Number, Trajectory};
use routh::__private::erased::{
    Direction, InputTable, JetKernels, Kernels, Record, Seed, Sensitivity, Settings, Start, simulate, start_values,
};
use routh::__private::{Buffer, SlotKind, nearest};
use routh::{Model, Simulation};
use std::collections::BTreeMap;
use std::fmt::{self, Debug};

/// A [`Simulation`] whose params, start and inputs may be [`Number`]s, so that all that is read from its run is one too.
///
/// ```
/// use routh_optimize::{Problem, Shot};
///
/// routh::model! {
///     pub model Ball {
///         param e = 0.8;
///         coord y = 1;
///         kinetic der(y)^2 / 2;
///         potential 10 * y;
///         impact floor: y >= 0 { restitution: e }
///     }
/// }
///
/// // The restitution that puts the second bounce at t = 1.
/// let mut problem = Problem::new();
/// let e = problem.variable("e", 0.5, 0.1..=1.0);
/// let simulation = routh::Simulation::new(&Ball::default());
/// let solution = problem.solve(|trial| {
///     let run = Shot::new(&simulation).set("e", trial[e]).run(1.5)?;
///     trial.equal(run.event("floor", 1)?.time()?, 1.0);
///     Ok(())
/// })?;
/// assert!((solution[e] - (5f64.sqrt() - 1.0) / 2.0).abs() < 1e-8);
/// # Ok::<(), routh_optimize::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a shot does nothing until it is run"]
pub struct Shot {
    pub(crate) kernels: Kernels,
    jets: JetKernels,
    pub(crate) params: Vec<f64>,
    /// The time and the variables, unless the start is the model's own.
    pub(crate) start: Option<(f64, Vec<f64>)>,
    pub(crate) settings: Settings,
    given: Vec<(Seed, Number)>,
    /// The first name that was refused.
    mistake: Option<Error>,
}

impl Shot {
    /// A shot with all of a simulation's params, start and settings. One with a Rust controller has no derivatives.
    pub fn new<M: Model>(simulation: &Simulation<M>) -> Self {
        let (model, start, settings) = simulation.parts();
        let (mut params, mut variables) = (M::ParamBuffer::ZERO, M::VariableBuffer::ZERO);
        M::write_params(model, params.as_mut());
        let t = start.map(|start| M::write_state(start, variables.as_mut()));
        Self {
            kernels: Kernels::of::<M>(),
            jets: JetKernels::of::<M>(),
            params: params.as_ref().to_vec(),
            start: t.map(|t| (t, variables.as_ref()[..M::TABLE.variables.len()].to_vec())),
            settings: settings.clone(),
            given: Vec::new(),
            mistake: None,
        }
    }

    /// Sets a param, a start value or the start time `t`, spelled as in the model. An unknown name fails the run.
    ///
    /// The model's own start values follow the params that they are declared with, but a state that the simulation was given stays.
    pub fn set(mut self, name: &str, value: impl Into<Number>) -> Self {
        match self.seed(name) {
            Ok(seed) => {
                self.given.retain(|earlier| earlier.0 != seed);
                self.given.push((seed, value.into()));
            }
            Err(mistake) => self.mistake = self.mistake.or(Some(Error::new(mistake))),
        }
        self
    }

    /// That of the simulation, before any `set`.
    pub(crate) fn start_time(&self) -> f64 {
        self.start.as_ref().map_or(0.0, |start| start.0)
    }

    pub(crate) fn seed(&self, name: &str) -> Result<Seed, String> {
        let table = self.kernels.table;
        let slots = (0..).map(Seed::Param).zip(table.params).chain((0..).map(Seed::Variable).zip(table.variables));
        match slots.clone().find(|(_, slot)| slot.name == name) {
            Some((seed, slot)) if slot.kind == SlotKind::Number => Ok(seed),
            Some(_) => Err(format!("`{name}` is not a number; set it in the simulation")),
            None if name == "t" => Ok(Seed::Time),
            None => {
                let hint = nearest(name, slots.map(|(_, slot)| slot.name)).unwrap_or("t");
                Err(format!("unknown param or start value `{}`; did you mean `{hint}`?", name.escape_debug()))
            }
        }
    }

    /// As [`Simulation::input_table`], from rows of a time and a value. A bool's values are 0 and 1.
    ///
    /// The rows must be in order of time at every trial, so let the variables be the durations between them.
    pub fn input_table(
        mut self,
        input: impl Into<String>,
        rows: impl IntoIterator<Item = (impl Into<Number>, impl Into<Number>)>,
    ) -> Self {
        let (table, mut plain) = (self.settings.tables.len(), Vec::new());
        for (row, (time, value)) in rows.into_iter().enumerate() {
            let (time, value) = (time.into(), value.into());
            plain.push((time.value(), value.value()));
            self.given.extend([(Seed::RowTime { table, row }, time), (Seed::RowValue { table, row }, value)]);
        }
        self.settings.tables.push(InputTable::new(input, plain));
        self
    }

    /// Runs up to the time `until`.
    ///
    /// # Errors
    ///
    /// If a name is unknown, and as for [`Simulation::run`].
    pub fn run(self, until: impl Into<Number>) -> Result<Trajectory, Error> {
        let (until, (causes, directions)) = (until.into(), self.directions().into_iter().unzip());
        Ok(Trajectory { record: self.simulate(directions, until.value())?, causes, until })
    }

    /// Runs with these numbers set, and with the derivatives by each in turn.
    pub(crate) fn run_by(&self, numbers: impl Iterator<Item = (Seed, f64)>, until: f64) -> Result<Record, Error> {
        let (mut shot, mut directions) = (self.clone(), Vec::new());
        for (seed, value) in numbers {
            shot.given.push((seed, value.into()));
            directions.push(Direction { name: self.name(seed), seeds: vec![(seed, 1.0)] });
        }
        shot.simulate(directions, until)
    }

    fn simulate(mut self, mut directions: Vec<Direction>, until: f64) -> Result<Record, Error> {
        self.mistake.take().map_or(Ok(()), Err)?;
        for &(seed, number) in &self.given {
            if let Seed::Param(param) = seed {
                self.params[param] = number.value();
            }
        }
        let mut declared = vec![self.start.is_none(); self.kernels.table.variables.len()];
        let (mut t, mut variables) =
            self.start.take().unwrap_or_else(|| (0.0, start_values(self.kernels, &self.params)));
        for &(seed, number) in &self.given {
            match seed {
                Seed::Variable(variable) => (variables[variable], declared[variable]) = (number.value(), false),
                Seed::Time => t = number.value(),
                _ => {}
            }
        }
        if directions.is_empty() {
            // Rates in time are read with the derivatives, so there has to be one.
            directions.push(Direction { name: "t".into(), seeds: vec![(Seed::Time, 0.0)] });
        }
        self.settings.sensitivity = Some(Sensitivity { kernels: self.jets, directions, declared, is_one_sided: true });
        let start = Start { kernels: self.kernels, params: &self.params, t, variables: &variables };
        let outcome = simulate(&start, until, &self.settings);
        outcome.complaint().map_or(Ok(()), |complaint| Err(Error::new(complaint)))?;
        Ok(outcome.record)
    }

    /// The numbers that the run is differentiated by: the problem's variables that reach it, or those given if they are fewer.
    fn directions(&self) -> Vec<(Number, Direction)> {
        let (mut by_variable, mut by_number) = (BTreeMap::<usize, Vec<_>>::new(), Vec::new());
        let (mut gradient, mut moves_rows) = (Vec::<Slope>::new(), false);
        for &(seed, number) in &self.given {
            gradient.clear();
            number.write_gradient(&mut gradient);
            gradient.iter().for_each(|slope| by_variable.entry(slope.variable).or_default().push((seed, slope.value)));
            if !gradient.is_empty() {
                by_number.push((number, vec![(seed, 1.0)]));
                // The two rows of a step have no derivative one by one.
                moves_rows |= matches!(seed, Seed::RowTime { .. });
            }
        }
        if moves_rows || by_variable.len() <= by_number.len() {
            by_number = by_variable.into_iter().map(|(variable, seeds)| (Number::variable(variable), seeds)).collect();
        }
        by_number.into_iter().map(|(cause, seeds)| (cause, Direction { name: self.name(seeds[0].0), seeds })).collect()
    }

    fn name(&self, seed: Seed) -> String {
        let table = self.kernels.table;
        match seed {
            Seed::Param(param) => table.params[param].name.into(),
            Seed::Variable(variable) => table.variables[variable].name.into(),
            Seed::Time => "t".into(),
            Seed::RowTime { table, row } | Seed::RowValue { table, row } => {
                format!("row {row} of {}", self.settings.tables[table].name)
            }
        }
    }
}

impl Debug for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let given: Vec<_> = self.given.iter().map(|&(seed, number)| (self.name(seed), number)).collect();
        f.debug_struct("Shot").field("model", &self.kernels.table.name).field("given", &given).finish_non_exhaustive()
    }
}
