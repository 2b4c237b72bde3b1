//! Other units of mass, length and time scale the result, and a later start shifts it.

use crate::case::dice;
use crate::seeds::check;
use crate::subjects::SUBJECTS;
use crate::yardstick::Yardstick;
use rand::RngExt;

#[test]
fn other_units_scale_the_motion() {
    check(&SUBJECTS, 4, |subject, seed| {
        let (yardstick, mut dice) = (Yardstick::new(subject, seed), dice(seed));
        let mut case = yardstick.case.clone();
        case.units = [30.0, 12.0, 12.0].map(|decades: f64| 10f64.powf(dice.random_range(-decades..decades)));
        let [mass, length, time] = case.units;
        let verdict = yardstick.compare(&(subject.run)(&case));
        verdict.map_err(|fault| format!("in units of {mass:.0e}, {length:.0e} and {time:.0e}, {fault}"))
    });
}

#[test]
fn another_start_time_shifts_the_motion() {
    check(&SUBJECTS, 2, |subject, seed| {
        let (yardstick, mut dice) = (Yardstick::new(subject, seed), dice(seed));
        let mut case = yardstick.case.clone();
        case.epoch = dice.random_range(-1.0..1.0) * 10f64.powi(dice.random_range(0..5));
        yardstick.compare(&(subject.run)(&case)).map_err(|fault| format!("from the time {}, {fault}", case.epoch))
    });
}
