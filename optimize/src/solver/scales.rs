//! The sizes that steps and errors are measured by, so that the problem's units do not matter.

use super::curvature::Curvature;
use super::program::{Kind, Point, Program};
use crate::problem::Declared;

/// A start keeps this share of its size away from its bounds.
const CLEARANCE: f64 = 0.01;

/// The weight of a row's curvature in its size, which matters where its gradient vanishes.
const BEND: f64 = 0.01;

/// A variable that moves no row by this share of the row's size has been given too small a size.
const FAINT: f64 = 1e-4;

#[derive(Clone, Default)]
pub struct Scales {
    pub variables: Vec<f64>,
    /// How much each row changes as a variable moves by its size. The terms all have the size of the objective.
    pub rows: Vec<f64>,
    pub objective: f64,
}

/// The size that a variable's start and bounds suggest, if they do.
fn declared_size(variable: &Declared) -> Option<f64> {
    let &Declared { start, lower, upper, .. } = variable;
    let (start, range) = (start.clamp(lower, upper).abs(), upper - lower);
    let reach = [lower.abs(), upper.abs()].into_iter().filter(|&bound| bound > 0.0).fold(f64::INFINITY, f64::min);
    // A bound that is very far off is likely to stand for none.
    let size = match (start, reach) {
        (0.0, ..1e6) => reach,
        (0.0, _) => return None,
        _ if range.is_finite() && reach <= 1e3 * start => start.max(0.1 * reach),
        _ => start,
    };
    Some(size.min(largest_size(variable)))
}

/// The range, unless the rounding of the variable would show at that size.
pub fn largest_size(variable: &Declared) -> f64 {
    (variable.upper - variable.lower).max(1e-4 * variable.lower.abs())
}

/// The start, strictly within the bounds.
pub fn start_of(variable: &Declared) -> f64 {
    let size = declared_size(variable).unwrap_or(1.0).min(variable.upper - variable.lower);
    let clearance = |bound: f64| CLEARANCE * size.min(bound.abs().max(1.0));
    variable.start.max(variable.lower + clearance(variable.lower)).min(variable.upper - clearance(variable.upper))
}

/// A variable with no declared size has the size 1, unless a far smaller step would bring each of its rows to zero.
pub fn first_sizes(program: &Program<'_>, point: &Point) -> Vec<f64> {
    let mut reach = vec![0.0_f64; point.x.len()];
    for (row, value) in point.values.iter().enumerate().filter(|row| program.kinds[row.0] != Kind::Bound) {
        for slope in point.gradient(row).iter().filter(|slope| slope.value != 0.0) {
            reach[slope.variable] = reach[slope.variable].max((value / slope.value).abs());
        }
    }
    let guess = |reach: f64| if 1e-14 < reach && reach < 1e-3 { reach } else { 1.0 };
    program.free.iter().zip(reach).map(|(variable, reach)| declared_size(variable).unwrap_or(guess(reach))).collect()
}

impl Scales {
    pub fn new(variables: Vec<f64>, kinds: &[Kind], point: &Point, curvature: &Curvature) -> Self {
        let mut rows = vec![0.0_f64; kinds.len()];
        let objective =
            effects(&variables, kinds, point, curvature, |row, _, effect| rows[row] = rows[row].max(effect));
        let usable =
            |size: f64, value: f64| [size, value.abs()].into_iter().find(|size| size.is_normal()).unwrap_or(1.0);
        let objective = usable(objective.into_iter().fold(0.0, f64::max), point.objective);
        for (row, size) in rows.iter_mut().enumerate() {
            *size = if kinds[row] == Kind::Term {
                objective
            } else {
                // In the far tail of a function, the slope is no measure of the value.
                usable(size.max(1e-12 * point.values[row].abs()), point.values[row])
            };
        }
        Self { variables, rows, objective }
    }

    /// The sizes to check an optimum by: nearer to the variables' values, or larger for those that seem to do next to nothing.
    pub fn revised(&self, program: &Program<'_>, point: &Point, curvature: &Curvature) -> Self {
        let (kinds, mut strongest) = (&program.kinds, vec![0.0_f64; self.variables.len()]);
        let here = Self::new(self.variables.clone(), kinds, point, curvature);
        let on_objective = effects(&self.variables, kinds, point, curvature, |row, variable, effect| {
            if kinds[row] != Kind::Bound {
                strongest[variable] = strongest[variable].max(effect / here.rows[row]);
            }
        });
        let size = |(j, &size): (usize, &f64)| {
            let effect = strongest[j].max(on_objective[j] / here.objective);
            let wanted = if 0.0 < effect && effect < FAINT { size * (0.01 / effect).min(1e6) } else { 0.01 * size };
            wanted.max(point.x[j].abs()).min(largest_size(program.free[j]))
        };
        Self::new(self.variables.iter().enumerate().map(size).collect(), kinds, point, curvature)
    }
}

/// Visits how much each constraint changes as each variable moves by its size. Returns the like for the objective.
fn effects(
    sizes: &[f64],
    kinds: &[Kind],
    point: &Point,
    curvature: &Curvature,
    mut visit: impl FnMut(usize, usize, f64),
) -> Vec<f64> {
    let mut objective = vec![[0.0; 2]; sizes.len()];
    for (row, &kind) in kinds.iter().enumerate() {
        let slopes = point.gradient(row).iter().map(|slope| (0, slope.variable, slope.value * sizes[slope.variable]));
        let bends = curvature.diagonal(row).map(|(j, bend)| (1, j, BEND * bend * sizes[j] * sizes[j]));
        for (order, variable, effect) in slopes.chain(bends) {
            if kind == Kind::Term { objective[variable][order] += effect } else { visit(row, variable, effect.abs()) }
        }
    }
    objective.into_iter().map(|[slope, bend]| slope.abs().max(bend.abs())).collect()
}
