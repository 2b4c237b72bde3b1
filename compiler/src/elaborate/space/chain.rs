//! A frame in space, kept as the shifts and turns that lead to it.
//!
//! Its twist is then carried from link to link in the links' own axes, as in the recursive Newton–Euler method, which
//! is far shorter than the derivative of a product of matrices. Frames that begin alike share that work in the graph.

use super::vectors::{
    AXES, Matrix, Quaternion, UNTURNED, Vector, add, apply, conjugate, cross, product, scaled, skew, transposed,
};
use crate::elaborate::frames::Frame;
use crate::graph::{Expr, Function, Graph, ONE, ZERO};
use std::array::from_fn;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Shift(Vector),
    /// A unit axis and an angle.
    Turn(Vector, Expr),
    /// The turn of q / |q|. Nothing depends on the length, so a step that leaves the unit sphere distorts nothing.
    Orientation(Quaternion),
}

#[derive(Clone)]
pub struct Chain(Rc<[Link]>);

impl Link {
    fn map(self, change: &mut impl FnMut(Expr) -> Expr) -> Self {
        match self {
            Self::Shift(shift) => Self::Shift(shift.map(change)),
            Self::Turn(axis, angle) => Self::Turn(axis.map(&mut *change), change(angle)),
            Self::Orientation(q) => Self::Orientation(q.map(change)),
        }
    }

    fn inverse(self) -> Self {
        match self {
            Self::Shift(shift) => Self::Shift(shift.map(|entry| -entry)),
            Self::Turn(axis, angle) => Self::Turn(axis, -angle),
            Self::Orientation(q) => Self::Orientation(conjugate(q)),
        }
    }

    /// Itself while the condition holds, and else no motion.
    fn only_while(self, graph: &mut Graph, condition: Expr) -> Self {
        match self {
            Self::Shift(shift) => Self::Shift(shift.map(|entry| graph.select(condition, entry, ZERO))),
            Self::Turn(axis, angle) => {
                let is_constant = axis.iter().all(|&entry| graph.value(entry).is_some());
                let idle = if is_constant { axis } else { AXES[2] };
                Self::Turn(from_fn(|i| graph.select(condition, axis[i], idle[i])), graph.select(condition, angle, ZERO))
            }
            Self::Orientation(q) => Self::Orientation(from_fn(|i| graph.select(condition, q[i], UNTURNED[i]))),
        }
    }

    pub(super) fn rotation(self, graph: &mut Graph) -> Matrix {
        match self {
            Self::Shift(_) => AXES,
            // R = a aᵀ + cos θ (1 − a aᵀ) + sin θ [a]×, which leaves no idle term for an axis of the frame.
            Self::Turn(axis, angle) => {
                let [sin, cos] = [Function::Sin, Function::Cos].map(|function| graph.apply(function, angle));
                from_fn(|i| {
                    from_fn(|j| {
                        let along = graph.mul(axis[i], axis[j]);
                        let across = graph.sub(AXES[i][j], along);
                        graph.dot(&[ONE, cos, sin], &[along, across, skew(axis)[i][j]])
                    })
                })
            }
            // R = 1 + 2 (w [u]× + [u]×²) / |q|², for q = [w, u].
            Self::Orientation(q @ [w, x, y, z]) => {
                let (factor, skew) = (twice_over_square(graph, q), skew([x, y, z]));
                from_fn(|i| {
                    from_fn(|j| {
                        let square = graph.dot(&skew[i], &transposed(&skew)[j]);
                        let sum = graph.mul_add(w, skew[i][j], square);
                        graph.mul_add(factor, sum, AXES[i][j])
                    })
                })
            }
        }
    }

    /// The angular velocity that it adds, in the axes after it. `rate` holds the rates of its numbers.
    fn spin(self, graph: &mut Graph, rate: Self) -> Vector {
        match (self, rate) {
            // ω = θ̇ a + sin θ ȧ − (1 − cos θ) a × ȧ
            (Self::Turn(axis, angle), Self::Turn(drift, speed)) => {
                let [sin, cos] = [Function::Sin, Function::Cos].map(|function| graph.apply(function, angle));
                let (sweep, versine) = (cross(graph, axis, drift), graph.sub(ONE, cos));
                from_fn(|i| graph.dot(&[speed, sin, -versine], &[axis[i], drift[i], sweep[i]]))
            }
            // [·, ω] = 2 q* q̇ / |q|²
            (Self::Orientation(q), Self::Orientation(rate)) => {
                let ([_, half @ ..], factor) = (product(graph, conjugate(q), rate), twice_over_square(graph, q));
                scaled(graph, factor, half)
            }
            _ => [ZERO; 3],
        }
    }
}

fn twice_over_square(graph: &mut Graph, q: Quaternion) -> Expr {
    let (two, square) = (graph.number(2.0), graph.dot(&q, &q));
    graph.div(two, square)
}

/// The rotation `outer`, and then that of the link.
fn turned(graph: &mut Graph, outer: Matrix, link: Link) -> Matrix {
    let columns = transposed(&link.rotation(graph));
    outer.map(|row| apply(graph, &columns, row))
}

impl Chain {
    /// Neighbours that commute are joined.
    pub fn new(graph: &mut Graph, links: impl IntoIterator<Item = Link>) -> Self {
        let mut chain: Vec<Link> = Vec::new();
        for link in links {
            match (chain.last_mut(), link) {
                (Some(Link::Shift(sum)), Link::Shift(shift)) => *sum = add(graph, *sum, shift),
                (Some(Link::Turn(known, sum)), Link::Turn(axis, angle)) if *known == axis => {
                    *sum = graph.add(*sum, angle)
                }
                _ => chain.push(link),
            }
            chain.pop_if(|last| matches!(last, Link::Shift([ZERO, ZERO, ZERO]) | Link::Turn(_, ZERO)));
        }
        Self(chain.into())
    }

    pub fn at(point: Vector) -> Self {
        Self([Link::Shift(point)].into())
    }

    /// A planar frame lies in the plane z = 0, and turns about z.
    pub fn lifted(graph: &mut Graph, Frame { position: [x, y], angle }: Frame) -> Self {
        Self::new(graph, [Link::Shift([x, y, ZERO]), Link::Turn(AXES[2], angle)])
    }

    pub fn length(&self) -> usize {
        self.0.len()
    }

    pub fn links(&self) -> &[Link] {
        &self.0
    }

    /// Links to the same frame, with the same rates. A turn about an axis of the frame lets a steady shift along that axis
    /// pass, and join the next one: each twist then takes fewer products.
    pub fn slid(&self, graph: &mut Graph) -> Vec<Link> {
        let mut links = self.0.to_vec();
        for first in 0..links.len() {
            if let [Link::Shift(before), Link::Turn(axis, _), Link::Shift(after), ..] = &mut links[first..]
                && let Some(k) = AXES.iter().position(|own| *own == axis.map(Expr::plain))
                && graph.is_fixed(before[k])
            {
                after[k] = graph.add(after[k], std::mem::take(&mut before[k]));
            }
        }
        links
    }

    /// How many links decide where the origin is.
    pub fn up_to_last_shift(links: &[Link]) -> usize {
        links.iter().rposition(|link| matches!(link, Link::Shift(_))).map_or(0, |last| last + 1)
    }

    pub fn scalars(&self) -> Vec<Expr> {
        let mut scalars = Vec::new();
        self.map(&mut |scalar| {
            scalars.push(scalar);
            scalar
        });
        scalars
    }

    /// The same links, with each of the [`scalars`](Self::scalars) changed in turn.
    pub fn map(&self, change: &mut impl FnMut(Expr) -> Expr) -> Self {
        Self(self.0.iter().map(|link| link.map(change)).collect())
    }

    pub fn compose(&self, graph: &mut Graph, inner: &Self) -> Self {
        Self::new(graph, self.0.iter().chain(inner.0.iter()).copied())
    }

    pub fn inverse(&self) -> Self {
        Self(self.0.iter().rev().map(|link| link.inverse()).collect())
    }

    /// Where the two differ, the links of both follow each other, and those not chosen stand idle.
    pub fn select(graph: &mut Graph, condition: Expr, yes: &Self, no: &Self) -> Self {
        let head = yes.0.iter().zip(no.0.iter()).take_while(|(a, b)| a == b).count();
        let tail = yes.0[head..].iter().rev().zip(no.0[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let mut links = yes.0[..head].to_vec();
        for (branch, condition) in [(yes, condition), (no, graph.not(condition))] {
            links.extend(branch.0[head..branch.length() - tail].iter().map(|link| link.only_while(graph, condition)));
        }
        links.extend(&yes.0[yes.length() - tail..]);
        Self::new(graph, links)
    }

    /// The position and the rotation.
    pub fn pose(&self, graph: &mut Graph) -> (Vector, Matrix) {
        self.0.iter().fold(([ZERO; 3], AXES), |(position, rotation), &link| match link {
            Link::Shift(shift) => {
                let shift = apply(graph, &rotation, shift);
                (add(graph, position, shift), rotation)
            }
            _ => (position, turned(graph, rotation, link)),
        })
    }

    /// Where a point of the frame is.
    pub fn place(&self, graph: &mut Graph, point: Vector) -> Vector {
        let (position, rotation) = self.pose(graph);
        let arm = apply(graph, &rotation, point);
        add(graph, position, arm)
    }

    pub fn orientation(&self, graph: &mut Graph) -> Quaternion {
        self.0.iter().fold(UNTURNED, |outer, &link| match link {
            Link::Shift(_) => outer,
            Link::Turn(axis, angle) => {
                let half = graph.times(0.5, angle);
                let [sin, cos] = [Function::Sin, Function::Cos].map(|function| graph.apply(function, half));
                let [x, y, z] = scaled(graph, sin, axis);
                product(graph, outer, [cos, x, y, z])
            }
            Link::Orientation(q) => product(graph, outer, q),
        })
    }

    /// [v, ω] in its own axes. `rates` holds the rate of each of its scalars.
    pub fn twist(&self, graph: &mut Graph, rates: &Self) -> [Vector; 2] {
        let links = self.slid(graph);
        twist(graph, &links, &rates.0)
    }

    /// The square of its origin's speed, which the turns after the last shift do not change.
    pub fn squared_speed(&self, graph: &mut Graph, rates: &Self) -> Expr {
        let links = self.slid(graph);
        let [velocity, _] = twist(graph, &links[..Self::up_to_last_shift(&links)], &rates.0);
        graph.dot(&velocity, &velocity)
    }

    /// ω in the world's axes. Each link's share is taken in the axes before it, so a wheel's own angle stays out.
    pub fn world_spin(&self, graph: &mut Graph, rates: &Self) -> Vector {
        let (mut spin, mut rotation) = ([ZERO; 3], AXES);
        for (&link, &rate) in self.0.iter().zip(rates.0.iter()) {
            let own = link.inverse().spin(graph, rate.inverse()).map(|entry| -entry);
            let own = apply(graph, &rotation, own);
            (spin, rotation) = (add(graph, spin, own), turned(graph, rotation, link));
        }
        spin
    }
}

pub(super) fn twist(graph: &mut Graph, links: &[Link], rates: &[Link]) -> [Vector; 2] {
    links.iter().zip(rates).fold([[ZERO; 3]; 2], |[velocity, spin], (&link, &rate)| {
        if let (Link::Shift(shift), Link::Shift(rate)) = (link, rate) {
            let swing = cross(graph, spin, shift);
            let carried = add(graph, velocity, swing);
            return [add(graph, carried, rate), spin];
        }
        let (back, own) = (transposed(&link.rotation(graph)), link.spin(graph, rate));
        let [velocity, carried] = [velocity, spin].map(|vector| apply(graph, &back, vector));
        [velocity, add(graph, carried, own)]
    })
}
