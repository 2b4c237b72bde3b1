//! Large models and long runs, which are compiled and kept in other ways than small ones.

use routh::Simulation;
use routh::approx::{assert_abs_diff_eq, assert_relative_eq};

#[test]
fn a_long_output_has_the_value_of_its_formula() {
    routh::model! {
        model Long {
            param scale = 0.7;
            state x = 0.3;
            state level = 2;
            der(x) = 0.25;
            for k in 0..40 {
                let a = scale * (x + 0.01 * k);
                output circular[k] = sin(a) - 2 * cos(-a) + tan(a) * asin(a) - acos(a) / atan(a) + atan2(a, -t - 1);
                output growing[k] = exp(-a) + ln(a) * sqrt(a) + a^level - sinh(a) + cosh(a) * tanh(a) + 1 / a;
                output stepped[k] = floor(7 * a) * sign(a - 0.5) - abs(0.6 - a) + if a > 0.4 && level == 2 { -a } else { 3 };
            }
        }
    }
    let model = Long::default();
    let outputs = model.outputs(&Simulation::new(&model).run(1.0).unwrap().end());
    for k in 0..40 {
        let a = 0.7 * (0.55 + 0.01 * k as f64);
        let circular = a.sin() - 2.0 * a.cos() + a.tan() * a.asin() - a.acos() / a.atan() + a.atan2(-2.0);
        let growing = (-a).exp() + a.ln() * a.sqrt() + a * a - a.sinh() + a.cosh() * a.tanh() + 1.0 / a;
        let stepped = (7.0 * a).floor() * (a - 0.5).signum() - (0.6 - a).abs() + if a > 0.4 { -a } else { 3.0 };
        let found = [outputs.circular[k], outputs.growing[k], outputs.stepped[k]];
        assert_relative_eq!(found[..], [circular, growing, stepped][..], epsilon = 1e-13);
    }
}

#[test]
fn a_long_surface_is_hit_at_its_zero() {
    routh::model! {
        /// The sum is the series of −ln(1 − x).
        model Series {
            coord x = 0;
            start der(x) = 1;
            kinetic der(x)^2 / 2;
            let mut total = 0;
            for k in 0..600 {
                total = x * (total + 1 / (600 - k));
            }
            impact wall: total <= 0.5;
        }
    }
    let run = Simulation::new(&Series {}).run(0.5).unwrap();
    let hit = 1.0 - (-0.5f64).exp();
    assert_abs_diff_eq!(run.events()[0].time, hit, epsilon = 1e-9);
    assert_abs_diff_eq!(run.end().x, 2.0 * hit - 0.5, epsilon = 1e-9);
}

#[test]
fn many_roots_and_reciprocals_keep_their_places() {
    routh::model! {
        model Charges {
            coord x = 0.5;
            kinetic der(x)^2 / 2;
            for k in 1..=15 {
                potential k / norm([x - k, 1]) + ln(x + k);
            }
        }
    }
    let force = |k: f64| k * (0.5 - k) / (0.5 - k).hypot(1.0).powi(3) - 1.0 / (0.5 + k);
    let found = Charges {}.accelerations(&Charges {}.start()).x;
    assert_relative_eq!(found, (1..=15).map(f64::from).map(force).sum::<f64>(), max_relative = 1e-14);
}

#[test]
fn a_long_run_can_be_read_anywhere_in_little_memory() {
    routh::model! {
        model Driven {
            coord x = [0; 8];
            state push = 0;
            when t >= 9000 { push = 1; }
            for i in 0..8 {
                kinetic der(x[i])^2 / 2;
                potential x[i]^2 / 2;
                force x[i]: 3 * i * cos(2 * t) + push;
            }
        }
        model Free {
            coord x = [1; 8];
            kinetic norm(der(x))^2 / 2;
            potential norm(x)^2 / 2;
        }
    }
    let (mut driven, free) = (None, Simulation::new(&Free {}).run(10_000.0).unwrap());
    // Only an explicit step can be retraced.
    let simulation = Simulation::new(&Driven {}).method(routh::Method::RungeKutta);
    let memory = allocation_counter::measure(|| driven = simulation.run(10_000.0).ok());
    let driven = driven.unwrap();
    // Eight coefficients of sixteen variables would take 1,024 bytes for each step.
    assert!(driven.steps() > 50_000 && memory.bytes_current < 500 * driven.steps() as i64, "{memory:?}");
    for t in (0..1000).map(|k| 9.999 * f64::from(k)) {
        let pushed = if t > 9000.0 { 1.0 - (t - 9000.0).cos() } else { 0.0 };
        assert_abs_diff_eq!(driven.at(t).unwrap().x[1], t.cos() - (2.0 * t).cos() + pushed, epsilon = 1e-6);
        assert_abs_diff_eq!(free.at(t).unwrap().x[7], t.cos(), epsilon = 1e-6);
    }
}
