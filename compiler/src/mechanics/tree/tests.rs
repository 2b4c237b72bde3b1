//! Every solution in tree order, whether it is the cheapest or not, against M q̈ = f on seeded random trees.

use crate::diagnostics::Diagnostics;
use crate::graph::{Dice, Expr, Graph, Uses};
use crate::mechanics::solve::{Unknown, eliminate};
use crate::mechanics::{Dynamics, connected, lagrange};
use crate::system::System;
use crate::{elaborate, syntax};
use std::ops::Range;

/// Each places link `K` on its parent's frame `P`, with the coordinate `Q`.
const PLANAR_JOINTS: &[&str] = &[
    "P * rotation(Q) * translation([l[K], 0])",
    "P * translation([l[K], 0.3]) * rotation(Q)",
    "P * rotation(Q + 0.4 * t) * translation([1 + sin(t) / 3, l[K]])",
    "P * translation([Q, l[K]])",
    "P * rotation(q[0] / 2) * translation([Q, Q^2])",
    "translation(P.position + l[K] * [sin(Q), -cos(Q)])",
    "translation(P.position + l[K] * [sin(Q), -cos(Q)])",
    "translation(P.position + (2 + cos(s)) * [cos(Q), sin(Q)]) * rotation(Q)",
    "translation(P.position + [l[K] * cos(Q), 2 * sin(Q)])",
];
const SPATIAL_JOINTS: &[&str] = &[
    "P * translation([l[K], 0.2, -0.3]) * rotation_x(Q)",
    "P * translation([0.1, l[K], 0.4]) * rotation_y(Q)",
    "P * rotation_z(Q) * translation([l[K], 0, 0.5])",
    "P * translation([0, 0, l[K]]) * rotation_x(0.7) * rotation_z(2 * Q - t)",
    "P * translation([l[K], 1, 0]) * rotation([0.6, 0, 0.8], Q)",
    "P * translation([0.2, Q, l[K]])",
    "P * translation([0, 0, Q / 3]) * rotation_z(Q) * rotation_y(s)",
    "P * translation([0, l[K], u]) * rotation_y(Q) * translation([sin(t), 0, 0])",
];

/// Each gives the frame `F` some mass.
const PLANAR_BODIES: &[&str] = &[
    "body bK { mass: m[K], at: F }",
    "body bK { mass: m[K], inertia: j[K], at: F * translation([0.4, 0]) }",
    "body bK { mass: m[K], inertia: j[K], at: F * translation([l[K], -0.2]) }",
    "kinetic m[K] * norm(der(F.position))^2 / 2; potential m[K] * g * F.position[1];",
    "kinetic m[K] * (2 + sin(s + Q)) * dot(twist(F), twist(F));",
];
const SPATIAL_BODIES: &[&str] = &[
    "body bK { mass: m[K], inertia: j[K] * [2, 3, 4], at: F }",
    "body bK { mass: m[K], inertia: j[K] * [[3, 1, 0], [1, 4, -1], [0, -1, 5]], at: F * translation([0.1, l[K], 0.3]) }",
    "body bK { mass: m[K], at: F * translation([0.3, 0.2, 0.1]) }",
    "kinetic m[K] * dot(twist(F), twist(F)) / 2; potential m[K] * g * F.position[2];",
];

const EXTRAS: &[&str] = &[
    "",
    "",
    "",
    "",
    "potential (Q - q[0])^2 + cos(F.position[0]);",
    "dissipation dot(der(F.position), der(F.position)); force Q: u;",
    "force F.position[1] + Q: sin(t) - der(Q);",
    "kinetic j[K] * der(Q - q[0] / 2)^2;",
    "kinetic F.position[0] * der(F.position[1]);",
    "kinetic j[K] * der(Q)^4;",
    "if Q > 0 { kinetic m[K] * der(F.position[0])^2; potential F.position[1]; }",
    "kinetic m[K] * (der(F.position[0]) - Q)^2;",
];

fn random_tree(dice: &mut Dice) -> String {
    let (n, is_spatial) = (2 + dice.below(5), dice.below(3) == 0);
    let (joints, bodies, origin, gravity) = match is_spatial {
        true => (SPATIAL_JOINTS, SPATIAL_BODIES, "[0, 0, 0]", "[0.1, 0, -g]"),
        false => (PLANAR_JOINTS, PLANAR_BODIES, "[0, 0]", "[0, -g]"),
    };
    let mut text = format!(
        "param m = [1; {n}]; param j = [1; {n}]; param l = [1; {n}]; param g = 1; coord q = [0; {n}];
        input u = 0; state s = 0; der(s) = cos(s) + t; let f0 = translation({origin});"
    );
    // Links that are alike share more of their work.
    let (is_uniform, usual) = (dice.below(2) == 0, [dice.pick(joints), dice.pick(bodies), ""]);
    for k in 0..n {
        let parent = if dice.below(3) == 0 { dice.below(k + 1) } else { k };
        let [joint, body, extra] = if is_uniform { usual } else { [joints, bodies, EXTRAS].map(|own| dice.pick(own)) };
        text += &format!("let F = {joint}; {body} {extra}\n")
            .replace('P', &format!("f{parent}"))
            .replace('F', &format!("f{}", k + 1))
            .replace('Q', "q[K]")
            .replace('K', &k.to_string());
    }
    if text.contains("body") { format!("{text} gravity {gravity};") } else { text }
}

fn derive(statements: &str, graph: &mut Graph) -> (System, Dynamics) {
    let mut diagnostics = Diagnostics::default();
    let file = syntax::parse(format!("model M {{ {statements} }}").parse().unwrap(), &mut diagnostics);
    let system = elaborate::elaborate(&file.models[0], &file, graph, &mut diagnostics);
    assert_eq!(diagnostics.into_errors().next().map(|error| error.to_string()), None, "{statements}");
    let dynamics = lagrange::derive(&system, graph);
    (system, dynamics)
}

/// The least pivot of a symmetric matrix, each taken where the diagonal is largest, or zero if one is not positive.
fn least_pivot(mut matrix: Vec<Vec<f64>>) -> f64 {
    let (mut left, mut least): (Vec<usize>, _) = ((0..matrix.len()).collect(), f64::MAX);
    while !left.is_empty() && least > 1e-12 {
        left.sort_by(|&a, &b| matrix[a][a].total_cmp(&matrix[b][b]));
        let k = left.pop().unwrap();
        least = least.min(matrix[k][k]);
        for (&i, &j) in left.iter().flat_map(|i| left.iter().map(move |j| (i, j))) {
            matrix[i][j] -= matrix[i][k] * matrix[k][j] / matrix[k][k];
        }
    }
    least
}

fn check(seeds: Range<u64>) {
    let (trees, mut regular, mut singular, mut missed) = (seeds.clone().count(), 0, 0, [0; 2]);
    for seed in seeds {
        let (mut dice, mut graph) = (Dice(seed.wrapping_mul(0x9e3779b97f4a7c15)), Graph::new());
        let text = random_tree(&mut dice);
        let (system, dynamics) = derive(&text, &mut graph);
        let n = system.coordinates.len();
        let couplings = dynamics.mass.iter().enumerate().flat_map(|(i, row)| row.iter().map(move |own| (i, own.0)));
        let blocks = connected(n, couplings);
        let rows = dynamics.mass.iter().map(|row| row.iter().copied().collect()).collect();
        let dense = eliminate(&mut graph, rows, dynamics.forces.clone(), &vec![Unknown::Acceleration; n]).solution;
        for solution in super::solutions(&system, &dynamics, &blocks, &vec![true; n], &mut graph) {
            let own = &solution.coordinates;
            let entries = own.iter().flat_map(|&i| own.iter().map(move |&j| (i, j))).map(|(i, j)| dynamics.entry(i, j));
            let [forces, dense] = [&dynamics.forces, &dense].map(|all| own.iter().map(|&i| all[i]));
            let roots: Vec<Expr> = entries.chain(forces).chain(dense).chain(solution.accelerations).collect();
            let symbols =
                graph.reach(roots.iter().copied(), |_| true).into_iter().filter(|&own| graph.name(own).is_some());
            let symbols: Vec<Expr> = symbols.collect();
            // In the later trials, ever more masses and lengths are zero.
            for trial in 0..8 {
                let draw = |&symbol: &Expr| match graph.uses(symbol, Uses::PARAM) {
                    true => f64::from(dice.below(12) >= trial) * (0.5 + dice.unit()),
                    false => 4.0 * dice.unit() - 2.0,
                };
                let inputs: Vec<f64> = symbols.iter().map(draw).collect();
                let values = graph.evaluate(&roots, |symbol| inputs[symbols.binary_search(&symbol).unwrap()]);
                let rows: Vec<Vec<f64>> = values.chunks(own.len()).map(<[f64]>::to_vec).collect();
                let [mass @ .., forces, dense, found] = &rows[..] else { unreachable!() };
                let least = least_pivot(mass.to_vec());
                let case = || format!("seed {seed}, trial {trial}, least pivot {least:e}: {found:?}\n{text}");
                if least > 1e-6 {
                    for (row, force) in mass.iter().zip(forces) {
                        let terms = || row.iter().zip(found).map(|(entry, own)| entry * own).chain([-force]);
                        let size = 1.0 + terms().map(f64::abs).sum::<f64>();
                        assert!(terms().sum::<f64>().abs() < 1e-10 * size, "{}", case());
                    }
                    regular += 1;
                } else if least < 1e-13 {
                    singular += 1;
                    for (missed, own) in missed.iter_mut().zip([found, dense]) {
                        *missed += usize::from(!own.iter().any(|own| own.is_nan()));
                    }
                }
            }
        }
    }
    // A small pivot may blow up the rounding of a later one, so that neither method sees that it is zero.
    assert!(missed[0] <= missed[1] + 1 + singular / 1000, "{missed:?} of {singular}");
    assert!(regular > 4 * trees && singular > trees, "{regular} {singular}");
}

#[test]
fn random_trees_meet_their_equations_and_give_nan_where_singular() {
    check(0..100);
}

#[test]
#[ignore = "takes a minute"]
fn thousands_of_random_trees_do_too() {
    check(100..3000);
}
