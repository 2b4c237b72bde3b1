//! Finds where the weight of a slide leaves the range from 0 to 1, so that the motion leaves the surface.

use super::march::{Exhausted, Watch};
use super::{Crossing, Scene, Search, Trigger};
use crate::engine::gauges::Reading;
use crate::engine::integrator::{Path, horner};
use crate::engine::sliding::Slide;
use crate::scalar::Series;
use alloc::vec::Vec;

/// For each slide, w and then 1 − w.
struct Weights<'a> {
    path: &'a Path,
    slides: &'a [Slide],
    /// Where their integrals begin.
    first: usize,
}

impl Watch for Weights<'_> {
    fn bound(&mut self, from: f64, to: f64, functions: &mut Vec<Series>) {
        for variable in self.first..self.first + self.slides.len() {
            let weight = self.path.rate_series(variable, from, to);
            functions.extend([weight, weight.scaled(-1.0).shifted(1.0)]);
        }
    }

    fn measure(&mut self, index: usize, at: f64) -> Reading {
        let weight = horner(&self.path.rate_polynomial(self.first + index / 2), at);
        Reading { value: [weight, 1.0 - weight][index % 2], depth: self.slides[index / 2].depth }
    }
}

impl Search {
    /// The crossing is placed where the weight is just out of range, so that the next choice of slides sees that.
    pub(super) fn first_departure(&mut self, scene: &Scene<'_>, until: f64) -> Result<Option<Crossing>, Exhausted> {
        let (system, path) = (&scene.world.system, scene.path);
        if system.blend.is_empty() {
            return Ok(None);
        }
        self.march.width = 1.0;
        let mut watch = Weights { path, slides: &system.blend.slides, first: scene.contacts.integrated(system) };
        // Late in a run, the rounding of the time alone could put the weight back in range.
        let tick = f64::EPSILON * scene.world.t.abs() / path.length;
        Ok(self.march.first_exit(&mut watch, 0.0, until)?.map(|exit| {
            let at = if exit.at > 0.0 { until.min(exit.at + tick) } else { 0.0 };
            Crossing { trigger: Trigger::Slide(watch.slides[exit.index / 2].switch), at, beyond: at }
        }))
    }
}
