//! One flat system: what `elaborate` makes of a model. Loops are unrolled, and every value is a scalar.

use crate::diagnostics::Place;
use crate::graph::{Expr, Seed};
use crate::syntax::{Name, Role, TermKind};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct System {
    /// Each list of variables is in the order declared.
    pub params: Vec<Variable>,
    pub coordinates: Vec<Coordinate>,
    /// The states that flow, and their rates.
    pub flowing: Vec<(Variable, Expr)>,
    /// The other states, and the inputs.
    pub held: Vec<Variable>,
    /// How all these, and the outputs, appear in Rust.
    pub fields: Vec<Field>,
    pub requirements: Vec<Requirement>,
    pub terms: Vec<Term>,
    /// Virtual work along functions of the coordinates, and power along functions of the velocities.
    pub forces: Vec<Seed>,
    pub velocity_forces: Vec<Seed>,
    pub surfaces: Vec<Surface>,
    pub bodies: Vec<Body>,
    pub collisions: Vec<Collision>,
    /// Each statement's text and values, to find the one that is not finite.
    pub probes: Vec<(String, Vec<Expr>)>,
    pub switch_names: FxHashMap<Expr, String>,
    /// Whether a mistake has left something out. What is missing then proves nothing.
    pub is_damaged: bool,
}

pub struct Variable {
    pub symbol: Expr,
    pub is_bool: bool,
    /// For a param, its default.
    pub start: Expr,
    pub place: Place,
    /// The top-level statement that declares it.
    pub order: usize,
}

pub struct Coordinate {
    pub position: Variable,
    pub velocity: Variable,
    pub acceleration: Expr,
}

pub struct Field {
    /// A free body counts as a `Coord`.
    pub role: Role,
    pub name: Name,
    pub docs: Vec<String>,
    pub layout: Layout,
}

/// The Rust type of a field, with what each of its scalars stands for.
#[derive(Clone)]
pub enum Layout {
    Number(Expr),
    Truth(Expr),
    Array(Vec<Layout>),
    /// Its x, y and angle.
    Body([Expr; 3]),
}

pub const BODY_COORDINATES: [&str; 3] = ["x", "y", "angle"];

pub struct Requirement {
    pub truth: Expr,
    pub complaint: String,
}

pub struct Term {
    pub kind: TermKind,
    pub label: Option<String>,
    /// Zero while the term does not apply.
    pub value: Expr,
    pub place: Place,
}

/// When a surface or a collision applies, and how it rebounds.
#[derive(Clone, Copy)]
pub struct Rule {
    pub condition: Expr,
    pub restitution: Expr,
    pub place: Place,
}

pub struct Surface {
    pub name: String,
    pub gap: Expr,
    pub reaction: Expr,
    pub rule: Rule,
}

pub struct Body {
    pub name: String,
    /// Its x, y and angle.
    pub pose: [Expr; 3],
    /// The mass and the moment of inertia, unless it is an obstacle.
    pub inertia: Option<[Expr; 2]>,
    pub shape: Option<Shape>,
    pub is_free: bool,
    pub order: usize,
}

#[derive(Clone)]
pub enum Shape {
    Disc(Expr),
    Polygon(Vec<[Expr; 2]>),
    Wall([Expr; 2]),
}

pub struct Collision {
    pub first: Vec<usize>,
    pub second: Vec<usize>,
    pub rule: Rule,
}

impl System {
    /// In the order of the runtime: coordinates, velocities, flowing states, then the rest.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        let positions = self.coordinates.iter().map(|coordinate| &coordinate.position);
        let velocities = self.coordinates.iter().map(|coordinate| &coordinate.velocity);
        positions.chain(velocities).chain(self.flowing.iter().map(|(state, _)| state)).chain(&self.held)
    }

    pub fn positions(&self) -> Vec<Expr> {
        self.coordinates.iter().map(|coordinate| coordinate.position.symbol).collect()
    }

    pub fn velocities(&self) -> Vec<Expr> {
        self.coordinates.iter().map(|coordinate| coordinate.velocity.symbol).collect()
    }

    /// The number of variables that move.
    pub fn moving(&self) -> usize {
        2 * self.coordinates.len() + self.flowing.len()
    }

    /// Those of the surfaces, then those of the collisions.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.surfaces.iter().map(|surface| surface.rule).chain(self.collisions.iter().map(|collision| collision.rule))
    }

    /// Each scalar of each output.
    pub fn outputs(&self) -> Vec<Leaf> {
        self.fields
            .iter()
            .filter(|field| field.role == Role::Output)
            .flat_map(|field| field.layout.leaves(&field.name.text))
            .collect()
    }
}

/// One scalar of a field.
pub struct Leaf {
    /// Such as `q[2]` or `bird.x`.
    pub path: String,
    pub value: Expr,
    pub is_bool: bool,
}

impl Layout {
    pub fn leaves(&self, path: &str) -> Vec<Leaf> {
        let leaf = |path: String, value: Expr, is_bool: bool| Leaf { path, value, is_bool };
        match self {
            Self::Number(value) => vec![leaf(path.into(), *value, false)],
            Self::Truth(value) => vec![leaf(path.into(), *value, true)],
            Self::Array(items) => {
                items.iter().enumerate().flat_map(|(index, item)| item.leaves(&format!("{path}[{index}]"))).collect()
            }
            Self::Body(pose) => BODY_COORDINATES
                .iter()
                .zip(pose)
                .map(|(name, &value)| leaf(format!("{path}.{name}"), value, false))
                .collect(),
        }
    }

    /// Its Rust type, given that of a body.
    pub fn rust_type(&self, body: &str) -> String {
        match self {
            Self::Number(_) => "f64".into(),
            Self::Truth(_) => "bool".into(),
            Self::Array(items) => {
                format!("[{}; {}]", items.first().map_or("f64".into(), |item| item.rust_type(body)), items.len())
            }
            Self::Body(_) => body.into(),
        }
    }
}

impl Shape {
    pub fn dimensions(&self) -> Vec<Expr> {
        match self {
            Self::Disc(radius) => vec![*radius],
            Self::Polygon(vertices) => vertices.concat(),
            Self::Wall(normal) => normal.to_vec(),
        }
    }
}

impl Field {
    /// Whether it is a free body, or an array of them.
    pub fn is_body(&self) -> bool {
        self.layout.rust_type("Body").contains("Body")
    }
}
