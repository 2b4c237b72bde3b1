//! Derivatives of runs, against closed forms and finite differences, and their ready-made uses.

mod closed_forms;
mod differences;
mod equilibria;
mod fits;
mod gallery;
mod lasting;
mod linearize;
mod mechanisms;
mod orbits;
mod refusals;
#[allow(dead_code)]
#[path = "../behaviour/support.rs"]
mod support;
