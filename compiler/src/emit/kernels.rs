//! What each kernel computes. The runtime's `Model` trait documents their outputs.

use super::figures;
use super::forms::{Fixed, Storage, Style};
use super::plan::{Plans, plan};
use super::schedule::{self, Code, outlined};
use super::table::row_starts;
use super::tape;
use crate::graph::{Expr, Graph};
use crate::mechanics::Mechanics;
use crate::system::{Cue, Shape, System};

pub const NAMES: [&str; 21] = [
    "Prepare",
    "Start",
    "Require",
    "Shapes",
    "Switches",
    "Rules",
    "Flow",
    "Noise",
    "Mass",
    "Inverse",
    "Energies",
    "Observe",
    "Values",
    "Ranges",
    "Rows",
    "Terms",
    "Periods",
    "Conditions",
    "Trends",
    "Bodies",
    "Figures",
];

/// Above this many operations in all, each group gets a function of its own, and with it its own stack frame.
const MOST_SHARED_OPERATIONS: usize = 300;

/// The most operations of a kernel that are compiled. With more it becomes a tape, and runs a few times slower.
fn most_compiled(kernel: &str) -> usize {
    match kernel {
        "Flow" | "Mass" | "Rows" | "Inverse" | "Prepare" => usize::MAX,
        "Terms" => 0,
        "Noise" | "Trends" | "Start" | "Require" | "Figures" => 300,
        _ => 1000,
    }
}

/// An arm with fewer operations is compiled even in a long kernel.
const SHORTEST_TAPE: usize = 16;

const HOT: Style = Style { holds_switches: true, fixed: Fixed::Prepared };
const POINTWISE: Style = Style { holds_switches: false, fixed: Fixed::Prepared };
const ONCE: Style = Style { holds_switches: false, fixed: Fixed::FromParams };

struct Writer<'a> {
    graph: &'a mut Graph,
    storage: Storage,
    text: String,
}

/// A kernel, or one arm of it.
struct Piece {
    plans: Plans,
    outputs: Vec<(usize, Expr)>,
}

impl Piece {
    fn write(self, graph: &Graph, as_tape: bool) -> Code {
        let tape = as_tape.then(|| tape::write(graph, &self.plans, &self.outputs)).flatten();
        tape.map_or_else(|| schedule::write(graph, self.plans, &self.outputs), |text| Code { text, operations: 0 })
    }
}

/// The kernels' text, and the number of prepared values.
pub fn kernels(system: &System, mechanics: &Mechanics, graph: &mut Graph) -> (String, usize) {
    let Mechanics { dynamics, gauges, .. } = mechanics;
    let mut writer = Writer { graph, storage: Storage::new(system, &gauges.switches), text: String::new() };
    let flow = |accelerations: &[Expr]| {
        let rates = system.flowing.iter().map(|state| state.1).chain(dynamics.powers.iter().map(|power| power.1));
        system.velocities().into_iter().chain(accelerations.iter().copied()).chain(rates).collect::<Vec<_>>()
    };
    writer.whole("Flow", HOT, flow(&mechanics.accelerations));
    writer.whole("Noise", HOT, flow(&mechanics.rough_accelerations));
    let triangles = mechanics
        .blocks
        .iter()
        .flat_map(|block| (0..block.len()).flat_map(move |i| (0..=i).map(move |j| dynamics.entry(block[i], block[j]))));
    writer.whole("Mass", HOT, triangles);
    writer.whole("Inverse", HOT, mechanics.inverse.iter().copied());
    writer.whole("Energies", HOT, dynamics.energies.into_iter().chain(dynamics.stores.iter().map(|store| store.1)));
    let uses: Vec<Expr> =
        gauges.switches.iter().map(|switch| writer.graph.add(switch.is_used, switch.is_obeyed)).collect();
    writer.whole("Rules", HOT, system.rules().flat_map(|rule| [rule.condition, rule.restitution]).chain(uses));
    writer.whole("Switches", POINTWISE, gauges.switches.iter().map(|switch| switch.node));
    writer.whole("Observe", POINTWISE, system.outputs().into_iter().map(|leaf| leaf.value));
    writer.whole("Start", ONCE, system.variables().map(|variable| variable.start));
    writer.whole("Require", ONCE, system.requirements.iter().map(|requirement| requirement.truth));
    writer.whole(
        "Shapes",
        ONCE,
        gauges.bodies.iter().flat_map(|&body| &system.bodies[body].shape).flat_map(Shape::dimensions),
    );
    writer.whole("Terms", Style { holds_switches: true, ..ONCE }, mechanics.probes.iter().copied());
    writer.whole("Figures", ONCE, figures::numbers(system));
    writer.events(system, mechanics);

    let starts = row_starts(&gauges.all);
    writer.by_group("Values", mechanics, |gauge| vec![(gauge, gauges.all[gauge].value)]);
    match gauges.groups.len() {
        1 => writer.add("Ranges", "<Values as r::Kernel>::eval::<S, C>(i, out)"),
        _ => writer.whole("Ranges", HOT, gauges.all.iter().map(|gauge| gauge.value)),
    }
    writer.by_group("Rows", mechanics, |gauge| {
        let entries = gauges.all[gauge].row.iter().flat_map(|row| {
            [gauges.all[gauge].value, row.drift, row.bias].into_iter().chain(row.gradient.iter().map(|entry| entry.1))
        });
        (starts[gauge]..).zip(entries).collect()
    });
    let prepared = writer.storage.prepared.clone();
    writer.whole("Prepare", Style { holds_switches: false, fixed: Fixed::Preparing }, prepared.iter().copied());
    (writer.text, prepared.len())
}

impl Writer<'_> {
    fn whole(&mut self, name: &str, style: Style, outputs: impl IntoIterator<Item = Expr>) {
        let piece = self.plan(style, outputs.into_iter().enumerate());
        let is_long = piece.plans.operations() > most_compiled(name);
        self.add(name, &piece.write(self.graph, is_long).text);
    }

    fn plan(&mut self, style: Style, outputs: impl IntoIterator<Item = (usize, Expr)>) -> Piece {
        let outputs: Vec<(usize, Expr)> = outputs.into_iter().collect();
        Piece { plans: plan(self.graph, &mut self.storage, style, &outputs), outputs }
    }

    fn events(&mut self, system: &System, Mechanics { events, .. }: &Mechanics) {
        let periods = system
            .handlers
            .iter()
            .filter_map(|handler| if let Cue::Every(period) = handler.cue { Some(period) } else { None });
        self.whole("Periods", ONCE, periods);
        self.whole("Conditions", HOT, events.conditions.iter().flatten().copied());
        let mut trends = Vec::new();
        for own in &events.comparisons {
            let slot = |&index: &usize| (events.comparisons[index].switch, system.coordinates.len() + index);
            self.storage.given = own.inner.iter().map(slot).collect();
            trends.push(self.plan(if own.sentinel.is_some() { HOT } else { POINTWISE }, (0..).zip(own.trend)));
        }
        self.add_arms("Trends", trends);
        let mut bodies = Vec::new();
        for (handler, comparisons) in system.handlers.iter().zip(&events.read_by_bodies) {
            let (body, switches) = (&handler.body, comparisons.iter().map(|&index| events.comparisons[index].switch));
            let given =
                switches.chain(body.draws.iter().map(|draw| draw.0)).chain(body.recalls.iter().map(|recall| recall.0));
            self.storage.given = given.zip(0..).collect();
            let results = [body.stops].into_iter().chain(body.assignments.iter().map(|own| own.1));
            bodies.push(self.plan(POINTWISE, results.enumerate()));
        }
        self.storage.given.clear();
        self.add_arms("Bodies", bodies);
    }

    fn by_group(&mut self, name: &str, mechanics: &Mechanics, outputs_of: impl Fn(usize) -> Vec<(usize, Expr)>) {
        let groups = mechanics
            .gauges
            .groups
            .iter()
            .map(|group| group.gauges.iter().flat_map(|&gauge| outputs_of(gauge)).collect::<Vec<_>>());
        let pieces = groups.map(|outputs| self.plan(HOT, outputs)).collect();
        self.add_arms(name, pieces);
    }

    /// A kernel that runs the code that `group` picks.
    fn add_arms(&mut self, name: &str, pieces: Vec<Piece>) {
        let is_long = pieces.iter().map(|piece| piece.plans.operations()).sum::<usize>() > most_compiled(name);
        let write = |piece: Piece| {
            let as_tape = is_long && piece.plans.operations() >= SHORTEST_TAPE;
            piece.write(self.graph, as_tape)
        };
        let codes: Vec<Code> = pieces.into_iter().map(write).collect();
        let is_large = codes.iter().map(|code| code.operations + 1).sum::<usize>() > MOST_SHARED_OPERATIONS;
        let arm = |(group, code): (usize, Code)| {
            format!("{group} => {{ {} }}", if is_large { outlined(&code.text) } else { code.text })
        };
        let arms: String = codes.into_iter().enumerate().filter(|(_, code)| !code.text.is_empty()).map(arm).collect();
        self.add(name, &if arms.is_empty() { arms } else { format!("match i.group {{ {arms} _ => {{}} }}") });
    }

    fn add(&mut self, name: &str, body: &str) {
        self.text += &format!(
            "pub struct {name}; impl r::Kernel for {name} {{
                #[inline(always)] fn eval<S: r::Scalar, C: r::Cpu>(i: &r::Inputs<'_, S>, out: &mut [S]) {{ {body} }}
            }}"
        );
    }
}
