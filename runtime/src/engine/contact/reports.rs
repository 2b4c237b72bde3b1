//! What the contacts have to tell: their changes as events, and why no motion goes on.

use super::{Contacts, Touch};
use crate::engine::journal::Journal;
use crate::engine::system::System;
use crate::engine::world::World;
use crate::engine::{Stop, diagnose};
use crate::{Cause, EventKind};
use alloc::{format, string::String, vec::Vec};

impl Contacts {
    #[inline]
    pub(super) fn log_changes(&mut self, world: &World, journal: &mut Journal) -> Result<(), Stop> {
        if self.announced.is_empty() && self.was_announced.is_empty() {
            return Ok(());
        }
        // A barrier slips if any of its gaps does.
        self.announced.sort_unstable_by_key(|&(barrier, slips)| (barrier, !slips));
        self.announced.dedup_by_key(|own| own.0);
        let (was, now) = (&self.was_announced, &self.announced);
        let find = |list: &[(usize, bool)], barrier: usize| {
            Some(list[list.binary_search_by_key(&barrier, |own| own.0).ok()?].1)
        };
        self.lasting.iter_mut().for_each(|contact| contact.slips = find(now, contact.barrier) == Some(true));
        let ended = was.iter().filter(|own| find(now, own.0).is_none()).map(|own| (EventKind::LiftOff, own.0));
        let changed = now.iter().filter_map(|&(barrier, slips)| match find(was, barrier) {
            None => Some((EventKind::Contact, barrier)),
            Some(slipped) => {
                (slipped != slips).then_some((if slips { EventKind::Slip } else { EventKind::Stick }, barrier))
            }
        });
        let mut moment = None;
        for (kind, barrier) in ended.chain(changed) {
            if journal.has_begun() {
                let moment = *moment.get_or_insert_with(|| journal.moment(world));
                journal.log(world, kind, world.system.barriers.source(barrier), moment, moment)?;
            }
        }
        Ok(())
    }

    pub fn wedged(&self, system: &System) -> Stop {
        let names = names(system, self.found.iter());
        Stop::new(
            Cause::Singularity,
            format!(
                "the contact forces among {names} have no bound, as where a body only just fits; leave some clearance"
            ),
        )
    }

    pub(super) fn jammed(&self, system: &System) -> Stop {
        let culprits = self.solver.culprits().map(|index| &self.touches[index]);
        Stop::new(Cause::Jammed, format!("jammed: no motion can stay clear of {}", names(system, culprits)))
    }

    pub(super) fn seized(&self, system: &System) -> Stop {
        Stop::new(
            Cause::Jammed,
            format!("jammed: no motion of {} obeys the law of friction", names(system, self.touches.iter())),
        )
    }
}

fn names<'a>(system: &System, touches: impl Iterator<Item = &'a Touch>) -> String {
    let mut barriers: Vec<usize> = touches.map(|touch| touch.contact.barrier).collect();
    barriers.sort_unstable();
    barriers.dedup();
    diagnose::list(barriers.into_iter().map(|barrier| system.barrier_name(barrier)))
}
