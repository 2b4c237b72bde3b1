//! From the graph to formulas, node by node, without what only keeps a value in range or a switch in place.

use super::formula::{Class, Formula, Formulas, Id, Junction, Relation};
use super::terms::{Term, negated};
use super::tidy::{Origin, Tidier};
use crate::graph::{Expr, Function, Graph, Node, Operation, Uses};
use crate::layout::SlotKind;
use crate::system::{Draw, System};
use rustc_hash::FxHashMap;

/// A product that is used twice is written out both times, up to this many factors.
const MOST_REPEATED_FACTORS: usize = 6;

/// Past these, a sum or a product is put in brackets, so that no node takes more than a bounded time.
const MOST_TERMS: usize = 64;
const MOST_FACTORS: usize = 32;
const HIGHEST_EXPONENT: i32 = 1000;

pub const TRUTHS: [&str; 2] = ["false", "true"];

pub struct Transcriber<'a> {
    pub formulas: Formulas,
    pub tidier: Tidier,
    graph: &'a Graph,
    /// For each node: its uses, those still to come, its terms until the last, and the factor that it is, if it is one.
    all_uses: Vec<u32>,
    uses: Vec<u32>,
    terms: Vec<Vec<Term>>,
    factors: Vec<Option<Id>>,
    /// The place of each variable and param among the declarations.
    places: FxHashMap<Expr, usize>,
    /// Symbols that are shown as others, and the marks that they get.
    aliases: FxHashMap<Expr, (Expr, &'static str)>,
    modes: FxHashMap<Expr, &'a [String]>,
    /// By its symbol and by its value: each draw, and the name of that value.
    draws: FxHashMap<Expr, (&'a Draw, Id)>,
}

impl<'a> Transcriber<'a> {
    /// `draws` has a name for each.
    pub fn new(system: &'a System, graph: &'a Graph, draws: impl Iterator<Item = (&'a Draw, String)>) -> Self {
        let mut declared: Vec<_> = system.params.iter().chain(system.variables()).collect();
        declared.sort_by_key(|variable| &variable.order);
        let reactions = system.constraints.iter().map(|constraint| constraint.reaction);
        let accelerations = system.coordinates.iter().map(|coordinate| coordinate.acceleration);
        let symbols = declared.iter().map(|variable| variable.symbol).chain(accelerations).chain(reactions);
        let places: FxHashMap<Expr, usize> = symbols.zip(0..).collect();

        let echoes = system.echoes.iter().map(|echo| (echo.symbol, (echo.original, "")));
        let recalls = system.handlers.iter().flat_map(|handler| &handler.body.recalls);
        let aliases = echoes.chain(recalls.map(|&(symbol, variable)| (symbol, (variable, "pre")))).collect();
        let modes = system.held.iter().filter_map(|variable| match &variable.kind {
            SlotKind::Mode(modes) => Some((variable.symbol, modes.names.as_slice())),
            _ => None,
        });
        let (mut formulas, mut drawn) = (Formulas::default(), FxHashMap::default());
        for (draw, name) in draws {
            let name = formulas.name(name, Class::Held, places.len() + drawn.len());
            drawn.extend([(draw.symbol, (draw, name)), (draw.shown.value.plain(), (draw, name))]);
        }
        Self {
            formulas,
            tidier: Tidier::default(),
            graph,
            all_uses: Vec::new(),
            uses: vec![0; graph.count()],
            terms: vec![Vec::new(); graph.count()],
            factors: vec![None; graph.count()],
            places,
            aliases,
            modes: modes.collect(),
            draws: drawn,
        }
    }

    /// Prepares for one [`take`](Self::take) of each root, and gives the number of nodes under them.
    pub fn transcribe(&mut self, mut roots: Vec<Expr>) -> usize {
        let (mut last, mut count) = (0, 0);
        let mut nodes = vec![None; self.uses.len()];
        while let Some(node) = roots.pop() {
            let node = self.seen(node).plain();
            self.uses[node.index()] += 1;
            if self.uses[node.index()] == 1 {
                (nodes[node.index()], last, count) = (Some(node), last.max(node.index()), count + 1);
                self.push_operands(node, &mut roots);
            }
        }
        self.all_uses = self.uses.clone();
        // The arguments of a draw may be younger than its symbol, but they depend on params alone.
        for is_fixed in [true, false] {
            for node in nodes[..=last].iter().flatten().filter(|&&node| self.graph.is_fixed(node) == is_fixed) {
                let terms = self.terms_of(*node);
                self.store(*node, terms);
            }
        }
        count
    }

    /// Keeps the terms of a node. What is used twice goes into brackets, and may later get a name.
    fn store(&mut self, node: Expr, mut terms: Vec<Term>) {
        let is_shared = self.uses[node.index()] > 1;
        if is_shared && terms.len() > 1 {
            let is_fixed = self.graph.is_fixed(node);
            terms = vec![if is_fixed { self.formulas.factored(terms) } else { self.formulas.bracket(terms) }];
        }
        if let [term] = &mut *terms {
            let most = if is_shared { MOST_REPEATED_FACTORS } else { MOST_FACTORS };
            if term.factors.len() > most || term.factors.iter().any(|factor| factor.1.abs() > HIGHEST_EXPONENT) {
                let product = Term { number: 1.0, factors: std::mem::take(&mut term.factors) };
                term.factors = vec![(self.formulas.sum(vec![product]), 1)];
            }
            self.factors[node.index()] = term.lone().filter(|_| term.number == 1.0);
        }
        self.terms[node.index()] = terms;
    }

    pub fn take(&mut self, expr: Expr) -> Vec<Term> {
        let expr = self.seen(expr);
        let (uses, terms) = (&mut self.uses[expr.index()], &mut self.terms[expr.index()]);
        *uses -= 1;
        let terms = if *uses == 0 { std::mem::take(terms) } else { terms.clone() };
        match expr.is_negated() {
            true if terms.len() > MOST_TERMS => negated(vec![self.formulas.bracket(terms)]),
            true => negated(terms),
            false => terms,
        }
    }

    pub fn formula(&mut self, expr: Expr) -> Id {
        let terms = self.take(expr);
        self.formulas.sum(terms)
    }

    pub fn tidied(&mut self, expr: Expr, origin: Origin) -> Id {
        let formula = self.formula(expr);
        self.tidier.tidy(&mut self.formulas, formula, origin)
    }

    pub fn truth(&mut self, expr: Expr) -> Id {
        let formula = self.formula(expr);
        self.formulas.worded(formula, &TRUTHS)
    }

    /// `difference relation 0`
    pub fn comparison(&mut self, difference: Vec<Term>, relation: Relation) -> Id {
        let difference = self.formulas.sum(difference);
        let difference = self.tidier.tidy(&mut self.formulas, difference, Origin::Written);
        self.formulas.compare(self.formulas.opened(difference), relation)
    }

    /// The formula that stands for a node within others, if one does.
    pub fn factor(&self, expr: Expr) -> Option<Id> {
        let expr = self.seen(expr);
        let root = || match self.graph.node(expr) {
            // Often only other powers of a length are left in the equations.
            Node::Binary(Operation::Pow, square, half) if self.graph.value(half) == Some(0.5) => {
                self.formulas.find(&Formula::Root(self.factors[self.seen(square).index()]?))
            }
            _ => None,
        };
        self.factors[expr.index()].or_else(root).filter(|_| !expr.is_negated())
    }

    pub fn name_of(&self, draw: &Draw) -> Id {
        self.draws[&draw.symbol].1
    }

    /// Whether a draw is read only as one root.
    pub fn is_used_once(&self, draw: &Draw) -> bool {
        let value = draw.shown.value.plain();
        self.all_uses[value.index()] == 1 && (value == draw.symbol || self.all_uses[draw.symbol.index()] == 0)
    }

    /// A variable with a mark, such as `next(x)`, or with none.
    pub fn marked(&mut self, symbol: Expr, mark: &str) -> Id {
        let classes =
            [(Uses::SOLVED, Class::Unknown), (Uses::VELOCITY, Class::Velocity), (Uses::MOVING, Class::Moving)];
        let varying = classes.into_iter().find(|own| self.graph.uses(symbol, own.0)).map(|own| own.1);
        let class = varying.unwrap_or(if self.graph.is_fixed(symbol) { Class::Fixed } else { Class::Held });
        let name = self.graph.name(symbol).unwrap_or_default();
        let name = if mark.is_empty() { name.into() } else { format!("{mark}({name})") };
        self.formulas.name(name, class, self.places.get(&symbol).copied().unwrap_or(usize::MAX))
    }

    /// Skips what only keeps a value in range, and shows an input by its name.
    fn seen(&self, mut expr: Expr) -> Expr {
        while let Node::Binary(Operation::Guard | Operation::Ramp, inner, _)
        | Node::Unary(Function::Magnitude | Function::Watched, inner) = self.graph.node(expr)
        {
            expr = inner.signed_as(expr);
        }
        expr
    }

    /// Adds each operand that [`terms_of`](Self::terms_of) takes.
    fn push_operands(&self, node: Expr, operands: &mut Vec<Expr>) {
        if let Some((draw, _)) = self.drawn(node) {
            return operands.extend(draw.shown.scaling.iter().flatten().filter(|_| node != draw.shown.value.plain()));
        }
        match self.graph.node(node) {
            Node::Number(_) | Node::Symbol(_) | Node::Unary(Function::Void | Function::Domain, _) => {}
            Node::Binary(Operation::Abs | Operation::Asin | Operation::Acos | Operation::Pivot, x, _)
            | Node::Unary(_, x) => operands.push(x),
            Node::Add(a, b) | Node::Scale(a, b) | Node::Mul(a, b) | Node::Binary(_, a, b) => {
                operands.push(a);
                operands.push(b);
            }
            Node::Select(condition, yes, no) => match (self.graph.as_atan2(node), self.graph.as_truncation(node)) {
                (Some(pair), _) | (_, Some(pair)) => operands.extend(pair),
                _ => operands.extend([condition, yes, no]),
            },
        }
    }

    fn drawn(&self, node: Expr) -> Option<(&'a Draw, Id)> {
        if self.draws.is_empty() { None } else { self.draws.get(&node).copied() }
    }

    fn terms_of(&mut self, node: Expr) -> Vec<Term> {
        if let Some((draw, name)) = self.drawn(node) {
            return vec![self.draw(node, draw, name)];
        }
        let term = match self.graph.node(node) {
            Node::Number(bits) => Term::number(f64::from_bits(bits)),
            Node::Symbol(_) => {
                let (symbol, mark) = self.aliases.get(&node).copied().unwrap_or((node, ""));
                Term::of(self.marked(symbol, mark))
            }
            Node::Add(a, b) => {
                let (a, b) = (self.summands(a), self.summands(b));
                let (mut longer, mut shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
                longer.append(&mut shorter);
                return longer;
            }
            Node::Scale(a, b) | Node::Mul(a, b) => self.term(a).times(&self.term(b)),
            Node::Unary(function, x) => self.unary(function, x),
            Node::Binary(operation, a, b) => self.binary(operation, a, b),
            Node::Select(..) if let Some(pair) = self.graph.as_atan2(node) => self.call("atan2", &pair),
            Node::Select(..) if let Some([a, b]) = self.graph.as_truncation(node) => self.truncation(a, b),
            Node::Select(condition, yes, no) => {
                let condition = self.truth(condition);
                let [yes, no] = [yes, no].map(|branch| self.tidied(branch, Origin::Written));
                let cases = self.formulas.cases(condition, yes, no);
                self.formulas.as_term(cases)
            }
        };
        vec![term]
    }

    /// A multiple of a sum that nothing else uses loses its brackets, so that its terms can meet their like.
    fn summands(&mut self, expr: Expr) -> Vec<Term> {
        let terms = self.take(expr);
        if let Node::Scale(_, core) = self.graph.node(expr)
            && let [only] = &*terms
            && self.all_uses[expr.index()] == 1
            && self.all_uses[core.index()] == 1
            && let Some(inner) = only.lone().and_then(|sum| self.formulas.terms(sum))
            && inner.len() <= MOST_TERMS
        {
            return inner.iter().map(|own| own.times(&Term::number(only.number))).collect();
        }
        terms
    }

    fn term(&mut self, expr: Expr) -> Term {
        let terms = self.take(expr);
        self.formulas.bracket(terms)
    }

    fn call(&mut self, name: &'static str, arguments: &[Expr]) -> Term {
        let arguments = arguments.iter().map(|&argument| self.tidied(argument, Origin::Written)).collect();
        Term::of(self.formulas.add(Formula::Call(name, arguments)))
    }

    fn call_with_parity(&mut self, name: &'static str, argument: Expr) -> Term {
        let argument = self.tidied(argument, Origin::Written);
        self.formulas.call_with_parity(name, self.formulas.as_terms(argument))
    }

    fn unary(&mut self, function: Function, x: Expr) -> Term {
        match function {
            Function::Void => Term::number(0.0),
            Function::Domain => Term::number(1.0),
            Function::Recip => self.term(x).inverse(),
            Function::Sealed | Function::Magnitude | Function::Watched => {
                let sealed = self.formula(x);
                if self.formulas.terms(sealed).is_some_and(|terms| terms.len() == 1) {
                    Term::of(sealed)
                } else {
                    self.formulas.as_term(sealed)
                }
            }
            Function::Sqrt => {
                let square = self.formula(x);
                Term::of(self.formulas.add(Formula::Root(square)))
            }
            Function::Exp | Function::Ln | Function::Floor => self.call(function.name(), &[x]),
            Function::Positive => self.test(x, Relation::Greater),
            Function::NonNegative => self.test(x, Relation::AtLeast),
            Function::Not => {
                let truth = self.truth(x);
                Term::of(self.formulas.not(truth))
            }
            Function::Sign => {
                let argument = self.take(x);
                self.formulas.call_with_parity("sign", argument)
            }
            Function::Sin | Function::Cos | Function::Tan | Function::Atan => self.call_with_parity(function.name(), x),
            Function::Sinh | Function::Cosh | Function::Tanh => self.call_with_parity(function.name(), x),
        }
    }

    /// A test of a product of signs is one of the product of their arguments.
    fn test(&mut self, signs: Expr, relation: Relation) -> Term {
        let signs = self.term(signs);
        let difference = signs.factors.iter().fold(Term::number(signs.number), |product, &(base, exponent)| {
            product.times(&match self.formulas.get(base) {
                Formula::Call("sign", argument) if exponent == 1 => self.formulas.as_term(argument[0]),
                _ => Term::power(base, exponent),
            })
        });
        let difference = self.formulas.sum(vec![difference]);
        let difference = self.formulas.opened(difference);
        let difference = self.formulas.as_lengths(&difference).unwrap_or(difference);
        Term::of(self.comparison(difference, relation))
    }

    fn binary(&mut self, operation: Operation, a: Expr, b: Expr) -> Term {
        match operation {
            Operation::Div => self.term(a).times(&self.term(b).inverse()),
            Operation::Pivot => self.term(a).inverse(),
            Operation::Guard | Operation::Ramp => self.term(a),
            Operation::Pow => self.power(a, b),
            Operation::Atan2 => self.call("atan2", &[a, b]),
            Operation::Asin => self.call("asin", &[a]),
            Operation::Acos => self.call("acos", &[a]),
            Operation::Abs => self.call_with_parity("abs", a),
            Operation::Is => {
                let names = self.modes.get(&a).copied().unwrap_or_default();
                let [left, right] = [a, b].map(|mode| {
                    let mode = self.formula(mode);
                    self.formulas.worded(mode, names)
                });
                Term::of(self.formulas.add(Formula::Relation(left, Relation::Equal, right)))
            }
            Operation::And | Operation::Or => {
                let junction = if operation == Operation::And { Junction::And } else { Junction::Or };
                let (a, b) = (self.truth(a), self.truth(b));
                Term::of(self.formulas.join(junction, a, b))
            }
        }
    }

    fn power(&mut self, base: Expr, exponent: Expr) -> Term {
        let (base, exponent) = (self.formula(base), self.tidied(exponent, Origin::Written));
        match self.formulas.value(exponent).map(|exponent| 2.0 * exponent) {
            Some(halves) if halves.abs() % 2.0 == 1.0 && halves.abs() <= f64::from(HIGHEST_EXPONENT) => {
                let square = self.tidier.tidy(&mut self.formulas, base, Origin::Written);
                Term::power(self.formulas.add(Formula::Root(square)), halves as i32)
            }
            _ => Term::of(self.formulas.add(Formula::Power(base, exponent))),
        }
    }

    /// a/b rounded toward zero, as (a − rem(a, b))/b. In the remainder that it came from, all but `rem` then cancels.
    fn truncation(&mut self, a: Expr, b: Expr) -> Term {
        let [a, b] = [a, b].map(|operand| self.formula(operand));
        let remainder = self.formulas.add(Formula::Call("rem", vec![a, b]));
        let whole = self.formulas.bracket([self.formulas.as_terms(a), negated(vec![Term::of(remainder)])].concat());
        whole.times(&self.formulas.as_term(b).inverse())
    }

    /// The value that was drawn has a name. Should its standard draw show elsewhere, that is worked out from the value.
    fn draw(&mut self, node: Expr, draw: &Draw, name: Id) -> Term {
        let value = draw.shown.value;
        match draw.shown.scaling {
            Some([offset, scale]) if node != value.plain() => {
                let excess = [vec![Term::of(name)], negated(self.take(offset))].concat();
                self.formulas.bracket(excess).times(&self.term(scale).inverse())
            }
            _ => Term { number: if value.is_negated() { -1.0 } else { 1.0 }, ..Term::of(name) },
        }
    }
}
