//! Tells one sweep from another, so that their rows are never joined or resumed as one.

use crate::given::Cell;
use crate::setup::Setup;
use std::fmt::{self, Display, Write};

/// The FNV-1a hash, which unlike the standard library's is the same in every build.
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Of all that the cases share.
    pub fn of(setup: &Setup) -> Self {
        let (mut print, start, settings) = (Self(0xcbf2_9ce4_8422_2325), setup.start(), &setup.settings);
        print.add(start.kernels.table.name);
        print.add(&setup.scenario);
        print.add(format_args!("{:?}", (start.params, &setup.values, setup.until)));
        print.add(format_args!("{:?}", (settings.tolerance, settings.method, settings.seed)));
        print.add(format_args!("{:?}", (settings.max_steps, settings.max_events, settings.controllers.len())));
        settings.tables.iter().for_each(|table| print.add(format_args!("{} {:?}", table.name, table.rows)));
        print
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
