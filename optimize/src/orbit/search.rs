//! Solves for the state that a cycle returns to, and checks that it is an orbit.

use super::cycle::{Cycle, Leg, Phase, Place, Route, end};
use super::symmetry::Returning;
use crate::Error;
use crate::least_squares::{Residuals, descend};
use crate::spectrum::nonzero_eigenvalues;
use routh::__private::SlotKind;
use routh::__private::erased::{Rounded, Start, projected};
use routh::nalgebra::{Complex, DMatrix, DVector};
use std::f64::consts::TAU;

/// An orbit closes if each variable returns to within this many tolerances.
const TOLERANCES: f64 = 1e3;

/// No variable counts as smaller than this share of the largest.
const LEAST_SHARE: f64 = 1e-6;

/// A motion that swings by under this share of its size has to close that much more exactly.
const SLIGHT: f64 = 0.01;

/// The rounding of the derivative of a variable by itself, and of that by another.
const OWN_ROUNDING: f64 = 1e-12;
const CROSS_ROUNDING: f64 = 1e-9;

/// A shift is tried as a symmetry at this share of the sizes, if the return changes it by under so many tolerances.
const TRIAL_SHIFT: f64 = 0.37;
const NEUTRAL_TOLERANCES: f64 = 10.0;

/// Newton's method may head for a state of rest while the motion heads for a cycle. So a search that fails is made again after
/// each of these numbers of further cycles.
const WAITS: [usize; 4] = [3, 12, 48, 192];

pub struct Found {
    pub end: Place,
    pub period: f64,
    pub multipliers: Vec<Complex<f64>>,
}

struct Search<'a> {
    cycle: &'a Cycle<'a>,
    phase: Phase,
    first: Place,
    /// The size that each number has in the first cycle.
    sizes: Vec<f64>,
    returning: Returning,
    error: f64,
}

pub fn unusable(error: Error) -> Error {
    Error::new(format!("no cycle can be run from the start: {error}"))
}

fn none(reason: String) -> Error {
    Error::new(format!("no orbit was found from the start; {reason}"))
}

pub fn find(cycle: &Cycle<'_>, start: Place) -> Result<Found, Error> {
    let mut legs = cycle.legs(&start, 0).map_err(unusable)?;
    let mut hint = String::new();
    if matches!(cycle.route, Route::Through(..)) {
        // The guess may be anywhere in a cycle, so the phase is taken from the next, if that gets round.
        let once = cycle.after(&legs);
        legs = cycle.legs(&once, 0).unwrap_or(legs);
        hint = winding(cycle, &once, &cycle.after(&legs)).unwrap_or_default();
    }
    let search = |legs: &[Leg], is_early: bool| Search::new(cycle, legs, is_early)?.solve();
    search(&legs, false).or_else(|error| search(&legs, true).map_err(|_| error)).or_else(|error| {
        let error = Error::new(format!("{error}{hint}"));
        for wait in WAITS {
            for _ in 0..wait {
                legs = cycle.legs(&cycle.after(&legs), 0).map_err(|_| error.clone())?;
            }
            if let Ok(found) = search(&legs, false) {
                return Ok(found);
            }
        }
        Err(error)
    })
}

/// Names an angle that a cycle leaves whole turns further on.
fn winding(cycle: &Cycle<'_>, from: &Place, to: &Place) -> Option<String> {
    let turns = |i: usize| (to.variables[i] - from.variables[i]).abs() / TAU;
    let &i = cycle.numbers.iter().find(|&&i| turns(i) > 0.5 && (turns(i) - turns(i).round()).abs() < 1e-6)?;
    Some(format!("; `{}` gains whole turns, so let an event take them off", cycle.shot.kernels.table.variables[i].name))
}

fn sizes_of(extents: &[[f64; 2]]) -> Vec<f64> {
    let sizes = extents.iter().map(|[least, most]| least.abs().max(most.abs()));
    let least = LEAST_SHARE * sizes.clone().fold(0.0, f64::max);
    sizes.map(|size| if least > 0.0 { size.max(least) } else { 1.0 }).collect()
}

fn is_velocity(cycle: &Cycle<'_>, number: usize) -> bool {
    let coordinates = cycle.shot.kernels.table.coordinates;
    (coordinates..2 * coordinates).contains(&cycle.numbers[number])
}

/// Whether a number only adds up, for all that the `kept` ones can tell, or never changes in the round from `first` to `back`.
fn is_idle(cycle: &Cycle<'_>, [first, back]: [&Place; 2], sizes: &[f64], kept: &[usize], own: usize) -> bool {
    let is_identity = |i: usize, j: usize| match i == j {
        true => (back.jacobian[(i, i)] - 1.0).abs() <= OWN_ROUNDING,
        false => (back.jacobian[(i, j)] * sizes[j] / sizes[i]).abs() <= CROSS_ROUNDING,
    };
    let variable = cycle.numbers[own];
    let is_still = variable >= cycle.shot.kernels.table.moving && first.variables[variable] == back.variables[variable];
    !is_velocity(cycle, own) && kept.iter().all(|&i| is_identity(i, own))
        || is_still && (0..sizes.len()).all(|j| is_identity(own, j))
}

impl<'a> Search<'a> {
    fn new(cycle: &'a Cycle<'a>, legs: &[Leg], is_early: bool) -> Result<Self, Error> {
        let (phase, first) = cycle.choose_phase(legs, is_early).ok_or_else(|| Error::new("a cycle takes no time"))?;
        let round = cycle.go_round(&first, phase).map_err(unusable)?;
        let (sizes, error) = (sizes_of(&cycle.extents(legs)), (TOLERANCES * cycle.shot.settings.tolerance).min(1e-3));
        let (jacobian, mut kept) = (&end(&round).jacobian, (0..sizes.len()).collect::<Vec<_>>());
        while let Some(place) = kept.iter().position(|&own| is_idle(cycle, [&first, end(&round)], &sizes, &kept, own)) {
            kept.remove(place);
        }
        let mut search = Self { cycle, phase, first, returning: Returning::new(kept, sizes.len()), sizes, error };
        let (may_shift, neutral) = (|own: usize| !is_velocity(cycle, own), NEUTRAL_TOLERANCES * error / TOLERANCES);
        while let Some(shift) =
            (search.returning.neutral_shift(jacobian, &search.sizes, may_shift, neutral.max(OWN_ROUNDING)))
                .filter(|shift| search.is_symmetry(&(shift * TRIAL_SHIFT), &round))
        {
            search.returning.take_out(&shift, &search.sizes);
        }
        Ok(search)
    }

    /// Whether a shift of the first state shifts its whole round, and changes nothing else.
    fn is_symmetry(&self, shift: &DVector<f64>, round: &[Leg]) -> bool {
        let mut start = self.first.clone();
        self.cycle.numbers.iter().zip(shift).for_each(|(&i, shift)| start.variables[i] += shift);
        let Ok(shifted) = self.cycle.go_round(&start, self.phase) else { return false };
        let [usual, shifted] = [round, &shifted].map(|legs| self.cycle.extents(legs));
        [0, 1].into_iter().all(|side| {
            let change = DVector::from_fn(shift.len(), |j, _| shifted[j][side] - usual[j][side] - shift[j]);
            self.first_miss(&change, &self.sizes, 1.0).is_none()
        })
    }

    fn variable(&self, k: usize) -> usize {
        self.cycle.numbers[self.returning.kept[k]]
    }

    fn point_of(&self, place: &Place) -> DVector<f64> {
        DVector::from_fn(self.returning.kept.len(), |k, _| place.variables[self.variable(k)])
    }

    /// That of each number.
    fn difference(&self, from: &Place, to: &Place) -> DVector<f64> {
        self.cycle.numbers_at(to.t, &to.variables) - self.cycle.numbers_at(from.t, &from.variables)
    }

    /// The first of the numbers that have to return which this change takes beyond a multiple of the error allowed.
    fn first_miss(&self, change: &DVector<f64>, sizes: &[f64], multiple: f64) -> Option<usize> {
        let (kept, misses) = (&self.returning.kept, self.returning.misses(change));
        (0..kept.len()).find(|&k| !(misses[k].abs() <= multiple * self.error * sizes[kept[k]]))
    }

    fn place_of(&self, point: &DVector<f64>) -> Place {
        let (shot, t, mut variables) = (&self.cycle.shot, self.first.t, self.first.variables.clone());
        point.iter().enumerate().for_each(|(k, &value)| variables[self.variable(k)] = value);
        self.cycle
            .place(t, &projected(&Start { kernels: shot.kernels, params: &shot.params, t, variables: &variables }))
    }

    fn residuals(&self, point: &DVector<f64>) -> Result<Residuals, Error> {
        let (start, kept, count) = (self.place_of(point), &self.returning.kept, self.returning.kept.len());
        let round = self.cycle.go_round(&start, self.phase)?;
        let (back, point) = (end(&round), self.point_of(&start));
        let (misses, map) = (self.returning.misses(&self.difference(&start, back)), self.returning.map(&back.jacobian));
        let misses = misses.map_with_location(|k, _, miss| miss / self.sizes[kept[k]]);
        let jacobian = map.map_with_location(|i, j, entry| (entry - f64::from(i == j)) / self.sizes[kept[i]]);
        // A variable that settles slowly misses by little, however far it has to go.
        let is_closed = (0..count).all(|k| {
            let pace = (jacobian.row(k).iter().zip(kept)).map(|(entry, &j)| entry.abs() * self.sizes[j]).sum::<f64>();
            misses[k].abs() <= 0.1 * self.cycle.shot.settings.tolerance * pace.clamp(1e-4, 1.0)
        });
        Ok(Residuals { values: if is_closed { misses * 0.0 } else { misses }, point, jacobian })
    }

    fn solve(&self) -> Result<Found, Error> {
        let found = descend(self.point_of(&self.first), &[], 1e-6, |point| self.residuals(&point))?;
        let (start, kept, count) = (self.place_of(&found.best.point), &self.returning.kept, self.returning.kept.len());
        let round = self.cycle.go_round(&start, self.phase)?;
        let (sizes, back) = (self.vet(&start, &round)?, end(&round));
        let map =
            self.returning.map(&back.jacobian).map_with_location(|i, j, entry| entry * sizes[kept[j]] / sizes[kept[i]]);
        // A model that reads the time, or is driven at another period, can close once by chance.
        let again = self
            .cycle
            .go_round(back, self.phase)
            .map_err(|error| none(format!("one cycle closes, but in the next {error}")))?;
        if let Some(change) = self.change(&start, end(&again), &sizes, 2.0 + map.norm()) {
            let cause = match self.cycle.route {
                Route::Through(..) => "the model must not read the time, except to measure an interval",
                Route::Lasting(_) => "all that drives the model must repeat after this period",
            };
            return Err(none(format!("one cycle closes, but two take {change}; {cause}")));
        }
        let errors = |map: &DMatrix<f64>| DVector::from_element(count, 0.1 * self.error * map.amax().max(1.0));
        let mut multipliers = nonzero_eigenvalues(map, &DMatrix::identity(count, count), errors)?;
        multipliers.sort_by(|a, b| b.norm().total_cmp(&a.norm()).then(b.im.total_cmp(&a.im)));
        Ok(Found { period: back.t - start.t, end: self.cycle.cycle_end(&start, self.phase, &round)?, multipliers })
    }

    /// Checks that a round closes, and is a motion of some size. Gives the sizes of the numbers.
    fn vet(&self, start: &Place, round: &[Leg]) -> Result<Vec<f64>, Error> {
        let (extents, kept) = (self.cycle.extents(round), &self.returning.kept);
        let sizes: Vec<f64> = sizes_of(&extents).iter().zip(&self.sizes).map(|(now, first)| now.max(*first)).collect();
        let largest = |sizes: &[f64]| kept.iter().fold(0.0, |most: f64, &own| most.max(sizes[own]));
        if self.error * largest(&sizes) > largest(&self.sizes) {
            return Err(none("the search runs off without end, as at a resonance with no damping".into()));
        }
        if let Some(change) = self.change(start, end(round), &sizes, 1.0) {
            return Err(none(format!("at best a cycle takes {change}")));
        }
        // What dies out misses by a fixed share of its swing, however small that is.
        let swing = |own: usize| (extents[own][1] - extents[own][0]) / sizes[own];
        let swing = kept.iter().map(|&own| swing(own)).fold(0.0, f64::max);
        let has_died =
            swing <= self.error || swing < SLIGHT && self.change(start, end(round), &sizes, SLIGHT).is_some();
        match has_died && !self.cycle.is_timed() && !kept.is_empty() {
            true => Err(none("the search ends at a state of rest".into())),
            false => Ok(sizes),
        }
    }

    /// Describes the first variable that has not returned to within a multiple of the error allowed.
    fn change(&self, from: &Place, to: &Place, sizes: &[f64], multiple: f64) -> Option<String> {
        let (slots, miss) =
            (self.cycle.shot.kernels.table.variables, |i: usize| (to.variables[i] - from.variables[i]).abs());
        if let Some(i) = self.first_miss(&self.difference(from, to), sizes, multiple).map(|k| self.variable(k)) {
            let [from, to] = [from, to].map(|place| Rounded(place.variables[i]));
            return Some(format!("`{}` from {from} to {to}", slots[i].name));
        }
        let is_input = |i: usize| self.cycle.shot.kernels.table.is_input(i);
        let changed = (0..slots.len()).find(|&i| slots[i].kind != SlotKind::Number && !is_input(i) && miss(i) != 0.0);
        changed.map(|i| format!("`{}` to another value", slots[i].name))
    }
}
