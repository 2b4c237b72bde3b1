//! Pong's standard run: 10 s, or 100,000 ticks of the players' clocks, sampled every 5 ms.

use crate::figures::{Figure, Workload};
use crate::gallery::pong::{PongState, scenarios};
use crate::timing::race;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::f64::consts::TAU;
use std::hint::black_box;

const TICK: f64 = 1e-4;
const TICKS_PER_SAMPLE: usize = 50;
const SAMPLES: usize = 2000;

/// The ball, the paddles and the scores.
type Sample = [f64; 6];

/// The same rules with one Euler step to a tick. It finds each event up to a tick late, and so is a floor, not a rival.
struct ByHand {
    dice: Xoshiro256PlusPlus,
    ball: [f64; 2],
    velocity: [f64; 2],
    paddles: [(f64, f64); 2],
    score: [f64; 2],
    ticks_to_serve: u32,
}

impl ByHand {
    fn random(&mut self) -> f64 {
        (self.dice.next_u64() >> 11) as f64 * (0.5 * f64::EPSILON)
    }

    fn launch(&mut self, [vx, vy]: [f64; 2]) {
        let share = 100.0 / vx.hypot(vy).max(100.0);
        self.velocity = [share * vx, (share * vy).abs().max(1.0).copysign(vy)];
    }

    fn tick(&mut self) {
        for (i, gain) in [40.0, 30.0].into_iter().enumerate() {
            let (noise, (x, speed)) = (900.0 * self.random() - 450.0, self.paddles[i]);
            let speed = speed + TICK * (gain * (self.ball[0] - x) + noise).clamp(-600.0, 600.0);
            let x = x + TICK * speed;
            self.paddles[i] = if x.abs() > 0.8 { (0.8f64.copysign(x), 0.0) } else { (x, speed) };
        }
        if self.ticks_to_serve > 0 {
            self.ticks_to_serve -= 1;
            if self.ticks_to_serve == 0 {
                let (sin, cos) = (TAU * self.random()).sin_cos();
                self.launch([4.0 * cos, 4.0 * (sin + 0.4f64.copysign(sin))]);
            }
            return;
        }
        self.ball = [0, 1].map(|axis| self.ball[axis] + TICK * self.velocity[axis]);
        let ([x, y], [vx, vy]) = (self.ball, self.velocity);
        let offset = x - self.paddles[usize::from(y > 0.0)].0;
        if x.abs() >= 0.95 {
            self.velocity[0] = vx.copysign(-x);
        }
        if y.abs() >= 1.5 {
            self.score[usize::from(y < 0.0)] += 1.0;
            (self.ball, self.ticks_to_serve) = ([0.0; 2], 1000);
        } else if (y.abs() - 1.0).abs() < 0.1 && offset.abs() <= 0.25 {
            let u = offset / 0.2;
            self.launch([vx * (0.5 + 0.5 * u.abs()) + 0.4 * vx.hypot(vy) * u, vy.copysign(-y)]);
            self.ball[1] = 0.9f64.copysign(y);
        }
    }
}

fn by_hand() -> Vec<Sample> {
    let mut game = black_box(ByHand {
        dice: Xoshiro256PlusPlus::seed_from_u64(0),
        ball: [0.7, -0.5],
        velocity: [3.0, 5.0],
        paddles: [(0.0, 0.0), (-0.5, 0.0)],
        score: [0.0; 2],
        ticks_to_serve: 0,
    });
    let sample = |_| {
        (0..TICKS_PER_SAMPLE).for_each(|_| game.tick());
        [game.ball[0], game.ball[1], game.paddles[0].0, game.paddles[1].0, game.score[0], game.score[1]]
    };
    (0..SAMPLES).map(sample).collect()
}

pub fn report() {
    let (simulation, interval) = (scenarios()[0].simulation(), TICK * TICKS_PER_SAMPLE as f64);
    let sample = |s: PongState| -> Sample {
        [s.field.x, s.field.y, s.field.paddle[0], s.field.paddle[1], s.field.score[0], s.field.score[1]]
    };
    let mut whole = || {
        let run = simulation.run(interval * SAMPLES as f64).expect("the game runs");
        black_box(run.sample(interval).map(sample).collect::<Vec<_>>());
    };
    let mut in_pieces = || {
        let mut live = simulation.live().expect("the game starts");
        let piece = |_| live.advance(interval).map(drop).map(|()| sample(live.state())).expect("the game runs");
        black_box((0..SAMPLES).map(piece).collect::<Vec<_>>());
    };
    let [whole, in_pieces, theirs] = race([&mut whole, &mut in_pieces, &mut || _ = black_box(by_hand())]);
    Figure::new(Workload::Pong, whole).print();
    Figure::new(Workload::Pong, in_pieces).by("routh, as a `Live`").print();
    Figure::new(Workload::Pong, theirs).by("fixed steps by hand").print();
}
