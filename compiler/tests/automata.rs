//! Mistakes in events, modes, parts and drawing.

mod support;

use support::{check, mistakes};

#[test]
fn events() {
    check(&[
        ("s = 1;", "s", "only by a statement of an event"),
        ("stop;", "stop", "belongs in an event"),
        ("force x: random(0, 1);", "random(0, 1)", "only in the body of an event"),
        ("when pre(x) > 1 {}", "pre(x)", "only in the body of an event"),
        ("when x { stop; }", "x", "compare it with something"),
        ("when x = 1 { stop; }", "=", "an inequality"),
        ("when start { s = 1; }", "start", "write `on start`"),
        ("when x > 1 { potential x; }", "potential", "put it in a `mode`"),
        ("when x > 1 { mass = 2; }", "mass", "declare it with `state mass"),
        ("let mut a = 0; on start { a = 2; }", "a", "declare it with `state a"),
        ("input u = 0; on start { u = 2; }", "u", "an input is set from outside"),
        ("der(s) = 1; on start { der(s) = 2; }", "der(s)", "a state's rate by a flow"),
        ("on start { x = [1, 2]; }", "[1, 2]", "expected a number"),
        ("on start { s = true; }", "true", "expected a number"),
        ("on start { let v = x; s = der(v); }", "v", "a value that an event has taken"),
        ("on start { let v = { s = 1; 2 }; }", "s", "only by a statement of an event"),
        ("on start { s = choose([]); }", "[]", "nothing to choose"),
        ("on start { s = der(der(x)); }", "der(der(x))", "only an `output`"),
        ("every s { s = 1; }", "s", "only params and consts"),
        ("every 0 { s = 1; }", "0", "must be positive"),
        ("impact floor: x >= 0; on impact(flor) {}", "impact(flor)", "did you mean `floor`?"),
        ("body a { mass: 1, shape: disc(1) } on impact(a) {}", "impact(a)", "can never happen"),
    ]);
}

#[test]
fn modes() {
    check(&[
        ("mode Falling { when x > 1 { goto Faling; } }", "Faling", "did you mean `Falling`?"),
        ("on start { goto Rest; }", "Rest", "`mode Rest { … }`"),
        ("mode A {} mode A {}", "A", "declared already"),
        ("mode A { mode B {} }", "B", "use a `part`"),
        ("mode A { on start { mode = A; } }", "mode", "by `goto`"),
        ("mode A { der(s) = 1; } der(s) = 2;", "s", "two rates at once"),
        ("mode A { state n = 0; }", "n", "move it out"),
        ("mode A {} when mode == B {}", "B", "`M` has `A`"),
        ("mode A {} when mode == MMode::A {}", "::", "the name of the mode alone"),
        ("mode A {} potential mode;", "mode", "compare it"),
        ("when mode == 1 {}", "mode", "no modes here"),
    ]);
    assert!(
        mistakes(
            "model M { state s = 0; mode A {} mode B {} if mode == A { der(s) = 1; } if mode == B { der(s) = 2; } }"
        )
        .is_empty()
    );
    assert!(mistakes("model M { mode A {} } model MMode {}")[0].1.contains("clashes"));
}

#[test]
fn parts() {
    check(&[
        ("part p = Gian; potential p.y;", "Gian", "did you mean `Gain`?"),
        ("part p = M;", "M", "a part of itself"),
        ("part p = Gain { q: 1 };", "q", "it has `k`"),
        ("part p = Gain { u: 1 };", "u", "with `connect`"),
        ("part p = Gain { k: x };", "x", "only params and consts"),
        ("part p = Gain { k: [1, 2] };", "[1, 2]", "expected a number"),
        ("part p = Gain; potential p.why;", "why", "`Gain` has no `why`"),
        ("part p[0] = Gain; part p[1] = Rider;", "p", "the same model"),
        ("if x > 0 { part p = Gain; }", "p", "only a condition on consts"),
        ("part p = Gain; when p.mode == Of {}", "Of", "`Gain` has `Off` and `On`"),
        ("part p = Gain; connect p.y = x;", "p.y", "only an `input` of a part"),
        ("input u = 0; connect u = x;", "u", "only an `input` of a part"),
        ("part p = Gain; connect p.u = x; connect p.u = s;", "p.u", "connected already"),
        ("part p = Gain; if x > 0 { connect p.u = x; }", "p.u", "holds always"),
        ("part p = Gain; connect p.u = s; on start { p.u = 1; }", "p.u", "can assign only"),
        ("part p = Rider; connect p.base = x; impact wall: x >= 0;", "p.base", "the acceleration of `x`"),
    ]);
}

#[test]
fn an_algebraic_loop_names_its_members() {
    check(&[
        ("part p = Gain; connect p.u = p.y;", "p.u", "algebraic loop: `p.u` is computed from itself"),
        (
            "for i in 0..4 { part p[i] = Gain; } connect p[3].u = p[0].y; for i in 0..3 { connect p[i].u = p[rem(i + 1, 3)].y; }",
            "p[i].u",
            "algebraic loop: `p[0].u`, `p[1].u` and `p[2].u` are",
        ),
        ("part p = Gain; der(s) = p.y; connect p.u = der(s);", "p.u", "algebraic loop: `p.u`"),
        ("part p = Gain; connect p.u = if p.y > 0 { 1 } else { 2 };", "p.u", "algebraic loop: `p.u`"),
        ("part a = Rider; part b = Rider; connect a.base = b.z; connect b.base = a.z;", "a.base", "`a.z` and `b.z`"),
    ]);
}

#[test]
fn drawing() {
    check(&[
        ("draw x;", "x", "a shape, a `line` or a `text`"),
        ("draw line([0, 0]);", "line", "two points"),
        ("draw text(\"a\", \"b\");", "\"b\"", "expected a number"),
        ("draw disc(1) { color: \"ornage\" }", "\"ornage\"", "did you mean `orange`?"),
        ("draw disc(1) { color: \"</svg>\" }", "\"</svg>\"", "`#rrggbb`"),
        ("draw disc(1) { colour: \"red\" }", "colour", "did you mean `color`?"),
        ("let l = line([0, 0], [1, 1]);", "line", "can only be drawn"),
    ]);
}
