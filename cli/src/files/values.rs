//! The sections of a config: `params`, `start` and `inputs`.

use super::paths::{Node, Paths, name_at};
use super::scalar::{Any, Scalar, checked, visit_scalars};
use crate::slots::{self, Target};
use routh::__private::erased::InputTable;
use routh::__private::{Slot, Table};
use routh_tables::{MOST_VALUES, in_order, shown, squeezed};
use serde::de::{Error, Expected, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::collections::HashSet;
use std::fmt;

/// How the TOML reader passes on a date.
const DATE: &str = "$__toml_private_datetime";

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Params,
    Start,
    Inputs,
}

/// What the sections have given so far.
pub struct Found {
    table: &'static Table,
    pub paths: Paths,
    pub values: Vec<(Target, f64)>,
    pub inputs: Vec<InputTable>,
    /// Each name, and whether it is driven rather than set.
    given: HashSet<(Target, bool)>,
    input_rows: usize,
}

impl Found {
    pub fn new(table: &'static Table) -> Self {
        let paths = Paths::new(table);
        Self { table, paths, values: Vec::new(), inputs: Vec::new(), given: HashSet::new(), input_rows: 0 }
    }

    pub fn section(&mut self, section: Section) -> Any<Values<'_>> {
        Any(Values { found: self, section, path: String::new() })
    }
}

/// All that stands under one name of a section.
pub struct Values<'a> {
    found: &'a mut Found,
    section: Section,
    path: String,
}

impl Values<'_> {
    fn within(&mut self, path: String) -> Any<Values<'_>> {
        Any(Values { found: self.found, section: self.section, path })
    }

    /// The name as the model spells it, and what it stands for.
    fn node(&self, what: &str) -> Result<(String, Node), String> {
        let (name, table) = (name_at(&self.path), self.found.table);
        match self.found.paths.find(&name)? {
            Some((name, node)) => Ok((name.into(), node)),
            None if name.is_empty() => Err(format!("expected names with their values, but this is {what}")),
            None if self.section == Section::Inputs => Err(slots::no_input(table, &name)),
            None => Err(slots::no_target(table, &name)),
        }
    }

    /// Checks that this section may give it, and has not yet.
    fn claim(&mut self, target: Target) -> Result<&'static Slot, String> {
        let (table, is_driven) = (self.found.table, self.section == Section::Inputs);
        let slot @ Slot { name, .. } = slots::slot(table, target);
        match (self.section, target) {
            (Section::Inputs, _) if table.input_named(name).is_none() => Err(slots::no_input(table, name)),
            (Section::Start, Target::Param(_)) => Err(format!("`{name}` belongs under `params`")),
            (Section::Params, Target::Variable(_) | Target::Time) => Err(format!("`{name}` belongs under `start`")),
            _ if !self.found.given.insert((target, is_driven)) => Err(format!("`{name}` is given twice; keep one")),
            _ => Ok(slot),
        }
    }

    fn scalar(mut self, scalar: Scalar) -> Result<(), String> {
        let (name, node) = self.node(&format!("`{scalar}`"))?;
        let Node::Scalar(target) = node else { return Err(has_parts(&name, node)) };
        let slot = self.claim(target)?;
        if self.section == Section::Inputs {
            return Err(format!(
                "`{name}` takes rows of a time and a value, as in [[0, 1], [2, 3]]; a constant goes under `start`"
            ));
        }
        value_of(slot, &scalar).map(|value| self.found.values.push((target, value)))
    }

    fn rows<'de, A: SeqAccess<'de>>(mut self, target: Target, mut items: A) -> Result<(), A::Error> {
        let (slot, mut rows) = (self.claim(target).map_err(Error::custom)?, Vec::<(f64, f64)>::new());
        while let Some(row) =
            items.next_element_seed(Any(Row { slot, earliest: rows.last().map_or(f64::NEG_INFINITY, |row| row.0) }))?
        {
            rows.push(row);
            self.found.input_rows += 1;
            if self.found.input_rows > MOST_VALUES {
                return Err(Error::custom(format!("the inputs have more than {MOST_VALUES} rows, the limit")));
            }
        }
        if rows.is_empty() {
            return Err(Error::custom(format!("`{}` has no rows", slot.name)));
        }
        self.found.inputs.push(InputTable::new(slot.name, rows));
        Ok(())
    }

    fn entries<'de, A: SeqAccess<'de>>(mut self, name: &str, length: usize, mut items: A) -> Result<(), A::Error> {
        let mut given = 0;
        while given < length && items.next_element_seed(self.within(format!("{name}[{given}]")))?.is_some() {
            given += 1;
        }
        while given >= length && items.next_element::<IgnoredAny>()?.is_some() {
            given += 1;
        }
        (given == length)
            .then_some(())
            .ok_or_else(|| Error::custom(format!("`{name}` has {length} entries, but this gives {given}")))
    }
}

fn has_parts(name: &str, node: Node) -> String {
    match node {
        Node::Array(_) => format!("`{name}` is an array; give all its entries in brackets, or one by its index"),
        _ => format!("`{name}` has named fields; set each, as in `{name}.x = 1`"),
    }
}

fn value_of(slot: &Slot, scalar: &Scalar) -> Result<f64, String> {
    slots::parse_finite(slot, &scalar.0).map_err(|hint| format!("`{}` cannot be `{scalar}`: {hint}", slot.name))
}

impl<'de> Visitor<'de> for Values<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            f.write_str("names with their values")
        } else {
            write!(f, "a value of `{}`", shown(&name_at(&self.path)))
        }
    }

    visit_scalars!();

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let mut is_empty = true;
        while let Some(key) = map.next_key_seed(checked(|key| Ok(squeezed(&key.0))))? {
            if key == DATE {
                return Err(Error::custom(format!("expected {}, but this is a date", &self as &dyn Expected)));
            }
            let path = if self.path.is_empty() { key } else { format!("{}.{key}", self.path) };
            map.next_value_seed(self.within(path))?;
            is_empty = false;
        }
        if !is_empty || self.path.is_empty() || self.path.eq_ignore_ascii_case("der") {
            return Ok(());
        }
        self.node("a table").map(drop).map_err(Error::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        match self.node("an array").map_err(Error::custom)? {
            (name, Node::Array(length)) => self.entries(&name, length, items),
            (_, Node::Scalar(target)) if self.section == Section::Inputs => self.rows(target, items),
            (name, Node::Scalar(_)) => Err(Error::custom(format!("`{name}` is not an array"))),
            (name, node) => Err(Error::custom(has_parts(&name, node))),
        }
    }
}

/// A time, and the value of an input.
struct Row {
    slot: &'static Slot,
    earliest: f64,
}

impl Row {
    fn scalar(self, scalar: Scalar) -> Result<(f64, f64), String> {
        Err(format!("expected {}, but this is `{scalar}`", &self as &dyn Expected))
    }
}

impl<'de> Visitor<'de> for Row {
    type Value = (f64, f64);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a row of `{}`: a time and a value, as in [0.5, 1]", self.slot.name)
    }

    visit_scalars!();

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let time = items.next_element_seed(checked(|t| in_order(value_of(&slots::TIME, &t)?, self.earliest)))?;
        let row = time.map(|t| {
            Ok(items.next_element_seed(checked(|value| value_of(self.slot, &value)))?.map(|value| (t, value)))
        });
        match row.transpose()?.flatten() {
            Some(row) if items.next_element::<IgnoredAny>()?.is_none() => Ok(row),
            _ => Err(Error::custom(format!("expected {}", &self as &dyn Expected))),
        }
    }
}
