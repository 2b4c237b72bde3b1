//! Each printed line, in both notations, against the graph that the kernels are made from.

use super::reader::{Reader, Scope, Tokens, read_latex, read_text};
use super::{Derived, Dice};
use crate::graph::{Expr, FALSE, TRUE, Uses, ZERO};
use crate::layout::SlotKind;
use crate::system::{Cue, Handler, Rule};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// Both sides are good to a few roundings of their largest terms, which may be a million times the result.
const TOLERANCE: f64 = 1e-8;

/// The standard number of each draw that is printed without a name.
const UNNAMED_DRAW: f64 = 0.61;

type Sections = FxHashMap<String, Vec<Tokens>>;

struct Trial<'a> {
    derived: &'a Derived,
    sections: &'a Sections,
    scope: &'a Scope<'a>,
    /// The value of each node of the graph.
    values: FxHashMap<Expr, f64>,
    compared: Cell<usize>,
}

/// Gives the number of finite values that agreed.
pub fn check(derived: &Derived, seeds: u64) -> usize {
    let text = read_text(&derived.printed.text);
    let given = derived.given(0);
    let defined =
        text.values().flatten().filter(|line| line.get(1).is_some_and(|sign| sign == "=")).map(|line| &line[0]);
    let defined: Vec<&String> = defined.collect();
    let shown = ["Equations of motion", "Constraints", "Flows", "Impacts", "Events", "Where"];
    let tokens = shown.iter().filter_map(|title| text.get(*title)).flatten().flatten();
    let is_mode = |name: &str| derived.modes().any(|mode| mode.0 == name);
    let names = tokens.filter(|name| (given.contains_key(*name) && !is_mode(name)) || defined.contains(name));
    let latex = read_latex(&derived.printed.latex, names.map(String::as_str));
    (0..seeds).flat_map(|seed| [&text, &latex].map(|sections| check_at(derived, sections, seed))).sum()
}

impl Derived {
    fn modes(&self) -> impl Iterator<Item = (&str, usize)> {
        let modes = self
            .system
            .held
            .iter()
            .filter_map(|own| if let SlotKind::Mode(modes) = &own.kind { Some(modes) } else { None });
        modes.flat_map(|modes| modes.names.iter().map(String::as_str).zip(0..))
    }

    fn name(&self, symbol: Expr) -> &str {
        self.graph.name(symbol).unwrap()
    }

    /// A value for each name. One seed in four gives whole numbers, so that the two sides of a comparison may be equal.
    fn given(&self, seed: u64) -> FxHashMap<String, f64> {
        let (system, mut dice, mut given) = (&self.system, Dice(seed), FxHashMap::default());
        let number =
            |dice: &mut Dice| if seed % 4 == 3 { dice.below(4) as f64 - 1.0 } else { 4.0 * dice.uniform() - 2.0 };
        for variable in system.params.iter().chain(system.variables()) {
            let name = self.name(variable.symbol);
            for name in [name.into(), format!("pre({name})"), format!("next({name})"), format!("der({name})")] {
                let value = match &variable.kind {
                    SlotKind::Truth => dice.below(2) as f64,
                    SlotKind::Mode(modes) => dice.below(modes.names.len()) as f64,
                    SlotKind::Number if self.graph.is_fixed(variable.symbol) => 0.5 + number(&mut dice).abs(),
                    SlotKind::Number => number(&mut dice),
                };
                given.insert(name, value);
            }
        }
        given.extend(system.constraints.iter().map(|own| (self.name(own.reaction).into(), number(&mut dice))));
        given.insert("t".into(), number(&mut dice));
        given.extend(self.modes().map(|(name, index)| (name.into(), index as f64)));
        given
    }
}

fn check_at(derived: &Derived, sections: &Sections, seed: u64) -> usize {
    let (Derived { system, graph, .. }, given) = (derived, derived.given(seed));
    let lines = ["Events", "Where"].into_iter().filter_map(|title| sections.get(title)).flatten();
    let definitions: FxHashMap<&str, &[String]> = lines
        .filter(|line| line.get(1).is_some_and(|sign| sign == "=") && !given.contains_key(&line[0]))
        .map(|line| (line[0].as_str(), &line[2..]))
        .collect();
    let draws = crate::emit::equations::sheet::named_draws(system).filter(|own| definitions.contains_key(&*own.1));
    let draws: Vec<(Expr, String, f64)> =
        draws.zip(0..).map(|((draw, name), k)| (draw.symbol, name, Dice(100 * seed + k).uniform())).collect();
    let recalls: FxHashMap<Expr, Expr> = system.handlers.iter().flat_map(|own| own.body.recalls.clone()).collect();
    let value_of = |symbol: Expr| match derived.name(symbol) {
        _ if let Some(&variable) = recalls.get(&symbol) => given[&format!("pre({})", derived.name(variable))],
        _ if graph.uses(symbol, Uses::EVENT) => {
            draws.iter().find(|own| own.0 == symbol).map_or(UNNAMED_DRAW, |own| own.2)
        }
        // An input's ramp starts now.
        name if name.starts_with("origin(") => given["t"],
        name => given.get(name).copied().unwrap_or(f64::NAN),
    };
    let nodes = graph.nodes();
    let values = nodes.iter().copied().zip(graph.evaluate(&nodes, value_of)).collect();
    let scope = Scope {
        given: &|name| given.get(name).copied(),
        drawn: &|name| draws.iter().find(|own| own.1 == name).map_or(UNNAMED_DRAW, |own| own.2),
        definitions: definitions.clone(),
        known: RefCell::default(),
    };
    let trial = Trial { derived, sections, scope: &scope, values, compared: Cell::new(0) };
    trial.motion();
    trial.constraints_and_flows();
    trial.impacts();
    trial.events();
    trial.compared.get()
}

impl<'a> Trial<'a> {
    fn lines(&self, title: &str) -> impl Iterator<Item = Reader<'a>> + use<'a> {
        let scope = self.scope;
        self.sections.get(title).into_iter().flatten().map(move |tokens| Reader { tokens, scope, defined: "" })
    }

    fn value(&self, expr: Expr) -> f64 {
        self.values[&expr.plain()] * if expr.is_negated() { -1.0 } else { 1.0 }
    }

    #[track_caller]
    fn agree(&self, printed: f64, expected: f64) {
        if expected.is_finite() {
            let text = &self.derived.printed.text;
            assert!(
                (printed - expected).abs() <= TOLERANCE * expected.abs().max(1.0),
                "{printed} is not {expected} in\n{text}"
            );
            self.compared.set(self.compared.get() + 1);
        }
    }

    #[track_caller]
    fn read(&self, line: &mut Reader, expected: Expr) {
        self.agree(line.expression(), self.value(expected));
    }

    fn proviso(&self, line: &mut Reader, condition: Expr) {
        if condition != TRUE {
            line.expect(", while");
            self.read(line, condition);
        }
        assert_eq!(line.peek(), "");
    }

    fn motion(&self) {
        let Derived { system, mechanics, .. } = self.derived;
        assert_eq!(self.lines("Equations of motion").count(), system.coordinates.len());
        for (i, mut line) in self.lines("Equations of motion").enumerate() {
            let row = mechanics.dynamics.mass[i].iter();
            self.agree(
                line.sum(),
                row.map(|&(j, mass)| self.value(mass) * self.value(system.coordinates[j].acceleration)).sum(),
            );
            line.expect("=");
            let reactions = system.constraints.iter().zip(&mechanics.constraints.lines).flat_map(|(own, line)| {
                line.row
                    .gradient
                    .iter()
                    .filter(|entry| entry.0 == i)
                    .map(|entry| self.value(entry.1) * self.value(own.reaction))
            });
            self.agree(line.expression(), self.value(mechanics.dynamics.forces[i]) + reactions.sum::<f64>());
            assert_eq!(line.peek(), "");
        }
    }

    fn skip_label(line: &mut Reader) {
        while line.next() != ":" {}
    }

    /// A comparison with a number may be divided by its coefficient, so only then may the difference be another.
    fn difference(&self, line: &mut Reader, expected: Expr) -> (f64, String) {
        Self::skip_label(line);
        let (left, sign, before) = (line.sum(), line.next(), line.tokens);
        let right = line.sum();
        if before[..before.len() - line.tokens.len()].iter().any(|token| token.starts_with(char::is_alphabetic)) {
            self.agree((left - right).abs(), self.value(expected).abs());
        }
        (left - right, sign.into())
    }

    fn constraints_and_flows(&self) {
        let system = &self.derived.system;
        assert_eq!(self.lines("Constraints").count(), system.constraints.len());
        for (constraint, mut line) in system.constraints.iter().zip(self.lines("Constraints")) {
            let (difference, sign) = self.difference(&mut line, constraint.value);
            self.agree(difference.abs(), self.value(constraint.value).abs());
            assert_eq!(sign, "=");
            self.proviso(&mut line, constraint.condition);
        }
        assert_eq!(self.lines("Flows").count(), system.flowing.len());
        for ((state, rate), mut line) in system.flowing.iter().zip(self.lines("Flows")) {
            line.expect(&format!("der({}) =", self.derived.name(state.symbol)));
            self.read(&mut line, *rate);
        }
    }

    fn impacts(&self) {
        let (Derived { system, mechanics, .. }, mut lines) = (self.derived, self.lines("Impacts").peekable());
        for (surface, gauge) in system.surfaces.iter().zip(&mechanics.gauges.all) {
            let mut line = lines.next().unwrap();
            let ((difference, sign), gap) = (self.difference(&mut line, surface.gap), self.value(surface.gap));
            let excess = if sign == ">=" { difference } else { -difference };
            assert!(!(gap.abs() > TOLERANCE) || excess / gap > 0.0, "{}", surface.name);
            self.rule(&mut line, surface.rule, &surface.slip);
            let Some(mut law) = lines.next_if(|line| line.peek() != "collide" && !line.tokens.contains(&":".into()))
            else {
                continue;
            };
            // Its sides are those of Newton's law, but for a factor.
            let row = gauge.row.as_ref().unwrap();
            let rate = |mark: &str| {
                let velocity = |i: usize| self.derived.name(system.coordinates[i].velocity.symbol);
                let velocity = |i: usize| (self.scope.given)(&mark.replace('_', velocity(i))).unwrap();
                self.value(row.drift) + row.gradient.iter().map(|own| self.value(own.1) * velocity(own.0)).sum::<f64>()
            };
            let (left, right) = (law.sum(), (law.expect("="), law.expression()).1);
            self.agree(right * rate("next(_)"), -left * self.value(surface.rule.restitution) * rate("_"));
        }
        for collision in &system.collisions {
            let mut line = lines.next().unwrap();
            line.tokens = &line.tokens[line.tokens.iter().position(|own| own == "restitution").unwrap() - 2..];
            self.rule(&mut line, collision.rule, &[]);
        }
        assert!(lines.next().is_none());
    }

    fn rule(&self, line: &mut Reader, rule: Rule, slip: &[Expr]) {
        for (words, value) in [(", with restitution", rule.restitution), ("and friction", rule.friction)] {
            if words.starts_with(',') || value != ZERO {
                line.expect(words);
                if !self.derived.graph.name(value).is_some_and(|name| words.ends_with(&format!(" {name}"))) {
                    self.read(line, value);
                }
            }
        }
        if line.takes("against the slip") {
            let speeds = if slip.len() == 1 { vec![line.expression()] } else { line.enclosed("[", "]") };
            speeds.into_iter().zip(slip).for_each(|(speed, &expected)| self.agree(speed, self.value(expected)));
        }
        self.proviso(line, rule.condition);
    }

    fn events(&self) {
        let mut lines = self.lines("Events").filter(|line| !self.scope.definitions.contains_key(line.peek()));
        for Handler { is_labelled, cue, is_active, body, .. } in &self.derived.system.handlers {
            let mut line = lines.next().unwrap();
            if *is_labelled {
                Self::skip_label(&mut line);
            }
            match *cue {
                Cue::On(value) | Cue::When(value) | Cue::Every(value) => {
                    line.expect(if let Cue::On(_) = cue {
                        "on"
                    } else if let Cue::When(_) = cue {
                        "when"
                    } else {
                        "every"
                    });
                    self.read(&mut line, value);
                }
                Cue::Start => line.expect("on start"),
                Cue::Impact { .. } => {
                    line.expect("on impact");
                    let end =
                        line.tokens.iter().position(|own| own == "while").map_or(line.tokens.len(), |own| own - 1);
                    line.tokens = &line.tokens[end..];
                }
            }
            self.proviso(&mut line, *is_active);
            for &(variable, value) in &body.assignments {
                let mut line = lines.next().unwrap();
                if !line.takes("goto") {
                    line.expect(&format!("next({}) =", self.derived.name(variable)));
                }
                let new = line.expression();
                let is_assigned = !line.takes(", if") || line.expression() == 1.0;
                self.agree(if is_assigned { new } else { self.value(variable) }, self.value(value));
            }
            if body.stops != FALSE {
                let mut line = lines.next().unwrap();
                line.expect("stop");
                self.agree(if line.takes(", if") { line.expression() } else { 1.0 }, self.value(body.stops));
            }
        }
        assert!(lines.next().is_none());
    }
}
