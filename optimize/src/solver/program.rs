//! A problem as the solver sees it: rows of values and sparse gradients, over the variables that are not fixed.

use crate::problem::Declared;
use crate::tape::{self, Recording, Slope};
use crate::{Error, Number, Problem, Trial};

pub type Statement<'a> = dyn FnMut(&mut Trial) -> Result<(), Box<dyn std::error::Error>> + 'a;

/// Newton's matrix is dense, and has a row for each variable and each equality. At this size one step takes some seconds.
pub const LARGEST_MATRIX: usize = 4000;

/// Each row has a dense matrix of second derivatives. This many take 400 MB.
const MOST_SECOND_DERIVATIVES: usize = 50_000_000;

/// A bound such as `f64::MAX` stands for none, and its barrier would overflow.
pub const NO_BOUND: f64 = 1e100;

/// What a row r stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A term of the objective.
    Term,
    /// r = 0.
    Equality,
    /// r ≥ 0.
    Inequality,
    /// r ≥ 0, where r is the distance of a variable from a bound. These come after the rows that were stated.
    Bound,
}

impl Kind {
    pub fn has_slack(self) -> bool {
        matches!(self, Self::Inequality | Self::Bound)
    }

    /// The part of a row's value that misses its constraint.
    pub fn miss(self, value: f64) -> f64 {
        match self {
            Self::Term | Self::Bound => 0.0,
            Self::Equality => value,
            Self::Inequality => value.min(0.0),
        }
    }
}

/// The rows at one point.
#[derive(Clone, Default)]
pub struct Point {
    pub x: Vec<f64>,
    pub values: Vec<f64>,
    pub objective: f64,
    slopes: Vec<Slope>,
    /// Where each row's slopes end.
    ends: Vec<usize>,
}

impl Point {
    pub fn push_row(&mut self, value: f64, write_gradient: impl FnOnce(&mut Vec<Slope>)) {
        write_gradient(&mut self.slopes);
        self.values.push(value);
        self.ends.push(self.slopes.len());
    }

    pub fn gradient(&self, row: usize) -> &[Slope] {
        &self.slopes[if row == 0 { 0 } else { self.ends[row - 1] }..self.ends[row]]
    }

    /// A row's rate along a step.
    pub fn rate(&self, row: usize, step: &[f64]) -> f64 {
        self.gradient(row).iter().map(|slope| slope.value * step[slope.variable]).sum()
    }

    /// The gradient of a weighted sum of the rows.
    pub fn combined_gradient(&self, weight: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut sum = vec![0.0; self.x.len()];
        for row in 0..self.values.len() {
            let weight = weight(row);
            self.gradient(row).iter().for_each(|slope| sum[slope.variable] += weight * slope.value);
        }
        sum
    }
}

pub struct Program<'a> {
    declared: &'a [Declared],
    /// The variables that are not fixed.
    pub free: Vec<&'a Declared>,
    pub kinds: Vec<Kind>,
    statement: &'a mut Statement<'a>,
    /// The numbers of rows and of slopes, once a trial has given them.
    shape: Option<[usize; 2]>,
    /// Why the latest trial to fail did.
    pub failure: Option<String>,
}

/// Whether there is room for a point strictly within the bounds.
fn is_free(variable: &Declared) -> bool {
    variable.lower.next_up() < variable.upper
}

impl<'a> Program<'a> {
    pub fn new(problem: &'a Problem, statement: &'a mut Statement<'a>) -> Self {
        let free = problem.variables.iter().filter(|variable| is_free(variable)).collect();
        Self { declared: &problem.variables, free, kinds: Vec::new(), statement, shape: None, failure: None }
    }

    /// Refuses a problem whose matrices would fill the memory, given its first point.
    pub fn check_size(&self, point: &Point) -> Result<(), Error> {
        let (variables, equalities) =
            (self.free.len(), self.kinds.iter().filter(|&&kind| kind == Kind::Equality).count());
        if variables + equalities > LARGEST_MATRIX {
            return Err(Error::new(format!(
                "the problem has {variables} variables and {equalities} equalities, but the solver takes at most \
                 {LARGEST_MATRIX} together"
            )));
        }
        let curved = |row: usize| point.gradient(row).iter().filter(|slope| slope.is_curved).count();
        let count = (0..self.kinds.len()).fold(0, |count: usize, row| count.saturating_add(curved(row).pow(2)));
        if count > MOST_SECOND_DERIVATIVES {
            return Err(Error::new(format!(
                "the problem has {count} second derivatives, but the solver takes at most {MOST_SECOND_DERIVATIVES}; \
                 let each term and constraint read fewer variables"
            )));
        }
        Ok(())
    }

    /// The values of all the variables, the fixed ones among them.
    pub fn all_variables(&self, x: &[f64]) -> Vec<f64> {
        let mut free = x.iter().copied();
        let value = |variable: &Declared| is_free(variable).then(|| free.next()).flatten().unwrap_or(variable.lower);
        self.declared.iter().map(value).collect()
    }

    /// The rows at `x`, or `None` if the trial fails there.
    pub fn evaluate(&mut self, mut x: Vec<f64>) -> Result<Option<Point>, Error> {
        if !x.iter().all(|x| x.is_finite()) {
            return Ok(None);
        }
        // Steps stop short of the bounds, so this undoes only rounding.
        for (x, variable) in x.iter_mut().zip(&self.free) {
            *x = x.clamp(variable.lower.next_up(), variable.upper.next_down());
        }
        let _recording = Recording::begin(x.len());
        let mut trial = self.trial(x);
        if let Err(failure) = (self.statement)(&mut trial) {
            self.failure = Some(failure.to_string());
            return Ok(None);
        }
        let Trial { mut kinds, mut point, .. } = trial;
        if let Some(flaw) = self.flaw(&kinds, &point) {
            self.failure = Some(flaw);
            return Ok(None);
        }
        self.add_bounds(&mut point);
        kinds.resize(point.values.len(), Kind::Bound);
        if self.shape.is_some() && kinds != self.kinds {
            let (first, later) = (census(&self.kinds), census(&kinds));
            let later = if first == later { "the same in another order".into() } else { later };
            return Err(Error::new(format!(
                "every trial must make the same statements, but the first had {first}, and a later one {later}"
            )));
        }
        let terms = kinds.iter().zip(&point.values).filter(|row| *row.0 == Kind::Term);
        point.objective = terms.fold(0.0, |sum, row| sum + row.1);
        (self.kinds, self.shape) = (kinds, Some([point.values.len(), point.slopes.len()]));
        Ok(Some(point))
    }

    fn trial(&self, x: Vec<f64>) -> Trial {
        let mut free = x.iter().enumerate().map(|(index, &value)| Number::new(value, tape::variable(index)));
        let number =
            |variable: &Declared| is_free(variable).then(|| free.next()).flatten().unwrap_or(variable.lower.into());
        let (variables, [rows, slopes]) = (self.declared.iter().map(number).collect(), self.shape.unwrap_or_default());
        let (values, ends, slopes) = (Vec::with_capacity(rows), Vec::with_capacity(rows), Vec::with_capacity(slopes));
        Trial { variables, kinds: Vec::with_capacity(rows), point: Point { x, values, objective: 0.0, slopes, ends } }
    }

    fn add_bounds(&self, point: &mut Point) {
        for (variable, declared) in self.free.iter().enumerate() {
            for (bound, value) in [(declared.lower, 1.0), (declared.upper, -1.0)] {
                if bound.abs() < NO_BOUND {
                    let slope = Slope { variable, value, is_curved: false };
                    point.push_row(value * (point.x[variable] - bound), |gradient| gradient.push(slope));
                }
            }
        }
    }

    /// Names the first value or derivative that is not finite.
    fn flaw(&self, kinds: &[Kind], point: &Point) -> Option<String> {
        let name = |row: usize| {
            let is_term = |kind: &Kind| *kind == Kind::Term;
            let count = kinds[..=row].iter().filter(|kind| is_term(kind) == is_term(&kinds[row])).count();
            if is_term(&kinds[row]) { format!("term {count} of the objective") } else { format!("constraint {count}") }
        };
        point.values.iter().enumerate().find_map(|(row, value)| {
            if !value.is_finite() {
                return Some(format!("{} is {value}", name(row)));
            }
            let slope = point.gradient(row).iter().find(|slope| !slope.value.is_finite())?;
            Some(format!("the derivative of {} by `{}` is {}", name(row), self.free[slope.variable].name, slope.value))
        })
    }
}

fn census(kinds: &[Kind]) -> String {
    let [terms, equalities, inequalities] =
        [Kind::Term, Kind::Equality, Kind::Inequality].map(|kind| kinds.iter().filter(|other| **other == kind).count());
    format!("{terms} of `minimize`, {equalities} of `equal` and {inequalities} of `at_least` or `at_most`")
}
