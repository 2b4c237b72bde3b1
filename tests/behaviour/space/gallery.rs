//! The arm, the free box and the bicycle, against outside figures and closed forms.

use crate::support::{assert_near, run};
use routh::Simulation;
use routh::nalgebra::{Complex, Matrix4};
use routh_models::arm::{self, Arm};
use routh_models::bicycle::{self, Bicycle};
use routh_models::tumbling_box::{self, TumblingBox};
use std::f64::consts::TAU;

#[test]
fn the_arm_agrees_with_an_outside_computation() {
    let reference: serde_json::Value = serde_json::from_str(include_str!("../../data/arm.json")).unwrap();
    let (arm, states) = (Arm::default(), reference["states"].as_array().unwrap());
    assert_eq!(states.len(), 5);
    for state in states {
        let [q, v, a] = ["q", "v", "a"].map(|key| std::array::from_fn(|i| state[key][i].as_f64().unwrap()));
        let mut s = arm.start();
        (s.q, s.der.q) = (q, v);
        assert_near!(arm.accelerations(&s), a, 1e-11);
        assert_near!(arm.energy(&s).total(), state["energy"].as_f64().unwrap(), 1e-11);
        s.torque = [3.0, -20.0, 1.0, 5.0, -2.0, 0.5, 0.1];
        assert_near!(arm.inverse_dynamics(&s, &arm.accelerations(&s)), s.torque, 1e-11);
    }
}

#[test]
fn the_arm_reaches_its_goal() {
    assert_near!(arm::scenarios()[0].run().unwrap().end().q, arm::GOAL, 1e-4);
}

/// ω₂ is a multiple of sn(λt, k), whose period is 4K/λ (Landau and Lifshitz, *Mechanics*, §37).
#[test]
fn a_free_box_flips_with_its_elliptic_period_and_keeps_its_angular_momentum() {
    let model = TumblingBox { g: 0.0, launch: [0.0; 3], twirl: [0.0, 6.0, 0.05], ..TumblingBox::default() };
    let ([a, b, c], [_, middle, last]) = ([0.2 / 12.0, 0.4 / 12.0, 0.52 / 12.0], model.twirl);
    // L² − 2E J₁, and the complement of k².
    let excess = b * (b - a) * middle * middle + c * (c - a) * last * last;
    let complement = c * (c - a) * last * last / excess;
    let (mean, _) = (0..10).fold((1.0, complement.sqrt()), |(x, y): (f64, f64), _| ((x + y) / 2.0, (x * y).sqrt()));
    let period = TAU / mean / ((c - b) * excess / (a * b * c)).sqrt();

    let run = run(model, 5.0 * period);
    for quarter in 0..20 {
        let outputs = run.outputs_at(f64::from(quarter) * period / 4.0).unwrap();
        assert_near!(outputs.spin[1], [middle, 0.0, -middle, 0.0][quarter as usize % 4], 1e-5);
        assert_near!(outputs.momentum, [0.0, b * middle, c * last], 1e-9 * b * middle);
    }
    assert_near!(run.end().brick.orientation.iter().map(|entry| entry * entry).sum::<f64>(), 1.0, 1e-15);
}

/// Those of the lean, the steer and their rates, by central differences about the upright motion.
fn eigenvalues(speed: f64) -> Vec<Complex<f64>> {
    let (model, step) = (Bicycle { speed, ..Bicycle::default() }, 1e-6);
    let rates = |column: usize, change: f64| {
        let mut s = model.start();
        s.der.lean = 0.0;
        *[&mut s.lean, &mut s.steer, &mut s.der.lean, &mut s.der.steer][column] = change;
        let s = Simulation::new(&model).start(s).run(1e-6).unwrap().at(0.0).unwrap();
        let accelerations = model.accelerations(&s);
        [s.der.lean, s.der.steer, accelerations[3], accelerations[5]]
    };
    let matrix = Matrix4::from_fn(|row, column| (rates(column, step)[row] - rates(column, -step)[row]) / (2.0 * step));
    let mut values = matrix.complex_eigenvalues().as_slice().to_vec();
    values.sort_by(|a, b| a.re.total_cmp(&b.re));
    values
}

/// The figures here and below are those of Meijaard, Papadopoulos, Ruina and Schwab.
#[test]
fn the_bicycle_has_the_published_eigenvalues() {
    let found: Vec<f64> = eigenvalues(5.0).iter().flat_map(|value| [value.re, value.im.abs()]).collect();
    let weave = [-0.775_341_882_195_85, 4.464_867_713_788_23];
    assert_near!(found, [[-14.078_389_692_798_22, 0.0], weave, weave, [-0.322_866_429_004_09, 0.0]].concat(), 1e-8);
}

#[test]
fn the_bicycle_is_stable_only_between_the_published_speeds() {
    let (weave, capsize) = (4.292_382_536_341_11, 6.024_262_015_388_37);
    let speeds = [weave - 1e-6, weave + 1e-6, capsize - 1e-6, capsize + 1e-6];
    assert_eq!(speeds.map(|speed| eigenvalues(speed)[3].re < 0.0), [false, true, true, false]);
}

#[test]
fn the_bicycle_rights_itself_and_keeps_its_energy() {
    let run = run(Bicycle::default(), 40.0);
    routh::assert_energy_conserved!(run, 1e-11);
    assert!(run.sample(0.1).any(|s| s.lean > 0.1) && run.end().lean.abs() < 1e-6);
    // The energy of the push ends up in the forward speed.
    let faster = Bicycle { speed: 0.3 * run.end().der.roll[0], ..Bicycle::default() };
    let mut upright = faster.start();
    upright.der.lean = 0.0;
    assert_near!(faster.energy(&upright).total(), run.energy().initial, 1e-6);
}

#[test]
fn a_slow_bicycle_falls() {
    for speed in [0.0, 2.0, 3.0] {
        let run = run(Bicycle { speed, ..Bicycle::default() }, 20.0);
        assert_eq!(run.stopped().map(|event| event.name()), Some("fallen"));
        routh::assert_energy_conserved!(run, 1e-9);
    }
}

#[test]
fn each_scenario_runs_and_balances() {
    arm::scenarios().iter().for_each(|own| routh::assert_energy_balanced!(own.run().unwrap(), 1e-9));
    bicycle::scenarios().iter().for_each(|own| routh::assert_energy_balanced!(own.run().unwrap(), 1e-9));
    tumbling_box::scenarios().iter().for_each(|own| routh::assert_energy_balanced!(own.run().unwrap(), 1e-9));
}
