//! What is measured of the bird's flight, with derivatives.

use crate::angry_birds_space::AngryBirdsSpace;
use routh::{EventKind, Run, Simulation};
use routh_optimize::{Error, Number, Shot, Trajectory};

/// How many times along a flight are searched for its nearest approaches.
pub const SAMPLES: usize = 40;

/// A position and a velocity.
pub type Motion = [[f64; 2]; 2];

/// The time and the distance at which the bird comes nearest to something, within a span of its flight.
pub fn nearest(flight: &Run<AngryBirdsSpace>, [from, to]: [f64; 2], other: impl Fn(f64) -> Motion) -> (f64, f64) {
    let distance_and_rate = |t: f64| {
        let (s, [[x, y], [vx, vy]]) = (flight.at(t).unwrap_or_else(|| flight.end()), other(t));
        let (x, y) = (s.bird.x - x, s.bird.y - y);
        (x.hypot(y), x * (s.der.bird.x - vx) + y * (s.der.bird.y - vy))
    };
    let step = (to - from) / SAMPLES as f64;
    let samples = (0..=SAMPLES).map(|k| from + step * k as f64).map(|t| (t, distance_and_rate(t).0));
    let (t, _) = samples.fold((from, f64::INFINITY), |best, own| if own.1 < best.1 { own } else { best });
    let (mut early, mut late) = ((t - step).max(from), (t + step).min(to));
    for _ in 0..40 {
        let middle = 0.5 * (early + late);
        *(if distance_and_rate(middle).1 < 0.0 { &mut early } else { &mut late }) = middle;
    }
    (late, distance_and_rate(late).0)
}

fn velocity(read: impl Fn(&str) -> Result<Number, Error>) -> Result<[Number; 2], Error> {
    Ok([read("der(bird.x)")?, read("der(bird.y)")?])
}

pub struct Flight {
    /// The same run without derivatives, which is cheap to search.
    pub plain: Run<AngryBirdsSpace>,
    run: Trajectory,
    time: Number,
}

impl Flight {
    /// The simulation starts with this speed and heading.
    pub fn new(
        simulation: &Simulation<AngryBirdsSpace>,
        speed: Number,
        heading: Number,
        time: Number,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let shot = Shot::new(simulation).set("der(bird.x)", speed * heading.cos());
        Ok(Self {
            plain: simulation.run(time.value())?,
            run: shot.set("der(bird.y)", speed * heading.sin()).run(time)?,
            time,
        })
    }

    /// From something that has this motion at the time `t`, to the bird.
    fn offset(&self, t: Number, [at, rate]: Motion) -> Result<[Number; 2], Error> {
        let part = |name: &str, i: usize| self.run.at(t, name).map(|own| own - at[i] - rate[i] * (t - t.value()));
        Ok([part("bird.x", 0)?, part("bird.y", 1)?])
    }

    /// How far the bird ends ahead of something, along its own velocity, and how far to its side.
    pub fn passing(&self, other: Motion) -> Result<[Number; 2], Error> {
        let ([x, y], [vx, vy]) = (self.offset(self.time, other)?, velocity(|name| self.run.end(name))?);
        Ok([x * vx + y * vy, x * vy - y * vx].map(|product| product / vx.hypot(vy)))
    }

    /// A distance is stationary at the nearest approach, so that time needs no derivative unless it is the last.
    pub fn least_distance(&self, other: impl Fn(f64) -> Motion) -> Result<Number, Error> {
        let (t, _) = nearest(&self.plain, [0.0, self.time.value()], &other);
        self.offset(self.time.min(t), other(t)).map(|[x, y]| x.hypot(y))
    }

    /// The change of velocity at a bounce, as a share of the speed before it.
    pub fn kick(&self, bounce: &str) -> Result<Number, Error> {
        let bounce = self.run.event(bounce, 0)?;
        let (before, after) = (velocity(|name| bounce.before(name))?, velocity(|name| bounce.after(name))?);
        Ok((after[0] - before[0]).hypot(after[1] - before[1]) / before[0].hypot(before[1]))
    }

    /// The least squared sine of the angles at which the bird crosses a circle. If it passes by instead, a measure that also falls
    /// to 0 at a graze.
    pub fn squared_slant(&self, centre: [f64; 2], radius: f64) -> Result<Number, Error> {
        let mut slants = Vec::new();
        for event in self.run.events().filter(|event| event.kind() == EventKind::Switch) {
            let (x, y) = (event.before("bird.x")? - centre[0], event.before("bird.y")? - centre[1]);
            if (x.hypot(y) / radius - 1.0).abs() < 1e-6 {
                let [vx, vy] = velocity(|name| event.before(name))?;
                slants.push(((x * vx + y * vy) / (radius * vx.hypot(vy))).powi(2));
            }
        }
        let still = |_| [centre, [0.0; 2]];
        let (t, distance) = nearest(&self.plain, [0.0, self.time.value()], still);
        let is_on_the_way = (1e-6..1.0).contains(&(t / self.time.value()));
        if distance > radius && is_on_the_way {
            slants.push((self.least_distance(still)? / radius).powi(2) - 1.0);
        }
        Ok(slants.into_iter().fold(1.0.into(), Number::min))
    }
}
