//! What must not turn negative for the closed gaps to go on as they are.
//!
//! Each is integrated with the motion, so a step has it as a polynomial: a speed as it is, and a force as the rate of
//! its impulse.

use super::Contacts;
use super::held::Island;
use super::painleve::JAMMING_LEVERAGE;

/// A gap that sticks has its force, its margin and its friction, and both sides of three lines that may be redundant.
pub const MOST_PER_GAP: usize = 9;

#[derive(Clone, Copy)]
pub enum Watched {
    /// The normal force N.
    Pressure,
    /// μN + side · f, for a friction force f with one component.
    Margin(f64),
    /// The like for two components, from μ²N² − |f|², which is smooth.
    RoundMargin,
    /// This force less N, where it slides. Friction that feeds on its own normal force would take that beyond any bound.
    Ceiling(f64),
    /// μ, where that varies, times the load.
    Friction,
    /// The slip, along the direction in which it slides.
    Slip,
    /// The speed of a line that only its redundancy keeps still, times a sign.
    Redundant(usize, f64),
}

#[derive(Clone, Copy)]
pub struct Monitor {
    pub watched: Watched,
    /// The gap, counted within its island, and its barrier.
    pub gap: usize,
    pub barrier: usize,
    /// By how much it was negative to begin with, and how much further it must go to count as negative.
    pub head_start: f64,
    pub depth: f64,
    /// For a speed, its present value, and what its depth grows by in a step of unit length.
    pub start: f64,
    pub creep: f64,
}

impl Monitor {
    pub(super) fn new(watched: Watched, gap: usize, barrier: usize) -> Self {
        Self { watched, gap, barrier, head_start: 0.0, depth: 0.0, start: 0.0, creep: 0.0 }
    }

    pub fn is_force(&self) -> bool {
        !matches!(self.watched, Watched::Slip | Watched::Redundant(..))
    }
}

impl Contacts {
    /// A force, or the rate of a speed, once the island's forces have been worked out.
    #[inline]
    pub(super) fn rate_of(&self, island: &Island, monitor: &Monitor) -> f64 {
        let (forces, cone) = (&self.grip.coulomb.forces, &self.frame.cones[monitor.gap]);
        let limit = cone.friction * forces[monitor.gap];
        match monitor.watched {
            Watched::Pressure => forces[monitor.gap],
            Watched::Ceiling(most) => (most - forces[monitor.gap]) / JAMMING_LEVERAGE,
            Watched::Friction => cone.friction * island.load,
            Watched::Margin(side) => limit + side * forces[cone.first],
            Watched::RoundMargin => {
                let (shear, own) =
                    (cone.gather(|line| forces[line]), &self.held.allowances[island.gaps.start + monitor.gap]);
                (limit * limit - shear.dot(shear)) / (2.0 * own.usual_limit)
            }
            _ => {
                let rescaling =
                    self.held.allowances[island.gaps.start + monitor.gap].scale / self.frame.lines[monitor.gap].scale;
                rescaling * self.speed_of(island, monitor, |line| self.grip.coulomb.slacks[line])
            }
        }
    }

    /// A speed from those of the lines, or its rate from theirs.
    pub(super) fn speed_of(&self, island: &Island, monitor: &Monitor, of_line: impl Fn(usize) -> f64) -> f64 {
        match (monitor.watched, self.held.closed[island.gaps.start + monitor.gap].sliding) {
            (Watched::Redundant(line, side), _) => side * of_line(line),
            (Watched::Slip, Some(direction)) => direction.dot(self.frame.cones[monitor.gap].gather(of_line)),
            _ => 0.0,
        }
    }
}
