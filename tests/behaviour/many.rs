//! Many bodies: the broad phase, and islands.

use crate::support::{assert_near, names, run};
use routh::{EventKind, Simulation};

routh::model! {
    /// Discs of many sizes in a box, and a small, very fast one.
    model Gas {
        for i in 0..49 {
            body ball[i] { mass: 1 + rem(i, 3), shape: disc(0.05 + 0.1 * rem(i, 5)) }
            start ball[i].position = [0.5 + rem(i, 7), 0.5 + floor(i / 7)];
            start der(ball[i].position) = [cos(2.4 * i * i), sin(2.4 * i * i)];
        }
        start der(ball[0].position) = [300, 200];
        obstacle left { shape: wall([1, 0]) }
        obstacle right { shape: wall([-1, 0]), at: [7, 0] }
        obstacle bottom { shape: wall([0, 1]) }
        obstacle top { shape: wall([0, -1]), at: [0, 7] }
        collide ball, left, right, bottom, top { restitution: 1 }
    }

    /// A row of thin boards, with a bullet that meets only every other one, and those only after a while.
    model Range {
        body bullet { mass: 1, shape: disc(1e-3) }
        start der(bullet.x) = 1000;
        for i in 0..20 {
            obstacle board[i] { shape: rectangle(1e-4, 1), at: [1 + i, 0] }
            if rem(i, 2) == 1 && t > 0.0105 {
                collide bullet with board[i] { restitution: 0.5 }
            }
        }
        collide board[0], board[2], board[4], board[6], board[8], board[10] with spare;
        body spare { mass: 1, shape: disc(0.1) }
        start spare.y = 5;
    }

    /// Stacks of two that are thrown along a floor, each at its own speed.
    model Stacks {
        for i in 0..12 {
            body lower[i] { mass: 2, shape: rectangle(3, 0.2) }
            body upper[i] { mass: 1, shape: rectangle(1, 0.2) }
            start lower[i].position = [10 * i, 0.1];
            start upper[i].position = [10 * i, 0.3];
            start der(lower[i].x) = 0.3 * i;
            start der(upper[i].x) = 0.3 * i;
        }
        obstacle ground { shape: wall([0, 1]) }
        gravity [0, -10];
        collide lower with ground { restitution: 0, friction: 0.2 }
        collide lower with upper { restitution: 0, friction: 0.5 }
    }
}

#[test]
fn no_pair_of_a_gas_is_missed() {
    let run = run(Gas::default(), 0.2);
    assert!(run.impacts().count() > 300);
    routh::assert_energy_conserved!(run, 1e-10);
    let radius = |index: usize| 0.05 + 0.1 * (index % 5) as f64;
    for state in run.sample(1e-4) {
        for (i, a) in state.ball.iter().enumerate() {
            let walls = [a.x, a.y, 7.0 - a.x, 7.0 - a.y].into_iter();
            let others = state.ball[..i].iter().enumerate().map(|(j, b)| (a.x - b.x).hypot(a.y - b.y) - radius(j));
            assert!(walls.chain(others).all(|distance| distance > radius(i) - 1e-9), "ball {i} at t = {}", state.t);
        }
    }
}

#[test]
fn a_bullet_meets_only_the_boards_that_it_collides_with() {
    let run = Simulation::new(&Range::default()).run(0.02).unwrap();
    assert_eq!(names(&run, EventKind::Impact), ["bullet/board[11]", "bullet/board[9]"]);
    assert_near!(run.end().der.bullet.x, 250.0, 1e-9);
}

#[test]
fn each_island_stops_in_its_own_time() {
    let run = run(Stacks::default(), 5.0);
    for (i, (lower, upper)) in (0..).zip(run.end().lower.iter().zip(run.end().upper)) {
        let expected = 10.0 * f64::from(i) + (0.3 * f64::from(i)).powi(2) / 4.0;
        assert_near!([lower.x, upper.x], [expected; 2], 1e-9);
    }
    routh::assert_energy_balanced!(run, 1e-10);
}
