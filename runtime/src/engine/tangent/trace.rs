//! What a run does within one instant, noted as it does it, so that the same can be done to the slopes.

use crate::engine::contact::Contact;
use crate::engine::geometry::Vector;
use crate::engine::world::World;
use alloc::vec::Vec;
use core::ops::Range;

/// How a contact's friction has acted in an impact.
#[derive(Clone, Copy)]
pub enum Grip {
    Smooth,
    Stuck,
    /// `compliance` is the slip that is left over the impulse of the friction.
    Sliding {
        direction: Vector,
        compliance: f64,
    },
}

/// One gap that approaches or takes an impulse in a round.
#[derive(Clone, Copy)]
pub struct Strike {
    pub contact: Contact,
    pub is_approaching: bool,
    pub is_loaded: bool,
    /// Its rate before and after, as the gap is written, and its band.
    pub rates: [f64; 2],
    pub band: f64,
    pub grip: Grip,
    /// Whether its speed is that of a fall through a few thousand bands at most.
    pub is_weak: bool,
    /// Whether it is among the last of bounces that die out, whose limit is to close the gap.
    pub is_faint: bool,
}

#[derive(Clone)]
pub enum Act {
    /// Impacts that act on each other. `moment` is the record's before them.
    Round {
        strikes: Range<usize>,
        share: f64,
        moment: usize,
    },
    /// Painlevé's impulse, at this contact among others.
    Jolt(Contact),
    /// `moment` is the record's that it recalls values from.
    Body {
        handler: usize,
        arguments: Range<usize>,
        moment: usize,
    },
    /// Those of [`Trace::rows`].
    Rows(Range<usize>),
    Controller,
    /// The return to the constraints.
    Rejoin,
}

#[derive(Clone, Default)]
pub struct Trace {
    pub acts: Vec<Act>,
    /// The moving variables and the held values before each act.
    states: Vec<f64>,
    pub strikes: Vec<Strike>,
    pub arguments: Vec<f64>,
    /// A table of the settings, and the rows of it that have been reached.
    pub rows: Vec<(usize, Range<usize>)>,
}

impl Trace {
    pub fn clear(&mut self) {
        self.acts.clear();
        self.states.clear();
        self.strikes.clear();
        self.arguments.clear();
        self.rows.clear();
    }

    /// The world must be as it was before the act.
    pub fn note(&mut self, world: &World, act: Act) {
        self.acts.push(act);
        self.note_state(world);
    }

    /// Ends the instant, so that each act has a state after it.
    pub fn note_state(&mut self, world: &World) {
        self.states.extend_from_slice(&world.y);
        self.states.extend_from_slice(&world.system.held);
    }

    pub fn note_body(&mut self, world: &World, handler: usize, arguments: &[f64], moment: usize) {
        let first = self.arguments.len();
        self.arguments.extend_from_slice(arguments);
        self.note(world, Act::Body { handler, arguments: first..self.arguments.len(), moment });
    }

    /// One smooth surface that is struck alone.
    pub fn note_bounce(&mut self, world: &World, contact: Contact, rates: [f64; 2], band: f64, moment: usize) {
        let (first, grip) = (self.strikes.len(), Grip::Smooth);
        self.strikes.push(Strike {
            contact,
            is_approaching: true,
            is_loaded: true,
            rates,
            band,
            grip,
            is_weak: false,
            is_faint: false,
        });
        self.note(world, Act::Round { strikes: first..first + 1, share: 1.0, moment });
    }

    /// That before an act, or after the last.
    pub fn state(&self, act: usize) -> &[f64] {
        let width = self.states.len() / (self.acts.len() + 1);
        &self.states[act * width..][..width]
    }
}
