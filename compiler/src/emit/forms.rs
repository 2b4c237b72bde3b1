//! How each node of the graph is computed in a kernel.

use crate::graph::{Expr, Function, Graph, Node, ONE, Operation, Uses, ZERO};
use crate::mechanics::Switch;
use crate::system::System;
use rustc_hash::FxHashMap;

/// The slices that a kernel reads, each by its letter and its field of `Inputs`.
pub const SLICES: [(char, &str); 4] = [('y', "y"), ('h', "held"), ('p', "prepared"), ('x', "extra")];

#[derive(Clone, Copy)]
pub enum Form {
    Number,
    Time,
    /// An entry of one of the [`SLICES`].
    Read(char, usize),
    Same(Expr),
    Infix(Expr, char, Expr),
    /// A function of the scalar trait, and its first so many operands.
    Call(&'static str, [Expr; 3], usize),
    /// The sine, or else the cosine, of an angle.
    Trig {
        angle: Expr,
        is_sine: bool,
    },
}

impl Form {
    pub fn call(name: &'static str, operands: &[Expr]) -> Self {
        Self::Call(name, [0, 1, 2].map(|index| operands.get(index).copied().unwrap_or(ZERO)), operands.len())
    }

    pub fn operands(self) -> impl DoubleEndedIterator<Item = Expr> {
        let (operands, count) = match self {
            Self::Number | Self::Time | Self::Read(..) => ([ZERO; 3], 0),
            Self::Same(a) | Self::Trig { angle: a, .. } => ([a; 3], 1),
            Self::Infix(a, _, b) => ([a, b, b], 2),
            Self::Call(_, operands, count) => (operands, count),
        };
        operands.into_iter().take(count)
    }

    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Number | Self::Time | Self::Read(..))
    }
}

/// What a kernel is given, and what it works out itself.
#[derive(Clone, Copy)]
pub struct Style {
    /// Whether it reads the switches that the runtime holds, or takes each from the state.
    pub holds_switches: bool,
    pub fixed: Fixed,
}

/// Where the values that depend on params alone come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fixed {
    Prepared,
    /// A kernel that seldom runs reads only the params themselves, so that it adds nothing to the work of preparing.
    FromParams,
    /// This is the kernel that prepares them.
    Preparing,
}

/// Where the symbols, the switches and the prepared values are kept.
pub struct Storage {
    symbols: FxHashMap<Expr, Form>,
    switches: FxHashMap<Expr, usize>,
    slots: FxHashMap<Expr, usize>,
    pub prepared: Vec<Expr>,
    /// What the kernel at hand is given in `extra`, besides what all are.
    pub given: FxHashMap<Expr, usize>,
}

impl Storage {
    pub fn new(system: &System, switches: &[Switch]) -> Self {
        let (moving, ramps) = (system.moving(), system.ramps().zip(system.variables().count()..));
        let place = |(symbol, index): (Expr, usize)| {
            (symbol, if index < moving { Form::Read('y', index) } else { Form::Read('h', index - moving) })
        };
        let extra = |(index, symbol): (usize, Expr)| (symbol, Form::Read('x', index));
        let loads = system
            .coordinates
            .iter()
            .map(|coordinate| coordinate.acceleration)
            .chain(system.surfaces.iter().map(|surface| surface.reaction))
            .chain(system.constraints.iter().map(|constraint| constraint.reaction));
        let thresholds =
            system.constraints.iter().map(|own| own.threshold).zip(moving + system.first_switch() + switches.len()..);
        let params = system.params.iter().map(|param| param.symbol);
        Self {
            symbols: (system.places().into_iter().chain(ramps).chain(thresholds))
                .map(place)
                .chain(loads.enumerate().map(extra))
                .chain(params.enumerate().map(extra))
                .collect(),
            switches: switches.iter().map(|switch| switch.node).zip(system.first_switch()..).collect(),
            given: FxHashMap::default(),
            slots: FxHashMap::default(),
            prepared: Vec::new(),
        }
    }

    /// Says where to read a symbol that only one kernel has.
    pub fn place(&mut self, symbol: Expr, form: Form) {
        self.symbols.insert(symbol, form);
    }

    pub fn form(&mut self, graph: &mut Graph, node: Expr, style: Style) -> Form {
        let is_held = |switch: Expr| style.holds_switches && self.switches.contains_key(&switch);
        match graph.node(node) {
            Node::Number(_) => Form::Number,
            Node::Symbol(_) if graph.is_fixed(node) && style.fixed != Fixed::Preparing => self.slot(node),
            _ if graph.is_fixed(node) && style.fixed == Fixed::Prepared => self.slot(node),
            _ if self.given.contains_key(&node) => Form::Read('x', self.given[&node]),
            _ if is_held(node) => Form::Read('h', self.switches[&node]),
            Node::Symbol(_) => self.symbols.get(&node).copied().unwrap_or(Form::Time),
            Node::Add(a, b) | Node::Binary(Operation::Ramp, a, b) => Form::Infix(a, '+', b),
            Node::Binary(Operation::Is, a, b) => Form::call("equals", &[a, b]),
            Node::Mul(a, b) if a == b => Form::call("square", &[a]),
            Node::Scale(a, b) | Node::Mul(a, b) | Node::Binary(Operation::Abs, a, b) => Form::Infix(a, '*', b),
            Node::Select(condition, yes, no) => Form::call("select", &[condition, yes, no]),
            Node::Unary(function, argument) => unary(graph, function, argument),
            Node::Binary(Operation::Div, a, b) => Form::Infix(a, '/', b),
            Node::Binary(Operation::Pow, base, exponent) => {
                graph.lower_power(node).map_or(Form::call("powf", &[base, exponent]), Form::Same)
            }
            Node::Binary(Operation::Atan2, y, x) => Form::call("atan2", &[y, x]),
            Node::Binary(operation @ (Operation::Asin | Operation::Acos), x, root) => {
                // The root goes on past ±1 while its domain is held.
                let goes_on = style.holds_switches && !self.switches.is_empty() && graph.uses(x, Uses::MOVING);
                match (operation, goes_on) {
                    (Operation::Asin, true) => Form::call("atan2", &[x, root]),
                    (Operation::Asin, false) => Form::call("asin", &[x]),
                    (_, true) => Form::call("atan2", &[root, x]),
                    (_, false) => Form::call("acos", &[x]),
                }
            }
            Node::Binary(Operation::Guard, x, domain) if is_held(domain) => {
                Form::Infix(graph.apply(Function::Magnitude, x), '*', domain)
            }
            Node::Binary(Operation::Guard, x, _) => Form::Same(x),
            Node::Binary(Operation::Pivot, pivot, diagonal) => Form::call("pivot", &[pivot, diagonal]),
            Node::Binary(Operation::And, a, b) => Form::call("select", &[a, b, ZERO]),
            Node::Binary(Operation::Or, a, b) => Form::call("select", &[a, ONE, b]),
        }
    }

    fn slot(&mut self, node: Expr) -> Form {
        let slot = *self.slots.entry(node).or_insert_with(|| {
            self.prepared.push(node);
            self.prepared.len() - 1
        });
        Form::Read('p', slot)
    }
}

fn unary(graph: &mut Graph, function: Function, argument: Expr) -> Form {
    let name = match function {
        Function::Sin | Function::Cos => return Form::Trig { angle: argument, is_sine: function == Function::Sin },
        Function::Sealed | Function::Watched => return Form::Same(argument),
        Function::Void => return Form::Infix(argument, '*', ZERO),
        Function::Not => return Form::Infix(ONE, '+', -argument),
        // Its argument is a sign.
        Function::NonNegative => {
            let raised = graph.add(argument, ONE);
            return Form::call("positive", &[raised]);
        }
        _ => function.name(),
    };
    Form::call(name, &[argument])
}
