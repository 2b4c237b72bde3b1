//! How things read.

use super::{derive_one, truth};

pub fn chain(links: usize) -> String {
    format!(
        "param m = [1; {links}]; param l = [1; {links}]; param g = 9.81; coord q = [0; {links}];
        let mut p = [0, 0];
        for i in 0..{links} {{
            p += l[i] * [sin(q[i]), -cos(q[i])];
            kinetic m[i] * norm(der(p))^2 / 2;
            potential m[i] * g * p[1];
        }}"
    )
}

/// The lines of the text, without their titles and indents.
fn lines(statements: &str) -> Vec<String> {
    let derived = derive_one(statements);
    assert!(truth::check(&derived, 4) > 0);
    derived.printed.text.lines().filter(|line| line.starts_with(' ')).map(|line| line.trim().into()).collect()
}

#[test]
fn the_double_pendulum_is_the_two_lines_of_a_textbook() {
    assert_eq!(
        lines(&chain(2)),
        [
            "(m[0] + m[1]) * l[0]^2 * der(der(q[0])) + m[1] * l[0] * l[1] * cos(q[0] - q[1]) * der(der(q[1])) \
             = -m[1] * l[0] * l[1] * sin(q[0] - q[1]) * der(q[1])^2 - (m[0] + m[1]) * l[0] * g * sin(q[0])",
            "m[1] * l[0] * l[1] * cos(q[0] - q[1]) * der(der(q[0])) + m[1] * l[1]^2 * der(der(q[1])) \
             = m[1] * l[0] * l[1] * sin(q[0] - q[1]) * der(q[0])^2 - m[1] * l[1] * g * sin(q[1])"
        ]
    );
    let second =
        r"& m_{1} l_{0} l_{1} \cos(q_{0} - q_{1}) \, \ddot{q}_{0} + m_{1} l_{1}^{2} \ddot{q}_{1} = m_{1} l_{0} l_{1}";
    assert!(derive_one(&chain(2)).printed.latex.contains(second));
}

#[test]
fn an_arm_with_relative_angles_has_only_the_elbow_in_its_inertia() {
    let arm = "param m = 1; param a = 1; param b = 1; coord p = 0; coord q = 0;
        body hand { mass: m, at: rotation(p) * translation([a, 0]) * rotation(q) * translation([b, 0]) }";
    assert_eq!(
        lines(arm)[1],
        "m * b * (a * cos(q) + b) * der(der(p)) + m * b^2 * der(der(q)) = -m * a * b * sin(q) * der(p)^2"
    );
}

#[test]
fn a_spring_pendulum_keeps_its_stretch_whole() {
    let spring = "param m = 1; param g = 1; param k = 1; param l = 1; coord r = 1; coord theta = 0;
        body bob { mass: m, at: r * [sin(theta), -cos(theta)] } gravity [0, -g]; potential k * (r - l)^2 / 2;";
    assert_eq!(
        lines(spring),
        [
            "m * der(der(r)) = m * r * der(theta)^2 - k * (r - l) + m * g * cos(theta)",
            "m * r^2 * der(der(theta)) = -2 * m * r * der(r) * der(theta) - m * g * r * sin(theta)"
        ]
    );
}

#[test]
fn a_distance_keeps_its_name_and_its_comparison() {
    let field = "param k = 1; param reach = 2; param c = [0, 0]; coord p = [1, 0]; kinetic dot(der(p), der(p)) / 2;
        let r = norm(p - c); if r < reach { potential -k / r; }";
    let lines = lines(field);
    assert_eq!(lines[0], "der(der(p[0])) = if r < reach { -k * (p[0] - c[0]) / r^3 } else { 0 }");
    assert_eq!(lines[2], "r = sqrt((p[0] - c[0])^2 + (p[1] - c[1])^2)");
}

#[test]
fn what_the_graph_takes_apart_reads_as_it_was_written() {
    let written = "min(x, a) | max(x, y) | clamp(x, -a, a) | rem(x, a) | atan2(y, x) | abs(x - y) | a * (1 - cos(x)) \
        | 2 * x / 3 | x + 0.3 | pi * x / 6 | sqrt(3) * x / 2 | 1.5e-9 * x | x^a | if x == y { a } else { x + 1 } | a - x";
    for rate in written.split(" | ") {
        let model = format!("param a = 1; state x = 0; state y = 0; der(x) = 1; der(y) = {rate};");
        assert_eq!(lines(&model)[1], format!("der(y) = {rate}"));
    }
}

#[test]
fn what_only_resembles_a_function_is_not_taken_for_it() {
    let rates = "if x >= 0 { atan2(y, x) } else { -atan2(y, x) } | if x / a > 0 { -floor(-x / a) } else { floor(x / a) } \
        | if x > y { x } else { 2 * y } | if x < -a { -a } else { min(y, a) } | if x^2 - y^2 < 4 { 1 } else { 2 } \
        | if x^2 + y^2 < -a * abs(a) { 1 } else { 2 } | if x^2 + y^2 < a * abs(a + 1) { 1 } else { 2 }";
    for rate in rates.split(" | ") {
        let model = format!("param a = 1; state x = 0; state y = 0; der(x) = 1; der(y) = {rate};");
        assert!(truth::check(&derive_one(&model), 24) > 60);
    }
}

#[test]
fn surfaces_and_events_show_their_laws_and_resets() {
    let model =
        "param e = 0.5; param mu = 0.2; param h = 1; coord x = 0; coord y = 1; state hits = 0; state is_hot = false;
        kinetic (der(x)^2 + der(y)^2) / 2;
        mode Free {
            impact roof: y <= h { restitution: e, friction: mu, slip: der(x) }
            on impact(roof) { hits += 1; is_hot = true; if hits > 3 && pre(der(y)) > 2 { goto Shaken; } }
        }
        mode Shaken { every 0.1 { let kick = normal(0, h); der(x) += kick; der(y) -= kick; x = random(-h, h); } }
        when away: abs(x) >= 5 { if is_hot { stop; } }";
    assert_eq!(
        lines(model)[2..],
        [
            "roof: y <= h, with restitution e and friction mu against the slip der(x), while mode == Free",
            "next(der(y)) = -e * der(y)",
            "on impact at roof, while mode == Free",
            "next(hits) = hits + 1",
            "next(is_hot) = true",
            "goto Shaken, if hits > 2 && pre(der(y)) > 2",
            "every 0.1, while mode == Shaken",
            "u1 = normal(0, h)",
            "next(der(x)) = der(x) + u1",
            "next(der(y)) = der(y) - u1",
            "next(x) = random(-h, h)",
            "away: when abs(x) >= 5",
            "stop, if is_hot",
        ]
    );
}

#[test]
fn names_become_symbols_that_are_harmless_and_distinct() {
    let model = "param ω0 = 1; param m_cart = 1; param _a__b = 1; param 速度 = 1; param q1 = 1; param theta = 1;
        coord θ = 0; coord q = [0, 0]; body rear_wheel { mass: 1, inertia: 1 } kinetic der(θ)^2 + dot(der(q), der(q));
        force θ: ω0 + m_cart + _a__b + 速度 + q1 + theta + q[1]; impact sol_é: θ >= 0;";
    let latex = derive_one(model).printed.latex;
    let symbols = r"\ddot{\theta} \omega_{0} m_{\mathrm{cart}} \mathrm{\_a\_\_b} \text{速度} q_{1} \mathrm{q1} \mathrm{theta}
        \ddot{x}_{\mathrm{rear\_wheel}} {\mathrm{sol\_}\text{é}} {[U+901F]} \dot{\theta}^{+}";
    symbols.split_whitespace().for_each(|symbol| assert!(latex.contains(symbol), "{symbol} is not in {latex}"));
}

#[test]
fn long_lines_of_latex_are_broken() {
    let latex = derive_one(&chain(5)).printed.latex;
    assert!(latex.lines().all(|row| row.len() < 300) && latex.matches("& \\qquad").count() >= 10, "{latex}");
}
