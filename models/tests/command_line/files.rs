//! `--inputs` and `--config`.

use crate::{assert_near, json, routh, scratch};
use serde_json::Value;
use std::fs;

/// Saves a file, and gives the option that reads it.
fn option(file: &str, content: impl AsRef<[u8]>) -> String {
    fs::write(scratch(file), content).unwrap();
    format!("--{} {file}", if file.ends_with(".csv") { "inputs" } else { "config" })
}

#[track_caller]
fn assert_refused(model: &str, file: &str, cases: &[(&str, usize, &str)]) {
    for &(content, line, cause) in cases {
        let ended = routh(&format!("run {model} {} --out unwritten.csv", option(file, content)));
        assert!(ended.status == Some(2) && ended.out.is_empty() && !scratch("unwritten.csv").exists(), "{content}");
        let is_placed = ended.error.starts_with(&format!("error: {file}, line {line}: "));
        assert!(is_placed && ended.error.contains(cause), "{content}\n{}", ended.error);
    }
}

#[test]
fn inputs_take_the_place_of_the_scenario_s() {
    let run = json(&format!("flappy-bird {} --until 0.3", option("early.csv", "t,pressed\n0,0\n0.1,1\n0.3,0\n")));
    assert_near(&run["end"]["y"], 2.0 - 9.81 * 0.1 * 0.1 / 2.0 + 2.0 * 0.2);

    // A force that rises from 0 to 6 N in 2 s gives an impulse of 6 N s, whatever the pole does. No controller adds to it.
    let end = &json(&format!("cart-pole {} --until 2", option("ramp.csv", "t,u\n0,0\n2,6\n")))["end"];
    let [speed, spin, angle] = ["der(x)", "der(theta)", "theta"].map(|name| end[name].as_f64().unwrap());
    assert_near(&(1.2 * speed + 0.2 * 0.5 * spin * angle.cos()).into(), 6.0);
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let run = |content: &[u8]| json(&format!("lander {} --until 3", option("saved.csv", content)));
    let plain = "t,thrust,torque\n0,0,-1.5\n1.5,2500.25,\n2,100,3\n";
    let expected = run(plain.as_bytes());
    assert_eq!((&expected["end"]["thrust"], &expected["end"]["torque"]), (&100.0.into(), &3.0.into()));
    let wide: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 9] = [
        b"No.;Time (s);THRUST;Torque;Remarks\n1;0;0;\x961,5;d\xe9but\n2;1,5;2500,25;;\n3;2;\xa0100;3;fin\n",
        b"Time, thrust, and so on\nUnnamed: 0,t,thrust,torque\n0,0,0,-1.5\n1,1.5,2500.25,\n2,,,\n3,2,100,3\n",
        &wide,
        b"\xef\xbb\xbft,thrust,torque\r\n0,0,-1.5\r\n1.5,2500.25,\r\n2,100,3",
        b"t;thrust;torque\n0;0;-1,5\n1,5;2500,25;\n2;100;3\n",
        b"Vol d'\xe9t\xe9\n\nTorque\tTime\tThrust\t\n-1.5\t0\t0\t\n\t1.5\t2500.25\t\n\n3\t2\t100\t\n",
        "\"t\", \"thrust\", \"torque\"\n0, 0, −1.5\n# The burn\n1.5, \"2500.25\",\n2, 1e2, +3\n,,\n".as_bytes(),
        b"t,thrust,torque\r0,0,-1.5\r1.5,2500.25,\r2,100,3\r",
        b",t,thrust,torque\n0,0,0,-1.5\n1,1.5,2500.25,\n2,2,100,3\n",
    ];
    variants.into_iter().for_each(|variant| assert_eq!(run(variant), expected, "{}", String::from_utf8_lossy(variant)));
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_cause() {
    let cases = [
        ("", 1, "the file is empty"),
        ("thrust\n1\n", 1, "expected a header with the column `t`"),
        ("t,thrust\n0,1\n#N/A,2\n", 3, "`t` cannot be `#N/A`"),
        ("\n\n0,1\n1,2\n", 3, "as in `t,thrust`"),
        ("t,thurst\n0,1\n", 1, "did you mean `thrust`?"),
        ("t,fuel\n0,1\n", 1, "`fuel` is not an input; the inputs are: thrust, torque"),
        ("t,thrust,thrust\n0,1,2\n", 1, "two columns `thrust`"),
        ("t,thrust\n", 1, "has no values"),
        ("t,thrust\n0,1\n\n\n1,lots\n", 5, "`thrust` cannot be `lots`"),
        ("t,thrust\r\n0,1\r\n1,NaN\r\n", 3, "a finite number"),
        ("t,thrust\n0,1\n2,1\n1,1\n", 4, "the time goes back from 2 to 1"),
        ("t,thrust\n0,1\n,2\n", 3, "no time"),
        ("t,thrust\n0,1\n0,5,2\n", 3, "the header has 2 columns, but this row has 3"),
        ("t,thrust\n0,\"1,234\"\n", 2, "could be 1.234 or 1234"),
        ("t;thrust\n0,5;1\n1;1.234\n", 3, "decimal mark"),
        ("t,thrust,Thrust\n0,1,2\n", 1, "two columns `thrust` and `Thrust`"),
        ("t,thrust,torqe\n0,1,2\n", 1, "did you mean `torque`?"),
        ("t,thrust,torque (kN m)\n0,1,2\n", 1, "unknown input `torque (kN m)`"),
        ("t,thrust\ns,kN\n0,1\n", 2, "If this row gives units, delete it"),
    ];
    assert_refused("lander", "bad.csv", &cases);
    assert_refused("flappy-bird", "bad.csv", &[("t,pressed\n0,0\n1,0.5\n", 3, "expected true or false")]);
    assert_refused("ball", "bad.csv", &[("t,u\n0,0\n", 1, "the model has no inputs")]);
    assert!(routh("run lander --inputs absent.csv").error.contains("cannot read `absent.csv`"));
}

const TOML: &str = r#"
version = 1
model = "flappy-bird"
description = "A low, slow flight."
seed = 5
until = 0.4

[params]
has_pipes = true
speed = 1.5
boxes = [[1, 2, 3, 4], [5, 6, 7, 8]]

[start]
y = 1

[inputs]
pressed = [[0.1, true], [0.3, false]]
"#;

const JSON: &str = r#"{"seed": 5, "until": 0.4, "params": {"has_pipes": true, "speed": 1.5, "boxes[1][0]": 5},
 "start": {"y": 1}, "inputs": {"pressed": [[0.1, true], [0.3, false]]}}"#;

#[test]
fn a_config_is_a_scenario_in_toml_or_json() {
    let run = json(&format!("flappy-bird {}", option("flight.toml", TOML)));
    assert_near(&run["end"]["x"], 0.6);
    assert_near(&run["end"]["y"], 1.0 - 9.81 * 0.1 * 0.1 + 2.0 * 0.3);
    assert_eq!(run, json(&format!("flappy-bird {}", option("flight.JSON", format!("\u{feff}{JSON}")))));
    let presses = option("flight.csv", "t,pressed\n0.1,TRUE\n0.3,False\n");
    assert_eq!(
        run,
        json(&format!("flappy-bird --scenario level {presses} --seed 5 --until 0.4 --set speed=1.5 --set y=1"))
    );
}

#[test]
fn a_config_is_read_however_it_was_saved() {
    let run = |file, content: &[u8]| json(&format!("flappy-bird {}", option(file, content)));
    let plain = "until = 0.4\nparams = { has_pipes = true }\nstart = { vy = -0.5, mode = 'Falling' }\n\
        inputs.pressed = [[1e-1, true], [0.3, false]]";
    let expected = run("typed.toml", plain.as_bytes());
    assert_near(&expected["end"]["x"], 0.8);
    let toml = "# Vol d'été\r\nUntil\u{a0}= 0.4\r\n[Params]\r\nHas_Pipes = TRUE\r\n[START]\r\nVY = –0.5\r\n\
        mode = 'falling'\r\n[inputs]\r\nPressed = [[1e–1, True], [0.3,FALSE]]\r\n";
    let json = r#"{"UNTIL": "0.4", "start": {"Vy": –0.5}, "description": "d'été, True", "params": {"has_pipes": True},
        "inputs": {"pressed": [[0.1, "TRUE"], [0.3, False]]}}"#;
    for (file, text) in [("typed.toml", toml), ("typed.json", json)] {
        let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let western: Vec<u8> = text.chars().map(|letter| if letter == '–' { 0x96 } else { letter as u8 }).collect();
        for bytes in [text.replace('–', "−").as_bytes(), &wide, &western] {
            assert_eq!(run(file, bytes), expected, "{}", String::from_utf8_lossy(bytes));
        }
    }
}

#[test]
fn a_run_s_own_table_drives_the_same_run() {
    let ramps = option("own-ramps.csv", "t,thrust,torque\n0,0,0\n1,3000,-20\n2,1000,40\n");
    let first = json(&format!("lander {ramps} --until 2 --every 0.25 --out own-run.csv --out own-run.npy"));
    let second = json("lander --inputs own-run.csv --until 2");
    for name in ["rocket.x", "rocket.y", "fuel", "thrust", "torque"] {
        assert_near(&second["end"][name], first["end"][name].as_f64().unwrap());
    }
    assert!(routh("run lander --inputs own-run.npy").error.contains("not plain text"));
}

#[test]
fn what_is_past_a_limit_is_refused() {
    for (file, mebibytes) in [("huge.csv", 1024), ("huge.json", 256), ("huge.toml", 2)] {
        let option = option(file, "");
        fs::File::create(scratch(file)).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        let ended = routh(&format!("run lander {option}"));
        fs::remove_file(scratch(file)).unwrap();
        assert!(ended.error.contains(&format!("larger than {mebibytes} MiB")), "{}", ended.error);
    }
    let (arrays, tables) = ("[".repeat(10_000), r#"{"a":"#.repeat(10_000));
    assert_refused("lander", "deep.toml", &[(&format!("start = {arrays}"), 1, "nested too deeply")]);
    let json = [
        (&*format!(r#"{{"start": {tables}"#), 1, "nested too deeply"),
        (&format!(r#"{{"{}": 1}}"#, "a".repeat(5000)), 1, "a…` is longer than 4096 bytes"),
    ];
    assert_refused("lander", "deep.json", &json);
}

#[test]
fn options_override_a_config_and_that_its_scenario() {
    let config =
        option("story.toml", "scenario = 'Miss'\nuntil = 1\nparams.alpha = 0.6\n[start]\nder.bird = { x = 5, y = 1 }");
    let sets = "--set der(bird.y)=-1 --until 2";
    let expected: Value =
        json(&format!("angry-birds-space --scenario miss --set alpha=0.6 --set der(bird.x)=5 {sets}"));
    assert_eq!(json(&format!("angry-birds-space {config} {sets}")), expected);
}

#[test]
fn a_bad_config_is_refused_with_its_line_and_cause() {
    let toml = [
        ("until = 1\nuntil = 2", 2, "duplicate key"),
        ("seed = 1\nuntl = 2", 2, "did you mean `until`?"),
        ("\n\nspeed = 2", 3, "`speed` belongs under `params`"),
        ("[params]\nlift = 1\nsped = 2", 3, "did you mean `speed`?"),
        ("[params]\ny = 2", 2, "`y` belongs under `start`"),
        ("[params]\n\nspeed = 'fast'", 3, "`speed` cannot be `fast`"),
        ("[params]\nspeed = nan", 2, "a finite number"),
        ("[params]\nspeed = ", 2, ""),
        ("[start]\nheight = [1, 2]", 2, "`height` has 6 entries, but this gives 2"),
        ("[start]\nmode = 'Soaring'", 2, "expected one of Falling, Rising"),
        ("[inputs]\npressed = [\n[1, true],\n[0, false]]", 4, "the time goes back"),
        ("[inputs]\npressed = true", 2, "takes rows"),
        ("\n", 1, "the file is empty"),
        ("\nuntil = 1\nstart.t = 2", 2, "not before the start"),
        ("seed = -1", 1, "expected a whole number"),
        ("\nmodel = 'pong'", 2, "this is for the model `pong`"),
        ("\nscenario = 'levle'", 2, "did you mean `level`?"),
        ("\nversion = 2", 2, "a later routh"),
        ("Until = 1\nuntil = 2", 2, "`until` is given twice"),
        ("[params]\nspeed = 1,5", 2, "with a point and no comma"),
        ("[params]\nspeed = '1,234'", 2, "with a point and no comma"),
        ("[params]\nspeed = 2024-01-01", 2, "this is a date"),
        ("[params]\nspeed = 1e999", 2, "overflowed"),
        ("\n[params.sped]", 2, "did you mean `speed`?"),
        ("model = “pong”", 1, "quotes must be straight"),
        ("stop_at = 'floor'", 1, "takes a list"),
    ];
    assert_refused("flappy-bird", "bad.toml", &toml);
    let json = [
        ("{", 1, "EOF"),
        ("{\"name\": \"format\",\n\"end\": 0.3}", 2, "unknown key `end`"),
        ("{\"seed\": 9007199254740993.0}", 1, "expected a whole number"),
        ("[1]", 1, "expected a scenario"),
        ("{\"until\": 1,\n}", 2, "trailing comma"),
        ("{\"until\": 1,\n\"until\": 2}", 2, "given twice"),
        ("{\"params\": {\n\"speed\": null}}", 2, "a value of `speed`"),
        ("{\"params\": {\n\"sped\": 2\n}}", 2, "did you mean `speed`?"),
        ("{\"params\": {\n\"speed\": \"fast\",\n\"lift\": 1}}", 2, "`speed` cannot be `fast`"),
        ("{\n\"every\": 0\n}", 2, "a positive number"),
        ("{}\n{}", 2, "trailing characters"),
    ];
    assert_refused("flappy-bird", "bad.json", &json);
    assert!(routh(&format!("run ball {}", option("bad.yaml", ""))).error.contains("must be `.toml` or `.json`"));
}
