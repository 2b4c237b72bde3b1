//! Small models, each in several spellings. Every number that has a dimension is a param.

/// Declares a model, and a twin with its coordinates and its terms in the opposite order. After `and`, each further model has
/// the same params and terms, in coordinates of its own.
macro_rules! spellings {
    ($name:ident, $twin:ident $params:tt $coordinates:tt $lets:tt $terms:tt $(and $other:ident $own:tt)*) => {
        spellings!(@model $name $params $coordinates $lets $terms);
        spellings!(@reverse $twin $params $coordinates [] $lets $terms []);
        $(spellings!(@model $other $params [$own] $lets $terms);)*
    };
    (@reverse $name:ident $params:tt [$first:tt $($rest:tt)*] [$($done:tt)*] $lets:tt $terms:tt []) => {
        spellings!(@reverse $name $params [$($rest)*] [$first $($done)*] $lets $terms []);
    };
    (@reverse $name:ident $params:tt [] $coordinates:tt $lets:tt [$first:tt $($rest:tt)*] [$($done:tt)*]) => {
        spellings!(@reverse $name $params [] $coordinates $lets [$($rest)*] [$first $($done)*]);
    };
    (@reverse $name:ident $params:tt [] $coordinates:tt $lets:tt [] $terms:tt) => {
        spellings!(@model $name $params $coordinates $lets $terms);
    };
    (@model $name:ident {$($params:tt)*} [$({$($coordinate:tt)*})*] {$($lets:tt)*} [$({$($term:tt)*})*]) => {
        routh::model! { pub model $name { $($params)* $($($coordinate)*)* $($lets)* $($($term)*)* } }
    };
}

// A driven double pendulum between a wall and a floor: on two rods, and in its angles.
spellings! {
    Swing, SwingReordered {
        param m = [1, 1]; param l = [1, 1]; param g = 1; param drag = 0; param push = 0; param rate = 1; param epoch = 0;
        param e = 1; param mu = 0; param reach = 1; param depth = 1; param angle = [0, 0]; param turn = [0, 0];
        fn arm(i, a) { l[i] * [sin(a), -cos(a)] }
        fn sweep(i) { l[i] * turn[i] * [cos(angle[i]), sin(angle[i])] }
    } [
        { coord a = arm(0, angle[0]); start der(a) = sweep(0); }
        { coord b = arm(0, angle[0]) + arm(1, angle[1]); start der(b) = sweep(0) + sweep(1); }
    ] {
        output p = b;
        output v = der(b);
    } [
        { kinetic m[0] * dot(der(a), der(a)) / 2; }
        { kinetic m[1] * dot(der(b), der(b)) / 2; }
        { potential m[0] * g * a[1]; }
        { potential m[1] * g * b[1]; }
        { dissipation drag * dot(der(a), der(a)) / 2; }
        { force a[0]: push * sin(rate * (t - epoch)); }
        { constraint upper: dot(a, a) == l[0]^2; }
        { constraint lower: norm(b - a) == l[1]; }
        { impact wall: b[0] >= -reach { restitution: e, friction: mu, slip: der(b[1]) } }
        { impact floor: b[1] >= -depth { restitution: e } }
    ]
}

routh::model! {
    pub model SwingInAngles {
        param m = [1, 1]; param l = [1, 1]; param g = 1; param drag = 0; param push = 0; param rate = 1; param epoch = 0;
        param e = 1; param mu = 0; param reach = 1; param depth = 1; param angle = [0, 0]; param turn = [0, 0];
        coord q = [angle[0], angle[1] - angle[0]];
        start der(q) = [turn[0], turn[1] - turn[0]];
        let elbow = rotation(q[0]) * translation([0, -l[0]]);
        body upper { mass: m[0], at: elbow }
        body lower { mass: m[1], at: elbow * rotation(q[1]) * translation([0, -l[1]]) }
        gravity [0, -g];
        output p = lower.position;
        output v = der(p);
        dissipation drag * (l[0] * der(q[0]))^2 / 2;
        force upper.position: [push * sin(rate * (t - epoch)), 0];
        impact wall: p[0] >= -reach { restitution: e, friction: mu, slip: v[1] }
        impact floor: p[1] >= -depth { restitution: e }
    }
}

// A point that bounces in a wedge with a round post, in flights that are polynomials; and in polar coordinates about the post.
spellings! {
    Wedge, WedgeReordered {
        param m = 1; param g = 1; param e = 1; param slope = [1, 1]; param post = [0, 1]; param radius = 0.1;
        param from = [0, 2]; param launch = [0, 0]; param origin = 0;
    } [
        { coord across = origin + from[0]; start der(across) = launch[0]; }
        { coord up = origin + from[1]; start der(up) = launch[1]; }
    ] {
        output p = [across - origin, up - origin];
        output v = der(p);
    } [
        { kinetic m * v[0]^2 / 2; }
        { kinetic m * v[1]^2 / 2; }
        { potential m * g * p[1]; }
        { impact left: p[1] >= -slope[0] * p[0] { restitution: e } }
        { impact right: p[1] >= slope[1] * p[0] { restitution: e } }
        { impact round: dot(p - post, p - post) >= radius^2 { restitution: e } }
    ]
    and WedgeInPolar {
        let arm = from - post;
        coord r = norm(arm);
        coord bearing = atan2(arm[1], arm[0]);
        start der(r) = dot(arm, launch) / norm(arm);
        start der(bearing) = cross(arm, launch) / dot(arm, arm);
        let across = origin + post[0] + r * cos(bearing);
        let up = origin + post[1] + r * sin(bearing);
    }
}

// A point on a rough, wavy floor that is shaken; and in coordinates that ride on the waves and drift.
spellings! {
    Hills, HillsReordered {
        param m = 1; param g = 1; param e = 0; param mu = 0; param height = 0.1; param span = 1; param shake = 0;
        param rate = 1; param epoch = 0; param from = [0, 0]; param launch = [0, 0]; param origin = 0;
        let sway = shake * (1 - cos(rate * (t - epoch)));
        fn ground(x) { height * cos(x / span) }
    } [
        { coord across = origin + from[0]; start der(across) = launch[0]; }
        { coord up = origin + ground(from[0]) + from[1]; start der(up) = launch[1]; }
    ] {
        output p = [across - origin, up - origin];
        output v = der(p);
        let along = p[0] - sway;
        let tilt = -height / span * sin(along / span);
        let stretch = sqrt(1 + tilt^2);
    } [
        { kinetic m * dot(v, v) / 2; }
        { potential m * g * p[1]; }
        { impact floor: (p[1] - ground(along)) / stretch >= 0 {
            restitution: e, friction: mu, slip: (der(along) + tilt * v[1]) / stretch
        } }
        { impact fence: p[0] <= 3 * span { restitution: e } }
    ]
    and HillsRidden {
        coord s = from[0] / span;
        coord clearance = from[1];
        start der(s) = launch[0] / span - rate;
        start der(clearance) = launch[1] + height / span * sin(from[0] / span) * launch[0];
        let across = origin + span * (s + rate * (t - epoch));
        let up = origin + clearance + ground(across - origin - sway);
    }
}

// Two blocks with dry friction, one on a belt, with play between them and a stop; and in their mean and their distance.
spellings! {
    Belt, BeltReordered {
        param m = [1, 1]; param k = [1, 1]; param grip = [1, 1]; param speed = 1; param play = 0.1; param e = 0.5;
        param reach = 1; param from = [0, 0]; param launch = [0, 0]; param origin = 0;
    } [
        { coord first = origin + from[0]; start der(first) = launch[0]; }
        { coord second = origin + from[1]; start der(second) = launch[1]; }
    ] {
        output p = [first - origin, second - origin];
        output v = der(p);
    } [
        { kinetic m[0] * v[0]^2 / 2; }
        { kinetic m[1] * v[1]^2 / 2; }
        { potential k[0] * p[0]^2 / 2; }
        { potential k[1] * max(p[0] - p[1] - play, 0)^2 / 2; }
        { if p[1] - p[0] > play { potential k[1] * (p[1] - p[0] - play)^2 / 2; } }
        { dissipation grip[0] * abs(v[0] - speed); }
        { force p[1]: -grip[1] * sign(v[1]); }
        { impact stop: p[1] <= reach { restitution: e } }
    ]
    and BeltMixed {
        coord mean = (from[0] + from[1]) / 2;
        coord apart = from[1] - from[0];
        start der(mean) = (launch[0] + launch[1]) / 2;
        start der(apart) = launch[1] - launch[0];
        let first = origin + mean - apart / 2;
        let second = origin + mean + apart / 2;
    }
}

// A plank and a disc that are thrown into a corner.
spellings! {
    Toss, TossReordered {
        param m = [1, 1]; param size = [1, 1]; param radius = 1; param g = 1; param e = 1; param mu = 0; param slope = 0;
        param from = [[0, 2], [2, 2]]; param reach = 2; param origin = 0;
    } [
        { body plank { mass: m[0], shape: rectangle(size[0], size[1]) } start plank.position = from[0] + [origin; 2]; }
        { obstacle floor { shape: wall([slope, 1]), at: [origin; 2] } }
        { body puck { mass: m[1], shape: disc(radius) } start puck.position = from[1] + [origin; 2]; }
        { obstacle side { shape: wall([1, 0]), at: [origin - reach, 0] } }
    ] {
        output p = [plank.x - origin, plank.y - origin, puck.x - origin, puck.y - origin];
        output v = der(p);
    } [
        { gravity [0, -g]; }
        { collide plank, puck with floor { restitution: e, friction: mu } }
        { collide plank, puck with side { restitution: e } }
        { collide plank, puck { restitution: e, friction: mu } }
    ]
}

// A mass under a fast and noisy controller that saturates, with an input, a slow clock and a wall.
spellings! {
    Servo, ServoReordered {
        param m = 1; param k = 1; param gain = 1; param cap = 1; param noise = 0; param period = 1; param reach = 1;
        param e = 0.5; param from = 0;
    } [
        { coord x = from; }
        { state command = 0; }
        { state target = 0; }
        { input load = 0; }
    ] {} [
        { kinetic m * der(x)^2 / 2; }
        { potential k * x^2 / 2; }
        { force x: clamp(command, -cap, cap); }
        { force x: load; }
        { impact wall: x >= -reach { restitution: e } }
        { every period { command = k * (target - x) - gain * der(x) + noise * normal(0, 1); }
          every 150 * period { target = reach * random(-1.5, 1); } }
    ]
}

// A hopper on a springy leg, with modes, events and a state that flows.
spellings! {
    Hopper, HopperReordered {
        param m = 1; param g = 1; param k = 1; param leg = 1; param drag = 0; param kick = 0; param lag = 1; param from = 2;
    } [
        { coord y = from; }
        { state charge = 0; }
        { state hops = 0; }
        { state top = 0; }
    ] {} [
        { kinetic m * der(y)^2 / 2; }
        { potential m * g * y; }
        { on apex: der(y) < 0 { top = y; } }
        { on spent: charge < 0.3 { hops += 0.5; } }
        { mode Flight {
              der(charge) = (1 - charge) / lag;
              when land: y <= leg { hops += 1; goto Stance; }
          }
          mode Stance {
              der(charge) = -3 * charge / lag;
              potential k * leg^2 * max(1 - y / leg, 0)^2.5;
              dissipation drag * der(y)^2 / 2;
              force y: if der(y) < 0 { 0 } else { kick * charge };
              when leave: y > leg { goto Flight; }
          } }
    ]
}
