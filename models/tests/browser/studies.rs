//! The pages of sweeps and optimizations.

use crate::{Chromium, MIDDLE, browser};

fn fact(browser: &mut Chromium, card: &str, name: &str) -> String {
    let terms = format!("[...document.querySelectorAll('{card} dt')]");
    browser
        .read(&format!("{terms}.find((own) => own.textContent === '{name}').nextSibling.textContent"))
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn a_map_tells_which_launch_hits_what() {
    let mut browser = browser!();
    let shared = "angry-birds-space --scenario miss --until 3.5";
    browser.show(&format!("sweep {shared} --vary der(bird.x)=7:9:3 der(bird.y)=-1.5:1.5:3"));
    assert_eq!(browser.read("$('#sweep select').value"), "first_impact");
    let mut seen = Vec::new();
    for (down, upward) in [(0.85, -1.5), (0.5, 0.0), (0.15, 1.5)] {
        browser.click("#cases .u-over", [0.5, down]);
        let options = browser.text("#options").replace('\'', "");
        assert_eq!(options, format!("--set der(bird.x)=8 --set der(bird.y)={upward}"));
        let alone: serde_json::Value =
            serde_json::from_str(&browser.routh(&format!("run {shared} {options} --json"))).unwrap();
        let impact = alone["events"].as_array().unwrap().iter().find(|event| event["kind"] == "impact");
        seen.push(fact(&mut browser, "#case", "first_impact"));
        assert_eq!(seen[seen.len() - 1], impact.map_or("none", |event| event["name"].as_str().unwrap()));
    }
    assert_eq!(seen, ["bird/planet1", "bird/pig1", "none"]);
    browser.press("ArrowRight");
    assert_eq!(fact(&mut browser, "#case", "der(bird.x)"), "9");
    browser.assert_quiet();
}

#[test]
fn a_curve_has_the_result_of_each_case() {
    let mut browser = browser!();
    browser.show("sweep ball --vary g=2:10:5 --until 0.25 --plot y");
    browser.click("#cases .u-over", MIDDLE);
    assert_eq!(fact(&mut browser, "#case", "end.y"), (1.0 - 6.0 * 0.25 * 0.25 / 2.0).to_string());
    browser.assert_quiet();
}

#[test]
fn the_options_of_a_case_have_its_truths_and_its_exact_seed_and_no_label() {
    let mut browser = browser!();
    let cases = "id,has_pipes,y,seed\n7,true,1.5,18446744073709551615\n8,false,1.2,3\n9,true,1.7,3\n";
    std::fs::write(browser.folder.path().join("cases.csv"), cases).unwrap();
    browser.show("sweep flappy-bird --cases cases.csv");
    assert_eq!(browser.text("#options"), "--set 'has_pipes=true' --set 'y=1.5' --seed 18446744073709551615");
    browser.assert_quiet();
}

#[test]
fn the_iterates_of_two_cubics_are_played_as_the_barrier_falls() {
    let mut browser = browser!();
    browser.show("optimize two-cubics --set p=0.25");
    let state = |browser: &mut Chromium| {
        let [objective, barrier] =
            ["objective", "barrier"].map(|name| fact(browser, "#variables", name).parse::<f64>().unwrap());
        (objective, barrier, browser.read("$('#iterates canvas').toDataURL()"))
    };
    let best = state(&mut browser);
    assert!((best.0 - 5f64.sqrt()).abs() < 1e-7 && best.1 < 1e-8, "{} {}", best.0, best.1);
    browser.click(".scrub", [0.005, 0.5]);
    let first = state(&mut browser);
    assert!(first.0 == 20.0 && first.1 > 1e-3 && first.2 != best.2, "{} {}", first.0, first.1);
    browser.press(" ");
    assert!((0..2000).any(|_| browser.clock() >= 2.0));
    browser.assert_quiet();
}

#[test]
fn the_page_of_a_problem_replays_its_best_run() {
    let mut browser = browser!();
    browser.show("optimize flappy-autopilot");
    assert_eq!(fact(&mut browser, "#params", "stopped by"), "cleared");
    assert!(browser.text("#iterates").contains("Status: optimal") && browser.blob([0xff, 0xa5, 0x00]).1 > 20.0);
    browser.assert_quiet();
}
