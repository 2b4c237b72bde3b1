//! W1: one evaluation of a chain's accelerations.

use crate::chains::{Chain2, Chain5, Chain10, G};
use crate::timing::{print_row, race};
use std::array::from_fn;
use std::hint::black_box;

const STATES: usize = 64;
const ROUNDS: usize = 20;

/// A loop over the links that is written out, so that the loops within it have constant bounds and unroll too.
macro_rules! each_link {
    ($link:ident in [$($index:literal)*] $body:block) => {$(
        if let Some($link) = (0..N).nth($index) $body
    )*};
    ($link:ident upward $body:block) => { each_link!($link in [0 1 2 3 4 5 6 7 8 9] $body) };
    ($link:ident downward $body:block) => { each_link!($link in [9 8 7 6 5 4 3 2 1 0] $body) };
}

/// What an expert would write: the closed-form mass matrix in the unknowns lᵢq̈ᵢ, and a dense LDLᵀ.
#[inline(never)]
fn by_hand<const N: usize>(m: &[f64; N], l: &[f64; N], q: &[f64; N], v: &[f64; N]) -> [f64; N] {
    let (mut trig, mut whirl, mut matrix, mut force, mut hanging) =
        ([(0.0, 0.0); N], [0.0; N], [[0.0; N]; N], [0.0; N], 0.0);
    each_link!(i downward {
        hanging += m[i];
        (trig[i], whirl[i]) = (q[i].sin_cos(), l[i] * v[i] * v[i]);
        (matrix[i][i], force[i]) = (hanging, -G * hanging * trig[i].0);
    });
    each_link!(i upward {
        let (sin, cos) = (matrix[i][i] * trig[i].0, matrix[i][i] * trig[i].1);
        for j in 0..i {
            let across = sin * trig[j].1 - cos * trig[j].0;
            matrix[i][j] = cos * trig[j].1 + sin * trig[j].0;
            force[i] -= across * whirl[j];
            force[j] += across * whirl[i];
        }
    });
    each_link!(k downward {
        let (row, inverse) = (matrix[k], 1.0 / matrix[k][k]);
        each_link!(i upward {
            if i < k {
                matrix[k][i] = row[i] * inverse;
                force[i] -= matrix[k][i] * force[k];
                for j in 0..i + 1 {
                    matrix[i][j] -= matrix[k][i] * row[j];
                }
            }
        });
        force[k] *= inverse;
    });
    each_link!(k upward {
        for i in 0..k {
            force[k] -= matrix[k][i] * force[i];
        }
    });
    from_fn(|i| force[i] / l[i])
}

/// Independent calls, on each state in turn.
fn sweep<S, A>(states: &[S], evaluate: impl Fn(&S) -> A) -> impl FnMut() {
    move || (0..ROUNDS).for_each(|_| states.iter().for_each(|state| _ = black_box(&evaluate(black_box(state)))))
}

pub fn report() {
    macro_rules! compare {
        ($($chain:ident),*) => {$(
            let model = $chain::default();
            let (prepared, mut states) = (model.prepare(), [model.start(); STATES]);
            for (k, s) in states.iter_mut().enumerate() {
                s.q = from_fn(|i| 2.0 * (1.0 + 1.7 * k as f64 + 2.3 * i as f64).sin());
                s.der.q = from_fn(|i| 2.0 * (2.0 + 0.9 * k as f64 + 1.3 * i as f64).cos());
                let expected = by_hand(&model.m, &model.l, &s.q, &s.der.q).into();
                routh::approx::assert_relative_eq!(prepared.accelerations(s), expected, epsilon = 1e-10);
            }
            let [with_prepare, without, peer] = race([
                &mut sweep(&states, |s| black_box(&prepared).accelerations(s)),
                &mut sweep(&states, |s| black_box(&model).accelerations(s)),
                &mut sweep(&states, |s| by_hand(black_box(&model.m), black_box(&model.l), &s.q, &s.der.q)),
            ])
            .map(|time| time / (STATES * ROUNDS) as f64);
            print_row(&format!("W1, N = {}", model.m.len()), "dense LDLᵀ by hand", [with_prepare, peer]);
            print_row(&format!("W1, N = {}, without `prepare`", model.m.len()), "dense LDLᵀ by hand", [without, peer]);
        )*};
    }
    compare!(Chain2, Chain5, Chain10);
}
