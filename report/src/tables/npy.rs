//! NumPy's format, version 1.0, for one matrix of `f64`.

use std::io::{self, Write};

/// The magic string and the version. The length of the header follows, in two bytes.
const START: &[u8] = b"\x93NUMPY\x01\x00";

/// The numbers begin at a multiple of this.
const ALIGNMENT: usize = 64;

/// The numbers come row by row.
pub fn write_npy(
    [rows, columns]: [usize; 2],
    mut numbers: impl Iterator<Item = f64>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let before = START.len() + 2;
    let length = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;
    out.write_all(START)?;
    out.write_all(&(length as u16).to_le_bytes())?;
    writeln!(out, "{header:width$}", width = length - 1)?;
    numbers.try_for_each(|number| out.write_all(&number.to_le_bytes()))
}
