//! A buck converter in both its regimes: `cargo run -p routh --example buck_converter`.
//!
//! A switch chops the supply, and a diode carries the coil's current in between. Under a light load that current runs dry in each
//! period, and the output rises. Every edge is located, and the model has no coordinates at all.

use routh::Simulation;

routh::model! {
    model Buck {
        param supply: V = 12;
        param inductance: H = 100e-6;
        param capacitance: F = 47e-6;
        param load: ohm = 5;
        param period: s = 10us;
        /// The share of each period for which the switch is closed.
        param duty = 0.4;
        require duty > 0 && duty < 1;

        state current: A = 0;
        state voltage: V = 0;
        /// The time at which this period began.
        state began: s = 0;
        /// The integral of the voltage, from which its mean follows.
        state area: V*s = 0;

        der(voltage) = (current - voltage / load) / capacitance;
        der(area) = voltage;

        every period { began = t; goto Closed; }
        mode Closed {
            der(current) = (supply - voltage) / inductance;
            when open: t - began >= duty * period { goto Diode; }
        }
        mode Diode {
            der(current) = -voltage / inductance;
            when dry: current <= 0 { current = 0; goto Idle; }
        }
        mode Idle {}
    }
}

/// Over one period, once it has settled.
fn mean_voltage(buck: &Buck) -> f64 {
    let run = Simulation::new(buck).run(4000.0 * buck.period).unwrap();
    let (end, earlier) = (run.end(), run.at(3999.0 * buck.period).unwrap());
    (end.area - earlier.area) / buck.period
}

fn main() {
    // While the current never stops, the coil's voltage has no mean, so the output is exactly that of the switch.
    let heavy = Buck::default();
    check("continuous conduction", mean_voltage(&heavy), heavy.duty * heavy.supply, 1e-9);

    // Otherwise the triangles of current must feed the load. That formula leaves out the ripple, which is under a thousandth.
    let light = Buck { load: 200.0, ..heavy };
    let k = 2.0 * light.inductance / (light.load * light.period);
    let expected = 2.0 * light.supply / (1.0 + f64::sqrt(1.0 + 4.0 * k / light.duty.powi(2)));
    check("discontinuous conduction", mean_voltage(&light), expected, 2e-4);
}

fn check(regime: &str, found: f64, expected: f64, tolerance: f64) {
    println!("{regime}: {found:.9} V, in theory {expected:.9} V");
    routh::approx::assert_relative_eq!(found, expected, max_relative = tolerance);
}

#[test]
fn it_agrees_with_theory() {
    main();
}
