//! Parts and connections.

use crate::support::{assert_near, run, story};
use routh::Simulation;

routh::model! {
    model Spring {
        param m = 1;
        param k = 1;
        input push = 0;
        input anchor = 0;
        coord x = 1;
        output stretch = x - anchor;
        kinetic m * der(x)^2 / 2;
        potential k * stretch^2 / 2;
        force x: push;
    }

    model Coupled {
        param k = 4;
        for i in 0..2 { part spring[i] = Spring { k: k / 4 }; }
        start spring[1].x = -1;
        potential 1.5 * (spring[0].x - spring[1].x)^2 / 2;
    }

    model Follower {
        connect tail.anchor = head.x;
        part head = Spring;
        part tail = Spring { k: 4 };
        start tail.x = 4 / 3;
    }
}

#[test]
fn the_outer_model_couples_its_parts_and_their_names_nest() {
    let mut model = Coupled::default();
    assert_eq!(format!("{:?}", model.spring[0]), "SpringParams { m: 1.0 }", "a bound param is no field");
    let run = run(model, 2.0);
    assert_near!([run.end().spring[0].x, run.end().der.spring[1].x], [4f64.cos(), 2.0 * 4f64.sin()], 1e-9);
    assert_eq!(run.outputs_at(2.0).unwrap().spring[1].stretch, run.end().spring[1].x);
    model.spring[1].m = 2.0;
    assert_eq!(model.mass_matrix(&model.start()).diagonal().as_slice(), [1.0, 2.0]);
}

#[test]
fn a_connection_never_pushes_back_and_its_work_is_booked() {
    let run = run(Follower::default(), 5.0);
    assert_near!([run.end().head.x, run.end().tail.x], [5f64.cos(), 4.0 / 3.0 * 5f64.cos()], 1e-9);
    routh::assert_energy_balanced!(run, 1e-9);
    assert!(run.energy().work.abs() > 0.1);
}

#[test]
fn an_input_that_is_left_unconnected_is_an_input_of_the_whole() {
    let end = Simulation::new(&Follower::default()).input_table("head.push", [(0.0, 1.0)]).run(2.0).unwrap().end();
    assert_near!([end.head.x, end.head.push, end.tail.push], [1.0, 1.0, 0.0], 1e-12);
    assert!(!format!("{:?}", end.tail).contains("anchor"));
}

#[test]
fn a_signal_brings_its_rates_along() {
    routh::model! {
        model Shaker {
            coord z = 1;
            kinetic der(z)^2 / 2;
            potential 4 * z^2 / 2;
        }
        /// Its coordinate is measured from its base, so only the base's acceleration moves it.
        model Rider {
            input base = 0;
            input speed = 0;
            coord x = 0;
            state travelled = 0;
            kinetic der(base + x)^2 / 2;
            der(travelled) = speed;
        }
        model Rig {
            part rider = Rider;
            part shaker = Shaker;
            connect rider.base = shaker.z;
            connect rider.speed = der(shaker.z);
        }
    }
    let run = run(Rig {}, 3.0);
    let (end, z) = (run.end(), 6f64.cos());
    assert_near!([end.shaker.z, end.rider.x, end.rider.travelled], [z, 1.0 - z, z - 1.0], 1e-9);
    assert_eq!(Rig {}.accelerations(&Rig {}.start()).as_slice(), [4.0, -4.0]);
    routh::assert_energy_balanced!(run, 1e-9);
}

#[test]
fn a_signal_may_carry_a_wall() {
    routh::model! {
        model Piston {
            coord x = 0;
            kinetic der(x)^2 / 2;
            force x: 2;
        }
        model Puck {
            input wall = 0;
            coord x = 1;
            kinetic der(x)^2 / 2;
            impact face: x >= wall { restitution: 0 }
        }
        model Ram {
            part piston = Piston;
            part puck = Puck;
            connect puck.wall = piston.x;
            output load = reaction(puck.face);
            on struck: impact(puck.face) {}
        }
    }
    let run = run(Ram {}, 2.0);
    assert_eq!(story(&run), ["puck.face", "puck.face", "struck"]);
    assert_near!([run.end().piston.x, run.end().puck.x, run.outputs_at(1.5).unwrap().load], [4.0, 4.0, 2.0], 1e-9);
    routh::assert_energy_balanced!(run, 1e-9);
}

#[test]
fn signals_pass_through_long_chains_and_around_loops_that_hold_a_state() {
    routh::model! {
        model Gain {
            input u = 1;
            input is_on = true;
            output y = if is_on { 2 * u } else { 0 };
        }
        model Line {
            const N = 24;
            state s = 1;
            for i in 0..N { part stage[i] = Gain; }
            for i in 1..N { connect stage[i].u = stage[i - 1].y; }
            connect stage[3].is_on = t < 2;
            der(s) = stage[N - 1].y / 2^N;
        }
        model Lag {
            input u = 0;
            state y = 1;
            start u = 5;
            der(y) = u;
        }
        model Feedback {
            part gain = Gain;
            part lag = Lag;
            connect gain.u = -lag.y;
            connect lag.u = gain.y;
        }
    }
    let mut s = Line {}.start();
    s.stage[0].u = 3.0;
    assert_near!(Simulation::new(&Line {}).start(s).run(5.0).unwrap().end().s, 7.0, 1e-12);
    assert_near!(run(Feedback {}, 1.0).end().lag.y, (-2f64).exp(), 1e-10);
}

mod lamps {
    routh::model! {
        model Blinker {
            param period = 1;
            state since = 0;
            mode Dark { when light: t >= since + period { since = t; goto Lit; } }
            mode Lit { when t >= since + period { since = t; goto Dark; } }
        }
        model Pair {
            for i in 0..2 { part lamp[i] = Blinker { period: i + 1 }; }
        }
        pub model Street {
            state both = 0;
            when before: t >= 1 {}
            part pair = Pair;
            when both_lit: pair.lamp[0].mode == Lit && pair.lamp[1].mode == Lit { both += 1; pair.lamp[1].since += 10; }
        }
    }
}

#[test]
fn parts_nest_with_their_own_modes_and_events() {
    let run = run(lamps::Street {}, 6.5);
    let first = ["before", "pair.lamp[0].light", "pair.lamp[0]: t >= since + period", "pair.lamp[1].light"];
    assert_eq!(story(&run)[..4], first);
    assert_eq!(
        (run.end().both, run.end().pair.lamp.map(|lamp| lamp.mode)),
        (2.0, [lamps::BlinkerMode::Dark, lamps::BlinkerMode::Lit])
    );
}

#[test]
fn gravity_stays_in_its_part_and_bodies_of_parts_collide() {
    routh::model! {
        model Rock {
            body b { mass: 1, shape: disc(0.5) }
        }
        model Balloon {
            body b { mass: 1, shape: disc(0.5) }
            gravity [0, 2];
        }
        model Space {
            part balloon = Balloon;
            part rock = Rock;
            start rock.b.y = 2;
            collide balloon.b, rock.b;
        }
        model Earth {
            part space = Space;
            gravity [0, -10];
        }
    }
    assert_eq!(Space {}.accelerations(&Space {}.start()).as_slice(), [0.0, 2.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(Earth {}.accelerations(&Earth {}.start()).as_slice(), [0.0, 2.0, 0.0, 0.0, -10.0, 0.0]);
    let run = run(Space {}, 1.5);
    assert_eq!(story(&run), ["balloon.b/rock.b"]);
    assert_near!(run.end().der.rock.b.y, 2.0, 1e-10);
}
