//! Where a run's energy came from and went.

use crate::Error;
use crate::engine::{Record, Rounded};
use crate::table::Power;
use alloc::vec::Vec;
use core::fmt::{self, Display};

/// The energy account of a run: last = initial + work − dissipated − impact_loss + switched + residual.
///
/// Each field but the residual is computed on its own, so the residual measures the error of the run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledger {
    /// The total energy at the start.
    pub initial: f64,
    /// The total energy at the end.
    pub last: f64,
    /// Done by `force` terms, by time and flowing states in L, and by moving surfaces and constraints, impulses included.
    pub work: f64,
    /// The integral of q̇·∂D/∂q̇.
    pub dissipated: f64,
    /// Taken by the impulses: −½ Σ λ(φ̇⁺ + φ̇⁻).
    pub impact_loss: f64,
    /// The steps of the energy at switches, events, edits and changes of inputs.
    pub switched: f64,
    /// What the others leave unexplained.
    pub residual: f64,
    /// The labelled dissipations and then the labelled stores.
    lines: Vec<(&'static str, f64)>,
    dissipations: usize,
}

impl Ledger {
    #[doc(hidden)]
    pub fn of(record: &Record) -> Self {
        let (table, (totals, energies)) = (record.table(), record.totals());
        let (mut first_stores, mut last_stores) = (Vec::new(), Vec::new());
        let initial = record.energy(record.start_time(), record.first(), &mut first_stores).total();
        let last = record.energy(record.end_time(), record.end(), &mut last_stores).total();
        let labelled = table.powers.iter().zip(energies).filter_map(|(power, &energy)| match power {
            Power::Dissipation(label) => Some(((*label)?, energy)),
            Power::Work => None,
        });
        let mut lines: Vec<_> = labelled.collect();
        let dissipations = lines.len();
        lines.extend(
            table.stores.iter().enumerate().map(|(i, &label)| (label, last_stores[3 + i] - first_stores[3 + i])),
        );
        Self {
            initial,
            last,
            work: totals.work,
            dissipated: totals.dissipated,
            impact_loss: totals.impact_loss,
            switched: totals.switched,
            residual: last - initial - totals.net(),
            lines,
            dissipations,
        }
    }

    /// The energy that went into the terms with this label: what a `dissipation` took, or by how much a `kinetic` or
    /// `potential` term grew.
    ///
    /// # Errors
    ///
    /// If no term has the label.
    pub fn line(&self, label: &str) -> Result<f64, Error> {
        let line = self.lines.iter().find(|line| line.0 == label);
        line.map(|line| line.1).ok_or_else(|| Error::unknown("label", label, self.lines.iter().map(|line| line.0)))
    }
}

impl Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dissipations, stores) = self.lines.split_at(self.dissipations);
        let rows = [
            ("  initial", self.initial, &[][..]),
            ("+ work", self.work, &[]),
            ("- dissipated", self.dissipated, dissipations),
            ("- impact_loss", self.impact_loss, &[]),
            ("+ switched", self.switched, &[]),
            ("+ residual", self.residual, &[]),
        ];
        for (name, value, lines) in rows {
            writeln!(f, "{name:<14}{:>17}", Rounded(value))?;
            lines.iter().try_for_each(|&(label, value)| writeln!(f, "    {label:<10}{:>17}", Rounded(value)))?;
        }
        write!(f, "{:<14}{:>17}", "= last", Rounded(self.last))?;
        stores.iter().try_for_each(|&(label, value)| write!(f, "\n    {label:<10}{:>17} gained", Rounded(value)))
    }
}
