//! Planar chains of point masses, in absolute angles, whose masses and lengths are params.

pub const G: f64 = 9.81;

macro_rules! chain {
    ($name:ident, $links:literal) => {
        routh::model! {
            pub model $name {
                const N = $links;
                param m = [1 + 0.1 * i for i in 0..N];
                param l = [1 - 0.02 * rem(i, 20) for i in 0..N];
                coord q = [0; N];
                let mut p = [0, 0];
                for i in 0..N {
                    p += l[i] * [sin(q[i]), -cos(q[i])];
                    kinetic m[i] * dot(der(p), der(p)) / 2;
                    potential m[i] * 9.81 * p[1];
                }
            }
        }
    };
}

chain!(Chain2, 2);
chain!(Chain5, 5);
chain!(Chain10, 10);
chain!(Chain20, 20);
chain!(Chain200, 200);
