//! A scenario as a TOML or JSON file. Each value is checked as it is read, so the format's own reader gives the line.

use super::mistake;
use super::paths::Node;
use super::scalar::{Any, Scalar, checked, respelled, visit_scalars};
use super::values::{Found, Section};
use crate::arguments::{method, number, seed};
use crate::catalogue::{Entry, unknown};
use crate::exit::Trouble;
use crate::slots::Target;
use routh::__private::erased::InputTable;
use routh_tables::{Flaw, Limit, Names, read_text, squeezed};
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;
use std::path::Path;

/// The TOML reader holds up to 600 bytes for each byte of a file.
const TOML: Limit = Limit { mebibytes: 2, advice: "a TOML config; give long inputs by --inputs" };
const JSON: Limit = Limit { mebibytes: 256, advice: "a JSON config; save a run with a longer --every" };

/// More than a model has events.
const MOST_STOPS: usize = 100_000;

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
    /// Whether it has the `format` of a saved run.
    pub is_saved: bool,
}

pub struct ConfigFile<'a> {
    path: &'a Path,
    is_toml: bool,
    text: String,
}

impl<'a> ConfigFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Trouble> {
        let has_extension = |extension| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        if !has_extension("toml") && !has_extension("json") {
            return Err(Trouble::Input(format!(
                "cannot read `{}`: its extension picks the format, which must be `.toml` or `.json`",
                path.display()
            )));
        }
        let is_toml = has_extension("toml");
        let text = read_text(path, if is_toml { TOML } else { JSON }).map_err(Trouble::Input)?;
        Ok(Self { path, is_toml, text: respelled(&text) })
    }

    /// `start` is the earliest time at which the run may end.
    pub fn read(&self, entry: &Entry, start: f64) -> Result<Config, Trouble> {
        let read = |is_saved| {
            let whole = Whole { entry, start, is_saved };
            if self.is_toml { from_toml(&self.text, whole) } else { from_json(&self.text, whole) }
        };
        // The key `format` may come after the results, so only a first reading shows whether they are slips.
        let may_be_saved = !self.is_toml && self.text.contains("\"format\"");
        let config =
            read(may_be_saved).and_then(|own| if may_be_saved && !own.is_saved { read(false) } else { Ok(own) });
        config.map_err(|(line, cause)| mistake(self.path, line, cause))
    }
}

fn from_toml(text: &str, whole: Whole<'_>) -> Result<Config, Flaw> {
    let placed = |error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start).min(text.len())];
        (1 + before.iter().filter(|&&byte| byte == b'\n').count(), error.message().trim_end().to_owned())
    };
    let reader = toml::Deserializer::parse(text).map_err(|error| with_advice(text, placed(error)))?;
    reader.deserialize_any(whole).map_err(placed)
}

fn from_json(text: &str, whole: Whole<'_>) -> Result<Config, Flaw> {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.deserialize_any(whole).and_then(|config| reader.end().map(|()| config)).map_err(|error| {
        let (message, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
        let flaw = (error.line().max(1), message.trim_end_matches(&place).to_owned());
        if error.is_syntax() { with_advice(text, flaw) } else { flaw }
    })
}

/// The formats' own readers say what they expected, but not what a person is likely to have done.
fn with_advice(text: &str, (line, cause): Flaw) -> Flaw {
    let written = text.lines().nth(line - 1).unwrap_or_default();
    let is_parted = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit();
    let advice = match () {
        () if cause.contains("recurs") => "; arrays and tables are nested too deeply",
        () if written.contains(['“', '”', '„', '‘', '’']) => "; quotes must be straight ones",
        () if !written.contains('[') && written.as_bytes().windows(3).any(is_parted) => {
            "; write a number with a point and no comma"
        }
        () => "",
    };
    (line, cause + advice)
}

#[derive(Clone, Copy)]
struct Whole<'a> {
    entry: &'a Entry,
    /// The earliest end.
    start: f64,
    /// Whether this is a saved run.
    is_saved: bool,
}

impl Whole<'_> {
    fn scalar(self, scalar: Scalar) -> Result<Config, String> {
        Err(format!("expected {}, but this is `{scalar}`", &self as &dyn serde::de::Expected))
    }

    fn known_key(&self, typed: &str, found: &Found, seen: &[&str]) -> Result<&'static str, String> {
        let plain = squeezed(typed).to_lowercase();
        let plain = if plain == "horizon" { "until" } else { &plain };
        let mut keys = KEYS.into_iter().chain(RESULTS.into_iter().filter(|_| self.is_saved));
        match (keys.find(|&key| key == plain), found.paths.find(typed).ok().flatten()) {
            (Some(key), _) if seen.contains(&key) => Err(format!("`{key}` is given twice; keep one")),
            (Some(key), _) => Ok(key),
            (None, Some((name, Node::Scalar(Target::Param(_))))) => Err(format!("`{name}` belongs under `params`")),
            (None, Some((name, Node::Scalar(_)))) => Err(format!("`{name}` belongs under `start`")),
            (None, Some((name, _))) => Err(format!("`{name}` belongs under `params` or `start`")),
            (None, None) => Err(unknown("key", typed, KEYS.into_iter())),
        }
    }
}

impl<'de> Visitor<'de> for Whole<'_> {
    type Value = Config;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a scenario, with keys such as `params`, `start` and `until`")
    }

    visit_scalars!();

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Config, A::Error> {
        let (Self { entry, start, .. }, mut config, mut seen) = (self, Config::default(), Vec::new());
        let mut found = Found::new(entry.kernels.table);
        while let Some(key) = map.next_key_seed(checked(|key| self.known_key(&key.0, &found, &seen)))? {
            seen.push(key);
            let mut number = |rule: &str, is_valid: &dyn Fn(f64) -> bool| {
                let check = |value: Scalar| {
                    let valid = number(&value.0).ok().filter(|&own| is_valid(own));
                    valid.ok_or(format!("`{key}` is `{value}`, but it must be {rule}"))
                };
                map.next_value_seed(checked(check)).map(Some)
            };
            let refuse = |value: &Scalar, hint| format!("`{key}` is `{value}`; {hint}");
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
                "stop_at" => config.stop_at = map.next_value_seed(Any(Stops))?,
                "seed" => {
                    let check = |own: Scalar| seed(&own.0).map_err(|hint| refuse(&own, hint));
                    config.seed = Some(map.next_value_seed(checked(check))?);
                }
                "method" => {
                    let check = |own: Scalar| method(&own.0.to_lowercase()).map_err(|hint| refuse(&own, hint));
                    config.method = Some(map.next_value_seed(checked(check))?);
                }
                "format" => map.next_value_seed(checked(|format| match format.0 == SAVED_RUN {
                    true => Ok(()),
                    false => Err(refuse(&format, format!("only a config or a `{SAVED_RUN}` can be run"))),
                }))?,
                "model" => {
                    map.next_value_seed(checked(|name| match name.0.trim().eq_ignore_ascii_case(&entry.name) {
                        true => Ok(()),
                        false => Err(format!("this is for the model `{name}`, not for `{}`", entry.name)),
                    }))?
                }
                "scenario" => {
                    let names: Names<&str> = entry.plans.iter().map(|plan| (&plan.name, &*plan.name)).collect();
                    let plan = |name: Scalar| {
                        let exact = entry.plan(Some(&name.0)).map_err(Trouble::into_message);
                        exact.or_else(|_| {
                            entry.plan(names.find(&name.0)?.or(Some(&name.0))).map_err(Trouble::into_message)
                        })
                    };
                    config.scenario = Some(map.next_value_seed(checked(plan))?.name.clone());
                }
                "params" => map.next_value_seed(found.section(Section::Params))?,
                "start" => map.next_value_seed(found.section(Section::Start))?,
                "inputs" => map.next_value_seed(found.section(Section::Inputs))?,
                // It may be long, but is text: a table of this name would take in the keys that follow it.
                "name" | "description" => _ = map.next_value::<String>()?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        config.is_saved = seen.contains(&"format");
        Ok(Config { values: found.values, inputs: seen.contains(&"inputs").then_some(found.inputs), ..config })
    }
}

const WHOLE: &str = "a whole number from 0 up";

fn is_whole(number: f64) -> bool {
    number >= 0.0 && number.fract() == 0.0
}

/// The names of `stop_at`.
struct Stops;

impl Stops {
    fn scalar(self, name: Scalar) -> Result<Vec<String>, String> {
        Err(format!("`stop_at` takes a list of names, as in [\"{name}\"]"))
    }
}

impl<'de> Visitor<'de> for Stops {
    type Value = Vec<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of names")
    }

    visit_scalars!();

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<String>, A::Error> {
        let mut names = Vec::new();
        while let Some(name) = items.next_element_seed(checked(|name| Ok(name.0)))? {
            names.push(name);
            if names.len() > MOST_STOPS {
                return Err(Error::custom(format!("`stop_at` has more than {MOST_STOPS} names, the limit")));
            }
        }
        Ok(names)
    }
}
