//! A kernel as data. A long one that seldom runs is interpreted, since compiling it would take most of a build.

use crate::kernel::Inputs;
use crate::scalar::Scalar;

/// An instruction is five little-endian `u16`: the index of its operation, where its result goes, and three operands.
const INSTRUCTION_BYTES: usize = 10;

/// Straight-line code over a set of registers.
pub struct Tape {
    /// The operations that it uses.
    pub operations: &'static [Operation],
    /// The numbers that it uses.
    pub numbers: &'static [f64],
    /// The instructions.
    pub code: &'static [u8],
}

/// The first few take an index as their operand, and `Store` writes to the outputs. The rest are those of [`Scalar`].
#[derive(Clone, Copy)]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Operation {
    Number, Time, Y, Held, Prepared, Extra, Store,
    Copy, Neg, Add, Sub, Mul, Div, Square, Recip, Pivot, Magnitude,
    Sqrt, Powf, Exp, Ln, Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh,
    Select, Sign, Floor, Positive, Equals, Domain,
}

impl Tape {
    /// Evaluates it as the kernel that it stands for.
    #[inline]
    pub fn play<S: Scalar, const REGISTERS: usize>(&self, inputs: &Inputs<'_, S>, out: &mut [S]) {
        self.play_in(&mut [inputs.t; REGISTERS], inputs, out);
    }

    /// What one arm of a kernel that is rolled into loops has to do: each loop's number, and the bytes of its rows.
    ///
    /// A script begins with where each arm starts and where the last ends. An arm is a list of runs, each with its
    /// loop, its length and its rows. All but the rows are little-endian `u32`.
    #[inline]
    pub fn runs(script: &[u8], arm: usize) -> impl Iterator<Item = (usize, &[u8])> {
        let word = move |at: usize| script[at..].first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes) as usize);
        let (mut at, end) = if 4 * (arm + 1) < word(0) { (word(4 * arm), word(4 * arm + 4)) } else { (0, 0) };
        core::iter::from_fn(move || {
            (at < end).then(|| {
                let (pattern, rows) = (word(at), &script[at + 8..][..word(at + 4)]);
                at += 8 + rows.len();
                (pattern, rows)
            })
        })
    }

    #[inline(never)]
    fn play_in<S: Scalar>(&self, r: &mut [S], inputs: &Inputs<'_, S>, out: &mut [S]) {
        use Operation::*;
        for bytes in self.code.as_chunks::<INSTRUCTION_BYTES>().0 {
            let word = |index: usize| usize::from(u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]));
            let (result, a, b) = (word(1), word(2), word(3));
            r[result] = match self.operations[word(0)] {
                Number => S::constant(self.numbers[a]),
                Time => inputs.t,
                Y => inputs.y[a],
                Held => inputs.held[a],
                Prepared => inputs.prepared[a],
                Extra => inputs.extra[a],
                Store => {
                    out[result] = r[a];
                    continue;
                }
                Copy => r[a],
                Neg => -r[a],
                Add => r[a] + r[b],
                Sub => r[a] - r[b],
                Mul => r[a] * r[b],
                Div => r[a] / r[b],
                Square => r[a].square(),
                Recip => r[a].recip(),
                Pivot => r[a].pivot(r[b]),
                Magnitude => r[a].magnitude(),
                Sqrt => r[a].sqrt(),
                Powf => r[a].powf(r[b]),
                Exp => r[a].exp(),
                Ln => r[a].ln(),
                Sin => r[a].sin_cos().0,
                Cos => r[a].sin_cos().1,
                Tan => r[a].tan(),
                Asin => r[a].asin(),
                Acos => r[a].acos(),
                Atan => r[a].atan(),
                Atan2 => r[a].atan2(r[b]),
                Sinh => r[a].sinh(),
                Cosh => r[a].cosh(),
                Tanh => r[a].tanh(),
                Select => r[a].select(r[b], r[word(4)]),
                Sign => r[a].sign(),
                Floor => r[a].floor(),
                Positive => r[a].positive(),
                Equals => r[a].equals(r[b]),
                Domain => r[a].domain(),
            };
        }
    }
}
