//! The printed equations are read back and evaluated, and those of well-known systems are pinned.

mod forms;
mod reader;
mod truth;

use crate::diagnostics::Diagnostics;
use crate::graph::Graph;
use crate::mechanics::Mechanics;
use crate::system::System;
use crate::{elaborate, mechanics, syntax};

struct Derived {
    graph: Graph,
    system: System,
    mechanics: Mechanics,
    printed: super::Equations,
}

/// Each model of an invocation.
fn derive(text: &str) -> Vec<Derived> {
    let mut diagnostics = Diagnostics::default();
    let file = syntax::parse(text.parse().unwrap(), &mut diagnostics);
    let derive = |model| {
        let mut graph = Graph::new();
        let system = elaborate::elaborate(model, &file, &mut graph, &mut diagnostics);
        let mechanics = mechanics::derive(&system, model.name.place, &mut graph, &mut diagnostics)?;
        Some(Derived { printed: super::print(&system, &mechanics, &graph), graph, system, mechanics })
    };
    let derived: Option<Vec<Derived>> = file.models.iter().map(derive).collect();
    let mistakes: Vec<String> = diagnostics.into_errors().map(|mistake| mistake.to_string()).collect();
    assert!(mistakes.is_empty(), "{mistakes:?} in {text}");
    derived.unwrap()
}

fn derive_one(statements: &str) -> Derived {
    derive(&format!("model M {{ {statements} }}")).remove(0)
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    /// One of the choices, which `|` parts.
    fn pick<'a>(&mut self, choices: &'a str) -> &'a str {
        choices.split(" | ").nth(self.below(choices.split(" | ").count())).unwrap()
    }

    /// The pattern with an expression for each `#`, and a condition for each `?`.
    fn fill(&mut self, pattern: &str, leaves: &str, depth: usize) -> String {
        const NUMBERS: &str = "(# + #) | (# - #) | (# - #) | # * # | # * # | (-#) | sin(#) | cos(#) | (#)^2 | (#)^3 | (# / 3) \
            | (# / (2 + (#)^2)) | norm([#, #, a]) | exp(sin(#)) | ln(1 + (#)^2) | tanh(#) | atan(#) | asin(sin(#) / 2) | abs(#) \
            | min(#, #) | max(#, #) | clamp(#, -a, b) | (if ? { # } else { # }) | (if ? { # } else { 0 }) | atan2(#, y + 0.25) \
            | (1 + (#)^2)^1.3 | (a + (#)^2)^(-1.5) | (2 + cos(#))^b | (1 - cos(#)) | floor(# + 0.123) | rem(# + 0.123, b)";
        const CONDITIONS: &str = "# < # + 0.0123 | # >= 0.517 | norm([x, y - a]) < b | norm([x, y]) >= 1.37 | is_on | !is_on \
            | mode == Up | (? && ?) | (? || ?) | !(?) | x == y | x <= y | is_on == (x > 0)";
        let piece = |character: char| {
            let pattern = match (character, depth) {
                ('#', 0) => self.pick(leaves),
                ('#', _) if self.below(5) == 0 => self.pick(leaves),
                ('#', _) => self.pick(NUMBERS),
                ('?', 0) => "x > 0",
                ('?', _) => self.pick(CONDITIONS),
                _ => return character.to_string(),
            };
            self.fill(pattern, leaves, depth.saturating_sub(1))
        };
        pattern.chars().map(piece).collect()
    }
}

fn random_model(seed: u64) -> String {
    const POSITIONS: &str = "x | y | x | y | q[0] | q[1] | a | b | u | t | 2 | 0.5 | 1.7 | pi | 1e-9";
    const JOINTS: &str = "rotation(Q) * translation([a, 0]) | translation([Q, b]) | rotation(Q - x) * translation([0, a + y]) \
        | rotation(2 * Q + t) * translation([a, -b])";
    let (mut dice, depth) = (Dice(seed), 1 + seed as usize % 3);
    let joints = [0, 1].map(|i| dice.pick(JOINTS).replace('Q', &format!("q[{i}]")));
    let state = format!("{POSITIONS} | s | der(x) | der(y) | der(q[0])");
    let [kinetic, rest, events] = [
        ("kinetic (2 + sin(#)) * der(x)^2 + b * der(y + a * x)^2 / 2;", POSITIONS),
        (
            "potential #; if ? { potential #; } impact wall: y + x * q[1] >= # { restitution: a / 9, friction: b, slip: der(x + q[0] * (#)) }
             if ? { constraint link: sin(q[0]) * a == y + #; }",
            POSITIONS,
        ),
        (
            "force x: #; mode Up { der(s) = #; dissipation (#) * der(y)^2; when turn: ? { s = #; x += #; if ? { goto Down; } } }
             mode Down { on ? { let v = #; der(x) = v * random(-a, 2); is_on = ?; y = choose([1, a, 3]) + normal(v, 2); } }
             on impact(wall) { if ? { s = pre(der(y)) * #; } else { stop; } }",
            &state,
        ),
    ]
    .map(|(pattern, leaves)| dice.fill(pattern, leaves, depth));
    format!(
        "param a = 1; param b = 2; coord x = 0; coord y = 0; coord q = [0, 0]; state s = 0; state is_on = false; input u = 0;
         let first = {}; body upper {{ mass: a, inertia: b, at: first }} body lower {{ mass: b, at: first * {} }} gravity [0, -9.81];
         {kinetic} {rest} {events}",
        joints[0], joints[1]
    )
}

#[test]
fn what_is_printed_for_random_models_is_true() {
    let compared: usize = (0..60).map(|seed| truth::check(&derive_one(&random_model(seed)), 4)).sum();
    assert!(compared > 10_000, "{compared}");
}

#[test]
fn what_is_printed_for_the_gallery_is_true() {
    let mut models = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../models/src")).unwrap() {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap_or_default().replace('\r', "");
        for invocation in source.split("routh::model! {\n").skip(1) {
            for derived in derive(invocation.split_once("\n}\n").unwrap().0) {
                assert!(truth::check(&derived, 8) >= 16, "{}", derived.printed.text);
                models += 1;
            }
        }
    }
    assert!(models >= 27, "{models}");
}

/// The short ones are multiplied out, the middling ones have names, and the longest has M q̈ as a product.
#[test]
fn what_is_printed_for_chains_is_true_and_grows_as_the_graph_does() {
    for links in [3, 6, 7, 20, 80] {
        let derived = derive_one(&forms::chain(links));
        assert!(truth::check(&derived, 1) == 4 * links);
        assert!(derived.printed.text.len() < 15 * derived.graph.count(), "{links}: {}", derived.printed.text.len());
    }
}

#[test]
fn depth_and_sharing_cost_neither_stack_nor_length() {
    let deep = "coord x = 0; kinetic der(x)^2; let mut u = x; let mut v = x; let mut is_far = x > 0;
        for k in 0..2000 { u = u + sin(u) * cos(u); v = if v > k { v * v } else { 1 - v }; is_far = !is_far && x > k || x < -k; }
        potential u; if is_far { force x: v; }";
    let derived = derive_one(deep);
    assert!(derived.printed.text.len() < 10 * derived.graph.count(), "{}", derived.printed.text.len());
    assert!(derived.printed.latex.len() < 20 * derived.graph.count(), "{}", derived.printed.latex.len());
}
