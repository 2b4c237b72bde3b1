//! How long it takes to rebuild a model after one of its constants has changed.

use crate::table::print_row;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

/// Each model's name, its struct, its file, and the number in it that is edited.
const MODELS: [[&str; 4]; 3] = [
    ["angry-birds-space", "AngryBirdsSpace", include_str!("../../models/src/angry_birds_space.rs"), "0.06"],
    ["horde", "Horde", include_str!("../../models/src/horde.rs"), "0.6"],
    ["horde of 100", "Horde", include_str!(concat!(env!("OUT_DIR"), "/large_horde.rs")), "0.6"],
];
const EDITS: usize = 3;

/// A user's crate, beside this program in the target folder.
fn create_crate() -> PathBuf {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = env::current_exe().expect("this program has a path").with_file_name("rebuilt");
    let manifest = format!(
        "[package]\nname = \"rebuilt\"\nedition = \"2024\"\n[dependencies]\nrouth.path = {:?}\n[workspace]\n",
        workspace.join("runtime")
    );
    fs::create_dir_all(folder.join("src"))
        .and_then(|()| fs::write(folder.join("Cargo.toml"), manifest))
        .and_then(|()| fs::copy(workspace.join("Cargo.lock"), folder.join("Cargo.lock")))
        .expect("the target folder can be written");
    folder
}

/// The best time of a build after an edit. The first build, which has the dependencies, is not counted.
fn rebuild_time(folder: &Path, profile: &str, source: &str, constant: &str) -> f64 {
    let build = |edit: usize| {
        fs::write(folder.join("src/main.rs"), source.replacen(constant, &format!("{constant}{edit}"), 1))
            .expect("the target folder can be written");
        let start = Instant::now();
        let status = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--profile", profile, "--target-dir", "target"])
            .current_dir(folder)
            .status();
        assert!(status.is_ok_and(|status| status.success()), "the build in {} failed", folder.display());
        start.elapsed().as_secs_f64()
    };
    (0..=EDITS).map(build).collect::<Vec<_>>()[1..].iter().fold(f64::MAX, |best, &time| best.min(time))
}

/// An elastic gas of discs in a box.
fn gas(discs: usize) -> String {
    format!(
        "model Gas {{
            param radius = 0.1;
            for i in 0..{discs} {{
                body ball[i] {{ mass: 1, shape: disc(radius) }}
                start ball[i].position = [1 + rem(i, 32), 1 + floor(i / 32)];
                start der(ball[i].position) = [cos(2.4 * i), sin(2.4 * i)];
            }}
            obstacle left {{ shape: wall([1, 0]) }}
            obstacle right {{ shape: wall([-1, 0]), at: [33, 0] }}
            obstacle bottom {{ shape: wall([0, 1]) }}
            obstacle top {{ shape: wall([0, -1]), at: [0, 33] }}
            collide ball, left, right, bottom, top {{ restitution: 1 }}
        }}"
    )
}

fn report_model(folder: &Path, name: &str, own: &str, model: &str, constant: &str) {
    assert!(model.contains(constant));
    let main = format!(r#"println!("{{:?}}", routh::Simulation::new(&{own}::default()).run(1.0))"#);
    let sources = [
        format!("routh::model! {{ {model} }}\nfn main() {{ {main} }}"),
        format!(r#"fn main() {{ println!("{{}}", {constant}) }}"#),
    ];
    for (profile, kind) in [("dev", "debug"), ("release", "release")] {
        let times = sources.each_ref().map(|source| rebuild_time(folder, profile, source, constant));
        print_row(&format!("rebuild {name}, {kind}"), "a one-line program", times);
    }
}

pub fn report() {
    let folder = create_crate();
    for [name, own, file, constant] in MODELS {
        let (_, from_model) = file.split_once("routh::model! {").expect("the file has a model");
        let (model, _) = from_model.split_once("\n}\n").expect("the model ends");
        report_model(&folder, name, own, model, constant);
    }
    for discs in [10, 100, 1000] {
        report_model(&folder, &format!("gas of {discs}"), "Gas", &gas(discs), "0.1");
    }
}
