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

/// A multiple root is neared ever more slowly, and another coordinate may matter where a descent ends. So it is begun afresh.
const MOST_DESCENTS: usize = 5;

/// If the guess gives no lead, the motion from it may. It is tried at these times, and is cut off after so many steps.
const FIRST_TIME: f64 = 1e-4;
const DOUBLINGS: i32 = 24;
const MOST_STEPS: usize = 5_000;

/// A sum is tried for a total at points that are about these shares of their sizes from the guess.
const STRIDES: [f64; 3] = [0.1, 0.4, 0.9];

/// The Jacobian is good to this share of its size.
const ROUNDING: f64 = 1e-13;

/// A state in which nothing changes, with the eigenvalues of the motion about it.
///
/// A coordinate that no rate depends on may go on changing, so steady rolling counts as one too. The time, inputs, modes and
/// states that do not flow stay as given, and so does a sum of states that never changes, such as a
/// population. Like the model's own `rates`, it knows nothing of lasting contact or sliding.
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
    /// One for each way to move that keeps the constraints, by falling real part. Those that are zero are exactly so, and so is
    /// the real part of a swing that nothing damps.
    pub eigenvalues: Vec<Complex<f64>>,
}

/// A model with its type erased.
#[derive(Clone, Copy)]
struct Field<'a> {
    guess: Start<'a>,
    /// The rates, their Jacobian and the projection onto the constraints, at some variables.
    jacobians: &'a dyn Fn(&[f64]) -> [Vec<f64>; 3],
    /// The weights of sums of the moving variables that keep their values of the guess.
    totals: &'a [DVector<f64>],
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
            totals: &[],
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

    /// Whether moving a coordinate changes neither another variable nor any rate: there, nearby, or far along it.
    fn is_cyclic(&self, here: &Linear, coordinate: usize) -> bool {
        let (n, own) = (here.rates.len(), here.variables[coordinate]);
        let is_level = |there: &Linear| {
            let is_free = there.projection[(coordinate, coordinate)] > 1.0 - 1e-9;
            is_free && there.a.row_iter().all(|row| row[coordinate].abs() <= 1e3 * ROUNDING * row.amax())
        };
        let nearby = |i: usize| here.variables[i] + 0.01 * (2.0 + i as f64).ln() * here.variables[i].abs().max(0.1);
        let is_alike = |place: f64| {
            let mut moving = here.variables[..n].to_vec();
            moving[coordinate] = place;
            let there = self.linearize(&moving);
            is_level(&there) && (there.rates - &here.rates).amax() <= 1e-9 * (here.rates.amax() + here.a.amax())
        };
        is_level(here)
            && is_level(&self.linearize(&(0..n).map(nearby).collect::<Vec<_>>()))
            && [0.0, -1.3 * own - 0.7, 2.9 * own + 1.1, -37.0, 41.0].into_iter().all(is_alike)
    }

    /// The variables whose rates must be zero.
    fn steady(&self, here: &Linear) -> Vec<usize> {
        let coordinates = self.guess.kernels.table.coordinates;
        (0..here.rates.len()).filter(|&i| i >= coordinates || !self.is_cyclic(here, i)).collect()
    }

    /// The sums of flowing states that never change, such as a population or the atoms of a reaction. Their weights cancel the
    /// rates and the Jacobian at several points about the guess.
    fn find_totals(&self) -> Vec<DVector<f64>> {
        let table = self.guess.kernels.table;
        let (first, n, guess) = (2 * table.coordinates, table.moving, &self.guess.variables[..table.moving]);
        let largest = Some(guess.iter().fold(0.0, |most: f64, own| most.max(own.abs()))).filter(|&own| own > 0.0);
        let mut columns = Vec::new();
        for stride in STRIDES.into_iter().filter(|_| n > first) {
            let size = |i: usize| if guess[i] == 0.0 { largest.unwrap_or(1.0) } else { guess[i].abs() };
            let point: Vec<f64> = (0..n).map(|i| guess[i] + stride * (2.0 + i as f64).ln().sin() * size(i)).collect();
            let there = self.linearize(&point);
            let all = there.a.column_iter().map(|own| own.into_owned()).chain([there.rates.clone()]);
            columns.extend(all.map(|own| own.rows(first, n - first) / own.rows(first, n - first).norm()));
        }
        // A column of zeros or of what is not finite says nothing.
        columns.retain(|own| own.iter().all(|entry| entry.is_finite()));
        if n == first || columns.len() < n - first {
            return Vec::new();
        }
        let changes = DMatrix::from_columns(&columns);
        let scales =
            DVector::from_fn(n - first, |i, _| changes.row(i).norm()).map(|own| if own > 0.0 { own } else { 1.0 });
        let decomposed = changes.map_with_location(|i, _, entry| entry / scales[i]).svd(true, false);
        let Some(u) = decomposed.u else { return Vec::new() };
        let cancelling = (0..n - first).filter(|&k| decomposed.singular_values[k] <= ROUNDING);
        cancelling.map(|k| u.column(k).component_div(&scales).normalize().insert_rows(0, first, 0.0)).collect()
    }

    fn descend(&self, first: &Linear) -> Result<Linear, Error> {
        let (n, steady) = (first.rates.len(), self.steady(first));
        let weights: Vec<f64> =
            first.a.row_iter().map(|row| Some(1.0 / row.amax()).filter(|own| own.is_finite()).unwrap_or(1.0)).collect();
        let found = descend(DVector::from_column_slice(&first.variables[..n]), &[], 1e-12, |point| {
            // After the rates come the totals, and then rows that keep a step along the constraints.
            let own = self.linearize(point.as_slice());
            let (along, point) = (&own.a * &own.projection, DVector::from_column_slice(&own.variables[..n]));
            let change = &point - DVector::from_column_slice(&self.guess.variables[..n]);
            let rates = steady.iter().map(|&i| (weights[i] * own.rates[i], weights[i] * along.row(i)));
            let totals = self.totals.iter().map(|total| (total.dot(&change), total.transpose()));
            let across = DMatrix::identity(n, n) - &own.projection;
            let (values, rows): (Vec<_>, Vec<_>) =
                rates.chain(totals).chain(across.row_iter().map(|row| (0.0, row.into_owned()))).unzip();
            let jacobian = DMatrix::from_fn(rows.len(), n, |i, j| rows[i][j]);
            Ok(Residuals { point, values: values.into(), jacobian })
        });
        Ok(self.linearize(found.map_err(|error| Error::new(format!("at the guess {error}")))?.best.point.as_slice()))
    }

    /// The size of each row. A solve with the mass matrix leaves the rounding of the largest acceleration in all.
    fn row_sizes(&self, own: impl Fn(usize) -> f64) -> DVector<f64> {
        let table = self.guess.kernels.table;
        let accelerations = table.coordinates..2 * table.coordinates;
        let shared = SHARED * accelerations.clone().map(&own).fold(0.0, f64::max);
        DVector::from_fn(table.moving, |i, _| own(i).max(if accelerations.contains(&i) { shared } else { 0.0 }))
    }

    /// The variable that is furthest from rest, unless all are at rest.
    fn restless(&self, here: &Linear) -> Option<usize> {
        let size = |j: usize| here.variables[j].abs().max(self.guess.variables[j].abs()).max(LEAST_SIZE);
        let terms =
            self.row_sizes(|i| (0..here.rates.len()).map(|j| here.a[(i, j)].abs() * size(j)).fold(0.0, f64::max));
        let excess = |&i: &usize| here.rates[i].abs() / terms[i];
        let restless = self.steady(here).into_iter().filter(|i| here.rates[*i] != 0.0 && !(excess(i) <= SETTLED));
        restless.max_by(|a, b| excess(a).total_cmp(&excess(b)))
    }

    fn search(&self, moving: &[f64]) -> Result<Linear, Error> {
        let (mut here, mut i) = (self.linearize(moving), 0);
        for _ in 0..MOST_DESCENTS {
            here = self.descend(&here)?;
            let Some(restless) = self.restless(&here) else { return Ok(here) };
            i = restless;
        }
        let (slots, change) = (self.guess.kernels.table.variables, |&j: &usize| (here.variables[j] - moving[j]).abs());
        let furthest = (0..moving.len()).max_by(|a, b| change(a).total_cmp(&change(b))).unwrap_or(i);
        Err(Error::new(format!(
            "no equilibrium was found near the guess; the search ends where `{}` is {}, and the rate of `{}` is {}",
            slots[furthest].name,
            Rounded(here.variables[furthest]),
            slots[i].name,
            Rounded(here.rates[i])
        )))
    }

    fn search_along_the_motion(&self) -> Option<Linear> {
        let (t, settings) = (
            self.guess.t,
            Settings {
                max_steps: Some(MOST_STEPS),
                max_events: Some(MOST_STEPS),
                tolerance: 1e-6,
                ..Settings::default()
            },
        );
        let record = simulate(&self.guess, t + FIRST_TIME * 2f64.powi(DOUBLINGS), &settings).record;
        let mut values = vec![0.0; record.width()];
        (0..=DOUBLINGS).find_map(|k| {
            record.write_at(t + FIRST_TIME * 2f64.powi(k), &mut values)?;
            self.search(&values[..self.guess.kernels.table.moving]).ok()
        })
    }

    fn find(&self) -> Result<Linear, Error> {
        let found = self.search(&self.guess.variables[..self.guess.kernels.table.moving]);
        found.or_else(|error| self.search_along_the_motion().ok_or(error))
    }

    fn solve(&self) -> Result<(Vec<f64>, Vec<Complex<f64>>), Error> {
        // A sum may be constant only about the guess, as where a rate is saturated.
        let totals = self.find_totals();
        let keeping = (!totals.is_empty()).then(|| Field { totals: &totals, ..*self }.find().ok()).flatten();
        let last = keeping.map_or_else(|| self.find(), Ok)?;
        let outcome = simulate(&Start { variables: &last.variables, ..self.guess }, self.guess.t, &Settings::default());
        if let Some(complaint) = outcome.complaint().filter(|_| outcome.refused) {
            return Err(Error::new(format!("at the equilibrium that was found, {complaint}")));
        }
        let n = last.rates.len();
        let is_constrained = last.projection.trace() < n as f64 - 0.5;
        let basis = if is_constrained { row_space(&last.projection, 0.5) } else { DMatrix::identity(n, n) };
        let errors = |a: &DMatrix<f64>| match is_constrained {
            true => DVector::from_element(a.nrows(), 10.0 * ROUNDING * a.amax()),
            false => 10.0 * ROUNDING * self.row_sizes(|i| a.row(i).amax()),
        };
        let mut eigenvalues = nonzero_eigenvalues(last.a, &basis, errors)?;
        // The sign of rounding must not make a swing that nothing damps look unstable.
        eigenvalues.iter_mut().filter(|own| own.re.abs() <= ROUNDING * own.im.abs()).for_each(|own| own.re = 0.0);
        eigenvalues.resize(basis.ncols(), Complex::ZERO);
        eigenvalues.sort_by(|a, b| b.re.total_cmp(&a.re).then(b.im.total_cmp(&a.im)));
        Ok((last.variables, eigenvalues))
    }
}
