//! The sections of a config. Arrays and tables within them spell out names: `bird.x`, `q[2]`, `der(bird.x)`.

use crate::slots::{self, Target};
use routh::__private::erased::InputTable;
use routh::__private::{Slot, Table};
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt::{self, Display};

/// A number, a truth value or text, spelled as `--set` would take it.
pub struct Scalar(String);

impl Scalar {
    pub fn number(&self) -> Option<f64> {
        crate::arguments::number(&self.0).ok()
    }

    fn value_of(&self, slot: &Slot) -> Result<f64, String> {
        super::value_of(slot, &self.0)
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_debug().fmt(f)
    }
}

/// Makes a visitor pass each kind of scalar to its method `scalar`.
macro_rules! visit_scalars {
    () => {
        visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_f64: f64, visit_str: &str);
    };
    ($($method:ident: $kind:ty),+) => {$(
        fn $method<E: Error>(self, value: $kind) -> Result<Self::Value, E> {
            self.scalar(Scalar(value.to_string())).map_err(E::custom)
        }
    )+};
}

/// Reads a scalar through a check.
pub struct Reading<F>(pub F);

impl<T, F: FnOnce(Scalar) -> Result<T, String>> Reading<F> {
    fn scalar(self, scalar: Scalar) -> Result<T, String> {
        self.0(scalar)
    }
}

impl<'de, T, F: FnOnce(Scalar) -> Result<T, String>> Visitor<'de> for Reading<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value")
    }

    visit_scalars!();
}

impl<'de, T, F: FnOnce(Scalar) -> Result<T, String>> DeserializeSeed<'de> for Reading<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<T, D::Error> {
        reader.deserialize_any(self)
    }
}

/// Where the values of a section go.
pub enum Section<'a> {
    Params(&'a mut Vec<(Target, f64)>),
    Start(&'a mut Vec<(Target, f64)>),
    Inputs(&'a mut Vec<InputTable>),
}

/// All that stands under one name of a section.
pub struct Values<'a, 'b> {
    table: &'static Table,
    section: &'a mut Section<'b>,
    path: String,
}

impl<'a, 'b> Values<'a, 'b> {
    pub fn new(table: &'static Table, section: &'a mut Section<'b>) -> Self {
        Self { table, section, path: String::new() }
    }

    fn within(&mut self, path: String) -> Values<'_, 'b> {
        Values { table: self.table, section: self.section, path }
    }

    /// `der.q[0]` as in Rust, and `der(q)[0]`, are `der(q[0])`.
    fn name(&self, rest: &str) -> String {
        let path = format!("{}{rest}", self.path);
        path.strip_prefix("der.")
            .or(path.strip_prefix("der("))
            .map_or(path.clone(), |own| format!("der({})", own.replacen(')', "", 1)))
    }

    /// Whether any name of the model goes on from this one with `rest`.
    fn goes_on(&self, rest: &str) -> bool {
        let start = self.name(rest);
        self.table
            .params
            .iter()
            .chain(self.table.variables)
            .any(|slot| slot.name.starts_with(start.trim_end_matches(')')))
    }

    fn scalar(self, scalar: Scalar) -> Result<(), String> {
        let (name, table) = (self.name(""), self.table);
        if name.is_empty() {
            return Err(format!("expected names with their values, but this is `{scalar}`"));
        }
        if self.goes_on("[") {
            return Err(format!("`{name}` is an array; give all its entries in brackets, or one by its index"));
        }
        let (is_params, values) = match self.section {
            Section::Params(values) => (true, values),
            Section::Start(values) => (false, values),
            Section::Inputs(_) => {
                slots::input(table, &name)?;
                return Err(format!(
                    "`{name}` takes rows of a time and a value, as in [[0, 1], [2, 3]]; a constant goes under `start`"
                ));
            }
        };
        match slots::target(table, &name)? {
            (Target::Param(_), _) if !is_params => Err(format!("`{name}` belongs under `params`")),
            (Target::Variable(_) | Target::Time, _) if is_params => Err(format!("`{name}` belongs under `start`")),
            (target, _) if values.iter().any(|known| known.0 == target) => {
                Err(format!("`{name}` is given twice; keep one"))
            }
            (target, slot) => scalar.value_of(slot).map(|value| values.push((target, value))),
        }
    }

    fn rows<'de, A: SeqAccess<'de>>(
        name: String,
        slot: &Slot,
        mut items: A,
        tables: &mut Vec<InputTable>,
    ) -> Result<(), A::Error> {
        let mut rows: Vec<(f64, f64)> = Vec::new();
        while let Some(row) =
            items.next_element_seed(Row { slot, earliest: rows.last().map_or(f64::NEG_INFINITY, |row| row.0) })?
        {
            rows.push(row);
        }
        if rows.is_empty() || tables.iter().any(|table| table.name == name) {
            return Err(Error::custom(format!(
                "`{name}` {}",
                if rows.is_empty() { "has no rows" } else { "is given twice; keep one" }
            )));
        }
        tables.push(InputTable::new(name, rows));
        Ok(())
    }
}

impl<'de> Visitor<'de> for Values<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            f.write_str("names with their values")
        } else {
            write!(f, "a value of `{}`", self.name(""))
        }
    }

    visit_scalars!();

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let key: String = key.split_whitespace().collect();
            let path = if self.path.is_empty() { key } else { format!("{}.{key}", self.path) };
            map.next_value_seed(self.within(path))?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let name = self.name("");
        if !self.goes_on("[") || name.is_empty() {
            return match self.section {
                _ if name.is_empty() => Err(Error::custom("expected names with their values, but this is an array")),
                Section::Inputs(tables) => {
                    Self::rows(name.clone(), slots::input(self.table, &name).map_err(Error::custom)?, items, tables)
                }
                _ if self.goes_on(".") => {
                    Err(Error::custom(format!("`{name}` has named fields; set each, as in `{name}.x = 1`")))
                }
                _ => Err(Error::custom(
                    slots::target(self.table, &name)
                        .map_or_else(|unknown| unknown, |_| format!("`{name}` is not an array")),
                )),
            };
        }
        let length = (0..).take_while(|index| self.goes_on(&format!("[{index}]"))).count();
        let mut given = 0;
        while given < length && items.next_element_seed(self.within(format!("{}[{given}]", self.path)))?.is_some() {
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

impl<'de> DeserializeSeed<'de> for Values<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

/// A time, and the value of an input.
struct Row<'a> {
    slot: &'a Slot,
    earliest: f64,
}

impl<'de> Visitor<'de> for Row<'_> {
    type Value = (f64, f64);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a row of `{}`: a time and a value, as in [0.5, 1]", self.slot.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let time =
            items.next_element_seed(Reading(|t: Scalar| super::in_order(t.value_of(&slots::TIME)?, self.earliest)))?;
        let row = time.map(|t| {
            Ok(items.next_element_seed(Reading(|value: Scalar| value.value_of(self.slot)))?.map(|value| (t, value)))
        });
        match row.transpose()?.flatten() {
            Some(row) if items.next_element::<IgnoredAny>()?.is_none() => Ok(row),
            _ => Err(Error::custom(format!("expected {}", &self as &dyn serde::de::Expected))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Row<'_> {
    type Value = (f64, f64);

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_seq(self)
    }
}
