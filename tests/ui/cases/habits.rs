routh::model! {
    pub model Python {
        # a pendulum
        coord theta = 1;
        kinetic der(theta)**2 / 2;
        potential -np.cos(theta);
        potential theta if theta > 0 else 0;
        def drag(v): return v^2;
        for i in range(3) { potential theta * i; }
        if theta > 1 { potential drag(theta); } elif not theta > 0 { potential -theta; }
        output w = diff(theta, t);
        output turns = theta / math.pi;
    }

    pub model Matlab {
        param A = [1, 2; 3, 4];
        coord q = zeros(2, 1);
        potential q.^2;
        for j = 1:2 { kinetic der(q[j])^2; }
        if t ~= 0 { potential q(1); }
        output corner = A[0, 1];
    }

    pub model Modelica {
        parameter Real bounce = 0.8;
        Real h(start = 1);
        state speed = 0;
        der(speed) = -sin(time);
        when h < 0 { reinit(speed, -bounce * pre(speed)); }
        when h > 2 then speed = 0; end when;
    }

    pub model C {
        const double g = 9.81;
        coord p[3] = 0;
        state count = 0;
        potential pow(p[0], 2) * M_PI;
        output side = p[1] > 0 ? 1 : -1;
        for (k = 0; k < 3; k++) { kinetic der(p[k])^2; }
        every 1 { count++; }
    }

    #[derive(Debug)]
    pub model Rust {
        const N: usize = 2;
        pub param l = 1.0f64;
        coord x = vec![0.0; N];
        let (a, b) = (x[0], x[1]);
        potential a.sin();
        potential b.powi(2);
        output half_turn = std::f64::consts::PI;
        output first = x.0;
        output some = x[0..1];
    }
}

fn main() {
    println!("{}", Python::default().outputs(&Python::default().start()).w);
    println!("{} {}", Matlab::default().A[1][0], Matlab::default().start().q[1]);
    println!("{}", routh::Simulation::new(&Modelica { bounce: 0.5 }).run(1.0).unwrap().end().h);
    println!("{} {}", C::default().start().p[2], Rust { l: 2.0 }.start().x[1]);
}
