//! What a run starts from: a scenario, then a config file, then the options.

use crate::arguments::Setting;
use crate::catalogue::Entry;
use crate::exit::{Trouble, note};
use crate::files::{ConfigFile, read_inputs};
use crate::scenario::ErasedEdit;
use crate::slots::{self, Target};
use clap::ArgMatches;
use routh::__private::erased::{InputTable, Kernels, Settings, Start, start_values};
use routh_tables::shown;
use std::path::PathBuf;

pub struct Setup {
    /// The model, and where its values come from.
    pub title: String,
    pub scenario: String,
    kernels: Kernels,
    edit: ErasedEdit,
    /// What the config and `--set` change.
    pub values: Vec<(Target, f64)>,
    beginning: Beginning,
    pub until: f64,
    pub every: Option<f64>,
    pub settings: Settings,
}

/// The params, and the state at the start.
pub struct Beginning {
    pub params: Vec<f64>,
    pub t: f64,
    pub variables: Vec<f64>,
}

impl Beginning {
    /// The params are set first, since the declared start values may use them.
    pub fn new(
        kernels: Kernels,
        params: &[f64],
        edit: &ErasedEdit,
        values: impl Iterator<Item = (Target, f64)> + Clone,
    ) -> Self {
        let mut params = params.to_vec();
        for (target, value) in values.clone() {
            if let Target::Param(param) = target {
                params[param] = value;
            }
        }
        let mut variables = start_values(kernels, &params);
        let mut t = edit(&mut variables);
        for (target, value) in values {
            match target {
                Target::Param(_) => {}
                Target::Variable(variable) => variables[variable] = value,
                Target::Time => t = value,
            }
        }
        Self { params, t, variables }
    }
}

impl Setup {
    /// With the options that `run` and `sweep` share.
    pub fn for_runs(entry: &Entry, arguments: &ArgMatches) -> Result<Self, Trouble> {
        let mut setup = Self::new(entry, arguments, None)?;
        if let Some(path) = arguments.get_one::<PathBuf>("inputs") {
            setup.drive_by(read_inputs(path, entry.kernels.table)?);
        }
        setup.until = arguments.get_one("until").copied().unwrap_or(setup.until);
        let settings = &mut setup.settings;
        settings.tolerance = arguments.get_one("tolerance").copied().unwrap_or(settings.tolerance);
        settings.max_steps = arguments.get_one("max-steps").copied().or(settings.max_steps);
        settings.max_events = arguments.get_one("max-events").copied().or(settings.max_events);
        let given = arguments.get_many::<Setting>("set").into_iter().flatten();
        given.for_each(|setting| setup.note_if_driven(&setting.name));
        Ok(setup)
    }

    /// Says so if a start value is that of an input whose table takes over at once.
    pub fn note_if_driven(&self, name: &str) {
        let starts_at_once = |table: &InputTable| table.rows.first().is_some_and(|row| row.0 <= self.beginning.t);
        if self.settings.tables.iter().any(|table| table.name == name && starts_at_once(table)) {
            note(format_args!(
                "A table drives `{name}` from the start, and overrides the value that is given. A --config with no \
                 scenario has no tables."
            ));
        }
    }

    /// `usual` is the scenario to take if the arguments name none, where that is not the model's first.
    pub fn new(entry: &Entry, arguments: &ArgMatches, usual: Option<&str>) -> Result<Self, Trouble> {
        let (kernels, path) = (entry.kernels, arguments.get_one::<PathBuf>("config"));
        let file = path.map(|path| ConfigFile::open(path)).transpose()?;
        let config = file.as_ref().map(|file| file.read(entry, f64::NEG_INFINITY)).transpose()?.unwrap_or_default();
        let named = arguments.get_one::<String>("scenario").or(config.scenario.as_ref()).map(String::as_str);
        let plan = if path.is_some() && named.is_none() { &entry.own } else { entry.plan(named.or(usual))? };

        let mut values = config.values;
        for Setting { name, value } in arguments.get_many("set").into_iter().flatten() {
            let (target, slot) = slots::target(kernels.table, name).map_err(Trouble::Input)?;
            let refuse = |hint| Trouble::Input(format!("cannot set `{name}` to `{}`: {hint}", shown(value)));
            values.push((target, slots::parse(slot, value).map_err(refuse)?));
        }
        let beginning = Beginning::new(kernels, &plan.params, &plan.start, values.iter().copied());
        let t = beginning.t;

        // Only now is the start known. Reading the file again gives the line.
        if let Some(file) = file.filter(|_| !matches!(arguments.try_get_one::<f64>("until"), Ok(Some(_))))
            && config.until.is_some_and(|until| until < t)
        {
            file.read(entry, t)?;
        }

        let origins = [
            Some(entry.name.clone()),
            (!plan.name.is_empty()).then(|| format!("scenario {}", plan.name)),
            path.map(|path| format!("config {}", path.display().to_string().escape_debug())),
        ];
        let mut setup = Self {
            title: origins.into_iter().flatten().collect::<Vec<_>>().join(", "),
            until: config.until.unwrap_or(plan.until),
            every: config.every.or(plan.every),
            settings: Settings {
                seed: arguments.get_one("seed").copied().or(config.seed).unwrap_or(plan.settings.seed),
                tolerance: config.tolerance.unwrap_or(plan.settings.tolerance),
                method: arguments.get_one("method").copied().or(config.method).unwrap_or(plan.settings.method),
                stop_at: config.stop_at,
                max_steps: config.max_steps,
                max_events: config.max_events,
                ..plan.settings.clone()
            },
            kernels,
            scenario: plan.name.clone(),
            edit: plan.start.clone(),
            values,
            beginning,
        };
        config.inputs.into_iter().for_each(|tables| setup.drive_by(tables));
        if config.controllers > 0 && !matches!(arguments.try_get_one::<PathBuf>("inputs"), Ok(Some(_))) {
            if config.controllers != plan.settings.controllers.len() {
                return Err(Trouble::Input(format!(
                    "the config has `controllers` = {}, but a file holds no Rust code; name the scenario that has them",
                    config.controllers
                )));
            }
            setup.settings.controllers.clone_from(&plan.settings.controllers);
        }
        Ok(setup)
    }

    /// Puts these tables in place of all that drove the inputs, controllers included.
    fn drive_by(&mut self, tables: Vec<InputTable>) {
        (self.settings.tables, self.settings.controllers) = (tables, Vec::new());
    }

    pub fn start(&self) -> Start<'_> {
        let Beginning { params, t, variables } = &self.beginning;
        Start { kernels: self.kernels, params, t: *t, variables }
    }

    /// As if `more` were given by further `--set`s.
    pub fn beginning_with(&self, more: impl Iterator<Item = (Target, f64)> + Clone) -> Beginning {
        Beginning::new(self.kernels, &self.beginning.params, &self.edit, self.values.iter().copied().chain(more))
    }
}
