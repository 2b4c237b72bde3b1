//! The derived equations as text, in the model's own names. What is used twice is named, so the text stays as small as
//! the graph.

use crate::graph::{Expr, Function, Graph, Node, ONE, Operation, TRUE, ZERO};
use crate::layout::SlotKind;
use crate::mechanics::Mechanics;
use crate::system::System;
use rustc_hash::FxHashMap;

/// What is nested deeper than this is named too, which bounds the recursion.
const DEEPEST_TEXT: usize = 12;

/// How tightly a piece of text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Bond {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
    Atom,
}

struct Printer<'a> {
    graph: &'a Graph,
    names: FxHashMap<Expr, String>,
    modes: FxHashMap<Expr, &'a [String]>,
}

pub fn text(system: &System, mechanics: &Mechanics, graph: &Graph) -> String {
    let (dynamics, lines) = (&mechanics.dynamics, &mechanics.constraints.lines);
    let product = mechanics.inertia.in_place_of_entries();
    let masses = product.map_or_else(|| dynamics.mass.iter().flatten().map(|entry| entry.1).collect(), <[_]>::to_vec);
    let surfaces =
        system.surfaces.iter().flat_map(|surface| [surface.gap].into_iter().chain(surface.slip.iter().copied()));
    let rules = system.rules().flat_map(|rule| [rule.condition, rule.restitution, rule.friction]);
    let roots: Vec<Expr> = (masses.into_iter())
        .chain(dynamics.forces.iter().copied())
        .chain(system.flowing.iter().map(|state| state.1))
        .chain(system.constraints.iter().flat_map(|own| [own.value, own.condition]))
        .chain(lines.iter().flat_map(|line| line.row.gradient.iter().map(|entry| entry.1)))
        .chain(surfaces)
        .chain(rules)
        .collect();
    let modes = system.held.iter().filter_map(|variable| match &variable.kind {
        SlotKind::Mode(modes) => Some((variable.symbol, modes.names.as_slice())),
        _ => None,
    });
    let mut printer = Printer { graph, names: FxHashMap::default(), modes: modes.collect() };
    let shared = printer.name_shared(system, &roots);

    let mut reactions = vec![String::new(); dynamics.forces.len()];
    for (constraint, line) in system.constraints.iter().zip(lines) {
        line.row.gradient.iter().for_each(|&(i, slope)| reactions[i] += &printer.term(slope, constraint.reaction));
    }
    let motion = dynamics.forces.iter().zip(reactions).enumerate().map(|(i, (&force, reactions))| {
        let terms = dynamics.mass[i].iter().map(|&(j, entry)| printer.term(entry, system.coordinates[j].acceleration));
        let inertia = product.map_or_else(|| terms.collect(), |product| printer.whole(product[i]));
        let force = if force == ZERO { String::new() } else { printer.whole(force) };
        format!("{} = {}", side(&inertia), side(&(force + &reactions)))
    });
    let constraints = system
        .constraints
        .iter()
        .map(|own| format!("{}: {} == 0{}", own.name, printer.whole(own.value), printer.proviso(own.condition)));
    let flows = system
        .flowing
        .iter()
        .map(|(state, rate)| format!("der({}) = {}", printer.whole(state.symbol), printer.whole(*rate)));
    let surfaces = system.surfaces.iter().map(|surface| {
        (format!("{}: {} >= 0", surface.name, printer.whole(surface.gap)), surface.rule, &surface.slip[..])
    });
    let collisions = system.collisions.iter().map(|collision| {
        let [first, second] = [&collision.first, &collision.second]
            .map(|bodies| bodies.iter().map(|&body| system.bodies[body].name.as_str()).collect::<Vec<_>>().join(", "));
        (
            if first == second { format!("collide {first}") } else { format!("collide {first} with {second}") },
            collision.rule,
            &[][..],
        )
    });
    let impacts = surfaces.chain(collisions).map(|(text, rule, slip)| {
        let friction = match slip.iter().map(|&speed| printer.whole(speed)).collect::<Vec<_>>().join(", ") {
            _ if rule.friction == ZERO => String::new(),
            slip if slip.is_empty() => format!(" and friction {}", printer.whole(rule.friction)),
            slip => format!(" and friction {} against the slip [{slip}]", printer.whole(rule.friction)),
        };
        let condition = printer.proviso(rule.condition);
        format!("{text}, with restitution {}{friction}{condition}", printer.whole(rule.restitution))
    });
    let sections = [
        ("Shared subexpressions", shared),
        ("Equations of motion", motion.collect()),
        ("Constraints", constraints.collect()),
        ("Flows", flows.collect()),
        ("Impacts", impacts.collect()),
    ];
    let sections = sections
        .iter()
        .filter(|section| !section.1.is_empty())
        .map(|(title, lines)| format!("{title}:\n  {}\n", lines.join("\n  ")));
    sections.collect::<Vec<_>>().join("\n")
}

/// Terms as one side of an equation.
fn side(terms: &str) -> &str {
    if terms.is_empty() { "0" } else { terms.trim_start_matches(" + ").trim_start() }
}

impl Printer<'_> {
    /// A multiple of an unknown, with the sign that joins it to a sum.
    fn term(&self, factor: Expr, unknown: Expr) -> String {
        let sign = if factor.is_negated() { '-' } else { '+' };
        let factor =
            if factor.plain() == ONE { String::new() } else { self.within(factor.plain(), Bond::Product) + " * " };
        format!(" {sign} {factor}{}", self.whole(unknown))
    }

    fn proviso(&self, condition: Expr) -> String {
        if condition == TRUE { String::new() } else { format!(", while {}", self.whole(condition)) }
    }

    /// Skips what only keeps a value in range, and shows an input by its name.
    fn seen(&self, mut expr: Expr) -> Expr {
        while let Node::Binary(Operation::Guard | Operation::Ramp, inner, _)
        | Node::Unary(Function::Magnitude | Function::Sealed, inner) = self.graph.node(expr)
        {
            expr = inner.signed_as(expr);
        }
        expr
    }

    /// The operands that the text of a node shows.
    fn shown(&self, node: Expr) -> Vec<Expr> {
        let operands = match self.graph.node(node) {
            Node::Mul(a, b) if a == b => vec![a],
            Node::Binary(Operation::Is | Operation::Abs | Operation::Asin | Operation::Acos, x, _) => vec![x],
            Node::Unary(Function::Positive | Function::NonNegative, sign) => match self.graph.node(sign) {
                Node::Unary(Function::Sign, difference) => vec![difference],
                _ => vec![sign],
            },
            node => node.operands().collect(),
        };
        operands.into_iter().map(|operand| self.seen(operand)).collect()
    }

    /// Returns the definitions.
    fn name_shared(&mut self, system: &System, roots: &[Expr]) -> Vec<String> {
        let mut uses = FxHashMap::<Expr, usize>::default();
        let mut stack: Vec<Expr> = roots.iter().map(|&root| self.seen(root)).collect();
        while let Some(node) = stack.pop().map(Expr::plain) {
            let count = uses.entry(node).or_default();
            *count += 1;
            stack.extend(if *count == 1 { self.shown(node) } else { Vec::new() });
        }
        let mut nodes: Vec<Expr> = uses.keys().copied().collect();
        nodes.sort_unstable();
        let is_taken = |prefix: &str| {
            system
                .fields
                .iter()
                .any(|field| field.name.text.strip_prefix(prefix).is_some_and(|rest| rest.parse::<usize>().is_ok()))
        };
        let prefix = (1..).map(|length| "s".repeat(length)).find(|prefix| !is_taken(prefix)).unwrap_or_default();
        let (mut depths, mut definitions) = (FxHashMap::<Expr, usize>::default(), Vec::new());
        for node in nodes {
            let operands = self.shown(node);
            let depth = operands.iter().map(|operand| depths[&operand.plain()] + 1).max().unwrap_or(0);
            // `sin(q)` and `v^2` say more than a name would.
            let is_short = operands.is_empty() || (operands.len() == 1 && self.graph.name(operands[0]).is_some());
            let is_named = !is_short && (uses[&node] > 1 || depth > DEEPEST_TEXT);
            depths.insert(node, if is_named { 0 } else { depth });
            if is_named {
                let name = format!("{prefix}{}", definitions.len() + 1);
                definitions.push(format!("{name} = {}", self.whole(node)));
                self.names.insert(node, name);
            }
        }
        definitions
    }

    fn whole(&self, expr: Expr) -> String {
        self.print(expr).0
    }

    fn within(&self, expr: Expr, least: Bond) -> String {
        let (text, bond) = self.print(expr);
        if bond < least { format!("({text})") } else { text }
    }

    fn print(&self, expr: Expr) -> (String, Bond) {
        let expr = self.seen(expr);
        let node = self.graph.node(expr);
        if let Some(name) =
            self.names.get(&expr).map(String::as_str).or(self.graph.name(expr).filter(|_| !expr.is_negated()))
        {
            return (name.into(), Bond::Atom);
        }
        let infix = |a: Expr, symbol: &str, b: Expr, bond: Bond, right: Bond| {
            (format!("{}{symbol}{}", self.within(a, bond), self.within(b, right)), bond)
        };
        let call = |name: &str| {
            (
                format!(
                    "{name}({})",
                    self.shown(expr).into_iter().map(|operand| self.whole(operand)).collect::<Vec<_>>().join(", ")
                ),
                Bond::Atom,
            )
        };
        match node {
            Node::Add(a, b) if !self.names.contains_key(&expr.plain()) => {
                let (a, b) = (self.seen(a).signed_as(expr), self.seen(b).signed_as(expr));
                let (a, b) = if a.is_negated() && !b.is_negated() { (b, a) } else { (a, b) };
                let second = self.within(b, Bond::Sum);
                let rest = second.strip_prefix('-').map_or(format!("+ {second}"), |rest| format!("- {rest}"));
                (format!("{} {rest}", self.within(a, Bond::Sum)), Bond::Sum)
            }
            _ if expr.is_negated() => (format!("-{}", self.within(-expr, Bond::Product)), Bond::Sum),
            Node::Number(_) | Node::Symbol(_) | Node::Add(..) => {
                (super::literal(self.graph.value(expr).unwrap_or(0.0)).trim_end_matches(".0").into(), Bond::Atom)
            }
            Node::Mul(a, b) if a == b => (self.within(a, Bond::Atom) + "^2", Bond::Power),
            Node::Scale(a, b) | Node::Mul(a, b) => match [a, b].map(|factor| self.divisor(factor)) {
                [_, Some(divisor)] => infix(a, " / ", divisor, Bond::Product, Bond::Power),
                [Some(divisor), None] => infix(b, " / ", divisor, Bond::Product, Bond::Power),
                [None, None] => infix(a, " * ", b, Bond::Product, Bond::Product),
            },
            Node::Unary(Function::Recip, x) => infix(ONE, " / ", x, Bond::Product, Bond::Power),
            Node::Unary(Function::Not, x) => (format!("!{}", self.within(x, Bond::Atom)), Bond::Product),
            Node::Unary(test @ (Function::Positive | Function::NonNegative), sign) => {
                let shown = self.shown(expr)[0];
                let is_reversed = sign.is_negated() && shown != self.seen(sign);
                let symbol = [" > ", " >= ", " < ", " <= "]
                    [usize::from(test == Function::NonNegative) + 2 * usize::from(is_reversed)];
                infix(shown, symbol, ZERO, Bond::Comparison, Bond::Sum)
            }
            Node::Unary(function, _) => call(function.name()),
            Node::Binary(Operation::Div, a, b) => infix(a, " / ", b, Bond::Product, Bond::Power),
            Node::Binary(Operation::Pow, base, exponent) if self.graph.value(exponent) == Some(0.5) => {
                (format!("sqrt({})", self.whole(base)), Bond::Atom)
            }
            Node::Binary(Operation::Pow, base, exponent) => {
                (format!("{}^{}", self.within(base, Bond::Atom), self.within(exponent, Bond::Atom)), Bond::Power)
            }
            Node::Binary(Operation::Is, mode, other) => {
                let name = self
                    .modes
                    .get(&mode)
                    .zip(self.graph.value(other))
                    .map(|(names, index)| names[index as usize].clone());
                (format!("{} == {}", self.whole(mode), name.unwrap_or_else(|| self.whole(other))), Bond::Comparison)
            }
            Node::Binary(Operation::And, a, b) => infix(a, " && ", b, Bond::And, Bond::And),
            Node::Binary(Operation::Or, a, b) => infix(a, " || ", b, Bond::Or, Bond::Or),
            Node::Binary(operation, ..) => call(&format!("{operation:?}").to_lowercase()),
            Node::Select(condition, yes, no) => (
                format!("if {} {{ {} }} else {{ {} }}", self.whole(condition), self.whole(yes), self.whole(no)),
                Bond::Or,
            ),
        }
    }

    /// What a factor is the reciprocal of, unless it has a name.
    fn divisor(&self, factor: Expr) -> Option<Expr> {
        match self.graph.node(factor) {
            Node::Unary(Function::Recip, divisor) | Node::Binary(Operation::Div, ONE, divisor)
                if !self.names.contains_key(&factor) =>
            {
                Some(divisor)
            }
            _ => None,
        }
    }
}
