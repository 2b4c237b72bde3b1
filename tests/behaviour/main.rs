//! routh's behaviour as a user sees it, each part tested against something independent.

#![allow(mixed_script_confusables)]

mod bodies;
mod clocks;
mod compile_errors;
mod contact;
mod crossings;
mod crowds;
mod derivation;
mod drawing;
mod endless;
mod energy;
mod events;
mod failures;
mod gallery;
mod games;
mod guards;
mod impacts;
mod inputs;
mod interface;
mod language;
mod launches;
mod live;
mod modes;
mod parts;
mod piles;
mod pong;
mod random_lagrangians;
mod references;
mod rounding;
mod sizes;
mod support;
mod switching;
mod thresholds;
mod units;
mod walkers;
