//! The bodies of a model's own methods. They work on the stack, and take each switch from the state they are given.

#![allow(missing_docs, reason = "each is documented on the generated method of the same name")]

use crate::cpu::{Cpu, Portable, Task, dispatch};
use crate::kernel::{Buffer, Inputs, Kernel, evaluate};
use crate::linear::{at, dot, factor_mass, solve_mass, triangles};
use crate::{Energy, Error, Model};
use core::array::from_fn;
use nalgebra::{SMatrix, SVector};

/// A state laid out for the kernels.
struct Point<'a, M: Model> {
    t: f64,
    variables: M::VariableBuffer,
    prepared: &'a [f64],
}

impl<'a, M: Model> Point<'a, M> {
    #[inline(always)]
    fn new<C: Cpu>(prepared: &'a M::PreparedBuffer, state: &M::State) -> Self {
        let (mut variables, prepared) = (M::VariableBuffer::ZERO, prepared.as_ref());
        let t = M::write_state(state, variables.as_mut());
        let (known, switches) = variables.as_mut().split_at_mut(M::TABLE.moving + M::TABLE.first_switch);
        let (y, held) = known.split_at(M::TABLE.moving);
        M::Switches::eval::<f64, C>(&Inputs { t, y, held, prepared, extra: &[], group: 0 }, switches);
        Self { t, variables, prepared }
    }

    #[inline(always)]
    fn inputs(&self) -> Inputs<'_, f64> {
        let (y, held) = self.variables.as_ref().split_at(M::TABLE.moving);
        Inputs { t: self.t, y, held, prepared: self.prepared, extra: &[], group: 0 }
    }

    fn get<K: Kernel, B: Buffer>(&self, extra: &[f64], group: usize) -> B {
        let mut out = B::ZERO;
        evaluate::<K, f64>(&Inputs { extra, group, ..self.inputs() }, out.as_mut());
        out
    }
}

#[inline(always)]
fn constants<'a>(prepared: &'a [f64], params: &'a [f64]) -> Inputs<'a, f64> {
    Inputs { t: 0.0, y: &[], held: &[], prepared, extra: params, group: 0 }
}

#[inline]
pub fn prepare<M: Model>(model: &M) -> M::PreparedBuffer {
    let (mut params, mut prepared) = (M::ParamBuffer::ZERO, M::PreparedBuffer::ZERO);
    M::write_params(model, params.as_mut());
    evaluate::<M::Prepare, f64>(&constants(&[], params.as_ref()), prepared.as_mut());
    prepared
}

pub fn start<M: Model>(prepared: &M::PreparedBuffer) -> M::State {
    let mut variables = M::VariableBuffer::ZERO;
    evaluate::<M::Start, f64>(&constants(prepared.as_ref(), &[]), variables.as_mut());
    M::read_state(0.0, variables.as_ref())
}

/// `N` entries of the flow from `FROM` on. All of it is inlined, so the other entries cost nothing.
struct Flow<'a, M: Model, const FROM: usize, const N: usize>(&'a M::PreparedBuffer, &'a M::State);

impl<M: Model, const FROM: usize, const N: usize> Task for Flow<'_, M, FROM, N> {
    type Output = SVector<f64, N>;

    #[inline(always)]
    fn run<C: Cpu>(self) -> Self::Output {
        let (mut flow, mut part) = (M::FlowBuffer::ZERO, [0.0; N]);
        M::Flow::eval::<f64, C>(&Point::<M>::new::<C>(self.0, self.1).inputs(), flow.as_mut());
        part.copy_from_slice(&flow.as_ref()[FROM..FROM + N]);
        SVector::from_array_storage(nalgebra::ArrayStorage([part]))
    }
}

#[inline(always)]
pub fn accelerations<M: Model, const N: usize>(prepared: &M::PreparedBuffer, state: &M::State) -> SVector<f64, N> {
    dispatch(Flow::<M, N, N>(prepared, state))
}

#[inline(always)]
pub fn rates<M: Model, const N: usize>(prepared: &M::PreparedBuffer, state: &M::State) -> SVector<f64, N> {
    dispatch(Flow::<M, 0, N>(prepared, state))
}

pub fn mass_matrix<M: Model, const N: usize>(prepared: &M::PreparedBuffer, state: &M::State) -> SMatrix<f64, N, N> {
    let packed: M::MassBuffer = Point::<M>::new::<Portable>(prepared, state).get::<M::Mass, _>(&[], 0);
    let mut matrix = SMatrix::zeros();
    for (block, range) in triangles(M::TABLE.blocks) {
        for (i, &row) in block.iter().enumerate() {
            for (j, &column) in block[..=i].iter().enumerate() {
                matrix[(row, column)] = packed.as_ref()[range.start + at(i, j)];
                matrix[(column, row)] = matrix[(row, column)];
            }
        }
    }
    matrix
}

pub fn inverse_dynamics<M: Model, const N: usize>(
    prepared: &M::PreparedBuffer,
    state: &M::State,
    accelerations: &SVector<f64, N>,
) -> SVector<f64, N> {
    Point::<M>::new::<Portable>(prepared, state).get::<M::Inverse, [f64; N]>(accelerations.as_slice(), 0).into()
}

pub fn surfaces<M: Model, const N: usize>(prepared: &M::PreparedBuffer, state: &M::State) -> SVector<f64, N> {
    let (point, mut values) = (Point::<M>::new::<Portable>(prepared, state), M::SpareBuffer::ZERO);
    for (group, members) in M::TABLE.groups.iter().enumerate() {
        if members.gauges[0] < N {
            evaluate::<M::Values, f64>(&Inputs { group, ..point.inputs() }, values.as_mut());
        }
    }
    from_fn(|i| values.as_ref()[i]).into()
}

pub fn energy<M: Model>(prepared: &M::PreparedBuffer, state: &M::State) -> Energy {
    let out: M::SpareBuffer = Point::<M>::new::<Portable>(prepared, state).get::<M::Energies, _>(&[], 0);
    Energy::from_kernel(out.as_ref())
}

/// `accelerations` may be empty if no output reads them.
pub fn outputs<M: Model>(prepared: &M::PreparedBuffer, state: &M::State, accelerations: &[f64]) -> M::Outputs {
    let mut extra = M::SpareBuffer::ZERO;
    extra.as_mut()[..accelerations.len()].copy_from_slice(accelerations);
    let out: M::SpareBuffer = Point::<M>::new::<Portable>(prepared, state).get::<M::Observe, _>(extra.as_ref(), 0);
    M::read_outputs(out.as_ref())
}

/// Newton's law along one surface: q̇⁺ = q̇⁻ − (1 + e) M⁻¹Jᵀ φ̇⁻ / (J M⁻¹Jᵀ), if φ̇⁻ < 0.
pub fn impact<M: Model, const N: usize>(
    prepared: &M::PreparedBuffer,
    name: &str,
    state: &M::State,
) -> Result<M::State, Error> {
    let names = M::TABLE.surfaces.iter().map(|surface| surface.name);
    let index = names.clone().position(|known| known == name).ok_or_else(|| Error::unknown("surface", name, names))?;
    let (name, gauge) = (M::TABLE.surfaces[index].name, &M::TABLE.gauges[index]);

    let mut point = Point::<M>::new::<Portable>(prepared, state);
    let restitution = point.get::<M::Rules, M::SpareBuffer>(&[], 0).as_ref()[2 * index + 1];
    if !(0.0..=1.0).contains(&restitution) {
        return Err(Error::restitution(name, restitution));
    }
    let mut mass: M::MassBuffer = point.get::<M::Mass, _>(&[], 0);
    if !factor_mass(M::TABLE.blocks, mass.as_mut()) {
        return Err(Error::surface(name, "the mass matrix is singular"));
    }
    let rows: M::RowBuffer = point.get::<M::Rows, _>(&[], gauge.group);
    let (row, velocities) = (gauge.row(rows.as_ref()), &mut point.variables.as_mut()[N..2 * N]);

    // A surface may be written at any scale, and J M⁻¹Jᵀ squares that scale.
    let scale = row.gradient.iter().fold(0.0, |largest, slope| slope.abs().max(largest));
    let mut normal = [0.0; N];
    for (&i, slope) in row.columns.iter().zip(row.gradient) {
        normal[i] = slope / scale;
    }
    let mut response = normal;
    solve_mass(M::TABLE.blocks, mass.as_ref(), &mut response);
    let impulse = -(1.0 + restitution) * (row.rate(velocities) / scale) / dot(&normal, &response);
    if !impulse.is_finite() {
        return Err(Error::surface(name, "its normal is zero, or a value is not finite"));
    }
    for (velocity, change) in velocities.iter_mut().zip(response) {
        *velocity += impulse.max(0.0) * change;
    }
    Ok(M::read_state(point.t, point.variables.as_ref()))
}

/// Whether `close` holds for the times and for each variable of two states.
pub fn states_agree<M: Model>(a: &M::State, b: &M::State, close: impl Fn(&f64, &f64) -> bool) -> bool {
    let (mut first, mut second) = (M::VariableBuffer::ZERO, M::VariableBuffer::ZERO);
    close(&M::write_state(a, first.as_mut()), &M::write_state(b, second.as_mut()))
        && first.as_ref().iter().zip(second.as_ref()).all(|(a, b)| close(a, b))
}
