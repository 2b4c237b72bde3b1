//! Expressions as a reader sees them: sums of any number of terms, each a number times whole powers.
//!
//! They are kept apart from the graph, so that printing adds no node to it and cannot change a kernel.

use super::terms::Term;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What a formula varies with, at the most. Factors are written in this order, and terms in the opposite one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Fixed,
    Held,
    Moving,
    Velocity,
    /// An acceleration or a reaction.
    Unknown,
}

/// A formula. Ids sort as factors are written: by class, names before functions, and then in the order declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u64);

impl Id {
    const LAST_PLACE: u64 = (1 << 24) - 1;

    fn new(class: Class, tier: u64, place: u64, is_late: bool, index: usize) -> Self {
        let rank = (class as u64) << 27 | tier << 25 | place.min(Self::LAST_PLACE) << 1 | u64::from(is_late);
        Self(rank << 32 | index as u64)
    }

    pub fn class(self) -> Class {
        [Class::Fixed, Class::Held, Class::Moving, Class::Velocity, Class::Unknown][(self.0 >> 59) as usize]
    }

    /// The place among the declarations of its first name of that class.
    fn place(self) -> u64 {
        self.0 >> 33 & Self::LAST_PLACE
    }

    /// How many formulas are older. Its operands are among those.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    /// The sign of an equation or a definition, as opposed to a test.
    Is,
}

impl Relation {
    /// With the sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
            Self::Equal | Self::Is => Self::Unequal,
            Self::Unequal => Self::Equal,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Junction {
    And,
    Or,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Formula {
    /// Spelled as in the model, such as `der(bird.x)`.
    Name(String),
    /// A mode, `true` or `false`.
    Word(String),
    /// With no term it is zero, and with one a number or a product.
    Sum(Vec<Term>),
    /// A square root. Its powers stand for all half powers.
    Root(Id),
    /// One whose exponent is neither whole nor half.
    Power(Id, Id),
    Call(&'static str, Vec<Id>),
    List(Vec<Id>),
    /// A condition, the value if it holds, and the value if not.
    Cases(Id, Id, Id),
    Relation(Id, Relation, Id),
    Junction(Junction, Vec<Id>),
    Not(Id),
}

impl Formula {
    pub fn for_each_operand(&self, visit: &mut dyn FnMut(Id)) {
        match *self {
            Self::Name(_) | Self::Word(_) => {}
            Self::Sum(ref terms) => {
                for term in terms {
                    for factor in &term.factors {
                        visit(factor.0);
                    }
                }
            }
            Self::Root(a) | Self::Not(a) => visit(a),
            Self::Power(a, b) | Self::Relation(a, _, b) => [a, b].into_iter().for_each(visit),
            Self::Cases(condition, yes, no) => [condition, yes, no].into_iter().for_each(visit),
            Self::Call(_, ref all) | Self::List(ref all) | Self::Junction(_, ref all) => {
                all.iter().copied().for_each(visit);
            }
        }
    }

    /// The names, numbers and functions that it shows, apart from those of its operands.
    pub fn own_size(&self) -> usize {
        match self {
            Self::Sum(terms) => {
                let mut size = usize::from(terms.is_empty());
                for term in terms {
                    size += usize::from(term.factors.is_empty() || term.number.abs() != 1.0);
                }
                size
            }
            Self::Power(..) | Self::List(_) | Self::Relation(..) | Self::Junction(..) | Self::Not(_) => 0,
            _ => 1,
        }
    }
}

struct Entry {
    formula: Rc<Formula>,
    size: usize,
}

/// Hash-consed formulas.
#[derive(Default)]
pub struct Formulas {
    entries: Vec<Entry>,
    known: FxHashMap<Rc<Formula>, Id>,
}

impl Formulas {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, id: Id) -> &Formula {
        &self.entries.as_slice()[id.index()].formula
    }

    /// The names, numbers and functions that it shows if nothing in it is named.
    pub fn size(&self, id: Id) -> usize {
        self.entries.as_slice()[id.index()].size
    }

    pub fn find(&self, formula: &Formula) -> Option<Id> {
        self.known.get(formula).copied()
    }

    /// `place` orders it among the names of its class.
    pub fn name(&mut self, name: String, class: Class, place: usize) -> Id {
        self.insert(Formula::Name(name), Id::new(class, 0, place as u64, false, self.count()), 1)
    }

    pub fn add(&mut self, formula: Formula) -> Id {
        let (mut class, mut place, mut size) = (Class::Fixed, Id::LAST_PLACE, formula.own_size());
        formula.for_each_operand(&mut |operand| {
            size = size.saturating_add(self.size(operand));
            let (own_class, own_place) = (operand.class(), operand.place());
            if own_class as u8 > class as u8 || (own_class as u8 == class as u8 && own_place < place) {
                (class, place) = (own_class, own_place);
            }
        });
        let (tier, is_late) = match formula {
            Formula::Sum(_) => (0, true),
            // Cases are written in the order in which the model tests their conditions.
            Formula::Cases(condition, ..) => {
                place = condition.index() as u64;
                (2, true)
            }
            Formula::Call(name, _) => (1, name != "sin"),
            _ => (1, false),
        };
        self.insert(formula, Id::new(class, tier, place, is_late, self.count()), size)
    }

    fn insert(&mut self, formula: Formula, new: Id, size: usize) -> Id {
        let formula = Rc::new(formula);
        let id = *self.known.entry(formula.clone()).or_insert(new);
        if id == new {
            self.entries.push(Entry { formula, size });
        }
        id
    }

    pub fn value(&self, id: Id) -> Option<f64> {
        match self.terms(id)? {
            [] => Some(0.0),
            [only] if only.factors.is_empty() => Some(only.number),
            _ => None,
        }
    }

    pub fn is_zero(&self, id: Id) -> bool {
        self.terms(id).is_some_and(<[_]>::is_empty)
    }

    /// The terms, if it is a sum.
    pub fn terms(&self, id: Id) -> Option<&[Term]> {
        if let Formula::Sum(terms) = self.get(id) { Some(terms) } else { None }
    }

    /// The formulas under `roots`, oldest first. `operands` passes on those of a formula that are wanted.
    pub fn reach(&self, roots: &[Id], operands: impl Fn(&Formula, &mut dyn FnMut(Id))) -> Vec<Id> {
        let (mut stack, mut found) = (roots.to_vec(), FxHashSet::default());
        while let Some(id) = stack.pop() {
            if found.insert(id) {
                operands(self.get(id), &mut |operand| stack.push(operand));
            }
        }
        let mut found: Vec<Id> = found.into_iter().collect();
        found.sort_unstable_by_key(|id| id.index());
        found
    }
}
