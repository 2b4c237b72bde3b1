routh::model! {
    pub model Ball {
        param mass = 1;
        param yield = 250e6;
        state t = 0;
        coord y = 1;
        kinetic mass * y_dot^2 / 2;
        dissipation (dy/dt)^2;
        potential maas * y;
        potential sqr(y) + log(y);
        potential lift;
        let lift = 2 * y;
        T = y^2;
        output total = T + yield;
        der(heat) = y - heat;
        force drag: -der(y);
        impact ground: y >= 0;
        on ground { goto Restng; }
        mode Resting {}
        for i in 0..2 { output tip = i * y; }
        fn factorial(n) { n * factorial(n - 1) }
        output many = factorial(3);
        draw disc(0.1) { color: red }
        part wheel = Wheal;
    }

    pub model Wheel {}
    pub model WheelState {}
    pub model RC {}
    pub model Rc {}
    pub(everywhere) model Cart {}
    pub model type {}
}

use BallMode::*;

impl Ball {
    fn rests(state: &BallState) -> bool {
        matches!(state.mode, Resting) && state.der.y == 0.0
    }
}

fn main() {
    let ball = Ball { r#yield: 1.0, ..Ball::default() };
    println!("{} {}", Ball::rests(&ball.start()), ball.outputs(&ball.start()).tip[1]);
    println!("{:?} {:?} {:?} {:?}", Wheel::default().start(), RC::default(), Rc::default(), Cart::default());
}
