//! W1 and W2: one evaluation of the accelerations of a chain, and of the arm.

use crate::chains::{Chain2, Chain5, Chain10, Chain20, Chain200, G};
use crate::figures::{Figure, Workload, largest_error};
use crate::timing::race;
use serde_json::Value;
use std::array::from_fn;
use std::hint::black_box;

include!(concat!(env!("OUT_DIR"), "/fixed_arm.rs"));

const ARM_STATES: &str = include_str!("../../tests/data/arm.json");
const CHAIN_STATES: usize = 64;
const CALLS_IN_A_TURN: usize = 2560;

/// The reference, from Newton's laws: the rods' tensions solve a tridiagonal system, and give the accelerations.
fn by_tensions(m: &[f64], l: &[f64], q: &[f64], v: &[f64]) -> Vec<f64> {
    let n = m.len();
    let coupling = |i: usize| (q[i] - q[i - 1]).cos() / m[i - 1];
    let (mut pivots, mut tensions) = (vec![1.0 / m[0]], vec![l[0] * v[0] * v[0] + G * q[0].cos()]);
    for i in 1..n {
        let share = coupling(i) / pivots[i - 1];
        pivots.push(1.0 / m[i] + 1.0 / m[i - 1] - share * coupling(i));
        tensions.push(l[i] * v[i] * v[i] + share * tensions[i - 1]);
    }
    for i in (0..n).rev() {
        let below = if i + 1 < n { coupling(i + 1) * tensions[i + 1] } else { 0.0 };
        tensions[i] = (tensions[i] + below) / pivots[i];
    }
    let across = |i: usize| (q[i] - q[i - 1]).sin() / m[i - 1];
    let from_above = |i: usize| if i > 0 { across(i) * tensions[i - 1] } else { G * q[0].sin() };
    let from_below = |i: usize| if i + 1 < n { across(i + 1) * tensions[i + 1] } else { 0.0 };
    (0..n).map(|i| (from_below(i) - from_above(i)) / l[i]).collect()
}

/// Times independent calls, on each state in turn. The error is relative to each state's largest acceleration.
fn measure<S, A: AsRef<[f64]>>(workload: Workload, cases: &[(S, Vec<f64>)], evaluate: impl Fn(&S) -> A) -> Figure {
    let errors = cases.iter().map(|(state, expected)| {
        let largest = expected.iter().fold(0.0, |largest, own| own.abs().max(largest));
        largest_error(evaluate(state).as_ref().iter().copied(), expected.iter().copied()) / largest
    });
    let error = errors.max_by(f64::total_cmp).expect("there are states");
    let sweep = || cases.iter().for_each(|case| _ = black_box(&evaluate(black_box(&case.0))));
    let [time] = race([&mut || (0..CALLS_IN_A_TURN / cases.len()).for_each(|_| sweep())]);
    Figure::new(workload, time / CALLS_IN_A_TURN as f64).error(error)
}

pub fn report_chains() {
    macro_rules! report {
        ($($chain:ident),*) => {$({
            let model = $chain::default();
            let case = |k: usize| {
                let mut s = model.start();
                s.q = from_fn(|i| 2.0 * (1.0 + 1.7 * k as f64 + 2.3 * i as f64).sin());
                s.der.q = from_fn(|i| 2.0 * (2.0 + 0.9 * k as f64 + 1.3 * i as f64).cos());
                (s, by_tensions(&model.m, &model.l, &s.q, &s.der.q))
            };
            let cases: Vec<_> = (0..CHAIN_STATES).map(case).collect();
            let (workload, prepared) = (Workload::Chain(model.m.len()), model.prepare());
            measure(workload, &cases, |s| black_box(&prepared).accelerations(s).data.0[0]).print();
            let unprepared = measure(workload, &cases, |s| black_box(&model).accelerations(s).data.0[0]);
            unprepared.by("routh, without `prepare`").print();
        })*};
    }
    report!(Chain2, Chain5, Chain10, Chain20, Chain200);
}

pub fn report_arm() {
    let (model, reference) = (Arm {}, serde_json::from_str::<Value>(ARM_STATES).expect("the reference is JSON"));
    let numbers = |list: &Value| from_fn(|i| list[i].as_f64().expect("each joint has a number"));
    let case = |known: &Value| {
        let mut s = model.start();
        (s.q, s.der.q) = (numbers(&known["q"]), numbers(&known["v"]));
        (s, numbers(&known["a"]).to_vec())
    };
    let cases: Vec<_> = reference["states"].as_array().expect("there are states").iter().map(case).collect();
    measure(Workload::Arm, &cases, |s| model.accelerations(s).data.0[0]).print();
}
