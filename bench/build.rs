//! Writes the gallery's horde with a hundred discs.

use std::path::Path;
use std::{env, fs};

fn main() {
    let file = include_str!("../models/src/horde.rs");
    let (_, from_model) = file.split_once("routh::model! {").expect("the file has a model");
    let (model, _) = from_model.split_once("\n}\n").expect("the model ends");
    let (before, after) = model.split_once("const N = 30;").expect("the horde has thirty discs");
    let path = Path::new(&env::var_os("OUT_DIR").expect("Cargo gives a folder")).join("large_horde.rs");
    fs::write(path, format!("routh::model! {{{before}const N = 100;{after}\n}}\n")).expect("the folder can be written");
    println!("cargo::rerun-if-changed=build.rs");
}
