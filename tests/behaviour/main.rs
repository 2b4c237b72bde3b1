//! routh's behaviour as a user sees it, each part tested against something independent.

#![allow(mixed_script_confusables)]

mod bodies;
mod compile_errors;
mod contact;
mod crossings;
mod derivation;
mod energy;
mod failures;
mod gallery;
mod impacts;
mod interface;
mod language;
mod launches;
mod piles;
mod random_lagrangians;
mod references;
mod rounding;
mod support;
mod switching;
