//! New values for some variables, from an event, an edit, a controller or a table.

use super::Stop;
use super::world::World;
use crate::Cause;
use crate::table::{Influence, Table};
use alloc::{format, vec::Vec};

const FAR_SMALLER: f64 = 1e-3;

#[derive(Clone, Default)]
pub struct Changes {
    /// Each place, counted through the moving variables and then the held values, with a value that differs.
    values: Vec<(usize, f64)>,
    /// A state before and after an edit.
    old: Vec<f64>,
    new: Vec<f64>,
}

impl Changes {
    pub fn reserve(&mut self, places: usize) {
        self.values.reserve(places);
        self.old.reserve(places);
        self.new.reserve(places);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.values.clear();
    }

    #[inline]
    pub fn set(&mut self, world: &World, place: usize, value: f64) {
        if value != world.y.get(place).copied().unwrap_or_else(|| world.system.held[place - world.y.len()]) {
            self.values.push((place, value));
        }
    }

    /// Takes in what `edit` does to the time and the variables. `who` is its subject in a message.
    pub fn set_by(&mut self, world: &World, who: &str, edit: impl FnOnce(f64, &mut [f64]) -> f64) -> Result<(), Stop> {
        let table = world.system.table;
        self.clear();
        self.old.clear();
        world.append_to(&mut self.old);
        self.new.clone_from(&self.old);
        if edit(world.t, &mut self.new) != world.t {
            return Err(Stop::new(Cause::InvalidInput, format!("{who} changes `t`, which only the run can move on")));
        }
        for variable in 0..table.variables.len() {
            if self.new[variable] != self.old[variable] {
                self.values.push((variable, self.new[variable]));
                // An input that is set by hand leaves its ramp.
                if let Some(ramp) =
                    table.inputs.iter().find(|input| input.variable == variable).and_then(|own| own.ramp)
                {
                    self.set(world, table.moving + ramp, 0.0);
                }
            }
        }
        self.first_lost(table).map_or(Ok(()), |(name, value)| {
            Err(Stop::new(
                Cause::InvalidInput,
                format!("{who} sets `{name}` to {value}, but it must be a finite number"),
            ))
        })
    }

    /// A variable that would not be finite.
    #[inline]
    pub fn first_lost(&self, table: &Table) -> Option<(&'static str, f64)> {
        self.values
            .iter()
            .find(|change| !change.1.is_finite())
            .map(|&(place, value)| (table.variables[place].name, value))
    }

    /// How far they reach, if there are any.
    #[inline]
    pub fn influence(&self, table: &Table) -> Option<Influence> {
        let of =
            |place: usize| place.checked_sub(table.moving).map_or(Influence::Everything, |slot| table.influences[slot]);
        self.values.iter().map(|change| of(change.0)).max()
    }

    pub fn moves_a_coordinate(&self, table: &Table) -> bool {
        self.values.iter().any(|change| change.0 < table.coordinates)
    }

    /// A variable that is set to a far smaller value, with no error from its past, is measured against that from now on.
    /// Says whether there is any.
    #[inline]
    pub fn renew_sizes(&self, world: &mut World, reset: &[usize]) -> bool {
        let mut is_any = false;
        for &(place, value) in self.values.iter().filter(|change| reset.contains(&change.0)) {
            if value != 0.0 && value.abs() < FAR_SMALLER * world.accuracy.sizes[place] {
                (world.accuracy.sizes[place], is_any) = (value.abs(), true);
            }
        }
        is_any
    }

    #[inline]
    pub fn apply(&self, world: &mut World) {
        for &(place, value) in &self.values {
            match place.checked_sub(world.y.len()) {
                Some(slot) => world.hold(slot, value),
                None => world.y[place] = value,
            }
        }
    }
}
