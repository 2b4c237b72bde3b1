//! A trebuchet with a hinged counterweight: `cargo run -p routh --example trebuchet`.
//!
//! The sling starts slack, snaps taut, drags the stone along its trough, lifts it, and lets it go. Only the release is an event
//! of the model. The rest follows from two `impact` statements, since a rope is a surface that the stone cannot pass.

use routh::{EventKind, Simulation};

routh::model! {
    /// The beam turns on an axle above the origin, and throws toward +x.
    model Trebuchet {
        param counterweight: kg = 100;
        param beam_mass: kg = 5;
        param stone_mass: kg = 1;
        param short_arm: m = 1;
        param long_arm: m = 4;
        param hanger: m = 1;
        param sling: m = 3.5;
        param axle_height: m = 3;
        param g: m/s^2 = 9.81;
        /// How far the long arm is wound down.
        param cocked: rad = 45deg;
        /// How far short of the sling's reach the stone lies.
        param slack: m = 30cm;
        /// The sling lets go once the stone climbs at this angle.
        param aim: rad = 45deg;

        /// Of the long arm, above the horizontal.
        coord angle: rad = 0;
        /// Of the hanger, from the vertical.
        coord swing: rad = 0;
        coord p: m = [0, 0];
        start angle = -cocked;
        start p[0] = -long_arm * cos(cocked) + sqrt(sling^2 - (axle_height - long_arm * sin(cocked))^2) - slack;

        // The long arm lies along this frame's −x.
        let arm = translation([0, axle_height]) * rotation(-angle);
        let tip = arm * [-long_arm, 0];
        let hinge = arm * [short_arm, 0];
        body beam {
            mass: beam_mass,
            inertia: beam_mass * (long_arm + short_arm)^2 / 12,
            at: arm * translation([(short_arm - long_arm) / 2, 0]),
        }
        body weight { mass: counterweight, at: hinge + hanger * [sin(swing), -cos(swing)] }
        body stone { mass: stone_mass, at: p }
        gravity [0, -g];

        mode Slung {
            impact rope: norm(p - tip) <= sling { restitution: 0 }
            impact trough: p[1] >= 0 { restitution: 0 }
            on release: der(p[0]) > 0 && der(p[1]) <= tan(aim) * der(p[0]) { goto Flying; }
            draw line(tip, p);
        }
        mode Flying {
            on landing: p[1] <= 0 { stop; }
        }

        draw line(hinge, tip);
        draw line(hinge, weight.position);
        draw disc(40cm) { at: weight.position, color: "gray" }
        draw disc(15cm) { at: p, color: "orange", trail: 2 }
    }
}

fn main() {
    let machine = Trebuchet::default();
    let run = Simulation::new(&machine).run(30.0).unwrap();
    for event in run.events() {
        println!("t = {:.3} s: {} {}", event.time, event.kind, event.name());
    }

    // Until the sling is taut only the beam and the weight move. Their first acceleration is a torque over an inertia, in which the
    // hanger passes on only the vertical motion of its hinge.
    let Trebuchet { counterweight, beam_mass, short_arm, long_arm, cocked, g, .. } = machine;
    let (lever, offset) = (short_arm * cocked.cos(), (long_arm - short_arm) / 2.0);
    let torque = g * (counterweight * lever - beam_mass * offset * cocked.cos());
    let inertia = counterweight * lever.powi(2) + beam_mass * ((long_arm + short_arm).powi(2) / 12.0 + offset.powi(2));
    check("first acceleration, rad/s²", machine.accelerations(&machine.start())[0], torque / inertia);

    // The jerk of the sling is the only loss.
    let jerk = run.events().iter().find(|event| event.kind == EventKind::Impact).unwrap();
    let [before, after] = [jerk.before, jerk.after].map(|state| machine.energy(&state).total());
    check("energy at the end, J", run.energy().last, run.energy().initial - (before - after));

    // From the release on, the stone flies on a parabola.
    let launch = run.events().iter().find(|event| event.name() == "release").unwrap().after;
    let ([x, y], [vx, vy]) = (launch.p, launch.der.p);
    check("range, m", run.end().p[0], x + vx * (vy + f64::sqrt(vy * vy + 2.0 * g * y)) / g);
}

fn check(what: &str, found: f64, expected: f64) {
    println!("{what}: {found:.9}, in theory {expected:.9}");
    routh::approx::assert_relative_eq!(found, expected, max_relative = 1e-9);
}

#[test]
fn it_agrees_with_theory() {
    main();
}
