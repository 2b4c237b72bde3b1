//! `connect`: signals from one part to another.
//!
//! A signal must not push back on its source, so it is made of *echoes*: copies of the coordinates and velocities that
//! move with them, but that partial derivatives take for states.

use super::value::Value;
use super::{Elaborator, Findings};
use crate::diagnostics::{Place, Result, list};
use crate::graph::{Expr, Uses};
use crate::syntax::Expression;
use crate::system::Echo;
use rustc_hash::FxHashMap;

/// A signal may pass this many connections with no state between them. The passes take time as the cube of that.
pub const MOST_LINKS: usize = 100;

/// One scalar of a `connect`.
pub struct Connection {
    input: String,
    source: Expr,
    place: Place,
}

/// The name of each scalar of a value.
fn paths(value: &Value<'_>, path: String) -> Vec<String> {
    match value {
        Value::Array(items) => {
            (0..).zip(items.iter()).flat_map(|(i, item)| paths(item, format!("{path}[{i}]"))).collect()
        }
        _ => vec![path],
    }
}

impl<'a> Elaborator<'a> {
    pub(super) fn connect(&mut self, input: &'a Expression, source: &'a Expression) -> Result<()> {
        let (target, operand) = (self.expression(input), self.operand(source));
        let (target, operand, place) = (target?, operand?, input.place);
        let path = self.quietly(|this| this.path_of(input)).unwrap_or_default();
        let (names, prefix) = (paths(&target, path.clone()), &self.scope.owner().prefix);
        let is_in_part = path.strip_prefix(prefix).is_some_and(|rest| rest.contains('.'));
        if !is_in_part || !names.iter().all(|name| self.declared.inputs.contains(name)) {
            return Err(
                self.refuse(place, "only an `input` of a part can be connected, as in `connect motor.voltage = …;`")
            );
        }
        if !self.is_unconditional() {
            return Err(self.refuse(place, "a connection holds always; write `connect … = if … { … } else { … };`"));
        }
        let sources = self.fitted(operand, &target, &format!("`{path}`"))?.value.scalars();
        self.forbid_solved(&sources, source.place)?;
        if let Some(name) = names.iter().find(|&name| !self.declared.connected.insert(name.clone())) {
            return Err(self.refuse(place, format!("`{name}` is connected already; add the two sources up")));
        }
        self.system.connection.get_or_insert(place);
        self.connections.extend(names.into_iter().zip(sources).map(|(input, source)| Connection {
            input,
            source,
            place,
        }));
        Ok(())
    }

    /// Notes what drives each connected input, for the next pass. Each pass resolves one more link of a chain.
    pub(super) fn find_sources(&mut self, found: &mut Findings) -> Result<()> {
        if self.connections.is_empty() {
            return Ok(());
        }
        self.refuse_loops()?;
        let sources: Vec<Expr> = self.connections.iter().map(|connection| connection.source).collect();
        let (read, mut echoes) = (self.graph.symbols_in(sources.iter().copied(), Uses::MOVING), FxHashMap::default());
        for coordinate in &self.system.coordinates {
            let originals = [coordinate.position.symbol, coordinate.velocity.symbol];
            let is_known = self.assumed.echoes.iter().any(|echo| echo.original == originals[0]);
            if is_known || originals.iter().any(|original| read.contains(original)) {
                let [position, velocity] = originals.map(|original| {
                    let name = self.graph.name(original).unwrap_or_default().to_owned();
                    self.graph.symbol(&name, Uses::FLOWING)
                });
                echoes.extend([(originals[0], position), (originals[1], velocity)]);
                found.echoes.push(Echo { symbol: position, original: originals[0], rate: velocity });
                found.echoes.push(Echo { symbol: velocity, original: originals[1], rate: coordinate.acceleration });
            }
        }
        let sources = self.substitute(&sources, &echoes);
        found.sources = self.connections.iter().map(|connection| connection.input.clone()).zip(sources).collect();
        Ok(())
    }

    fn refuse_loops(&mut self) -> Result<()> {
        let index_of: FxHashMap<&str, usize> = self.connections.iter().map(|own| own.input.as_str()).zip(0..).collect();
        let reads = |connection: &Connection| -> Vec<usize> {
            let names = self
                .graph
                .symbols_in([connection.source], Uses::HELD)
                .into_iter()
                .filter_map(|own| self.graph.name(own));
            let inputs =
                names.map(|name| name.strip_prefix("der(").and_then(|name| name.strip_suffix(')')).unwrap_or(name));
            inputs.filter_map(|name| index_of.get(name).copied()).collect()
        };
        let reads: Vec<Vec<usize>> = self.connections.iter().map(reads).collect();
        let members = match crate::graph::in_order(&reads) {
            Ok(order) => return self.refuse_long_chains(&order, &reads),
            Err(members) => members,
        };
        let names = list(members.iter().map(|&member| &self.connections[member].input), "and");
        let what = if members.len() == 1 { "is computed from itself" } else { "are each computed from the next" };
        let fix = "break it with a `state`, which may flow or be set in an `every`";
        Err(self.refuse(self.connections[members[0]].place, format!("an algebraic loop: {names} {what}; {fix}")))
    }

    /// In `order`, each connection comes after those that it `reads`.
    fn refuse_long_chains(&mut self, order: &[usize], reads: &[Vec<usize>]) -> Result<()> {
        let mut lengths = vec![0; reads.len()];
        for &own in order {
            lengths[own] = 1 + reads[own].iter().map(|&read| lengths[read]).max().unwrap_or(0);
            if lengths[own] > MOST_LINKS {
                let message =
                    format!("a signal may pass at most {MOST_LINKS} connections at once; put a `state` in its way");
                return Err(self.refuse(self.connections[own].place, message));
            }
        }
        Ok(())
    }
}
