//! The loop of a cruise: the bodies of the clocks that tick, then a hop to the next tick.

use super::{MOST_CLOCKS, MOST_HELD, Sight};
use crate::Model;
use crate::cpu::{Cpu, Portable, Task, dispatch};
use crate::engine::clock::Clock;
use crate::engine::handlers::Dice;
use crate::engine::integrator::{Hop, MOST_RATES, Values};
use crate::engine::record::Totals;
use crate::kernel::{Inputs, Kernel};
use crate::math::{larger, smaller};
use crate::table::{Handler, Influence, Table};
use core::marker::PhantomData;

/// The most draws and assignments of a clock's body.
const MOST_IN_BODY: usize = 8;

/// One `every`.
#[derive(Clone)]
pub struct Ticker {
    pub clock: Clock,
    pub dice: Dice,
    pub is_active: bool,
}

/// A run at a tick whose bodies have yet to run.
pub struct Voyage<'a> {
    pub t: f64,
    /// The moving variables, then the integral of each power.
    pub y: Values,
    pub sizes: Values,
    pub totals: Totals,
    pub held: &'a mut [f64],
    pub prepared: &'a [f64],
    pub tickers: &'a mut [Ticker],
    /// A hop ends here if its tick is later.
    pub cut: f64,
}

/// Why a voyage goes no further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    /// It has had all its ticks.
    Done,
    /// The next would leave what is in sight.
    OutOfSight,
    /// It is the driver's to take.
    Eventful,
}

/// Takes up to so many ticks, and says how many.
pub type SailKernel = fn(&mut Voyage<'_>, &mut Sight, usize) -> (usize, Halt);

impl Voyage<'_> {
    /// Ticks that are not `NEW` have stood before, so only the sight's limit is checked.
    pub fn kernel<M: Model, const NEW: bool>() -> Option<SailKernel> {
        if const { can_cruise(M::TABLE) } {
            Some(|voyage, sight, most| dispatch(Sail::<M, NEW> { voyage, sight, most, model: PhantomData }))
        } else {
            None
        }
    }
}

const fn can_cruise(table: &Table) -> bool {
    let is_small = table.clocks() <= MOST_CLOCKS && table.first_threshold() <= MOST_HELD;
    Hop::suits(table) && is_small && table.bodies.is_empty() && table.constraints.is_empty()
}

/// The index of the handler of this clock, or of none.
const fn handler_of(table: &Table, mut clock: usize) -> usize {
    let mut index = 0;
    while index < table.handlers.len() {
        if table.handlers[index].is_clocked() {
            if clock == 0 {
                break;
            }
            clock -= 1;
        }
        index += 1;
    }
    index
}

/// Whether a body can run with no help from the driver.
const fn is_simple(handler: &Handler) -> bool {
    handler.comparisons.is_empty() && handler.draws.len() <= MOST_IN_BODY && handler.assigns.len() <= MOST_IN_BODY
}

/// Whether any gauge reads each variable.
const fn watched(table: &Table) -> [bool; MOST_RATES] {
    let (mut watched, mut group) = ([false; MOST_RATES], 0);
    while group < table.groups.len() {
        let (reads, mut i) = (table.groups[group].reads, 0);
        while i < reads.len() {
            if reads[i] < MOST_RATES {
                watched[reads[i]] = true;
            }
            i += 1;
        }
        group += 1;
    }
    watched
}

struct Sail<'a, 'b, M, const NEW: bool> {
    voyage: &'a mut Voyage<'b>,
    sight: &'a mut Sight,
    most: usize,
    model: PhantomData<M>,
}

/// Repeats a block for each of a model's clocks, whose index is then a constant.
macro_rules! each_clock {
    ($model:ty, $clock:ident => $body:block) => { each_clock!($model, $clock => $body; 0 1 2 3) };
    ($model:ty, $clock:ident => $body:block; $($index:literal)*) => {$(
        if const { $index < <$model>::TABLE.clocks() } {
            const $clock: usize = $index;
            $body
        }
    )*};
}

impl<M: Model, const NEW: bool> Task for Sail<'_, '_, M, NEW> {
    type Output = (usize, Halt);

    #[inline(always)]
    fn run<C: Cpu>(self) -> (usize, Halt) {
        let (Self { voyage, sight, most, .. }, table) = (self, M::TABLE);
        let (tickers, prepared) =
            (&mut voyage.tickers[..const { M::TABLE.clocks() }], &voyage.prepared[..table.prepared]);
        let kept = &mut voyage.held[..table.first_threshold()];
        let (mut t, mut y, mut sizes, mut totals) = (voyage.t, voyage.y, voyage.sizes, voyage.totals);
        // A tick works on copies, which are written back only once it stands.
        let (mut held, mut trials, mut count) = ([0.0; MOST_HELD], [const { None }; MOST_CLOCKS], 0);
        held[..kept.len()].copy_from_slice(kept);
        each_clock!(M, CLOCK => {
            let Ticker { clock, dice, is_active } = &tickers[CLOCK];
            trials[CLOCK] = is_active.then(|| (*clock, dice.clone()));
        });
        let halt = loop {
            if count == most {
                break Halt::Done;
            }
            let (mut finish, mut is_calm) = (voyage.cut, true);
            each_clock!(M, CLOCK => {
                if let Some((clock, dice)) = &mut trials[CLOCK] {
                    if clock.ticks_next_at(t) {
                        is_calm &= Self::play::<CLOCK>(t, &y, &mut held, prepared, dice);
                    }
                    finish = smaller(finish, clock.next);
                }
            });
            if !(finish < sight.limit) | (NEW & !(is_calm & (finish - t <= sight.longest))) {
                break Halt::Eventful;
            }
            let hop = Hop::of::<M, C>([t, finish], &y, &held, prepared);
            let (mut is_accurate, mut is_seen) = (true, finish <= sight.latest);
            for i in 0..table.flow_length() {
                is_accurate &= hop.errors[i] <= sight.allowances[i];
                if const { &watched(M::TABLE) }[i] {
                    is_seen &= (finish - t) * Self::speed(&hop, i) <= sight.radii[i] - (y[i] - sight.centres[i]).abs();
                }
            }
            Self::for_each_assigned(
                #[inline(always)]
                |slot| {
                    if table.influences[slot] == Influence::Switches {
                        is_seen &= (sight.held[slot][0] <= held[slot]) & (held[slot] <= sight.held[slot][1]);
                    }
                },
            );
            if NEW & !(is_accurate & is_seen) {
                for i in 0..table.moving {
                    sight.paces[i] = [hop.rates[0][i], Self::speed(&hop, i)];
                }
                Self::for_each_assigned(|slot| sight.wanted[slot] = held[slot]);
                sight.step = finish - t;
                break if is_accurate { Halt::OutOfSight } else { Halt::Eventful };
            }

            Self::for_each_assigned(
                #[inline(always)]
                |slot| kept[slot] = held[slot],
            );
            each_clock!(M, CLOCK => {
                if let Some((clock, dice)) = &trials[CLOCK] {
                    (tickers[CLOCK].clock, tickers[CLOCK].dice) = (*clock, dice.clone());
                }
            });
            for i in 0..table.moving {
                (y[i], sizes[i]) = (hop.end[i], larger(sizes[i], hop.end[i].abs()));
            }
            for (i, power) in (table.moving..).zip(table.powers) {
                y[i] += hop.end[i];
                *totals.of(power) += hop.end[i];
            }
            (t, count) = (finish, count + 1);
        };
        (voyage.t, voyage.y, voyage.sizes, voyage.totals) = (t, y, sizes, totals);
        (count, halt)
    }
}

impl<M: Model, const NEW: bool> Sail<'_, '_, M, NEW> {
    /// Runs a body, and says whether all that it changed is read only by the flow and the switches.
    #[inline(always)]
    fn play<const CLOCK: usize>(t: f64, y: &Values, held: &mut [f64], prepared: &[f64], dice: &mut Dice) -> bool {
        let (table, group) = (M::TABLE, const { handler_of(M::TABLE, CLOCK) });
        let (handler, mut draws, mut results) = (&table.handlers[group], [0.0; MOST_IN_BODY], [0.0; 1 + MOST_IN_BODY]);
        if !is_simple(handler) {
            return false;
        }
        for i in 0..handler.draws.len() {
            draws[i] = dice.draw(handler.draws[i]);
        }
        M::Bodies::eval::<f64, Portable>(&Inputs { t, y, held, prepared, extra: &draws, group }, &mut results);
        let mut is_calm = !(results[0] > 0.5);
        for i in 0..handler.assigns.len() {
            let (variable, value) = (handler.assigns[i], results[1 + i]);
            match variable.checked_sub(table.moving) {
                None => is_calm &= value == y[variable],
                Some(slot) if table.influences[slot] == Influence::Everything => is_calm &= value == held[slot],
                Some(slot) => (held[slot], is_calm) = (value, is_calm & value.is_finite()),
            }
        }
        is_calm
    }

    /// Visits each held value that a tick may change.
    #[inline(always)]
    fn for_each_assigned(mut visit: impl FnMut(usize)) {
        each_clock!(M, CLOCK => {
            let assigns = M::TABLE.handlers[const { handler_of(M::TABLE, CLOCK) }].assigns;
            for i in 0..assigns.len() {
                if assigns[i] >= M::TABLE.moving {
                    visit(assigns[i] - M::TABLE.moving);
                }
            }
        });
    }

    /// Twice a bound on the rate of a variable in a hop, since the driver counts a step as calm only with that margin.
    #[inline(always)]
    fn speed(Hop { rates, .. }: &Hop, i: usize) -> f64 {
        2.0 * rates[0][i].abs() + (rates[1][i].abs() + rates[2][i].abs() + rates[3][i].abs())
    }
}
