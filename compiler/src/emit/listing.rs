//! The kernels once more as a string, each under a comment that says what it is and what it costs.
//!
//! `routh equations --rust` formats that string. A program that never reads it does not contain it, and the macro needs no
//! formatter.

use super::forms::Form;
use super::plan::Piece;
use crate::graph::Graph;
use crate::system::System;

/// The legend names at most so many entries of a slice.
const MOST_NAMED: usize = 60;
const WIDEST_COMMENT: usize = 100;

/// The form in which a kernel is written.
#[derive(Clone, Copy)]
pub enum Shape {
    Straight,
    Rolled,
    Taped,
    PartlyTaped,
}

/// What one evaluation does. A fused multiply-add counts as one of each, and a change of sign as nothing.
#[derive(Default)]
struct Operations {
    additions: usize,
    multiplications: usize,
    divisions: usize,
    roots: usize,
    functions: usize,
    tests: usize,
}

impl Operations {
    fn of(pieces: &[Piece]) -> Self {
        let mut counts = Self::default();
        for piece in pieces {
            for step in &piece.steps {
                *match step.form {
                    Form::Number | Form::Time | Form::Read(..) | Form::Same(_) => continue,
                    Form::Infix(_, '+', _) => &mut counts.additions,
                    Form::Infix(_, '*', _) | Form::Call("square", ..) => &mut counts.multiplications,
                    Form::Infix(..) | Form::Call("recip" | "pivot", ..) => &mut counts.divisions,
                    Form::Call("sqrt", ..) => &mut counts.roots,
                    Form::Call("select" | "positive" | "equals" | "sign" | "floor" | "domain" | "magnitude", ..) => {
                        &mut counts.tests
                    }
                    Form::Call(..) | Form::Trig { .. } => &mut counts.functions,
                } += 1;
            }
        }
        counts
    }

    fn describe(&self) -> String {
        let kinds = [
            (self.additions, "addition"),
            (self.multiplications, "multiplication"),
            (self.divisions, "division"),
            (self.roots, "square root"),
            (self.functions, "elementary function"),
            (self.tests, "selection"),
        ];
        let counted = |&(count, kind): &(usize, &str)| format!("{count} {kind}{}", if count == 1 { "" } else { "s" });
        let parts: Vec<String> = kinds.iter().filter(|kind| kind.0 > 0).map(counted).collect();
        match kinds.iter().map(|kind| kind.0).sum() {
            0 => "No operations".into(),
            total => format!("{}: {}", counted(&(total, "operation")), parts.join(", ")),
        }
    }
}

/// A comment on what the kernels read. The items that follow it are parted by empty lines.
pub fn legend(system: &System, graph: &Graph) -> String {
    let mut legend = String::from(
        "//! A kernel reads its inputs `i` and fills `out`. `S` is the kind of number, and `C` the set of\n\
         //! instructions. `p` holds what `Prepare` gave, and `x` what only the kernel at hand is given.\n",
    );
    let names: Vec<&str> = system.variables().filter_map(|variable| graph.name(variable.symbol)).collect();
    let params: Vec<&str> = system.params.iter().filter_map(|param| graph.name(param.symbol)).collect();
    let (moving, held) = names.split_at(system.moving());
    for (start, names) in [("`y` holds", moving), ("`h` starts with", held), ("The params are", &params)] {
        let mut line = format!("//! {start}");
        for (index, name) in names.iter().enumerate().take(MOST_NAMED) {
            if line.len() + name.len() > WIDEST_COMMENT {
                legend += &(std::mem::replace(&mut line, "//!".into()) + "\n");
            }
            line += &format!(" {name}{}", if index + 1 == names.len() { "." } else { "," });
        }
        if names.len() > MOST_NAMED {
            line += &format!(" and {} more.", names.len() - MOST_NAMED);
        }
        if !names.is_empty() {
            legend += &(line + "\n");
        }
    }
    legend
}

/// The line of a kernel's comment that gives its operations and its form.
pub fn cost(pieces: &[Piece], shape: Shape) -> String {
    let arms = if pieces.len() > 1 { format!(", in all {} arms together", pieces.len()) } else { String::new() };
    let shape = match shape {
        Shape::Straight => "",
        Shape::Rolled => "/// It is rolled into loops, whose rows are in byte strings. Every turn is counted.\n",
        Shape::Taped => "/// It is a tape, which the runtime interprets.\n",
        Shape::PartlyTaped => "/// Its long arms are tapes, which the runtime interprets.\n",
    };
    format!("/// {}{arms}.\n{shape}", Operations::of(pieces).describe())
}

/// The first line of a kernel's comment.
pub fn purpose(kernel: &str) -> &'static str {
    match kernel {
        "Flow" => "The right-hand side: the rate of each entry of `y`, then the powers of the ledger.",
        "Switches" => "The value of each switch, then the threshold of each constraint.",
        "Origin" => "The flow, and the values that its Taylor recurrence keeps.",
        "Recurrence" => "One order of the Taylor series, less the sums over lower orders that are in `x`.",
        "Noise" => "The flow with only the diagonal of the mass matrix, to bound the rounding of the forces.",
        "Canonical" => "The momenta and their rates, then the rest of the flow, for symplectic steps.",
        "Constraints" => "For each constraint its value, its drift, its weight and its gradient.",
        "Residuals" => "For each constraint its value and its rate.",
        "Resultants" => "What constraints and contacts must exert to give the accelerations in `x`.",
        "Mass" => "The lower triangle of each block of the mass matrix.",
        "MassProduct" => "The mass matrix times the accelerations in `x`.",
        "Inverse" => "Inverse dynamics: the generalized forces that give the accelerations in `x`.",
        "Energies" => "The kinetic, potential and total energy, then each labelled one.",
        "Rules" => "The condition, restitution and friction of each impact, then whether each switch matters.",
        "Observe" => "The outputs.",
        "Start" => "The start value of each variable.",
        "Require" => "Whether each requirement is met.",
        "Shapes" => "The dimensions of each shape that collides.",
        "Terms" => "For each term of the model, a number that is finite if the term and its derivatives are.",
        "Figures" => "The numbers of what is drawn.",
        "Periods" => "The period of each `every`.",
        "Conditions" => "For each event, whether it is in force and whether its condition holds.",
        "Trends" => "The argument of one comparison and its first two rates.",
        "Bodies" => "The reset of one event: whether it stops the run, then what it assigns.",
        "Values" => "One group of gauges: gaps of surfaces, arguments of switches, and poses of bodies.",
        "Ranges" => "All the gauges.",
        "Rates" => "The rates of each switch's argument, for sliding along it.",
        "Rows" => "The value, drift, bias and gradient of each gauge and slip of one group.",
        "PrepareFlow" => "What the flow needs of the params in `x`. It is worked out once for a run.",
        "PrepareRest" => "What the other kernels need of the params in `x`.",
        "Prepare" => "All that depends on params alone.",
        _ => unreachable!("the kernel `{kernel}` needs a comment"),
    }
}
