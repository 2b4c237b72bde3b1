//! Writes a kernel as a tape for the runtime to interpret, which costs the Rust compiler next to nothing.

use super::forms::{Form, SLICES};
use super::literal;
use super::plan::{Piece, Step};
use crate::graph::{Expr, Graph};
use proc_macro2::Literal;
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Tape {
    operations: Vec<&'static str>,
    numbers: Vec<String>,
    words: Vec<usize>,
    /// The register of each value that is still needed, and how many more times.
    places: FxHashMap<Expr, (usize, usize)>,
    free: Vec<usize>,
    registers: usize,
}

/// The statement that plays it, unless some index is too large for a tape.
pub fn write(graph: &Graph, piece: &Piece) -> Option<String> {
    let mut tape = Tape::default();
    for &Step { node, form, uses, .. } in &piece.steps {
        let register = match form {
            Form::Number => {
                tape.numbers.push(literal(graph.value(node)?));
                tape.compute("number", &[tape.numbers.len() - 1])
            }
            Form::Time => tape.compute("time", &[]),
            Form::Read(letter, index) => tape.compute(SLICES.iter().find(|slice| slice.0 == letter)?.1, &[index]),
            Form::Same(a) => tape.apply("copy", &[a]),
            Form::Infix(a, '+', b) if b.is_negated() => tape.apply("sub", &[a, -b]),
            Form::Infix(a, '+', b) if a.is_negated() => tape.apply("sub", &[b, -a]),
            Form::Infix(a, '+', b) => tape.apply("add", &[a, b]),
            Form::Infix(a, '*', b) => tape.apply("mul", &[a, b]),
            Form::Infix(a, _, b) => tape.apply("div", &[a, b]),
            Form::Call(name, operands, count) => tape.apply(name, &operands[..count]),
            Form::Trig { angle, is_sine } => tape.apply(if is_sine { "sin" } else { "cos" }, &[angle]),
        };
        tape.places.insert(node, (register, uses));
    }
    for &(index, output, _) in &piece.outputs {
        let registers = tape.fetch(&[output]);
        tape.push("store", index, &registers);
    }
    tape.render()
}

impl Tape {
    fn push(&mut self, operation: &'static str, result: usize, operands: &[usize]) {
        let index = self.operations.iter().position(|&known| known == operation).unwrap_or_else(|| {
            self.operations.push(operation);
            self.operations.len() - 1
        });
        self.words.extend([index, result]);
        self.words.extend([0, 1, 2].map(|k| operands.get(k).copied().unwrap_or(0)));
    }

    /// Gives the register that has the result.
    fn compute(&mut self, operation: &'static str, operands: &[usize]) -> usize {
        let register = self.free.pop().unwrap_or(self.registers);
        self.registers = self.registers.max(register + 1);
        self.push(operation, register, operands);
        register
    }

    fn apply(&mut self, operation: &'static str, operands: &[Expr]) -> usize {
        let registers = self.fetch(operands);
        self.compute(operation, &registers)
    }

    /// The registers of the next instruction's operands. Those that nothing else reads are free for its result.
    fn fetch(&mut self, operands: &[Expr]) -> Vec<usize> {
        let place = |operand: &Expr| {
            let (register, _) = self.places[&operand.plain()];
            if operand.is_negated() { self.compute("neg", &[register]) } else { register }
        };
        let registers: Vec<usize> = operands.iter().map(place).collect();
        for (operand, &used) in operands.iter().zip(&registers) {
            self.free.extend(operand.is_negated().then_some(used));
            self.places.entry(operand.plain()).and_modify(|(register, uses)| {
                *uses -= 1;
                self.free.extend((*uses == 0).then_some(*register));
            });
        }
        registers
    }

    fn render(self) -> Option<String> {
        let mut bytes = Vec::with_capacity(2 * self.words.len());
        for word in self.words {
            bytes.extend(u16::try_from(word).ok()?.to_le_bytes());
        }
        let variant = |name: &&str| format!("r::Operation::{}{},", name[..1].to_uppercase(), &name[1..]);
        Some(format!(
            "static TAPE: r::Tape = r::Tape {{ operations: &[{}], numbers: &[{}], code: {} }}; TAPE.play::<S, {}>(i, out);",
            self.operations.iter().map(variant).collect::<String>(),
            self.numbers.join(","),
            Literal::byte_string(&bytes),
            self.registers
        ))
    }
}
