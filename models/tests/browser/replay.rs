//! The page of a run, used as a reader uses it.

use crate::{Chromium, MIDDLE, browser};
use routh::Run;
use routh_models::angry_birds_space::{AngryBirdsSpace, scenarios};
use serde_json::json;

const BIRD: [u8; 3] = [0xe0, 0x31, 0x31];
const PLANETS: [[u8; 3]; 2] = [[0xb0, 0x89, 0x68], [0x8d, 0x7b, 0xb8]];
const ORANGE: [u8; 3] = [0xff, 0xa5, 0x00];

fn story(browser: &mut Chromium) -> Run<AngryBirdsSpace> {
    browser.show("run angry-birds-space");
    // The marks of the impacts would hide some of the bird.
    browser.click("#replay [type=checkbox]", MIDDLE);
    browser.read("document.activeElement.blur()");
    scenarios()[0].run().unwrap()
}

/// From the pixels alone: the planets are at (0, 0) and (15, −3).
fn bird(browser: &mut Chromium) -> [f64; 2] {
    let [bird, first, second] = [BIRD, PLANETS[0], PLANETS[1]].map(|color| browser.blob(color).0);
    let scale = (second[0] - first[0]) / 15.0;
    [(bird[0] - first[0]) / scale, (first[1] - bird[1]) / scale]
}

/// A pixel is 0.05 wide.
#[track_caller]
fn assert_bird_is_right(browser: &mut Chromium, run: &Run<AngryBirdsSpace>) {
    let (seen, state) = (bird(browser), run.at(browser.clock()).unwrap());
    assert!((seen[0] - state.bird.x).hypot(seen[1] - state.bird.y) < 0.05, "{seen:?} is not {state:?}");
}

#[test]
fn scrubbing_moves_the_bird_to_where_the_run_has_it() {
    let mut browser = browser!();
    let run = story(&mut browser);
    assert_bird_is_right(&mut browser, &run);
    for share in [0.06, 0.25, 0.17, 0.83] {
        let [from, to] = [0.5, share].map(|share| browser.point(".scrub", [share, 0.5]));
        browser.drag(from, to);
        let t = browser.clock();
        assert!((t / 20.0 - share).abs() < 0.02, "{t}");
        assert_bird_is_right(&mut browser, &run);
        let (shown, x) = (browser.text("#plots .plot output").parse::<f64>().unwrap(), run.at(t).unwrap().bird.x);
        assert!((shown - x).abs() < 1e-3, "the plot has {shown} for {x}");
    }
    browser.assert_quiet();
}

#[test]
fn an_event_is_sought_by_its_row_and_by_the_keys() {
    let mut browser = browser!();
    let run = story(&mut browser);
    let (index, hit) = run.events().iter().enumerate().find(|own| own.1.name() == "bird/pig1").unwrap();
    let row = format!("#events tbody tr:nth-child({})", index + 1);
    browser.click(&row, MIDDLE);
    assert!((browser.clock() - hit.time).abs() < 1e-9);
    assert!(browser.text("#events [aria-current=true]").ends_with("impactbird/pig1"));
    assert_bird_is_right(&mut browser, &run);
    // At an event the plots have the state after it.
    browser.read("$('#plots select').value = 'der(bird.x)'");
    browser.click("[aria-label='Add a plot of the variable']", MIDDLE);
    let shown: f64 = browser.text("#plots .plot:last-child output").parse().unwrap();
    assert!((shown - hit.after.der.bird.x).abs() < 1e-3, "{shown}");

    for (key, event) in [("n", index + 1), ("n", index + 2), ("p", index + 1)] {
        browser.press(key);
        assert!((browser.clock() - run.events()[event].time).abs() < 1e-9, "{key}");
    }
    browser.assert_quiet();
}

#[test]
fn it_plays_and_pauses_and_a_click_on_a_plot_seeks() {
    let mut browser = browser!();
    let run = story(&mut browser);
    browser.press(" ");
    assert_eq!(browser.text(".play"), "Pause");
    assert!((0..1000).any(|_| browser.clock() > 0.1));
    browser.press(" ");
    let paused = browser.clock();
    assert_eq!((browser.clock(), browser.text(".play").as_str()), (paused, "Play"));
    assert_bird_is_right(&mut browser, &run);

    // A hand is seldom still between the press and the release.
    let [x, y] = browser.point("#plots .plot .u-over", [0.25, 0.5]);
    browser.drag([x - 2.0, y - 1.0], [x, y]);
    assert!((browser.clock() - 5.0).abs() < 0.1);
    // A drag over the first half of one plot zooms them all.
    let [from, to] = [0.001, 0.5].map(|share| browser.point("#plots .plot .u-over", [share, 0.5]));
    browser.drag(from, to);
    browser.click("#energy .u-over", [0.25, 0.5]);
    assert!((browser.clock() - 2.5).abs() < 0.1);
    browser.assert_quiet();
}

#[test]
fn the_scene_is_zoomed_and_moved_and_reads_out_its_coordinates() {
    let mut browser = browser!();
    story(&mut browser);
    let (centre, area) = browser.blob(PLANETS[0]);
    browser.press("+");
    assert!((browser.blob(PLANETS[0]).1 / area - 2.25).abs() < 0.1);
    browser.press("0");
    browser.drag(centre, [centre[0] + 40.0, centre[1] + 25.0]);
    let moved = browser.blob(PLANETS[0]).0;
    assert!((moved[0] - centre[0] - 40.0).hypot(moved[1] - centre[1] - 25.0) < 1.0);
    let bird = browser.blob(BIRD).0;
    browser.hover(bird);
    let point: Vec<f64> = browser.text("#pointer").split(", ").map(|own| own.parse().unwrap()).collect();
    assert!((point[0] + 10.0).hypot(point[1] - 4.0) < 0.1, "{point:?}");
    browser.assert_quiet();
}

routh::model! {
    model Beacon {
        state x = 0;
        der(x) = 1;
        // What is planar lies in z = 0.
        draw disc(0.2) { at: [x, 2], color: "orange" }
        draw disc(0.1) { at: [0, 0, 0], color: "#e03131" }
        draw disc(0.1) { at: [0, 0, 1], color: "#b08968" }
    }
}

#[test]
fn a_view_of_space_is_turned() {
    let mut browser = browser!();
    let page = browser.folder.path().join("beacon.html");
    routh_report::save(&routh::Simulation::new(&Beacon {}).run(0.5), &page).unwrap();
    browser.open(&page);
    // Seen from the azimuth a, the point (0, 2, 0) is 2 sin a to the right, and the top of the mast cos 20° up.
    let sine = |browser: &mut Chromium| {
        let [beacon, foot, top] = [ORANGE, BIRD, PLANETS[0]].map(|color| browser.blob(color).0);
        (beacon[0] - foot[0]) / (foot[1] - top[1]) * 20f64.to_radians().cos() / 2.0
    };
    assert!((sine(&mut browser) - 0.5).abs() < 0.01);
    let from = browser.point("#scene", MIDDLE);
    browser.drag(from, [from[0] + 100.0, from[1]]);
    assert!((sine(&mut browser) - (30f64.to_radians() - 0.8).sin()).abs() < 0.01);
    browser.assert_quiet();
}

#[test]
fn a_failed_run_opens_at_its_failure_with_the_cause() {
    let mut browser = browser!();
    browser.show("run ball --max-events 1");
    assert!(browser.text("[role=alert]").contains("more than 1 events"));
    // The fall, and then a flight with 0.8 of its speed.
    assert!((browser.clock() - 2.6 * (2.0 / 9.81f64).sqrt()).abs() < 1e-9);
    assert!(browser.blob(ORANGE).1 > 100.0);
    browser.assert_quiet();
}

#[test]
fn a_long_run_reads_out_only_values_that_it_has() {
    let mut browser = browser!();
    browser.show("run ball --scenario elastic --until 30000");
    browser.click(".scrub", [0.37, 0.5]);
    let note = browser.text("#plots > .remark");
    let t: f64 = note.trim_end_matches('.').rsplit(' ').next().unwrap().parse().unwrap();
    let y: f64 = browser.text("#plots .plot output").parse().unwrap();
    // The ball is at the top at every multiple of its period, and the time is given to a thousandth.
    let period = 2.0 * (2.0 / 9.81f64).sqrt();
    let from_top = t - period * (t / period).round();
    assert!((y - (1.0 - 9.81 * from_top * from_top / 2.0)).abs() < 5e-3, "{note} {y}");
    browser.assert_quiet();
}

#[test]
fn it_is_dark_when_asked_and_fits_a_phone() {
    let mut browser = browser!();
    browser.resize(360, 700);
    browser
        .call("Emulation.setEmulatedMedia", json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}));
    let is_dark = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]) < 64";
    for command in ["run lander", "sweep ball --vary e=0.5:0.9:3 y=1:2:3", "optimize two-cubics"] {
        browser.show(command);
        assert_eq!(browser.read("document.documentElement.scrollWidth <= innerWidth"), true, "{command}");
        assert_eq!(browser.read(is_dark), true);
        browser.click("header button", MIDDLE);
        assert_eq!(browser.read(is_dark), false);
        browser.assert_quiet();
    }
}
