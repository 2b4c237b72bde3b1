//! Finds the first thing that happens in a step.

mod forces;
mod march;
mod pairs;
mod roots;
mod surfaces;
mod weights;

pub use march::Exhausted;
pub use roots::Curve;

use super::contact::Contacts;
use super::geometry::{Broad, Feature, Fence};
use super::integrator::Path;
use super::switches::Switches;
use super::world::World;
use alloc::vec::Vec;
use march::March;
use surfaces::Limit;

/// What ends a step early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// A barrier is hit, or its contacts have to be worked out again.
    Barrier(usize),
    /// A closed gap of this barrier has drifted, so the step is less accurate than it seemed.
    Drift(usize),
    /// The step is so long that too many pairs of shapes might meet in it. A shorter one is cheaper.
    Crowd,
    /// A switch's argument leaves its range, upward or downward.
    Switch { switch: usize, is_rising: bool },
    /// The slides have to be chosen again, because of this switch.
    Slide(usize),
    /// This gauge is not a number.
    Undefined(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub trigger: Trigger,
    /// The fraction of the step at which it happens.
    pub at: f64,
    /// A fraction just afterwards, at which it is beyond doubt.
    pub beyond: f64,
}

/// Where the motion has turned back close to a surface.
#[derive(Clone, Copy)]
pub struct Dip {
    /// What a crossing there would have been.
    pub trigger: Trigger,
    pub at: f64,
}

#[derive(Clone, Default)]
pub struct Search {
    /// Those of the last step, if they are looked for.
    pub dips: Vec<Dip>,
    march: March,
    broad: Broad,
    limits: Vec<Limit>,
    fences: Vec<Fence>,
    closed: Vec<Feature>,
    /// Whether the last step stayed well away from every barrier and sentinel, so that none is on its surface now.
    pub is_calm: bool,
    /// Whether it stayed well away from every switch too.
    pub is_remote: bool,
    corridors: Vec<[f64; 2]>,
}

/// What the search looks at.
struct Scene<'a> {
    world: &'a mut World,
    path: &'a Path,
    contacts: &'a Contacts,
}

impl Search {
    pub fn new(finds_dips: bool) -> Self {
        Self { march: March { dips: finds_dips.then(Vec::new), ..March::default() }, ..Self::default() }
    }

    /// Takes in the dips of the last march, given what each of its functions stands for.
    #[inline]
    fn keep_dips(march: &mut March, dips: &mut Vec<Dip>, trigger: impl Fn(usize) -> Trigger) {
        dips.extend(
            march.dips.iter_mut().flat_map(|own| own.drain(..)).map(|(index, at)| Dip { trigger: trigger(index), at }),
        );
    }

    /// Makes room to watch each of so many gauges from both sides, or the features of so many gaps.
    pub fn reserve(&mut self, gauges: usize, gaps: usize) {
        self.march.functions.reserve((2 * gauges).max(8 * gaps));
        self.broad.reserve(gauges / 3);
        self.corridors.reserve(gauges);
        self.limits.reserve(2 * gauges);
        self.fences.reserve(2 * gaps);
        self.closed.reserve(gaps);
    }

    /// Where each surface and switch must stay, after a step that `is_remote`.
    pub fn corridors(&self) -> &[[f64; 2]] {
        &self.corridors
    }

    /// Bounds the work of all the searches from now on.
    pub fn allow(&mut self, windows: usize) {
        self.march.windows_left = windows;
    }

    pub fn first_crossing(
        &mut self,
        world: &mut World,
        path: &Path,
        contacts: &Contacts,
        switches: &Switches,
    ) -> Result<Option<Crossing>, Exhausted> {
        let table = world.system.table;
        let was_calm =
            core::mem::replace(&mut self.is_calm, contacts.closed().is_empty() && world.system.blend.is_empty());
        if table.gauges.is_empty() {
            return Ok(None);
        }
        self.dips.clear();
        world.evaluate_ranges(path);
        if !table.bodies.is_empty() && !self.broad.find(&world.system, &world.gauges.ranges, true) {
            return Ok(Some(Crossing { trigger: Trigger::Crowd, at: 0.0, beyond: 0.0 }));
        }
        let scene = &mut Scene { world, path, contacts };
        // Each search stops where the best so far is beyond doubt. What it then overlooks is within its band.
        let limit = |first: Option<Crossing>| first.map_or(1.0, |crossing| crossing.beyond);
        let (mut first, is_well_within) = (None, self.is_well_within(scene, switches, was_calm));
        if !is_well_within {
            first = self.first_change_of_contact(scene)?;
            first = self.first_departure(scene, limit(first))?.or(first);
            for group in
                (0..table.groups.len()).take_while(|&group| table.groups[group].gauges[0] < table.body_gauge(0))
            {
                first = self.first_in_group(scene, switches, group, limit(first))?.or(first);
            }
        }
        for index in 0..self.broad.near.len() {
            first = self.first_of_pair(scene, self.broad.near[index], limit(first))?.or(first);
        }
        self.is_remote = is_well_within && self.is_calm;
        Ok(first)
    }
}
