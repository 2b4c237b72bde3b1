//! Finds the clusters that are equal but for their indices and numbers. Each is then a *row* of those for one *pattern*.

use super::clusters::clusters;
use super::work::{Action, Task, tasks};
use crate::emit::forms::Form;
use crate::emit::plan::Piece;
use crate::graph::Graph;
use rustc_hash::FxHashMap;

/// The letter of the array that holds the totals, and the values that pass between clusters.
pub const WORK: char = 'w';

/// Where an operand comes from. Each `Number` and `Read` takes the next column of the row.
#[derive(Clone, Copy)]
pub enum Source {
    Line(usize),
    Time,
    Number,
    Read(char),
}

/// One task of a pattern. After its operands, one that writes anywhere takes a column for the index.
pub struct Line {
    pub action: Action,
    /// Each with whether it is negated.
    pub operands: Vec<(Source, bool)>,
    /// Whether its value goes to the work array.
    pub is_kept: bool,
}

pub struct Pattern {
    pub lines: Vec<Line>,
    /// The rows, one after another. A number is given by its bits.
    pub cells: Vec<u64>,
    pub rows: usize,
}

/// Some rows of one pattern, to be done in this order.
pub struct Run {
    pub pattern: usize,
    pub rows: Vec<usize>,
}

/// A kernel as loops.
#[derive(Default)]
pub struct Rolled {
    pub patterns: Vec<Pattern>,
    pub arms: Vec<Vec<Run>>,
    /// The length of the work array.
    pub work: usize,
    /// How often a value that straight-line code would have at hand is written to the work array or read from it.
    pub detours: usize,
    known: FxHashMap<Vec<u32>, usize>,
    functions: Vec<&'static str>,
}

/// The tasks of one arm, with the cluster of each, its line there, and its place in the work array.
struct Arm<'a> {
    tasks: &'a [Task],
    homes: &'a [usize],
    lines: &'a mut [usize],
    slots: &'a mut [Option<u64>],
}

impl Arm<'_> {
    /// The source of an operand of a task, its sign, and its cell.
    fn source(&self, task: usize, (operand, is_negated): (usize, bool)) -> (Source, bool, Option<u64>) {
        match self.tasks[operand].action {
            Action::Number(value) => (Source::Number, false, Some(if is_negated { -value } else { value }.to_bits())),
            Action::Time => (Source::Time, is_negated, None),
            Action::Read(letter, index) => (Source::Read(letter), is_negated, Some(index as u64)),
            _ if self.homes[operand] == self.homes[task] => (Source::Line(self.lines[operand]), is_negated, None),
            _ => (Source::Read(WORK), is_negated, self.slots[operand]),
        }
    }

    fn line(&self, index: usize) -> Line {
        let sources = self.tasks[index].operands().iter().map(|&operand| self.source(index, operand));
        let operands = sources.map(|(source, is_negated, _)| (source, is_negated)).collect();
        Line { action: self.tasks[index].action, operands, is_kept: self.slots[index].is_some() }
    }
}

impl Rolled {
    pub fn of(graph: &Graph, pieces: &[Piece]) -> Self {
        let mut rolled = Self::default();
        pieces.iter().for_each(|piece| rolled.add_arm(&tasks(graph, piece)));
        rolled
    }

    /// The tasks that are compiled.
    pub fn size(&self) -> usize {
        self.patterns.iter().map(|pattern| pattern.lines.len()).sum()
    }

    fn add_arm(&mut self, tasks: &[Task]) {
        let (clusters, homes) = clusters(tasks);
        let (lines, slots) = (&mut vec![0; tasks.len()], &mut vec![None; tasks.len()]);
        let mut arm = Arm { tasks, homes: &homes, lines, slots };
        self.allot(&mut arm);
        let (mut key, mut cells, mut turns) = (Vec::new(), Vec::new(), Vec::new());
        for cluster in &clusters {
            key.clear();
            self.describe(&mut arm, &cluster.tasks, &mut key, &mut cells);
            let index = self.known.get(&key).copied().unwrap_or_else(|| {
                let lines = cluster.tasks.iter().map(|&task| arm.line(task)).collect();
                self.patterns.push(Pattern { lines, cells: Vec::new(), rows: 0 });
                self.known.insert(key.clone(), self.patterns.len() - 1);
                self.patterns.len() - 1
            });
            let pattern = &mut self.patterns[index];
            turns.push((cluster.rank, index, pattern.rows));
            pattern.cells.append(&mut cells);
            pattern.rows += 1;
        }
        turns.sort();
        let runs = turns.chunk_by(|a, b| a.1 == b.1);
        self.arms
            .push(runs.map(|run| Run { pattern: run[0].1, rows: run.iter().map(|turn| turn.2).collect() }).collect());
    }

    /// Gives a place in the work array to each total, and to each value that another cluster reads.
    fn allot(&mut self, arm: &mut Arm<'_>) {
        let mut count = 0;
        for (index, task) in arm.tasks.iter().enumerate() {
            for &(operand, _) in task.operands() {
                match arm.tasks[operand].action {
                    Action::Compute(_) if arm.homes[operand] != arm.homes[index] => self.detours += 1,
                    Action::Total => {}
                    _ => continue,
                }
                if arm.slots[operand].is_none() {
                    arm.slots[operand] = Some(count as u64);
                    count += 1;
                }
            }
        }
        (self.work, self.detours) = (self.work.max(count), self.detours + count);
    }

    /// Writes a key that only clusters of the same pattern share, and the row.
    fn describe(&mut self, arm: &mut Arm<'_>, members: &[usize], key: &mut Vec<u32>, cells: &mut Vec<u64>) {
        for (line, &index) in members.iter().enumerate() {
            arm.lines[index] = line;
            let task = &arm.tasks[index];
            let (action, target) = match task.action {
                Action::Compute(form) => (self.code(form), arm.slots[index]),
                Action::AddTo(total) => (0, arm.slots[total]),
                Action::Store(index) => (1, Some(index as u64)),
                _ => unreachable!("what is given is in no cluster"),
            };
            key.push(2 * action + target.is_some() as u32);
            for &operand in task.operands() {
                let (source, is_negated, cell) = arm.source(index, operand);
                let code = match source {
                    Source::Time => 0,
                    Source::Number => 1,
                    Source::Read(letter) => letter as u32,
                    Source::Line(line) => 128 + line as u32,
                };
                key.push(2 * code + is_negated as u32);
                if let Some(cell) = cell {
                    cells.push(cell);
                }
            }
            if let Some(target) = target {
                cells.push(target);
            }
        }
    }

    /// A number above 1 for each operation.
    fn code(&mut self, form: Form) -> u32 {
        match form {
            Form::Trig { is_sine, .. } => 2 + is_sine as u32,
            Form::Infix(_, operator, _) => operator as u32,
            Form::Call(name, ..) => {
                let index = self.functions.iter().position(|&known| known == name).unwrap_or_else(|| {
                    self.functions.push(name);
                    self.functions.len() - 1
                });
                128 + index as u32
            }
            _ => 4,
        }
    }
}
