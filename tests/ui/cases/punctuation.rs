routh::model! {
    pub model Spring {
        param m = 1
        param k = 4,
        param c = 0.1, rest = 1;
        coord x;
        param stiffness: 5.0;
        parm mu = 0.3;
        kinetic = m * der(x)^2 / 2;
        potential k (x - rest)^2 stiffness;
        dissipation 2c * der(x)^2;
        force x = -mu;
        impact floor: x >= 0 { restitution = 0.5 }
        constraint rod: x = 1;
        impact x <= 2;
        body block { mass: 1; shape: square(1) }
        fn half(a) { a / 2; }
        output height = block.y + half(x) + .5;
        if x > 0 { potential x; }; else { potential -x; }
        mode Stuck;
    }
}

fn main() {
    let spring = Spring { rest: 2.0, mu: 0.1, stiffness: 1.0, ..Spring::default() };
    let end: SpringState = routh::Simulation::new(&spring).run(1.0).unwrap().end();
    let spring_types::Outputs { height } = spring.outputs(&end);
    println!("{height} {} {} {}", end.block.y, end.der.x, end.mode == SpringMode::Stuck);
}
