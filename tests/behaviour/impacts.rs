//! Impact maps, alone and at one instant.

use crate::support::{assert_near, names, run, times};
use routh::{EventKind, Simulation};

routh::model! {
    model Tip {
        param e = 1;
        coord a = pi / 6;
        coord b = -pi / 6;
        start [der(a), der(b)] = [-1, -2];
        kinetic der(a)^2 + der(b)^2 / 2 + der(a) * der(b) * cos(a - b);
        impact wall: sin(a) + sin(b) >= 0 { restitution: e }
    }

    model Galperin {
        param ratio = 1;
        coord a = 1;
        coord b = 2;
        start der(b) = -1;
        kinetic (der(a)^2 + ratio * der(b)^2) / 2;
        impact wall: a >= 0;
        impact blocks: b - a >= 0;
    }

    model Row {
        param e = 1;
        param m = [1, 1, 1];
        coord x = [0; 3];
        kinetic sum(m[i] * der(x[i])^2 for i in 0..3) / 2;
        for i in 0..2 {
            impact gap[i]: x[i + 1] >= x[i] { restitution: e }
        }
    }

    model Paddle {
        param e = 0.5;
        coord x = 1;
        start der(x) = -1;
        kinetic 2 * der(x)^2 / 2;
        impact paddle: x >= 3 * t { restitution: e }
    }

    model SpeedDependent {
        coord y = 5;
        kinetic der(y)^2 / 2;
        potential 10 * y;
        impact floor: y >= 0 { restitution: if abs(der(y)) > 6 { 0.5 } else { 1 } }
    }

    model Wedge {
        coord x = 1;
        coord y = 0;
        start der(x) = -1;
        kinetic (der(x)^2 + der(y)^2) / 2;
        impact upper: 0.2 * x - y >= 0;
        impact lower: 0.2 * x + y >= 0;
    }
}

/// A rod that lands flat, with its gaps declared in some order.
macro_rules! lands_flat {
    ($y:ident, $angle:ident; $($label:ident: $gap:expr),*) => {{
        routh::model! {
            model Rod {
                coord $y = 0;
                coord $angle = 0;
                start der($y) = -1;
                kinetic der($y)^2 / 2 + der($angle)^2 / 6;
                $(impact $label: $gap >= 0 { restitution: 0.5 })*
            }
        }
        let end = run(Rod {}, 1.0).end();
        assert_near!([end.der.$y, end.der.$angle], [0.5, 0.0], 1e-14);
    }};
}

#[test]
fn a_flat_landing_is_symmetric_in_any_order_and_with_a_redundant_gap() {
    lands_flat!(y, a; left: y - sin(a), right: y + sin(a));
    lands_flat!(y, a; right: y + sin(a), left: y - sin(a));
    lands_flat!(y, a; middle: y, left: y - sin(a), right: y + sin(a));
    lands_flat!(y, a; right: y + sin(a), middle: y, left: y - sin(a));
    lands_flat!(y, a; left: y - sin(a), right: y + sin(a), middle: y);
}

#[test]
fn an_impulse_acts_through_the_mass_matrix() {
    for (e, expected) in [(1.0, [0.5, 2.5]), (0.5, [0.125, 1.375]), (0.0, [-0.25, 0.25])] {
        let (model, run) = (Tip { e }, run(Tip { e }, 1e-3));
        for after in [run.impacts().next().unwrap().after, model.impact("wall", &model.start()).unwrap()] {
            assert_near!([after.der.a, after.der.b], expected, 1e-14);
            assert_eq!((after.t, after.a), (0.0, model.start().a));
        }
    }
}

#[test]
fn galperins_billiard_counts_the_digits_of_pi() {
    for (n, expected) in (0..).zip([3, 31, 314, 3141, 31415]) {
        let run = run(Galperin { ratio: 100f64.powi(n) }, 1e6);
        assert_eq!((run.impacts().count(), run.events().len()), (expected, expected));
        routh::assert_energy_conserved!(run, 1e-10);
    }
}

fn row(model: Row, x: [f64; 3], velocities: [f64; 3]) -> routh::Run<Row> {
    let mut s = model.start();
    (s.x, s.der.x) = (x, velocities);
    Simulation::new(&model).start(s).run(3.0).unwrap()
}

#[test]
fn a_cradle_passes_its_blow_along() {
    let run = row(Row::default(), [0.0; 3], [1.0, 0.0, 0.0]);
    assert_near!(run.end().der.x, [0.0, 0.0, 1.0], 1e-15);
    assert_eq!(names(&run, EventKind::Impact), ["gap[0]", "gap[1]"]);
}

#[test]
fn an_inelastic_collapse_ends_with_all_at_rest() {
    let run = row(Row { e: 0.05, ..Row::default() }, [0.0, 1.0, 3.0], [1.0, 0.0, -1.0]);
    let times = times(&run, EventKind::Impact);
    assert_near!([times[0], times[1], times[2]], [1.0, 1.655_737_704_92, 1.699_417_152_37], 1e-10);
    // Once both gaps are within the tolerance, the rest of the impacts are at one instant.
    assert_near!(times[times.len() - 1], 12.0 / 7.0, 1e-5);
    assert_near!(run.end().x, [4.0 / 3.0; 3], 1e-9);
    assert_near!(run.end().der.x, [0.0; 3], 1e-9);
    assert_eq!(run.reaction_at(3.0, "gap[0]"), Ok(0.0));
    routh::assert_conserved!(run, |s| s.der.x.iter().sum(), 1e-12);
    routh::assert_energy_balanced!(run, 1e-10);
}

#[test]
fn unequal_masses_leave_at_the_textbook_speeds() {
    let (m, e) = ([2.0, 5.0, 1.0], 0.8);
    let end = row(Row { e, m }, [0.0, 1.0, 100.0], [3.0, 0.0, 0.0]).end();
    assert_near!(end.der.x, [3.0 * (m[0] - e * m[1]) / 7.0, 3.0 * (1.0 + e) * m[0] / 7.0, 0.0], 1e-14);
}

#[test]
fn a_moving_surface_does_work() {
    let run = run(Paddle::default(), 1.0);
    assert_near!(times(&run, EventKind::Impact), [0.25], 1e-14);
    // The speed relative to the paddle goes from −4 to 2, so the impulse is 12.
    let ledger = run.energy();
    assert_near!([run.end().der.x, ledger.work, ledger.impact_loss, ledger.residual], [5.0, 36.0, 12.0, 0.0], 1e-12);
}

#[test]
fn a_restitution_may_depend_on_the_speed() {
    let speeds: Vec<f64> = run(SpeedDependent {}, 3.5).impacts().map(|impact| impact.after.der.y).collect();
    assert_near!(speeds, [5.0; 3], 1e-10);
}

#[test]
fn a_point_that_meets_both_sides_of_a_wedge_comes_straight_back() {
    let run = run(Wedge {}, 2.0);
    assert_eq!(names(&run, EventKind::Impact), ["upper", "lower"]);
    assert_near!([run.end().x, run.end().y, run.end().der.x], [1.0, 0.0, 1.0], 1e-10);
}
