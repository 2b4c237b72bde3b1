//! What can be hit: the declared surfaces, and the pairs of shapes.
//!
//! A barrier is a number. The surfaces come first, each at its own index. That of a pair is worked out from its `collide`
//! statement and its two bodies, so nothing is stored for each of the pairs.

use super::record::Source;
use super::system::System;
use crate::table::{Gauge, Table};
use alloc::{borrow::Cow, vec, vec::Vec};

/// With no more bodies than this, trying each pair is faster than sorting them.
const FEW_BODIES: usize = 12;

#[derive(Clone)]
pub struct Barriers {
    table: &'static Table,
    /// For each body, the statements that name it, in order, and whether they do before and after `with`.
    memberships: Vec<Vec<(usize, [bool; 2])>>,
    /// The barriers of all the pairs, if there are few.
    pub few: Option<Vec<usize>>,
}

impl Barriers {
    pub fn new(table: &'static Table) -> Self {
        let mut memberships = vec![Vec::<(usize, [bool; 2])>::new(); table.bodies.len()];
        for (statement, collision) in table.collisions.iter().enumerate() {
            for (side, bodies) in [collision.first, collision.second].into_iter().enumerate() {
                for &body in bodies {
                    let own = &mut memberships[body];
                    if own.last().is_none_or(|last| last.0 != statement) {
                        own.push((statement, [false; 2]));
                    }
                    own.last_mut().into_iter().for_each(|last| last.1[side] = true);
                }
            }
        }
        let mut barriers = Self { table, memberships, few: None };
        if table.bodies.len() <= FEW_BODIES {
            let mut pairs: Vec<usize> = barriers.pairs().collect();
            pairs.sort_unstable();
            barriers.few = Some(pairs);
        }
        barriers
    }

    pub fn is_empty(&self) -> bool {
        self.table.surfaces.is_empty() && self.table.collisions.is_empty()
    }

    /// One for each statement that pairs two bodies.
    pub fn between(&self, a: usize, b: usize) -> impl Iterator<Item = usize> {
        let (bodies, [few, many]) = (self.table.bodies, [&self.memberships[a], &self.memberships[b]]);
        let (few, many) = if few.len() <= many.len() { (few, many) } else { (many, few) };
        let can_meet = !(bodies[a].immovable && bodies[b].immovable);
        few.iter().filter(move |_| can_meet).filter_map(move |&(statement, own)| {
            let other = many[many.binary_search_by_key(&statement, |membership| membership.0).ok()?].1;
            let pair = (statement * bodies.len() + a.min(b)) * bodies.len() + a.max(b);
            ((own[0] && other[1]) || (own[1] && other[0])).then_some(self.table.surfaces.len() + pair)
        })
    }

    fn pairs(&self) -> impl Iterator<Item = usize> {
        (0..self.table.bodies.len()).flat_map(move |b| (0..b).flat_map(move |a| self.between(a, b)))
    }

    pub fn sources(&self) -> impl Iterator<Item = Source> {
        (0..self.table.surfaces.len()).chain(self.pairs()).map(|barrier| self.source(barrier))
    }

    #[inline]
    pub fn source(&self, barrier: usize) -> Source {
        self.bodies(barrier).map_or(Source::Surface(barrier), Source::Pair)
    }

    /// In the order declared, if it is a pair.
    #[inline]
    pub fn bodies(&self, barrier: usize) -> Option<[usize; 2]> {
        let (pair, count) = (barrier.checked_sub(self.table.surfaces.len())?, self.table.bodies.len());
        Some([pair / count % count, pair % count])
    }

    /// Its `impact` or `collide` statement, as the `Rules` kernel numbers them.
    #[inline]
    pub fn rule(&self, barrier: usize) -> usize {
        let (surfaces, count) = (self.table.surfaces.len(), self.table.bodies.len());
        barrier.checked_sub(surfaces).map_or(barrier, |pair| surfaces + pair / (count * count))
    }

    /// Whether it stands under an `if`.
    pub fn is_conditional(&self, barrier: usize) -> bool {
        match self.rule(barrier).checked_sub(self.table.surfaces.len()) {
            Some(statement) => self.table.collisions[statement].conditional,
            None => self.table.surfaces[barrier].conditional,
        }
    }

    /// Those whose rows make up its gap and its slip.
    pub fn gauges(&self, barrier: usize) -> impl Iterator<Item = &'static Gauge> + use<> {
        let table = self.table;
        let gauges = match self.bodies(barrier) {
            Some(bodies) => bodies.map(|body| &table.gauges[table.body_gauge(body)..][..3]),
            None => [&table.gauges[barrier..=barrier], table.surfaces[barrier].slip],
        };
        gauges.into_iter().flatten()
    }
}

impl System {
    pub fn barrier_name(&self, barrier: usize) -> Cow<'static, str> {
        self.barriers.source(barrier).name(self.table)
    }

    pub fn is_in_force(&self, rule: usize) -> bool {
        self.rules[3 * rule] > 0.5
    }

    pub fn applies(&self, barrier: usize) -> bool {
        self.is_in_force(self.barriers.rule(barrier))
    }

    pub fn restitution(&self, barrier: usize) -> f64 {
        self.rules[3 * self.barriers.rule(barrier) + 1]
    }
}
