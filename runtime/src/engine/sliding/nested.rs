//! Switches whose argument jumps with the side of a slide, as those of `clamp(k * sign(s), -1, 1)` do.

use super::Sliding;
use super::blend::{Blend, Member};
use super::candidates::low_height;
use crate::engine::Stop;
use crate::engine::integrator::Path;
use crate::engine::search::{Crossing, Trigger};
use crate::engine::system::System;
use crate::engine::world::World;
use crate::kernel::Inputs;
use alloc::vec::Vec;

/// The search follows each argument with the sliding switches at their surfaces. On the two sides, a step is sampled at
/// this many points.
const SAMPLES: usize = 8;

impl Sliding {
    /// Makes each such switch a member of the trial, with its value on either side.
    pub(super) fn add_readers(&mut self, world: &mut World) {
        let table = world.system.table;
        self.trial.members.retain(|own| own.level.is_some());
        let first = self.trial.slides.first().map_or(table.switches.len(), |slide| slide.switch);
        for (switch, own) in table.switches.iter().enumerate().skip(first) {
            if !own.reads_held || own.comparison.is_some() || self.trial.slide_of(switch).is_some() {
                continue;
            }
            let (height, Self { trial, corners, spare: [values, ..], .. }) = (low_height(world, switch), &mut *self);
            let (system, point) = (&world.system, (world.t, world.y.as_slice()));
            let below = argument(system, trial, (0, switch), point, &mut corners.held, values);
            for slide in 0..trial.slides.len() {
                let above = argument(system, trial, (slide + 1, switch), point, &mut corners.held, values);
                let jump = (above - below).abs();
                // One that reads only the size of a sliding argument moves by no more than that one's band.
                if jump > height && jump > 1e-6 * (above.abs() + below.abs()) {
                    let sides = [below, above].map(|argument| own.kind.of(argument));
                    trial.members.push(Member { slide, switch, sides, level: None });
                }
            }
        }
    }

    /// Finds where one of them changes on either side, before the fraction `limit` of a step.
    pub fn first_change_of_reader(&mut self, system: &System, path: &Path, limit: f64) -> Option<Crossing> {
        let (Self { corners, spare: [values, y, _], .. }, blend) = (self, &system.blend);
        let readers = blend.members.iter().filter(|own| own.level.is_none());
        readers.clone().next()?;
        y.resize(system.table.moving, 0.0);
        let mut changed = |at: f64| {
            let point = (path.write(at, y), y.as_slice());
            readers.clone().find(|own| {
                [0, own.slide + 1].into_iter().zip(own.sides).any(|(corner, held)| {
                    let argument = argument(system, blend, (corner, own.switch), point, &mut corners.held, values);
                    (system.table.switches[own.switch].kind.of(argument) - held).abs() > 0.0
                })
            })
        };
        let mut samples = (1..=SAMPLES).map(|k| limit * k as f64 / SAMPLES as f64);
        let (mut after, reader) = samples.find_map(|at| Some((at, changed(at)?.switch)))?;
        let mut before = (after - limit / SAMPLES as f64).max(0.0);
        while after - before > 64.0 * f64::EPSILON {
            let middle = 0.5 * (before + after);
            *(if changed(middle).is_some() { &mut after } else { &mut before }) = middle;
        }
        Some(Crossing { trigger: Trigger::Slide(reader), at: after, beyond: after })
    }
}

/// A switch that reads two slides is no sum of a term for each.
pub fn check_readers(system: &System) -> Result<(), Stop> {
    let Blend { slides, members } = &system.blend;
    let shared = members.windows(2).find(|pair| pair[0].switch == pair[1].switch);
    shared.map_or(Ok(()), |pair| Err(super::tangled(system, pair.iter().map(|own| slides[own.slide].switch))))
}

fn argument(
    system: &System,
    blend: &Blend,
    (corner, switch): (usize, usize),
    (t, y): (f64, &[f64]),
    held: &mut Vec<f64>,
    values: &mut Vec<f64>,
) -> f64 {
    let (table, gauge) = (system.table, system.table.switch_gauge(switch));
    held.clone_from(&system.held);
    blend.write_corner(corner, &mut held[table.first_switch..]);
    values.resize(table.gauges.len(), 0.0);
    (system.kernels.values)(&Inputs { held, group: table.gauges[gauge].group, ..system.inputs(t, y) }, values);
    values[gauge]
}
