//! A crowd that surrounds a target.

use routh_cli::Scenario;

routh::model! {
    /// Thirty discs close in on a moving target, and spread into a ring around it.
    pub model Horde {
        const N = 30;

        /// The mass of a disc.
        param mass: kg = 1;
        /// The radius of a disc.
        param radius: m = 0.2;
        /// How far from the target each wants to be.
        param fighting_distance: m = 4;
        /// The stiffness of the spring toward that distance.
        param stiffness: N/m = 2;
        /// The damping along the line to the target.
        param damping: N*s/m = 3;
        /// The damping across that line, which stops a disc from orbiting.
        param sideways_damping: N*s/m = 0.6;
        /// The push of a neighbour that is as near as a disc wants it.
        param repulsion: N = 1;
        /// The spacing that a disc wants far from the target, and how much more it wants at the target.
        param spacing: m = [0.6, 0.6];
        /// The radius of the circle that the target walks.
        param walk_radius: m = 6;
        /// The speed of the target.
        param walk_speed: m/s = 0.5;

        /// Where the target is.
        output target = walk_radius * [cos(walk_speed * t / walk_radius), sin(walk_speed * t / walk_radius)];
        draw disc(2 * radius) { at: target, color: "gold", trail: 4 }

        for i in 0..N {
            /// The discs.
            coord p[i]: m = [-8 - 1.2 * floor(i / 6), 1.2 * rem(i, 6) - 3 + 0.1 * floor(i / 6)];
            body unit[i] { mass, shape: disc(radius), at: p[i] }
        }

        let range = [norm(p[i] - target) for i in 0..N];
        let wanted = [spacing[0] + spacing[1] / (1 + (range[i] / fighting_distance)^2) for i in 0..N];

        /// The push on a disc from one neighbour, which falls off steeply beyond the spacing that it wants.
        fn shove(i, j) {
            let apart = p[min(i, j)] - p[max(i, j)];
            sign(j - i) * apart / norm(apart)^6
        }

        for i in 0..N {
            let outward = (p[i] - target) / range[i];
            potential stiffness * (range[i] - fighting_distance)^2 / 2;
            dissipation closing: damping * der(range[i])^2 / 2;
            dissipation sideways: sideways_damping * cross(outward, der(p[i] - target))^2 / 2;

            // Whatever part of the neighbours' push points at the target is dropped, so no one is crushed inward.
            let crowd = repulsion * wanted[i]^5 * sum(if j == i { 0 } else { shove(i, j) } for j in 0..N);
            /// The push of its neighbours on each disc.
            output push[i] = crowd - min(dot(crowd, outward), 0) * outward;
            force p[i]: push[i];
        }
    }
}

/// The chase.
pub fn scenarios() -> Vec<Scenario<Horde>> {
    vec![Scenario::new("chase", "They set out in a block, catch up, and close the ring.").until(60.0)]
}
