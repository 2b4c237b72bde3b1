//! The constant description of a model, as the runtime's `Table`.

use super::types::lower_case;
use crate::graph::{Expr, Function, Graph, Node, TRUE, Uses};
use crate::mechanics::{Gauge, Gauges, Mechanics, Power};
use crate::syntax::Model;
use crate::system::{Shape, System, Variable};
use rustc_hash::FxHashMap;

fn slice<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    format!("&[{}]", items.into_iter().map(text).collect::<Vec<_>>().join(","))
}

fn slot(name: &str, is_bool: bool) -> String {
    format!("r::Slot {{ name: {name:?}, is_bool: {is_bool} }}")
}

/// Where each gauge's row starts, and last where they end.
pub fn row_starts(gauges: &[Gauge]) -> Vec<usize> {
    gauges.iter().fold(vec![0], |mut starts, gauge| {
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
    let variable = |variable: &Variable| slot(graph.name(variable.symbol).unwrap_or_default(), variable.is_bool);
    let (outputs, rows) = (system.outputs(), row_starts(&gauges.all)[gauges.all.len()]);
    let docs: Vec<&str> = model.docs.iter().flat_map(|doc| doc.split('\n')).map(str::trim).collect();
    let fields = [
        ("name", format!("{:?}", model.name.text)),
        ("kebab_name", format!("{:?}", lower_case(&model.name.text, '-'))),
        ("doc", format!("{:?}", docs.join("\n").trim())),
        ("params", slice(&system.params, variable)),
        ("variables", slice(system.variables(), variable)),
        ("coordinates", system.coordinates.len().to_string()),
        ("moving", system.moving().to_string()),
        ("prepared", prepared.to_string()),
        ("outputs", slice(&outputs, |leaf| slot(&leaf.path, leaf.is_bool))),
        ("requirements", requirements(system, graph)),
        ("terms", slice(&system.probes, |probe| format!("{:?}", probe.0))),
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
        (
            "surfaces",
            slice(&system.surfaces, |surface| {
                format!("r::Surface {{ name: {:?}, conditional: {} }}", surface.name, surface.rule.condition != TRUE)
            }),
        ),
        ("switches", slice(&gauges.switches, |&(switch, _)| describe_switch(system, graph, switch))),
        ("bodies", slice(&gauges.bodies, |&body| describe_body(system, body))),
        ("collisions", collisions(system, gauges)),
        ("gauges", describe_gauges(gauges)),
        (
            "groups",
            slice(&gauges.groups, |group| {
                format!("r::Group {{ gauges: &{:?}, reads: &{:?} }}", group.gauges, group.reads)
            }),
        ),
        ("rows", rows.to_string()),
    ];
    let rules = 2 * system.rules().count() + gauges.switches.len();
    let spare = [
        3 + dynamics.stores.len(),
        gauges.all.len(),
        rules,
        outputs.len(),
        system.coordinates.len() + system.surfaces.len(),
    ];
    let buffers = [
        ("Param", system.params.len()),
        ("Prepared", prepared),
        ("Variable", system.variables().count() + gauges.switches.len()),
        ("Flow", system.moving() + dynamics.powers.len()),
        ("Mass", blocks.iter().map(|block| block.len() * (block.len() + 1) / 2).sum()),
        ("Row", rows),
        ("Spare", spare.into_iter().max().unwrap_or(0)),
    ];
    let fields = fields.map(|(name, value)| format!("{name}: {value},")).concat();
    (
        format!("pub const TABLE: r::Table = r::Table {{ {fields} }};"),
        buffers.map(|(name, length)| format!("type {name}Buffer = [f64; {length}];")).concat(),
    )
}

fn requirements(system: &System, graph: &Graph) -> String {
    let places = |variables: &mut dyn Iterator<Item = &Variable>| -> FxHashMap<Expr, usize> {
        variables.map(|variable| variable.symbol).zip(0..).collect()
    };
    let places = [places(&mut system.params.iter()), places(&mut system.variables())];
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

fn describe_switch(system: &System, graph: &Graph, switch: Expr) -> String {
    let kind = match graph.node(switch) {
        Node::Unary(Function::Floor, _) => "Floor",
        Node::Unary(Function::Domain, _) => "Domain",
        _ => "Sign",
    };
    format!(
        "r::Switch {{ name: {:?}, kind: r::SwitchKind::{kind} }}",
        system.switch_names.get(&switch).map_or("a switch", String::as_str)
    )
}

fn describe_body(system: &System, index: usize) -> String {
    let body = &system.bodies[index];
    let outline = match &body.shape {
        Some(Shape::Polygon(vertices)) => format!("Polygon({})", vertices.len()),
        Some(Shape::Wall(_)) => "Wall".into(),
        _ => "Disc".into(),
    };
    format!(
        "r::Body {{ name: {:?}, outline: r::Outline::{outline}, immovable: {} }}",
        body.name,
        body.inertia.is_none()
    )
}

fn collisions(system: &System, gauges: &Gauges) -> String {
    let places: FxHashMap<usize, usize> = gauges.bodies.iter().copied().zip(0..).collect();
    slice(&system.collisions, |collision| {
        let [first, second] =
            [&collision.first, &collision.second].map(|bodies| slice(bodies, |body| places[body].to_string()));
        format!(
            "r::Collision {{ first: {first}, second: {second}, conditional: {} }}",
            collision.rule.condition != TRUE
        )
    })
}

fn describe_gauges(gauges: &Gauges) -> String {
    let (mut groups, starts) = (vec![0; gauges.all.len()], row_starts(&gauges.all));
    for (index, group) in gauges.groups.iter().enumerate() {
        group.gauges.iter().for_each(|&gauge| groups[gauge] = index);
    }
    slice(gauges.all.iter().enumerate(), |(index, gauge)| {
        let columns = slice(gauge.row.iter().flat_map(|row| &row.gradient), |entry| entry.0.to_string());
        format!("r::Gauge {{ group: {}, row: {}, columns: {columns} }}", groups[index], starts[index])
    })
}
