//! Hash-consed expressions, simplified as they are built. Nothing here knows any mechanics.
//!
//! A node's operands are older than it, so the order of creation is an order of evaluation, and no pass recurses.
//!
//! A product is kept as a *coefficient*, which depends on params alone, times a *core*. Like terms then collect, and
//! all the work on params is done once for a run.

mod algebra;
mod collect;
mod cost;
mod derivative;
#[cfg(test)]
mod dice;
mod evaluate;
mod functions;
mod logic;
mod order;
mod products;
mod substitute;
mod taylor;
#[cfg(test)]
mod tests;

pub use derivative::{Seed, SparseRow, Tangent, merge};
#[cfg(test)]
pub use dice::Dice;
pub use order::in_order;
pub use products::Product;
pub use taylor::Recurrence;

use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ops::{BitOr, Neg};

/// A node, or its negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expr(u32);

pub const ZERO: Expr = Expr(0);
pub const ONE: Expr = Expr(2);
/// Truth values are the numbers 0 and 1.
pub const FALSE: Expr = ZERO;
pub const TRUE: Expr = ONE;

impl Expr {
    #[inline(always)]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// The node itself.
    #[inline(always)]
    pub fn plain(self) -> Self {
        Self(self.0 & !1)
    }

    /// `self`, negated if `other` is.
    pub fn signed_as(self, other: Self) -> Self {
        if other.is_negated() { -self } else { self }
    }

    /// How many nodes are older.
    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }
}

impl Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        if self == ZERO { ZERO } else { Self(self.0 ^ 1) }
    }
}

/// The kinds of symbol that an expression varies with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Uses(u16);

impl Uses {
    pub const NOTHING: Self = Self(0);
    pub const PARAM: Self = Self(1);
    /// Constant between events: an input, a state that does not flow, or a switch.
    pub const HELD: Self = Self(2);
    pub const TIME: Self = Self(4);
    pub const POSITION: Self = Self(8);
    pub const VELOCITY: Self = Self(16);
    pub const FLOWING: Self = Self(32);
    pub const ACCELERATION: Self = Self(64);
    pub const REACTION: Self = Self(128);
    /// What is known only once the equations are solved.
    pub const SOLVED: Self = Self(64 | 128);
    pub const MOVING: Self = Self(252);
    /// Known only while an event's body runs. Such a symbol is also `HELD`.
    pub const EVENT: Self = Self(256);
}

impl BitOr for Uses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The bits of a number that is not negative.
    Number(u64),
    Symbol(u32),
    Add(Expr, Expr),
    /// A coefficient times a core. If the core too depends on params alone, the coefficient is a number.
    Scale(Expr, Expr),
    /// The product of two cores.
    Mul(Expr, Expr),
    Unary(Function, Expr),
    Binary(Operation, Expr, Expr),
    Select(Expr, Expr, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Recip,
    /// Only in [`Graph::lower_power`]: elsewhere a root is a power, so that it merges with others.
    Sqrt,
    /// The absolute value, but never zero. It continues the argument of a root, so its slope counts as 1.
    Magnitude,
    /// Its argument, with the coefficient kept inside: (σ/r)³² is a number even where σ³² is not.
    Sealed,
    /// Its argument. A step of it is a sentinel: a switch of its own, which only the conditions of events read.
    Watched,
    /// Zero, but NaN if its argument is.
    Void,
    Exp,
    Ln,
    Sin,
    Cos,
    Tan,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    /// The three steps. One whose argument moves is a switch.
    Sign,
    Floor,
    /// 1 where its argument is not negative, else NaN.
    Domain,
    /// Tests of a sign.
    Positive,
    NonNegative,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// For what must come out exact where it can: values that do not move, and the quotient of a remainder.
    Div,
    /// The exponent does not move.
    Pow,
    Atan2,
    /// Of x, with the guarded √(1 − x²) as the second operand.
    Asin,
    Acos,
    /// x and its sign.
    Abs,
    /// x and its domain. While a switch holds the domain at 1, this is the magnitude of x: so a root can be
    /// evaluated just past the surface that guards it.
    Guard,
    /// The reciprocal of a pivot, or NaN if that is lost in the rounding of the second operand.
    Pivot,
    /// The sum of an input's held value and of how far its ramp has taken it.
    Ramp,
    /// Whether a mode is the one with this number.
    Is,
    /// The second operand matters only if the first does not decide.
    And,
    Or,
}

impl Function {
    pub fn is_step(self) -> bool {
        matches!(self, Self::Sign | Self::Floor | Self::Domain)
    }
}

impl Node {
    pub fn operands(self) -> impl Iterator<Item = Expr> {
        let (operands, count) = self.padded_operands();
        operands.into_iter().take(count)
    }

    /// The operands and their number. A macro is seldom optimized, and an iterator then costs several times as much.
    fn padded_operands(self) -> ([Expr; 3], usize) {
        match self {
            Self::Number(_) | Self::Symbol(_) => ([ZERO; 3], 0),
            Self::Unary(_, a) => ([a; 3], 1),
            Self::Add(a, b) | Self::Scale(a, b) | Self::Mul(a, b) | Self::Binary(_, a, b) => ([a, b, b], 2),
            Self::Select(condition, yes, no) => ([condition, yes, no], 3),
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    node: Node,
    uses: Uses,
    is_never_negative: bool,
}

pub struct Graph {
    entries: Vec<Entry>,
    known: FxHashMap<Node, Expr>,
    symbols: FxHashMap<(String, Uses), Expr>,
    names: Vec<String>,
    /// The switches, in order of creation.
    switches: Vec<Expr>,
    /// Room for a search to mark the nodes. Between searches none is marked.
    marks: Cell<Vec<bool>>,
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self {
            entries: Vec::new(),
            known: FxHashMap::default(),
            symbols: FxHashMap::default(),
            names: Vec::new(),
            switches: Vec::new(),
            marks: Cell::default(),
        };
        graph.number(0.0);
        graph.number(1.0);
        graph
    }

    /// The number of nodes.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Whether it is far larger than any code that rustc could compile.
    pub fn is_full(&self) -> bool {
        self.entries.len() > 1_000_000
    }

    pub fn number(&mut self, value: f64) -> Expr {
        let plain = self.intern(Node::Number(value.abs().to_bits()));
        if value < 0.0 { -plain } else { plain }
    }

    pub fn symbol(&mut self, name: &str, uses: Uses) -> Expr {
        let key = (name.into(), uses);
        self.symbols.get(&key).copied().unwrap_or_else(|| {
            let symbol = self.new_symbol(name, uses);
            self.symbols.insert(key, symbol);
            symbol
        })
    }

    /// One that differs from every other, whatever its name.
    pub fn new_symbol(&mut self, name: &str, uses: Uses) -> Expr {
        self.entries.push(Entry { node: Node::Symbol(self.names.len() as u32), uses, is_never_negative: false });
        self.names.push(name.into());
        Expr(2 * (self.entries.len() as u32 - 1))
    }

    /// The node, whatever the sign.
    pub fn node(&self, expr: Expr) -> Node {
        self.entries.as_slice()[expr.index()].node
    }

    pub fn name(&self, symbol: Expr) -> Option<&str> {
        if let Node::Symbol(index) = self.node(symbol) { Some(&self.names[index as usize]) } else { None }
    }

    pub fn value(&self, expr: Expr) -> Option<f64> {
        let Node::Number(bits) = self.node(expr) else { return None };
        Some(if expr.is_negated() { -f64::from_bits(bits) } else { f64::from_bits(bits) })
    }

    pub fn uses(&self, expr: Expr, kinds: Uses) -> bool {
        self.entries.as_slice()[expr.index()].uses.0 & kinds.0 != 0
    }

    /// Whether it depends on params alone.
    pub fn is_fixed(&self, expr: Expr) -> bool {
        !self.uses(expr, Uses::MOVING | Uses::HELD)
    }

    pub fn switches(&self) -> &[Expr] {
        &self.switches
    }

    pub fn is_switch(&self, expr: Expr) -> bool {
        matches!(self.node(expr), Node::Unary(function, argument) if function.is_step() && self.uses(argument, Uses::MOVING))
    }

    /// The symbols under `roots`, oldest first.
    pub fn symbols_in(&self, roots: impl IntoIterator<Item = Expr>, kinds: Uses) -> Vec<Expr> {
        let mut nodes = self.reach(roots, |node| !self.is_fixed(node));
        nodes.retain(|&node| self.name(node).is_some() && self.uses(node, kinds));
        nodes
    }

    /// The nodes under `roots`, oldest first. Those that `is_wanted` turns down are neither listed nor entered.
    pub fn reach(&self, roots: impl IntoIterator<Item = Expr>, is_wanted: impl Fn(Expr) -> bool) -> Vec<Expr> {
        let (mut stack, mut nodes): (Vec<Expr>, _) = (roots.into_iter().collect(), Vec::new());
        let mut marks = self.marks.take();
        marks.resize(self.entries.len(), false);
        let (is_seen, entries) = (&mut *marks, &*self.entries);
        while let Some(expr) = stack.pop() {
            if !is_seen[expr.index()] && is_wanted(expr.plain()) {
                is_seen[expr.index()] = true;
                nodes.push(expr.plain());
                let (operands, count) = entries[expr.index()].node.padded_operands();
                for k in 0..count {
                    stack.push(operands[k]);
                }
            }
        }
        nodes.iter().for_each(|node| is_seen[node.index()] = false);
        self.marks.set(marks);
        nodes.sort_unstable();
        nodes
    }

    fn is_never_negative(&self, expr: Expr) -> bool {
        !expr.is_negated() && self.entries[expr.index()].is_never_negative
    }

    fn intern(&mut self, node: Node) -> Expr {
        let expr = Expr(2 * self.entries.len() as u32);
        let known = *self.known.entry(node).or_insert(expr);
        if known != expr {
            return known;
        }
        // The padding repeats an operand, so it adds no use.
        let ([a, b, c], entries) = (node.padded_operands().0, &*self.entries);
        let mut uses = match node {
            Node::Number(_) => Uses::NOTHING,
            _ => entries[a.index()].uses | entries[b.index()].uses | entries[c.index()].uses,
        };
        if matches!(node, Node::Unary(function, argument) if function.is_step() && self.uses(argument, Uses::MOVING)) {
            uses = Uses::HELD | Uses(uses.0 & (Uses::SOLVED.0 | Uses::EVENT.0));
            self.switches.push(expr);
        }
        let is_never_negative = match node {
            Node::Number(_) | Node::Binary(Operation::Abs | Operation::Guard, ..) => true,
            Node::Unary(Function::Sqrt | Function::Magnitude | Function::Exp | Function::Cosh, _) => true,
            Node::Mul(a, b) if a == b => true,
            Node::Unary(Function::Recip | Function::Sealed, a) | Node::Binary(Operation::Pow, a, _) => {
                self.is_never_negative(a)
            }
            Node::Add(a, b)
            | Node::Scale(a, b)
            | Node::Mul(a, b)
            | Node::Binary(Operation::Div, a, b)
            | Node::Select(_, a, b) => self.is_never_negative(a) && self.is_never_negative(b),
            _ => false,
        };
        self.entries.push(Entry { node, uses, is_never_negative });
        expr
    }
}
