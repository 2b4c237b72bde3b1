//! How a model's names are laid out in Rust types.

use crate::graph::Expr;
use crate::syntax::{Name, Role};
use std::rc::Rc;

pub const BODY_COORDINATES: [&str; 3] = ["x", "y", "angle"];
pub const SPATIAL_AXES: [&str; 3] = ["x", "y", "z"];

/// The type of one scalar.
#[derive(Clone, PartialEq, Eq)]
pub enum SlotKind {
    Number,
    Truth,
    Mode(Rc<Modes>),
}

/// The modes of a model.
#[derive(PartialEq, Eq)]
pub struct Modes {
    pub model: String,
    pub names: Vec<String>,
}

#[derive(Clone)]
pub struct Field {
    /// A free body counts as a `Coord`, and the mode as a `State`.
    pub role: Role,
    pub name: Name,
    pub docs: Vec<String>,
    pub layout: Layout,
}

/// The Rust type of a field, with what each of its scalars stands for.
#[derive(Clone)]
pub enum Layout {
    Scalar(Expr, SlotKind),
    /// A param or an input that the outer model drives, and the value that it shows. It is kept only where others of
    /// the same type need the room.
    Driven(f64, SlotKind),
    Array(Vec<Layout>),
    /// Its x, y and angle.
    Body([Expr; 3]),
    /// Its position and its orientation.
    SpatialBody([Expr; 3], [Expr; 4]),
    /// The name of its model, and its fields.
    Part(String, Vec<Field>),
}

/// One scalar of a field.
pub struct Leaf {
    /// Such as `q[2]` or `bird.x`.
    pub path: String,
    pub value: Expr,
    pub kind: SlotKind,
}

impl Field {
    /// Whether it has one of these roles, or is a part with a field that has.
    pub fn plays(&self, roles: &[Role]) -> bool {
        match self.layout.element() {
            Some(Layout::Part(_, fields)) => fields.iter().any(|field| field.plays(roles)),
            _ => roles.contains(&self.role),
        }
    }

    /// Each scalar with one of these roles. A path is `prefix` and then the names, each as `spell` gives it.
    pub fn leaves(fields: &[Self], roles: &[Role], prefix: &str, spell: fn(&Name) -> String) -> Vec<Leaf> {
        let own = fields.iter().filter(|field| field.plays(roles));
        own.flat_map(|field| field.layout.leaves(roles, format!("{prefix}{}", spell(&field.name)), spell)).collect()
    }
}

impl Layout {
    /// Itself, or the first entry of an array however deep.
    pub fn element(&self) -> Option<&Self> {
        if let Self::Array(items) = self { items.first()?.element() } else { Some(self) }
    }

    /// The fields of a free body.
    pub fn coordinates(&self) -> Vec<(&'static str, Self)> {
        let number = |value: Expr| Self::Scalar(value, SlotKind::Number);
        match *self {
            Self::Body(pose) => BODY_COORDINATES.into_iter().zip(pose.map(number)).collect(),
            Self::SpatialBody(position, orientation) => (SPATIAL_AXES.into_iter().zip(position.map(number)))
                .chain([("orientation", Self::Array(orientation.map(number).into()))])
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn has_type_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Scalar(_, a) | Self::Driven(_, a), Self::Scalar(_, b) | Self::Driven(_, b)) => a == b,
            (Self::Array(a), Self::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).take(1).all(|(a, b)| a.has_type_of(b))
            }
            (Self::Body(_), Self::Body(_)) | (Self::SpatialBody(..), Self::SpatialBody(..)) => true,
            (Self::Part(a, first), Self::Part(b, second)) => a == b && first.len() == second.len(),
            _ => false,
        }
    }

    fn leaves(&self, roles: &[Role], path: String, spell: fn(&Name) -> String) -> Vec<Leaf> {
        match self {
            Self::Scalar(value, kind) => vec![Leaf { path, value: *value, kind: kind.clone() }],
            Self::Driven(..) => Vec::new(),
            Self::Array(items) => (0..)
                .zip(items)
                .flat_map(|(index, item)| item.leaves(roles, format!("{path}[{index}]"), spell))
                .collect(),
            Self::Body(_) | Self::SpatialBody(..) => (self.coordinates().into_iter())
                .flat_map(|(name, own)| own.leaves(roles, format!("{path}.{name}"), spell))
                .collect(),
            Self::Part(_, fields) => Field::leaves(fields, roles, &(path + "."), spell),
        }
    }

    fn is_driven(&self) -> bool {
        match self {
            Self::Array(items) => !items.is_empty() && items.iter().all(Self::is_driven),
            other => matches!(other, Self::Driven(..)),
        }
    }

    fn parts_mut(&mut self) -> Vec<&mut Vec<Field>> {
        match self {
            Self::Array(items) => items.iter_mut().flat_map(Self::parts_mut).collect(),
            Self::Part(_, fields) => vec![fields],
            _ => Vec::new(),
        }
    }
}

/// Drops each field that is driven in all these structs of one type.
pub fn drop_driven(mut structs: Vec<&mut Vec<Field>>) {
    for index in (0..structs.first().map_or(0, |fields| fields.len())).rev() {
        if structs.iter().all(|fields| fields[index].layout.is_driven()) {
            structs.iter_mut().for_each(|fields| _ = fields.remove(index));
        } else {
            let mut parts: Vec<_> = structs.iter_mut().flat_map(|fields| fields[index].layout.parts_mut()).collect();
            // Only a mistake makes them differ.
            let count = parts.first().map_or(0, |fields| fields.len());
            parts.retain(|fields| fields.len() == count);
            drop_driven(parts);
        }
    }
}
