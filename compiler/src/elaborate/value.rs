//! What an expression stands for while the macro expands.

use super::Elaborator;
use super::frames::Frame;
use super::scope::Closure;
use super::space::Chain;
use super::units::Unit;
use crate::diagnostics::{Place, Reported, Result};
use crate::graph::{Expr, Uses};
use crate::layout::Modes;
use crate::system::Shape;
use std::collections::BTreeMap;
use std::rc::Rc;

/// No array has more scalars, or more dimensions.
pub const LARGEST_ARRAY: usize = 100_000;
const MOST_DIMENSIONS: usize = 8;

#[derive(Clone)]
pub enum Value<'a> {
    Number(Expr, Unit),
    Truth(Expr),
    Array(Rc<[Self]>),
    /// What a loop has declared under one name so far.
    Family(Rc<BTreeMap<Key, Self>>),
    Frame(Frame),
    /// A frame in space.
    Chain(Chain),
    Body(usize),
    Shape(Rc<Shape>),
    Function(Rc<Closure<'a>>),
    /// The number of one of these modes.
    Mode(Expr, Rc<Modes>),
    /// Its namespace.
    Part(usize),
    Text(Rc<str>),
    /// Stands for something whose mistake has been reported.
    Poison,
}

/// An index of a declared name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Number(usize),
    Body(usize),
}

impl Value<'_> {
    pub fn array(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Array(items.into_iter().collect())
    }

    /// A number whose unit is not checked.
    pub fn number(number: Expr) -> Self {
        Self::Number(number, Unit::Unknown)
    }

    pub fn vector(entries: impl IntoIterator<Item = Expr>) -> Self {
        Self::array(entries.into_iter().map(Self::number))
    }

    pub fn empty_family() -> Self {
        Self::Family(Rc::default())
    }

    /// A family whose indices count up from 0 is an array.
    pub fn settled(self) -> Result<Self> {
        match self {
            Self::Poison => Err(Reported),
            Self::Family(members) if members.keys().enumerate().all(|(index, &key)| key == Key::Number(index)) => {
                Ok(Self::Array(members.values().cloned().map(Self::settled).collect::<Result<_>>()?))
            }
            other => Ok(other),
        }
    }

    /// Whether it is a family that has no member at these indices yet.
    pub fn has_room(&self, keys: &[Key]) -> bool {
        let (Self::Family(members), [key, rest @ ..]) = (self, keys) else { return false };
        members.get(key).is_none_or(|member| member.has_room(rest))
    }

    /// Puts a member in a family.
    pub fn insert(&mut self, keys: &[Key], member: Self) {
        match (self, keys) {
            (Self::Family(members), [key]) => _ = Rc::make_mut(members).insert(*key, member),
            (Self::Family(members), [key, rest @ ..]) => {
                Rc::make_mut(members).entry(*key).or_insert_with(Self::empty_family).insert(rest, member)
            }
            _ => {}
        }
    }

    /// How many entries it has, however deep. An empty array counts as one.
    pub fn size(&self) -> usize {
        match self {
            Self::Array(items) => items.iter().map(Self::size).sum::<usize>().max(1),
            Self::Family(members) => members.values().map(Self::size).sum::<usize>().max(1),
            _ => 1,
        }
    }

    fn dimensions(&self) -> usize {
        match self {
            Self::Array(items) => 1 + items.iter().map(Self::dimensions).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// Every expression in it, apart from those of a body.
    pub fn scalars(&self) -> Vec<Expr> {
        match self {
            Self::Number(scalar, _) | Self::Truth(scalar) | Self::Mode(scalar, _) => vec![*scalar],
            Self::Array(items) => items.iter().flat_map(Self::scalars).collect(),
            Self::Family(members) => members.values().flat_map(Self::scalars).collect(),
            Self::Frame(frame) => frame.pose().to_vec(),
            Self::Chain(chain) => chain.scalars(),
            Self::Shape(shape) => shape.dimensions(),
            Self::Body(_) | Self::Function(_) | Self::Part(_) | Self::Text(_) | Self::Poison => Vec::new(),
        }
    }

    /// The same, with what `next` gives in place of each of its [`scalars`](Self::scalars).
    pub fn with_scalars(&self, next: &mut impl FnMut() -> Expr) -> Self {
        match self {
            Self::Number(_, unit) => Self::Number(next(), *unit),
            Self::Truth(_) => Self::Truth(next()),
            Self::Mode(_, modes) => Self::Mode(next(), modes.clone()),
            Self::Array(items) => Self::array(items.iter().map(|item| item.with_scalars(next))),
            Self::Family(members) => {
                Self::Family(Rc::new(members.iter().map(|(&key, member)| (key, member.with_scalars(next))).collect()))
            }
            Self::Frame(_) => Self::Frame(Frame::from_pose([next(), next(), next()])),
            Self::Chain(chain) => Self::Chain(chain.map(&mut |_| next())),
            // A shape's dimensions are fixed, so they stay.
            other => {
                other.scalars().iter().for_each(|_| _ = next());
                other.clone()
            }
        }
    }

    /// Whether both are numbers, both truth values, or arrays of these with the same lengths.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(..), Self::Number(..)) | (Self::Truth(_), Self::Truth(_)) => true,
            (Self::Mode(_, a), Self::Mode(_, b)) => a == b,
            (Self::Array(a), Self::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.is_shaped_like(b))
            }
            _ => false,
        }
    }

    pub fn as_vector(&self) -> Option<Vec<Expr>> {
        let Self::Array(items) = self else { return None };
        items.iter().map(|item| if let Self::Number(entry, _) = item { Some(*entry) } else { None }).collect()
    }

    pub fn as_matrix(&self) -> Option<Vec<Vec<Expr>>> {
        let Self::Array(items) = self else { return None };
        let rows: Vec<Vec<Expr>> = items.iter().map(Self::as_vector).collect::<Option<_>>()?;
        (!rows.is_empty() && rows.iter().all(|row| row.len() == rows[0].len())).then_some(rows)
    }

    /// Its kind, for a message.
    pub fn describe(&self) -> String {
        match (self, self.as_vector(), self.as_matrix()) {
            (_, Some(vector), _) => format!("a vector of {}", vector.len()),
            (_, _, Some(rows)) => format!("a {}×{} matrix", rows.len(), rows[0].len()),
            (Self::Array(items), ..) => format!("an array of {}", items.len()),
            (Self::Number(..), ..) => "a number".into(),
            (Self::Truth(_), ..) => "a truth value".into(),
            (Self::Family(_), ..) => "a name whose indices do not count up from 0".into(),
            (Self::Frame(_), ..) => "a frame".into(),
            (Self::Chain(_), ..) => "a frame in space".into(),
            (Self::Body(_), ..) => "a body".into(),
            (Self::Shape(_), ..) => "a shape".into(),
            (Self::Function(_), ..) => "a function".into(),
            (Self::Mode(_, modes), ..) => format!("a mode of `{}`", modes.model),
            (Self::Part(_), ..) => "a part".into(),
            (Self::Text(_), ..) => "text".into(),
            (Self::Poison, ..) => "a mistake".into(),
        }
    }
}

/// A value, and the text that it came from.
#[derive(Clone)]
pub struct Operand<'a> {
    pub value: Value<'a>,
    pub place: Place,
}

impl<'a> Elaborator<'a> {
    pub(super) fn expected(&mut self, what: &str, operand: &Operand<'a>) -> Reported {
        let fix = match operand.value {
            Value::Body(_) if self.is_spatial(&operand.value) => "; read its `.position`, `.spin` or `.frame`",
            Value::Body(_) => "; read its `.position`, `.x`, `.y`, `.angle` or `.frame`",
            Value::Frame(_) | Value::Chain(_) if what == "a vector of 3" => "; read its `.position`",
            Value::Chain(_) if what == "a vector of 4" => "; read its `.orientation`",
            Value::Truth(_) => "; to count it, write `if … { 1 } else { 0 }`",
            Value::Function(_) => "; call it with its arguments",
            Value::Array(_) if what == "a number" => "; index it, or take its `norm`, `sum` or a `dot` product",
            Value::Part(_) => "; read one of its names, after a `.`",
            Value::Mode(..) => "; compare it, as in `mode == Flying`",
            Value::Number(..) if what == "a condition" => "; compare it with something",
            Value::Number(..) if what.starts_with("an array or a range") => "; to count up to it, put `0..` before it",
            Value::Text(_) if what.starts_with("a number") => "; drop the quotes",
            _ => "",
        };
        self.refuse(operand.place, format!("expected {what}, but this is {}{fix}", operand.value.describe()))
    }

    /// A product of a row and a column counts as its one entry.
    pub(super) fn number(&mut self, operand: &Operand<'a>) -> Result<Expr> {
        match (&operand.value, operand.value.as_vector().as_deref()) {
            (&Value::Number(number, _), _) | (_, Some(&[number])) => Ok(number),
            _ => Err(self.expected("a number", operand)),
        }
    }

    pub(super) fn truth(&mut self, operand: &Operand<'a>) -> Result<Expr> {
        if let Value::Truth(truth) = operand.value { Ok(truth) } else { Err(self.expected("a condition", operand)) }
    }

    pub(super) fn vector(&mut self, operand: &Operand<'a>) -> Result<Vec<Expr>> {
        operand.value.as_vector().ok_or_else(|| self.expected("a vector", operand))
    }

    pub(super) fn point(&mut self, operand: &Operand<'a>) -> Result<[Expr; 2]> {
        match operand.value.as_vector().as_deref() {
            Some(&[x, y]) => Ok([x, y]),
            _ => Err(self.expected("a point `[x, y]`", operand)),
        }
    }

    pub(super) fn items(&mut self, operand: &Operand<'a>) -> Result<Vec<Value<'a>>> {
        match &operand.value {
            Value::Array(items) => Ok(items.to_vec()),
            Value::Family(members) => members.values().cloned().map(Value::settled).collect(),
            _ => Err(self.expected("an array or a range such as `0..N`", operand)),
        }
    }

    /// A size, an index or a bound of a loop.
    pub(super) fn whole_number(&mut self, operand: &Operand<'a>) -> Result<i64> {
        let number = self.number(operand)?;
        match self.graph.value(number) {
            Some(value) if value.fract() == 0.0 && value.abs() < 1e15 => Ok(value as i64),
            Some(value) if !(value.abs() < 1e15) => {
                Err(self
                    .refuse(operand.place, format!("{value:e} is too large for a size, an index or a loop's bound")))
            }
            Some(value) => Err(self.refuse(
                operand.place,
                format!("expected a whole number, but this is {value}; every number is real, so round with `floor`"),
            )),
            None => Err(self.refuse(
                operand.place,
                "sizes, indices and loop bounds must be known when the macro expands; use a `const`",
            )),
        }
    }

    pub(super) fn new_array(&mut self, items: Vec<Value<'a>>, place: Place) -> Result<Value<'a>> {
        let array = Value::array(items);
        let size = array.size();
        if size > LARGEST_ARRAY || array.dimensions() > MOST_DIMENSIONS {
            return Err(self.too_large(place));
        }
        self.spend(size, place).map(|()| array)
    }

    pub(super) fn too_large(&mut self, place: Place) -> Reported {
        self.refuse(place, format!("an array may have at most {LARGEST_ARRAY} entries in {MOST_DIMENSIONS} dimensions"))
    }

    /// Refuses a value that varies with `kinds`. `rule` says what it may use, and after a `;` what to do.
    pub(super) fn forbid(&mut self, scalars: &[Expr], kinds: Uses, place: Place, rule: &str) -> Result<()> {
        let suspects = scalars.iter().copied().filter(|&scalar| self.graph.uses(scalar, kinds));
        let nodes = self.graph.reach(suspects, |node| self.graph.uses(node, kinds));
        let (rule, fix) = rule.split_at(rule.find(';').unwrap_or(rule.len()));
        match nodes.iter().find_map(|&node| self.graph.name(node)) {
            Some(name) => Err(self.refuse(place, format!("{rule}, but this uses `{name}`{fix}"))),
            None if nodes.is_empty() => Ok(()),
            None => Err(self.refuse(place, format!("{rule}, but this changes during a run{fix}"))),
        }
    }

    /// Refuses what is known only once the equations are solved.
    pub(super) fn forbid_solved(&mut self, scalars: &[Expr], place: Place) -> Result<()> {
        let rule = "only an `output` can use accelerations and reactions; they follow from the rest, so use coordinates \
                    and velocities, and put an added mass in the kinetic energy";
        self.forbid(scalars, Uses::SOLVED, place, rule)
    }
}
