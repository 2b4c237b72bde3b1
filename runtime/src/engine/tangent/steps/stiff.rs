//! A step by the Radau IIA method. The values are the run's own, so the equations of the slopes are linear.

use super::{Course, Stepper, Yardstick};
use crate::engine::integrator::radau::{
    Complex, EIGENVALUES, FROM_MODES, INTO_MODES, Jacobian, MODES, NODES, Resolvent, STAGES, WEIGHTS,
};
use crate::engine::tangent::point::{At, Constants, Slopes};
use crate::scalar::{Jet, SLOPES, Scalar};
use alloc::{vec, vec::Vec};

/// The iteration ends once its changes are this share of what is allowed, and fails after so many rounds.
const SETTLED: f64 = 0.02;
const MOST_ROUNDS: usize = 20;

/// The largest error of the polynomial is about this share of the damped defect.
const DEFECT_SHARE: f64 = 0.18;

#[derive(Clone)]
pub struct Collocation {
    jacobian: Jacobian,
    resolvents: [Resolvent; MODES],
    /// For each stage, the variables and their rates.
    stages: [Vec<Jet>; STAGES],
    rates: [Vec<Jet>; STAGES],
    modes: [Vec<Complex>; MODES],
    values: Vec<f64>,
}

impl Stepper {
    pub(super) fn by_collocation(&mut self, course: &mut Course<'_>, at: At<'_>, length: f64, goal: &Yardstick) {
        let (table, moving) = (course.mechanics.table, at.y.len());
        let work = self.collocation.get_or_insert_with(|| Collocation {
            jacobian: Jacobian::new(None, moving),
            resolvents: Default::default(),
            stages: core::array::from_fn(|_| vec![Jet::ZERO; moving]),
            rates: core::array::from_fn(|_| vec![Jet::ZERO; table.flow_length()]),
            modes: core::array::from_fn(|_| vec![Complex::ZERO; moving]),
            values: vec![0.0; moving],
        });
        let time = |stage: usize| Jet::constant(at.t.value + NODES[stage] * length);
        for (stage, y) in work.stages.iter_mut().enumerate() {
            (course.path)(time(stage).value, &mut work.values);
            (0..moving).for_each(|i| y[i] = Jet { value: work.values[i], ..at.y[i] });
        }
        work.differentiate(course, At { t: time(STAGES / 2), ..at });
        for (resolvent, eigenvalue) in work.resolvents.iter_mut().zip(EIGENVALUES) {
            resolvent.factor(&work.jacobian, table.coordinates, eigenvalue * length);
        }
        let sizes: Vec<f64> = work.values.iter().map(|value| value.abs()).collect();
        let mut change = f64::INFINITY;
        for _ in 0..MOST_ROUNDS {
            for (stage, (y, rates)) in work.stages.iter().zip(&mut work.rates).enumerate() {
                course.mechanics.flow(course.regime, At { t: time(stage), y, ..at }, rates);
            }
            work.correct(at.y, length, &mut self.errors);
            change = goal.judge(&work.stages[STAGES - 1], &self.errors, length, &sizes);
            if !(change > SETTLED) {
                break;
            }
        }
        self.end.copy_from_slice(&work.stages[STAGES - 1]);
        if change <= 1.0 {
            course.mechanics.flow(course.regime, at, &mut work.rates[0]);
            work.estimate(at.y, length, &mut self.errors);
        }
    }
}

impl Collocation {
    /// At the middle stage.
    fn differentiate(&mut self, course: &mut Course<'_>, at: At<'_>) {
        let level = |numbers: &[Jet]| numbers.iter().map(|own| Jet::constant(own.value)).collect::<Vec<_>>();
        let (mut y, held) = (level(&self.stages[STAGES / 2]), level(at.held));
        let constants = &Constants::without_slopes(course.constants);
        let (moving, entries) = (y.len(), self.jacobian.square_entries());
        for first in (0..moving).step_by(SLOPES) {
            (0..moving).for_each(|i| y[i] = Jet::new(y[i].value, |lane| f64::from(i == first + lane)));
            course.mechanics.flow(course.regime, At { t: at.t, y: &y, held: &held, constants }, &mut self.rates[0]);
            for (row, rate) in entries.chunks_exact_mut(moving).zip(&self.rates[0]) {
                row[first..].iter_mut().zip(rate.slopes).for_each(|(entry, slope)| *entry = slope);
            }
        }
    }

    /// One round of the simplified Newton method. Writes the largest change of each slope.
    fn correct(&mut self, start: &[Jet], length: f64, changes: &mut [Slopes]) {
        for lane in 0..SLOPES {
            for i in 0..start.len() {
                let defects: [f64; STAGES] = core::array::from_fn(|stage| {
                    let mean: f64 = (0..STAGES).map(|j| WEIGHTS[stage][j] * self.rates[j][i].slopes[lane]).sum();
                    start[i].slopes[lane] + length * mean - self.stages[stage][i].slopes[lane]
                });
                for (mode, weights) in self.modes.iter_mut().zip(&INTO_MODES) {
                    mode[i] = weights.iter().zip(defects).map(|(weight, defect)| weight * defect).sum();
                }
            }
            self.modes.iter_mut().zip(&self.resolvents).for_each(|(mode, own)| own.solve(&self.jacobian, mode));
            for (i, change) in changes.iter_mut().enumerate() {
                change[lane] = 0.0;
                for (stage, y) in self.stages.iter_mut().enumerate() {
                    let own: f64 = (0..MODES).map(|mode| (FROM_MODES[mode][stage] * self.modes[mode][i]).re).sum();
                    (y[i].slopes[lane], change[lane]) = (y[i].slopes[lane] + own, change[lane].max(own.abs()));
                }
            }
        }
    }

    /// From the defect of the stages' polynomial at the start, damped as the stiff motion damps it (Hairer and Wanner).
    fn estimate(&mut self, start: &[Jet], length: f64, errors: &mut [Slopes]) {
        let first_slopes: [f64; STAGES] = core::array::from_fn(|stage| {
            let others = (0..STAGES).filter(|&j| j != stage);
            others.map(|j| NODES[j] / (NODES[j] - NODES[stage])).product::<f64>() / NODES[stage]
        });
        for lane in 0..SLOPES {
            for (i, defect) in self.modes[0].iter_mut().enumerate() {
                let rises = self.stages.iter().map(|y| y[i].slopes[lane] - start[i].slopes[lane]);
                let slope: f64 = rises.zip(first_slopes).map(|(rise, weight)| weight * rise).sum();
                *defect = (DEFECT_SHARE * EIGENVALUES[0].re * (length * self.rates[0][i].slopes[lane] - slope)).into();
            }
            self.resolvents[0].solve(&self.jacobian, &mut self.modes[0]);
            errors.iter_mut().zip(&self.modes[0]).for_each(|(error, own)| error[lane] = own.re);
        }
    }
}
