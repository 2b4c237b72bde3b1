//! Holonomic and nonholonomic constraints.

mod assembly;
mod jumps;
mod motion;
mod redundancy;

routh::model! {
    /// A pendulum in Cartesian coordinates.
    pub model Bob {
        param g = 10;
        coord x = 1;
        coord y = 0;
        kinetic (der(x)^2 + der(y)^2) / 2;
        potential g * y;
        constraint rod: x^2 + y^2 == 1;
        output lift = 2 * y * reaction(rod);
    }
}

/// That of [`Bob`], let go level with its pivot.
const PERIOD: f64 = 2.345_239_572_93;
