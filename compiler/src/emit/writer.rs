//! Writes a kernel in the form that suits its length.

mod clusters;
mod columns;
mod loops;
mod patterns;
mod work;

use super::forms::{Storage, Style};
use super::listing::{self, Shape};
use super::plan::{Piece, Planner};
use super::schedule::{self, Code, outlined};
use super::tape;
use crate::graph::{Expr, Graph};
use patterns::Rolled;

/// Above this many operations in all, each group gets a function of its own, and with it its own stack frame.
const MOST_SHARED_OPERATIONS: usize = 300;

/// The most operations of a kernel that are compiled. With more it becomes a tape, and runs a few times slower.
fn most_compiled(kernel: &str) -> usize {
    match kernel {
        "Flow" | "Mass" | "MassProduct" | "Rows" | "Inverse" | "PrepareFlow" | "PrepareRest" => usize::MAX,
        "Terms" => 0,
        "Noise" | "Canonical" | "Trends" | "Start" | "Require" | "Figures" => 300,
        _ => 1000,
    }
}

/// An arm with fewer operations is compiled even in a long kernel.
const SHORTEST_TAPE: usize = 16;

/// A kernel is worth rolling into loops from so many outputs, or operations: the first number if it would be a tape,
/// and else the second, below which straight-line code is faster.
const LEAST_ROLLED_OUTPUTS: usize = 250;
const LEAST_ROLLED_OPERATIONS: [usize; 2] = [1000, 4000];

/// Loops must make the code this many times shorter.
const LEAST_GAIN: usize = 3;

/// Loops with a detour through memory for every other task take twice the time of straight-line code, or more. They
/// take its place only where they spare rustc much: from so many tasks, at such a gain.
const SLOWED: [(usize, usize); 2] = [(6000, 20), (50_000, LEAST_GAIN)];

/// Along a recurrence the loops take turns, a row at a time, which doubles that again. The flow is where a run spends its
/// time, so it is spared loops that do fewer tasks than this in a turn, up to so many tasks or some ten seconds of rustc.
const SHORTEST_TURN: usize = 32;
const MOST_UNSLOWED_FLOW: usize = 12_000;

/// Loops take the place of a tape if they have at most this many tasks to compile.
const MOST_ROLLED_FOR_TAPE: usize = 1500;

/// The work array is on the stack. Arms are evaluated in numbers of up to 80 bytes, and whole kernels of up to 16.
const MOST_WORK_OF_ARMS: usize = 4096;
const MOST_WORK: usize = 32_768;

pub struct Writer<'a> {
    pub graph: &'a mut Graph,
    pub storage: Storage,
    pub text: String,
    /// The kernels that do anything, with comments.
    pub listing: String,
    planner: Planner,
}

/// The code, and whether it is a tape.
fn write(graph: &Graph, piece: &Piece, as_tape: bool) -> (Code, bool) {
    let tape = as_tape.then(|| tape::write(graph, piece)).flatten();
    tape.map_or_else(|| (schedule::write(graph, piece), false), |text| (Code { text, operations: 0 }, true))
}

/// A kernel as loops, if it is long and repeats itself.
fn roll(graph: &Graph, kernel: &str, pieces: &[Piece], most_work: usize) -> Option<Rolled> {
    let operations: usize = pieces.iter().map(|piece| piece.operations).sum();
    let outputs: usize = pieces.iter().map(|piece| piece.outputs.len()).sum();
    let is_tape = operations > most_compiled(kernel);
    if operations < LEAST_ROLLED_OPERATIONS[usize::from(!is_tape)] && outputs < LEAST_ROLLED_OUTPUTS {
        return None;
    }
    let (rolled, tasks) = (Rolled::of(graph, pieces), operations + outputs);
    let gain = tasks / rolled.size();
    let is_better = if is_tape {
        rolled.size() <= MOST_ROLLED_FOR_TAPE
    } else {
        let turns: usize = rolled.arms.iter().map(Vec::len).sum();
        let may_slow = kernel != "Flow" || tasks > MOST_UNSLOWED_FLOW || tasks >= SHORTEST_TURN * turns;
        2 * rolled.detours <= tasks || (may_slow && SLOWED.iter().any(|least| tasks >= least.0 && gain >= least.1))
    };
    (is_better && gain >= LEAST_GAIN && rolled.work <= most_work).then_some(rolled)
}

impl<'a> Writer<'a> {
    pub fn new(graph: &'a mut Graph, storage: Storage) -> Self {
        Self { graph, storage, text: String::new(), listing: String::new(), planner: Planner::default() }
    }

    pub fn whole(&mut self, name: &str, style: Style, outputs: impl IntoIterator<Item = Expr>) {
        let pieces = [self.plan(style, outputs.into_iter().enumerate())];
        let (body, shape) = match roll(self.graph, name, &pieces, MOST_WORK) {
            Some(rolled) => (loops::write(&rolled, "0"), Shape::Rolled),
            None => {
                let (code, is_tape) = write(self.graph, &pieces[0], pieces[0].operations > most_compiled(name));
                (code.text, if is_tape { Shape::Taped } else { Shape::Straight })
            }
        };
        self.add_counted(name, &body, &pieces, shape);
    }

    pub fn plan(&mut self, style: Style, outputs: impl IntoIterator<Item = (usize, Expr)>) -> Piece {
        self.planner.plan(self.graph, &mut self.storage, style, outputs)
    }

    /// A kernel that runs the code that `group` picks.
    pub fn add_arms(&mut self, name: &str, pieces: Vec<Piece>) {
        if let Some(rolled) = roll(self.graph, name, &pieces, MOST_WORK_OF_ARMS) {
            return self.add_counted(name, &loops::write(&rolled, "i.group"), &pieces, Shape::Rolled);
        }
        let is_long = pieces.iter().map(|piece| piece.operations).sum::<usize>() > most_compiled(name);
        let (codes, tapes): (Vec<Code>, Vec<bool>) =
            pieces.iter().map(|piece| write(self.graph, piece, is_long && piece.operations >= SHORTEST_TAPE)).unzip();
        let is_large = codes.iter().map(|code| code.operations + 1).sum::<usize>() > MOST_SHARED_OPERATIONS;
        // Bodies are evaluated in plain numbers only, and those of clocks belong in the loop of a cruise.
        let is_tick_sized = |code: &Code| name == "Bodies" && (1..SHORTEST_TAPE).contains(&code.operations);
        let arm = |(group, code): (usize, Code)| {
            format!(
                "{group} => {{ {} }}",
                if is_large && !is_tick_sized(&code) { outlined(&code.text) } else { code.text }
            )
        };
        let arms: String = codes.into_iter().enumerate().filter(|(_, code)| !code.text.is_empty()).map(arm).collect();
        let body = if arms.is_empty() { arms } else { format!("match i.group {{ {arms} _ => {{}} }}") };
        self.add_counted(
            name,
            &body,
            &pieces,
            if tapes.contains(&true) { Shape::PartlyTaped } else { Shape::Straight },
        );
    }

    /// A kernel that does nothing, or only calls others.
    pub fn add(&mut self, name: &str, body: &str) {
        self.add_commented(name, body, "/// Its operations are those of the kernels that it calls.\n");
    }

    pub fn add_counted(&mut self, name: &str, body: &str, pieces: &[Piece], shape: Shape) {
        if pieces.iter().all(|piece| piece.outputs.is_empty()) {
            return self.add(name, "");
        }
        self.add_commented(name, body, &listing::cost(pieces, shape));
    }

    fn add_commented(&mut self, name: &str, body: &str, cost: &str) {
        let kernel = format!(
            "pub struct {name}; impl r::Kernel for {name} {{ \
             #[inline(always)] fn eval<S: r::Scalar, C: r::Cpu>(i: &r::Inputs<'_, S>, out: &mut [S]) {{ {body} }} }}"
        );
        self.text += &kernel;
        if !body.is_empty() {
            self.listing += &format!("\n/// {}\n{cost}{kernel}\n", listing::purpose(name));
        }
    }
}
