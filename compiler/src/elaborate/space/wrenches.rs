//! The force and the moment that a body's weight and motion exert while no coordinate accelerates, by the recursive
//! Newton–Euler method. They equal what Lagrange's equations give for its energies, in fewer operations.

use super::bodies::SpatialBody;
use super::chain::{Chain, Link};
use super::vectors::{Matrix, Vector, add, apply, cross, scaled, skew, transposed};
use crate::graph::{Expr, Graph, ONE, Seed, TRUE, Tangent, Uses, ZERO};
use std::array::from_fn;

/// Of a frame, in its own axes.
#[derive(Clone, Copy, Default)]
struct Motion {
    spin: Vector,
    spin_rate: Vector,
    /// That of its origin, less gravity.
    acceleration: Vector,
}

impl Motion {
    /// W = [α]× + [ω]×², so that a point at r accelerates by W r more than the origin.
    fn field(&self, graph: &mut Graph) -> Matrix {
        let (spin, turning) = (self.spin, skew(self.spin_rate));
        let entry = |graph: &mut Graph, i: usize, j: usize| {
            let others = [spin[(i + 1) % 3], spin[(i + 2) % 3]];
            if i == j { -graph.dot(&others, &others) } else { graph.mul_add(spin[i], spin[j], turning[i][j]) }
        };
        from_fn(|i| from_fn(|j| entry(graph, i, j)))
    }

    /// That of the next frame, given a link and its first two rates.
    fn carried(self, graph: &mut Graph, link: [Link; 3]) -> Option<Self> {
        match link {
            [Link::Shift(shift), Link::Shift(rate), Link::Shift(second)] => {
                let (field, two) = (self.field(graph), graph.number(2.0));
                let doubled = scaled(graph, two, rate);
                let coriolis = cross(graph, self.spin, doubled);
                let start = [coriolis, second].into_iter().fold(self.acceleration, |sum, own| add(graph, sum, own));
                let row = |i: usize| (0..3).fold(start[i], |sum, j| graph.mul_add(field[i][j], shift[j], sum));
                Some(Self { acceleration: from_fn(row), ..self })
            }
            [Link::Turn(axis, _), Link::Turn([ZERO, ZERO, ZERO], rate), Link::Turn(_, second)] => {
                let back = transposed(&link[0].rotation(graph));
                let [spin, spin_rate, acceleration] =
                    [self.spin, self.spin_rate, self.acceleration].map(|vector| apply(graph, &back, vector));
                let [own, own_rate] = [rate, second].map(|size| scaled(graph, size, axis));
                let swing = cross(graph, spin, own);
                let spin_rate = [swing, own_rate].into_iter().fold(spin_rate, |sum, own| add(graph, sum, own));
                Some(Self { spin: add(graph, spin, own), spin_rate, acceleration })
            }
            _ => None,
        }
    }
}

impl SpatialBody {
    /// The wrench, as the weights of the twist's components. `coasting` is the direction of time at no acceleration.
    ///
    /// Gives nothing where the two methods could differ: for a mass that moves, or a place that flows with a state.
    pub fn wrench(&self, graph: &mut Graph, gravity: Vector, coasting: &mut Tangent) -> Option<Vec<Seed>> {
        let is_plain = self.inertia.iter().flatten().chain([&self.mass]).all(|&own| !graph.uses(own, Uses::MOVING))
            && self.frame.scalars().into_iter().all(|own| !graph.uses(own, Uses::FLOWING));
        is_plain.then_some(())?;
        let rates = self.frame.map(&mut |scalar| graph.along(coasting, scalar));
        let seconds = rates.map(&mut |rate| graph.along(coasting, rate));
        let links = self.frame.slid(graph);
        let mut motions = vec![Motion { acceleration: gravity.map(|entry| -entry), ..Motion::default() }];
        for (k, &link) in links.iter().enumerate() {
            motions.push(motions[k].carried(graph, [link, rates.links()[k], seconds.links()[k]])?);
        }

        // It is taken at the last joint if the centre of mass keeps its place from there, and else at that centre.
        let (count, centre) = match links[..] {
            [.., Link::Shift(centre)] if centre.iter().all(|&own| graph.is_fixed(own)) => (links.len() - 1, centre),
            _ => (Chain::up_to_last_shift(&links), [ZERO; 3]),
        };
        let (acceleration, field) = (motions[count].acceleration, motions[links.len()].field(graph));
        let first_moment = scaled(graph, self.mass, centre);
        let second_moment = self.second_moment(graph, centre);
        // f = m a + W h and n = h × a + ∫ r × W r dm, with h = ∫ r dm.
        let force: Vector = from_fn(|i| {
            graph.dot(&[&[self.mass], &first_moment[..]].concat(), &[&[acceleration[i]], &field[i][..]].concat())
        });
        let moment = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
            let mut half = |start: Expr, i: usize, j: usize, sign: Expr| {
                let terms = second_moment[i].into_iter().zip(field[j]).chain([(first_moment[i], acceleration[j])]);
                terms.fold(start, |sum, (a, b)| graph.mul_add(a.signed_as(sign), b, sum))
            };
            let first = half(ZERO, i, j, ONE);
            half(first, j, i, -ONE)
        });
        let [velocity, _] = super::chain::twist(graph, &links[..count], rates.links());
        let components = velocity.into_iter().zip(force).chain(motions[links.len()].spin.into_iter().zip(moment));
        Some(components.map(|(value, load)| Seed { value, weight: -load, condition: TRUE }).collect())
    }

    /// ∫ r rᵀ dm = ½ tr J − J + m c cᵀ, about the point from which the centre of mass is at c.
    fn second_moment(&self, graph: &mut Graph, centre: Vector) -> Matrix {
        let trace = graph.sum((0..3).map(|i| self.inertia[i][i]));
        let half = graph.times(0.5, trace);
        from_fn(|i| {
            from_fn(|j| {
                let own = graph.sub(if i == j { half } else { ZERO }, self.inertia[i][j]);
                let square = graph.mul(centre[i], centre[j]);
                graph.mul_add(self.mass, square, own)
            })
        })
    }
}
