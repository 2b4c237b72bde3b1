use crate::{Ball, ball, saved};
use routh::Simulation;
use routh_report::Report;
use serde_json::{Value, json};

#[test]
fn every_number_of_each_table_reads_back_bit_for_bit() {
    let run = ball();
    let row = |s: crate::BallState| [s.t, s.y, s.der.y, 1.0, run.outputs_at(s.t).unwrap().third];
    let expected: Vec<u64> = run.sample(0.07).chain([run.end()]).flat_map(row).map(f64::to_bits).collect();
    let file = |extension| saved(Report::new(&run).every(0.07), extension);

    let csv = String::from_utf8(file("csv")).unwrap().replace("true", "1");
    let (header, rows) = csv.split_once('\n').unwrap();
    assert_eq!(header, "t,y,der(y),is_lit,third");
    assert_eq!(
        rows.split_terminator([',', '\n']).map(|own| own.parse::<f64>().unwrap().to_bits()).collect::<Vec<_>>(),
        expected
    );

    let json: Value = serde_json::from_slice(&file("JSON")).unwrap();
    assert_eq!(json["columns"], header.split(',').collect::<Value>());
    let cells = json["samples"].as_array().unwrap().iter().flat_map(|row| row.as_array().unwrap());
    assert_eq!(
        cells.map(|own| own.as_f64().unwrap_or(f64::from(*own == true)).to_bits()).collect::<Vec<_>>(),
        expected
    );

    // As NumPy's `save` writes an array of this shape.
    let npy = file("npy");
    let start = format!("{:117}\n", "{'descr': '<f8', 'fortran_order': False, 'shape': (34, 5), }");
    assert_eq!(npy[..128], [b"\x93NUMPY\x01\x00\x76\x00", start.as_bytes()].concat());
    assert_eq!(npy[128..].as_chunks().0.iter().map(|&own| u64::from_le_bytes(own)).collect::<Vec<_>>(), expected);
}

#[test]
fn the_json_of_a_run_from_rust_has_all_that_was_set() {
    let simulation = Simulation::new(&Ball { e: 0.25 }).seed(7).tolerance(1e-9).stop_at("floor").max_steps(99);
    let run = simulation.input_table("is_lit", [(0.5, false)]).control(0.4, |_| {}).run(3.0);
    let json: Value = serde_json::from_slice(&saved(Report::new(&run), "json")).unwrap();
    let expected = json!({
        "format": "routh-run", "version": 1, "model": "ball", "params": {"e": 0.25},
        "start": {"t": 0.0, "y": 5.0, "der(y)": 0.0, "is_lit": true}, "inputs": {"is_lit": [[0.5, false]]}, "controllers": 1,
        "seed": 7, "until": 3.0, "tolerance": 1e-9, "method": "automatic", "stop_at": ["floor"], "max_steps": 99, "stopped": "floor",
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(json[key], *value, "{key}"));
}
