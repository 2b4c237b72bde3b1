//! Sets of pairs of bodies, kept as their two sides, since a thousand bodies have half a million pairs.

use crate::system::Body;
use rustc_hash::FxHashMap;

/// Each body of one side with each of the other. Both are sorted.
#[derive(Clone)]
pub struct Sides([Vec<usize>; 2]);

impl Sides {
    pub fn of(first: &[usize], second: &[usize]) -> Self {
        Self([first, second].map(|side| {
            let mut side = side.to_vec();
            side.sort_unstable();
            side.dedup();
            side
        }))
    }

    /// The pairs that can meet, each with its earlier body first. One may come twice.
    pub fn pairs(self, bodies: &[Body]) -> impl Iterator<Item = [usize; 2]> {
        let [first, second] = self.0;
        let moves = |body: usize| bodies[body].inertia.is_some();
        let moving: Vec<usize> = second.iter().copied().filter(|&body| moves(body)).collect();
        first.into_iter().flat_map(move |a| {
            let others = if moves(a) { second.clone() } else { moving.clone() };
            others.into_iter().filter(move |&b| b != a).map(move |b| [a.min(b), a.max(b)])
        })
    }

    fn most_pairs(&self) -> usize {
        self.0[0].len() * self.0[1].len()
    }

    /// The pairs that both sets have, one way round and the other.
    fn shared(&self, other: &Self) -> [Self; 2] {
        let common = |a: &[usize], b: &[usize]| {
            let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
            short.iter().copied().filter(|body| long.binary_search(body).is_ok()).collect()
        };
        [0, 1].map(|side| Self([common(&self.0[0], &other.0[side]), common(&self.0[1], &other.0[1 - side])]))
    }
}

/// A collision with up to this many pairs is found by them.
const MOST_INDEXED: usize = 16;

/// The sides of each of the system's collisions. A loop may give each pair a statement of its own, so they are indexed.
#[derive(Default)]
pub struct Colliding {
    all: Vec<Sides>,
    by_pair: FxHashMap<[usize; 2], Vec<usize>>,
    unindexed: Vec<usize>,
}

impl Colliding {
    pub fn push(&mut self, sides: Sides, bodies: &[Body]) {
        if sides.most_pairs() <= MOST_INDEXED {
            sides.clone().pairs(bodies).for_each(|pair| self.by_pair.entry(pair).or_default().push(self.all.len()));
        } else {
            self.unindexed.push(self.all.len());
        }
        self.all.push(sides);
    }

    /// What `sides` has in common with each collision that may share a pair with it, and that one's index.
    pub fn shared(&self, sides: &Sides, bodies: &[Body]) -> Vec<(usize, Sides)> {
        let mut suspects: Vec<usize> = if sides.most_pairs() < self.all.len() {
            let indexed = sides.clone().pairs(bodies).filter_map(|pair| self.by_pair.get(&pair));
            indexed.flatten().chain(&self.unindexed).copied().collect()
        } else {
            (0..self.all.len()).collect()
        };
        suspects.sort_unstable();
        suspects.dedup();
        suspects.into_iter().flat_map(|index| sides.shared(&self.all[index]).map(|own| (index, own))).collect()
    }
}
