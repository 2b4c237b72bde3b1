//! What must hold of every run, tried on cases that are drawn from seeds.
//!
//! `ROUTH_SEEDS=1000` tries the first thousand seeds on each subject, and `ROUTH_SEEDS=17..18` one alone. `ROUTH_SUBJECT`
//! names the only subject to try. A single seed that fails prints its values and the events of both runs.

mod case;
mod closed_forms;
mod coordinates;
mod models;
mod order;
mod paths;
mod pieces;
mod reversal;
mod seeds;
mod subjects;
mod trace;
mod units;
mod yardstick;
