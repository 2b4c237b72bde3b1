//! The functions whose zeros are instants, and how the time of such a zero shifts: δτ = −δg / ġ.

use super::Tracker;
use super::mechanics::{Mechanics, Regime, level};
use super::point::{At, Slopes};
use crate::engine::contact::Contact;
use crate::engine::geometry::{Feature, Vector};
use crate::engine::system::System;
use crate::kernel::Inputs;
use crate::scalar::{Jet, SLOPES};
use alloc::{vec, vec::Vec};

/// A crossing is plain if its rate hardly changes in the time that it takes to go this many bands deep.
const PLAIN_BANDS: f64 = 64.0;

/// One that only gets faster in that time is plain too, unless it does so by this factor: it fell from within a band.
const PRESSED_GAIN: f64 = 32.0;

#[derive(Clone, Copy)]
pub enum Guard {
    Gap(Contact),
    /// That of a switch.
    Argument(usize),
    /// The slip of a contact along a direction.
    Slip(Contact, Vector),
    /// How far a point of one shape is from one end of a side of the other, `owner`.
    Border {
        bodies: [usize; 2],
        owner: usize,
        side: usize,
        end: usize,
        point: usize,
    },
    /// The force of one of the closed gaps, and the friction that it has to spare.
    Pressure(usize),
    Margin(usize),
    /// How fast a gap opens, or how fast its slip grows along a direction, in a regime that lets it.
    Departure(Contact, Option<Vector>),
    /// That of one of the slides.
    Weight(usize),
}

/// How the motion meets a surface.
#[derive(Clone, Copy, PartialEq)]
pub enum Approach {
    /// At this rate.
    Plain(f64),
    /// The function is flat there, as y³ is, so it is read this much earlier and later.
    Flat(f64),
    /// It turns back within a few bands.
    Grazing,
    /// It has only just come from the surface, or from rest beside it.
    Pressed,
}

impl Guard {
    /// The borders beyond which other parts of two shapes meet.
    pub fn borders(system: &System, contact: &Contact) -> impl Iterator<Item = Self> + use<> {
        let borders = system.barriers.bodies(contact.barrier).zip(contact.feature).and_then(|(bodies, feature)| {
            let (shapes, border) =
                (system.pair(bodies), |owner, side, end, point| Self::Border { bodies, owner, side, end, point });
            match feature {
                Feature::Side { owner, .. } if shapes[owner].is_wall() => None,
                Feature::Side { owner, side, point } => Some([0, 1].map(|end| border(owner, side, end, point))),
                Feature::Points(points) => shapes.iter().position(|shape| !shape.is_disc()).map(|owner| {
                    [border(owner, points[owner], 0, 0), border(owner, shapes[owner].before(points[owner]), 1, 0)]
                }),
            }
        });
        borders.into_iter().flatten()
    }

    pub fn value(self, mechanics: &mut Mechanics, regime: &Regime, at: At<'_>) -> Jet {
        mechanics.rows.forget();
        let mut rates = Vec::new();
        if matches!(self, Self::Pressure(_) | Self::Margin(_) | Self::Departure(..) | Self::Weight(_)) {
            rates.resize(mechanics.table.flow_length(), Jet::ZERO);
            mechanics.flow(regime, at, &mut rates);
        }
        match self {
            Self::Gap(contact) if contact.feature.is_none() => mechanics.gauge(at, contact.barrier),
            Self::Gap(contact) => mechanics.rows.of_contact(at, &contact, None).value,
            Self::Argument(switch) => mechanics.gauge(at, mechanics.table.switch_gauge(switch)),
            Self::Slip(contact, direction) => mechanics.rows.slip(at, &contact).dot(level(direction)),
            Self::Border { bodies, owner, side, end, point } => {
                let [own, other] = [bodies[owner], bodies[1 - owner]];
                let [frame, carrier] = [own, other].map(|body| mechanics.rows.motion(at, body).pose);
                let arm = carrier.rotate(at.constants.shapes[other].points[point]);
                let border = at.constants.shapes[own].ends(side)[end].1;
                frame.rotate(border.normal).dot(carrier.position - frame.position + arm) - border.offset
            }
            Self::Pressure(gap) => mechanics.load(gap).normal,
            Self::Margin(gap) => mechanics.load(gap).margin,
            Self::Departure(contact, direction) => {
                let row = match direction {
                    Some(direction) => mechanics.rows.of_slip(at, &contact, level(direction)),
                    None => mechanics.rows.of_contact(at, &contact, None),
                };
                mechanics.rows.apply(row, &rates[mechanics.table.coordinates..]) + row.bias
            }
            Self::Weight(slide) => mechanics.corners.weights[slide],
        }
    }
}

impl Tracker {
    /// Writes the rates at a state, which has the moving variables and then the held values.
    pub(super) fn write_rates(
        &mut self,
        system: &System,
        regime: &Regime,
        state: &[f64],
        t: f64,
        rates: &mut Vec<f64>,
    ) {
        rates.resize(system.flow_length(), 0.0);
        if regime.is_free() {
            let (y, held) = state.split_at(system.table.moving);
            return (system.kernels.flow)(&Inputs { held, ..system.inputs(t, y) }, rates);
        }
        let mut jets = vec![Jet::ZERO; rates.len()];
        self.probe.level(t, state);
        self.mechanics.flow(regime, self.probe.at(&self.level), &mut jets);
        rates.iter_mut().zip(jets).for_each(|(rate, own)| *rate = own.value);
    }

    /// A guard and its rate, so much later than the arrival at the instant.
    pub(super) fn watch(&mut self, system: &System, guard: Guard, delay: f64) -> [f64; 2] {
        let (t, regime, mut rates) = (self.arrival.t + delay, self.regime.clone(), core::mem::take(&mut self.spare[0]));
        let mut state = core::mem::take(&mut self.spare[1]);
        state.clone_from(&self.arrival.state);
        rates.clone_from(&self.arrival.rates);
        if delay != 0.0 {
            state[..system.table.moving].iter_mut().zip(&rates).for_each(|(own, rate)| *own += delay * rate);
            self.write_rates(system, &regime, &state, t, &mut rates);
        }
        self.probe.level(t, &state);
        self.probe.follow([1.0; SLOPES], &rates);
        self.spare = [rates, state];
        let own = guard.value(&mut self.mechanics, &regime, self.probe.at(&self.level));
        [own.value, own.slopes[0]]
    }

    pub(super) fn approach(&mut self, system: &System, guard: Guard, rate: f64, band: f64) -> Approach {
        let longest = 0.01 * self.margins.span;
        let delay = if PLAIN_BANDS * band < longest * rate.abs() { PLAIN_BANDS * band / rate.abs() } else { longest };
        let [_, later] = self.watch(system, guard, delay);
        if (later - rate).abs() < rate.abs() {
            return Approach::Plain(rate);
        }
        let [_, earlier] = self.watch(system, guard, -delay);
        match () {
            () if earlier * later > 0.0 && later * rate >= 0.0 => {
                Approach::Flat(delay.min(1e-3 * self.margins.moment()))
            }
            () if (1.0..PRESSED_GAIN).contains(&(later / rate)) => Approach::Plain(rate),
            () if later * rate > 0.0 => Approach::Pressed,
            () => Approach::Grazing,
        }
    }

    /// The slopes of a guard in one strand, so much later than the arrival.
    pub(super) fn slopes_of(&mut self, guard: Guard, strand: usize, delay: f64) -> Slopes {
        let strand = &self.strands[strand];
        self.probe.copy_from(&strand.point);
        self.probe.t.value += delay;
        self.probe.y_mut().iter_mut().zip(&self.arrival.rates).for_each(|(own, rate)| own.value += delay * rate);
        guard.value(&mut self.mechanics, &self.regime, self.probe.at(&strand.track.constants)).slopes
    }

    /// The shift of a guard's zero in one strand. It is NaN where there is none.
    pub(super) fn shift_of(
        &mut self,
        system: &System,
        guard: Guard,
        approach: Approach,
        band: f64,
        strand: usize,
    ) -> Slopes {
        let units = self.strands[strand].yardstick.units;
        let mut shift_at = |delay: f64| {
            let [_, rate] = self.watch(system, guard, delay);
            self.slopes_of(guard, strand, delay).map(|slope| -slope / rate)
        };
        match approach {
            Approach::Flat(delay) => {
                let (later, earlier) = (shift_at(delay), shift_at(-2.0 * delay));
                core::array::from_fn(|k| {
                    let agree = (later[k] - earlier[k]).abs() <= 0.01 * (later[k].abs() + units[k] * self.margins.span);
                    if agree { (2.0 * later[k] + earlier[k]) / 3.0 } else { f64::NAN }
                })
            }
            Approach::Plain(rate) => self.slopes_of(guard, strand, 0.0).map(|slope| -slope / rate),
            Approach::Pressed => shift_at(0.0),
            Approach::Grazing => {
                let slopes = self.slopes_of(guard, strand, 0.0);
                core::array::from_fn(|k| {
                    if self.margins.is_significant(slopes[k], band, units[k]) { f64::NAN } else { 0.0 }
                })
            }
        }
    }
}
