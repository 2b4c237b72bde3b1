//! Values that stop on a threshold, leave one faintly, race to one, or cross one just as a run ends.

use crate::support::{assert_near, fails, run, story, times_of};
use routh::{Cause, Method, Model, Simulation};
use std::f64::consts::{PI, TAU};

#[test]
fn a_flow_that_stops_on_a_threshold_leaves_its_value_equal_to_it() {
    routh::model! {
        model Tank {
            param rate = 1;
            state fuel = 1;
            state level = 0;
            state times = [0; 4];
            if fuel > 0 { der(fuel) = -rate; }
            if level < 0.7 { der(level) = rate; }
            when dry: fuel <= 0 {}
            when full: level >= 0.7 {}
            when fuel < 0 || level > 0.7 { stop }
            if fuel == 0 { der(times[0]) = 1; }
            if fuel < 0 { der(times[1]) = 1; }
            if level >= 0.7 { der(times[2]) = 1; }
            if level > 0.7 { der(times[3]) = 1; }
        }
    }
    for rate in (1..=100).map(|k| 0.1 * f64::from(k)) {
        let run = run(Tank { rate }, 30.0);
        assert_near!([times_of(&run, "dry"), times_of(&run, "full")].concat(), [1.0 / rate, 0.7 / rate], 1e-9);
        assert_near!(run.end().times, [30.0 - 1.0 / rate, 0.0, 30.0 - 0.7 / rate, 0.0], 1e-9);
    }
}

#[test]
fn so_does_a_value_that_saturates() {
    routh::model! {
        model Limiter {
            state x = 0;
            state saturated = [0; 3];
            der(x) = 2 * cos(t);
            let u = clamp(x, -1, 1);
            on high: u >= 1 {}
            on low: u <= -1 {}
            on either: abs(u) >= 1 {}
            on equal: u == 1 {}
            on empty: max(x + 1, 0) <= 0 {}
            on beyond: u > 1 || u < -1 {}
            if min(x, 1) >= 1 { der(saturated[0]) = 1; }
            if abs(u) >= 1 { der(saturated[1]) = 1; }
            if abs(u) > 1 { der(saturated[2]) = 1; }
        }
    }
    let (run, high, low) = (run(Limiter {}, TAU), PI / 6.0, 7.0 * PI / 6.0);
    let times = ["high", "low", "either", "equal", "empty", "beyond"].map(|name| times_of(&run, name));
    assert_near!(times.concat(), [high, low, high, low, high, low], 1e-9);
    assert_near!(run.end().saturated, [TAU / 3.0, 2.0 * TAU / 3.0, 0.0], 1e-9);
}

#[test]
fn and_an_input_that_levels_off() {
    routh::model! {
        model Alarm {
            input u = 0;
            when reached: u >= 1 {}
            when over: u > 1 {}
        }
    }
    for length in [1.0, 0.3, 7.0] {
        let run = Simulation::new(&Alarm {}).input_table("u", [(0.1, 0.0), (length, 1.0)]).run(9.0).unwrap();
        assert_eq!(story(&run), ["reached"]);
    }
}

#[test]
fn a_guarded_bounce_accumulates_as_a_plain_one_does() {
    routh::model! {
        model Guarded {
            param e = 0.8;
            param by_if = false;
            coord y = 1;
            kinetic der(y)^2 / 2;
            potential 10 * y;
            if !by_if {
                when hit: y <= 0 && der(y) < 0 { der(y) *= -e }
            } else if der(y) < 0 {
                when hit: y <= 0 { der(y) *= -e }
            }
        }
    }
    for (e, by_if) in [1e-6, 0.01, 0.5, 0.8, 0.9, 0.99].into_iter().flat_map(|e| [(e, false), (e, true)]) {
        let failure = Simulation::new(&Guarded { e, by_if }).run(100.0).unwrap_err();
        assert!(failure.cause() == Cause::Accumulation && failure.to_string().contains("at `hit` come"), "{failure}");
        assert_near!(failure.run().end().t / (0.2f64.sqrt() * (1.0 + e) / (1.0 - e)), 1.0, 1e-4);
    }
}

fn in_pieces<M: Model>(model: M, ends: impl IntoIterator<Item = f64>) -> M::State {
    let start = run(model, 0.0).end();
    ends.into_iter().fold(start, |s, until| Simulation::new(&model).start(s).run(until).unwrap().end())
}

#[test]
fn a_crossing_between_two_runs_fires_in_one_of_them() {
    routh::model! {
        model Swing {
            state n = 0;
            coord x = 0;
            start der(x) = 1;
            kinetic der(x)^2 / 2;
            potential x^2 / 2;
            on up: x >= 0 { n += 1 }
        }
        model Ball {
            state n = 0;
            coord y = 0;
            start der(y) = 10;
            kinetic der(y)^2 / 2;
            potential 10 * y;
            impact floor: y >= 0;
            on apex: der(y) <= 0 { n += 1 }
        }
        model Pulses {
            param period = 0.25;
            state n = 0;
            on rem(t, period) < period / 2 { n += 1 }
        }
    }
    assert_eq!(in_pieces(Swing {}, (1..=10).map(|k| TAU * f64::from(k)).chain([64.0])).n, 10.0);
    assert_eq!(in_pieces(Ball {}, (1..=20).map(f64::from)).n, 10.0);
    assert_eq!(in_pieces(Pulses { period: 0.25 }, [1.0, 2.0, 3.0, 4.0]).n, 16.0);
    assert_eq!(in_pieces(Pulses { period: 0.1 }, (1..=40).map(|k| f64::from(k) / 10.0).chain([4.01])).n, 40.0);

    let mut s = Swing {}.start();
    for _ in 0..30 {
        s = Simulation::new(&Swing {}).start(SwingState { t: 0.0, ..s }).stop_at("up").run(7.0).unwrap().end();
        assert_near!(s.t, TAU, 1e-8);
    }
}

#[test]
fn a_departure_of_any_order_counts_as_motion() {
    routh::model! {
        model Rocket {
            param jerk = 1;
            input thrust = 10;
            coord y = 1;
            kinetic der(y)^2 / 2;
            potential 10 * y;
            force y: thrust + jerk * t;
            when crash: y <= 1 { stop }
        }
        model Lags {
            state x = [0; 6];
            der(x[0]) = 1 - x[0];
            for i in 1..6 { der(x[i]) = x[i - 1] - x[i]; }
            when empty: x[5] <= 0 { stop }
        }
    }
    let ends = [1.0, 0.0, -1.0].map(|jerk| run(Rocket { jerk }, 3.0).end().t);
    assert_eq!((ends, run(Lags {}, 3.0).end().t), ([3.0, 0.0, 0.0], 3.0));
    let ramp = Simulation::new(&Rocket { jerk: 0.0 }).input_table("thrust", [(0.0, 10.0), (3.0, 13.0)]);
    assert_near!(ramp.run(3.0).unwrap().end().y, 5.5, 1e-9);
}

#[test]
fn a_sawtooth_that_only_reaches_its_threshold_does_not_cross_it() {
    routh::model! {
        model Modulator {
            param duty = 1;
            state edges = 0;
            on rem(t, 1ms) < duty * 1ms { edges += 1 }
        }
    }
    assert_eq!([1.0, 0.999, 0.0].map(|duty| run(Modulator { duty }, 1.0005).end().edges), [0.0, 1000.0, 0.0]);
}

#[test]
fn a_state_that_is_reset_to_a_tiny_value_keeps_its_accuracy() {
    routh::model! {
        model Growth {
            state x = 1e-20;
            der(x) = x;
            on ripe: x >= 1 { x = 1e-20 }
        }
    }
    assert_near!(times_of(&run(Growth {}, 140.0), "ripe"), [1.0, 2.0, 3.0].map(|k| k * 1e20f64.ln()), 1e-7);
}

#[test]
fn what_an_impact_halts_on_a_threshold_equals_it_too() {
    routh::model! {
        model Drop {
            param e = 0.5;
            param g = 2;
            coord y = 1;
            coord x = 0;
            start der(x) = g;
            state times = [0; 4];
            kinetic der(x)^2 / 2 + der(y)^2 / 2;
            potential g * y;
            impact floor: y >= 0 { restitution: e }
            impact wall: x <= 1 { restitution: 0 }
            if der(y) < 0 { der(times[0]) = 1; }
            if y > 0 { der(times[1]) = 1; }
            if der(x) > 0 { der(times[2]) = 1; }
            der(times[3]) = sign(der(y));
            when rest: y <= 0 && der(y) == 0 {}
            when der(y) < 0 && t > 9 { stop }
        }
    }
    for (e, g) in [0.0, 0.3, 0.5].into_iter().flat_map(|e| (10..40).map(move |k| (e, 0.1 * f64::from(k)))) {
        let (run, fall) = (run(Drop { e, g }, 10.0), (2.0 / g).sqrt());
        let flight = fall * (1.0 + e) / (1.0 - e);
        assert_near!(run.end().times, [fall / (1.0 - e), flight, 1.0 / g, -fall], 1e-4);
        assert_near!([times_of(&run, "rest"), vec![run.end().t]].concat(), [flight, 10.0], 1e-4);
    }
}

#[test]
fn to_halt_on_a_threshold_again_and_again_is_not_to_slide() {
    routh::model! {
        model Cycles {
            state fuel = 1;
            state wait = 0;
            state shots = 0;
            state valve = 0;
            state way = 1;
            if fuel > 0 { der(fuel) = -1; }
            every 2 { fuel = 1 }
            if wait > 0 { der(wait) = -1; }
            when wait <= 0 { wait = 1; shots += 1 }
            if (way > 0 && valve < 1) || (way < 0 && valve > 0) { der(valve) = way; }
            on sin(t) < 0 { way = -1 }
            on sin(t) > 0 { way = 1 }
        }
    }
    let end = run(Cycles {}, 60.25).end();
    assert_near!([end.fuel, end.wait, end.shots, end.valve], [0.75, 0.75, 61.0, 1.0 - (60.25 - 19.0 * PI)], 1e-9);
}

#[test]
fn a_body_reads_a_sawtooth_and_a_comparison_on_it_alike() {
    routh::model! {
        model Sampler {
            param period = 0.1;
            state counts = [0, 0];
            every period { if rem(t, period) > period / 2 { counts[0] += 1 } }
            every period / 20 { if rem(t, period) < period / 4 { counts[1] += 1 } }
        }
    }
    for period in (1..=30).map(|k| 0.01 * f64::from(k)) {
        assert_eq!(run(Sampler { period }, 99.9 * period).end().counts, [0.0, 500.0]);
    }
}

routh::model! {
    /// With w = exp(−v), ẇ = −1 − drive · w until the spike.
    model Spiking {
        param peak = 20;
        param drive = 0.01;
        state v = -5;
        state spikes = 0;
        der(v) = drive + exp(v);
        on spike: v >= peak { v = -5; spikes += 1; }
    }
}

#[test]
fn a_spike_is_followed_to_its_threshold_and_costs_no_accuracy_afterwards() {
    // From 30 on, the end of a spike takes less than the rounding of t.
    for peak in [10.0, 20.0, 24.0, 27.0, 40.0, 200.0] {
        let interval = 100.0 * ((0.01 * 5f64.exp()).ln_1p() - (0.01 * f64::exp(-peak)).ln_1p());
        for method in [Method::RungeKutta, Method::Taylor, Method::Implicit] {
            let run = Simulation::new(&Spiking { peak, drive: 0.01 }).method(method).run(8.5 * interval).unwrap();
            assert_near!(times_of(&run, "spike"), (1..=8).map(|k| f64::from(k) * interval).collect::<Vec<_>>(), 1e-5);
            run.events().iter().for_each(|spike| assert_near!(spike.before.v, peak, 1e-7));
        }
    }
}

#[test]
fn a_spike_that_nothing_cuts_off_is_a_singularity() {
    let simulation = Simulation::new(&Spiking { peak: 1e4, drive: 0.0 });
    assert_near!(fails(simulation, 200.0, Cause::Singularity, &["`v` = ", "too fast"]), 5f64.exp(), 1e-6);
}
