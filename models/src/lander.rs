//! A lunar lander.

use routh::Simulation;
use routh_cli::{Game, Key, Scenario, Scene};

/// The model's `GROUND`, and the two lower corners of its rocket, for those who plan a path.
pub(crate) const GROUND: [f64; 11] = [45.0, 22.0, 30.0, 9.0, 0.0, 0.0, 0.0, 14.0, 8.0, 33.0, 50.0];
pub(crate) const FEET: [[f64; 2]; 2] = [[-3.0, -2.0], [3.0, -2.0]];

routh::model! {
    /// A rocket that has to be set down on a pad between hills, on the fuel that it has.
    pub model Lander {
        /// The height of the ground at each 20 m from x = −100. The pad is the level stretch about x = 0.
        const GROUND = [45, 22, 30, 9, 0, 0, 0, 14, 8, 33, 50];
        const HILLS = [0, 1, 2, 3, 6, 7, 8, 9];

        /// The Moon's gravity.
        param g: m/s^2 = 1.62;
        /// The mass with no fuel.
        param dry_mass: kg = 1000;
        /// The moment of inertia.
        param inertia: kg*m^2 = 2000;
        /// The speed of the exhaust.
        param exhaust_speed: m/s = 2500;
        /// The most that the engine gives.
        param max_thrust: N = 5000;
        /// The most that the attitude jets give.
        param max_torque: N*m = 3000;
        /// The drag of the gyros on a spin.
        param gyro: N*m*s = 5000;
        /// The greatest speed of a safe landing.
        param safe_speed: m/s = 2.5;
        /// The greatest tilt of a safe landing.
        param safe_tilt: rad = 15deg;

        /// What is left in the tank.
        state fuel: kg = 60;
        /// The force along the rocket's axis.
        input thrust: N = 0;
        /// The torque, anticlockwise.
        input torque: N*m = 0;

        require fuel >= 0 && exhaust_speed > 0;

        /// The rocket.
        body rocket { mass: dry_mass + fuel, inertia, shape: polygon([[-3, -2], [3, -2], [1.2, 4], [-1.2, 4]]) }
        start rocket.position = [-70, 90];
        start der(rocket.position) = [8, -2];
        gravity [0, -g];
        dissipation gyro: gyro * der(rocket.angle)^2 / 2;

        obstacle pad { shape: rectangle(40, 10), at: [0, -5] }
        for i in 0..8 {
            let k = HILLS[i];
            let x = 20 * k - 100;
            obstacle hill[i] { shape: polygon([[x, -10], [x + 20, -10], [x + 20, GROUND[k + 1]], [x, GROUND[k]]]) }
        }
        collide rocket with pad, hill { restitution: 0 }

        /// On its way.
        mode Flying {
            force rocket.angle: clamp(torque, -max_torque, max_torque);
            if fuel > 0 {
                let push = clamp(thrust, 0, max_thrust);
                der(fuel) = -push / exhaust_speed;
                // The fuel that leaves takes its share of the momentum with it.
                force rocket.position: push * (rocket.frame.rotation * [0, 1]) + der(fuel) * der(rocket.position);
                draw polygon([[-1, -2], [0, -2 - 7 * push / max_thrust], [1, -2]]) { at: rocket.frame, color: "orange" }
            }
            on touchdown: impact(rocket, pad) {
                if norm(pre(der(rocket.position))) <= safe_speed && cos(rocket.angle) >= cos(safe_tilt) {
                    goto Landed;
                } else {
                    goto Crashed;
                }
                stop;
            }
            on crash: impact(rocket, hill) { goto Crashed; stop; }
            when lost: abs(rocket.x) >= 100 { stop; }
        }
        /// Safe on the pad.
        mode Landed {
            draw text("Landed") { at: [0, 50], color: "#51b848" }
        }
        /// Too fast, too tilted, or in the hills.
        mode Crashed {
            draw text("Crashed") { at: [0, 50], color: "red" }
        }

        draw line([-20, 0], [20, 0]) { color: "#51b848" }
        draw text("Fuel", floor(fuel + 0.5)) { at: [20, 106] }
        draw text("Throttle %", floor(100 * thrust / max_thrust + 0.5)) { at: [52, 106] }
        draw text("Speed", floor(10 * norm(der(rocket.position))) / 10) { at: [85, 106] }
    }

    /// The lander as a point, under full thrust against its velocity.
    model Braking {
        param g = 0;
        param dry_mass = 1;
        param exhaust_speed = 1;
        param thrust = 0;
        state fuel = 0;
        coord p = [0, 0];

        let mass = dry_mass + fuel;
        kinetic mass * norm(der(p))^2 / 2;
        potential mass * g * p[1];
        if norm(der(p)) > 0.01 && fuel > 0 {
            der(fuel) = -thrust / exhaust_speed;
            force p: -thrust * der(p) / norm(der(p)) + der(fuel) * der(p);
        } else {
            when true { stop; }
        }
    }
}

/// The path that the lander would follow under full thrust against its velocity, until it stops or its fuel is gone.
pub fn braking_line(lander: &Lander, state: &LanderState) -> Vec<[f64; 2]> {
    let &Lander { g, dry_mass, exhaust_speed, max_thrust: thrust, .. } = lander;
    let braking = Braking { g, dry_mass, exhaust_speed, thrust };
    let mut start = braking.start();
    (start.p, start.der.p) = ([state.rocket.x, state.rocket.y], [state.der.rocket.x, state.der.rocket.y]);
    start.fuel = state.fuel;
    let run = Simulation::new(&braking).start(start).tolerance(1e-7).run(120.0);
    let run = run.unwrap_or_else(|failure| failure.run().clone());
    run.sample(0.1).chain([run.end()]).map(|s| s.p).collect()
}

/// Steers for a velocity that points at the pad and shrinks with the distance.
fn autopilot(s: &mut LanderState) {
    let (lander, at, velocity) = (Lander::default(), s.rocket, s.der.rocket);
    let wanted = [-0.15 * at.x, -0.8 - 0.15 * (at.y - 2.0 - 0.5 * at.x.abs())];
    let [across, up] = [0.5 * (wanted[0] - velocity.x), (0.8 * (wanted[1] - velocity.y) + lander.g).max(0.5)];
    s.thrust = (lander.dry_mass + s.fuel) * across.hypot(up);
    s.torque = 12_000.0 * ((-across.atan2(up)).clamp(-0.6, 0.6) - at.angle) - 3000.0 * velocity.angle;
}

/// A landing and a crash.
pub fn scenarios() -> Vec<Scenario<Lander>> {
    vec![
        Scenario::new("landing", "A Rust controller sets it down on the pad.").control(0.05, autopilot).until(60.0),
        Scenario::new("free-fall", "No one is at the controls.").until(60.0),
    ]
}

/// The throttle stays where it is put, and each press to the side gives the jets a short burst.
pub fn game() -> Game<Lander> {
    let Lander { max_thrust, max_torque, .. } = Lander::default();
    let throttle =
        move |share: f64| move |s: &mut LanderState| s.thrust = (s.thrust + share * max_thrust).clamp(0.0, max_thrust);
    let jets = |torque: f64| move |s: &mut LanderState, is_down: bool| s.torque = if is_down { torque } else { 0.0 };
    Game::new()
        .scenario("free-fall")
        .key(Key::Up, "throttle", throttle(0.125))
        .key(Key::Down, "throttle", throttle(-0.125))
        .button(Key::Left, "turn", 0.25, jets(max_torque))
        .button(Key::Right, "turn", 0.25, jets(-max_torque))
        .wait_for(Key::Space, "start")
}

/// All the ground, and the braking line.
pub fn scene() -> Scene<Lander> {
    Scene::new().overlay(|lander, s| vec![braking_line(lander, s)]).view(|_, _| [[-100.0, -6.0], [100.0, 110.0]])
}
