//! What people bring from other languages gets one message, which says what to write instead.

mod support;

use support::{check, mistakes};

#[test]
fn from_mathematics() {
    check(&[
        ("der(s) = -dx/dt;", "-dx/dt", "`der(x)`"),
        ("output v = 2 * d(x)/dt;", "d(x)/dt", "`der(…)`"),
        ("ds/dt = 1;", "ds", "`der(s) = …;`"),
        ("s_dot = 1;", "s_dot", "write `der(s)`"),
        ("kinetic ẋ^2;", "ẋ", "write `der(x)`"),
        ("kinetic vx^2;", "vx", "write `der(x)`"),
        ("output a = x_ddot;", "x_ddot", "`der(der(x))`"),
        ("mass * der(der(x)) = -x;", "mass", "no equation of motion"),
        ("der(der(x)) = -x;", "der(x)", "each `force`"),
        ("lagrangian der(x)^2 - x;", "lagrangian", "`kinetic T;`"),
        ("damping der(x)^2;", "damping", "`dissipation`"),
        ("T = der(x)^2; kinetic T;", "T", "`let T = …;`"),
        ("potential = x;", "potential", "takes no `=`"),
        ("x(0) = 1;", "x", "`start x = …;`"),
        ("potential x(t);", "x", "its value at `t`"),
        ("potential (x + 1)(x - 1);", "(x - 1)", "a product needs its `*`"),
        ("potential |x|;", "|", "`abs(x)`"),
        ("potential +x;", "+", "drop this sign"),
        ("constraint rod: x = 1; output n = reaction(rod);", "=", "`==`"),
        ("param l = 2 m; potential l;", "m", "a unit goes after the name"),
        ("param l: m/s2 = 1;", "s2", "`s^2`"),
        ("state v = 0; kinetic der(v)^2;", "der(v)^2", "declare it with `coord`"),
        ("on t == 1 { s = 1; }", "t == 1", "`t >= …`"),
        ("when 2 * mass == t { s = 1; }", "2 * mass == t", "`t >= …`"),
        ("on x < 0 { t = 0; }", "t", "for a timer"),
        ("let v = [1, 2]; potential v[1e15];", "1e15", "too large"),
        ("state t = 0; der(t) = 1;", "t", "reserved for the time"),
    ]);
}

#[test]
fn from_python() {
    check(&[
        ("# a comment\n param k = 1; potential k;", "#", "`//`"),
        ("potential np.sin(2 * x);", "sin", "write `sin(2 * x)`"),
        ("potential math.pi;", "math", "drop any `math.`"),
        ("potential x if x > 0 else 0;", "if", "`if c { a } else { b }`"),
        ("if not x > 0 { potential x; }", "not", "`!(…)`"),
        ("if x > 0 { } elif x < -1 { } else { }", "elif", "`else if`"),
        ("if x > 0: potential x;", ":", "`if x > 0 { … }"),
        ("if True { }", "True", "`true`"),
        ("for i in range(3) { potential i; }", "range", "`0..N`"),
        ("def f(a): return a; potential f(x);", "def", "`fn`"),
        ("let f = lambda a: a; potential f(x);", "lambda", "`fn f(x) { … }`"),
        ("potential x.diff(t);", "diff", "`der(x)`"),
        ("potential der(x, 2);", "der", "`der(der(x))`"),
        ("potential [x] @ [x];", "@", "`dot(a, b)`"),
        ("potential [x, x][0:1];", ":", "no slices"),
        ("potential len([x]);", "len", "`const`"),
        ("potential asinh(x);", "asinh", "`ln(x + sqrt(x^2 + 1))`"),
        ("potential sum(a for a in [x] if a > 0);", "if", "no filter"),
    ]);
}

#[test]
fn from_matlab_and_modelica() {
    check(&[
        ("potential x.^2;", ".^", "drop the dot"),
        ("if x ~= 0 { }", "~=", "`!=`"),
        ("param a = [1, 2; 3, 4]; potential a[0][0];", ";", "an array of rows"),
        ("potential [[x]][0, 0];", ",", "`a[i][j]`"),
        ("potential [x][end];", "end", "`v[N - 1]`"),
        ("for i = 1:3 { potential i * x; }", "=", "`for i in 0..N"),
        ("coord q = zeros(3); kinetic der(q[2])^2;", "zeros", "`[0; N]`"),
        ("parameter Real k = 1; potential k;", "parameter", "`param`"),
        ("Real y(start = 1); der(y) = -y;", "Real", "`state`"),
        ("param k = 1 \"stiffness\";", "\"stiffness\"", "`///`"),
        ("potential time;", "time", "`t`"),
        ("when x < 0 then s = 1; end when;", "then", "`when x < 0 { s = 1; }`"),
        ("when x < 0 { reinit(s, 0); }", "reinit", "assign the new value"),
        ("coord q = {0, 0}; potential q[0];", "{0, 0}", "square brackets"),
    ]);
    let found = mistakes("model A { input u = 0; } model M { part a = A; connect(a.u, t); }");
    assert!(matches!(&found[..], [(_, message)] if message.contains("no call")), "{found:?}");
}

#[test]
fn from_c_and_rust() {
    check(&[
        ("const double K = 1; potential K;", "double", "drop the `double`"),
        ("double k = 1; potential k;", "double", "`param`"),
        ("param a = 1, b = 2; potential a * b;", ",", "`param a = …; param b = …;`"),
        ("coord q[3] = 0; potential q[0];", "3", "`coord q = [0; 3];`"),
        ("potential x > 0 ? x : 0;", "?", "`if c { a } else { b }`"),
        ("if x = 0 { }", "=", "`==`"),
        ("for (i = 0; i < 3; i++) { potential i; }", "(i = 0; i < 3; i++)", "`for i in 0..N"),
        ("when x < 0 { s++; }", "++", "`+= 1`"),
        ("pub param k = 1; potential k;", "pub", "drop the `pub`"),
        ("let (a, b) = (x, x); potential a * b;", "(a, b)", "a `let` of its own"),
        ("potential (x + 1).max(2);", "max", "write `max(x + 1, 2)`"),
        ("potential [x].0;", "0", "`v[0]`"),
        ("potential [x, x][0..1];", "0..1", "no slices"),
        ("param k = vec![0; 3];", "!", "`[x; N]`"),
        ("potential match s { _ => 1 };", "match", "`if"),
        ("for i in 0.. { potential i; }", "..", "needs its end"),
        ("use std::f64::consts::E; potential E;", "use", "cannot read Rust items"),
    ]);
}

#[test]
fn a_statement_that_cannot_be_read_causes_no_other_mistake() {
    check(&[
        ("let a = x der(s) = a;", "x", "expected `;` after this"),
        ("param k = 1, param c = 2; potential k * c;", ",", "not with `,`"),
        ("body b { mass = 1 } potential b.y; gravity [0, -1];", "=", "`body b { mass: 1"),
        ("fn f(a b) { a } potential f(x);", "b", "`fn f(a, b)"),
        ("part p: Gain; connect p.u = 0;", ":", "`part cart = Cart"),
        ("let mut a = 0; a += x**2; potential 1 / a;", "**", "`^`"),
        ("let a = 1; let a = [x, x,, x]; potential a[1];", ",", "expected an expression"),
        ("output x;", ";", "`output speed = der(x);`"),
        ("der(heat) = -heat; output o = heat;", "heat", "`state heat = 0;`"),
        ("impact w: x >= 0; on w { s = 1; }", "w", "`on impact(w)`"),
    ]);
}

/// `tests/ui/surroundings.rs` has the values of those that are valid.
#[test]
fn numbers_that_are_refused() {
    check(&[
        ("potential .5;", ".", "`0.5`"),
        ("potential 1.e3;", "1.e3", "`1e3`"),
        ("potential 1.e-3;", "1.e", "`1e3`"),
        ("potential 1.deg;", "1.deg", "drop the point"),
        ("potential 1.0.x;", "x", "a number has no fields"),
        ("potential 1f64;", "1f64", "write `1`"),
        ("potential 1_0u8;", "1_0u8", "write `10`"),
        ("potential 2e;", "2e", "`2 * e`"),
        ("potential 2em;", "2em", "`2 * em`"),
        ("potential 0x10cm;", "0x10cm", "`m` is not a unit suffix"),
        ("potential 30 deg;", "deg", "with no space"),
        ("potential 1,5;", ",", "decimal point"),
        ("potential 1.8e308;", "1.8e308", "too large"),
        ("potential 1e306km;", "1e306km", "too large"),
        ("potential 1e99999999999cm;", "1e99999999999cm", "too large"),
        ("potential 1e-400;", "1e-400", "too small"),
        ("potential 'x';", "'x'", "expected a number"),
        ("param k = [1e308, 1] * 10;", "[1e308, 1] * 10", "not a finite number"),
    ]);
}

/// Another procedural macro may make one token of a negative number.
#[test]
fn a_negative_literal_keeps_its_sign() {
    let minus_two = proc_macro2::Literal::f64_unsuffixed(-2.0);
    assert!(routh_compiler::mistakes(quote::quote!(model M { require #minus_two + 2 == 0; })).is_empty());
    assert_eq!(routh_compiler::mistakes(quote::quote!(model M { require #minus_two > 0; })).len(), 1);
}

#[test]
fn a_raw_keyword_does_not_name_a_model() {
    for name in ["r#fn", "r#gen"] {
        let found = mistakes(&format!("model {name} {{ potential unknown; }}"));
        assert!(matches!(&found[..], [(place, message)] if place == name && message.contains("keyword")), "{found:?}");
    }
    assert!(mistakes("model r#Ball { state s = 0; }").is_empty());
}
