//! The order of terms, coordinates, surfaces and constraints changes nothing.

use crate::seeds::check;
use crate::subjects::SUBJECTS;
use crate::yardstick::Yardstick;

#[test]
fn the_opposite_order_gives_the_same_motion() {
    check(SUBJECTS.iter().filter(|subject| subject.reordered.is_some()), 8, |subject, seed| {
        let yardstick = Yardstick::new(subject, seed);
        yardstick.compare(&subject.reordered.unwrap()(&yardstick.case))
    });
}
