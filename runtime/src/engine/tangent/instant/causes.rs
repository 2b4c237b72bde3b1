//! What has brought an instant about, each with the shift of its own time.
//!
//! Causes that must share one time are *joined* in a class. Where their shifts differ, the class has none.

use crate::engine::tangent::guards::Guard;
use crate::engine::tangent::history::{Flaw, Subject};
use crate::engine::tangent::margins::Margins;
use crate::engine::tangent::point::Slopes;
use crate::engine::tangent::strand::Strand;
use crate::scalar::SLOPES;
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub struct Cause {
    pub subject: Subject,
    /// With its band.
    pub guard: Option<(Guard, f64)>,
    /// Why a shift is NaN, if any is.
    pub flaw: Option<Flaw>,
    parent: usize,
}

#[derive(Clone, Default)]
pub struct Causes {
    pub all: Vec<Cause>,
    /// For each cause, one for each strand. Those of a class are at its first cause.
    shifts: Vec<Slopes>,
    /// For each act of the trace its cause, if that is known.
    pub of_acts: Vec<Option<usize>>,
    /// For each moving variable and held value, the cause that has changed it.
    pub owners: Vec<Option<usize>>,
}

impl Causes {
    pub fn clear(&mut self, acts: usize, values: usize) {
        self.all.clear();
        self.shifts.clear();
        for (list, length) in [(&mut self.of_acts, acts), (&mut self.owners, values)] {
            list.clear();
            list.resize(length, None);
        }
    }

    /// Each strand's shift comes before [`Self::add`].
    pub fn push_shift(&mut self, shift: Slopes) {
        self.shifts.push(shift);
    }

    pub fn add(
        &mut self,
        subject: Subject,
        guard: Option<(Guard, f64)>,
        strands: &[Strand],
        margins: &Margins,
    ) -> usize {
        let own = self.all.len();
        let is_flawed = self.shifts[own * strands.len()..].as_flattened().iter().any(|shift| !shift.is_finite());
        self.all.push(Cause { subject, guard, flaw: is_flawed.then_some(Flaw::Graze(subject)), parent: own });
        let is_same = |&other: &usize| {
            let lanes = (0..strands.len()).flat_map(|strand| (0..SLOPES).map(move |lane| (strand, lane)));
            lanes.into_iter().all(|(strand, lane)| self.agree([own, other], strand, lane, strands, margins))
        };
        let same = self.classes().filter(|&other| other != own).find(is_same);
        self.all[own].parent = same.unwrap_or(own);
        own
    }

    fn agree(&self, classes: [usize; 2], strand: usize, lane: usize, strands: &[Strand], margins: &Margins) -> bool {
        let shifts = classes.map(|class| self.shifts[class * strands.len() + strand][lane]);
        strands[strand].losses[lane].is_some() || margins.are_same_shift(shifts, strands[strand].yardstick.units[lane])
    }

    pub fn class(&self, mut cause: usize) -> usize {
        while self.all[cause].parent != cause {
            cause = self.all[cause].parent;
        }
        cause
    }

    pub fn classes(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.all.len()).filter(|&cause| self.all[cause].parent == cause)
    }

    pub fn shift(&self, cause: usize, strand: usize) -> Slopes {
        self.shifts[self.class(cause) * (self.shifts.len() / self.all.len()) + strand]
    }

    /// Likewise, with zero where there is none.
    pub fn finite_shift(&self, cause: usize, strand: usize) -> Slopes {
        self.shift(cause, strand).map(|shift| if shift.is_finite() { shift } else { 0.0 })
    }

    pub fn have_no_shift(&self) -> bool {
        self.shifts.as_flattened().iter().all(|&shift| shift == 0.0)
    }

    /// Gives one of them, unless there is none.
    pub fn join(
        &mut self,
        causes: impl IntoIterator<Item = usize>,
        strands: &[Strand],
        margins: &Margins,
    ) -> Option<usize> {
        causes.into_iter().reduce(|first, second| {
            let (a, b) = (self.class(first).min(self.class(second)), self.class(first).max(self.class(second)));
            for index in (0..strands.len() * SLOPES).filter(|_| a != b) {
                if !self.agree([a, b], index / SLOPES, index % SLOPES, strands, margins) {
                    self.shifts[a * strands.len() + index / SLOPES][index % SLOPES] = f64::NAN;
                    let coincidence = Flaw::Coincidence([first, second].map(|own| self.all[own].subject));
                    self.all[a].flaw = self.all[a].flaw.or(self.all[b].flaw).or(Some(coincidence));
                }
            }
            self.all[b].parent = a;
            first
        })
    }
}
