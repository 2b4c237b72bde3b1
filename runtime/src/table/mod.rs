//! The constant description of a model: its sizes, names and structure.

mod constraints;
mod expansion;
mod figures;
mod handlers;

pub use {constraints::*, expansion::*, figures::*, handlers::*};

/// Everything about a model that is not a number to compute.
#[derive(Debug)]
pub struct Table {
    /// The name of the model's struct.
    pub name: &'static str,
    /// That name as a command line spells it.
    pub kebab_name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// The params, element by element.
    pub params: &'static [Slot],
    /// Coordinates, velocities, flowing states, then the other states and the inputs.
    pub variables: &'static [Slot],
    /// The number of coordinates.
    pub coordinates: usize,
    /// The number of variables that move.
    pub moving: usize,
    /// The inputs, element by element.
    pub inputs: &'static [Input],
    /// Where the switches start among the held values. Before them come the variables that do not move, and the ramps.
    pub first_switch: usize,
    /// What depends on each variable that does not move.
    pub influences: &'static [Influence],
    /// The number of prepared values.
    pub prepared: usize,
    /// The outputs, element by element.
    pub outputs: &'static [Slot],
    /// The conditions on params and the start.
    pub requirements: &'static [Requirement],
    /// The statements that the `Terms` kernel probes.
    pub terms: &'static [&'static str],
    /// The first of them that has the length of a velocity with several components.
    pub round_friction: Option<&'static str>,
    /// The powers that follow the rates in the flow.
    pub powers: &'static [Power],
    /// The flow's Taylor series, unless it is too large to have one.
    pub expansion: Option<Expansion>,
    /// The labels of kinetic and potential terms.
    pub stores: &'static [&'static str],
    /// The coordinates of each diagonal block of the mass matrix.
    pub blocks: &'static [&'static [usize]],
    /// Whether the mass matrix changes only at events.
    pub steady_mass: bool,
    /// Whether the coefficients of friction do so too.
    pub steady_friction: bool,
    /// Whether the flow has a step function of what does not move, which is no switch.
    pub has_still_kinks: bool,
    /// The constraints, element by element.
    pub constraints: &'static [Constraint],
    /// The sets of them that act on each other.
    pub linkages: &'static [Linkage],
    /// For each unknown, its turn in its linkage. It is empty if there are no constraints.
    pub turns: &'static [usize],
    /// The variables that are solved for at the start, in order.
    pub guessed: &'static [usize],
    /// What the linkages are solved in.
    pub room: Room,
    /// The declared impact surfaces. They are the first gauges.
    pub surfaces: &'static [Surface],
    /// The switches. Their arguments are the next gauges.
    pub switches: &'static [Switch],
    /// The shaped bodies and obstacles that collide. Their x, y and angle are the last gauges.
    pub bodies: &'static [Body],
    /// The `collide` statements.
    pub collisions: &'static [Collision],
    /// The functions of the state that the runtime follows.
    pub gauges: &'static [Gauge],
    /// Sets of gauges that share work, and so are evaluated together.
    pub groups: &'static [Group],
    /// The length of all gauges' rows together.
    pub rows: usize,
    /// The `when`, `on` and `every` statements, in the order written.
    pub handlers: &'static [Handler],
    /// The comparisons that they read.
    pub comparisons: &'static [Comparison],
    /// The shaped bodies and obstacles, then the `draw` statements.
    pub figures: &'static [Figure],
    /// Whether an output or a figure reads an acceleration or a reaction.
    pub shows_loads: bool,
}

impl Table {
    /// The length of the flow: the rates, then the powers.
    pub const fn flow_length(&self) -> usize {
        self.moving + self.powers.len()
    }

    /// The first paragraph of the doc comment, on one line.
    #[cfg(feature = "alloc")]
    pub fn summary(&self) -> alloc::string::String {
        self.doc.lines().take_while(|line| !line.is_empty()).collect::<alloc::vec::Vec<_>>().join(" ")
    }

    /// The columns of a table of samples, after the time: the variables and then the outputs.
    pub fn columns(&self) -> impl Iterator<Item = &'static Slot> + Clone + use<> {
        self.variables.iter().chain(self.outputs)
    }

    /// The input that the model spells so.
    pub fn input_named(&self, name: &str) -> Option<&'static Input> {
        self.inputs.iter().find(|input| self.variables[input.variable].name == name)
    }

    /// Whether a variable is an input.
    pub fn is_input(&self, variable: usize) -> bool {
        self.inputs.iter().any(|input| input.variable == variable)
    }

    /// The `every` statements.
    pub fn clocked(&self) -> impl Iterator<Item = &'static Handler> + use<> {
        self.handlers.iter().filter(|handler| handler.is_clocked())
    }

    /// Their number.
    pub const fn clocks(&self) -> usize {
        let (mut count, mut index) = (0, 0);
        while index < self.handlers.len() {
            count += self.handlers[index].is_clocked() as usize;
            index += 1;
        }
        count
    }

    /// The gauge of a switch's argument.
    pub const fn switch_gauge(&self, switch: usize) -> usize {
        self.surfaces.len() + switch
    }

    /// The first of a body's three gauges.
    pub const fn body_gauge(&self, body: usize) -> usize {
        self.surfaces.len() + self.switches.len() + 3 * body
    }
}

/// One scalar, named as in the model.
#[derive(Debug)]
pub struct Slot {
    /// For example `e`, `q[2]` or `der(bird.x)`.
    pub name: &'static str,
    /// What the number that holds it means.
    pub kind: SlotKind,
}

impl Slot {
    /// The names of the values 0, 1, 2 and so on. A number has none.
    pub fn words(&self) -> &'static [&'static str] {
        match self.kind {
            SlotKind::Number => &[],
            SlotKind::Truth => &["false", "true"],
            SlotKind::Mode(modes) => modes,
        }
    }

    /// A truth value or a mode, by its name.
    pub fn word(&self, value: f64) -> Option<&'static str> {
        self.words().get(if self.kind == SlotKind::Truth { usize::from(value > 0.5) } else { value as usize }).copied()
    }

    /// A value for a person.
    #[cfg(feature = "alloc")]
    pub fn show(&self, value: f64) -> alloc::string::String {
        self.word(value).map_or_else(|| alloc::format!("{}", crate::engine::Rounded(value)), Into::into)
    }
}

/// The types of scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    /// Itself.
    Number,
    /// 0 or 1.
    Truth,
    /// An index of these modes.
    Mode(&'static [&'static str]),
}

/// One scalar of an `input`.
#[derive(Debug)]
pub struct Input {
    /// Its index among the variables.
    pub variable: usize,
    /// A number is u + slope · (t − origin). This is where its slope is among the held values, and its origin is next.
    pub ramp: Option<usize>,
    /// Whether a momentum depends on its slope, so that a kink in it would take an impulse.
    pub is_inertial: bool,
}

/// How far a change of a held variable reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Influence {
    /// Only to rates.
    Flow,
    /// To the arguments of switches too, which vary smoothly with it.
    Switches,
    /// To an energy, a surface, or the condition of an event.
    Everything,
}

/// A `require`, or a condition that a statement implies.
#[derive(Debug)]
pub struct Requirement {
    /// What to say when it does not hold.
    pub complaint: &'static str,
    /// The params that it reads.
    pub params: &'static [usize],
    /// The variables that it reads.
    pub variables: &'static [usize],
}

/// A flow of energy that the ledger integrates.
#[derive(Debug)]
pub enum Power {
    /// Put in by forces, time and flowing states.
    Work,
    /// Taken out by the dissipation terms with this label, or by those with none.
    Dissipation(Option<&'static str>),
}

/// An `impact` statement.
#[derive(Debug)]
pub struct Surface {
    /// Its label.
    pub name: &'static str,
    /// Whether it stands under an `if`, and so waits when it starts out violated.
    pub conditional: bool,
    /// The components of its sliding velocity, if it has friction. Each has a row, in which ġ is the component itself.
    pub slip: &'static [Gauge],
}

/// A piecewise constant function, which the runtime holds fixed between events.
#[derive(Debug)]
pub struct Switch {
    /// The text that it comes from.
    pub name: &'static str,
    /// The function.
    pub kind: SwitchKind,
    /// If only the conditions of events read it, its index among the comparisons. Such a switch is a *sentinel*.
    pub comparison: Option<usize>,
    /// Whether its argument reads any held value.
    pub reads_held: bool,
    /// Whether it acts on the motion and the motion acts on its argument, so that the motion may slide along it.
    pub can_slide: bool,
    /// Whether the energy reads it, in a model that can slide.
    pub is_stored: bool,
}

/// What a switch computes from its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwitchKind {
    /// −1, 0 or 1.
    Sign,
    /// The integer below.
    Floor,
    /// 1 where a root or logarithm of the argument exists, else NaN.
    Domain,
}

/// A body or obstacle with a shape.
#[derive(Debug)]
pub struct Body {
    /// Its name.
    pub name: &'static str,
    /// Its kind of shape. The `Shapes` kernel gives the dimensions.
    pub outline: Outline,
    /// Whether it is an obstacle.
    pub immovable: bool,
}

/// A kind of planar shape.
#[derive(Clone, Copy, Debug)]
pub enum Outline {
    /// Given by its radius.
    Disc,
    /// Given by the x and y of this many vertices.
    Polygon(usize),
    /// Given by the x and y of its normal.
    Wall,
}

impl Outline {
    /// How many numbers describe it.
    pub const fn dimensions(self) -> usize {
        match self {
            Self::Disc => 1,
            Self::Polygon(vertices) => 2 * vertices,
            Self::Wall => 2,
        }
    }
}

/// A `collide` statement: each body of `first` meets each other body of `second`.
#[derive(Debug)]
pub struct Collision {
    /// The bodies before `with`.
    pub first: &'static [usize],
    /// Those after it, or the same again.
    pub second: &'static [usize],
    /// Whether it stands under an `if`.
    pub conditional: bool,
}

/// A function g of the state. Surfaces and poses also have a row.
#[derive(Debug)]
pub struct Gauge {
    /// Its group.
    pub group: usize,
    /// Where its row starts.
    pub row: usize,
    /// The coordinates that it depends on.
    pub columns: &'static [usize],
}

impl Gauge {
    /// Reads this gauge's row from the output of the `Rows` kernel.
    #[inline]
    pub fn row<'a>(&self, rows: &'a [f64]) -> Row<'a> {
        let row = &rows[self.row..self.row + 3 + self.columns.len()];
        Row { value: row[0], drift: row[1], bias: row[2], columns: self.columns, gradient: &row[3..] }
    }
}

/// A gauge and its derivatives: ġ = J q̇ + drift, g̈ = J q̈ + bias.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// g.
    pub value: f64,
    /// Its rate with the coordinates held still.
    pub drift: f64,
    /// Its second derivative with no accelerations.
    pub bias: f64,
    /// Where J is not zero.
    pub columns: &'static [usize],
    /// J in those columns.
    pub gradient: &'a [f64],
}

impl Row<'_> {
    /// ġ.
    #[inline]
    pub fn rate(&self, velocities: &[f64]) -> f64 {
        self.columns.iter().zip(self.gradient).fold(self.drift, |sum, (&i, slope)| sum + slope * velocities[i])
    }
}

/// Gauges that are evaluated together.
#[derive(Debug)]
pub struct Group {
    /// The gauges.
    pub gauges: &'static [usize],
    /// The moving variables that their values read.
    pub reads: &'static [usize],
}
