//! One HTML file that holds its data, its script and its style.

mod pack;
mod run;
mod scene;

pub use pack::{exactly, roughly};
pub use run::of_run;

use crate::image::{NO_VALUE, RAMP};
use crate::markup::escape;
use crate::picture::{SERIES, hex};
use serde_json::{Map, Value, json};
use std::io::{self, Write};

macro_rules! web {
    ($($file:literal),+) => { [$(include_str!(concat!("../../web/", $file))),+] };
}

/// Each module comes after those that it imports.
const MODULES: [&str; 15] = web![
    "numbers.js",
    "dom.js",
    "player.js",
    "charts.js",
    "frames.js",
    "camera.js",
    "painting.js",
    "scene.js",
    "timeline.js",
    "plots.js",
    "events.js",
    "run.js",
    "descent.js",
    "sweep.js",
    "main.js"
];
const STYLES: [&str; 2] = web!["vendor/uPlot.min.css", "page.css"];
const PLOTTING: [&str; 2] = web!["vendor/uPlot.LICENSE", "vendor/uPlot.iife.min.js"];

/// Whatever text the page holds, the browser lets it fetch nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

#[derive(Default)]
pub struct Page {
    pub title: String,
    pub description: String,
    /// What went wrong, each as a sentence.
    pub alarms: Vec<String>,
    /// The data of each thing to show: a `run`, a `descent` or a `sweep`.
    pub parts: Map<String, Value>,
    /// As HTML.
    pub equations: String,
}

impl Page {
    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        let colors = json!({"series": SERIES.map(hex), "ramp": RAMP, "none": hex(NO_VALUE)});
        self.parts.insert("colors".into(), colors);
        // Only a string can hold `<`, and no tag or comment starts without one.
        let data = Value::Object(self.parts).to_string().replace('<', "\\u003c");
        let alarms: String =
            self.alarms.iter().map(|own| format!(r#"<p class="alarm" role="alert">{}</p>"#, escape(own))).collect();
        let (title, description, equations) = (escape(&self.title), escape(&self.description), self.equations);
        let (style, [licence, plotting], script) = (STYLES.join("\n"), PLOTTING, script());
        write!(
            out,
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="routh {version}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<header><h1>{title}</h1><p>{description}</p>{alarms}</header>
<noscript>This page draws its pictures with JavaScript, which is turned off.</noscript>
<main></main>
<template id="equations">{equations}</template>
<script type="application/json" id="data">{data}</script>
<script>/* uPlot
{licence}*/
{plotting}</script>
<script type="module">{script}</script>
</body>
</html>
"#,
            version = env!("CARGO_PKG_VERSION")
        )
    }
}

/// The modules as one. Each import is one line, and no two modules declare the same name.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
