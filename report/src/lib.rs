//! Replay pages, plots, animations and tables of routh runs.

pub mod mathml;
