//! The second derivatives of each row, from its exact gradients.
//!
//! They are measured by differences of the gradients, and between measurements follow each step by the symmetric update of
//! rank one. Each row has its own small matrix, over the variables in which it is curved. So linear rows are exact, a change
//! of the multipliers spoils nothing, and variables that share no row are measured by one trial.

use super::program::{Point, Program};
use super::symmetric::Symmetric;
use crate::Error;

/// The step of a difference, relative to the variable's size. The gradients of a run are good to about its square.
const PROBE: f64 = 1e-6;

/// An update is skipped if the cosine between the step and the error that it corrects is less.
const LEAST_COSINE: f64 = 1e-4;

/// Measurements may take about so many trials for each iteration.
const TRIALS_PER_ITERATION: usize = 8;

#[derive(Clone, Default)]
struct Block {
    /// In order.
    variables: Vec<usize>,
    /// The square matrix over them.
    entries: Vec<f64>,
}

impl Block {
    /// Takes in any variables that a branch of the problem has brought to the row.
    fn cover(&mut self, point: &Point, row: usize) -> bool {
        let curved = point.gradient(row).iter().filter(|slope| slope.is_curved).map(|slope| slope.variable);
        let new: Vec<usize> = curved.filter(|variable| self.variables.binary_search(variable).is_err()).collect();
        if !new.is_empty() {
            self.variables.extend(&new);
            self.variables.sort_unstable();
            self.entries = vec![0.0; self.variables.len().pow(2)];
        }
        !new.is_empty()
    }

    /// Writes how the row's gradient differs between two points.
    fn write_change(&self, row: usize, [from, to]: [&Point; 2], change: &mut Vec<f64>) {
        change.clear();
        change.resize(self.variables.len(), 0.0);
        for (point, sign) in [(to, 1.0), (from, -1.0)] {
            for slope in point.gradient(row) {
                if let Ok(index) = self.variables.binary_search(&slope.variable) {
                    change[index] += sign * slope.value;
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Curvature {
    /// One for each row.
    blocks: Vec<Block>,
    /// Sets of variables of which no two are curved in one row.
    groups: Vec<Vec<usize>>,
    /// The steps since the last measurement.
    age: usize,
}

impl Curvature {
    pub fn is_fresh(&self) -> bool {
        self.age == 0
    }

    pub fn is_affordable(&self) -> bool {
        self.age * TRIALS_PER_ITERATION >= self.groups.len()
    }

    fn cover(&mut self, point: &Point) {
        self.blocks.resize(point.values.len(), Block::default());
        if self.blocks.iter_mut().enumerate().fold(false, |grew, (row, block)| block.cover(point, row) | grew) {
            self.regroup(point.x.len());
        }
    }

    /// Puts each variable in the first group that none of its rows has used.
    fn regroup(&mut self, variables: usize) {
        let mut rows_of = vec![Vec::new(); variables];
        for block in &self.blocks {
            block.variables.iter().for_each(|&variable| rows_of[variable].push(block));
        }
        let mut group_of = Vec::with_capacity(variables);
        self.groups.clear();
        for (variable, rows) in rows_of.iter().enumerate() {
            let mut is_taken = vec![false; self.groups.len()];
            let earlier = rows.iter().flat_map(|block| &block.variables).filter(|&&other| other < variable);
            earlier.for_each(|&other| is_taken[group_of[other]] = true);
            let group = is_taken.iter().position(|taken| !taken).unwrap_or(is_taken.len());
            group_of.push(group);
            if !rows.is_empty() {
                self.groups.resize(self.groups.len().max(group + 1), Vec::new());
                self.groups[group].push(variable);
            }
        }
    }

    /// A group whose trials fail on both sides keeps its old estimates.
    pub fn measure(&mut self, program: &mut Program<'_>, point: &Point, sizes: &[f64]) -> Result<(), Error> {
        self.cover(point);
        let mut change = Vec::new();
        for group in &self.groups {
            let Some(probe) = probe(program, point, group, sizes)? else { continue };
            for (row, block) in self.blocks.iter_mut().enumerate() {
                let moved = |&variable: &usize| probe.x[variable] - point.x[variable];
                let Some((index, step)) = block.variables.iter().map(moved).enumerate().find(|pair| pair.1 != 0.0)
                else {
                    continue;
                };
                block.write_change(row, [point, &probe], &mut change);
                let column = &mut block.entries[index * change.len()..];
                column.iter_mut().zip(&change).for_each(|(entry, change)| *entry = change / step);
            }
        }
        for Block { variables, entries } in &mut self.blocks {
            let n = variables.len();
            for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
                let mean = 0.5 * (entries[i * n + j] + entries[j * n + i]);
                (entries[i * n + j], entries[j * n + i]) = (mean, mean);
            }
        }
        self.age = 0;
        Ok(())
    }

    /// B ← B + e eᵀ / (eᵀs), where s is the step and e = Δ∇r − B s. Returns the share of the change in the gradient of the
    /// rows' weighted sum that was not foreseen.
    pub fn follow(&mut self, [from, to]: [&Point; 2], sizes: &[f64], weights: &[f64]) -> f64 {
        self.cover(to);
        self.age += 1;
        let (mut error, mut step, mut changed, mut missed) = (Vec::new(), Vec::new(), 0.0, 0.0);
        for (row, block) in self.blocks.iter_mut().enumerate().filter(|pair| !pair.1.variables.is_empty()) {
            block.write_change(row, [from, to], &mut error);
            let Block { variables, entries } = block;
            let length = |vector: &[f64], power: i32| {
                vector
                    .iter()
                    .zip(&*variables)
                    .map(|(entry, &j)| (entry * sizes[j].powi(power)).powi(2))
                    .sum::<f64>()
                    .sqrt()
            };
            step.clear();
            step.extend(variables.iter().map(|&j| to.x[j] - from.x[j]));
            changed += weights[row].abs() * length(&error, 1);
            error.iter_mut().zip(entries.chunks(step.len())).for_each(|(error, column)| *error -= dot(column, &step));
            missed += weights[row].abs() * length(&error, 1);
            // Over a step much shorter than a probe, the gradient changes mostly by its noise.
            let (along, reach) = (dot(&error, &step), length(&step, -1));
            if reach > 0.01 * PROBE && along.abs() > LEAST_COSINE * length(&error, 1) * reach {
                for (column, factor) in entries.chunks_mut(step.len()).zip(&error) {
                    column.iter_mut().zip(&error).for_each(|(entry, error)| *entry += factor / along * error);
                }
            }
        }
        if missed == 0.0 { 0.0 } else { missed / changed }
    }

    /// Adds the second derivatives of a weighted sum of the rows, by variables in units of their sizes.
    pub fn add_to(&self, matrix: &mut Symmetric, sizes: &[f64], weight: impl Fn(usize) -> f64) {
        for (row, Block { variables, entries }) in self.blocks.iter().enumerate() {
            let weight = weight(row);
            for (index, &i) in variables.iter().enumerate().filter(|_| weight != 0.0) {
                for (&j, entry) in variables[..=index].iter().zip(&entries[index * variables.len()..]) {
                    matrix.add(i, j, weight * entry * sizes[i] * sizes[j]);
                }
            }
        }
    }

    /// A row's second derivative by each variable in which it is curved.
    pub fn diagonal(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let Block { variables, entries } = &self.blocks[row];
        variables.iter().copied().zip(entries.iter().copied().step_by(variables.len() + 1))
    }
}

/// The rows after a small step in each variable of a group, toward its farther bound or else the other way.
fn probe(program: &mut Program<'_>, point: &Point, group: &[usize], sizes: &[f64]) -> Result<Option<Point>, Error> {
    for side in [1.0, -1.0] {
        let mut x = point.x.clone();
        for &j in group {
            let (below, above) = (x[j] - program.free[j].lower, program.free[j].upper - x[j]);
            let step = side * (PROBE * sizes[j]).copysign(if above >= below { 1.0 } else { -1.0 });
            x[j] += step.clamp(-0.5 * below, 0.5 * above);
        }
        if let Some(probe) = program.evaluate(x)? {
            return Ok(Some(probe));
        }
    }
    Ok(None)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
