//! The kernels of the Taylor method, and what the runtime needs to know of the flow to use them.

use super::forms::{Form, Style};
use super::listing::Shape;
use super::writer::Writer;
use crate::graph::{Expr, Function, Graph, Node, Operation, Recurrence, Uses, ZERO};
use crate::system::System;
use rustc_hash::FxHashMap;

/// A larger flow gets no series: its histories would outgrow the fastest cache, and its kernels would slow the build.
const MOST_NODES: usize = 600;
/// As `MOST_HISTORIES` in the runtime.
const MOST_HISTORIES: usize = 128;

/// As in the runtime, rows are padded to whole sets of this many numbers.
const SET: usize = 4;

/// A motion counts as a polynomial up to this degree, which the search for events takes in exactly.
const HIGHEST_DEGREE: usize = 7;

/// From this power on, a number under 1 is as flat as the tail of an exponential.
const STEEP_POWER: usize = 16;

impl Writer<'_> {
    /// Writes the kernels `Origin` and `Recurrence`, and the constant that describes them.
    pub(super) fn taylor(&mut self, system: &System, flow: &[Expr], style: Style) {
        // An echo moves as its original does.
        let mut variables: Vec<_> = system.places().into_iter().filter(|own| own.1 < system.moving()).collect();
        variables.sort_unstable();
        let expansion = self.recurrence(&variables, flow, style).unwrap_or_else(|| {
            self.add("Origin", "");
            self.add("Recurrence", "");
            "None".into()
        });
        self.text += &format!("const EXPANSION: Option<r::Expansion> = {expansion};");
    }

    /// `variables` has each symbol that moves, and the index of its rate.
    fn recurrence(&mut self, variables: &[(Expr, usize)], flow: &[Expr], style: Style) -> Option<String> {
        let graph = &mut *self.graph;
        let nodes = graph.reach(flow.iter().copied(), |node| graph.uses(node, Uses::MOVING));
        if variables.is_empty() || nodes.len() + flow.len() > MOST_NODES {
            return None;
        }
        // The coefficient of a variable is that of its rate, one order lower, times the unit of time over k.
        let (pace, time) = (Recurrence::symbol(graph), Recurrence::symbol(graph));
        let rates: Vec<Expr> = flow.iter().map(|_| Recurrence::symbol(graph)).collect();
        let mut coefficients = vec![(graph.symbol("t", Uses::TIME), time)];
        coefficients.extend(variables.iter().map(|&(variable, index)| (variable, graph.mul(rates[index], pace))));
        let mut recurrence = Recurrence::new(graph, coefficients);
        let next_rates: Vec<Expr> = flow.iter().map(|&rate| recurrence.coefficient(graph, rate)).collect();
        let histories = recurrence.histories(graph);
        if histories.len() > MOST_HISTORIES {
            return None;
        }
        let (degree, hazard) = (degree(graph, &nodes, variables, flow), hazard(graph, &nodes));

        let first = flow.len().next_multiple_of(SET);
        let mut row: Vec<(usize, Expr)> = next_rates.into_iter().enumerate().collect();
        let mut place_of = |factor: Expr| {
            row.iter().find(|own| own.1 == factor).map(|own| own.0).unwrap_or_else(|| {
                row.push((first + row.len() - flow.len(), factor));
                row[row.len() - 1].0
            })
        };
        // Factors that differ by a constant have the same history.
        let mut pairs: Vec<[usize; 2]> = Vec::new();
        for (symbol, factors) in &histories {
            let pair = factors.map(&mut place_of);
            let index = pairs.iter().position(|&known| known == pair).unwrap_or(pairs.len());
            pairs.extend((index == pairs.len()).then_some(pair));
            self.storage.place(*symbol, Form::Read('x', SET + index));
        }
        let [order, inverse] = recurrence.order;
        let mut place = |letter: char, first: usize, symbols: Vec<Expr>| {
            symbols
                .into_iter()
                .zip(first..)
                .for_each(|(own, index)| self.storage.place(own, Form::Read(letter, index)));
        };
        place('y', 0, rates);
        place('h', first, recurrence.kept.iter().map(|kept| kept.1).collect());
        place('x', 0, vec![pace, time, order, inverse]);
        let kept = (first..).zip(recurrence.kept.iter().map(|kept| kept.0));
        self.straight("Origin", style, flow.iter().copied().enumerate().chain(kept));
        let (factors, kept) = (row.len() - flow.len(), recurrence.kept.len());
        self.straight("Recurrence", style, row);
        Some(format!(
            "Some(r::Expansion {{ histories: &{pairs:?}, factors: {factors}, kept: {kept}, degree: {degree:?}, \
             hazard: r::Hazard::{hazard} }})"
        ))
    }

    fn straight(&mut self, name: &str, style: Style, outputs: impl IntoIterator<Item = (usize, Expr)>) {
        let piece = self.plan(style, outputs);
        self.add_counted(name, &super::schedule::write(self.graph, &piece).text, &[piece], Shape::Straight);
    }
}

/// The degree in time of every motion, if that is a polynomial. `nodes` are those of the flow that move.
fn degree(graph: &Graph, nodes: &[Expr], variables: &[(Expr, usize)], flow: &[Expr]) -> Option<usize> {
    let mut degrees: FxHashMap<Expr, usize> = variables.iter().map(|own| (own.0, 0)).collect();
    // The variables' degrees only rise, so this ends.
    loop {
        for &node in nodes {
            let of = |expr: Expr| degrees.get(&expr.plain()).copied().unwrap_or(0);
            let degree = match graph.node(node) {
                Node::Symbol(_) if graph.uses(node, Uses::TIME) => 1,
                Node::Symbol(_) => continue,
                Node::Add(a, b) | Node::Binary(Operation::Ramp, a, b) | Node::Select(_, a, b) => of(a).max(of(b)),
                Node::Scale(a, b) | Node::Mul(a, b) | Node::Binary(Operation::Abs, a, b) => of(a) + of(b),
                Node::Unary(Function::Sealed, a) => of(a),
                _ => return None,
            };
            degrees.insert(node, degree.min(HIGHEST_DEGREE));
        }
        let integral = |rate: &Expr| usize::from(*rate != ZERO) + degrees.get(&rate.plain()).unwrap_or(&0);
        let integrals: Vec<usize> = flow.iter().map(integral).collect();
        let highest = integrals.iter().copied().max().filter(|&highest| highest <= HIGHEST_DEGREE)?;
        if variables.iter().all(|(variable, index)| degrees[variable] == integrals[*index]) {
            return Some(highest);
        }
        degrees.extend(variables.iter().map(|&(variable, index)| (variable, integrals[index])));
    }
}

/// The variant of the runtime's `Hazard`.
fn hazard(graph: &Graph, nodes: &[Expr]) -> &'static str {
    let (mut powers, mut hazard) = (FxHashMap::<Expr, usize>::default(), "None");
    for &node in nodes {
        let operands = graph.node(node).operands().filter_map(|operand| powers.get(&operand.plain()).copied());
        let power = match (graph.node(node), operands.max().unwrap_or(1)) {
            (Node::Unary(Function::Exp | Function::Sinh | Function::Cosh | Function::Tanh, _), _) => STEEP_POWER,
            (Node::Binary(Operation::Pow, _, exponent), power) => {
                hazard = "Kink";
                graph.value(exponent).map_or(STEEP_POWER, |size| (power as f64 * size.abs()).ceil() as usize)
            }
            (Node::Mul(a, b), power) if a == b => 2 * power,
            (_, power) => power,
        };
        if power >= STEEP_POWER {
            return "Pulse";
        }
        powers.insert(node, power);
    }
    hazard
}
