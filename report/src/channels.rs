//! What can be plotted: the variables, the outputs, and then the ledger.

use routh::__private::{Slot, SlotKind, Table, nearest};

/// So many channels are plotted where none is named.
const USUAL: usize = 3;

/// The ledger's first channels are of the state. The others add up over the run.
pub const STORED_ENERGIES: usize = 3;

pub static ENERGIES: [Slot; 8] = [
    number("energy.kinetic"),
    number("energy.potential"),
    number("energy.total"),
    number("energy.work"),
    number("energy.dissipated"),
    number("energy.impact_loss"),
    number("energy.switched"),
    number("energy.residual"),
];

const fn number(name: &'static str) -> Slot {
    Slot { name, kind: SlotKind::Number }
}

/// Only coordinates have an energy.
pub fn first_energy(table: &Table) -> Option<usize> {
    (table.coordinates > 0).then(|| table.variables.len() + table.outputs.len())
}

pub fn all(table: &Table) -> impl Iterator<Item = &'static Slot> + Clone + use<> {
    table.columns().chain(if first_energy(table).is_some() { &ENERGIES[..] } else { &[] })
}

/// The names of a truth's or a mode's values.
pub fn words(slot: &Slot) -> Vec<String> {
    slot.words().iter().map(|&word| word.into()).collect()
}

fn find(table: &Table, name: &str) -> Option<usize> {
    let name: String = name.split_whitespace().collect();
    all(table).position(|slot| slot.name == name)
}

/// Refuses a name that cannot be plotted, and suggests the nearest.
pub fn check_names(table: &Table, names: &[String]) -> Result<(), String> {
    names.iter().find(|name| find(table, name).is_none()).map_or(Ok(()), |name| {
        let hint = nearest(name, all(table).map(|slot| slot.name))
            .map_or("the model has none".into(), |nearest| format!("did you mean `{nearest}`?"));
        Err(format!("cannot plot `{}`: it is no variable, output or energy; {hint}", name.escape_debug()))
    })
}

/// Those that are named. With none, the first that vary: coordinates, flowing states, outputs, velocities, and then the rest.
/// The first input that varies is among them.
pub fn choose(table: &Table, names: &[String], varies: impl Fn(usize) -> bool) -> Vec<usize> {
    if !names.is_empty() {
        return names.iter().filter_map(|name| find(table, name)).collect();
    }
    let (n, moving, variables) = (table.coordinates, table.moving, table.variables.len());
    let order = [0..n, 2 * n..moving, variables..variables + table.outputs.len(), n..2 * n, moving..variables];
    let mut chosen: Vec<usize> = order.clone().into_iter().flatten().filter(|&own| varies(own)).take(USUAL).collect();
    chosen.extend(
        table.inputs.iter().map(|own| own.variable).find(|&own| varies(own)).filter(|own| !chosen.contains(own)),
    );
    if chosen.is_empty() { order.into_iter().flatten().take(1).collect() } else { chosen }
}
