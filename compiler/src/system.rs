//! One flat system: what `elaborate` makes of a model. Loops are unrolled, and every value is a scalar.

use crate::diagnostics::Place;
use crate::graph::{Expr, Seed};
use crate::layout::{Field, Leaf, SlotKind};
use crate::syntax::{Role, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct System {
    /// Each list of variables is in the order declared.
    pub params: Vec<Variable>,
    pub coordinates: Vec<Coordinate>,
    /// The states that flow, and their rates.
    pub flowing: Vec<(Variable, Expr)>,
    /// The other states, and the inputs.
    pub held: Vec<Variable>,
    pub inputs: Vec<Input>,
    /// Copies of coordinates and velocities that partial derivatives do not see. Connections are made of them.
    pub echoes: Vec<Echo>,
    /// Where the first connection stands.
    pub connection: Option<Place>,
    /// How all these, and the outputs, appear in Rust.
    pub fields: Vec<Field>,
    pub requirements: Vec<Requirement>,
    pub terms: Vec<Term>,
    /// Each function of the coordinates and the time whose `der` was taken, and that rate.
    pub rates: FxHashMap<Expr, Expr>,
    /// For some of the bodies, the forces that their terms give at no acceleration, along functions of the velocities.
    pub wrenches: BTreeMap<usize, Vec<Seed>>,
    /// Virtual work along functions of the coordinates, and power along functions of the velocities.
    pub forces: Vec<Seed>,
    pub velocity_forces: Vec<Seed>,
    pub constraints: Vec<Constraint>,
    /// The variables whose start values are approximate.
    pub guessed: FxHashSet<Expr>,
    pub surfaces: Vec<Surface>,
    pub bodies: Vec<Body>,
    pub collisions: Vec<Collision>,
    pub handlers: Vec<Handler>,
    pub figures: Vec<Figure>,
    /// Each statement's text and values, to find the one that is not finite.
    pub probes: Vec<(String, Vec<Expr>)>,
    /// What each `let` and `output` calls its scalars. Only the printed equations read this.
    pub lets: Vec<(String, Expr)>,
    pub switch_names: FxHashMap<Expr, String>,
    /// Whether a mistake has left something out. What is missing then proves nothing.
    pub is_damaged: bool,
}

/// Sorts things as the text has them, with those of a part where the part is declared.
pub type Order = Vec<usize>;

pub struct Variable {
    pub symbol: Expr,
    pub kind: SlotKind,
    /// For a param, its default.
    pub start: Expr,
    pub place: Place,
    pub order: Order,
}

pub struct Coordinate {
    pub position: Variable,
    pub velocity: Variable,
    pub acceleration: Expr,
}

pub struct Input {
    pub symbol: Expr,
    /// The slope and the origin of a number.
    pub ramp: Option<[Expr; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Echo {
    pub symbol: Expr,
    pub original: Expr,
    pub rate: Expr,
}

/// A `when`, an `on` or an `every`.
pub struct Handler {
    pub name: String,
    /// Whether that is a label, or else the text of its cue.
    pub is_labelled: bool,
    pub cue: Cue,
    /// The one or two groups of bodies that an `on impact` names.
    pub bodies: Vec<Vec<usize>>,
    /// Whether its mode and its `if`s hold.
    pub is_active: Expr,
    pub body: Reset,
    pub order: Order,
}

pub enum Cue {
    On(Expr),
    When(Expr),
    Start,
    Every(Expr),
    Impact { surfaces: Vec<usize>, pairs: Vec<[usize; 2]> },
}

/// What an event's body does, in terms of the state before it.
#[derive(Default)]
pub struct Reset {
    /// Each variable that it may assign, and its new value.
    pub assignments: Vec<(Expr, Expr)>,
    pub stops: Expr,
    pub draws: Vec<Draw>,
    /// A symbol for each value from before the impact, and its variable.
    pub recalls: Vec<(Expr, Expr)>,
}

/// A random number, which is standard normal or else uniform from 0 to 1.
pub struct Draw {
    pub symbol: Expr,
    pub is_normal: bool,
    pub shown: ShownDraw,
}

/// A call of `random`, `normal` or `choose`, as the printed equations show it. Its arguments depend on params alone.
pub struct ShownDraw {
    pub function: &'static str,
    pub arguments: Vec<Expr>,
    pub value: Expr,
    /// The value is the first of these, plus the second times the standard number.
    pub scaling: Option<[Expr; 2]>,
}

/// A `draw` statement.
pub struct Figure {
    pub form: Form,
    pub color: Option<[u8; 3]>,
    pub is_shown: Expr,
    pub is_spatial: bool,
    /// Its x, y and z, and its angle in the plane.
    pub pose: [Expr; 4],
    pub trail: Expr,
    pub order: Order,
}

pub enum Form {
    Shape(Shape),
    /// With its own x and y axis in space.
    Tilted([[Expr; 3]; 2], Shape),
    Line([[Expr; 3]; 2]),
    Text(String, Vec<Expr>),
}

pub struct Requirement {
    pub truth: Expr,
    pub complaint: String,
}

pub struct Term {
    /// The body whose kinetic energy or weight it is.
    pub body: Option<usize>,
    pub kind: TermKind,
    pub label: Option<String>,
    /// Zero while the term does not apply.
    pub value: Expr,
    pub place: Place,
}

/// One scalar of a constraint. Those of one statement have the same order.
pub struct Constraint {
    pub name: String,
    /// It is held at zero while the condition holds.
    pub value: Expr,
    pub condition: Expr,
    pub reaction: Expr,
    /// The pivot under which it counts as redundant. The runtime holds it after the switches.
    pub threshold: Expr,
    /// Whether the language adds it, as it does the unit length of a quaternion. Any start is then moved onto it, with no
    /// `guess`, and it has no reaction to ask for. Its name shows only in the equations and in a failure.
    pub is_implied: bool,
    pub place: Place,
    pub order: Order,
}

/// When a surface or a collision applies, how it rebounds, and how it grips.
#[derive(Clone, Copy)]
pub struct Rule {
    pub condition: Expr,
    pub restitution: Expr,
    pub friction: Expr,
    pub place: Place,
}

pub struct Surface {
    pub name: String,
    pub gap: Expr,
    /// The components of the sliding velocity, if it has friction.
    pub slip: Vec<Expr>,
    pub reaction: Expr,
    pub rule: Rule,
    pub order: Order,
}

pub struct Body {
    pub name: String,
    /// Its x, y and angle. A body in space has no shape, and only its mass is kept here.
    pub pose: [Expr; 3],
    /// The mass and the moment of inertia, unless it is an obstacle.
    pub inertia: Option<[Expr; 2]>,
    pub shape: Option<Shape>,
    pub is_free: bool,
    /// The namespace of the model or part that declares it.
    pub owner: usize,
    pub order: Order,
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

    /// What moves but is held fixed in partial derivatives, with its rate: the states that flow, and the echoes.
    pub fn drifting(&self) -> impl Iterator<Item = (Expr, Expr)> {
        let flows = self.flowing.iter().map(|(state, rate)| (state.symbol, *rate));
        flows.chain(self.echoes.iter().map(|echo| (echo.symbol, echo.rate)))
    }

    /// The slope and the origin of each input that is a number. The runtime holds them after the variables.
    pub fn ramps(&self) -> impl Iterator<Item = Expr> {
        self.inputs.iter().flat_map(|input| input.ramp).flatten()
    }

    /// Where the switches start among the held values.
    pub fn first_switch(&self) -> usize {
        self.held.len() + self.ramps().count()
    }

    /// The index of each variable, and of each echo's original.
    pub fn places(&self) -> FxHashMap<Expr, usize> {
        let mut places: FxHashMap<Expr, usize> = self.variables().map(|variable| variable.symbol).zip(0..).collect();
        for echo in &self.echoes {
            places.insert(echo.symbol, places.get(&echo.original).copied().unwrap_or(0));
        }
        places
    }

    /// Each scalar of each output.
    pub fn outputs(&self) -> Vec<Leaf> {
        Field::leaves(&self.fields, &[Role::Output], "", |name| name.text.clone())
    }
}

impl Form {
    pub fn numbers(&self) -> Vec<Expr> {
        match self {
            Self::Shape(shape) => shape.dimensions(),
            Self::Tilted(axes, shape) => [axes.concat(), shape.dimensions()].concat(),
            Self::Line(ends) => ends.concat(),
            Self::Text(_, numbers) => numbers.clone(),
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
