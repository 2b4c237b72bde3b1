//! Ends a run whose contacts have become too ill-conditioned to follow, before it can go on as though nothing happened.
//!
//! Where bodies are forced through a neck that they only just fit, the normals oppose each other and the forces have no
//! bound. The error then shows as a jump in the ledger's residual.

use super::Stop;
use super::contact::Contacts;
use super::record::Totals;
use super::world::World;

/// Contacts with a pivot under this are watched.
const SUSPECT_PIVOT: f64 = 1e-6;

/// The residual may jump by this share of the energy scale, or by this many tolerances.
const GREATEST_JUMP: f64 = 1e-5;
const TOLERANCES: f64 = 1e4;

#[derive(Clone)]
pub struct Audit {
    /// The energy less what the ledger explains, at the last look, and the steps since.
    balance: f64,
    steps: f64,
    /// The largest kinetic or potential energy at any look.
    scale: f64,
}

impl Audit {
    pub fn new(world: &mut World) -> Self {
        let energy = world.energy();
        Self { balance: energy.total(), steps: 0.0, scale: energy.kinetic.abs().max(energy.potential.abs()) }
    }

    /// The size of the run's energies.
    pub fn scale(&self, totals: &Totals) -> f64 {
        self.scale.max(totals.largest())
    }

    /// Counts steps with no contact.
    pub fn skip(&mut self, steps: usize) {
        self.steps += steps as f64;
    }

    /// Call this after each step and its instant.
    #[inline]
    pub fn check(&mut self, world: &mut World, contacts: &mut Contacts, totals: &Totals) -> Result<(), Stop> {
        self.steps += 1.0;
        let pivot = contacts.take_least_pivot();
        if pivot > 1.0 - 1e-9 {
            return Ok(());
        }
        let energy = world.energy();
        let jump = energy.total() - totals.net() - self.balance;
        self.scale = self.scale.max(energy.kinetic.abs()).max(energy.potential.abs());
        let share = GREATEST_JUMP.max((TOLERANCES + self.steps) * world.accuracy.attainable());
        (self.balance, self.steps) = (self.balance + jump, 0.0);
        if pivot < SUSPECT_PIVOT && jump.abs() > share * self.scale(totals) + contacts.negligible_energy(world) {
            return Err(contacts.wedged(&world.system));
        }
        Ok(())
    }
}
