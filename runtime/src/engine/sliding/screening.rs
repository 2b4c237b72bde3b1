//! Spares a large model the corners of switches across which its equations are continuous, as those of one-sided springs
//! at rest are. A switch that is wrongly passed over soon wavers, and is then looked at in full.

use super::Sliding;
use crate::engine::switches::Switches;
use crate::engine::world::World;
use crate::kernel::Inputs;
use crate::scalar::{Ball, Scalar};
use core::ops::Range;

/// Up to this many surfaces at once are not worth screening.
const FEW: usize = 8;

/// Whether the choice of slides can wait until some switch wavers. An event cannot be taken back, and a contact would be
/// logged as it opens and closes meanwhile.
pub fn can_wait(world: &World, switches: &Switches) -> bool {
    let (table, mut near) = (world.system.table, switches.near());
    world.system.blend.is_empty()
        && table.handlers.is_empty()
        && (world.system.barriers.is_empty() || near.clone().nth(FEW).is_some())
        && !near.any(|switch| switches.wavers(switch))
}

impl Sliding {
    /// Takes them out of a trial that has just been gathered, in runs that double while they make no difference.
    pub(super) fn screen(&mut self, world: &World, switches: &Switches) {
        let count = self.trial.slides.len();
        if count <= FEW {
            return;
        }
        let (mut next, mut length, mut kept) = (0, count, 0);
        while next < count {
            let run = next..count.min(next + length);
            let is_wanted = self.trial.slides[run.clone()]
                .iter()
                .any(|own| switches.pin_of(own.switch).is_some() || switches.wavers(own.switch));
            if !is_wanted && !self.jumps(world, run.clone()) {
                (next, length) = (run.end, 2 * run.len());
            } else if run.len() > 1 {
                length = run.len() / 2;
            } else {
                (self.trial.slides[kept], self.trial.members[kept]) =
                    (self.trial.slides[next], self.trial.members[next]);
                self.trial.members[kept].slide = kept;
                (next, kept) = (next + 1, kept + 1);
            }
        }
        self.trial.slides.truncate(kept);
        self.trial.members.truncate(kept);
    }

    /// Whether crossing all these surfaces changes a force or a flow by more than the tolerance of the state could.
    fn jumps(&mut self, world: &World, run: Range<usize>) -> bool {
        let (system, [y, held, flows]) = (&world.system, &mut self.balls);
        let ((nominal, prepared), length) = (world.gauges.balls.constants(), system.flow_length());
        let uncertain = |(&value, size): (&f64, &f64)| Ball::new(value, 2.0 * world.accuracy.attainable() * size);
        y.clear();
        y.extend(world.y.iter().zip(&world.accuracy.sizes).map(uncertain));
        held.clear();
        held.extend_from_slice(nominal);
        flows.resize(2 * length, Ball::default());
        for (side, flow) in flows.chunks_mut(length).enumerate() {
            for own in &self.trial.members[run.clone()] {
                held[system.table.first_switch + own.switch] = Ball::constant(own.sides[side]);
            }
            (system.kernels.noise)(
                &Inputs { t: Ball::constant(world.t), y, held, prepared, extra: &[], group: 0 },
                flow,
            );
        }
        let mut pairs = flows.iter().zip(&flows[length..]).take(y.len());
        pairs.any(|(below, above)| !((above.centre - below.centre).abs() <= above.radius + below.radius))
    }
}
