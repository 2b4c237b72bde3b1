//! What a page holds. The gallery's tests open pages in a browser.

use crate::{assert_near, ball, saved};
use base64::Engine;
use routh::{Method, Model, Simulation};
use routh_report::{Report, Scene};
use serde_json::Value;

/// Its data, and its size.
fn page<'a, M: Model>(run: impl Into<Report<'a, M>>) -> (Value, usize) {
    let html = String::from_utf8(saved(Report::new(run), "html")).unwrap();
    let data = html.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    (serde_json::from_str::<Value>(data).unwrap()["run"].take(), html.len())
}

fn unpack(packed: &Value) -> Vec<f64> {
    let bytes = |key: &str| Some(base64::engine::general_purpose::STANDARD.decode(packed[key].as_str()?).unwrap());
    let single = |&own| {
        packed["offset"].as_f64().unwrap() + packed["scale"].as_f64().unwrap() * f64::from(f32::from_le_bytes(own))
    };
    if let Some(tops) = bytes("tops") {
        return tops
            .as_chunks()
            .0
            .iter()
            .map(|&own| f64::from_bits(u64::from(u32::from_le_bytes(own)) << 32))
            .collect();
    }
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

    model Wheel {
        param spin = 10;
        coord angle = 0;
        start der(angle) = spin;
        kinetic der(angle)^2 / 2;
        output reach = cos(angle);
        draw line([0, 0], [reach, sin(angle)]);
    }

    model Saw {
        state s = 0;
        der(s) = 1;
        every 0.001 { s = 0; }
    }

    /// It is pushed up for a tick and down for the next, and each tick finds it at x = 0.
    model Ripple {
        state push = 1;
        coord x = 0;
        start der(x) = 0.0005;
        kinetic der(x)^2 / 2;
        force x: push;
        every 0.001 { push = -push; }
    }

    model Sled {
        coord x = 0;
        start der(x) = 1;
        kinetic der(x)^2 / 2;
        impact wall: x <= 2;
        draw square(1) { at: [x, 3] }
    }

    model Burst {
        coord x = 1;
        kinetic der(x)^2 / 2;
        potential -x^4;
        state s = 1;
        der(s) = 600 * s;
        draw disc(0.1) { at: [x, 0] }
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

/// Its least and its greatest value in the run's middle third, peaks included.
fn extent(run: &Value, name: &str) -> [f64; 2] {
    let (own, end) = (channel(run, name), run["span"][1].as_f64().unwrap());
    let points =
        [course(&run["times"], &own["values"]), course(&own["peaks"]["times"], &own["peaks"]["values"])].concat();
    let values = || points.iter().filter(|point| (end / 3.0..end / 1.5).contains(&point.0)).map(|point| point.1);
    [values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max)]
}

#[test]
fn what_happens_between_very_many_ticks_is_kept() {
    let [least, greatest] = extent(&page(&Simulation::new(&Saw {}).run(30.0)).0, "s");
    assert_near(least, 0.0, 1e-9);
    assert_near(greatest, 0.001, 1e-9);
    // Each parabola rises by v² / 2a.
    let [least, greatest] = extent(&page(&Simulation::new(&Ripple {}).run(30.0)).0, "x");
    assert_near(least, -1.25e-7, 1e-9);
    assert_near(greatest, 1.25e-7, 1e-9);
}

#[test]
fn a_wheel_that_turns_many_times_in_one_step_is_followed_or_else_shown_as_a_blur() {
    let (run, _) = page(&Simulation::new(&Wheel { spin: 10.0 }).run(1000.0));
    for pair in course(&run["times"], &channel(&run, "reach")["values"]).windows(2) {
        assert_near(0.5 * (pair[0].1 + pair[1].1), (5.0 * (pair[0].0 + pair[1].0)).cos(), 0.08);
    }
    assert_eq!(run["scene"]["isCoarse"], false);

    // It turns a whole number of times between any two of 2,000 even samples.
    let (run, _) = page(&Simulation::new(&Wheel { spin: 2e6 * std::f64::consts::TAU }).run(1.0));
    let [least, greatest] = extent(&run, "reach");
    assert!(least < -0.99 && greatest > 0.99 && run["scene"]["isCoarse"] == true, "{least} {greatest}");
}

#[test]
fn a_block_that_slides_into_a_surface_is_marked_on_the_side_that_strikes() {
    let (run, _) = page(&Simulation::new(&Sled {}).run(3.0));
    [2.5, 3.0]
        .into_iter()
        .enumerate()
        .for_each(|(axis, own)| assert_near(unpack(&run["events"]["places"][axis])[0], own, 1e-9));
}

#[test]
fn what_comes_before_a_blow_up_can_be_seen_and_read() {
    let (run, _) = page(&Simulation::new(&Burst {}).run(2.0).unwrap_err());
    let [left, right] = [0, 1].map(|corner| run["scene"]["home"][corner][0].as_f64().unwrap());
    assert!(left < 1.0 && (3.0..20.0).contains(&right), "{left} {right}");
    for (t, s) in course(&run["times"], &channel(&run, "s")["values"]) {
        assert_near(s.ln(), 600.0 * t, 1e-5);
    }
}

#[test]
fn thousands_of_overlays_fit_and_with_no_figure_they_are_in_view() {
    let arrow =
        |k: u32| vec![[100.0 + f64::from(k % 50), f64::from(k / 50)], [100.5 + f64::from(k % 50), f64::from(k / 50)]];
    let (run, field) =
        (Simulation::new(&Saw {}).run(0.01), Scene::new().overlay(move |_, _| (0..2500).map(arrow).collect()));
    let (run, size) = page(Report::new(&run).scene(field));
    assert!(size < 2_000_000 && run["scene"]["overlays"]["lengths"][0].as_array().unwrap().len() == 2500, "{size}");
    assert!((90.0..100.0).contains(&run["scene"]["home"][0][0].as_f64().unwrap()));
}
