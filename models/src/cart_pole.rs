//! The cart-pole.

use routh_cli::Scenario;

routh::model! {
    /// A pole hinged on a cart, which is pushed along a track.
    pub model CartPole {
        /// The mass of the cart.
        param cart_mass: kg = 1;
        /// The mass at the pole's tip.
        param pole_mass: kg = 0.2;
        /// The length of the pole.
        param l: m = 0.5;
        /// The acceleration of gravity.
        param g: m/s^2 = 9.81;
        /// Where the cart is.
        coord x: m = 0;
        /// The pole's angle from upright, toward positive x.
        coord theta: rad = 0.3;
        /// The force on the cart.
        input u: N = 0;

        require cart_mass > 0 && pole_mass > 0 && l > 0;

        body cart { mass: cart_mass, shape: rectangle(l / 2, l / 5), at: [x, 0] }
        body tip { mass: pole_mass, inertia: 0, shape: disc(l / 12), at: [x + l * sin(theta), l * cos(theta)] }
        gravity [0, -g];
        force x: u;

        draw line(cart.position, tip.position);
        draw line([-1.2, -l / 10], [1.2, -l / 10]) { color: "gray" }
    }
}

/// State feedback that puts the poles of the default model, linearized upright, at −2, −3, −5 and −6.
fn balance(s: &mut CartPoleState) {
    s.u = 9.174 * s.x + 11.009 * s.der.x + 61.859 * s.theta + 13.505 * s.der.theta;
}

/// With a controller, and without.
pub fn scenarios() -> Vec<Scenario<CartPole>> {
    vec![
        Scenario::new("balance", "A Rust controller, called 100 times a second, holds the pole upright.")
            .control(0.01, balance),
        Scenario::new("fall", "Left alone, the pole falls and swings."),
    ]
}
