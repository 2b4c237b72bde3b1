routh::model! {
    pub model Shapes {
        param n = 3;
        coord p = [0, 1];
        coord q = [0; n];
        kinetic der(p)^2 / 2;
        potential 9.81 * p;
        potential p[2];
        potential (p[0] > 0) * p[0];
        output moved = p + [1, 2, 3];
        output square = p * p;
        force p: 1;
    }

    pub model Mechanics {
        param m = 1;
        param weight = 9.81 * m;
        coord x = 0;
        coord y = 2 * x;
        kinetic m * der(der(x))^2;
        der(x) = 1;
        m * der(der(x)) = -x;
        impact limit: der(x) <= 1;
        impact floor: x >= 0 { restitution: 1.5 }
        body block { shape: square(1) }
        gravity 9.81;
    }

    pub model Massless {
        coord x = 0;
        coord y = 0;
        kinetic der(x)^2 / 2;
        potential y;
        dissipation x^2;
    }

    pub model Still {
        state x = 0;
        kinetic der(x)^2 / 2;
    }

    pub model Units {
        param m: kg = 1;
        param l: cm = 50;
        param g: m/s^2 = 9.81;
        param tilt = 30 deg;
        param reach = 2 m;
        coord h: m = 1;
        kinetic m * der(h) / 2;
        potential m * g * sin(h) * h;
        output sum = h + g;
        every 1s { stop; }
    }
}

fn main() {
    println!("{} {}", Shapes::default().start().q[2], Mechanics::default().weight);
    println!("{} {}", Massless::default().accelerations(&Massless::default().start())[1], Still::default().start().x);
    println!("{}", Units { tilt: 0.1, ..Units::default() }.prepare().energy(&Units::default().start()).total);
}
