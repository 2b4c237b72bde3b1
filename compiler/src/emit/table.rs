//! The constant description of a model, as the runtime's `Table`.

use super::{constraints, figures, handlers};
use crate::graph::{Expr, Function, Graph, Node, TRUE, Uses};
use crate::layout::SlotKind;
use crate::mechanics::{Dynamics, Gauge, Gauges, Mechanics, Power};
use crate::syntax::{Model, lower_case};
use crate::system::{Shape, System, Variable};
use rustc_hash::FxHashMap;

pub fn slice<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    format!("&[{}]", items.into_iter().map(text).collect::<Vec<_>>().join(","))
}

fn slot(name: &str, kind: &SlotKind) -> String {
    let kind = match kind {
        SlotKind::Number => "Number".into(),
        SlotKind::Truth => "Truth".into(),
        SlotKind::Mode(modes) => format!("Mode(&{:?})", modes.names),
    };
    format!("r::Slot {{ name: {name:?}, kind: r::SlotKind::{kind} }}")
}

/// Where each gauge's row starts, then each slip's, and last where they end.
pub fn row_starts(gauges: &Gauges) -> Vec<usize> {
    gauges.all.iter().chain(gauges.slips.iter().flatten()).fold(vec![0], |mut starts, gauge| {
        starts.push(starts[starts.len() - 1] + gauge.row.as_ref().map_or(0, |row| 3 + row.gradient.len()));
        starts
    })
}

/// The table, and the buffer types that go with it.
pub fn table(
    model: &Model,
    system: &System,
    mechanics: &Mechanics,
    graph: &Graph,
    prepared: usize,
) -> (String, String) {
    let Mechanics { dynamics, gauges, blocks, .. } = mechanics;
    let variable = |variable: &Variable| slot(graph.name(variable.symbol).unwrap_or_default(), &variable.kind);
    let (outputs, rows) = (system.outputs(), row_starts(gauges).pop().unwrap_or(0));
    let docs: Vec<&str> = model.docs.iter().flat_map(|doc| doc.split('\n')).map(str::trim).collect();
    let fields = [
        ("name", format!("{:?}", model.name.text)),
        ("kebab_name", format!("{:?}", lower_case(&model.name.text, '-'))),
        ("doc", format!("{:?}", docs.join("\n").trim())),
        ("params", slice(&system.params, variable)),
        ("variables", slice(system.variables(), variable)),
        ("coordinates", system.coordinates.len().to_string()),
        ("moving", system.moving().to_string()),
        ("inputs", handlers::inputs(system, mechanics, graph)),
        ("first_switch", system.first_switch().to_string()),
        ("influences", slice(&mechanics.influences, |influence| format!("r::Influence::{influence:?}"))),
        ("prepared", prepared.to_string()),
        ("outputs", slice(&outputs, |leaf| slot(&leaf.path, &leaf.kind))),
        ("requirements", requirements(system, graph)),
        ("terms", slice(&system.probes, |probe| format!("{:?}", probe.0))),
        ("round_friction", format!("{:?}", mechanics.sliding.round_friction)),
        (
            "powers",
            slice(&dynamics.powers, |power| match &power.0 {
                Power::Work => "r::Power::Work".into(),
                Power::Dissipation(label) => format!("r::Power::Dissipation({label:?})"),
            }),
        ),
        ("stores", slice(&dynamics.stores, |store| format!("{:?}", store.0))),
        ("blocks", slice(blocks, |block| format!("&{block:?}"))),
        ("steady_mass", dynamics.mass.iter().flatten().all(|entry| !graph.uses(entry.1, Uses::MOVING)).to_string()),
        ("steady_friction", system.rules().all(|rule| !graph.uses(rule.friction, Uses::MOVING)).to_string()),
        ("has_still_kinks", has_still_kinks(system, dynamics, graph).to_string()),
        ("surfaces", surfaces(system, gauges)),
        ("switches", slice(0..gauges.switches.len(), |index| describe_switch(system, mechanics, graph, index))),
        ("bodies", slice(&gauges.bodies, |&body| describe_body(system, body))),
        ("collisions", collisions(system, gauges)),
        ("gauges", describe_gauges(gauges)),
        (
            "groups",
            slice(&gauges.groups, |group| {
                format!("r::Group {{ gauges: &{:?}, reads: &{:?} }}", group.gauges, group.reads)
            }),
        ),
        ("expansion", "EXPANSION".into()),
        ("rows", rows.to_string()),
        ("handlers", handlers::handlers(system, mechanics, graph)),
        ("comparisons", handlers::comparisons(mechanics, graph)),
        ("figures", figures::describe(system)),
        ("shows_loads", figures::shows_loads(system, graph).to_string()),
    ];
    let rules = 3 * system.rules().count() + gauges.switches.len();
    let spare = [
        3 + dynamics.stores.len(),
        gauges.all.len(),
        rules,
        outputs.len(),
        system.coordinates.len() + system.surfaces.len() + system.constraints.len(),
    ];
    let buffers = [
        ("Param", system.params.len()),
        ("Prepared", prepared),
        ("Variable", system.moving() + system.first_switch() + gauges.switches.len() + system.constraints.len()),
        ("Flow", system.moving() + dynamics.powers.len()),
        ("Mass", blocks.iter().map(|block| block.len() * (block.len() + 1) / 2).sum()),
        ("Row", rows),
        ("Spare", spare.into_iter().max().unwrap_or(0)),
    ];
    let fields =
        fields.map(|(name, value)| format!("{name}: {value},")).concat() + &constraints::describe(system, mechanics);
    (
        format!("pub const TABLE: r::Table = r::Table {{ {fields} }};"),
        buffers.map(|(name, length)| format!("type {name}Buffer = [f64; {length}];")).concat()
            + "type LinkageBuffer = [f64; __kernels::TABLE.linkage_numbers()];
               type SequenceBuffer = [usize; __kernels::TABLE.room.sequences];",
    )
}

fn has_still_kinks(system: &System, dynamics: &Dynamics, graph: &Graph) -> bool {
    let rates = dynamics.forces.iter().copied().chain(system.flowing.iter().map(|state| state.1));
    let is_step = |node: Expr| matches!(graph.node(node), Node::Unary(Function::Sign | Function::Floor, _));
    graph.reach(rates, |_| true).into_iter().any(|node| is_step(node) && !graph.is_switch(node))
}

fn requirements(system: &System, graph: &Graph) -> String {
    let places: [FxHashMap<Expr, usize>; 2] =
        [system.params.iter().map(|param| param.symbol).zip(0..).collect(), system.places()];
    slice(&system.requirements, |requirement| {
        let nodes = graph.reach([requirement.truth], |_| true);
        let [params, variables] =
            places.each_ref().map(|places| nodes.iter().filter_map(|node| places.get(node)).collect::<Vec<_>>());
        format!(
            "r::Requirement {{ complaint: {:?}, params: &{params:?}, variables: &{variables:?} }}",
            requirement.complaint
        )
    })
}

pub fn switch_kind(graph: &Graph, switch: Expr) -> &'static str {
    match graph.node(switch) {
        Node::Unary(Function::Floor, _) => "r::SwitchKind::Floor",
        Node::Unary(Function::Domain, _) => "r::SwitchKind::Domain",
        _ => "r::SwitchKind::Sign",
    }
}

fn describe_switch(system: &System, mechanics: &Mechanics, graph: &Graph, index: usize) -> String {
    let Mechanics { events, gauges, sliding, .. } = mechanics;
    let switch = gauges.switches[index].node;
    let (can_slide, is_stored) = (sliding.can_slide[index], sliding.stored.contains(&switch));
    let comparison = events.comparisons.iter().position(|comparison| comparison.sentinel == Some(switch));
    let name = system.switch_names.get(&comparison.map_or(switch, |index| events.comparisons[index].switch));
    let (name, kind) = (name.map_or("a switch", String::as_str), switch_kind(graph, switch));
    let reads_held = graph.node(switch).operands().any(|argument| graph.uses(argument, Uses::HELD));
    format!(
        "r::Switch {{ name: {name:?}, kind: {kind}, comparison: {comparison:?}, reads_held: {reads_held}, \
         can_slide: {can_slide}, is_stored: {is_stored} }}"
    )
}

pub fn outline(shape: &Shape) -> String {
    match shape {
        Shape::Polygon(vertices) => format!("r::Outline::Polygon({})", vertices.len()),
        Shape::Wall(_) => "r::Outline::Wall".into(),
        Shape::Disc(_) => "r::Outline::Disc".into(),
    }
}

fn describe_body(system: &System, index: usize) -> String {
    let (body, immovable) = (&system.bodies[index], system.bodies[index].inertia.is_none());
    let outline: String = body.shape.iter().map(outline).collect();
    format!("r::Body {{ name: {:?}, outline: {outline}, immovable: {immovable} }}", body.name)
}

fn collisions(system: &System, gauges: &Gauges) -> String {
    let places = gauges.body_places();
    slice(&system.collisions, |collision| {
        let [first, second] =
            [&collision.first, &collision.second].map(|bodies| slice(bodies, |body| places[body].to_string()));
        format!(
            "r::Collision {{ first: {first}, second: {second}, conditional: {} }}",
            collision.rule.condition != TRUE
        )
    })
}

fn groups_of(gauges: &Gauges) -> Vec<usize> {
    let mut groups = vec![0; gauges.all.len()];
    for (index, group) in gauges.groups.iter().enumerate() {
        group.gauges.iter().for_each(|&gauge| groups[gauge] = index);
    }
    groups
}

fn describe_gauge(gauge: &Gauge, group: usize, start: usize) -> String {
    let columns = slice(gauge.row.iter().flat_map(|row| &row.gradient), |entry| entry.0.to_string());
    format!("r::Gauge {{ group: {group}, row: {start}, columns: {columns} }}")
}

fn describe_gauges(gauges: &Gauges) -> String {
    let (groups, starts) = (groups_of(gauges), row_starts(gauges));
    slice(gauges.all.iter().enumerate(), |(index, gauge)| describe_gauge(gauge, groups[index], starts[index]))
}

fn surfaces(system: &System, gauges: &Gauges) -> String {
    let (groups, mut starts) = (groups_of(gauges), row_starts(gauges).into_iter().skip(gauges.all.len()));
    slice(system.surfaces.iter().zip(&gauges.slips).zip(groups), |((surface, slip), group)| {
        let slip = slice(slip, |gauge| describe_gauge(gauge, group, starts.next().unwrap_or(0)));
        let conditional = surface.rule.condition != TRUE;
        format!("r::Surface {{ name: {:?}, conditional: {conditional}, slip: {slip} }}", surface.name)
    })
}
