//! The gallery's models with friction, against published figures.

use crate::support::{assert_near, run, times, times_of};
use routh::{EventKind, Simulation};
use routh_models::{rocking_block::RockingBlock, tower::Tower, woodpecker::Woodpecker};

#[test]
fn the_rocking_block_follows_housners_model() {
    let run = run(RockingBlock::default(), 10.0);
    let impacts: Vec<_> = run.impacts().collect();
    assert_near!([impacts[0].time, impacts[1].time], [0.414553379593, 1.11330366533], 1e-9);
    let [before, after] = [impacts[0].before, impacts[0].after].map(|state| state.der.block.angle);
    assert_near!([before, after / before], [0.530870797704, 31.0 / 34.0], 1e-9);
    assert_near!(impacts[impacts.len() - 1].time, 7.15903636461, 1e-3);
    let (end, velocity) = (run.end().block, run.end().der.block);
    assert_near!([end.x, end.y, end.angle, run.energy().dissipated], [0.0, 1.0, 0.0, 0.0], 1e-9);
    assert_eq!([velocity.x, velocity.y, velocity.angle], [0.0; 3]);
    assert!(times(&run, EventKind::Slip).is_empty());
    routh::assert_energy_balanced!(run, 1e-9);
}

#[test]
fn the_woodpecker_pecks_steadily() {
    let run = run(Woodpecker::default(), 3.0);
    let pecks = times_of(&run, "peck");
    let [first, last] = [pecks[pecks.len() - 11], pecks[pecks.len() - 1]].map(|t| run.at(t).unwrap());
    assert_near!([(last.t - first.t) / 1.46, (first.y - last.y) / 0.194], [1.0; 2], 0.02);
    routh::assert_energy_balanced!(run, 1e-8);
    routh::assert_energy_never_rises!(run, 1e-9);
}

#[test]
fn the_tower_stands_until_it_is_hit_and_ends_at_rest() {
    let (start, run) = (Tower::default().start(), run(Tower::default(), 10.0));
    let hit = run.impacts().next().unwrap();
    assert_eq!((hit.name(), hit.before.boxes, hit.before.der.boxes), ("bird/boxes[3]", start.boxes, start.der.boxes));
    assert_eq!((run.end().der.boxes, run.end().der.bird), (start.der.boxes, start.der.boxes[0]));
    assert!(run.end().boxes[9].y < 2.0, "the top box is still at {}", run.end().boxes[9].y);
    routh::assert_energy_balanced!(run, 1e-8);
    routh::assert_energy_never_rises!(run, 1e-8);
}

#[test]
fn a_tower_that_is_missed_never_stirs() {
    let (tower, mut start) = (Tower::default(), Tower::default().start());
    start.der.bird.x = 3.0;
    let run = Simulation::new(&tower).start(start).run(1e4).unwrap();
    assert_eq!(run.end().boxes, start.boxes);
    assert_near!(run.reaction_at(5e3, "boxes[0]/ground").unwrap(), 98.1, 1e-9);
}
