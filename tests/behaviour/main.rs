//! routh's behaviour as a user sees it, each part tested against something independent.

#![allow(mixed_script_confusables)]

mod bodies;
mod clocks;
mod constraints;
mod contact;
mod crossings;
mod crowds;
mod derivation;
mod drawing;
mod endless;
mod energy;
mod events;
mod failures;
mod friction;
mod gallery;
mod games;
mod gripping;
mod guards;
mod heaps;
mod impacts;
mod inputs;
mod interface;
mod language;
mod launches;
mod live;
mod loops;
mod many;
mod modes;
mod parts;
mod piles;
mod pong;
mod random_lagrangians;
mod references;
mod rounding;
mod sizes;
mod sliding;
mod space;
mod stiff;
mod support;
mod switching;
mod symplectic;
mod thresholds;
mod trees;
mod units;
mod walkers;
