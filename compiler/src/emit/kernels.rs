//! What each kernel computes. The runtime's `Model` trait documents their outputs.

use super::forms::{Fixed, Storage, Style};
use super::table::row_starts;
use super::writer::Writer;
use super::{constraints, figures, listing};
use crate::graph::{Expr, Graph, ZERO};
use crate::mechanics::{Dynamics, Gauge, Mechanics, Power, Row};
use crate::system::{Cue, Shape, System};

pub const NAMES: [&str; 29] = [
    "Prepare",
    "PrepareFlow",
    "Start",
    "Require",
    "Shapes",
    "Switches",
    "Rules",
    "Flow",
    "Origin",
    "Recurrence",
    "Noise",
    "Canonical",
    "Mass",
    "Inverse",
    "Constraints",
    "Residuals",
    "Resultants",
    "Energies",
    "Observe",
    "Values",
    "Ranges",
    "Rows",
    "Rates",
    "Terms",
    "Periods",
    "Conditions",
    "Trends",
    "Bodies",
    "Figures",
];

const HOT: Style = Style { holds_switches: true, fixed: Fixed::Prepared };
const POINTWISE: Style = Style { holds_switches: false, fixed: Fixed::Prepared };
const ONCE: Style = Style { holds_switches: false, fixed: Fixed::FromParams };

pub struct Kernels {
    pub text: String,
    /// The same with comments, for people to read.
    pub listing: String,
    /// The number of prepared values.
    pub prepared: usize,
}

pub fn kernels(system: &System, mechanics: &Mechanics, graph: &mut Graph) -> Kernels {
    let Mechanics { dynamics, gauges, .. } = mechanics;
    let mut writer = Writer::new(graph, Storage::new(system, &gauges.switches));
    let flow = writer.flow("Flow", system, mechanics, &mechanics.accelerations, mechanics.constraints.power);
    let lines = &mechanics.constraints.lines;
    let thresholds = vec![writer.graph.number(constraints::DEPENDENT); lines.len()];
    writer.whole("Switches", POINTWISE, gauges.switches.iter().map(|switch| switch.node).chain(thresholds));
    let prepared_for_flow = writer.storage.prepared.len();
    writer.taylor(system, &flow, HOT);
    writer.flow("Noise", system, mechanics, &mechanics.rough_accelerations, ZERO);
    writer.whole("Canonical", HOT, canonical(system, dynamics).filter(|_| lines.is_empty()));
    writer.whole("Constraints", HOT, lines.iter().flat_map(constraints::row_entries));
    writer.whole("Residuals", HOT, lines.iter().flat_map(|line| [line.value, line.rate]));
    writer.whole("Resultants", HOT, mechanics.constraints.resultants.iter().copied());
    writer.mass(mechanics);
    writer.whole("Inverse", HOT, mechanics.inverse.iter().copied());
    writer.whole("Energies", HOT, dynamics.energies.into_iter().chain(dynamics.stores.iter().map(|store| store.1)));
    let uses: Vec<Expr> =
        gauges.switches.iter().map(|switch| writer.graph.add(switch.is_used, switch.is_obeyed)).collect();
    writer.whole(
        "Rules",
        HOT,
        system.rules().flat_map(|rule| [rule.condition, rule.restitution, rule.friction]).chain(uses),
    );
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

    writer.by_group("Values", mechanics, |gauge| vec![(gauge, gauges.all[gauge].value)]);
    match gauges.groups.len() {
        1 => writer.add("Ranges", "<Values as r::Kernel>::eval::<S, C>(i, out)"),
        _ => writer.whole("Ranges", HOT, gauges.all.iter().map(|gauge| gauge.value)),
    }
    writer.whole("Rates", HOT, mechanics.sliding.rates.iter().flatten().copied());
    let (starts, mut slips_before) = (row_starts(gauges), 0);
    let slip_starts: Vec<usize> = (gauges.slips.iter())
        .map(|slip| (starts[gauges.all.len() + slips_before], slips_before += slip.len()).0)
        .collect();
    writer.by_group("Rows", mechanics, |gauge| {
        let slips = gauges.slips.get(gauge).map(|slip| (slip_starts[gauge]..).zip(slip.iter().flat_map(row_entries)));
        (starts[gauge]..).zip(row_entries(&gauges.all[gauge])).chain(slips.into_iter().flatten()).collect()
    });

    writer.prepare(prepared_for_flow);
    let listing = listing::legend(system, writer.graph) + &writer.listing;
    Kernels { text: writer.text, listing, prepared: writer.storage.prepared.len() }
}

fn canonical<'a>(system: &'a System, dynamics: &'a Dynamics) -> impl Iterator<Item = Expr> + 'a {
    let rest = system.flowing.iter().map(|state| state.1).chain(dynamics.powers.iter().map(|power| power.1));
    dynamics.momenta.iter().chain(&dynamics.momentum_rates).copied().chain(rest)
}

fn row_entries(gauge: &Gauge) -> impl Iterator<Item = Expr> {
    let gradient = |row: &Row| row.gradient.iter().map(|entry| entry.1).collect::<Vec<_>>();
    gauge.row.iter().flat_map(move |row| [gauge.value, row.drift, row.bias].into_iter().chain(gradient(row)))
}

impl Writer<'_> {
    /// `work` is the power of the constraints.
    fn flow(
        &mut self,
        name: &str,
        system: &System,
        mechanics: &Mechanics,
        accelerations: &[Expr],
        work: Expr,
    ) -> Vec<Expr> {
        let mut flow = [&system.velocities(), accelerations].concat();
        flow.extend(system.flowing.iter().map(|state| state.1));
        for (kind, power) in &mechanics.dynamics.powers {
            flow.push(if matches!(kind, Power::Work) { self.graph.add(*power, work) } else { *power });
        }
        self.whole(name, HOT, flow.iter().copied());
        flow
    }

    /// The first values are `for_flow`. The rest may cost far more, such as the diagonal of a long chain's M.
    fn prepare(&mut self, for_flow: usize) {
        let (prepared, style) = (self.storage.prepared.clone(), Style { fixed: Fixed::Preparing, ..POINTWISE });
        self.whole("PrepareFlow", style, prepared[..for_flow].iter().copied());
        self.whole("PrepareRest", style, prepared[for_flow..].iter().copied());
        self.add(
            "Prepare",
            &format!(
                "r::evaluate::<PrepareFlow, S>(i, out); r::evaluate::<PrepareRest, S>(i, &mut out[{for_flow}..]);"
            ),
        );
    }

    fn mass(&mut self, Mechanics { dynamics, blocks, inertia, .. }: &Mechanics) {
        if let Some(product) = inertia.in_place_of_entries() {
            self.whole("MassProduct", HOT, product.iter().copied());
            self.add(
                "Mass",
                &format!("r::mass_by_columns::<MassProduct, S, C, {}>(TABLE.blocks, i, out)", product.len()),
            );
        } else {
            let lower = |size: usize| (0..size).flat_map(|i| (0..=i).map(move |j| (i, j)));
            let entries = blocks.iter().flat_map(|own| lower(own.len()).map(|(i, j)| dynamics.entry(own[i], own[j])));
            self.whole("Mass", HOT, entries);
        }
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
            let given = switches
                .chain(body.draws.iter().map(|draw| draw.symbol))
                .chain(body.recalls.iter().map(|recall| recall.0));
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
}
