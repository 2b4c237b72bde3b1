//! Simplification keeps values: seeded random expressions, against plain arithmetic on the operations as they were written.
//!
//! `ROUTH_SEEDS=1000000` tries more of them.

use super::{Dice, Expr, Function, Graph, Operation, Uses};

const SYMBOLS: [(&str, Uses); 7] = [
    ("p", Uses::PARAM),
    ("k", Uses::PARAM),
    ("u", Uses::HELD),
    ("x", Uses::POSITION),
    ("y", Uses::POSITION),
    ("v", Uses::VELOCITY),
    ("t", Uses::TIME),
];

/// Numbers that the rules treat apart. Symbols take them too, so that comparisons tie and exponents are whole.
const NUMBERS: [f64; 14] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, 4.0, 5.0, 0.5, -0.5, 1.5, -2.5, 0.25, 0.3];

/// How an operation is spelled, built and worked out. Its operands are `A`, `B` and `C`, and `N` is one of the numbers.
struct Rule(&'static str, fn(&mut Graph, [Expr; 4]) -> Expr, fn([f64; 4]) -> f64);

macro_rules! function {
    ($text:literal, $function:ident, $plain:expr) => {
        Rule($text, |g, [a, ..]| g.apply(Function::$function, a), |[a, ..]| $plain(a))
    };
}

/// An expression that is built up in the graph: each call takes the results of those within it.
macro_rules! built {
    ($g:ident, $method:ident($($operand:tt $(($($inner:tt)*))?),*)) => {{
        let operands = ($(built!($g, $operand $(($($inner)*))?),)*);
        built!(@call $g, $method, operands, $($operand)*)
    }};
    ($g:ident, $value:tt) => { $value };
    (@call $g:ident, $method:ident, $all:ident, $a:tt) => { $g.$method($all.0) };
    (@call $g:ident, $method:ident, $all:ident, $a:tt $b:tt) => { $g.$method($all.0, $all.1) };
    (@call $g:ident, $method:ident, $all:ident, $a:tt $b:tt $c:tt) => { $g.$method($all.0, $all.1, $all.2) };
}

const SIN: Function = Function::Sin;
const FLOOR: Function = Function::Floor;
const COS: Function = Function::Cos;

/// The first are those of polynomials in sines and cosines, which are multiplied out and joined.
const HARMONIC_RULES: usize = 10;
const RULES: &[Rule] = &[
    Rule("(A + B)", |g, [a, b, ..]| g.add(a, b), |[a, b, ..]| a + b),
    Rule("(A - B)", |g, [a, b, ..]| g.sub(a, b), |[a, b, ..]| a - b),
    Rule("(A * B)", |g, [a, b, ..]| g.mul(a, b), |[a, b, ..]| a * b),
    Rule("(N * A)", |g, [a, .., n]| g.mul(n, a), |[a, .., n]| n * a),
    Rule("(-A)", |_, [a, ..]| -a, |[a, ..]| -a),
    Rule("A^2", |g, [a, ..]| g.powf(a, 2.0), |[a, ..]| a * a),
    Rule(
        "(sin(A) * sin(B))",
        |g, [a, b, ..]| built!(g, mul(apply(SIN, a), apply(SIN, b))),
        |[a, b, ..]| a.sin() * b.sin(),
    ),
    Rule(
        "(sin(A) * cos(B))",
        |g, [a, b, ..]| built!(g, mul(apply(SIN, a), apply(COS, b))),
        |[a, b, ..]| a.sin() * b.cos(),
    ),
    Rule(
        "(cos(A) * cos(B))",
        |g, [a, b, ..]| built!(g, mul(apply(COS, a), apply(COS, b))),
        |[a, b, ..]| a.cos() * b.cos(),
    ),
    function!("sin(A)", Sin, f64::sin),
    function!("cos(A)", Cos, f64::cos),
    function!("tan(A)", Tan, f64::tan),
    function!("atan(A)", Atan, f64::atan),
    function!("sinh(A)", Sinh, f64::sinh),
    function!("cosh(A)", Cosh, f64::cosh),
    function!("tanh(A)", Tanh, f64::tanh),
    function!("exp(A)", Exp, f64::exp),
    function!("ln(A)", Ln, f64::ln),
    function!("floor(A)", Floor, f64::floor),
    function!("sign(A)", Sign, |a| f64::from(a > 0.0) - f64::from(a < 0.0)),
    Rule("(A * B)", |g, [a, b, ..]| g.mul(a, b), |[a, b, ..]| a * b),
    Rule("(A / B)", |g, [a, b, ..]| g.div(a, b), |[a, b, ..]| a / b),
    Rule("(N / A)", |g, [a, .., n]| g.div(n, a), |[a, .., n]| n / a),
    Rule("(A^N)", |g, [a, .., n]| g.pow(a, n), |[a, .., n]| a.powf(n)),
    Rule("(A^N)", |g, [a, .., n]| g.pow(a, n), |[a, .., n]| a.powf(n)),
    // An exponent that moves is whole only for an instant, so its base must be positive.
    Rule(
        "(A^B)",
        |g, [a, b, ..]| g.pow(a, b),
        |[a, b, ..]| if a > 0.0 || (a == 0.0 && b > 0.0) { a.powf(b) } else { f64::NAN },
    ),
    Rule("(A^floor(B))", |g, [a, b, ..]| built!(g, pow(a, apply(FLOOR, b))), |[a, b, ..]| a.powf(b.floor())),
    Rule("sqrt(A)", |g, [a, ..]| g.powf(a, 0.5), |[a, ..]| a.sqrt()),
    Rule("abs(A)", |g, [a, ..]| g.abs(a), |[a, ..]| a.abs()),
    Rule("asin(A)", |g, [a, ..]| g.arc(Operation::Asin, a), |[a, ..]| a.asin()),
    Rule("acos(A)", |g, [a, ..]| g.arc(Operation::Acos, a), |[a, ..]| a.acos()),
    // On the cut, the value depends on the sign of a zero.
    Rule(
        "atan2(A, B)",
        |g, [a, b, ..]| g.atan2(a, b),
        |[a, b, ..]| if a == 0.0 && b <= 0.0 { f64::NAN } else { a.atan2(b) },
    ),
    Rule("min(A, B)", |g, [a, b, ..]| g.min(a, b), |[a, b, ..]| a.min(b)),
    Rule("max(A, B)", |g, [a, b, ..]| g.max(a, b), |[a, b, ..]| a.max(b)),
    // Where the quotient rounds to a whole number, `%` may give what is left of the rounding.
    Rule("rem(A, B)", |g, [a, b, ..]| g.rem(a, b), |[a, b, ..]| a - b * (a / b).trunc()),
    Rule(
        "(if A > N { B } else { C })",
        |g, [a, b, c, n]| built!(g, select(greater(a, n), b, c)),
        |[a, b, c, n]| if a > n { b } else { c },
    ),
    Rule(
        "(if !(A >= B) { C } else { N })",
        |g, [a, b, c, n]| built!(g, select(not(at_least(a, b)), c, n)),
        |[a, b, c, n]| if a < b { c } else { n },
    ),
    Rule(
        "(if A > B && !(C > N) || A > C { A } else { N })",
        |g, [a, b, c, n]| built!(g, select(or(and(greater(a, b), not(greater(c, n))), greater(a, c)), a, n)),
        |[a, b, c, n]| if a > b && c <= n || a > c { a } else { n },
    ),
];

/// A rule, the earlier values that are its `A`, `B` and `C`, and its number. The first values are the symbols.
struct Step(&'static Rule, [usize; 3], f64);

fn random_steps(dice: &mut Dice) -> Vec<Step> {
    let rules = if dice.below(4) == 0 { &RULES[..HARMONIC_RULES] } else { RULES };
    // Rules act where operands meet again, so there are few symbols, and the newest values are the likeliest.
    let mut pool: Vec<usize> = (0..=dice.below(3)).map(|_| dice.below(SYMBOLS.len())).collect();
    let mut step = |index: usize| {
        let operands = [0; 3].map(|_| pool[dice.below(pool.len()).max(dice.below(pool.len()))]);
        pool.push(SYMBOLS.len() + index);
        Step(&rules[dice.below(rules.len())], operands, dice.pick(&NUMBERS))
    };
    (0..8).map(&mut step).collect()
}

fn build(graph: &mut Graph, steps: &[Step], symbols: &[Expr]) -> Vec<Expr> {
    let mut values = symbols.to_vec();
    for &Step(rule, [a, b, c], number) in steps {
        let number = graph.number(number);
        values.push(rule.1(graph, [values[a], values[b], values[c], number]));
    }
    values
}

/// Each result is multiplied by `rounding`. One that is undefined, or has an operand that is, is NaN.
fn work_out(steps: &[Step], symbols: &[f64], mut rounding: impl FnMut() -> f64) -> Vec<f64> {
    let mut values = symbols.to_vec();
    for &Step(rule, [a, b, c], number) in steps {
        let operands = [values[a], values[b], values[c], number];
        // Only the branch that is taken must be defined.
        let needed = if rule.0.starts_with("(if") { rule.0.split('{').next().unwrap() } else { rule.0 };
        let is_defined = ['A', 'B', 'C'].iter().zip(operands).all(|(&name, x)| !(x.is_nan() && needed.contains(name)));
        let value = rule.2(operands) * rounding();
        let is_in_range = value == 0.0 || (1e-30..1e30).contains(&value.abs());
        values.push(if is_defined && is_in_range { value } else { f64::NAN });
    }
    values
}

fn spell(steps: &[Step], value: usize) -> String {
    let Some(Step(rule, operands, number)) = value.checked_sub(SYMBOLS.len()).map(|step| &steps[step]) else {
        return SYMBOLS[value].0.into();
    };
    let spell_letter = |letter: char| match "ABC".find(letter) {
        Some(operand) => spell(steps, operands[operand]),
        None if letter == 'N' => number.to_string(),
        None => letter.into(),
    };
    rule.0.chars().map(spell_letter).collect()
}

/// The values as they are built, and as each pass that rewrites them leaves them.
fn forms(graph: &mut Graph, steps: &[Step], symbols: &[Expr]) -> Vec<(&'static str, Vec<Expr>)> {
    let built = build(graph, steps, symbols);
    let lowered = built.iter().map(|&value| graph.lower_power(value).unwrap_or(value)).collect();
    let collected = built.iter().map(|&value| graph.collected(&[value])[0]).collect();
    let mut joined = built.clone();
    for (value, &Step(rule, [a, b, _], _)) in joined[symbols.len()..].iter_mut().zip(steps) {
        match rule.0 {
            "(A + B)" => *value = graph.joined_sum(&[built[a], built[b]]),
            "(A - B)" => *value = graph.joined_sum(&[built[a], -built[b]]),
            _ => {}
        }
    }
    // It is built on stand-ins that move, as for an input that is later connected.
    let stand_ins: Vec<_> = symbols.iter().map(|_| graph.new_symbol("stand-in", Uses::FLOWING)).collect();
    let general = build(graph, steps, &stand_ins);
    let substituted = graph.substitute(&general, &stand_ins.into_iter().zip(symbols.iter().copied()).collect());
    vec![
        ("built", built),
        ("lowered", lowered),
        ("collected", collected),
        ("joined", joined),
        ("substituted", substituted),
    ]
}

/// The number of values that were compared, or the first that is wrong.
fn check(seed: u64) -> Result<usize, String> {
    let (mut dice, mut graph) = (Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)), Graph::new());
    let (steps, symbols) = (random_steps(&mut dice), SYMBOLS.map(|(name, uses)| graph.symbol(name, uses)));
    let (forms, mut compared) = (forms(&mut graph, &steps, &symbols), 0);
    for _ in 0..4 {
        let point = symbols.map(|_| if dice.below(3) == 0 { dice.pick(&NUMBERS) } else { 6.0 * dice.unit() - 3.0 });
        let expected = work_out(&steps, &point, || 1.0);
        for (form, values) in &forms {
            let found = graph.evaluate(values, |symbol| point[symbols.iter().position(|&own| own == symbol).unwrap()]);
            for k in (symbols.len()..values.len()).filter(|&k| !expected[k].is_nan()) {
                compared += 1;
                let error = (found[k] - expected[k]).abs();
                // A value that plain arithmetic loses too, when it rounds a thousand times as coarsely, has no right answer.
                let is_lost_in = |other: f64| {
                    let change = (other - expected[k]).abs();
                    change.is_nan() || change >= error.min(1e-6 * (1.0 + expected[k].abs()))
                };
                let mut coarsely = || work_out(&steps, &point, || 1.0 + 1e-12 * (dice.unit() - 0.5))[k];
                if !(error <= 1e-13 * (1.0 + expected[k].abs()) || (0..100).any(|_| is_lost_in(coarsely()))) {
                    let (text, point) = (spell(&steps, k), SYMBOLS.map(|own| own.0).into_iter().zip(point));
                    let point: Vec<_> = point
                        .filter(|(name, _)| text.split(|c: char| !c.is_alphabetic()).any(|word| word == *name))
                        .collect();
                    return Err(format!(
                        "seed {seed}: {text}, {form}, is {} for {} at {point:?}",
                        found[k], expected[k]
                    ));
                }
            }
        }
    }
    Ok(compared)
}

#[test]
fn simplification_keeps_values() {
    let seeds = std::env::var("ROUTH_SEEDS").map_or(1500, |count| count.parse().expect("ROUTH_SEEDS is a count"));
    let (mut compared, mut faults) = (0, Vec::new());
    (0..seeds).for_each(|seed| check(seed).map_or_else(|fault| faults.push(fault), |count| compared += count));
    assert!(faults.is_empty(), "{} seeds fail:\n{}", faults.len(), faults[..faults.len().min(20)].join("\n"));
    assert!(compared as u64 > 100 * seeds, "only {compared} values are defined");
}
