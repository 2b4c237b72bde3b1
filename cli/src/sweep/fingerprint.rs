//! Tells one sweep from another, so that their rows are never joined or resumed as one.
//!
//! Users' files hold the hash, so what goes into it must never change. It takes only names and whole numbers, each on a line
//! of its own, and the length of each list. A later setting may be added only where it is not at its default.

use crate::given::Cell;
use crate::setup::Setup;
use crate::slots;
use routh::__private::erased::method_name;
use routh::Method;
use std::fmt::{self, Display, Write};

/// The FNV-1a hash, which unlike the standard library's is the same in every build.
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Of all that the cases share.
    pub fn of(setup: &Setup) -> Self {
        let (mut print, start, settings) = (Self(0xcbf2_9ce4_8422_2325), setup.start(), &setup.settings);
        print.add(start.kernels.table.name);
        print.add(&setup.scenario);
        print.add_numbers(start.params[..start.kernels.table.params.len()].iter().copied());
        print.add(setup.values.len());
        for &(target, value) in &setup.values {
            print.add(slots::slot(start.kernels.table, target).name);
            print.add(value.to_bits());
        }
        print.add_numbers([setup.until, settings.tolerance].into_iter());
        match settings.method {
            Method::Symplectic { step } => print.add(format_args!("symplectic {}", step.to_bits())),
            method => print.add(method_name(method)),
        }
        print.add(settings.seed);
        for limit in [settings.max_steps, settings.max_events] {
            print.add(limit.map_or(String::new(), |limit| limit.to_string()));
        }
        print.add(settings.controllers.len());
        print.add(settings.stop_at.len());
        settings.stop_at.iter().for_each(|name| print.add(name));
        print.add(settings.tables.len());
        for table in &settings.tables {
            print.add(&table.name);
            print.add_numbers(table.rows.iter().map(|row| row.0));
            print.add_numbers(table.rows.iter().map(|row| row.1));
        }
        print
    }

    fn add_numbers(&mut self, numbers: impl ExactSizeIterator<Item = f64>) {
        self.add(numbers.len());
        numbers.for_each(|number| self.add(number.to_bits()));
    }

    pub fn add(&mut self, part: impl Display) {
        _ = writeln!(self, "{part}");
    }

    pub fn add_case(&mut self, cells: &[Cell]) {
        for cell in cells {
            match cell {
                Cell::Value(value) => self.add(value.to_bits()),
                Cell::Seed(seed) => self.add(seed),
                Cell::Text(text) => self.add(text),
                Cell::Empty => self.add(""),
            }
        }
    }

    /// It starts with a letter, or a spreadsheet might take it for a number.
    pub fn text(&self) -> String {
        format!("s{:012x}", (self.0 >> 48 ^ self.0) & 0xffff_ffff_ffff)
    }
}

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Ok(())
    }
}
