//! Each mistake is reported once, at the user's tokens, with its fix.

mod support;

use support::{check, mistakes};

#[test]
fn all_mistakes_come_at_once_and_none_causes_another() {
    let found = mistakes(
        "model M {
            parm m = 1;
            param g = 9.81
            coord y = hieght;
            let v = [1, 2] + 3;
            kinetic m * der(y)^2 / 2 + v[0];
            potential m * G * y + sine(y);
            impact floor: y >= 0 { restitution: 2 }
        }",
    );
    let places: Vec<&str> = found.iter().map(|mistake| mistake.0.as_str()).collect();
    assert_eq!(places, ["parm", "9.81", "hieght", "[1, 2] + 3", "G", "sine", "2"]);
}

#[test]
fn syntax() {
    check(&[
        ("potentail x;", "potentail", "did you mean `potential`?"),
        ("potential x**2;", "**", "write a power with `^`"),
        ("potential x % 2;", "%", "`rem(a, b)`"),
        ("potential x.sin();", "sin", "write `sin(x)`"),
        ("potential 2x;", "2x", "write `2 * x`"),
        ("potential 2 x;", "x", "a product needs its `*`"),
        ("potential 1.0f64;", "1.0f64", "every number is real"),
        ("potential 1e999;", "1e999", "too large"),
        ("potential \"x\";", "\"x\"", "expected a number"),
        ("let p = (x, x);", "(x, x)", "square brackets"),
        ("require 0 < x < 1;", "<", "join them with `&&`"),
        ("param k;", ";", "`param k = 0;`"),
        ("impact x >= 0;", "impact", "needs a label"),
        ("fn f(a: f64) { a } potential f(x);", "f64", "takes no types"),
        ("fn f(a) -> f64 { a } potential f(x);", "f64", "takes no types"),
        ("fn f(a) { return a; } potential f(x);", "return", "its last expression"),
        ("for i in (0..2).rev() { }", "rev", "N - 1 - i"),
        ("#[cfg(test)] param k = 1;", "[cfg(test)]", "only doc comments"),
    ]);
    assert!(mistakes("model M {} model M {}")[0].1.contains("already a model `M`"));
    assert!(mistakes("model M {} model MState {}")[0].1.contains("clashes with the types of the model `M`"));
    assert!(mistakes("model RC {} model Rc {}")[0].1.contains("both need `rc_types`"));
    assert!(!mistakes("model k#in { param k#x = 1; }").is_empty());
    assert!(mistakes("model f64 {}")[0].1.contains("another name"));
    assert!(mistakes("struct M {}")[0].1.contains("expected `model Name"));
}

#[test]
fn constraints() {
    check(&[
        ("constraint x == 1;", "constraint", "needs a label"),
        ("constraint rod: x >= 1;", "x >= 1", "an inequality is an `impact`"),
        ("constraint rod: der(x)^2 == 1;", "der(x)^2 == 1", "linear in the velocities"),
        ("constraint rod: abs(der(x)) == 1;", "abs(der(x)) == 1", "linear in the velocities"),
        ("constraint rod: der(der(x)) == 1;", "der(der(x)) == 1", "only an `output`"),
        ("constraint rod: t == 1;", "t == 1", "this uses none"),
        ("constraint rod: [x, x] == [1, 2, 3];", "[1, 2, 3]", "a vector of 2, like the left side"),
        ("constraint rod: true == false;", "true", "expected a number or an array"),
        ("coord y: m = 1; constraint rod: y == 2ms;", "y == 2ms", "the units `m` and `s` differ"),
        ("for i in 0..2 { constraint rod: x == i; }", "rod", "as in `rod[i]`"),
        ("constraint rod: x == 1; impact rod: x >= 0;", "rod", "already a constraint `rod`"),
        ("constraint rod: x == 1; output n = reaction(rods);", "rods", "did you mean `rod`?"),
        ("state w = 0; der(w) = der(x); constraint rod: x == 2 * w;", "x == 2 * w", "constrain its velocity"),
        ("if t > 1 { guess x; }", "x", "may use only consts"),
    ]);
}

#[test]
fn what_is_not_built_says_so() {
    check(&[
        ("impact floor: x >= 0 { friction: 0.3 }", "0.3", "needs the sliding velocity"),
        ("impact floor: x >= 0 { slip: der(x) }", "der(x)", "add `friction"),
        ("impact floor: x >= 0 { friction: 0.3, slip: 2 * x }", "2 * x", "is a velocity"),
        ("impact floor: x >= 0 { friction: 0.3, slip: der(x)^2 }", "der(x)^2", "linear in the velocities"),
        ("impact floor: x >= 0 { friction: 0.3, slip: [der(x), 0, 1] }", "[der(x), 0, 1]", "two components"),
        ("impact floor: x >= 0 { friction: -1, slip: der(x) }", "-1", "must not be negative"),
    ]);
}

#[test]
fn names() {
    check(&[
        ("potential maas * x;", "maas", "did you mean `mass`?"),
        ("potential k * x;", "k", "`param k = 1;`"),
        ("potential a; let a = x;", "a", "further down"),
        ("for i in 0..2 { let a = x; } potential a;", "a", "give it an index"),
        ("const A = B; const B = A;", "A", "in terms of itself"),
        ("let a = a + 1;", "a", "in terms of itself"),
        ("kinetic x_dot^2;", "x_dot", "write `der(x)`"),
        ("potential π * x;", "π", "write `pi`"),
        ("potential e^x;", "e", "`exp(x)`"),
        ("param x = 1;", "x", "declared already"),
        ("for i in 0..2 { output o = i; }", "o", "`o[i]`"),
        ("for i in 0..2 { impact w: x >= i; }", "w", "`w[i]`"),
        ("param t = 1;", "t", "reserved"),
        ("param type = 1;", "type", "Rust keyword"),
        ("potential log(x);", "log", "write `ln(x)`"),
        ("potential sqr(x);", "sqr", "did you mean `sqrt`?"),
        ("potential mass(x);", "mass", "`mass * (…)`"),
        ("potential atan2(x);", "atan2", "`atan2(y, x)` takes 2 arguments"),
        ("fn f(a, b) { a } potential f(x);", "f", "`f(a, b)` takes 2 arguments"),
        ("fn f(a, a) { a }", "a", "already an argument"),
        ("let a = 1; a = 2;", "a", "`let mut a`"),
        ("impact floor: x >= 0; output n = reaction(flor);", "flor", "did you mean `floor`?"),
        ("let p = rotation(x).positon;", "positon", "`position`"),
    ]);
    assert!(
        mistakes("fn f(a) { g * a } model M { param g = 1; output o = f(1); }")[0].1.contains("pass it as an argument")
    );
}

#[test]
fn shapes_of_values() {
    check(&[
        ("potential [x, x];", "[x, x]", "expected a number, but this is a vector of 2"),
        ("let a = [x, x] + [x, x, x];", "[x, x] + [x, x, x]", "the same shape"),
        ("let a = [x, x] * [x, x];", "[x, x] * [x, x]", "`dot(a, b)`"),
        ("let a = [[1, 2], [3, 4]] * [x, x, x];", "[[1, 2], [3, 4]] * [x, x, x]", "inner sizes"),
        ("potential [x, x]^2;", "[x, x]", "`norm(v)^2`"),
        ("potential dot([x], [x, x]);", "dot([x], [x, x])", "1 and 2 entries"),
        ("potential [x, x][2];", "2", "the length is 2"),
        ("potential [x, x][-1];", "-1", "count up from 0"),
        ("potential [x, x][1/2];", "1/2", "round with `floor`"),
        ("for i in 0..mass { }", "mass", "use a `const`"),
        ("potential (x > 0) * x;", "(x > 0)", "`if … { 1 } else { 0 }`"),
        ("if x { potential x; }", "x", "compare it"),
        ("potential if x > 0 { x };", "if x > 0 { x }", "needs an `else`"),
        ("let a = if x > 0 { [x, x] } else { x };", "[x, x]", "the same shape"),
        ("param ragged = [[1], [2, 3]];", "[[1], [2, 3]]", "rows of one length"),
        ("coord flag = true;", "true", "expected a number"),
        ("for i in 1..3 { param k[i] = 1; }", "k", "index 0 is missing"),
        ("potential x / 0;", "0", "divisor is zero"),
        ("param root = sqrt(-1);", "sqrt(-1)", "not a finite number"),
    ]);
}

#[test]
fn what_may_depend_on_what() {
    check(&[
        ("const C = mass;", "mass", "only other consts, but this uses `mass`"),
        ("param weight = 10 * mass;", "10 * mass", "derive a value with `let`"),
        ("start der(x) = x;", "x", "only params and consts"),
        ("start mass = 2;", "mass", "have start values"),
        ("start x = [1, 2];", "[1, 2]", "expected a number"),
        ("if x > 0 { output o = 1; }", "o", "`output x = if"),
        ("potential der(der(x));", "der(der(x))", "only an `output`"),
        ("output jerk = der(der(der(x)));", "der(der(x))", "cannot be taken"),
        ("const N = 1; require N > 1;", "N > 1", "does not hold"),
    ]);
}

#[test]
fn mechanics() {
    check(&[
        ("coord y = 0;", "y", "`y` has no kinetic energy"),
        ("dissipation x^2;", "x^2", "acts through the velocities"),
        ("der(x) = 1;", "x", "`start der(q) = …;`"),
        ("der(s) = 1; if x > 0 { der(s) = 2; }", "s", "two rates at once"),
        ("der(s) = der(s) / 2 + 1;", "s", "depends on itself"),
        ("force s: 1;", "s", "function of the coordinates"),
        ("force [x, x]: 1;", "1", "expected a vector of 2"),
        ("potential a: x; dissipation a: der(x)^2;", "a", "rename one"),
        ("impact w: x == 0;", "x == 0", "one inequality"),
        ("impact w: der(x) >= 0;", "der(x) >= 0", "uses `der(x)`"),
        ("impact w: s >= 0;", "s >= 0", "uses none"),
        ("impact w: x >= 0 { restitutoin: 1 }", "restitutoin", "did you mean `restitution`?"),
        ("impact w: x >= 0 { restitution: 1, restitution: 0 }", "restitution", "given twice"),
        ("kinetic der(x)^4; impact w: x >= 0;", "x >= 0", "at most quadratic"),
        ("der(s) = der(x); impact w: x >= s;", "x >= s", "rate uses a velocity"),
    ]);
}

#[test]
fn bodies() {
    check(&[
        ("body b { shape: disc(1) }", "b", "needs a mass"),
        ("body b { mass: 1 }", "b", "a `shape` or an `inertia`"),
        ("body b { mass: 0, shape: disc(1) }", "0", "must be positive"),
        ("body b { mass: 1, shape: disc(x) }", "x", "only params and consts"),
        ("body b { mass: 1, shape: 1 }", "1", "expected a shape"),
        ("body b { mass: 1, shape: wall([0, 1]) }", "wall([0, 1])", "only an `obstacle`"),
        ("body b { mass: 1, at: [0, 1] }", "[0, 1]", "`start b.position = …;`"),
        ("obstacle o { at: [0, 1] }", "o", "needs a shape"),
        ("obstacle o { shape: disc(1), at: [x, 0] }", "[x, 0]", "cannot be pushed"),
        ("let p = polygon([[0, 0], [1, 0]]);", "[[0, 0], [1, 0]]", "from 3 to"),
        ("let p = polygon([[0, 0], [1, 1], [1, 0], [0, 1]]);", "[[0, 0], [1, 1], [1, 0], [0, 1]]", "convex"),
        ("gravity [0, -1];", "[0, -1]", "this model has none"),
        ("body a { mass: 1, inertia: 1 } obstacle o { shape: disc(1) } collide a, o;", "a", "without a `shape`"),
        (
            "obstacle a { shape: disc(1) } obstacle o { shape: disc(1) } collide a, o;",
            "collide",
            "nothing here can collide",
        ),
        (
            "body a { mass: 1, shape: disc(1) } obstacle o { shape: disc(1) } collide a, o; collide o with a;",
            "collide",
            "collide already",
        ),
    ]);
}

#[test]
fn runaway_models_end_in_one_error() {
    let discs = |count| format!("for i in 0..{count} {{ body b[i] {{ mass: 1, shape: disc(1) }} }}");
    check(&[
        ("coord q = [0; 1e9];", "1e9", "at most 100000 entries"),
        ("for i in 0..1000000000 { }", "0..1000000000", "at most 100000 items"),
        ("for i in 0..1e5 { for j in 1..1e5 { } } potential x;", "0..1e5", "too large to expand"),
        ("const V = [0; 1e5]; for i in 0..1e5 { let v = V; }", "0..1e5", "too large to expand"),
        ("fn f(a) { f(a) + f(a) } potential f(x);", "f", "calls itself too deeply"),
        ("let mut a = 0; for i in 0..20 { a = [a, a]; }", "[a, a]", "8 dimensions"),
        ("coord q = [0; 5000];", "[0; 5000]", "at most 10000 coordinates"),
        (&discs(100_000), "b", "at most 10000 coordinates"),
        ("for i in 0..1000 { output o[i][99999] = 1; }", "o", "at most 100000 numbers"),
        ("for i in 0..1e5 { part p[i] = Empty; } } model Empty {", "Empty", "at most 10000 parts"),
        (
            "for i in 0..300 { part p[i] = Gain; if i > 0 { connect p[i].u = p[i - 1].y; } }",
            "p[i].u",
            "at most 100 connections",
        ),
        ("coord q = [0; 2000]; kinetic sum(der(q))^2;", "M", "fewer coupled coordinates"),
        ("every 0 { s += 1; }", "0", "must be positive"),
        ("potential 10^10^10;", "10^10^10", "not a finite number"),
    ]);
}

#[test]
fn no_nesting_overflows_the_stack() {
    let links = |link: fn(usize) -> String| (0..500).map(link).collect::<String>();
    for statements in [
        format!("output o = {}1{};", "(-".repeat(500), ")".repeat(500)),
        format!("output o = {}1{};", "sin(".repeat(500), ")".repeat(500)),
        format!("output o = {}1;", "-".repeat(500)),
        format!("output o = t{};", "^t".repeat(500)),
        format!("output o = t{};", ".x".repeat(500)),
        format!("param k: {}m{} = 1;", "(".repeat(500), ")".repeat(500)),
        "if true {".repeat(500) + &"}".repeat(500),
        links(|i| format!("const A{i} = A{};", i + 1)),
        links(|i| format!("fn f{i}(a) {{ f{}(a) }}", i + 1)) + "output o = f0(t);",
        links(|i| format!("fn f{i}(a) {{ {{ {{ f{}(a) }} }} }}", i + 1)) + "output o = f0(t);",
        links(|i| format!("body b{i} {{ mass: 1, at: b{}.position }}", i + 1)),
    ] {
        let found = mistakes(&format!("model M {{ {statements} }}"));
        assert!(matches!(&found[..], [(_, message)] if message.contains("nested too deeply")), "{found:?}");
    }
    let choices = links(|i| format!("if t < {i} {{ {i} }} else "));
    assert_eq!(mistakes(&format!("model M {{ output o = {choices} {{ 0 }}; }}")), []);
}

#[test]
fn each_pair_of_many_bodies_may_have_a_statement_of_its_own() {
    let pairs = "for i in 0..120 { body b[i] { mass: 1, shape: disc(1) } for j in 0..i { collide b[i], b[j]; } }";
    check(&[
        (&format!("{pairs} collide b[7] with b[90];"), "collide", "`b[7]` and `b[90]` collide already"),
        (&format!("{pairs} collide b;"), "collide", "`b[0]` and `b[1]` collide already"),
        (
            &format!("obstacle o {{ shape: disc(1) }} {pairs} collide b with o; collide o, b[3];"),
            "collide",
            "`o` and `b[3]`",
        ),
    ]);
}
