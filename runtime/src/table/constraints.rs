//! The table's description of constraints.

use super::Table;

/// One scalar of a `constraint`.
#[derive(Debug)]
pub struct Constraint {
    /// Its label, and its indices if that names an array.
    pub name: &'static str,
    /// Whether it binds the positions, and not only the velocities.
    pub holonomic: bool,
    /// Whether it is the unit length of an orientation, which the language adds. Any start is moved onto such a one.
    pub implied: bool,
    /// Where its row starts in the output of the `Constraints` kernel.
    pub row: usize,
    /// The coordinates that it acts on.
    pub columns: &'static [usize],
}

/// Constraints, and the coordinates that they tie together directly or through the mass matrix.
///
/// The *unknowns* of a model are its coordinates and then its constraints.
#[derive(Debug)]
pub struct Linkage {
    /// Its coordinates.
    pub coordinates: &'static [usize],
    /// Its constraints.
    pub constraints: &'static [usize],
    /// Each of its blocks of the mass matrix, and where the triangle of that starts.
    pub blocks: &'static [[usize; 2]],
    /// The unknown that is eliminated at each turn.
    pub order: &'static [usize],
    /// For each turn, the later ones that it is coupled to by then.
    pub fill: &'static [&'static [usize]],
    /// Where its factors start.
    pub factors: usize,
    /// Where its sequence starts.
    pub sequence: usize,
}

/// The lengths of what the linkages are solved in.
#[derive(Debug)]
pub struct Room {
    /// The output of the `Mass` kernel.
    pub mass: usize,
    /// That of the `Constraints` kernel.
    pub rows: usize,
    /// A triangle for each linkage.
    pub factors: usize,
    /// One more than its unknowns, for each linkage.
    pub sequences: usize,
    /// The square of the most constraints in one linkage.
    pub null_space: usize,
}

impl Table {
    /// How many numbers the linkages are solved in.
    pub const fn linkage_numbers(&self) -> usize {
        let Room { mass, rows, factors, null_space, .. } = self.room;
        mass + rows + factors + null_space + 3 * self.turns.len() + 2 * self.linkages.len()
    }

    /// Where the constraints' thresholds start among the held values, of which they are the last.
    pub const fn first_threshold(&self) -> usize {
        self.first_switch + self.switches.len()
    }
}
