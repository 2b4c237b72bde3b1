//! Fits to measurements.

use crate::support::assert_near;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use routh::Simulation;
use routh_optimize::{Error, Fit, Fitted};

routh::model! {
    model Ball {
        param e = 0.8;
        param drag = 0.15;
        param m = 1;
        coord y = 2;
        kinetic m * der(y)^2 / 2;
        potential m * 9.81 * y;
        dissipation m * drag * abs(der(y))^3 / 3;
        impact floor: y >= 0 { restitution: e }
    }

    model Decay {
        param rate = 1;
        state x = 1;
        der(x) = -rate * x;
    }

    model Line {
        param slope = 0;
        param twin = 0;
        input u = 0;
        state x = 0;
        der(x) = slope + twin + u;
        output far = 1000 * x;
    }

    model Kettle {
        param power = 3;
        param Ratio = 0;
        input is_on = false;
        state T = 20;
        der(T) = if is_on { power } else { 0 };
        output is_hot = T > 22;
        output ratio = 1 / (T - 20);
    }
}

fn normal(dice: &mut ChaCha8Rng) -> f64 {
    (0..12).map(|_| dice.random::<f64>()).sum::<f64>() - 6.0
}

fn heights(seed: u64) -> Vec<(f64, f64)> {
    let (run, dice) = (Simulation::new(&Ball::default()).run(3.0).unwrap(), &mut ChaCha8Rng::seed_from_u64(seed));
    run.sample(0.02).map(|s| (s.t, s.y + 0.01 * normal(dice))).collect()
}

fn ball(e: f64, drag: f64) -> Fit {
    Fit::new(&Simulation::new(&Ball::default())).vary("e", e, 0.0..=1.0).vary("drag", drag, 0.0..)
}

fn line() -> Fit {
    Fit::new(&Simulation::new(&Line::default())).vary("slope", 0.0, ..)
}

fn from_file(fit: Fit, bytes: impl AsRef<[u8]>) -> Result<Fitted, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    fit.csv(file.path()).solve()
}

#[test]
fn restitution_and_drag_from_a_file_and_any_guess() {
    let text: String =
        ["t,y\n".into()].into_iter().chain(heights(1).iter().map(|(t, y)| format!("{t},{y}\n"))).collect();
    for (e, drag) in [(0.5, 0.0), (0.99, 0.0), (0.1, 1.0), (1.0, 3.0), (0.3, 0.01), (0.0, 0.0)] {
        let fitted = from_file(ball(e, drag), &text).unwrap();
        for (name, truth) in [("e", 0.8), ("drag", 0.15)] {
            let found = &fitted[name];
            assert!(
                (found.value - truth).abs() < 3.0 * found.standard_error && found.standard_error < 0.003,
                "{fitted}"
            );
        }
        assert_near!(fitted.scatter[0].1, 0.01, 0.002);
    }
}

#[test]
fn the_standard_errors_are_the_scatter_of_repeated_fits() {
    let fits: Vec<Fitted> = (0..60).map(|seed| ball(0.75, 0.1).measured("y", heights(seed)).solve().unwrap()).collect();
    for (name, truth) in [("e", 0.8), ("drag", 0.15)] {
        let squares = fits.iter().map(|own| ((own[name].value - truth) / own[name].standard_error).powi(2));
        assert_near!((squares.sum::<f64>() / 60.0).sqrt(), 1.0, 0.25);
    }
}

#[test]
fn a_straight_line_has_the_textbook_errors() {
    // The residuals are 0.1, −0.3, 0.3 and −0.1, and Σ (t − t̄)² is 5.
    let rows = [(3.0, 6.9), (0.0, 1.1), (1.0, 2.7), (2.0, 5.3)];
    let fitted = line().vary("x", 0.0, ..).measured("x", rows).solve().unwrap();
    assert_near!([fitted["slope"].value, fitted["x"].value], [2.0, 1.0], 1e-6);
    assert_near!([fitted["slope"].standard_error, fitted["x"].standard_error], [0.02f64.sqrt(), 0.07f64.sqrt()], 1e-6);
    let fitted = line().vary("x", 0.0, ..=0.5).measured("x", rows).noise("x", 2.0).solve().unwrap();
    assert_near!(
        [fitted["x"].value, fitted["slope"].value, fitted["slope"].standard_error],
        [0.5, 31.0 / 14.0, 0.8f64.sqrt()],
        1e-6
    );
}

#[test]
fn equal_bounds_take_no_part() {
    // Through (0, 1) the residuals are 0.1, −0.3, 0.3 and −0.1 again, and Σ t² is 14.
    let fitted = line()
        .vary("x", 1.0, 1.0..=1.0)
        .measured("x", [(3.0, 6.9), (0.0, 1.1), (1.0, 2.7), (2.0, 5.3)])
        .solve()
        .unwrap();
    assert_near!(
        [fitted["slope"].standard_error, fitted["x"].standard_error],
        [f64::sqrt(0.2 / 3.0 / 14.0), 0.0],
        1e-6
    );
}

#[test]
fn a_guess_that_is_far_off() {
    let rows: Vec<_> = (1..=30).map(|k| 0.1 * f64::from(k)).map(|t| (t, f64::exp(-t))).collect();
    for guess in [0.0, 1e-6, 40.0, 400.0] {
        let fit = Fit::new(&Simulation::new(&Decay::default())).vary("rate", guess, 0.0..).measured("x", &rows);
        assert_near!(fit.solve().unwrap()["rate"].value, 1.0, 1e-8);
    }
}

#[test]
fn each_series_counts_by_its_own_noise() {
    let dice = &mut ChaCha8Rng::seed_from_u64(3);
    let mut series = |scale: f64, noise: f64| {
        (1..=100).map(|k| (f64::from(k), scale * 2.0 * f64::from(k) + noise * normal(dice))).collect::<Vec<_>>()
    };
    let fitted = line().measured("x", series(1.0, 0.001)).measured("far", series(1000.0, 5000.0)).solve().unwrap();
    assert_near!(fitted["slope"].standard_error * 338_350f64.sqrt(), 0.001, 2e-4);
    assert_near!(fitted["slope"].value, 2.0, 3.0 * fitted["slope"].standard_error);
}

#[test]
fn what_the_measurements_leave_open_has_no_finite_error() {
    let fitted = ball(0.7, 0.1).vary("m", 2.0, 0.1..).measured("y", heights(2)).solve().unwrap();
    assert!(fitted["m"].standard_error.is_infinite() && fitted["e"].standard_error < 0.003, "{fitted}");
    assert_near!(fitted["m"].value, 2.0, 1e-6);
    let fitted = line()
        .vary("twin", 0.0, ..)
        .vary("x", 0.0, ..)
        .measured("x", [(0.0, 1.1), (1.0, 2.7), (2.0, 5.3), (3.0, 6.9), (4.0, 9.0)])
        .solve()
        .unwrap();
    assert_eq!(
        fitted.estimates.iter().map(|own| own.standard_error.is_finite()).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn files_as_people_save_them() {
    let utf16: Vec<u8> = "\u{feff}t\tx\r\n1\t2.5\r\n2\t5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 5] = [
        b"Run 7\n\nTime (s);X\n1;2,5\n2;5\n",
        b",x,t,\n0,2.5,1,\n1,5,2,\n2,NaN,3,\n",
        b"t,x,far\n1,2.5,\n2,,5000\n3,7.5,7500\n",
        b"t,u,x\n0,0,0\n2,0,5\n2,1,\n3,1,8.5\n",
        &utf16,
    ];
    for file in files {
        assert_near!(from_file(line(), file).unwrap()["slope"].value, 2.5, 1e-9);
    }
    let named = line().column("Height (m)", "x").column("clock", "t");
    assert_near!(
        from_file(named, "frame,clock,height (m),note\n1,1,2.5,ok\n2,2,5,blurred\n").unwrap()["slope"].value,
        2.5,
        1e-9
    );
}

#[test]
fn a_run_s_own_table_gives_back_its_params() {
    let kettle = Simulation::new(&Kettle::default());
    let run = kettle.clone().input_table("is_on", [(1.0, true)]).run(2.0).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kettle.csv");
    routh_report::Report::new(&run).every(0.25).save(&path).unwrap();
    assert!(std::fs::read_to_string(&path).unwrap().contains("inf"));
    let fit = Fit::new(&kettle).vary("power", 1.0, 0.0..);
    assert_near!(fit.clone().csv(path).solve().unwrap()["power"].value, 3.0, 1e-7);

    // `T` is the model's, and so not the time.
    let typed = from_file(fit.clone(), "Time;T;is_on\n0;20;TRUE\n1;22,5;False\n2;22,5;\n");
    assert_near!(typed.unwrap()["power"].value, 2.5, 1e-7);
    let param = from_file(fit.clone(), "t,Ratio\n1,2\n2,3\n");
    assert!(param.unwrap_err().to_string().contains("no `Ratio` to measure"));
    let untimed = from_file(fit.column("share", "ratio"), "T,share\n1,2\n2,3\n");
    assert!(untimed.unwrap_err().to_string().contains("the column `t`"));
}

#[test]
fn mistakes_are_named() {
    let rows = [(1.0, 2.0), (2.0, 4.0)];
    let cases = [
        (from_file(line(), "t,height\n1,2\n"), "line 1: the model has no `height`"),
        (from_file(line(), "t,x\n1,2\n2,four\n"), "line 3: `x` cannot be `four`"),
        (from_file(line(), "t\tx\n1\t1,234\n"), "could be 1.234 or 1234"),
        (from_file(line(), "1,2\n2,4\n"), "expected a header"),
        (from_file(line(), "t,x\n"), "no values"),
        (from_file(line().column("height", "x"), "t,x\n1,2\n"), "no column `height`"),
        (from_file(line().column("x", "xx"), "t,x\n1,2\n"), "did you mean `x`"),
        (line().csv("no-such-file.csv").solve(), "cannot read"),
        (line().measured("u", rows).measured("u", [(1.0, 3.0)]).measured("x", rows).solve(), "of one run"),
        (line().solve(), "0 measurements"),
        (line().measured("xx", rows).solve(), "did you mean `x`"),
        (line().vary("slop", 0.0, ..).measured("x", rows).solve(), "did you mean `slope`"),
        (line().measured("x", [(-1.0, 0.0), (1.0, 2.0)]).solve(), "before the start"),
        (line().measured("x", [(1.0, f64::NAN), (2.0, 2.0)]).solve(), "not finite"),
        (line().measured("x", rows).noise("x", 0.0).solve(), "positive"),
        (ball(0.5, 0.0).vary("y", -1.0, ..).measured("y", heights(0)).solve(), "at the start of the fit"),
    ];
    for (found, words) in cases {
        assert!(found.as_ref().is_err_and(|error| error.to_string().contains(words)), "{found:?} lacks {words}");
    }
}
