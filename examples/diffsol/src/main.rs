use diffsol::{NalgebraLU, NalgebraMat, OdeBuilder, OdeSolverMethod};
use routh::nalgebra::Vector4;

routh::model! {
    /// A mass on a spring, which swings against a wall.
    model Bob {
        param k = 200;
        coord r = 1;
        coord angle = 1;

        let p = r * [sin(angle), -cos(angle)];
        kinetic dot(der(p), der(p)) / 2;
        potential 9.81 * p[1] + k * (r - 1)^2 / 2;
        impact wall: p[0] >= -0.3 { restitution: 0.8 }
    }
}

/// The order is that of `rates`: the coordinates, and then their velocities.
fn pack(s: &BobState) -> [f64; 4] {
    [s.r, s.angle, s.der.r, s.der.angle]
}

fn unpack(t: f64, y: &[f64]) -> BobState {
    BobState { t, r: y[0], angle: y[1], der: bob_types::Velocities { r: y[2], angle: y[3] } }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (bob, until) = (Bob::default().prepare(), 3.0);
    let problem = OdeBuilder::<NalgebraMat<f64>>::new()
        .rtol(1e-10)
        .atol([1e-10; 4])
        .init(|_, _, y| y.copy_from_slice(&pack(&bob.start())), 4)
        .rhs_implicit(
            |y, _, t, out| out.copy_from_slice(bob.rates(&unpack(t, y)).as_slice()),
            |y, _, t, v, out| {
                let jacobian = bob.linearize(&unpack(t, y)).a;
                out.copy_from_slice((jacobian * Vector4::from_column_slice(v)).as_slice());
            },
        )
        .root(|y, _, t, out| out.copy_from_slice(bob.surfaces(&unpack(t, y)).as_slice()), 1)
        .reset(|y, _, t, out| out.copy_from_slice(&pack(&bob.impact("wall", &unpack(t, y)).unwrap())))
        .build()?;
    let mut solver = problem.bdf::<NalgebraLU<f64>>()?;
    solver.solve(until)?;
    let end = unpack(until, solver.state().y.batch_as_slice(0));
    println!("{end:?}");

    // routh's own run agrees, through both impacts.
    let run = routh::Simulation::new(&Bob::default()).run(until)?;
    assert_eq!(run.impacts().count(), 2);
    routh::approx::assert_abs_diff_eq!(end, run.end(), epsilon = 1e-6);
    Ok(())
}
