//! The surfaces that the motion slides along, and the share of each one's two sides in it.

use crate::engine::journal::keep_ahead;
use alloc::vec::Vec;

/// Which rate of its argument a slide keeps at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The switch acts on the rate itself, as dry friction does.
    First,
    /// It acts only on the second rate, as a kink in a potential does.
    Second,
}

/// One surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide {
    /// The switch whose argument is kept at `level`.
    pub switch: usize,
    pub level: f64,
    pub order: Order,
    /// The share of the side above the level, as last worked out, and how far it must leave 0..1 for that to count.
    pub weight: f64,
    pub depth: f64,
    /// Whether the weight is solved for. If not, other slides or contacts keep the argument still, and the weight is fixed.
    pub is_solved: bool,
}

/// A switch whose value depends on the side of a slide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    pub slide: usize,
    pub switch: usize,
    /// Its value below the slide's level, and above.
    pub sides: [f64; 2],
    /// Where its own argument is kept. One that merely reads another member has no level.
    pub level: Option<f64>,
}

/// A *corner* is a choice of sides. Corner 0 is below every surface, and corner j + 1 is above that of slide j alone.
#[derive(Clone, Default, PartialEq)]
pub struct Blend {
    pub slides: Vec<Slide>,
    pub members: Vec<Member>,
}

impl Blend {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slides.is_empty()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.slides.clear();
        self.members.clear();
    }

    pub fn reserve(&mut self, slides: usize, switches: usize) {
        self.slides.reserve(slides);
        self.members.reserve(slides.min(1) * 2 * switches);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.slides.clone_from(&other.slides);
        self.members.clone_from(&other.members);
    }

    /// Each member's switch, and its value where `is_above` says on which side of each slide the state is.
    pub fn values(&self, is_above: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, f64)> {
        self.members.iter().map(move |own| (own.switch, own.sides[usize::from(is_above(own.slide))]))
    }

    pub fn write_corner(&self, corner: usize, switches: &mut [f64]) {
        self.values(|slide| slide + 1 == corner).for_each(|(switch, value)| switches[switch] = value);
    }

    /// Each corner with its share in the motion. The shares add up to 1.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        let weights = self.slides.iter().map(|slide| slide.weight);
        [1.0 - weights.clone().sum::<f64>()].into_iter().chain(weights).enumerate()
    }

    /// The switches that lie on the surface of a slide.
    pub fn on_surface(&self) -> impl Iterator<Item = (&Member, f64)> {
        self.members.iter().filter_map(|own| Some((own, own.level?)))
    }

    pub fn slide_of(&self, switch: usize) -> Option<&Slide> {
        self.on_surface().find(|(own, _)| own.switch == switch).map(|(own, _)| &self.slides[own.slide])
    }

    pub fn remove(&mut self, slide: usize) {
        self.slides.remove(slide);
        self.members.retain(|own| own.slide != slide);
        self.members.iter_mut().for_each(|own| own.slide -= usize::from(own.slide > slide));
    }
}

/// The blends of a run, each from the step at which it took effect.
#[derive(Clone, Default)]
pub struct History {
    all: Blend,
    /// The step, and where its slides and its members begin.
    starts: Vec<[usize; 3]>,
}

impl History {
    #[inline]
    pub fn clear(&mut self) {
        self.all.clear();
        self.starts.clear();
    }

    pub fn reserve(&mut self, slides: usize, switches: usize) {
        self.all.reserve(slides, switches);
        self.starts.reserve(1);
    }

    /// Whether it has room for another stride of the record.
    pub fn keep_ahead(&mut self) -> bool {
        keep_ahead(&mut self.all.slides) && keep_ahead(&mut self.all.members) && keep_ahead(&mut self.starts)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.all.slides) + size_of_val(&*self.all.members) + size_of_val(&*self.starts)
    }

    #[inline]
    pub fn keep(&mut self, step: usize, blend: &Blend) {
        if !(blend.is_empty() && self.starts.last().is_none_or(|last| last[1] == self.all.slides.len())) {
            self.append(step, blend);
        }
    }

    fn append(&mut self, step: usize, blend: &Blend) {
        if let Some([_, slides, members]) = self.starts.pop_if(|last| last[0] == step) {
            self.all.slides.truncate(slides);
            self.all.members.truncate(members);
        }
        self.starts.push([step, self.all.slides.len(), self.all.members.len()]);
        self.all.slides.extend_from_slice(&blend.slides);
        self.all.members.extend_from_slice(&blend.members);
    }

    /// Writes the blend with which a step began.
    pub fn write(&self, step: usize, blend: &mut Blend) {
        blend.clear();
        let next = self.starts.partition_point(|start| start[0] <= step);
        let Some([_, slides, members]) = next.checked_sub(1).map(|index| self.starts[index]) else { return };
        let end = self.starts.get(next).copied().unwrap_or([0, self.all.slides.len(), self.all.members.len()]);
        blend.slides.extend_from_slice(&self.all.slides[slides..end[1]]);
        blend.members.extend_from_slice(&self.all.members[members..end[2]]);
    }
}
