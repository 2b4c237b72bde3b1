//! Sets of pairs of bodies, kept as their two sides, since a thousand bodies have half a million pairs.

use crate::system::Body;

/// Each body of one side with each of the other. Both are sorted.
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
    pub fn pairs(&self, bodies: &[Body]) -> impl Iterator<Item = [usize; 2]> {
        let [first, second] = &self.0;
        let pairs = first.iter().flat_map(move |&a| second.iter().map(move |&b| [a.min(b), a.max(b)]));
        pairs.filter(|&[a, b]| a != b && (bodies[a].inertia.is_some() || bodies[b].inertia.is_some()))
    }

    /// The pairs that both sets have, one way round and the other.
    pub fn shared(&self, other: &Self) -> [Self; 2] {
        let common = |a: &[usize], b: &[usize]| {
            let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
            short.iter().copied().filter(|body| long.binary_search(body).is_ok()).collect()
        };
        [0, 1].map(|side| Self([common(&self.0[0], &other.0[side]), common(&self.0[1], &other.0[1 - side])]))
    }

    pub fn first_shared_pair(&self, other: &Self, bodies: &[Body]) -> Option<[usize; 2]> {
        self.shared(other).iter().filter_map(|sides| sides.pairs(bodies).next()).min()
    }
}
