//! Derivatives of runs, against closed forms and finite differences.

mod closed_forms;
mod differences;
mod gallery;
mod linearize;
mod mechanisms;
mod refusals;
#[allow(dead_code)]
#[path = "../behaviour/support.rs"]
mod support;
