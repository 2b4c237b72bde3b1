//! What a page holds. The gallery's tests open pages in a browser.

use crate::{assert_near, ball, saved};
use base64::Engine;
use routh::{Method, Model, Run, Simulation};
use routh_report::Report;
use serde_json::Value;

/// Its data, and its size.
fn page<M: Model>(run: &Run<M>) -> (Value, usize) {
    let html = String::from_utf8(saved(Report::new(run), "html")).unwrap();
    let data = html.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    (serde_json::from_str::<Value>(data).unwrap()["run"].take(), html.len())
}

fn unpack(packed: &Value) -> Vec<f64> {
    let bytes = |key: &str| Some(base64::engine::general_purpose::STANDARD.decode(packed[key].as_str()?).unwrap());
    let single = |&own| {
        packed["offset"].as_f64().unwrap() + packed["scale"].as_f64().unwrap() * f64::from(f32::from_le_bytes(own))
    };
    match (bytes("doubles"), bytes("singles")) {
        (Some(doubles), _) => doubles.as_chunks().0.iter().map(|&own| f64::from_le_bytes(own)).collect(),
        (_, Some(singles)) => singles.as_chunks().0.iter().map(single).collect(),
        _ => vec![packed.as_f64().unwrap_or(f64::NAN)],
    }
}

fn channel<'a>(run: &'a Value, name: &str) -> &'a Value {
    run["channels"].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap()
}

fn course(times: &Value, values: &Value) -> Vec<(f64, f64)> {
    unpack(times).into_iter().zip(unpack(values)).collect()
}

/// Each time that comes twice with values far apart, and those values.
fn jumps(course: &[(f64, f64)]) -> Vec<[f64; 3]> {
    let pairs = course.windows(2).filter(|pair| pair[0].0 == pair[1].0 && (pair[0].1 - pair[1].1).abs() > 1e-3);
    pairs.map(|pair| [pair[0].0, pair[0].1, pair[1].1]).collect()
}

#[track_caller]
fn assert_jumps(course: &[(f64, f64)], expected: &[[f64; 3]]) {
    let found = jumps(course);
    assert_eq!(found.len(), expected.len(), "{found:?}");
    found.concat().into_iter().zip(expected.concat()).for_each(|(found, expected)| assert_near(found, expected, 1e-6));
}

routh::model! {
    model Steps {
        state x = 0;
        state count = 0;
        input u = 0;
        der(x) = 1;
        every 0.4 { count += 1; x = 0; }
        output saw = rem(t, 0.7);
        draw disc(0.1) { at: [rem(t, 0.9), 0] }
    }

    model Pushed {
        param force = 0;
        param drag = 0;
        coord x = 0;
        start der(x) = 1;
        kinetic der(x)^2 / 2;
        force x: force;
        dissipation drag * der(x)^2 / 2;
    }

    model Crate {
        body block { mass: 1, shape: square(1) }
        start block = [0, 0.5, 0];
        start der(block.x) = 2;
        obstacle floor { shape: wall([0, 1]) }
        gravity [0, -10];
        collide block, floor { restitution: 0, friction: 0.2 }
        mode Early { when t >= 1.5 { goto Late; } }
        mode Late {}
    }

    model Hits {
        body puck { mass: 1, shape: disc(0.5) }
        start puck = [-2, 0.3, 0];
        start der(puck.x) = 1;
        obstacle post { shape: square(2), at: [1, 0] }
        collide puck, post;

        coord q = [0.6, 1];
        start der(q[1]) = -0.1;
        kinetic dot(der(q), der(q)) / 2;
        let half = [cos(q[0]), sin(q[0])];
        impact tip: q[1] - half[1] >= 0;
        draw line([5, q[1]] + half, [5, q[1]] - half);
    }

    model Hum {
        coord x = 1;
        kinetic der(x)^2 / 2;
        potential 9e4 * x^2 / 2;
        output spike = x + 5 * exp(-((t - 617.3) / 0.004)^2);
        draw disc(0.1) { at: [x, 0] }
    }
}

#[test]
fn both_sides_of_each_jump_are_kept_whether_of_an_impact_a_tick_a_table_or_an_output_alone() {
    let of = |run: &Value, name| course(&run["times"], &channel(run, name)["values"]);
    let (bounces, _) = page(&ball());
    assert_jumps(&of(&bounces, "der(y)"), &[[1.0, -10.0, 5.0], [2.0, -5.0, 2.5]]);
    assert_jumps(&of(&bounces, "energy.impact_loss"), &[[1.0, 0.0, 37.5], [2.0, 37.5, 46.875]]);

    let (steps, _) =
        page(&Simulation::new(&Steps {}).input_table("u", [(0.0, 0.0), (0.5, 1.0), (0.5, 3.0)]).run(1.0).unwrap());
    assert_jumps(&of(&steps, "x"), &[[0.4, 0.4, 0.0], [0.8, 0.4, 0.0]]);
    assert_jumps(&of(&steps, "count"), &[[0.4, 1.0, 2.0], [0.8, 2.0, 3.0]]);
    assert_jumps(&of(&steps, "u"), &[[0.5, 1.0, 3.0]]);
    assert_jumps(&of(&steps, "saw"), &[[0.7, 0.7, 0.0]]);
    assert_jumps(&course(&steps["scene"]["times"], &steps["scene"]["figures"][0]["numbers"][2]), &[[0.9, 0.9, 0.0]]);
}

#[test]
fn the_ledger_is_right_within_a_long_step() {
    let of = |model: Pushed, name| {
        let (run, _) = page(&Simulation::new(&model).run(2.0).unwrap());
        course(&run["times"], &channel(&run, name)["values"])
    };
    let work = of(Pushed { force: 3.0, drag: 0.0 }, "energy.work");
    assert!(work.len() > 1000);
    work.into_iter().for_each(|(t, work)| assert_near(work, 3.0 * (t + 1.5 * t * t), 1e-5));
    let lost = of(Pushed { force: 0.0, drag: 1.0 }, "energy.dissipated");
    lost.into_iter().for_each(|(t, lost)| assert_near(lost, 0.5 - 0.5 * (-2.0 * t).exp(), 1e-6));
}

#[test]
fn the_timeline_has_the_modes_and_how_each_contact_holds() {
    let (run, _) = page(&Simulation::new(&Crate {}).run(2.0).unwrap());
    let lanes = run["lanes"].as_array().unwrap().iter().map(|lane| {
        let changes = course(&lane["times"], &lane["values"]).into_iter();
        changes
            .fold(lane["name"].to_string(), |all, (t, word)| format!("{all} {t:.6} {}", lane["words"][word as usize]))
    });
    // Friction takes 2 m/s off in a second.
    let expected =
        [r#""mode" 0.000000 "Early" 1.500000 "Late""#, r#""block/floor" 0.000000 "slipping" 1.000000 "in contact""#];
    assert_eq!(lanes.collect::<Vec<_>>(), expected);
}

#[test]
fn an_impact_is_marked_where_the_shapes_meet_or_at_the_end_that_strikes() {
    let (run, _) = page(&Simulation::new(&Hits {}).run(5.0).unwrap());
    let [xs, ys] = [0, 1].map(|axis| unpack(&run["events"]["places"][axis]));
    let found = [xs[0], ys[0], xs[1], ys[1]];
    found
        .into_iter()
        .zip([0.0, 0.3, 5.0 - 0.6f64.cos(), 0.0])
        .for_each(|(found, expected)| assert_near(found, expected, 1e-6));
}

#[test]
fn a_million_steps_fit_in_a_page_that_keeps_their_peaks() {
    let hum = Simulation::new(&Hum {}).method(Method::Symplectic { step: 1e-3 }).run(1000.0).unwrap();
    let (run, size) = (hum.steps() >= 1_000_000).then(|| page(&hum)).unwrap();
    assert!(size < 10_000_000 && run["isThinned"] == true && run["scene"]["isCoarse"] == true, "{size}");
    let peaks = |name| course(&channel(&run, name)["peaks"]["times"], &channel(&run, name)["peaks"]["values"]);
    let swings = peaks("x");
    assert!(swings.len() > 4000);
    swings.into_iter().for_each(|(_, x)| assert_near(x.abs(), 1.0, 3e-3));
    let (t, height) = peaks("spike").into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let finely = (0..10_000).map(|k| hum.outputs_at(617.29 + 2e-6 * f64::from(k)).unwrap().spike);
    assert_near(t, 617.3, 0.004);
    assert_near(height, finely.fold(0.0, f64::max), 0.03);
}

#[test]
fn of_very_many_events_the_first_and_the_last_are_listed() {
    let run = Simulation::new(&crate::Ball { e: 1.0 }).run(100_000.0).unwrap();
    let (page, size) = page(&run);
    let times = unpack(&page["events"]["times"]);
    assert!(size < 10_000_000 && times.len() < 20_000 && page["events"]["count"] == 50_000, "{size}");
    assert_eq!([times[0], times[times.len() - 1]], [run.events()[0].time, run.events()[49_999].time]);
}
