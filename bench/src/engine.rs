//! The tower and Newton's cradle, beside a game engine. Both are looked at in the same way, sixty times a second.

use crate::table::{print_figures, print_row};
use crate::timing::race;
use rapier2d_f64::prelude::*;
use routh::{Model, Simulation};
use routh_models::newtons_cradle::NewtonsCradle;
use routh_models::tower::Tower;
use std::hint::black_box;

const FRAMES: usize = 600;
const FRAME_RATE: f64 = 60.0;
/// The engine's default is one step in a frame. It is also given many.
const SUBSTEPS: [usize; 2] = [1, 64];
const G: f64 = 9.81;

/// The x, y and angle of each body, and the energy.
struct Frame {
    poses: Vec<[f64; 3]>,
    energy: f64,
}

struct Scene {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Scene {
    fn new(length_unit: f64) -> Self {
        let mut world = PhysicsWorld::new();
        (world.gravity, world.integration_parameters.length_unit) = (Vector::new(0.0, -G), length_unit);
        Self { world, bodies: Vec::new() }
    }

    fn play(mut self, substeps: usize) -> Vec<Frame> {
        self.world.integration_parameters.dt = 1.0 / (FRAME_RATE * substeps as f64);
        let frame = |_| {
            (0..substeps).for_each(|_| self.world.step());
            let bodies = self.bodies.iter().map(|&handle| &self.world.bodies[handle]);
            Frame {
                poses: bodies
                    .clone()
                    .map(|own| [own.translation().x, own.translation().y, own.rotation().angle()])
                    .collect(),
                energy: bodies.map(|own| own.kinetic_energy() + own.mass() * G * own.translation().y).sum(),
            }
        };
        (0..FRAMES).map(frame).collect()
    }
}

fn frames<M: Model>(model: &M, frame: impl Fn(&M::State) -> Frame) -> Vec<Frame> {
    let run = Simulation::new(model).run(FRAMES as f64 / FRAME_RATE).expect("the scene runs");
    run.sample(1.0 / FRAME_RATE).map(|state| frame(&state)).collect()
}

/// `errors` gives that of the energy and the deepest overlap.
fn compare(name: &str, own: impl Fn() -> Vec<Frame>, scene: impl Fn() -> Scene, errors: impl Fn(&[Frame]) -> [f64; 2]) {
    for substeps in SUBSTEPS {
        let peer = format!("rapier2d-f64, {} steps a second", FRAME_RATE * substeps as f64);
        let times = race([&mut || _ = black_box(own()), &mut || _ = black_box(scene().play(substeps))]);
        print_row(&format!("{name}, a simulated second"), &peer, times.map(|time| time * FRAME_RATE / FRAMES as f64));
        let (ours, theirs) = (errors(&own()), errors(&scene().play(substeps)));
        print_figures(&format!("{name}, energy error"), &peer, [ours[0], theirs[0]], |share| format!("{share:.1e}"));
        print_figures(&format!("{name}, deepest overlap"), &peer, [ours[1], theirs[1]], |depth| {
            format!("{depth:.1e} m")
        });
    }
}

/// How far two squares overlap, by separating axes.
fn overlap((a, a_side): ([f64; 3], f64), (b, b_side): ([f64; 3], f64)) -> f64 {
    let reach = |angle: f64, side: f64| 0.5 * side * (angle.sin().abs() + angle.cos().abs());
    let axes = [a[2], b[2]].into_iter().flat_map(|angle| [angle, angle + std::f64::consts::FRAC_PI_2]);
    let depth = |axis: f64| {
        reach(a[2] - axis, a_side) + reach(b[2] - axis, b_side)
            - ((a[0] - b[0]) * axis.cos() + (a[1] - b[1]) * axis.sin()).abs()
    };
    axes.map(depth).fold(f64::MAX, f64::min)
}

/// Its energy may only fall, so the error is the greatest rise above any earlier value.
fn tower() {
    let tower = black_box(Tower::default());
    let (start, side) = (tower.start(), |index: usize| if index == 0 { tower.bird_side } else { tower.side });
    let own = || {
        frames(&tower, |state| Frame {
            poses: [state.bird].iter().chain(&state.boxes).map(|own| [own.x, own.y, own.angle]).collect(),
            energy: tower.energy(state).total(),
        })
    };
    let scene = || {
        let (mut scene, rough) =
            (Scene::new(1.0), |own: ColliderBuilder| own.friction(tower.friction).restitution(tower.restitution));
        scene.world.insert(
            RigidBodyBuilder::fixed().translation(Vector::new(0.0, -5.0)),
            rough(ColliderBuilder::cuboid(100.0, 5.0)),
        );
        let bodies = [(start.bird, start.der.bird)].into_iter().chain(start.boxes.into_iter().zip(start.der.boxes));
        for (index, (pose, velocity)) in bodies.enumerate() {
            let body = RigidBodyBuilder::dynamic().translation(Vector::new(pose.x, pose.y));
            let shape = ColliderBuilder::cuboid(0.5 * side(index), 0.5 * side(index));
            let body = body.linvel(Vector::new(velocity.x, velocity.y)).angvel(velocity.angle);
            scene.bodies.push(
                scene.world.insert(body, rough(shape.mass(if index == 0 { tower.bird_mass } else { tower.mass }))).0,
            );
        }
        scene
    };
    compare("tower", own, scene, |frames| {
        let (mut least, mut rise, mut deepest) = (f64::MAX, 0f64, 0f64);
        for Frame { poses, energy } in frames {
            (least, rise) = (least.min(*energy), rise.max(energy - least));
            for (index, &pose) in poses.iter().enumerate() {
                let sunk = 0.5 * side(index) * (pose[2].sin().abs() + pose[2].cos().abs()) - pose[1];
                deepest = (0..index)
                    .map(|other| overlap((pose, side(index)), (poses[other], side(other))))
                    .fold(deepest.max(sunk), f64::max);
            }
        }
        [rise / frames[0].energy, deepest]
    });
}

/// Its energy stays, so the error is the greatest change, relative to the energy of the swing.
fn cradle() {
    let cradle = black_box(NewtonsCradle::default());
    let NewtonsCradle { m, r, l, .. } = cradle;
    let pose = |index: usize, angle: f64| [2.0 * r * index as f64 + l * angle.sin(), -l * angle.cos(), angle];
    let own = || {
        frames(&cradle, |state| Frame {
            poses: state.q.iter().enumerate().map(|(index, &angle)| pose(index, angle)).collect(),
            energy: cradle.energy(state).total(),
        })
    };
    let scene = || {
        // The engine's tolerances are lengths, so it is told the size of the balls.
        let mut scene = Scene::new(2.0 * r);
        let beam = scene.world.insert_body(RigidBodyBuilder::fixed());
        for (index, angle) in cradle.start().q.into_iter().enumerate() {
            let [x, y, _] = pose(index, angle);
            let body = RigidBodyBuilder::dynamic().translation(Vector::new(x, y)).rotation(angle).can_sleep(false);
            let ball = scene.world.insert(body, ColliderBuilder::ball(r).mass(m).friction(0.0).restitution(1.0)).0;
            let string = RevoluteJointBuilder::new().local_anchor1(Vector::new(2.0 * r * index as f64, 0.0));
            scene.world.insert_impulse_joint(beam, ball, string.local_anchor2(Vector::new(0.0, l)));
            scene.bodies.push(ball);
        }
        scene
    };
    let (energy, swing) = (cradle.energy(&cradle.start()).total(), m * G * l * (1.0 - cradle.start().q[0].cos()));
    compare("cradle", own, scene, |frames| {
        let neighbours = frames.iter().flat_map(|frame| frame.poses.windows(2));
        [
            frames.iter().map(|frame| (frame.energy - energy).abs() / swing).fold(0.0, f64::max),
            neighbours
                .map(|pair| 2.0 * r - (pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1]))
                .fold(0.0, f64::max),
        ]
    });
}

pub fn report() {
    tower();
    cradle();
}
