routh::model! {
    pub model Ball {
        param mass = 1;
        param g = 9.81
        coord y = 1;
        output heights = [y, maas];

        kinetic mass * der(y)^2 / 2;
        potential mass * g * y;
        impact floor: y >= 0 { restitution: 0.8, grip: 0.3 }
    }
}

fn main() {
    let ball = Ball { g: 1.62, ..Ball::default() };
    let run = routh::Simulation::new(&ball).run(1.0).unwrap();
    println!("{} {}", ball.outputs(&run.end()).heights[1], ball.prepare().accelerations(&run.end())[0]);
}
