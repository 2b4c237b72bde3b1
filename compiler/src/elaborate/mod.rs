//! From the tree to one flat system: resolves names, unrolls loops, inlines functions and checks shapes.

mod assignments;
mod bodies;
mod budget;
mod builtins;
mod connections;
mod constraints;
mod control;
mod declarations;
mod drawing;
mod dynamics;
mod events;
mod expressions;
mod fields;
mod frames;
mod operators;
mod parts;
mod resets;
mod scope;
mod shapes;
mod sides;
mod space;
mod starts;
mod surfaces;
mod units;
mod unknown;
mod value;

use crate::diagnostics::{Diagnostics, Place, Reported, Result};
use crate::graph::{Expr, Graph, ONE, TRUE, Tangent, Uses};
use crate::syntax::{File, Model};
use crate::system::{Echo, System};
use budget::{Budget, MOST_STEPS};
use rustc_hash::FxHashMap;

/// A flow that reads another state's rate takes one more pass, so this bounds the length of such chains. Each connection
/// may take one more.
const MOST_PASSES: usize = 16;

/// All passes together may take the steps of this many full ones.
const MOST_FULL_PASSES: usize = 4;

/// What a statement may need to know although a later one decides it. Each pass assumes what the last one found.
#[derive(Default)]
struct Findings {
    /// The rate of each state that flows, by the state's name.
    rates: FxHashMap<String, Expr>,
    positions: Vec<Expr>,
    /// What drives each connected input, by the input's name.
    sources: FxHashMap<String, Expr>,
    echoes: Vec<Echo>,
    /// The dimensions of each constraint that is an array, by its label.
    constraint_shapes: FxHashMap<String, Vec<usize>>,
}

struct Elaborator<'a> {
    graph: &'a mut Graph,
    file: &'a File,
    diagnostics: Diagnostics,
    system: System,
    assumed: &'a Findings,
    /// Where a rate of `assumed` was first read, and whether its positions and its shapes were.
    rate_reader: Option<Place>,
    has_read_positions: bool,
    has_read_reactions: bool,
    /// Whether `der` has been taken of a state that has no flow.
    has_read_held_rate: bool,
    scope: scope::Scope<'a>,
    declared: declarations::Declared<'a>,
    dynamics: dynamics::Dynamics,
    impact_cues: Vec<events::ImpactCue>,
    connections: Vec<connections::Connection>,
    /// Whether some statement could not be read.
    is_unread: bool,
    /// The direction of the total time derivative.
    tangent: Tangent,
    /// How many of the graph's switches have a name.
    named_switches: usize,
    budget: Budget<'a>,
}

pub fn elaborate(model: &Model, file: &File, graph: &mut Graph, diagnostics: &mut Diagnostics) -> System {
    let (mut assumed, mut switch_names) = (Findings::default(), FxHashMap::default());
    let (mut passes, mut steps) = (0, MOST_FULL_PASSES * MOST_STEPS);
    loop {
        passes += 1;
        let system = System { switch_names, echoes: assumed.echoes.clone(), ..System::default() };
        let allowed = steps.min(MOST_STEPS);
        let mut pass = Elaborator::new(graph, file, &assumed, system, Budget::of(allowed));
        pass.run(model);
        steps -= allowed - pass.budget.steps;
        let mut found = Findings { rates: pass.rates(), positions: pass.system.positions(), ..Findings::default() };
        found.constraint_shapes = std::mem::take(&mut pass.dynamics.constraint_shapes);
        let has_same_flows =
            found.rates.len() == assumed.rates.len() && found.rates.keys().all(|name| assumed.rates.contains_key(name));
        let stale_reader = pass.rate_reader.filter(|_| found.rates != assumed.rates);
        let mut is_settled = has_same_flows
            && stale_reader.is_none()
            && !(pass.has_read_reactions && found.constraint_shapes != assumed.constraint_shapes)
            && !(pass.has_read_positions && found.positions != assumed.positions);
        // Inputs stay unconnected until the rest is known, so that a loop among them can be seen.
        let is_looped = (is_settled || !assumed.sources.is_empty()) && pass.find_sources(&mut found).is_err();
        is_settled &= found.sources == assumed.sources;
        if is_settled
            || is_looped
            || passes >= MOST_PASSES + pass.connections.len().min(connections::MOST_LINKS)
            || pass.budget.is_spent()
        {
            let unsettled = stale_reader.or(pass.system.connection).filter(|_| !is_settled && !is_looped);
            if let Some(place) = unsettled {
                pass.refuse(place, "this rate depends on itself; solve the flows for their rates");
            }
            diagnostics.merge(pass.diagnostics);
            return pass.system;
        }
        switch_names = pass.system.switch_names;
        assumed = found;
    }
}

impl<'a> Elaborator<'a> {
    fn new(graph: &'a mut Graph, file: &'a File, assumed: &'a Findings, system: System, budget: Budget<'a>) -> Self {
        let echoes = assumed.echoes.iter().map(|echo| (echo.symbol, echo.rate));
        // A connection may bring in a state before its declaration has been reached.
        let flows: Vec<_> = (assumed.rates.iter().filter(|_| !assumed.sources.is_empty()))
            .map(|(name, &rate)| (graph.symbol(name, Uses::FLOWING), rate))
            .collect();
        Self {
            tangent: Tangent::new(Uses::MOVING, echoes.chain(flows).chain([(graph.symbol("t", Uses::TIME), ONE)])),
            named_switches: graph.switches().len(),
            diagnostics: Diagnostics::default(),
            rate_reader: None,
            has_read_positions: false,
            has_read_reactions: false,
            has_read_held_rate: false,
            scope: scope::Scope::default(),
            declared: declarations::Declared::default(),
            dynamics: dynamics::Dynamics::default(),
            impact_cues: Vec::new(),
            connections: Vec::new(),
            is_unread: false,
            file,
            budget,
            graph,
            system,
            assumed,
        }
    }

    fn run(&mut self, model: &'a Model) {
        self.shared_items();
        self.instance(model, None);
        self.system.is_damaged |= self.is_unread;
        if self.budget.is_spent() {
            self.system = System { is_damaged: true, ..System::default() };
            return;
        }
        self.finish_gravity();
        self.finish_declarations();
        self.finish_fields();
        self.finish_dynamics();
        self.finish_events();
        self.system.figures.sort_by(|a, b| a.order.cmp(&b.order));
        let is_position = |node: Expr| !self.graph.uses(node, Uses::VELOCITY | Uses::FLOWING | Uses::SOLVED);
        self.system.rates = self.tangent.known().filter(|known| is_position(known.0)).collect();
    }

    /// Tries `work` without reporting its mistakes.
    fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let (diagnostics, was_damaged) = (std::mem::take(&mut self.diagnostics), self.system.is_damaged);
        let result = work(self).ok();
        let own = std::mem::replace(&mut self.diagnostics, diagnostics);
        if result.is_some() || self.budget.is_spent() {
            self.diagnostics.merge(own);
        } else {
            self.system.is_damaged = was_damaged;
        }
        result
    }

    fn refuse(&mut self, place: Place, message: impl Into<String>) -> Reported {
        self.system.is_damaged = true;
        if self.budget.is_spent() { Reported } else { self.diagnostics.report(place, message) }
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
