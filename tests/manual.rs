//! Runs the examples of the README and the manual as doc tests. `pages.rs` checks that none is left out.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../runtime/README.md")]
struct CrateReadme;

#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[doc = include_str!("../docs/energy.md")]
struct Energy;

#[doc = include_str!("../docs/kernels.md")]
struct Kernels;

#[doc = include_str!("../docs/hybrid.md")]
struct Hybrid;

#[doc = include_str!("../docs/contact.md")]
struct Contact;

#[doc = include_str!("../docs/language.md")]
struct Language;

#[doc = include_str!("../docs/constraints.md")]
struct Constraints;

#[doc = include_str!("../docs/space.md")]
struct Space;

#[doc = include_str!("../docs/events.md")]
struct Events;

#[doc = include_str!("../docs/parts.md")]
struct Parts;

#[doc = include_str!("../docs/running.md")]
struct Running;

#[doc = include_str!("../docs/equations.md")]
struct Equations;

#[doc = include_str!("../docs/methods.md")]
struct Methods;

#[doc = include_str!("../docs/command-line.md")]
struct CommandLine;

#[doc = include_str!("../docs/sweeps.md")]
struct Sweeps;

#[doc = include_str!("../docs/friction.md")]
struct Friction;

#[doc = include_str!("../docs/sliding.md")]
struct Sliding;

#[doc = include_str!("../docs/optimization.md")]
struct Optimization;

#[doc = include_str!("../docs/derivatives.md")]
struct Derivatives;

#[doc = include_str!("../docs/analysis.md")]
struct Analysis;

#[doc = include_str!("../docs/pictures.md")]
struct Pictures;
