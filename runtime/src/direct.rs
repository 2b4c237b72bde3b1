//! The bodies of a model's own methods. They work on the stack, and take each switch from the state they are given.

#![allow(missing_docs, reason = "each is documented on the generated method of the same name")]

use crate::blow::Blow;
use crate::cpu::{Cpu, Portable, Task, dispatch};
use crate::kernel::{Buffer, Inputs, Kernel, evaluate};
use crate::linear::{at, dot, factor_mass, solve_mass, triangles};
use crate::linkage::Solver;
use crate::{Energy, Error, Linearization, Model};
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
        let mut variables = M::VariableBuffer::ZERO;
        let t = M::write_state(state, variables.as_mut());
        Self::at::<C>(prepared.as_ref(), t, variables)
    }

    #[inline(always)]
    fn at<C: Cpu>(prepared: &'a [f64], t: f64, mut variables: M::VariableBuffer) -> Self {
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

    fn write_linkages(&self, mass: &mut [f64], rows: &mut [f64]) {
        evaluate::<M::Mass, f64>(&self.inputs(), mass);
        evaluate::<M::Constraints, f64>(&self.inputs(), rows);
    }

    /// Lends a solver at this state. Its room is on the stack only during this call.
    #[inline(never)]
    fn with_solver<T>(&self, work: impl FnOnce(&mut Solver<'_>) -> T) -> T {
        let (mut numbers, mut sequences) = (M::LinkageBuffer::ZERO, M::SequenceBuffer::ZERO);
        let mut solver = Solver::new(M::TABLE, numbers.as_mut(), sequences.as_mut());
        solver.evaluate(&mut |_, mass, rows| self.write_linkages(mass, rows), &[]);
        work(&mut solver)
    }

    /// The variables with those that are guessed solved for, if that meets the constraints.
    fn assembled(&self) -> Option<M::VariableBuffer> {
        let (mut variables, given, moving) = (self.variables, self.variables.as_ref(), M::TABLE.moving);
        let mut model = |y: &[f64], mass: &mut [f64], rows: &mut [f64]| {
            let mut trial = self.variables;
            trial.as_mut()[..moving].copy_from_slice(y);
            Self::at::<Portable>(self.prepared, self.t, trial).write_linkages(mass, rows);
        };
        self.with_solver(|solver| solver.assemble(&mut model, given, &mut variables.as_mut()[..moving]))
            .then_some(variables)
    }

    /// Replaces a force by the acceleration that it gives, and says whether that is defined.
    fn respond(&self, x: &mut [f64]) -> bool {
        let mut mass: M::MassBuffer = self.get::<M::Mass, _>(&[], 0);
        let through_linkages = |solver: &mut Solver<'_>| {
            let is_definite = M::TABLE.linkages.iter().all(|linkage| solver.factor(linkage));
            M::TABLE.linkages.iter().filter(|_| is_definite).for_each(|linkage| _ = solver.respond(linkage, x));
            solver.mask_mass();
            mass.as_mut().copy_from_slice(solver.mass);
            is_definite
        };
        let is_definite = (M::TABLE.linkages.is_empty() || self.with_solver(through_linkages))
            && factor_mass(M::TABLE.blocks, mass.as_mut());
        solve_mass(M::TABLE.blocks, mass.as_ref(), x);
        is_definite
    }
}

#[inline(always)]
fn constants<'a>(prepared: &'a [f64], params: &'a [f64]) -> Inputs<'a, f64> {
    Inputs { t: 0.0, y: &[], held: &[], prepared, extra: params, group: 0 }
}

#[inline]
pub fn prepare<M: Model>(model: &M) -> M::PreparedBuffer {
    prepare_by::<M, M::Prepare>(model)
}

/// Enough for [`accelerations`] and [`rates`].
#[inline]
pub fn prepare_flow<M: Model>(model: &M) -> M::PreparedBuffer {
    prepare_by::<M, M::PrepareFlow>(model)
}

#[inline(always)]
fn prepare_by<M: Model, K: Kernel>(model: &M) -> M::PreparedBuffer {
    let (mut params, mut prepared) = (M::ParamBuffer::ZERO, M::PreparedBuffer::ZERO);
    M::write_params(model, params.as_mut());
    evaluate::<K, f64>(&constants(&[], params.as_ref()), prepared.as_mut());
    prepared
}

pub fn start<M: Model>(prepared: &M::PreparedBuffer) -> M::State {
    let mut variables = M::VariableBuffer::ZERO;
    evaluate::<M::Start, f64>(&constants(prepared.as_ref(), &[]), variables.as_mut());
    if !M::TABLE.guessed.is_empty() || M::TABLE.constraints.iter().any(|constraint| constraint.implied) {
        variables = Point::<M>::at::<Portable>(prepared.as_ref(), 0.0, variables).assembled().unwrap_or(variables);
    }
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

pub fn linearize<M: Model, const N: usize, const U: usize, const R: usize>(
    prepared: &M::PreparedBuffer,
    state: &M::State,
) -> Linearization<N, U> {
    let Point { t, variables, .. } = Point::<M>::new::<Portable>(prepared, state);
    Linearization::of::<M, R>(prepared, (t, &variables))
}

/// The rates, their Jacobian and the projection onto the constraints, the last two by columns.
#[cfg(feature = "alloc")]
pub fn jacobians<M: Model>(prepared: &M::PreparedBuffer, state: &M::State) -> [alloc::vec::Vec<f64>; 3] {
    let Point { t, variables, .. } = Point::<M>::new::<Portable>(prepared, state);
    crate::linearization::jacobians::<M>(prepared, (t, &variables))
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

/// `accelerations` may be empty if no output reads them or a reaction.
pub fn outputs<M: Model>(
    prepared: &M::PreparedBuffer,
    state: &M::State,
    accelerations: &[f64],
    reads_reactions: bool,
) -> M::Outputs {
    let (point, mut extra) = (Point::<M>::new::<Portable>(prepared, state), M::SpareBuffer::ZERO);
    extra.as_mut()[..accelerations.len()].copy_from_slice(accelerations);
    if reads_reactions {
        let resultants: M::SpareBuffer = point.get::<M::Resultants, _>(accelerations, 0);
        let reactions = &mut extra.as_mut()[M::TABLE.coordinates + M::TABLE.surfaces.len()..];
        point.with_solver(|solver| solver.share(resultants.as_ref(), reactions));
    }
    let out: M::SpareBuffer = point.get::<M::Observe, _>(extra.as_ref(), 0);
    M::read_outputs(out.as_ref())
}

/// Newton's and Coulomb's laws at one surface: q̇⁺ = q̇⁻ + M⁻¹Jᵀλ with φ̇⁺ = −e φ̇⁻, if φ̇⁻ < 0. M⁻¹ keeps the constraints.
pub fn impact<M: Model, const N: usize>(
    prepared: &M::PreparedBuffer,
    name: &str,
    state: &M::State,
) -> Result<M::State, Error> {
    let names = M::TABLE.surfaces.iter().map(|surface| surface.name);
    let index = names.clone().position(|known| known == name).ok_or_else(|| Error::unknown("surface", name, names))?;
    let (name, gauge) = (M::TABLE.surfaces[index].name, &M::TABLE.gauges[index]);

    let mut point = Point::<M>::new::<Portable>(prepared, state);
    let rules: M::SpareBuffer = point.get::<M::Rules, _>(&[], 0);
    let [restitution, friction] = [1, 2].map(|offset| rules.as_ref()[3 * index + offset]);
    if !(0.0..=1.0).contains(&restitution) {
        return Err(Error::restitution(name, restitution));
    }
    if !(0.0..f64::INFINITY).contains(&friction) {
        return Err(Error::surface(name, "its friction must be finite and not negative"));
    }
    let rows: M::RowBuffer = point.get::<M::Rows, _>(&[], gauge.group);

    // A surface may be written at any scale, and J M⁻¹Jᵀ squares that scale.
    let scale = gauge.row(rows.as_ref()).gradient.iter().fold(0.0, |largest, slope| slope.abs().max(largest));
    let (mut lines, mut responses, mut rates) = ([[0.0; N]; 3], [[0.0; N]; 3], [0.0; 3]);
    for (line, gauge) in [gauge].into_iter().chain(M::TABLE.surfaces[index].slip).enumerate() {
        let row = gauge.row(rows.as_ref());
        row.columns.iter().zip(row.gradient).for_each(|(&i, slope)| lines[line][i] = slope / scale);
        (responses[line], rates[line]) = (lines[line], row.rate(&point.variables.as_ref()[N..]) / scale);
        if !point.respond(&mut responses[line]) {
            return Err(Error::surface(name, "the mass matrix is singular"));
        }
    }
    let coupling = lines.each_ref().map(|line| responses.each_ref().map(|response| dot(line, response)));
    let impulses = Blow { coupling, rates, friction }.impulses(restitution);
    if !(impulses.iter().sum::<f64>() + 1.0 / coupling[0][0]).is_finite() {
        return Err(Error::surface(name, "its normal is zero or fixed by constraints, or a value is not finite"));
    }
    for (impulse, response) in impulses.iter().zip(&responses).filter(|_| rates[0] < 0.0) {
        point.variables.as_mut()[N..]
            .iter_mut()
            .zip(response)
            .for_each(|(velocity, change)| *velocity += impulse * change);
    }
    Ok(M::read_state(point.t, point.variables.as_ref()))
}

/// Whether `close` holds for the times and for each variable of two states.
pub fn states_agree<M: Model>(a: &M::State, b: &M::State, close: impl Fn(&f64, &f64) -> bool) -> bool {
    let (mut first, mut second) = (M::VariableBuffer::ZERO, M::VariableBuffer::ZERO);
    close(&M::write_state(a, first.as_mut()), &M::write_state(b, second.as_mut()))
        && first.as_ref().iter().zip(second.as_ref()).all(|(a, b)| close(a, b))
}
