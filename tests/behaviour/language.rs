//! What declarations and expressions mean.

use crate::support::{assert_near, run};

routh::model! {
    const N = 3;
    fn area(r) { pi * r^2 }

    model Arithmetic {
        param x = 3;
        output precedence = [-x^2, 2^x^2, 2^-1, 1/2, 7 - x - 1, 12 / x / 2, -2^2];
        output piecewise = [abs(-x), sign(-x), min(x, 2, 5), max([1, x]), clamp(x, 0, 1), floor(-x / 2), rem(-7, x), rem(7, x)];
        output logic = [x > 2 && !(x > 4), x == 3 || false, x != 3, x <= 3, x < 3, (x > 0) == (x > 5)];
        output shared = area(x) * N;
        output negative_base = (-2)^x;
    }

    model Matrices {
        param a = [[1, 2], [3, 4], [5, 6]];
        param v = [1, -1];
        output product = a * v;
        output gram = transpose(a) * a;
        output row = [1, 1, 1] * a;
        output form = dot(v, gram * v) + transpose(v) * v;
        output outer = v * transpose(v);
        output crosses = [cross(v, [2, 5]), cross([1, 0, 0], product)[2], norm(2 * v - v / 2)];
        output sums = sum(a[i] * j for i in 0..N for j in 1..=2) + sum(v for i in 0..0);
    }

    model Scopes {
        kinetic mass * der(early)^2 / 2;
        param mass = 2;
        param force = 3;
        param sin = 4;
        param r#type = true;
        coord first = force;
        coord early = sin;
        kinetic der(first)^2;
        force early: force * sin(pi / 2);

        let k = 1;
        let k = k + 1;
        let mut total = [0, 0];
        for i in 0..N {
            let k = 10 * k;
            if i > 0 && [1, 2][i - 1] > 1 { total[1] += k; } else { total[0] += 1; }
            output tip[i] = i * k;
        }
        if r#type { total *= 2; }
        fn cos(x) { let twice = 2 * x; twice + k }
        output result = [total[0], total[1], cos(5), sum(tip)];
    }

    model Flows {
        state a = 1;
        state pair = [0, 1];
        state twice = 2;
        state idle = 7;
        output bend = der(der(a));
        der(twice) = 2 * der(a);
        der(a) = -a;
        der(pair) = [[0, 1], [-1, 0]] * pair;
    }

    model Starts {
        param v0 = 2;
        param is_high = false;
        for i in 0..2 {
            coord q[i] = i;
            kinetic der(q[i])^2;
        }
        start der(q) = [v0, -v0];
        if is_high { start q[1] = 10 * v0; }
        guess q;
    }

    model Empty {}
}

#[test]
fn operators_bind_as_in_mathematics() {
    let outputs = Arithmetic::default().outputs(&Arithmetic::default().start());
    assert_eq!(outputs.precedence, [-9.0, 512.0, 0.5, 0.5, 3.0, 2.0, -4.0]);
    assert_eq!(outputs.piecewise, [3.0, -1.0, 2.0, 3.0, 1.0, -2.0, -1.0, 1.0]);
    assert_eq!(outputs.logic, [true, true, false, true, false, false]);
    assert_near!([outputs.shared, outputs.negative_base], [27.0 * std::f64::consts::PI, -8.0], 1e-13);
}

#[test]
fn arrays_are_vectors_and_matrices() {
    let outputs = Matrices::default().outputs(&Matrices::default().start());
    assert_eq!((outputs.product, outputs.gram, outputs.row), ([-1.0; 3], [[35.0, 44.0], [44.0, 56.0]], [9.0, 12.0]));
    assert_eq!((outputs.form, outputs.outer, outputs.sums), (5.0, [[1.0, -1.0], [-1.0, 1.0]], [27.0, 36.0]));
    assert_near!(outputs.crosses, [7.0, -1.0, 1.5 * 2f64.sqrt()], 1e-15);
}

#[test]
fn names_resolve_as_in_rust() {
    let (model, s) = (Scopes::default(), Scopes::default().start());
    assert_eq!((s.first, s.early), (3.0, 4.0));
    assert_near!(model.accelerations(&s), [0.0, 1.5], 0.0);
    assert_eq!((model.outputs(&s).result, model.outputs(&s).tip), ([4.0, 40.0, 12.0, 60.0], [0.0, 20.0, 40.0]));
    assert_eq!(Scopes { r#type: false, ..model }.outputs(&s).result[..2], [2.0, 20.0]);
}

#[test]
fn states_follow_their_flows_in_any_order() {
    let end = run(Flows {}, 2.0).end();
    let decayed = (-2f64).exp();
    assert_near!(
        [end.a, end.twice, end.pair[0], end.pair[1], end.idle],
        [decayed, 2.0 * decayed, 2f64.sin(), 2f64.cos(), 7.0],
        1e-10
    );
    assert_eq!((Flows {}.outputs(&end).bend, Flows {}.rates(&end).len()), (end.a, 4));
}

#[test]
fn start_values_follow_the_params() {
    let (low, high) = (Starts::default().start(), Starts { v0: 3.0, is_high: true }.start());
    assert_eq!((low.q, low.der.q, high.q, high.der.q), ([0.0, 1.0], [2.0, -2.0], [0.0, 30.0], [3.0, -3.0]));
}

#[test]
fn a_model_may_be_empty() {
    assert_eq!(run(Empty {}, 3.0).end().t, 3.0);
}

#[test]
fn a_model_may_stand_in_a_function_and_use_any_letters() {
    routh::model! {
        model Local {
            param V0 = 2;
            coord θ = 0;
            start der(θ) = V0;
            kinetic der(θ)^2;
        }
    }
    assert_near!(run(Local { V0: 3.0 }, 1.0).end().θ, 3.0, 1e-15);
}
