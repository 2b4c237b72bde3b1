//! Finds the likeliest values, for noise that is normal, independent, and alike within each series.

use crate::least_squares::{Descent, Residuals, descend};
use crate::{Error, Shot};
use routh::__private::erased::{Differentiator, Quantity, Record, Rounded, Seed, When};
use routh::nalgebra::{DMatrix, DVector};

/// A fit has settled once a step would gain under this share of the squares.
const LEAST_GAIN: f64 = 1e-16;

/// The weights have settled once none changes by this share.
const WEIGHT_CHANGE: f64 = 1e-3;
const MOST_WEIGHINGS: usize = 20;

/// Each window of the measurements is this many times as long as the one before.
const GROWTH: f64 = 1.4;

/// The first has so many samples for each unknown, and at least this share of all.
const FIRST_SAMPLES: usize = 5;
const FIRST_SHARE: f64 = 0.02;

/// The measurements say nothing of a mix of the unknowns whose singular value is under this share of the largest.
const UNDETERMINED: f64 = 1e-7;

/// Nor of an unknown that changes them by under this share when it changes by its own size, or by one.
const UNFELT: f64 = 1e-11;

/// A guess gives no lead if doubling it would change the fit by under this share of what it misses by.
const FAINT: f64 = 1e-5;

/// A trial that takes this many times the steps of the guess, and the second number more, has strayed into stiff equations.
const STEP_GAIN: usize = 30;
const SPARE_STEPS: usize = 20_000;

pub struct Series {
    pub name: String,
    pub quantity: Quantity,
    /// Its standard deviation, if that is known.
    pub noise: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub t: f64,
    pub series: usize,
    pub value: f64,
}

pub struct Regression {
    pub shot: Shot,
    pub seeds: Vec<Seed>,
    pub bounds: Vec<[f64; 2]>,
    pub series: Vec<Series>,
    /// In order of time.
    pub samples: Vec<Sample>,
}

pub struct Solution {
    pub values: DVector<f64>,
    pub standard_errors: Vec<f64>,
    /// For each series, the standard deviation of what is left.
    pub scatters: Vec<f64>,
}

impl Regression {
    fn is_free(&self, unknown: usize) -> bool {
        self.bounds[unknown][0] < self.bounds[unknown][1]
    }

    fn run(&self, point: &DVector<f64>, until: f64) -> Result<Record, Error> {
        self.shot.run_by(self.seeds.iter().copied().zip(point.iter().copied()), until)
    }

    /// For the first so many samples, each over the deviation of its series.
    fn residuals(&self, point: DVector<f64>, count: usize, deviations: &[f64]) -> Result<Residuals, Error> {
        let (samples, until) = (&self.samples[..count], self.samples[count - 1].t);
        let record = self.run(&point, until)?;
        if let Some(entry) = record.stopped().filter(|_| record.end_time() < until) {
            let (name, end) = (record.name(&record.entries()[entry]), Rounded(record.end_time()));
            return Err(Error::new(format!(
                "`{name}` ends the run at t = {end}, before the measurement at t = {}",
                Rounded(until)
            )));
        }
        let (mut reader, mut values, mut jacobian) =
            (Differentiator::new(&record)?, DVector::zeros(count), DMatrix::zeros(count, point.len()));
        for (row, sample) in samples.iter().enumerate() {
            let (quantity, deviation) = (self.series[sample.series].quantity, deviations[sample.series]);
            if row == 0 || samples[row - 1].t != sample.t {
                reader.seek(When::At(sample.t))?;
            }
            values[row] = (reader.value(quantity) - sample.value) / deviation;
            for column in (0..point.len()).filter(|&own| self.is_free(own)) {
                jacobian[(row, column)] = reader.slope(quantity, column)? / deviation;
            }
        }
        Ok(Residuals { point, values, jacobian })
    }

    fn descend(
        &self,
        start: DVector<f64>,
        count: usize,
        deviations: &[f64],
        least_gain: f64,
    ) -> Result<Descent, Error> {
        descend(start, &self.bounds, least_gain, |point| self.residuals(point, count, deviations))
    }

    /// A guess that is a little off is soon out of phase with the measurements, where the squares have many false minima. So
    /// this fits the first few, and then ever more.
    fn creep(&self, mut point: DVector<f64>, deviations: &[f64]) -> DVector<f64> {
        let mut count = (FIRST_SAMPLES * point.len()).max((FIRST_SHARE * self.samples.len() as f64) as usize);
        let guess = point.clone();
        while count < self.samples.len() {
            // What the first samples say little of would wander off, so each window is also fitted from the guess.
            let ends =
                distinct(point.clone(), guess.clone()).flat_map(|start| self.descend(start, count, deviations, 1e-3));
            point = ends.min_by(by_squares).map_or(point, |own| own.best.point);
            count = (GROWTH * count as f64).ceil() as usize;
        }
        point
    }

    fn of_series<'a>(
        &'a self,
        series: usize,
        values: impl Iterator<Item = f64> + Clone + 'a,
    ) -> impl Iterator<Item = f64> + Clone + 'a {
        values.zip(&self.samples).filter(move |own| own.1.series == series).map(|own| own.0)
    }

    /// The root mean square of each series of some values, with `lost` degrees of freedom shared among them.
    fn sizes(&self, values: impl Iterator<Item = f64> + Clone, lost: usize) -> Vec<f64> {
        let left = 1.0 - lost as f64 / self.samples.len() as f64;
        let size = |series: usize| {
            let own = self.of_series(series, values.clone());
            (own.clone().map(|value| value * value).sum::<f64>() / (left * own.count() as f64)).sqrt()
        };
        (0..self.series.len()).map(size).collect()
    }

    /// A guess may hide its own effect: on a bound, as a restitution of zero does, or as a rate that is far too high does. The fit
    /// is then also begun well within, or far lower.
    fn starts(&self, guess: DVector<f64>, deviations: &[f64]) -> Vec<DVector<f64>> {
        let first = self.residuals(guess.clone(), self.samples.len(), deviations).ok();
        let within = guess.map_with_location(|j, _, own| {
            let is_faint =
                |first: &Residuals| first.jacobian.column(j).amax() * own.abs() < FAINT * first.values.amax();
            let ([lower, upper], size) = (self.bounds[j], own.abs().max(1.0));
            match () {
                () if own == lower => (own + size).min(lower.midpoint(upper)),
                () if own == upper => (own - size).max(lower.midpoint(upper)),
                () if first.as_ref().is_some_and(is_faint) => (0.01 * own).clamp(lower, upper),
                () => own,
            }
        });
        distinct(guess, within).flat_map(|own| distinct(own.clone(), self.creep(own, deviations))).collect()
    }

    pub fn solve(&mut self, start: DVector<f64>) -> Result<Solution, Error> {
        let (count, unknowns) = (self.samples.len(), (0..start.len()).filter(|&own| self.is_free(own)).count());
        if let (None, Ok(record)) = (self.shot.settings.max_steps, self.run(&start, self.samples[count - 1].t)) {
            self.shot.settings.max_steps = Some(STEP_GAIN * record.steps() + SPARE_STEPS);
        }
        let sizes: Vec<f64> = self
            .sizes(self.samples.iter().map(|own| own.value), 0)
            .into_iter()
            .map(|own| if own > 0.0 { own } else { 1.0 })
            .collect();
        let least = |series: usize| self.shot.settings.tolerance * sizes[series];
        let mut deviations: Vec<f64> =
            self.series.iter().zip(&sizes).map(|(own, &size)| own.noise.unwrap_or(0.01 * size)).collect();
        let ends =
            self.starts(start, &deviations).into_iter().map(|own| self.descend(own, count, &deviations, LEAST_GAIN));
        let better = |first: Result<Descent, Error>, second: Result<Descent, Error>| match (first, second) {
            (Ok(first), Ok(second)) if is_clearly_better(&second, &first) => Ok(second),
            (first, second) => first.or_else(|error| second.map_err(|_| error)),
        };
        let found = ends.reduce(better).expect("the guess is a start");
        let mut found = found.map_err(|error| Error::new(format!("at the start of the fit, {error}")))?;
        let mut weighings = 0;
        loop {
            let scatters = self.sizes(found.best.values.iter().copied(), if count > unknowns { unknowns } else { 0 });
            let scatters: Vec<f64> = scatters.iter().zip(&deviations).map(|(own, deviation)| own * deviation).collect();
            let next: Vec<f64> = (0..scatters.len())
                .map(|own| self.series[own].noise.unwrap_or(scatters[own].max(least(own))))
                .collect();
            if weighings == MOST_WEIGHINGS
                || next.iter().zip(&deviations).all(|(next, now)| (next / now - 1.0).abs() <= WEIGHT_CHANGE)
            {
                return self.conclude(found, &deviations, scatters);
            }
            (found, deviations) = (self.descend(found.best.point, count, &next, LEAST_GAIN)?, next);
            weighings += 1;
        }
    }

    /// The covariance is (JᵀJ)⁻¹.
    fn conclude(
        &self,
        Descent { best, has_settled }: Descent,
        deviations: &[f64],
        scatters: Vec<f64>,
    ) -> Result<Solution, Error> {
        if !has_settled {
            return Err(Error::new(format!("the fit does not settle; it has reached {:?}", best.point.as_slice())));
        }
        // Whatever an unknown does to the fit may be rounding, as that of a mass which cancels is.
        let (mut scaled, mut lengths) = (best.jacobian, Vec::new());
        let signal = self.samples.iter().fold(0.0, |most: f64, own| most.max(own.value.abs() / deviations[own.series]));
        for (mut column, value) in scaled.column_iter_mut().zip(&best.point) {
            let is_felt = column.amax() * value.abs().max(1.0) > UNFELT * signal;
            lengths.push(if is_felt { column.norm() } else { f64::INFINITY });
            column /= lengths[lengths.len() - 1];
        }
        let decomposed = scaled.svd(false, true);
        let (singular, v_t) = (decomposed.singular_values, decomposed.v_t.unwrap_or_default());
        let variance = |j: usize| {
            let part = |(own, &singular_value): (f64, &f64)| match singular_value > UNDETERMINED * singular.max() {
                true => (own / singular_value).powi(2),
                false if own.abs() > 1e-4 => f64::INFINITY,
                false => 0.0,
            };
            v_t.column(j).iter().copied().zip(&singular).map(part).sum::<f64>()
        };
        let error = |(j, length): (usize, &f64)| match () {
            () if !self.is_free(j) => 0.0,
            () if length.is_finite() => variance(j).sqrt() / length,
            () => f64::INFINITY,
        };
        Ok(Solution { standard_errors: lengths.iter().enumerate().map(error).collect(), values: best.point, scatters })
    }
}

/// Two starts, or one if they are the same.
fn distinct(first: DVector<f64>, second: DVector<f64>) -> impl Iterator<Item = DVector<f64>> {
    let second = (second != first).then_some(second);
    [first].into_iter().chain(second)
}

fn by_squares(a: &Descent, b: &Descent) -> std::cmp::Ordering {
    a.best.values.norm_squared().total_cmp(&b.best.values.norm_squared())
}

/// What the measurements leave open stays at its guess, unless another start gains more than rounding.
fn is_clearly_better(a: &Descent, b: &Descent) -> bool {
    a.best.values.norm_squared() < (1.0 - 1e-9) * b.best.values.norm_squared()
}
