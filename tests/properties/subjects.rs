//! The models that the properties are tried on, and how their cases are drawn.

use crate::case::*;
use crate::models::*;
use crate::paths::{Path, along, together};
use crate::pieces::in_pieces;
use crate::trace::{Trace, run};
use routh::Model;
use routh_models::{newtons_cradle, rimless_wheel, rocking_block, rolling_disc, slider_crank, tumbling_box};

pub type Runner = fn(&Case) -> Trace;

pub struct Subject {
    pub name: &'static str,
    watched: &'static [(&'static str, Dimension)],
    draw: fn(&mut Case),
    pub run: Runner,
    pub along: fn(&Case, Path) -> Trace,
    pub together: fn(&[Case], usize) -> Vec<Trace>,
    pub in_pieces: fn(&Case, &[f64], usize) -> Trace,
    pub is_constrained: bool,
    /// The same model in other spellings.
    pub reordered: Option<Runner>,
    pub transformed: Option<Runner>,
    /// The values with which it loses no energy and does not read the time, if there are any.
    pub elastic: Option<&'static [(&'static str, f64)]>,
}

impl Subject {
    const fn of<M: Model>(
        name: &'static str,
        draw: fn(&mut Case),
        watched: &'static [(&'static str, Dimension)],
    ) -> Self {
        Self {
            name,
            watched,
            draw,
            run: run::<M>,
            along: along::<M>,
            together: together::<M>,
            in_pieces: in_pieces::<M>,
            is_constrained: !M::TABLE.constraints.is_empty(),
            reordered: None,
            transformed: None,
            elastic: None,
        }
    }

    pub fn case(&self, seed: u64, nudge: f64) -> Case {
        let mut case = Case::new(seed, nudge, self.watched);
        (self.draw)(&mut case);
        case
    }
}

const POINT: &[(&str, Dimension)] = &[
    ("p", LENGTH),
    ("v", SPEED),
    ("a", LENGTH),
    ("b", LENGTH),
    ("across", LENGTH),
    ("up", LENGTH),
    ("first", LENGTH),
    ("second", LENGTH),
];

const BODIES: &[(&str, Dimension)] =
    &[("p", LENGTH), ("v", SPEED), ("x", LENGTH), ("y", LENGTH), ("z", LENGTH), ("angle", PURE), ("orientation", PURE)];

pub static SUBJECTS: [Subject; 13] = [
    Subject {
        reordered: Some(run::<SwingReordered>),
        transformed: Some(run::<SwingInAngles>),
        elastic: Some(&[("e", 1.0), ("mu", 0.0), ("drag", 0.0), ("push", 0.0)]),
        ..Subject::of::<Swing>("swing", swing, POINT)
    },
    Subject {
        reordered: Some(run::<WedgeReordered>),
        transformed: Some(run::<WedgeInPolar>),
        elastic: Some(&[("e", 1.0)]),
        ..Subject::of::<Wedge>("wedge", wedge, POINT)
    },
    Subject {
        reordered: Some(run::<HillsReordered>),
        transformed: Some(run::<HillsRidden>),
        elastic: Some(&[("e", 1.0), ("mu", 0.0), ("shake", 0.0), ("from[1]", 0.5)]),
        ..Subject::of::<Hills>("hills", hills, POINT)
    },
    Subject {
        reordered: Some(run::<BeltReordered>),
        transformed: Some(run::<BeltMixed>),
        elastic: Some(&[("e", 1.0), ("grip[0]", 0.0), ("grip[1]", 0.0)]),
        ..Subject::of::<Belt>("belt", belt, POINT)
    },
    Subject {
        reordered: Some(run::<TossReordered>),
        elastic: Some(&[("e", 1.0), ("mu", 0.0)]),
        ..Subject::of::<Toss>("toss", toss, BODIES)
    },
    Subject {
        reordered: Some(run::<ServoReordered>),
        ..Subject::of::<Servo>(
            "servo",
            servo,
            &[("x", LENGTH), ("command", FORCE), ("target", LENGTH), ("load", FORCE)],
        )
    },
    Subject {
        reordered: Some(run::<HopperReordered>),
        ..Subject::of::<Hopper>("hopper", hopper, &[("y", LENGTH), ("top", LENGTH), ("charge", PURE), ("hops", PURE)])
    },
    Subject::of::<newtons_cradle::NewtonsCradle>("cradle", cradle, &[("q", PURE)]),
    Subject::of::<rocking_block::RockingBlock>("block", block, BODIES),
    Subject::of::<tumbling_box::TumblingBox>("brick", brick, BODIES),
    Subject::of::<rimless_wheel::RimlessWheel>("wheel", wheel, &[("theta", PURE), ("steps", PURE), ("hub", LENGTH)]),
    Subject {
        elastic: Some(&[]),
        ..Subject::of::<rolling_disc::RollingDisc>(
            "disc",
            disc,
            &[("x", LENGTH), ("y", LENGTH), ("heading", PURE), ("lean", PURE), ("spin", PURE)],
        )
    },
    Subject {
        elastic: Some(&[("drag", 0.0)]),
        ..Subject::of::<slider_crank::SliderCrank>(
            "crank",
            crank,
            &[("theta", PURE), ("phi", PURE), ("x", LENGTH), ("pin_force", FORCE)],
        )
    },
];

fn swing(case: &mut Case) {
    case.draw("m[0] m[1]", 0.5..2.0, MASS);
    case.draw("l[0] l[1]", 0.9..1.1, LENGTH);
    case.draw("g", 3.0..10.0, ACCELERATION);
    case.draw_or("drag", 0.0..1.0, [0.0], DAMPING);
    case.draw_or("push", 0.0..5.0, [0.0], FORCE);
    case.draw("rate", 1.0..4.0, RATE);
    case.draw_or("e", 0.2..0.9, [0.0, 1.0], PURE);
    case.draw_or("mu", 0.0..0.5, [0.0], PURE);
    case.draw("reach", 0.1..1.0, LENGTH);
    case.draw("depth", 1.6..2.3, LENGTH);
    case.draw("angle[0] angle[1]", 0.8..2.0, PURE);
    case.draw_or("turn[0]", -1.0..1.0, [0.0], RATE);
    case.draw_or("turn[1]", -1.0..1.0, [0.0], RATE);
}

fn wedge(case: &mut Case) {
    case.draw("m", 0.5..2.0, MASS);
    case.draw("g", 5.0..15.0, ACCELERATION);
    case.draw_or("e", 0.3..1.0, [0.0, 1.0, 1.0], PURE);
    case.draw("slope[0] slope[1]", 0.3..3.0, PURE);
    case.draw("post[0] from[0]", -0.2..0.2, LENGTH);
    case.draw("post[1]", 1.2..1.5, LENGTH);
    case.draw("radius", 0.1..0.2, LENGTH);
    case.draw("from[1]", 1.8..2.2, LENGTH);
    case.draw("launch[0]", -3.0..3.0, SPEED);
    case.draw_or("launch[1]", -3.0..3.0, [0.0], SPEED);
}

fn hills(case: &mut Case) {
    case.draw("m", 0.5..2.0, MASS);
    case.draw("g", 5.0..15.0, ACCELERATION);
    case.draw_or("e", 0.1..0.7, [0.0], PURE);
    case.draw_or("mu", 0.0..0.8, [0.0, 1.0], PURE);
    case.draw("height", 0.05..0.4, LENGTH);
    case.draw("span", 0.5..1.0, LENGTH);
    case.draw_or("shake", 0.0..0.4, [0.0], LENGTH);
    case.draw("rate", 1.0..5.0, RATE);
    case.draw("from[0]", -2.0..1.0, LENGTH);
    case.draw_or("from[1]", 0.0..1.0, [0.0], LENGTH);
    case.draw_or("launch[0]", -4.0..4.0, [0.0], SPEED);
    case.draw_or("launch[1]", -2.0..2.0, [0.0], SPEED);
}

fn belt(case: &mut Case) {
    case.duration = 6.0;
    case.draw("m[0] m[1]", 0.5..2.0, MASS);
    case.draw("k[0] k[1]", 2.0..20.0, STIFFNESS);
    case.draw("grip[0]", 1.0..5.0, FORCE);
    case.draw("grip[1]", 0.2..2.0, FORCE);
    case.draw_or("speed", 0.1..1.0, [0.0], SPEED);
    case.draw("play", 0.02..0.2, LENGTH);
    case.draw_or("e", 0.1..0.9, [0.0, 1.0], PURE);
    case.draw("reach", 0.1..0.6, LENGTH);
    case.draw_or("from[0]", -1.0..1.0, [0.0], LENGTH);
    case.draw_or("from[1]", -1.0..0.1, [0.0], LENGTH);
    case.draw_or("launch[0]", -2.0..2.0, [0.0], SPEED);
    case.draw_or("launch[1]", -2.0..2.0, [0.0], SPEED);
}

fn toss(case: &mut Case) {
    case.duration = 2.0;
    case.draw("m[0] m[1]", 0.5..2.0, MASS);
    case.draw("size[0] size[1]", 0.3..1.0, LENGTH);
    case.draw("radius", 0.2..0.4, LENGTH);
    case.draw("g", 5.0..15.0, ACCELERATION);
    case.draw_or("e", 0.1..0.6, [0.0], PURE);
    case.draw_or("mu", 0.1..0.8, [0.0], PURE);
    case.draw_or("slope", -0.3..0.0, [0.0], PURE);
    case.draw("reach", 0.9..1.5, LENGTH);
    case.draw("from[0][0]", -0.1..0.1, LENGTH);
    case.draw("from[1][0]", 1.3..1.6, LENGTH);
    case.draw("from[0][1] from[1][1]", 1.0..1.5, LENGTH);
    case.draw_or("plank.angle", -1.0..1.0, [0.0], PURE);
    case.draw_or("der(plank.angle)", -3.0..3.0, [0.0], RATE);
    case.draw_or("der(plank.x)", -2.0..2.0, [0.0], SPEED);
    case.draw("der(puck.x)", -3.0..0.0, SPEED);
}

fn servo(case: &mut Case) {
    case.draw("m", 0.5..2.0, MASS);
    case.draw("k", 2.0..10.0, STIFFNESS);
    case.draw("gain", 0.5..3.0, DAMPING);
    case.draw("cap", 1.0..10.0, FORCE);
    case.draw_or("noise", 0.0..0.1, [0.0], FORCE);
    let period = case.one_of([0.002, 0.003, 1.0 / 256.0]);
    case.set("period", period, TIME);
    case.draw("reach", 0.1..0.5, LENGTH);
    case.draw_or("e", 0.1..0.9, [0.0], PURE);
    case.draw_or("from", 0.0..1.0, [0.0], LENGTH);
    let rows = [0.3, 0.9, 0.9, 2.0].map(|t| [t, case.number(-3.0..2.0)]);
    case.table = Some(("load", rows.into(), FORCE));
}

fn hopper(case: &mut Case) {
    case.draw("m", 0.5..2.0, MASS);
    case.draw("g", 5.0..15.0, ACCELERATION);
    case.draw("k", 200.0..900.0, STIFFNESS);
    case.draw("leg", 0.8..1.0, LENGTH);
    case.draw("from", 1.1..1.6, LENGTH);
    case.draw_or("drag", 0.0..3.0, [0.0], DAMPING);
    case.draw("kick", 0.0..10.0, FORCE);
    case.draw("lag", 0.2..1.0, TIME);
}

fn cradle(case: &mut Case) {
    case.duration = 1.5;
    case.draw("m", 0.5..2.0, MASS);
    case.draw("r", 0.05..0.2, LENGTH);
    case.draw("l", 0.5..1.0, LENGTH);
    case.draw("g", 5.0..15.0, ACCELERATION);
    case.draw_or("e", 0.8..1.0, [0.0, 1.0], PURE);
    case.draw("q[0]", -0.8..-0.2, PURE);
    case.draw_or("q[4]", 0.1..0.5, [0.0], PURE);
}

fn block(case: &mut Case) {
    case.draw("mass", 0.5..2.0, MASS);
    case.draw("width", 0.3..1.0, LENGTH);
    case.draw("height", 1.0..2.0, LENGTH);
    case.draw("g", 5.0..15.0, ACCELERATION);
    case.draw_or("friction", 0.05..1.0, [0.0, 1.0], PURE);
    case.draw("tilt", 0.05..0.6, PURE);
}

fn brick(case: &mut Case) {
    case.duration = 1.0;
    case.draw("mass", 0.5..2.0, MASS);
    case.draw("size[0] size[1] size[2]", 0.2..0.6, LENGTH);
    case.draw("g", 10.0..15.0, ACCELERATION);
    case.draw_or("restitution", 0.1..0.5, [0.0], PURE);
    case.draw_or("friction", 0.1..0.8, [0.0], PURE);
    case.draw("launch[0] launch[1] launch[2]", -1.0..1.0, SPEED);
    case.draw("twirl[0] twirl[1] twirl[2]", -4.0..4.0, RATE);
    case.draw("brick.z", 0.55..0.7, LENGTH);
}

fn wheel(case: &mut Case) {
    case.draw("m", 0.5..2.0, MASS);
    case.draw("l", 0.5..1.0, LENGTH);
    case.draw("g", 5.0..15.0, ACCELERATION);
    case.draw("gamma", 0.0..0.2, PURE);
    case.draw("least_rate", 0.01..0.1, RATE);
    case.draw("der(theta)", 0.3..3.0, RATE);
}

fn disc(case: &mut Case) {
    case.draw("m", 0.5..2.0, MASS);
    case.draw("r", 0.5..1.0, LENGTH);
    case.draw("g", 5.0..10.0, ACCELERATION);
    case.draw("lean heading", -0.3..0.3, PURE);
    case.draw("der(heading) der(lean)", -0.5..0.5, RATE);
    case.draw("der(spin)", 3.0..6.0, RATE);
}

fn crank(case: &mut Case) {
    case.draw("r", 0.3..0.6, LENGTH);
    case.draw("l", 1.0..2.0, LENGTH);
    case.draw("flywheel", 0.1..1.0, INERTIA);
    case.draw("rod_mass piston_mass", 0.5..2.0, MASS);
    case.draw("torque", -1.0..1.0, ENERGY);
    case.draw_or("drag", 0.0..2.0, [0.0], DAMPING);
    case.draw("g", 5.0..15.0, ACCELERATION);
    case.draw("theta", -3.0..3.0, PURE);
    case.draw_or("der(theta)", -5.0..5.0, [0.0], RATE);
}
