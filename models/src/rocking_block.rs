//! Housner's rocking block (1963).

use routh_cli::Scenario;

routh::model! {
    /// A slender block that rocks from corner to corner until it stands.
    pub model RockingBlock {
        /// Its mass.
        param mass: kg = 1;
        /// Its width.
        param width: m = 0.5;
        /// Its height.
        param height: m = 2;
        /// The acceleration of gravity.
        param g: m/s^2 = 10;
        /// The friction of the floor, which is enough that no corner slips.
        param friction = 1;
        /// How far it leans on its right corner at the start.
        param tilt: rad = 0.1;

        require tilt >= 0;

        /// The block.
        body block { mass, shape: rectangle(width, height) }
        start block = translation([width / 2, 0]) * rotation(-tilt) * translation([-width, height] / 2);
        obstacle floor { shape: wall([0, 1]) }
        gravity [0, -g];
        // A corner that lands stays down, so the angular momentum about it is kept.
        collide block, floor { restitution: 0, friction }
    }
}

/// With and without enough grip.
pub fn scenarios() -> Vec<Scenario<RockingBlock>> {
    vec![
        Scenario::new("rock", "It rocks ever faster, and stands after 7.16 s."),
        Scenario::new("icy", "On a slippery floor its corners slide.")
            .params(RockingBlock { friction: 0.05, ..RockingBlock::default() }),
    ]
}
