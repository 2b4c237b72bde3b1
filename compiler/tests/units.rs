//! A mistake in units names both of them. What has no unit is not checked.

mod support;

use support::{check, mistakes};

const NAMES: &str = "param l: m = 1; param tau: s = 1; param m: kg = 1; param g: m/s^2 = 1; state h: m = 0;
    coord y: m = 0; kinetic m * der(y)^2;";

#[track_caller]
fn check_with_units(cases: &[(&str, &str, &str)]) {
    let texts: Vec<String> = cases.iter().map(|case| format!("{NAMES} {}", case.0)).collect();
    check(&texts.iter().zip(cases).map(|(text, case)| (text.as_str(), case.1, case.2)).collect::<Vec<_>>());
}

#[test]
fn sums_comparisons_and_arguments() {
    check_with_units(&[
        ("let a = l + tau;", "l + tau", "`m` and `s` differ"),
        ("let a = y - t; potential m * g * a;", "y - t", "`m` and `s` differ"),
        ("let a = [l, l] + [y, der(y)];", "[l, l] + [y, der(y)]", "`m` and `m/s` differ"),
        ("let a = 3cm + 2ms;", "3cm + 2ms", "`m` and `s`"),
        ("let a = l + 30deg;", "l + 30deg", "`m` and `1`"),
        ("when der(y) > l {}", "der(y) > l", "`m/s` and `m` differ, so these cannot be compared"),
        ("impact floor: y >= tau;", "y >= tau", "`m` and `s`"),
        ("let a = sin(y);", "y", "must be in `1` (a pure number), but this is in `m`"),
        ("let a = exp(-t / l);", "-t / l", "but this is in `s/m`"),
        ("let a = 2^tau;", "tau", "an exponent must be"),
        ("let a = max(l, tau);", "max(l, tau)", "`m` and `s`"),
        ("let a = atan2(y, der(y));", "atan2(y, der(y))", "`m` and `m/s`"),
        ("let a = norm([l, tau]);", "[l, tau]", "`m` and `s`"),
        ("let a = if y > 0 { l } else { tau };", "l", "`m` and `s`"),
        ("let a = sqrt(l) + l;", "sqrt(l) + l", "`m^0.5` and `m`"),
        ("fn f(a: s) { a } let b = f(l);", "l", "the argument `a` must be in `s`, but this is in `m`"),
        ("fn f(a) -> J { a } let b = f(l);", "a", "must be in `J`"),
    ]);
}

#[test]
fn statements() {
    check_with_units(&[
        ("potential m * g;", "m * g", "must be in `J` (kg*m^2/s^2), but this is in `N` (kg*m/s^2)"),
        ("kinetic m * der(y);", "m * der(y)", "but this is in `kg*m/s`"),
        ("dissipation m * der(y)^2;", "m * der(y)^2", "must be in `W` (kg*m^2/s^3), but this is in `J`"),
        ("force y: g;", "g", "must be in `N`"),
        ("der(h) = y;", "y", "`der(h)` must be in `m/s`, but this is in `m`"),
        ("start der(y) = l;", "l", "must be in `m/s`"),
        ("on start { h = tau; }", "tau", "`h` must be in `m`"),
        ("on start { h *= l; }", "l", "but this is in `m^2`"),
        ("on start { h = random(0, tau); }", "random(0, tau)", "`h` must be in `m`"),
        ("every l {}", "l", "a period must be in `s`"),
        ("param p: s = 3cm;", "3cm", "`p` must be in `s`, but this is in `m`"),
        ("output v: m/s = y;", "y", "must be in `m/s`"),
        ("impact floor: y >= 0 { restitution: l }", "l", "must be in `1`"),
        ("body b { mass: l, shape: disc(l) }", "l", "mass must be in `kg`"),
        ("body b { mass: m, shape: disc(tau) }", "tau", "must be in `m`"),
        ("body b { mass: m, shape: disc(l) } gravity [0, -l];", "[0, -l]", "must be in `m/s^2`"),
        ("body b { mass: m, shape: disc(l) } let a = b.x + tau;", "b.x + tau", "`m` and `s`"),
        ("part p = Gain { k: m };", "m", "`k` must be in `kg/s^2`"),
        ("part p = Gain; connect p.u = der(y);", "der(y)", "`p.u` must be in `m`"),
        ("part p = Gain; connect p.u = x; let a = p.y + tau;", "p.y + tau", "`m` and `s`"),
    ]);
}

#[test]
fn annotations_and_suffixes() {
    check(&[
        ("param a = 2g;", "2g", "write `2 * g`"),
        ("param a: m^3 = 500cm^3;", "500cm^3", "`500 * (1cm)^…` or `(500cm)^…`"),
        ("potential 2.5mm^-2 * x;", "2.5mm^-2", "`2.5 * (1mm)^…`"),
        ("param a: cm = 2;", "cm", "a coherent SI unit; write `m`"),
        ("param a: Kg = 2;", "Kg", "did you mean `kg`?"),
        ("param a: J/kg K = 2;", "K", "takes parentheses"),
        ("param a: m^x = 2;", "x", "expected a number"),
        ("param a: m = true;", "true", "has a unit, but this is a truth value"),
    ]);
}

#[test]
fn right_units_and_missing_ones_pass() {
    let statements = [
        "potential m * g * (y + 1) + m * g * l * (1 - cos(y / l));",
        "param k = 1; potential k * y^2; force y: k * tau; const C = 2; potential C * y; let c = 3; potential c * y;",
        "param k: N/m = 1; param c: kg s^-1 = 1; dissipation c * der(y)^2; potential k * y^2; let w: Hz = sqrt(k / m);",
        "force y: 3; force y: m * g * sin(2 * t); der(h) = 2; when y >= 0.5 && t > 5ms { h = 0; }",
        "let p = l * [1, 0] + [0, y]; potential m * g * dot(p, [0, 1]); kinetic m * norm(der(p))^2;",
        "param n = 2; potential abs(y)^n; param r: ohm = 1; param i: A = 1; let heat: J/s = r * i^2;",
        "coord a: rad = 5deg; kinetic m * l^2 * der(a)^2; force a: m * g * l; let b: m = (rotation(a) * [l, 0])[0];",
    ];
    for statement in statements {
        assert_eq!(mistakes(&format!("model M {{ {NAMES} {statement} }}")), [], "{statement}");
    }
    let bare = "model M { body b { mass: 1, shape: disc(1) } potential b.y + t * sin(t + b.x + 3deg) + t^2; }";
    assert_eq!(mistakes(bare), []);
}
