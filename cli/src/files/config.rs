//! A scenario as a TOML or JSON file. Each value is checked as it is read, so the format's own reader gives the line.

use super::values::{Reading, Scalar, Section, Values};
use super::{mistake, read_text};
use crate::catalogue::{Entry, unknown};
use crate::exit::Trouble;
use crate::slots::{self, Target};
use routh::__private::erased::InputTable;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

/// The version of the format. A file that gives none is of version 1.
const VERSION: f64 = 1.0;

const KEYS: [&str; 17] = [
    "version",
    "model",
    "scenario",
    "name",
    "description",
    "params",
    "start",
    "inputs",
    "seed",
    "until",
    "every",
    "tolerance",
    "method",
    "stop_at",
    "max_steps",
    "max_events",
    "controllers",
];

/// A saved run is a config with these keys too. Its `format` tells it from one in which they are slips.
const RESULTS: [&str; 9] = ["format", "routh", "end", "events", "energy", "stopped", "failure", "columns", "samples"];
const SAVED_RUN: &str = "routh-run";

#[derive(Default)]
pub struct Config {
    /// The one that it changes.
    pub scenario: Option<String>,
    pub values: Vec<(Target, f64)>,
    pub inputs: Option<Vec<InputTable>>,
    pub seed: Option<u64>,
    pub until: Option<f64>,
    pub every: Option<f64>,
    pub tolerance: Option<f64>,
    pub method: Option<routh::Method>,
    pub stop_at: Vec<String>,
    pub max_steps: Option<usize>,
    pub max_events: Option<usize>,
    /// How many controllers act beside its inputs. Their code is the scenario's.
    pub controllers: usize,
}

impl Config {
    /// `start` is the earliest time at which the run may end.
    pub fn read(path: &Path, entry: &Entry, start: f64) -> Result<Self, Trouble> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("toml") => {
                let text = read_text(path)?;
                toml::Deserializer::parse(&text)
                    .and_then(|reader| reader.deserialize_map(Whole(entry, start, false)))
                    .map_err(|error| {
                        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start).min(text.len())];
                        mistake(
                            path,
                            1 + before.iter().filter(|&&byte| byte == b'\n').count(),
                            error.message().trim_end(),
                        )
                    })
            }
            Some("json") => {
                let text = read_text(path)?;
                let keys = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(&text);
                // A saved run that was cut short is told so, and not that its first key is unknown.
                let is_saved = keys.map_or(true, |keys| keys.contains_key("format"));
                let mut reader = serde_json::Deserializer::from_str(&text);
                reader
                    .deserialize_map(Whole(entry, start, is_saved))
                    .and_then(|config| reader.end().map(|()| config))
                    .map_err(|error| {
                        let (message, place) =
                            (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
                        mistake(path, error.line().max(1), message.trim_end_matches(&place))
                    })
            }
            _ => Err(Trouble::Input(format!(
                "cannot read `{}`: its extension picks the format, which must be `.toml` or `.json`",
                path.display()
            ))),
        }
    }
}

/// The model, the earliest end, and whether this is a saved run.
struct Whole<'a>(&'a Entry, f64, bool);

impl<'de> Visitor<'de> for Whole<'_> {
    type Value = Config;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a scenario, with keys such as `params`, `start` and `until`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Config, A::Error> {
        let (Self(entry, start, is_saved), mut config, mut seen) = (self, Config::default(), Vec::new());
        let table = entry.kernels.table;
        let results = if is_saved { &RESULTS[..] } else { &[] };
        while let Some(key) =
            map.next_key_seed(Reading(|key: Scalar| known_key(entry, &key.to_string(), results, &seen)))?
        {
            seen.push(key);
            let mut number = |rule: &str, is_valid: &dyn Fn(f64) -> bool| {
                let check = |value: Scalar| {
                    value
                        .number()
                        .filter(|&own| is_valid(own))
                        .ok_or(format!("`{key}` is `{value}`, but it must be {rule}"))
                };
                map.next_value_seed(Reading(check)).map(Some)
            };
            match key {
                "until" => {
                    config.until =
                        number("a finite number, and not before the start", &|own| own.is_finite() && own >= start)?
                }
                "every" => config.every = number("a positive number", &|every| every > 0.0 && every.is_finite())?,
                "tolerance" => config.tolerance = number("from 1e-16 to 0.1", &|own| (1e-16..=0.1).contains(&own))?,
                "version" => _ = number("1; a later one takes a later routh", &|version| version == VERSION)?,
                "max_steps" => config.max_steps = number(WHOLE, &is_whole)?.map(|limit| limit as usize),
                "max_events" => config.max_events = number(WHOLE, &is_whole)?.map(|limit| limit as usize),
                "controllers" => config.controllers = number(WHOLE, &is_whole)?.unwrap_or_default() as usize,
                "stop_at" => config.stop_at = map.next_value()?,
                "format" => map.next_value_seed(Reading(|format: Scalar| match format.to_string() {
                    format if format == SAVED_RUN => Ok(()),
                    format => Err(format!("its `format` is `{format}`; only a config or a `{SAVED_RUN}` can be run")),
                }))?,
                _ if results.contains(&key) => _ = map.next_value::<IgnoredAny>()?,
                "seed" => {
                    config.seed = Some(map.next_value_seed(Reading(|seed: Scalar| {
                        crate::arguments::seed(&seed.to_string()).map_err(|hint| format!("`seed` is `{seed}`; {hint}"))
                    }))?)
                }
                "method" => {
                    config.method = Some(map.next_value_seed(Reading(|name: Scalar| {
                        crate::arguments::method(&name.to_string())
                            .map_err(|hint| format!("`method` is `{name}`; {hint}"))
                    }))?)
                }
                "model" => map.next_value_seed(Reading(|model: Scalar| match model.to_string() {
                    name if name == entry.name => Ok(()),
                    name => Err(format!("this is for the model `{name}`, not for `{}`", entry.name)),
                }))?,
                "scenario" => {
                    let known = |name: Scalar| {
                        entry.plan(Some(&name.to_string())).map(|plan| plan.name.clone()).map_err(Trouble::into_message)
                    };
                    config.scenario = Some(map.next_value_seed(Reading(known))?);
                }
                "params" => map.next_value_seed(Values::new(table, &mut Section::Params(&mut config.values)))?,
                "start" => map.next_value_seed(Values::new(table, &mut Section::Start(&mut config.values)))?,
                "inputs" => {
                    map.next_value_seed(Values::new(table, &mut Section::Inputs(config.inputs.insert(Vec::new()))))?
                }
                _ => _ = map.next_value::<String>()?,
            }
        }
        Ok(config)
    }
}

const WHOLE: &str = "a whole number from 0 up";

fn is_whole(number: f64) -> bool {
    number >= 0.0 && number.fract() == 0.0
}

fn known_key(entry: &Entry, key: &str, results: &[&'static str], seen: &[&str]) -> Result<&'static str, String> {
    match (
        KEYS.into_iter()
            .chain(results.iter().copied())
            .find(|&known| known == key || (known, key) == ("until", "horizon")),
        slots::target(entry.kernels.table, key),
    ) {
        (Some(key), _) if seen.contains(&key) => Err(format!("`{key}` is given twice; keep one")),
        (Some(key), _) => Ok(key),
        (None, Ok((Target::Param(_), _))) => Err(format!("`{key}` belongs under `params`")),
        (None, Ok(_)) => Err(format!("`{key}` belongs under `start`")),
        (None, Err(_)) => Err(unknown("key", key, KEYS.into_iter())),
    }
}
