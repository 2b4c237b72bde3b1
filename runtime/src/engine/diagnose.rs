//! Says, in the model's own names, why the motion cannot be followed.

use super::record::Source;
use super::system::System;
use super::{Stop, constraints};
use crate::Cause;
use crate::error::nearest;
use crate::linear::{at, factor, solve, triangles};
use crate::math::sqrt;
use crate::scalar::SINGULAR_PIVOT;
use alloc::{format, string::String, vec::Vec};
use core::fmt::{self, Display};

/// A list names at most this many things.
const LONGEST_LIST: usize = 12;

/// A run that stalls where a pivot of the mass matrix is under this share of its diagonal has run into a singularity.
const STALLING_PIVOT: f64 = 1e-8;

/// A number to ten digits, with an exponent only where that is shorter.
pub struct Rounded(pub f64);

impl Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded: f64 = format!("{:.9e}", self.0).parse().unwrap_or(self.0);
        let is_plain = rounded == 0.0 || (1e-4..1e10).contains(&rounded.abs());
        f.pad(&if is_plain { format!("{}", rounded + 0.0) } else { format!("{rounded:e}") })
    }
}

/// Names in backticks, joined as in a sentence.
pub fn list<T: Display>(names: impl IntoIterator<Item = T>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.len() > LONGEST_LIST {
        let more = names.drain(LONGEST_LIST - 1..).count();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Refuses a name, and suggests the nearest.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Stop {
    let hint = nearest(name, known).map_or("the model has none".into(), |nearest| format!("did you mean `{nearest}`?"));
    Stop::new(Cause::InvalidInput, format!("unknown {kind} `{}`; {hint}", name.escape_debug()))
}

/// Traces a value that is not finite to its first cause. `suspect` names the surface or switch where it was seen.
#[cold]
pub fn not_finite(system: &System, t: f64, y: &[f64], suspect: Option<&str>) -> Stop {
    let (table, stop) = (system.table, |message: String| Stop::new(Cause::NotFinite, message));
    let first_lost = |values: &[f64]| values.iter().position(|value| !value.is_finite());
    if let Some(variable) = first_lost(&y[..table.moving]) {
        return stop(format!("`{}` has grown beyond any finite number", table.variables[variable].name));
    }
    if let Some(term) = first_lost(&system.collect(system.kernels.terms, t, y, table.terms.len())) {
        return stop(format!("`{}` or its derivative is not finite", table.terms[term]));
    }
    if let Some(name) = suspect {
        return stop(format!("`{name}` or its derivative is not finite"));
    }
    singular_mass(system, t, y, 4.0 * SINGULAR_PIVOT).unwrap_or_else(|| {
        match first_lost(&system.collect(system.kernels.flow, t, y, system.flow_length())[..table.moving]) {
            Some(variable) => stop(format!("the rate of `{}` is not finite", table.variables[variable].name)),
            None => stop("the energy or a contact force is not finite".into()),
        }
    })
}

#[cold]
pub fn too_fast(system: &System, t: f64, y: &[f64], variable: usize) -> Stop {
    singular_mass(system, t, y, STALLING_PIVOT).unwrap_or_else(|| {
        // A power is only the symptom.
        let flow = system.collect(system.kernels.flow, t, y, system.flow_length());
        let fastest = (0..y.len())
            .filter(|&i| y[i] != 0.0)
            .max_by(|&i, &j| (flow[i] / y[i]).abs().total_cmp(&(flow[j] / y[j]).abs()));
        let variable = fastest.filter(|_| (y.len()..flow.len()).contains(&variable)).unwrap_or(variable);
        let what = match y.get(variable) {
            Some(&value) => format!("`{}` = {}", system.table.variables[variable].name, Rounded(value)),
            None => "a contact force".into(),
        };
        Stop::new(
            Cause::Singularity,
            format!("{what} changes too fast for any step to follow: the motion has reached a singularity"),
        )
    })
}

#[cold]
pub fn too_long(step: f64) -> Stop {
    let fix = "take a shorter one, or the implicit method if the model is stiff";
    Stop::new(
        Cause::StepTooLong,
        format!(
            "a symplectic step of {} is too long for the motion, so its equations do not converge; {fix}",
            Rounded(step)
        ),
    )
}

#[cold]
pub fn overlap(system: &System, barrier: usize, depth: f64) -> Stop {
    let (name, depth) = (|body: usize| system.table.bodies[body].name, Rounded(depth));
    let message = match system.barriers.source(barrier) {
        Source::Pair([a, b]) => format!("`{}` and `{}` overlap by {depth}", name(a), name(b)),
        source => format!("the state is beyond the surface `{}` by {depth}", source.name(system.table)),
    };
    Stop::new(Cause::Overlap, message)
}

/// Names the coordinates of a motion that has no inertia, if there is one.
pub fn singular_mass(system: &System, t: f64, y: &[f64], threshold: f64) -> Option<Stop> {
    let table = system.table;
    let mass = system.collect(system.kernels.mass, t, y, triangles(table.blocks).last()?.1.end);
    let is_linked = |block: &[usize]| table.linkages.iter().any(|linkage| linkage.coordinates.contains(&block[0]));
    let mut names = Vec::new();
    for (block, range) in triangles(table.blocks).filter(|own| !is_linked(own.0)) {
        let (entries, mut factors) = (&mass[range.clone()], mass[range].to_vec());
        let Some(row) = factor(&mut factors, block.len(), threshold) else { continue };
        // The combination of the earlier rows that gives this one, each weighed by its own inertia.
        let mut shares = entries[at(row, 0)..at(row, row)].to_vec();
        solve(&factors, row, &mut shares, |i| i);
        let weight = |i: usize| sqrt(entries[at(i, i)].abs());
        let involved = (0..row).filter(|&i| shares[i].abs() * weight(i) > 1e-3 * weight(row));
        names.extend(involved.chain([row]).map(|i| table.variables[block[i]].name));
    }
    let message = format!("the mass matrix is singular: a motion of {} has no positive kinetic energy", list(&names));
    let linked = || system.is_constrained().then(|| constraints::singular(system, t, y, threshold))?;
    (!names.is_empty()).then(|| Stop::new(Cause::SingularMass, message)).or_else(linked)
}
