//! Reads a leg of the record, by sailing it again.

use super::{MOST_CLOCKS, Sight, Ticker, Voyage};
use crate::engine::clock::rounding;
use crate::engine::integrator::{MOST_RATES, copy};
use crate::engine::record::{Record, Step, Totals};
use crate::engine::system::bring_inputs_to;
use core::array::from_fn;

impl Record {
    /// Moves the values at the start of a leg on to a time within it, after any tick there.
    pub(in crate::engine) fn replay(&self, leg: &Step, t: f64, values: &mut [f64]) {
        let y = self.sail_from(leg, values, |voyage, sail| {
            sail(voyage, (t + rounding(t, self.start_time)).next_up(), usize::from(leg.ticks) - 1);
            voyage.cut = t.max(voyage.t);
            sail(voyage, f64::INFINITY, 1);
        });
        copy(&mut values[..self.table().moving], &y);
    }

    /// Visits each tick of a leg, given the values at its start: the time, the values after the bodies, and the totals.
    pub(in crate::engine) fn replay_each(
        &self,
        leg: &Step,
        values: &[f64],
        mut visit: impl FnMut(f64, &[f64], Totals),
    ) {
        let (mut tick, moving) = (values.to_vec(), self.table().moving);
        self.sail_from(leg, &mut values.to_vec(), |voyage, sail| {
            for _ in 0..leg.ticks {
                let (t, totals) = (voyage.t, voyage.totals);
                copy(&mut tick[..moving], &voyage.y);
                sail(voyage, f64::INFINITY, 1);
                tick[moving..].copy_from_slice(voyage.held);
                bring_inputs_to(self.table(), t, &mut tick[moving..]);
                visit(t, &tick, totals);
            }
        });
    }

    /// `work` can sail for so many ticks that come before a time. It changes the held values in place, and the rest is returned.
    fn sail_from(
        &self,
        leg: &Step,
        values: &mut [f64],
        work: impl FnOnce(&mut Voyage<'_>, &mut dyn FnMut(&mut Voyage<'_>, f64, usize)),
    ) -> [f64; MOST_RATES] {
        let (table, mut sight) = (self.table(), Sight::BOUNDLESS);
        let (start, held) = values.split_at_mut(table.moving);
        let kept = &self.tickers[leg.first_ticker as usize..];
        let tickers: &mut [Ticker; MOST_CLOCKS] = &mut from_fn(|i| kept[i.min(kept.len() - 1)].clone());
        let (t, totals, prepared, zeros) = (leg.start, leg.totals, &self.system.prepared, [0.0; MOST_RATES]);
        let mut voyage = Voyage { t, y: zeros, sizes: zeros, totals, held, prepared, tickers, cut: f64::INFINITY };
        copy(&mut voyage.y, start);
        work(&mut voyage, &mut |voyage, limit, ticks| {
            sight.limit = limit;
            if let Some(sail) = self.system.kernels.sail_again {
                sail(voyage, &mut sight, ticks);
            }
        });
        voyage.y
    }
}
