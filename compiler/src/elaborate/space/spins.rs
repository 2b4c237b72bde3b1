//! Sets the motion of a free body by its spin or its twist, which stand for the rates of its coordinates.

use super::bodies::Freedom;
use super::vectors::{Quaternion, Vector, apply, normalized, product};
use crate::elaborate::Elaborator;
use crate::graph::{Expr, Graph, ZERO};
use rustc_hash::FxHashMap;

/// q̇ = ½ q [0, ω]
fn orientation_rate(graph: &mut Graph, orientation: Quaternion, [x, y, z]: Vector) -> Quaternion {
    product(graph, orientation, [ZERO, x, y, z]).map(|entry| graph.times(0.5, entry))
}

impl<'a> Elaborator<'a> {
    fn freedoms(&self) -> Vec<(usize, Freedom)> {
        self.declared.spatial_bodies.iter().filter_map(|(&index, body)| Some((index, body.freedom?))).collect()
    }

    /// Whether it is a component of a free body's twist.
    pub(in crate::elaborate) fn is_free_twist(&self, scalar: Expr) -> bool {
        let mut freedoms = self.declared.spatial_bodies.values().filter_map(|body| body.freedom.as_ref());
        freedoms.any(|own| own.twist.as_flattened().contains(&scalar))
    }

    /// Whether it is a component of a free body's position, velocity or twist.
    pub(in crate::elaborate) fn is_of_free_body(&self, scalar: Expr) -> bool {
        let mut freedoms = self.declared.spatial_bodies.values().filter_map(|body| body.freedom.as_ref());
        freedoms.any(|own| own.position.contains(&scalar) || own.velocity.contains(&scalar))
            || self.is_free_twist(scalar)
    }

    /// Whether they hold only a part of a free body's spin or velocity, which stands for no set of variables.
    pub(in crate::elaborate) fn splits_twist(&self, scalars: &[Expr]) -> bool {
        let mut halves = self.freedoms().into_iter().flat_map(|(_, own)| own.twist);
        halves.any(|half| matches!(half.iter().filter(|own| scalars.contains(own)).count(), 1 | 2))
    }

    /// The same assignments, with those to twists turned into ones to velocities. If `keeps_spins`, a whole new
    /// orientation is normalized, and takes the spin along.
    pub(in crate::elaborate) fn in_variables(
        &mut self,
        mut assignments: Vec<(Expr, Expr)>,
        keeps_spins: bool,
    ) -> Vec<(Expr, Expr)> {
        for (index, own) in self.freedoms() {
            let given = |old: Expr| assignments.iter().rfind(|pair| pair.0 == old).map(|pair| pair.1);
            let [slides, spins] = own.twist.map(|half| half.iter().any(|&old| given(old).is_some()));
            let turns = keeps_spins && own.orientation.iter().all(|&old| given(old).is_some());
            let has_rates = own.orientation_rate.iter().any(|&old| given(old).is_some());
            let [velocity, spin] = own.twist.map(|half| half.map(|old| given(old).unwrap_or(old)));
            let mut orientation = own.orientation;
            if turns {
                orientation = normalized(self.graph, orientation.map(|old| given(old).unwrap_or(old)));
                assignments.extend(own.orientation.into_iter().zip(orientation));
            }
            assignments.retain(|pair| !own.twist.as_flattened().contains(&pair.0));
            if slides {
                let (_, rotation) = self.declared.spatial_bodies[&index].frame.pose(self.graph);
                assignments.extend(own.velocity.into_iter().zip(apply(self.graph, &rotation, velocity)));
            }
            if spins || (turns && !has_rates) {
                assignments.extend(own.orientation_rate.into_iter().zip(orientation_rate(
                    self.graph,
                    orientation,
                    spin,
                )));
            }
        }
        assignments
    }

    /// Normalizes the start value of each orientation.
    pub(in crate::elaborate) fn normalize_starts(&mut self, starts: &mut FxHashMap<Expr, Expr>) {
        for (index, own) in self.freedoms() {
            let orientation = own.orientation.map(|symbol| starts[&symbol]);
            let square = self.graph.dot(&orientation, &orientation);
            let complaint = format!("the orientation of `{}` must not be zero", self.system.bodies[index].name);
            if self.require_positive(square, own.place, &complaint).is_ok() {
                starts.extend(own.orientation.into_iter().zip(normalized(self.graph, orientation)));
            }
        }
    }
}
