//! A motion that repeats, and how nearby ones approach it.
//!
//! The unknown is the state at a time in the middle of a flight. A step of Newton's method from the event itself would
//! leave its surface a little, and so start beyond a wall or meet the event again at once.

use crate::least_squares::{Residuals, descend};
use crate::spectrum::nonzero_eigenvalues;
use crate::{Error, Shot};
use routh::__private::SlotKind;
use routh::__private::erased::{Differentiator, Quantity, Record, Rounded, Seed, Start, When, projected};
use routh::nalgebra::{Complex, DMatrix, DVector};
use routh::{Model, Simulation};

/// An orbit closes if each variable returns to within this many tolerances.
const TOLERANCES: f64 = 1e3;

/// No variable counts as smaller than this share of the largest.
const LEAST_SHARE: f64 = 1e-6;

/// A periodic motion, stable or not, with its multipliers.
///
/// A variable that nothing else depends on, such as the distance walked, need not return. Runs go by the simulation's params,
/// start and settings.
///
/// ```
/// routh::model! {
///     pub model VanDerPol {
///         coord x = 1;
///         kinetic der(x)^2 / 2;
///         force x: (1 - x^2) * der(x) - x;
///         on peak: der(x) <= 0 {}
///     }
/// }
///
/// let orbit = routh_optimize::Orbit::through(&routh::Simulation::new(&VanDerPol {}), &["peak"], 20.0)?;
/// assert!((orbit.period - 6.663286859).abs() < 1e-8);
/// assert!(orbit.multipliers[0].norm() < 1e-3);
/// # Ok::<(), routh_optimize::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit<M: Model> {
    /// The state as a cycle ends, just after its last event.
    pub state: M::State,
    /// How long a cycle takes.
    pub period: f64,
    /// The eigenvalues of the return map, by falling size. The orbit is stable if all are under 1. Those that are zero, and
    /// those of variables that need not return, are left out.
    pub multipliers: Vec<Complex<f64>>,
}

/// One cycle.
#[derive(Clone, Copy)]
enum Cycle<'a> {
    /// Each event comes within this time of the one before.
    Through(&'a [&'a str], f64),
    Lasting(f64),
}

/// A state, and its derivatives by an earlier one.
#[derive(Clone)]
struct Place {
    t: f64,
    variables: Vec<f64>,
    jacobian: DMatrix<f64>,
}

struct Search<'a> {
    shot: Shot,
    cycle: Cycle<'a>,
    /// The variables that are numbers and no inputs.
    numbers: Vec<usize>,
    /// The unknown is the state after so many events of a cycle and so much longer.
    phase: (usize, f64),
}

impl<M: Model> Orbit<M> {
    /// Searches, from the simulation's start, for a motion that returns to its state once it has met these events in turn.
    /// Each must come within the time `longest` of the one before. The model must not read the time.
    ///
    /// # Errors
    ///
    /// If a run fails or misses an event, or the search finds no orbit.
    pub fn through(simulation: &Simulation<M>, events: &[&str], longest: f64) -> Result<Self, Error> {
        if events.is_empty() {
            return Err(Error::new("an orbit needs an event to pass through"));
        }
        Self::find(simulation, Cycle::Through(events, longest), longest)
    }

    /// Searches, from the simulation's start, for a motion that returns to its state after the period of what drives it.
    ///
    /// # Errors
    ///
    /// If a run fails or stops, or the search finds no orbit.
    pub fn with_period(simulation: &Simulation<M>, period: f64) -> Result<Self, Error> {
        Self::find(simulation, Cycle::Lasting(period), period)
    }

    fn find(simulation: &Simulation<M>, cycle: Cycle<'_>, time: f64) -> Result<Self, Error> {
        if !(time > 0.0 && time.is_finite()) {
            return Err(Error::new(format!("the time of a cycle is {time}, but it must be positive and finite")));
        }
        let search = |is_early: bool| Search::new(Shot::new(simulation), cycle).solve(is_early);
        let (end, period, multipliers) = search(false).or_else(|error| search(true).map_err(|_| error))?;
        Ok(Self { state: M::read_state(end.t, &end.variables), period, multipliers })
    }
}

impl<'a> Search<'a> {
    fn new(mut shot: Shot, cycle: Cycle<'a>) -> Self {
        let table = shot.kernels.table;
        let is_number = |&i: &usize| {
            table.variables[i].kind == SlotKind::Number && table.inputs.iter().all(|own| own.variable != i)
        };
        shot.settings.keeps_path = true;
        Self { numbers: (0..table.variables.len()).filter(is_number).collect(), shot, cycle, phase: (0, 0.0) }
    }

    fn place(&self, t: f64, variables: &[f64]) -> Place {
        Place { t, variables: variables.to_vec(), jacobian: DMatrix::identity(self.numbers.len(), self.numbers.len()) }
    }

    /// Runs on for a time, or up to an event within that time.
    fn advance(&self, from: &Place, event: Option<&str>, time: f64) -> Result<(Place, Record), Error> {
        let mut shot = self.shot.clone();
        shot.start = Some((from.t, from.variables.clone()));
        shot.settings.stop_at = event.into_iter().map(String::from).collect();
        let record =
            shot.run_by(self.numbers.iter().map(|&i| (Seed::Variable(i), from.variables[i])), from.t + time)?;
        let end = Rounded(record.end_time());
        match (record.stopped().map(|entry| record.name(&record.entries()[entry])), event) {
            (Some(name), _) if Some(&*name) != event => {
                return Err(Error::new(format!("`{name}` ends the run at t = {end}")));
            }
            (None, Some(event)) => return Err(Error::new(format!("`{event}` has not come by t = {end}"))),
            _ => {}
        }
        let (mut reader, mut next) =
            (Differentiator::new(&record)?, self.place(record.end_time(), &record.end()[..from.variables.len()]));
        reader.seek(When::End)?;
        for (column, row) in (0..self.numbers.len()).flat_map(|j| (0..self.numbers.len()).map(move |i| (j, i))) {
            next.jacobian[(row, column)] = reader.slope(Quantity::Variable(self.numbers[row]), column)?;
        }
        next.jacobian *= &from.jacobian;
        Ok((next, record))
    }

    /// The runs from one event to the next, from the start of a cycle or its phase, and the place after each.
    fn legs(&self, from: &Place, first: usize) -> Result<Vec<(Place, Record)>, Error> {
        let Cycle::Through(events, longest) = self.cycle else { return Ok(Vec::new()) };
        let mut legs: Vec<(Place, Record)> = Vec::new();
        for event in events.iter().cycle().skip(first).take(events.len()) {
            legs.push(self.advance(legs.last().map_or(from, |leg| &leg.0), Some(event), longest)?);
        }
        Ok(legs)
    }

    /// Picks the middle of the longest flight between two events, or if there is none, of the longest stretch. An unstable
    /// motion may be lost by then, so one that `is_early` is just after the cycle begins.
    fn choose_phase(&mut self, legs: &[(Place, Record)], is_early: bool) -> Option<Place> {
        let stretches = legs.iter().enumerate().flat_map(|(leg, (_, record))| {
            let times = record.entries().iter().map(|entry| entry.time);
            let starts = [record.start_time()].into_iter().chain(times.clone());
            starts.zip(times.chain([record.end_time()])).map(move |(a, b)| (leg, a, b - a, record))
        });
        let merit =
            |&(_, start, length, record): &(usize, f64, f64, &Record)| match record.is_held_at(start + 0.5 * length) {
                true => 1e-3 * length,
                false => length,
            };
        let mut stretches = stretches.filter(|own| own.2 > 0.0);
        let (leg, start, length, record) =
            if is_early { stretches.next() } else { stretches.max_by(|a, b| merit(a).total_cmp(&merit(b))) }?;
        let t = start + length * if is_early { 0.02 } else { 0.5 };
        let mut values = vec![0.0; record.width()];
        record.write_at(t, &mut values)?;
        self.phase = (leg, t - record.start_time());
        Some(self.place(t, &values[..record.table().variables.len()]))
    }

    /// A start within the first cycle, and the size that each variable has in it.
    fn begin(&mut self, is_early: bool) -> Result<(Place, Vec<f64>), Error> {
        let first = self.shot.run_by([].into_iter(), self.shot.start.as_ref().map_or(0.0, |start| start.0))?;
        let start = self.place(first.start_time(), &first.end()[..first.table().variables.len()]);
        let legs = match self.cycle {
            Cycle::Lasting(period) => vec![self.advance(&start, None, period)?],
            Cycle::Through(..) => {
                // The guess may be anywhere in a cycle, so the phase is taken from the next, if that gets round.
                let legs = self.legs(&start, 0)?;
                self.legs(&legs[legs.len() - 1].0, 0).unwrap_or(legs)
            }
        };
        let (mut sizes, mut values) = (vec![0.0f64; self.numbers.len()], vec![0.0; first.width()]);
        for (_, record) in &legs {
            for t in record.sample_times((record.end_time() - record.start_time()) / 16.0).take(17) {
                record.write_at(t, &mut values);
                sizes.iter_mut().zip(&self.numbers).for_each(|(size, &i)| *size = size.max(values[i].abs()));
            }
        }
        let least = sizes.iter().fold(0.0, |least: f64, size| least.max(LEAST_SHARE * size));
        sizes.iter_mut().for_each(|size| *size = if least > 0.0 { size.max(least) } else { 1.0 });
        let place = self.choose_phase(&legs, is_early).ok_or_else(|| Error::new("a cycle takes no time"))?;
        Ok((place, sizes))
    }

    /// One cycle from the phase: the place that it returns to, and that at which a cycle ends.
    fn go_round(&self, from: &Place) -> Result<[Place; 2], Error> {
        let (first, delay) = self.phase;
        let (last, end) = match self.cycle {
            Cycle::Lasting(period) => {
                let end = self.advance(from, None, period - delay)?.0;
                (end.clone(), end)
            }
            Cycle::Through(events, _) => {
                let legs = self.legs(from, first)?;
                (legs[legs.len() - 1].0.clone(), legs[events.len() - 1 - first].0.clone())
            }
        };
        Ok([self.advance(&last, None, delay)?.0, end])
    }

    /// The places among the numbers of those that have to return: all but those that only add up, or never change.
    fn returning(&self, jacobian: &DMatrix<f64>, sizes: &[f64]) -> Vec<usize> {
        let (mut kept, table): (Vec<usize>, _) = ((0..sizes.len()).collect(), self.shot.kernels.table);
        let error = TOLERANCES * self.shot.settings.tolerance;
        let is_identity =
            |i: usize, j: usize| (jacobian[(i, j)] * sizes[j] / sizes[i] - f64::from(i == j)).abs() <= error;
        let is_idle = |kept: &[usize], own: usize| {
            let is_constant = self.numbers[own] >= table.moving && (0..sizes.len()).all(|j| is_identity(own, j));
            let is_velocity = (table.coordinates..2 * table.coordinates).contains(&self.numbers[own]);
            is_constant || (!is_velocity && kept.iter().all(|&i| is_identity(i, own)))
        };
        while let Some(place) = kept.iter().position(|&own| is_idle(&kept, own)) {
            kept.remove(place);
        }
        kept
    }

    fn solve(mut self, is_early: bool) -> Result<(Place, f64, Vec<Complex<f64>>), Error> {
        let unusable = |error: Error| Error::new(format!("no cycle can be run from the start: {error}"));
        let (first, sizes) = self.begin(is_early).map_err(unusable)?;
        let kept = self.returning(&self.go_round(&first).map_err(unusable)?[0].jacobian, &sizes);
        let (variable, count) = (|k: usize| self.numbers[kept[k]], kept.len());
        let from = |point: &DVector<f64>| {
            let mut variables = first.variables.clone();
            (0..count).for_each(|k| variables[variable(k)] = point[k]);
            let Shot { kernels, params, .. } = &self.shot;
            self.place(first.t, &projected(&Start { kernels: *kernels, params, t: first.t, variables: &variables }))
        };
        let found = descend(DVector::from_fn(count, |k, _| first.variables[variable(k)]), &[], 1e-6, |point| {
            let start = from(&point);
            let [back, _] = self.go_round(&start)?;
            let miss = |k: usize| (back.variables[variable(k)] - start.variables[variable(k)]) / sizes[kept[k]];
            let is_closed = (0..count).all(|k| miss(k).abs() <= 0.1 * self.shot.settings.tolerance);
            Ok(Residuals {
                point: DVector::from_fn(count, |k, _| start.variables[variable(k)]),
                values: DVector::from_fn(count, |k, _| if is_closed { 0.0 } else { miss(k) }),
                jacobian: DMatrix::from_fn(count, count, |i, j| {
                    (back.jacobian[(kept[i], kept[j])] - f64::from(i == j)) / sizes[kept[i]]
                }),
            })
        })?;
        let (start, table, error) =
            (from(&found.best.point), self.shot.kernels.table, (TOLERANCES * self.shot.settings.tolerance).min(1e-3));
        let [back, end] = self.go_round(&start)?;
        let missed = (0..count).filter(|&k| found.best.values[k].abs() > error).map(variable);
        let changed = (0..start.variables.len())
            .filter(|&i| table.variables[i].kind != SlotKind::Number && start.variables[i] != back.variables[i]);
        if let Some(i) = missed.chain(changed).next() {
            let [name, from, to] = [
                table.variables[i].name.into(),
                Rounded(start.variables[i]).to_string(),
                Rounded(back.variables[i]).to_string(),
            ];
            return Err(Error::new(format!(
                "no orbit was found from the start; at best a cycle takes `{name}` from {from} to {to}"
            )));
        }
        let map =
            DMatrix::from_fn(count, count, |i, j| back.jacobian[(kept[i], kept[j])] * sizes[kept[j]] / sizes[kept[i]]);
        let mut multipliers = nonzero_eigenvalues(map, &DMatrix::identity(count, count), 0.1 * error)?;
        multipliers.sort_by(|a, b| b.norm().total_cmp(&a.norm()).then(b.im.total_cmp(&a.im)));
        Ok((end, back.t - start.t, multipliers))
    }
}
