//! What is checked before the first step.

use super::clock::rounding;
use super::contact::Contacts;
use super::diagnose::{self, Rounded};
use super::journal::check_fixed_steps;
use super::record::Source;
use super::system::System;
use super::world::World;
use super::{Settings, Stop};
use crate::table::{Switch, SwitchKind};
use crate::{Cause, Method};
use alloc::{format, string::String, vec::Vec};

/// The implicit method's matrices are dense. With so many moving variables they take up to 300 MB, and a step a minute.
const MOST_IMPLICIT: usize = 2000;

/// `assembly` is the outcome of solving for the constraints. A wrong number or a broken `require` may be why that failed.
pub fn vet(
    world: &mut World,
    params: &[f64],
    variables: &[f64],
    until: f64,
    settings: &Settings,
    assembly: Result<(), Stop>,
) -> Result<(), Stop> {
    check_numbers(world, params, variables, until, settings)?;
    check_method(world, until, settings).map_err(|message| Stop::new(Cause::InvalidInput, message))?;
    crate::cpu::check_limit().map_err(|message| Stop::new(Cause::InvalidInput, message))?;
    if let Err(stop) = assembly {
        return check_requirements_where(world, params, variables, |reads| reads.is_empty()).and(Err(stop));
    }
    check_requirements(world, params, variables)?;
    if world.system.is_constrained() {
        world.end_drift(0.0)?;
    }
    let energy = world.energy();
    let (system, t, y) = (&world.system, world.t, &world.y);
    let flow = system.collect(system.kernels.flow, t, y, system.flow_length());
    if !flow.iter().chain(&[energy.total()]).all(|value| value.is_finite()) {
        let lost = diagnose::not_finite(system, t, y, None);
        return Err(Contacts::first_overlap(world).unwrap_or(lost));
    }
    let is_lost = |&switch: &usize| system.uses_switch(switch) && system.switch(switch).is_nan();
    (0..system.table.switches.len())
        .find(is_lost)
        .map_or(Ok(()), |switch| Err(diagnose::not_finite(system, t, y, Some(system.table.switches[switch].name))))
}

fn check_numbers(
    world: &World,
    params: &[f64],
    variables: &[f64],
    until: f64,
    settings: &Settings,
) -> Result<(), Stop> {
    let (table, refuse) = (world.system.table, |message: String| Err(Stop::new(Cause::InvalidInput, message)));
    if !(1e-16..=0.1).contains(&settings.tolerance) {
        return refuse(format!("the tolerance is {}, but it must be from 1e-16 to 0.1", Rounded(settings.tolerance)));
    }
    let slots = table.params.iter().zip(params).chain(table.variables.iter().zip(variables));
    let mut values = slots.map(|(slot, &value)| (slot.name, value)).chain([("t", world.t)]);
    if let Some((name, value)) = values.find(|(_, value)| !value.is_finite()) {
        // A start value may be lost only because a param breaks a requirement, which is then the better message.
        if params.iter().all(|param| param.is_finite()) {
            check_requirements_where(world, params, variables, |reads| reads.is_empty())?;
        }
        return refuse(format!("`{name}` is {value}, but it must be a finite number"));
    }
    if !(until >= world.t && (until - world.t).is_finite()) {
        return refuse(format!("the end time is {}, but it must be finite and not before the start", Rounded(until)));
    }
    Ok(())
}

fn check_method(world: &World, until: f64, settings: &Settings) -> Result<(), String> {
    let table = world.system.table;
    if settings.method == Method::Implicit && table.moving > MOST_IMPLICIT {
        return Err(format!(
            "the implicit method takes at most {MOST_IMPLICIT} moving variables, not {}",
            table.moving
        ));
    }
    let Some(step) = settings.method.fixed_step() else { return Ok(()) };
    if !(step > 0.0 && step.is_finite()) {
        return Err(format!("the symplectic step is {}, but it must be positive and finite", Rounded(step)));
    }
    check_resolution(step, world.t, until)?;
    if world.system.is_constrained() {
        let names = diagnose::list(table.constraints.iter().map(|own| own.name));
        let what = if table.constraints.iter().all(|own| own.implied) { "a free body in space" } else { "constraints" };
        return Err(format!(
            "the symplectic method cannot keep {what} ({names}); use independent coordinates, or another method"
        ));
    }
    if settings.max_steps.is_some() {
        Ok(())
    } else {
        check_fixed_steps(table, step, until - world.t, settings.keeps_path)
    }
}

/// Times from `start` to `until` have to tell fixed steps apart.
pub fn check_resolution(step: f64, start: f64, until: f64) -> Result<(), String> {
    if step > 16.0 * rounding(until, start) {
        return Ok(());
    }
    let time = Rounded(if until.abs() > start.abs() { until } else { start });
    Err(format!("the symplectic step is {}, which is lost in the rounding of t = {time}", Rounded(step)))
}

fn check_requirements(world: &World, params: &[f64], variables: &[f64]) -> Result<(), Stop> {
    check_requirements_where(world, params, variables, |_| true)
}

/// Reports every broken requirement among those whose variables `is_chosen`, with the values that it reads.
fn check_requirements_where(
    world: &World,
    params: &[f64],
    variables: &[f64],
    is_chosen: impl Fn(&[usize]) -> bool,
) -> Result<(), Stop> {
    let (system, table) = (&world.system, world.system.table);
    let truths = system.collect(system.kernels.require, world.t, &world.y, table.requirements.len());
    let mut complaints = Vec::new();
    let mut blamed: Vec<(&[usize], &[usize])> = Vec::new();
    for (requirement, truth) in table.requirements.iter().zip(truths) {
        let reads = (requirement.params, requirement.variables);
        // One wrong value is one complaint, and the model's own `require`s come first.
        if truth > 0.5 || !is_chosen(requirement.variables) || blamed.contains(&reads) {
            continue;
        }
        blamed.push(reads);
        let named_params = requirement.params.iter().map(|&i| (table.params[i].name, params[i]));
        let named = named_params.chain(requirement.variables.iter().map(|&i| (table.variables[i].name, variables[i])));
        let values: Vec<String> = named.take(12).map(|(name, value)| format!("{name} = {}", Rounded(value))).collect();
        let complaint = requirement.complaint;
        complaints.push(if values.is_empty() {
            complaint.into()
        } else {
            format!("{complaint} ({})", values.join(", "))
        });
    }
    if complaints.is_empty() { Ok(()) } else { Err(Stop::new(Cause::Requirement, complaints.join("; "))) }
}

/// What the events with these names come from.
pub fn stops(system: &System, names: &[String]) -> Result<Vec<Source>, Stop> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let table = system.table;
    let is_logged = |switch: &Switch| switch.comparison.is_none() && switch.kind != SwitchKind::Domain;
    let switches = (0..table.switches.len()).filter(|&switch| is_logged(&table.switches[switch])).map(Source::Switch);
    let sources = (0..table.handlers.len()).map(Source::Handler).chain(system.barriers.sources());
    let known: Vec<_> = sources.chain(switches).map(|source| (source.name(table), source)).collect();
    if let Some(name) = names.iter().find(|&name| known.iter().all(|known| known.0 != *name)) {
        return Err(diagnose::unknown("event", name, known.iter().map(|known| &*known.0)));
    }
    Ok(known.iter().filter(|known| names.iter().any(|name| known.0 == *name)).map(|known| known.1).collect())
}
