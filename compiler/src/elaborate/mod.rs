//! From the tree to one flat system: resolves names, unrolls loops, inlines functions and checks shapes.

mod bodies;
mod builtins;
mod control;
mod declarations;
mod dynamics;
mod expressions;
mod frames;
mod operators;
mod scope;
mod shapes;
mod value;

use crate::diagnostics::{Diagnostics, Place, Reported, Result};
use crate::graph::{Expr, Graph, ONE, TRUE, Tangent, Uses};
use crate::syntax::{Model, Statement};
use crate::system::System;
use rustc_hash::FxHashMap;

/// A bound on the work of one pass, so that a runaway loop is an error and not a hang.
const FUEL: usize = 4_000_000;

/// A flow that reads another state's rate takes one more pass, so this bounds the length of such chains.
const MOST_PASSES: usize = 16;

/// What a statement may need to know although a later one decides it. Each pass assumes what the last one found.
#[derive(Default)]
struct Findings {
    /// The rate of each state that flows, by the state's name.
    rates: FxHashMap<String, Expr>,
    positions: Vec<Expr>,
}

struct Elaborator<'a> {
    graph: &'a mut Graph,
    diagnostics: Diagnostics,
    system: System,
    assumed: &'a Findings,
    /// Where a rate of `assumed` was first read, and whether its positions were.
    rate_reader: Option<Place>,
    has_read_positions: bool,
    scope: scope::Scope<'a>,
    declared: declarations::Declared<'a>,
    dynamics: dynamics::Dynamics,
    /// The direction of the total time derivative.
    tangent: Tangent,
    /// How many of the graph's switches have a name.
    named_switches: usize,
    fuel: usize,
    depth: usize,
}

pub fn elaborate(model: &Model, shared: &[Statement], graph: &mut Graph, diagnostics: &mut Diagnostics) -> System {
    let (mut assumed, mut switch_names) = (Findings::default(), FxHashMap::default());
    let mut passes = 0;
    loop {
        passes += 1;
        let mut pass = Elaborator::new(graph, &assumed, System { switch_names, ..System::default() });
        pass.run(model, shared);
        let found = Findings { rates: pass.rates(), positions: pass.system.positions() };
        let has_same_flows =
            found.rates.len() == assumed.rates.len() && found.rates.keys().all(|name| assumed.rates.contains_key(name));
        let stale_reader = pass.rate_reader.filter(|_| found.rates != assumed.rates);
        let is_settled = has_same_flows
            && stale_reader.is_none()
            && !(pass.has_read_positions && found.positions != assumed.positions);
        if is_settled || passes == MOST_PASSES || pass.fuel == 0 {
            if let Some(place) = stale_reader.filter(|_| pass.fuel > 0) {
                pass.refuse(place, "this rate depends on itself; solve the flows for their rates");
            }
            pass.system.is_damaged |= model.is_damaged;
            diagnostics.merge(pass.diagnostics);
            return pass.system;
        }
        switch_names = pass.system.switch_names;
        assumed = found;
    }
}

impl<'a> Elaborator<'a> {
    fn new(graph: &'a mut Graph, assumed: &'a Findings, system: System) -> Self {
        Self {
            tangent: Tangent::new(Uses::MOVING, [(graph.symbol("t", Uses::TIME), ONE)]),
            named_switches: graph.switches().len(),
            diagnostics: Diagnostics::default(),
            rate_reader: None,
            has_read_positions: false,
            scope: scope::Scope::default(),
            declared: declarations::Declared::default(),
            dynamics: dynamics::Dynamics::default(),
            fuel: FUEL,
            depth: 0,
            graph,
            system,
            assumed,
        }
    }

    fn run(&mut self, model: &'a Model, shared: &'a [Statement]) {
        self.top_level(shared);
        self.top_level(&model.statements);
        self.system.is_damaged |= model.is_damaged;
        self.finish_gravity();
        self.finish_declarations();
        self.finish_dynamics(model.is_damaged);
    }

    fn refuse(&mut self, place: Place, message: impl Into<String>) -> Reported {
        self.system.is_damaged = true;
        self.diagnostics.report(place, message)
    }

    fn spend(&mut self, work: usize, place: Place) -> Result<()> {
        if self.fuel == 0 {
            return Err(Reported);
        }
        if work >= self.fuel || self.graph.is_full() {
            self.fuel = 0;
            return Err(self.refuse(
                place,
                "the model is too large to expand; shorten its loops, or name repeated calls with `let`",
            ));
        }
        self.fuel -= work;
        Ok(())
    }

    /// Whether the statement at hand applies always, and not only while some `if` holds.
    fn is_unconditional(&self) -> bool {
        self.scope.context.condition == TRUE
    }
}

/// Unlike `collect`, this goes on after a mistake, so that the later ones are reported too.
fn all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.into_iter().collect::<Vec<_>>().into_iter().collect()
}
