//! Generated code builds with no `std` and no allocator, under another name for routh and under the strictest lints.
//!
//! Build this package alone, since Cargo turns on the features that any other member of the workspace asks for.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, unreachable_pub, clippy::pedantic, clippy::nursery)]

renamed::model! {
    /// Neither q[1], [0, -g] nor x<y and y>0 is markup, but [`Lamp`] is a link.
    pub model Sampler {
        param V0 = 1234567.891;
        param turn = pi;
        param is_on = true;
        input push = [0, 0];
        state heat = 0;
        /// q[1] is measured from q[0].
        coord q = [0.1, 0.2];
        body block { mass: 1, shape: square(1) }
        obstacle ground { shape: wall([0, 1]), at: [0, -5] }
        /// Its height is tip[1].
        output tip = [sin(q[0]), -cos(q[0] + q[1])];
        output is_high = tip[1] > 0;
        output lurch = der(der(q[0]));
        kinetic norm(der(tip))^2 + dot(der(q), der(q));
        if is_on && q[0] > 0 { potential q[0]^2.5 / V0 + atan2(q[1], turn); }
        force tip: push;
        der(heat) = exp(-heat) + floor(t);
        gravity [0, -10];
        impact stop: q[1] <= 1 { restitution: 0.5 }
        collide block, ground;
    }

    pub model Lamp {
        param period: s = 500ms;
        input level: m = 0;
        state flashes = 0;
        output is_lit = mode == Lit;
        /// Until level[0] rises.
        mode Dark { when light: level > 1cm { flashes += choose([1, 2]); goto Lit; } }
        mode Lit {
            every period { goto Dark; }
            draw text("Flashes", flashes) { at: [0, level], color: "gold" }
        }
    }

    pub model Signal {
        part sampler = Sampler { turn: 3 };
        for i in 0..2 { part lamp[i] = Lamp; }
        connect lamp[0].level = sampler.heat;
        on impact(sampler.block) { stop; }
    }

    pub model Rod {
        coord p = [0.6, -1];
        guess p[1];
        kinetic dot(der(p), der(p)) / 2;
        potential 10 * p[1];
        constraint length: norm(p) == 1;
        output tension = -reaction(length);
    }

    model Unused {}
}

/// The block's acceleration at the start.
#[must_use]
pub fn fall() -> f64 {
    let model = Sampler::default().prepare();
    model.accelerations(&model.start())[3]
}

#[test]
fn a_model_works_with_the_maths_of_libm() {
    renamed::approx::assert_ulps_eq!(fall(), -10.0);
    let model = Sampler::default();
    renamed::approx::assert_abs_diff_eq!(model.outputs(&model.start()).tip[1], -0.955_336_489_125_606, epsilon = 1e-15);
    let rod = Rod::default();
    renamed::approx::assert_abs_diff_eq!(rod.outputs(&rod.start()).tension, 8.0, epsilon = 1e-13);
}
