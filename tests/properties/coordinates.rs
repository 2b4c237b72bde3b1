//! A change of coordinates keeps the motion.

use crate::case::{LENGTH, dice};
use crate::seeds::check;
use crate::subjects::SUBJECTS;
use crate::yardstick::Yardstick;
use rand::RngExt;

#[test]
fn other_coordinates_give_the_same_motion() {
    check(SUBJECTS.iter().filter(|subject| subject.transformed.is_some()), 12, |subject, seed| {
        let yardstick = Yardstick::new(subject, seed);
        let mut trace = subject.transformed.unwrap()(&yardstick.case);
        // Coordinates that move have another energy, and other work is done on them.
        trace
            .samples
            .iter_mut()
            .for_each(|sample| sample.retain(|name, _| name != "the work" && name != "the gain of energy"));
        yardstick.compare(&trace)
    });
}

#[test]
fn a_far_origin_gives_the_same_motion() {
    let has_origin = ["wedge", "hills", "belt", "toss"];
    check(SUBJECTS.iter().filter(|subject| has_origin.contains(&subject.name)), 6, |subject, seed| {
        let (yardstick, origin) = (Yardstick::new(subject, seed), dice(seed).random_range(-100.0..100.0));
        let mut case = yardstick.case.clone();
        case.set("origin", origin, LENGTH);
        // The tolerance is relative to the size of a coordinate. Only the outputs are counted from the origin.
        (case.tolerance, case.watched) = (case.tolerance / 100.0, &case.watched[..2]);
        yardstick.compare(&(subject.run)(&case))
    });
}
