//! Modes.

use crate::support::{assert_near, run, story, times_of};
use routh::Simulation;

routh::model! {
    model Thermostat {
        state heat = 20;
        output is_heating = mode == Heating;
        mode Cooling {
            der(heat) = -heat / 10;
            when cold: heat <= 18 { goto Heating; }
        }
        mode Heating {
            der(heat) = (30 - heat) / 10;
            when warm: heat >= 22 { goto Cooling; }
        }
        on lit: mode == Heating {}
    }
}

#[test]
fn a_thermostat_has_its_period_and_starts_in_its_first_mode() {
    let (run, first) = (run(Thermostat {}, 14.0), 10.0 * (20.0f64 / 18.0).ln());
    let period = 10.0 * ((12.0f64 / 8.0).ln() + (22.0f64 / 18.0).ln());
    assert_eq!(Thermostat {}.start().mode, ThermostatMode::Cooling);
    assert_near!(times_of(&run, "cold"), [first, first + period, first + 2.0 * period], 1e-9);
    assert_eq!(story(&run)[..3], ["cold", "lit", "warm"]);
    assert!(
        run.outputs_at(first + 1.0).unwrap().is_heating && run.at(first + 1.0).unwrap().mode == ThermostatMode::Heating
    );
}

#[test]
fn the_mode_of_a_state_picks_the_equations() {
    let s = ThermostatState { mode: ThermostatMode::Heating, heat: 25.0, ..Thermostat {}.start() };
    assert_eq!(Thermostat {}.rates(&s)[0], 0.5);
    assert_eq!(times_of(&Simulation::new(&Thermostat {}).start(s).run(0.1).unwrap(), "warm"), [0.0]);
    assert!(Thermostat::EQUATIONS.text.contains("mode == Heating"));
}

#[test]
fn goto_acts_when_the_body_ends_and_what_was_due_in_the_old_mode_lapses() {
    routh::model! {
        model Fork {
            state was_home = false;
            start mode = Home;
            mode Left { when arrived: true {} on never: t >= 0.5 {} }
            mode Right {}
            mode Home {
                when again: true { goto Home; }
                when left: t >= 1 { goto Right; goto Left; was_home = mode == Home; }
                when right: t >= 1 { goto Right; }
            }
        }
    }
    let run = run(Fork {}, 2.0);
    assert_eq!(
        (story(&run), run.end().mode, run.end().was_home),
        (vec!["again", "left", "arrived"], ForkMode::Left, true)
    );
}

#[test]
fn modes_hold_energies_forces_and_surfaces() {
    routh::model! {
        /// A ball that is fired upward by a spring, and after its second bounce falls through a trapdoor.
        model Launcher {
            coord y = -0.5;
            state bounces = 0;
            kinetic der(y)^2 / 2;
            potential 10 * y;
            mode Loaded {
                potential spring: 120 * y^2 / 2;
                when y >= 0 { goto Free; }
            }
            mode Free {
                impact floor: y >= 0 { restitution: 0.5 }
                on impact(floor) { bounces += 1; }
                when bounces == 2 { goto Open; }
            }
            mode Open { force y: 4; }
        }
    }
    let run = run(Launcher {}, 3.0);
    let (speed, impacts) = (20f64.sqrt(), run.impacts().collect::<Vec<_>>());
    assert_near!(impacts.iter().map(|impact| impact.before.der.y).collect::<Vec<_>>(), [-speed, -speed / 2.0], 1e-9);
    let since = 3.0 - impacts[1].time;
    assert_near!(run.end().y, since * speed / 4.0 - 3.0 * since * since, 1e-9);
    routh::assert_energy_balanced!(run, 1e-9);
}
