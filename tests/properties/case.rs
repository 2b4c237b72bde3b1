//! The numbers of one run, by name and with their dimensions, so that they serve any spelling of a model in any units.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use routh::__private::direct;
use routh::{Model, Simulation};
use std::ops::Range;

/// The powers of mass, length and time.
pub type Dimension = [i32; 3];

pub const PURE: Dimension = [0, 0, 0];
pub const MASS: Dimension = [1, 0, 0];
pub const LENGTH: Dimension = [0, 1, 0];
pub const TIME: Dimension = [0, 0, 1];
pub const RATE: Dimension = [0, 0, -1];
pub const SPEED: Dimension = [0, 1, -1];
pub const ACCELERATION: Dimension = [0, 1, -2];
pub const FORCE: Dimension = [1, 1, -2];
pub const STIFFNESS: Dimension = [1, 0, -2];
pub const DAMPING: Dimension = [1, 0, -1];
pub const INERTIA: Dimension = [1, 2, 0];
pub const ENERGY: Dimension = [1, 2, -2];

/// The source of a property's own choices, which are apart from those of the case.
pub fn dice(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(!seed)
}

/// All its numbers are of the order of one, and only the model sees them in `units`.
#[derive(Clone)]
pub struct Case {
    /// Params and start values. The later of two with one name counts.
    pub values: Vec<(String, f64, Dimension)>,
    /// The rows of an input.
    pub table: Option<(&'static str, Vec<[f64; 2]>, Dimension)>,
    /// The dimension of each variable and output that is compared, by its name without prefix or index.
    pub watched: &'static [(&'static str, Dimension)],
    pub duration: f64,
    /// The time of the start. A model that reads the time has it as a param of this name.
    pub epoch: f64,
    /// What the model takes for one unit of mass, of length and of time.
    pub units: [f64; 3],
    pub tolerance: f64,
    pub seed: u64,
    random: ChaCha8Rng,
    nudges: ChaCha8Rng,
    nudge: f64,
}

impl Case {
    /// One with nothing drawn yet. Each draw will be moved by up to `nudge`, in a direction that depends on that.
    pub fn new(seed: u64, nudge: f64, watched: &'static [(&'static str, Dimension)]) -> Self {
        let [random, nudges] = [seed, seed ^ nudge.to_bits()].map(ChaCha8Rng::seed_from_u64);
        let (values, units) = (Vec::new(), [1.0; 3]);
        Self {
            values,
            table: None,
            watched,
            duration: 3.0,
            epoch: 0.0,
            units,
            tolerance: 1e-10,
            seed,
            random,
            nudges,
            nudge,
        }
    }

    pub fn number(&mut self, range: Range<f64>) -> f64 {
        self.random.random_range(range) * (1.0 + self.nudge * self.nudges.random_range(-1.0..1.0))
    }

    pub fn one_of<const N: usize>(&mut self, values: [f64; N]) -> f64 {
        values[self.random.random_range(0..N)]
    }

    pub fn set(&mut self, name: &str, value: f64, dimension: Dimension) {
        self.values.push((name.into(), value, dimension));
    }

    /// Draws each of the names, which spaces part.
    pub fn draw(&mut self, names: &str, range: Range<f64>, dimension: Dimension) {
        for name in names.split(' ') {
            let value = self.number(range.clone());
            self.set(name, value, dimension);
        }
    }

    /// Draws from the range half of the time, and else takes one of the values at which something special happens.
    pub fn draw_or<const N: usize>(&mut self, name: &str, range: Range<f64>, special: [f64; N], dimension: Dimension) {
        let choices = [self.number(range), self.one_of(special)];
        let value = self.one_of(choices);
        self.set(name, value, dimension);
    }

    pub fn unit(&self, dimension: Dimension) -> f64 {
        self.units.iter().zip(dimension).map(|(unit, power)| unit.powi(power)).product()
    }

    /// The model's time at so long after the start.
    pub fn time(&self, elapsed: f64) -> f64 {
        (self.epoch + elapsed) * self.unit(TIME)
    }

    /// That of a variable or an output, if it is watched.
    pub fn dimension(&self, name: &str) -> Option<Dimension> {
        if let Some(inner) = name.strip_prefix("der(").and_then(|rest| rest.strip_suffix(')')) {
            return self.dimension(inner).map(|[mass, length, time]| [mass, length, time - 1]);
        }
        let stem = name.rsplit('.').next()?.split('[').next()?;
        self.watched.iter().find(|watched| watched.0 == stem).map(|watched| watched.1)
    }

    pub fn simulation<M: Model>(&self) -> Simulation<M> {
        let table = M::TABLE;
        let (mut params, mut variables) = (vec![0.0; table.params.len()], vec![0.0; table.variables.len()]);
        M::write_params(&M::default(), &mut params);
        self.fill(table.params, &mut params);
        let model = M::read_params(&params);
        M::write_state(&direct::start::<M>(&direct::prepare(&model)), &mut variables);
        self.fill(table.variables, &mut variables);
        for (name, ..) in &self.values {
            let is_known = table.params.iter().chain(table.variables).any(|slot| slot.name == name);
            assert!(is_known, "`{}` has no `{name}`", table.name);
        }
        let simulation = Simulation::new(&model).start(M::read_state(self.time(0.0), &variables));
        self.table.iter().fold(
            simulation.tolerance(self.tolerance).seed(self.seed),
            |simulation, (name, rows, dimension)| {
                simulation
                    .input_table(*name, rows.iter().map(|&[t, value]| [self.time(t), value * self.unit(*dimension)]))
            },
        )
    }

    fn fill(&self, slots: &[routh::__private::Slot], numbers: &mut [f64]) {
        for (slot, number) in slots.iter().zip(numbers) {
            match self.values.iter().rfind(|value| value.0 == slot.name) {
                Some(&(_, value, dimension)) => *number = value * self.unit(dimension),
                None if slot.name == "epoch" => *number = self.time(0.0),
                None => {}
            }
        }
    }
}
