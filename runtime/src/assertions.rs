//! Energy as a unit test.

#![allow(missing_docs, reason = "each function is documented on its macro")]

use crate::engine::{Checkpoint, Record, Rounded, Totals};
use crate::kernel::Buffer;
use crate::{Ledger, Model, Run};
use alloc::{format, string::String, vec::Vec};

/// Asserts that the total energy of a [`Run`] stays at its first value, at every step and event.
///
/// The tolerance is relative to the run's energy scale: the largest kinetic or potential energy, or entry of the
/// ledger. A step of the energy at a switch counts as a change.
#[macro_export]
macro_rules! assert_energy_conserved {
    ($run:expr, $tolerance:expr $(,)?) => {
        $crate::__private::assertions::energy_conserved(&$run, $tolerance)
    };
}

/// Asserts that the total energy of a [`Run`] never exceeds any earlier value, at every step and event.
///
/// The tolerance is as for [`assert_energy_conserved!`], and a step at a switch counts here too.
#[macro_export]
macro_rules! assert_energy_never_rises {
    ($run:expr, $tolerance:expr $(,)?) => {
        $crate::__private::assertions::energy_never_rises(&$run, $tolerance)
    };
}

/// Asserts that the [`Ledger`] of a [`Run`] has no residual, at every step and event.
///
/// The tolerance is as for [`assert_energy_conserved!`].
#[macro_export]
macro_rules! assert_energy_balanced {
    ($run:expr, $tolerance:expr $(,)?) => {
        $crate::__private::assertions::energy_balanced(&$run, $tolerance)
    };
}

/// Asserts that a function of the state stays at its first value through a [`Run`], at every step and event.
///
/// The tolerance is relative to the largest size of the function or of the terms that cancel in it, so a total
/// momentum of zero can be tested.
#[macro_export]
macro_rules! assert_conserved {
    ($run:expr, $quantity:expr, $tolerance:expr $(,)?) => {
        $crate::__private::assertions::conserved(&$run, $quantity, stringify!($quantity), $tolerance)
    };
}

#[track_caller]
pub fn energy_conserved<M: Model>(run: &Run<M>, tolerance: f64) {
    let mut first = None;
    check_energy(run.record(), "the energy is not conserved: it has changed", tolerance, &mut |total, _| {
        total - *first.get_or_insert(total)
    });
}

#[track_caller]
pub fn energy_never_rises<M: Model>(run: &Run<M>, tolerance: f64) {
    let mut lowest = f64::INFINITY;
    check_energy(run.record(), "the energy has risen", tolerance, &mut |total, _| {
        lowest = lowest.min(total);
        total - lowest
    });
}

#[track_caller]
pub fn energy_balanced<M: Model>(run: &Run<M>, tolerance: f64) {
    let mut first = None;
    check_energy(run.record(), "the ledger does not balance: it is off", tolerance, &mut |total, totals| {
        total - *first.get_or_insert(total) - totals.net()
    });
}

#[track_caller]
pub fn conserved<M: Model>(run: &Run<M>, quantity: impl Fn(&M::State) -> f64, text: &str, tolerance: f64) {
    let (record, mut scale, mut first) = (run.record(), 0.0f64, None);
    let value = |time: f64, values: &[f64]| quantity(&M::read_state(time, values));
    record.visit(|point| {
        let (whole, mut nudged) = (value(point.time, point.values), M::VariableBuffer::ZERO);
        let nudged = nudged.as_mut();
        nudged.copy_from_slice(point.values);
        scale = scale.max(whole.abs());
        // The size of the terms that hold variable x is |x ∂f/∂x|.
        const NUDGE: f64 = 1e-6;
        for i in 0..M::TABLE.moving {
            nudged[i] *= 1.0 - NUDGE;
            scale = scale.max((value(point.time, nudged) - whole).abs() / NUDGE);
            nudged[i] = point.values[i];
        }
    });
    check(record, &format!("`{text}` is not conserved: it has changed"), tolerance, scale, &mut |point| {
        let now = value(point.time, point.values);
        now - *first.get_or_insert(now)
    });
}

/// `fault` is given the total energy and the ledger so far.
#[track_caller]
fn check_energy(record: &Record, claim: &str, tolerance: f64, fault: &mut dyn FnMut(f64, &Totals) -> f64) {
    let (mut scale, mut energies) = (0.0f64, Vec::new());
    record.visit(|point| {
        let energy = record.energy(point.time, point.values, &mut energies);
        scale = scale.max(energy.kinetic.abs()).max(energy.potential.abs()).max(point.totals.largest());
    });
    check(record, claim, tolerance, scale, &mut |point| {
        fault(record.energy(point.time, point.values, &mut energies).total(), &point.totals)
    });
}

#[track_caller]
fn check(record: &Record, claim: &str, tolerance: f64, scale: f64, fault: &mut dyn FnMut(&Checkpoint<'_>) -> f64) {
    let (allowed, mut report) = (tolerance * scale, None);
    record.visit(|point| {
        let fault = fault(&point);
        if report.is_none() && !(fault.abs() <= allowed) {
            report = Some(format!(
                "{claim} by {} at t = {}, {}",
                Rounded(fault),
                Rounded(point.time),
                place(record, &point)
            ));
        }
    });
    if let Some(report) = report {
        let (allowed, tolerance, scale) = (Rounded(allowed), Rounded(tolerance), Rounded(scale));
        panic!("{report}\nallowed: {allowed}, which is {tolerance} of the scale {scale}\n{}", Ledger::of(record));
    }
}

fn place(record: &Record, point: &Checkpoint<'_>) -> String {
    match point.event {
        Some((entry, true)) => format!("at the {} `{}`", entry.kind, record.name(entry)),
        Some((entry, false)) => {
            format!("after the {} `{}` at t = {}", entry.kind, record.name(entry), Rounded(entry.time))
        }
        None => "before any event".into(),
    }
}
