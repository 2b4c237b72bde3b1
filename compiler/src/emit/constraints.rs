//! The table's description of constraints, and their kernels' outputs.

use super::table::slice;
use crate::graph::Expr;
use crate::mechanics::{Line, Mechanics};
use crate::system::System;

/// As `DEPENDENT` in the runtime: the pivot under which a constraint is redundant, until a run decides.
pub const DEPENDENT: f64 = 1e-10;

pub fn row_entries(line: &Line) -> impl Iterator<Item = Expr> {
    [line.value, line.row.drift, line.weight].into_iter().chain(line.row.gradient.iter().map(|entry| entry.1))
}

fn triangle(size: usize) -> usize {
    size * (size + 1) / 2
}

/// The table's fields.
pub fn describe(system: &System, Mechanics { constraints, blocks, .. }: &Mechanics) -> String {
    let (n, mut rows, mut mass) = (system.coordinates.len(), 0, 0);
    let lines = slice(system.constraints.iter().zip(&constraints.lines), |(own, line)| {
        let columns = slice(&line.row.gradient, |entry| entry.0.to_string());
        let row = rows;
        rows += row_entries(line).count();
        format!(
            "r::Constraint {{ name: {:?}, holonomic: {}, implied: {}, row: {row}, columns: {columns} }}",
            own.name, line.is_holonomic, own.is_implied
        )
    });
    // Each block, and the start of its triangle, under its first coordinate.
    let mut led = vec![None; n];
    for (index, block) in blocks.iter().enumerate() {
        led[block[0]] = Some([index, mass]);
        mass += triangle(block.len());
    }
    let mut turns = vec![0; if constraints.lines.is_empty() { 0 } else { n + constraints.lines.len() }];
    let (mut factors, mut sequences, mut null_space) = (0, 0, 0);
    let linkages = slice(&constraints.linkages, |linkage| {
        let order: Vec<usize> = linkage.pivots.iter().map(|pivot| pivot.0).collect();
        order.iter().enumerate().for_each(|(turn, &unknown)| turns[unknown] = turn);
        let fill = slice(&linkage.pivots, |pivot| slice(&pivot.1, |&unknown| turns[unknown].to_string()));
        let mut sorted = order.clone();
        sorted.sort_unstable();
        let (coordinates, members) = sorted.split_at(sorted.partition_point(|&unknown| unknown < n));
        let members: Vec<usize> = members.iter().map(|unknown| unknown - n).collect();
        let blocks: Vec<[usize; 2]> = coordinates.iter().filter_map(|&i| led[i]).collect();
        let text = format!(
            "r::Linkage {{ coordinates: &{coordinates:?}, constraints: &{members:?}, blocks: &{blocks:?}, \
             order: &{order:?}, fill: {fill}, factors: {factors}, sequence: {sequences} }}"
        );
        (factors, sequences) = (factors + triangle(order.len()), sequences + order.len() + 1);
        null_space = null_space.max(members.len().pow(2));
        text
    });
    let is_guessed = |symbol: Expr| system.guessed.contains(&symbol);
    let positions = system.coordinates.iter().map(|own| is_guessed(own.position.symbol));
    let velocities = system.coordinates.iter().map(|own| [&own.position, &own.velocity].map(|own| own.symbol));
    let guesses = positions.chain(velocities.map(|symbols| symbols.into_iter().any(is_guessed)));
    let guessed: Vec<usize> = guesses.zip(0..).filter(|own| own.0 && !turns.is_empty()).map(|own| own.1).collect();
    let mass = if turns.is_empty() { 0 } else { mass };
    format!(
        "constraints: {lines}, linkages: {linkages}, turns: &{turns:?}, guessed: &{guessed:?}, room: r::Room {{ \
         mass: {mass}, rows: {rows}, factors: {factors}, sequences: {sequences}, null_space: {null_space} }},"
    )
}
