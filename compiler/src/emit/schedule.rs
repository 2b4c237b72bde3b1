//! Writes the straight-line code that computes some expressions.

use super::forms::{Form, SLICES};
use super::literal;
use super::plan::Piece;
use crate::graph::{Expr, Graph};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::fmt::Write;

/// Each `let` opens a debug scope, and some thousands in a row overflow rustc's stack; optimizing a function takes
/// more than linear time. So longer code is cut into functions of at most this many statements and operations.
const MOST_STATEMENTS: usize = 1200;
const MOST_OPERATIONS: usize = 3000;

/// A value that is used once is written where it is used, up to this depth.
const DEEPEST_EXPRESSION: usize = 5;

/// Sines and cosines are evaluated together, up to this many angles.
const MOST_ANGLES: usize = 16;

/// Roots and reciprocals share one slow unit of the processor, which does four at the cost of one. They are evaluated
/// together, in sets of the first number, where there are at least the second.
const ROOTS_PER_SET: usize = 4;
const LEAST_ROOTS: usize = 12;

pub struct Code {
    pub text: String,
    pub operations: usize,
}

/// The text of each entry that the body of a loop reads, and of each that it writes, by their indices.
#[derive(Default)]
pub struct Places {
    pub sources: Vec<String>,
    pub targets: Vec<String>,
}

/// What is known of one node.
struct Plan {
    form: Form,
    uses: usize,
    /// The operations and the depth of its text, if that is written where it is used.
    inlined: Option<(usize, usize)>,
}

enum Statement {
    Let(Expr),
    /// The sines and cosines of these angles.
    Angles(Vec<Expr>),
    /// A function of the scalar trait that takes a whole set, and each of its results with its argument.
    Roots(&'static str, Vec<(Expr, Expr)>),
    Store(usize, Expr),
}

struct Schedule<'a> {
    graph: &'a Graph,
    places: Option<&'a Places>,
    plans: FxHashMap<Expr, Plan>,
    statements: Vec<Statement>,
    /// The name of each value that has been computed, and the function that computed it.
    names: FxHashMap<Expr, (String, usize)>,
    /// The sine and cosine of each angle, where they are needed.
    trig: FxHashMap<Expr, [Option<Expr>; 2]>,
    function: usize,
    /// The values that are passed from one function to a later one, and their places.
    passed: FxHashMap<Expr, usize>,
    /// How much of each slice is read.
    lengths: BTreeMap<char, usize>,
}

/// The statements that store each output at its index of `out`.
pub fn write(graph: &Graph, piece: &Piece) -> Code {
    Schedule::of(graph, piece, None).render(piece)
}

/// The statements of a loop's body, which is short enough for one function.
pub fn write_body(graph: &Graph, piece: &Piece, places: &Places) -> String {
    let mut schedule = Schedule::of(graph, piece, Some(places));
    std::mem::take(&mut schedule.statements).iter().map(|statement| schedule.statement(statement)).collect()
}

impl<'a> Schedule<'a> {
    fn of(graph: &'a Graph, piece: &Piece, places: Option<&'a Places>) -> Self {
        let plans =
            piece.steps.iter().map(|step| (step.node, Plan { form: step.form, uses: step.uses, inlined: None }));
        let mut schedule = Schedule {
            graph,
            places,
            plans: plans.collect(),
            statements: Vec::new(),
            names: FxHashMap::default(),
            trig: FxHashMap::default(),
            function: 0,
            passed: FxHashMap::default(),
            lengths: BTreeMap::new(),
        };
        let order: Vec<Expr> = piece.steps.iter().map(|step| step.node).collect();
        schedule.fuse(&order);
        schedule.arrange(&order, piece);
        schedule
    }

    fn plan(&self, expr: Expr) -> &Plan {
        &self.plans[&expr.plain()]
    }

    /// Joins each sum with a product that only it uses, and decides what is written inline.
    fn fuse(&mut self, order: &[Expr]) {
        for &node in order {
            let product = |term: Expr| match *self.plan(term) {
                Plan { form: Form::Infix(a, '*', b), uses: 1, .. } => Some([a.signed_as(term), b]),
                _ => None,
            };
            let root_of = |term: Expr| match *self.plan(term) {
                Plan { form: Form::Call("square", [x, ..], _), uses: 1, .. } if !term.is_negated() => Some(x),
                _ => None,
            };
            let form = match self.plan(node).form {
                Form::Infix(a, '+', b) => match (product(a), product(b)) {
                    (_, Some([x, y])) => Form::call("fma::<C>", &[x, y, a]),
                    (Some([x, y]), None) => Form::call("fma::<C>", &[x, y, b]),
                    (None, None) => (root_of(b).map(|x| [x, a]).or(root_of(a).map(|x| [x, b])))
                        .map_or(Form::Infix(a, '+', b), |operands| Form::call("square_add::<C>", &operands)),
                },
                form => form,
            };
            let (operations, depth) = self.inlined_in(form.operands());
            let inlined = match form {
                _ if form.is_leaf() => Some((0, 0)),
                Form::Trig { .. } => None,
                _ => (self.plan(node).uses == 1 && depth < DEEPEST_EXPRESSION).then_some((operations + 1, depth + 1)),
            };
            self.plans.entry(node).and_modify(|plan| (plan.form, plan.inlined) = (form, inlined));
        }
    }

    fn inlined_in(&self, operands: impl Iterator<Item = Expr>) -> (usize, usize) {
        operands
            .filter_map(|operand| self.plan(operand).inlined)
            .fold((0, 0), |sum, next| (sum.0 + next.0, sum.1.max(next.1)))
    }

    /// First come the angles that need no sine or cosine, then those that need only these, and so on.
    fn arrange(&mut self, order: &[Expr], piece: &Piece) {
        let (mut levels, mut angles) = (FxHashMap::<Expr, usize>::default(), Vec::<Vec<Expr>>::new());
        for &node in order {
            let form = self.plan(node).form;
            let mut level = form.operands().map(|operand| levels[&operand.plain()]).max().unwrap_or(0);
            if let Form::Trig { angle, is_sine } = form {
                angles.resize(angles.len().max(level + 1), Vec::new());
                angles[level].extend((!self.trig.contains_key(&angle)).then_some(angle));
                self.trig.entry(angle).or_default()[usize::from(!is_sine)] = Some(node);
                level += 1;
            }
            levels.insert(node, level);
        }
        let mut seen: FxHashSet<Expr> = self.trig.values().flatten().flatten().copied().collect();
        for level in &mut angles {
            level.sort_unstable();
            for batch in level.chunks(MOST_ANGLES) {
                self.compute(batch, &mut seen);
                self.statements.push(Statement::Angles(batch.to_vec()));
            }
        }
        for ((_, function), members) in self.roots(order, &seen) {
            for set in members.chunks_exact(ROOTS_PER_SET).filter(|_| members.len() >= LEAST_ROOTS) {
                self.compute(&set.iter().map(|member| member.1).collect::<Vec<_>>(), &mut seen);
                seen.extend(set.iter().map(|member| member.0));
                self.statements.push(Statement::Roots(function, set.to_vec()));
            }
        }
        for &(index, output, _) in &piece.outputs {
            self.compute(&[output], &mut seen);
            self.statements.push(Statement::Store(index, output));
        }
    }

    /// The roots and reciprocals that are not yet `seen`, by how many others they wait for and by their function.
    fn roots(&self, order: &[Expr], seen: &FxHashSet<Expr>) -> BTreeMap<(usize, &'static str), Vec<(Expr, Expr)>> {
        let (mut depths, mut sets) = (FxHashMap::<Expr, usize>::default(), BTreeMap::<_, Vec<_>>::new());
        for &node in order {
            let form = self.plan(node).form;
            let depth = form.operands().map(|operand| depths[&operand.plain()]).max().unwrap_or(0);
            let member = match form {
                Form::Call("recip", [root, ..], _) => match *self.plan(root) {
                    Plan { form: Form::Call("sqrt", [x, ..], _), uses: 1, .. } if !root.is_negated() => {
                        Some(("recip_sqrt_all", x))
                    }
                    _ => Some(("recip_all", root)),
                },
                _ => None,
            };
            depths.insert(node, depth + usize::from(member.is_some()));
            if let Some((function, argument)) = member.filter(|_| !seen.contains(&node)) {
                sets.entry((depth, function)).or_default().push((node, argument));
            }
        }
        sets
    }

    /// Adds the statements for what is under `roots` and not yet `seen`. Depth first keeps few values alive at once.
    fn compute(&mut self, roots: &[Expr], seen: &mut FxHashSet<Expr>) {
        let mut stack: Vec<(Expr, bool)> = roots.iter().rev().map(|root| (root.plain(), false)).collect();
        while let Some((node, is_ready)) = stack.pop() {
            if is_ready {
                self.statements.extend(self.plans[&node].inlined.is_none().then_some(Statement::Let(node)));
            } else if seen.insert(node) {
                stack.push((node, true));
                stack.extend(self.plans[&node].form.operands().rev().map(|operand| (operand.plain(), false)));
            }
        }
    }

    fn operations(&self, statement: &Statement) -> usize {
        match statement {
            Statement::Let(node) => 1 + self.inlined_in(self.plan(*node).form.operands()).0,
            Statement::Angles(angles) => 4 * angles.len() + self.inlined_in(angles.iter().copied()).0,
            Statement::Roots(_, set) => set.len() + self.inlined_in(set.iter().map(|member| member.1)).0,
            Statement::Store(_, output) => self.inlined_in([*output].into_iter()).0,
        }
    }

    fn render(mut self, Piece { outputs, .. }: &Piece) -> Code {
        let (mut functions, mut total) = (vec![String::new()], 0);
        let (mut statements, mut operations) = (0, 0);
        for statement in std::mem::take(&mut self.statements) {
            if statements == MOST_STATEMENTS || operations >= MOST_OPERATIONS {
                (statements, operations, self.function) = (0, 0, functions.len());
                functions.push(String::new());
            }
            let cost = self.operations(&statement);
            (statements, operations, total) = (statements + 1, operations + cost, total + cost);
            functions[self.function] += &self.statement(&statement);
        }
        let mut passed: Vec<(usize, Expr)> = self.passed.iter().map(|(&node, &place)| (place, node)).collect();
        passed.sort_unstable();
        for (place, node) in &passed {
            let (name, function) = &self.names[node];
            _ = write!(functions[*function], "w[{place}] = {name};");
        }
        // With its length known, a slice needs no further checks of its bounds.
        let slices = SLICES
            .iter()
            .filter_map(|(letter, field)| Some(format!("let {letter} = &i.{field}[..{}];", self.lengths.get(letter)?)));
        let mut head: String = slices.collect();
        head.extend(
            outputs.iter().map(|output| output.0 + 1).max().map(|length| format!("let out = &mut out[..{length}];")),
        );
        let text = match functions.as_slice() {
            [only] => head + only,
            _ => functions.iter().fold(format!("let mut w = [S::constant(0.0); {}];", passed.len()), |text, body| {
                text + &outlined(&(head.clone() + body))
            }),
        };
        Code { text, operations: total }
    }

    fn statement(&mut self, statement: &Statement) -> String {
        let name = format!("v{}", self.names.len());
        match statement {
            Statement::Let(node) => {
                let text = format!("let {name} = {};", self.definition(*node).0);
                self.names.insert(*node, (name, self.function));
                text
            }
            Statement::Angles(angles) => {
                let texts: Vec<String> = angles.iter().map(|&angle| self.value(angle).0).collect();
                for (index, angle) in angles.iter().enumerate() {
                    for (half, node) in self.trig[angle].into_iter().enumerate() {
                        self.names.extend(node.map(|node| (node, (format!("{name}.{half}[{index}]"), self.function))));
                    }
                }
                format!("let {name} = S::sin_cos_all::<C, {}>([{}]);", angles.len(), texts.join(","))
            }
            Statement::Roots(function, set) => {
                let texts: Vec<String> = set.iter().map(|member| self.value(member.1).0).collect();
                for (index, member) in set.iter().enumerate() {
                    self.names.insert(member.0, (format!("{name}[{index}]"), self.function));
                }
                format!("let {name} = S::{function}([{}]);", texts.join(","))
            }
            Statement::Store(index, output) => {
                let target =
                    self.places.map_or_else(|| format!("out[{index}]"), |places| places.targets[*index].clone());
                format!("{target} = {};", self.value(*output).0)
            }
        }
    }

    /// The text of a value, and whether it can stand beside an operator without parentheses.
    fn value(&mut self, expr: Expr) -> (String, bool) {
        match (self.graph.value(expr), self.names.get(&expr)) {
            (Some(number), _) => (format!("S::constant({})", literal(number)), true),
            _ if expr.is_negated() => (format!("-{}", self.factor(-expr)), true),
            (_, Some((name, function))) if *function == self.function => (name.clone(), true),
            (_, Some(_)) => {
                let next = self.passed.len();
                (format!("w[{}]", self.passed.entry(expr).or_insert(next)), true)
            }
            (_, None) => self.definition(expr),
        }
    }

    fn factor(&mut self, expr: Expr) -> String {
        let (text, is_tight) = self.value(expr);
        if is_tight { text } else { format!("({text})") }
    }

    fn definition(&mut self, node: Expr) -> (String, bool) {
        match self.plan(node).form {
            Form::Time => ("i.t".into(), true),
            Form::Read(_, index) if let Some(places) = self.places => (places.sources[index].clone(), true),
            Form::Read(letter, index) => {
                let length = self.lengths.entry(letter).or_default();
                *length = (index + 1).max(*length);
                (format!("{letter}[{index}]"), true)
            }
            Form::Same(other) => (self.value(other).0, false),
            Form::Infix(a, '+', b) if b.is_negated() => (format!("{} - {}", self.factor(a), self.factor(-b)), false),
            Form::Infix(a, operator, b) => (format!("{} {operator} {}", self.factor(a), self.factor(b)), false),
            form @ Form::Call(name, ..) => (
                format!(
                    "S::{name}({})",
                    form.operands().map(|operand| self.value(operand).0).collect::<Vec<_>>().join(",")
                ),
                true,
            ),
            Form::Number | Form::Trig { .. } => unreachable!("numbers are written as they are, and angles have names"),
        }
    }
}

/// Statements in a function of their own.
pub fn outlined(statements: &str) -> String {
    format!("C::outlined(#[inline(always)] || {{ {statements} }});")
}
