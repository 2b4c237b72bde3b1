//! A state that stays as it is, and how the motion leaves it.

use crate::Error;
use crate::least_squares::{Residuals, descend};
use crate::spectrum::{nonzero_eigenvalues, row_space};
use routh::__private::erased::{Kernels, Rounded, Settings, Start, projected, simulate};
use routh::__private::{Buffer, direct};
use routh::Model;
use routh::nalgebra::{Complex, DMatrix, DVector};

/// A rate is zero if it is under this share of its terms, in which no variable counts as smaller than the second number.
const SETTLED: f64 = 1e-10;
const LEAST_SIZE: f64 = 1e-3;
const SHARED: f64 = 0.01;

/// The Jacobian is good to this share of its size.
const ROUNDING: f64 = 1e-13;

/// A state in which nothing changes, with the eigenvalues of the motion about it.
///
/// A coordinate that no rate depends on may go on changing, so steady rolling counts as one too. Inputs, modes and states
/// that do not flow stay as given. Like the model's own `rates`, it knows nothing of lasting contact or sliding.
///
/// ```
/// routh::model! {
///     pub model Pendulum {
///         coord angle = 3;
///         kinetic der(angle)^2 / 2;
///         potential -9 * cos(angle);
///     }
/// }
///
/// let upright = routh_optimize::Equilibrium::near(&Pendulum {}, &Pendulum {}.start())?;
/// assert!((upright.state.angle - std::f64::consts::PI).abs() < 1e-12);
/// assert!((upright.eigenvalues[0].re - 3.0).abs() < 1e-12);
/// # Ok::<(), routh_optimize::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Equilibrium<M: Model> {
    /// Where it is.
    pub state: M::State,
    /// One for each way to move that keeps the constraints, by falling real part. Those that are zero are exactly so.
    pub eigenvalues: Vec<Complex<f64>>,
}

/// A model with its type erased.
struct Field<'a> {
    guess: Start<'a>,
    /// The rates, their Jacobian and the projection onto the constraints, at some variables.
    jacobians: &'a dyn Fn(&[f64]) -> [Vec<f64>; 3],
}

struct Linear {
    variables: Vec<f64>,
    rates: DVector<f64>,
    a: DMatrix<f64>,
    projection: DMatrix<f64>,
}

impl<M: Model> Equilibrium<M> {
    /// Searches from a guess.
    ///
    /// # Errors
    ///
    /// If the search finds none, or a run would refuse to start from the one that it finds.
    pub fn near(model: &M, guess: &M::State) -> Result<Self, Error> {
        let (prepared, mut params, mut variables) =
            (direct::prepare(model), M::ParamBuffer::ZERO, M::VariableBuffer::ZERO);
        M::write_params(model, params.as_mut());
        let t = M::write_state(guess, variables.as_mut());
        let variables = &variables.as_ref()[..M::TABLE.variables.len()];
        let field = Field {
            guess: Start { kernels: Kernels::of::<M>(), params: params.as_ref(), t, variables },
            jacobians: &|variables| direct::jacobians::<M>(&prepared, &M::read_state(t, variables)),
        };
        let (variables, eigenvalues) = field.solve()?;
        Ok(Self { state: M::read_state(t, &variables), eigenvalues })
    }
}

impl Field<'_> {
    /// At the nearest point that keeps the constraints.
    fn linearize(&self, moving: &[f64]) -> Linear {
        let (n, variables) = (moving.len(), [moving, &self.guess.variables[moving.len()..]].concat());
        let variables = projected(&Start { variables: &variables, ..self.guess });
        let [rates, a, projection] = (self.jacobians)(&variables);
        let [a, projection] = [a, projection].map(|entries| DMatrix::from_vec(n, n, entries));
        Linear { variables, rates: rates.into(), a, projection }
    }

    /// Whether moving a coordinate changes neither another variable nor any rate, there or at a point nearby.
    fn is_cyclic(&self, first: &Linear, coordinate: usize) -> bool {
        let n = first.rates.len();
        let nearby: Vec<f64> = (0..n)
            .map(|i| first.variables[i] + 0.01 * (2.0 + i as f64).ln() * first.variables[i].abs().max(0.1))
            .collect();
        [first, &self.linearize(&nearby)].into_iter().all(|own| {
            let is_free = own.projection[(coordinate, coordinate)] > 1.0 - 1e-9;
            is_free && own.a.row_iter().all(|row| row[coordinate].abs() <= 1e3 * ROUNDING * row.amax())
        })
    }

    fn solve(&self) -> Result<(Vec<f64>, Vec<Complex<f64>>), Error> {
        let table = self.guess.kernels.table;
        let (n, first) = (table.moving, self.linearize(&self.guess.variables[..table.moving]));
        let steady: Vec<usize> = (0..n).filter(|&i| i >= table.coordinates || !self.is_cyclic(&first, i)).collect();
        let weights: Vec<f64> =
            first.a.row_iter().map(|row| Some(1.0 / row.amax()).filter(|own| own.is_finite()).unwrap_or(1.0)).collect();
        let found = descend(DVector::from_column_slice(&first.variables[..n]), &[], 1e-12, |point| {
            // The last rows keep a step along the constraints.
            let own = self.linearize(point.as_slice());
            let (along, rows) = (&own.a * &own.projection, steady.len() + n);
            Ok(Residuals {
                point: DVector::from_column_slice(&own.variables[..n]),
                values: DVector::from_fn(rows, |row, _| steady.get(row).map_or(0.0, |&i| weights[i] * own.rates[i])),
                jacobian: DMatrix::from_fn(rows, n, |row, j| match (steady.get(row), row.wrapping_sub(steady.len())) {
                    (Some(&i), _) => weights[i] * along[(i, j)],
                    (None, i) => f64::from(i == j) - own.projection[(i, j)],
                }),
            })
        });
        let last =
            self.linearize(found.map_err(|error| Error::new(format!("at the guess {error}")))?.best.point.as_slice());
        let size = |j: usize| last.variables[j].abs().max(first.variables[j].abs()).max(LEAST_SIZE);
        let terms = |i: usize| (0..n).map(|j| last.a[(i, j)].abs() * size(j)).fold(0.0, f64::max);
        let accelerations = table.coordinates..2 * table.coordinates;
        // A solve with the mass matrix leaves the rounding of the largest acceleration in all.
        let shared = SHARED * accelerations.clone().map(terms).fold(0.0, f64::max);
        let excess =
            |&i: &usize| last.rates[i].abs() / terms(i).max(if accelerations.contains(&i) { shared } else { 0.0 });
        if let Some(&i) = steady
            .iter()
            .filter(|i| last.rates[**i] != 0.0 && !(excess(i) <= SETTLED))
            .max_by(|a, b| excess(a).total_cmp(&excess(b)))
        {
            let (name, rate) = (table.variables[i].name, Rounded(last.rates[i]));
            return Err(Error::new(format!(
                "no equilibrium was found near the guess; at best the rate of `{name}` is {rate}"
            )));
        }
        let outcome = simulate(&Start { variables: &last.variables, ..self.guess }, self.guess.t, &Settings::default());
        if let Some(complaint) = outcome.complaint().filter(|_| outcome.refused) {
            return Err(Error::new(format!("at the equilibrium that was found, {complaint}")));
        }
        let basis = row_space(&last.projection, 0.5);
        let mut eigenvalues = nonzero_eigenvalues(last.a, &basis, 10.0 * ROUNDING)?;
        eigenvalues.resize(basis.ncols(), Complex::ZERO);
        eigenvalues.sort_by(|a, b| b.re.total_cmp(&a.re).then(b.im.total_cmp(&a.im)));
        Ok((last.variables, eigenvalues))
    }
}
