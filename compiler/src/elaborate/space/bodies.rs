//! Bodies in space: their coordinates, their inertia and their kinetic energy.

use super::chain::{Chain, Link};
use super::vectors::{Matrix, Quaternion, UNTURNED, Vector, apply, cross};
use crate::diagnostics::{Place, Result};
use crate::dimension::{KILOGRAM, METRE};
use crate::elaborate::Elaborator;
use crate::elaborate::value::{Operand, Value};
use crate::graph::{Expr, Graph, ONE, TRUE, Tangent, Uses, ZERO};
use crate::layout::SPATIAL_AXES;
use std::array::from_fn;

/// The share of its trace by which a tensor may be off, as one that has been turned is by rounding.
const ROUNDING_SHARE: f64 = 1e-12;

const PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];

#[derive(Clone)]
pub struct SpatialBody {
    /// At the centre of mass.
    pub frame: Chain,
    pub mass: Expr,
    /// In the axes of the frame.
    pub inertia: Matrix,
    pub freedom: Option<Freedom>,
}

/// The variables of a free body.
#[derive(Clone, Copy)]
pub struct Freedom {
    pub position: Vector,
    pub orientation: Quaternion,
    pub velocity: Vector,
    pub orientation_rate: Quaternion,
    /// In terms of all those.
    pub twist: [Vector; 2],
    pub place: Place,
}

impl<'a> Elaborator<'a> {
    pub(in crate::elaborate) fn declare_spatial_coordinates(&mut self, index: usize, place: Place) -> Result<()> {
        let name = self.system.bodies[index].name.clone();
        let position = SPATIAL_AXES.map(|axis| self.new_coordinate(&format!("{name}.{axis}"), ZERO, place));
        let orientation = from_fn(|i| self.new_coordinate(&format!("{name}.orientation[{i}]"), UNTURNED[i], place));
        let square = self.graph.dot(&orientation, &orientation);
        let excess = self.graph.sub(square, ONE);
        self.add_constraint(vec![(format!("{name}.orientation"), excess)], true, place);

        let frame = Chain::new(self.graph, [Link::Shift(position), Link::Orientation(orientation)]);
        let rates = self.chain_rates(&frame, place)?;
        let (twist, rates) = (frame.twist(self.graph, &rates), rates.scalars());
        let (velocity, orientation_rate) = (from_fn(|i| rates[i]), from_fn(|i| rates[3 + i]));
        let freedom = Some(Freedom { position, orientation, velocity, orientation_rate, twist, place });
        self.declared.spatial_bodies.insert(index, SpatialBody { frame, mass: ZERO, inertia: [[ZERO; 3]; 3], freedom });
        Ok(())
    }

    pub(in crate::elaborate) fn describe_spatial_body(
        &mut self,
        index: usize,
        mass: Result<Expr>,
        [inertia, shape, at]: [Option<Operand<'a>>; 3],
        place: Place,
    ) -> Result<()> {
        let inertia = inertia.map_or(Ok([[ZERO; 3]; 3]), |inertia| self.tensor_option(index, &inertia));
        if let Some(shape) = shape {
            let fix = "give a body in space its contacts with `impact`, and its picture with `draw`";
            return Err(self.refuse(shape.place, format!("shapes are planar; {fix}")));
        }
        let (frame, freedom) = match at {
            Some(at) => {
                let frame = self.placement(&at)?;
                self.check_placement(&at, &frame.scalars())?;
                self.check_movable(index, &frame.scalars(), at.place)?;
                (frame, None)
            }
            None => (self.declared.spatial_bodies[&index].frame.clone(), self.declared.spatial_bodies[&index].freedom),
        };
        let (mass, inertia, rates) = (mass?, inertia?, self.chain_rates(&frame, place)?);

        // T = ½ m |v|² + ½ ωᵀJω
        let (square, [_, spin]) = (frame.squared_speed(self.graph, &rates), frame.twist(self.graph, &rates));
        let momentum = apply(self.graph, &inertia, spin);
        let turning = self.graph.dot(&spin, &momentum);
        let twice = self.graph.mul_add(mass, square, turning);
        self.add_body_energy(index, twice, place);
        self.system.bodies[index].inertia = Some([mass, ZERO]);
        self.declared.spatial_bodies.insert(index, SpatialBody { frame, mass, inertia, freedom });
        Ok(())
    }

    /// `fields` holds the gravity of each body.
    pub(in crate::elaborate) fn add_wrenches(&mut self, fields: &[Vector]) {
        let moving = self.system.positions().into_iter().zip(self.system.velocities());
        let time = (self.graph.symbol("t", Uses::TIME), ONE);
        let mut coasting = Tangent::new(Uses::POSITION | Uses::TIME, moving.chain([time]));
        for (index, &gravity) in fields.iter().enumerate() {
            let body = self.declared.spatial_bodies.get(&index).filter(|body| body.freedom.is_none());
            let wrench = body.and_then(|body| body.wrench(self.graph, gravity, &mut coasting));
            self.system.wrenches.extend(wrench.map(|wrench| (index, wrench)));
        }
    }

    /// That of a body that rides on other coordinates may be singular.
    fn tensor_option(&mut self, index: usize, operand: &Operand<'a>) -> Result<Matrix> {
        let given: Matrix = match (&operand.value, operand.value.as_vector(), operand.value.as_matrix()) {
            (Value::Number(ZERO, _), ..) => [[ZERO; 3]; 3],
            (_, Some(own), _) if own.len() == 3 => from_fn(|i| from_fn(|j| if i == j { own[i] } else { ZERO })),
            (_, _, Some(rows)) if rows.len() == 3 && rows[0].len() == 3 => from_fn(|i| from_fn(|j| rows[i][j])),
            _ => {
                let rule = "in space, `inertia` is a 3×3 matrix or the three numbers of its diagonal";
                return Err(self.refuse(operand.place, format!("{rule}, but this is {}", operand.value.describe())));
            }
        };
        self.demand(operand, KILOGRAM * METRE * METRE, "a body's inertia");
        self.forbid_solved(given.as_flattened(), operand.place)?;
        let (name, is_free) = (self.system.bodies[index].name.clone(), self.system.bodies[index].is_free);
        let trace = self.graph.sum([0, 1, 2].map(|i| given[i][i]));
        let slack = self.graph.times(ROUNDING_SHARE, trace);
        let is_symmetric = is_symmetric(self.graph, &given, slack);
        self.imply(is_symmetric, operand.place, &format!("the inertia of `{name}` must be symmetric"))?;

        let tensor: Matrix = from_fn(|i| from_fn(|j| given[i.min(j)][i.max(j)]));
        let minors = principal_minors(self.graph, tensor, if is_free { -slack } else { slack });
        let is_positive = minors.into_iter().fold(TRUE, |all, minor| {
            let holds = if is_free { self.graph.greater(minor, ZERO) } else { self.graph.at_least(minor, ZERO) };
            self.graph.and(all, holds)
        });
        let rule = if is_free { "positive definite" } else { "positive semidefinite" };
        self.imply(is_positive, operand.place, &format!("the inertia of `{name}` must be {rule}")).map(|()| tensor)
    }
}

fn is_symmetric(graph: &mut Graph, matrix: &Matrix, slack: Expr) -> Expr {
    let limit = graph.mul(slack, slack);
    PAIRS.into_iter().filter(|&(i, j)| matrix[i][j] != matrix[j][i]).fold(TRUE, |all, (i, j)| {
        let difference = graph.sub(matrix[i][j], matrix[j][i]);
        let square = graph.mul(difference, difference);
        let is_small = graph.at_least(limit, square);
        graph.and(all, is_small)
    })
}

/// Those of a symmetric matrix with `shift` added to its diagonal.
fn principal_minors(graph: &mut Graph, mut matrix: Matrix, shift: Expr) -> Vec<Expr> {
    (0..3).for_each(|i| matrix[i][i] = graph.add(matrix[i][i], shift));
    let mut minors = vec![matrix[0][0], matrix[1][1], matrix[2][2]];
    minors.extend(PAIRS.map(|(i, j)| graph.dot(&[matrix[i][i], -matrix[i][j]], &[matrix[j][j], matrix[i][j]])));
    let cofactors = cross(graph, matrix[1], matrix[2]);
    minors.push(graph.dot(&matrix[0], &cofactors));
    minors
}
