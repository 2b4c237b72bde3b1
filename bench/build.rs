//! Writes two variants of the gallery's models: the horde with a hundred discs, and the arm with no params.

use std::path::Path;
use std::{env, fs};

/// Writes the model of a gallery file, with a piece of its text replaced throughout.
fn write_variant(name: &str, file: &str, old: &str, new: &str) {
    let (_, from_model) = file.split_once("routh::model! {").expect("the file has a model");
    let (model, _) = from_model.split_once("\n}\n").expect("the model ends");
    assert!(model.contains(old), "the model for {name} has no `{old}`");
    let path = Path::new(&env::var_os("OUT_DIR").expect("Cargo gives a folder")).join(name);
    fs::write(path, format!("routh::model! {{{}\n}}\n", model.replace(old, new))).expect("the folder can be written");
}

fn main() {
    write_variant("large_horde.rs", include_str!("../models/src/horde.rs"), "const N = 30;", "const N = 100;");
    write_variant("fixed_arm.rs", include_str!("../models/src/arm.rs"), " param ", " const ");
    println!("cargo::rerun-if-changed=build.rs");
}
