//! The model of the saved files. It lands at t = 1, at 10 m/s.

routh::model! {
    /// A ball that is dropped.
    pub model Ball {
        param e = 0.5;
        param g = 10;
        param has_floor = true;
        input push = 0;
        input is_lit = false;
        coord y = 5;
        state luck = [0; 3];

        kinetic der(y)^2 / 2;
        potential weight: g * y;
        force y: push;
        if has_floor { impact floor: y >= 0 { restitution: e } }

        on start { luck = [random(0, 1), normal(0, 1), choose([1, 2, 3])]; }
        mode Fresh { on landing: impact(floor) { goto Used; } }
        mode Used {}

        output feet = y / 0.3048;
        draw disc(0.1) { at: [0, y] }
    }
}
