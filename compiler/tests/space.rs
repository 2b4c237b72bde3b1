//! The mistakes of frames and bodies in space.

mod support;

use support::check;

#[test]
fn frames() {
    check(&[
        ("let f = rotation([0, 0, 0], x);", "[0, 0, 0]", "must not be zero"),
        ("let f = rotation(x, [0, 0, 1]);", "x", "an axis `[x, y, z]`, and then the angle"),
        ("let f = rotation([0, 0, 1]);", "[0, 0, 1]", "expected a number"),
        ("let f = rotation_x(x, x);", "rotation_x", "takes 1 argument"),
        ("let p = rotation_x(x) * [1, 2];", "[1, 2]", "a point in space"),
        ("let v = velocity(rotation_x(x), [1, 2]);", "[1, 2]", "a point in space"),
        ("let v = twist([x, 0, 0]);", "[x, 0, 0]", "expected a frame"),
        ("let a = rotation_x(x).angle;", "angle", "`position`, `orientation`, `rotation` and `spin`"),
        ("let v = der(rotation_x(x));", "rotation_x(x)", "a frame has no `der`"),
        ("force twist(rotation_x(x)): [1, 2, 3];", "[1, 2, 3]", "a vector of 6"),
        ("draw line([0, 0], [x, 0, 0]);", "[0, 0]", "a point in space"),
        ("draw wall([0, 1]) { at: rotation_x(x) }", "rotation_x(x)", "cannot be drawn in space"),
    ]);
}

#[test]
fn bodies() {
    let skewed = "[[1, 0.1, 0], [0, 1, 0], [0, 0, 1]]";
    let saddle = "[[1, 2, 0], [2, 1, 0], [0, 0, 1]]";
    check(&[
        ("body b { mass: 1, inertia: [1, 2] }", "[1, 2]", "a 3×3 matrix or the three numbers of its diagonal"),
        ("body b { mass: 1, inertia: 2, at: rotation_x(x) }", "2", "a 3×3 matrix"),
        ("body b { mass: 1, inertia: [1, 1, 0] }", "[1, 1, 0]", "positive definite"),
        (&format!("body b {{ mass: 1, inertia: {skewed} }}"), skewed, "must be symmetric"),
        (&format!("body b {{ mass: 1, inertia: {saddle}, at: rotation_x(x) }}"), saddle, "positive semidefinite"),
        ("body b { mass: 1, inertia: [1, 1, oops] } start b.z = 1;", "oops", "unknown name"),
        ("body b { mass: 1, inertia: [1; 3], shape: disc(1) }", "disc(1)", "shapes are planar"),
        ("body b { mass: 1, at: [0, 0, 1] }", "[0, 0, 1]", "could never move"),
        ("body b { mass: 1, at: rotation_x(der(x)) }", "rotation_x(der(x))", "`at` may use"),
        ("obstacle o { shape: disc(1), at: [0, 0, 1] }", "[0, 0, 1]", "obstacles are planar"),
        ("body b { mass: 1, at: [x, 0] } gravity [0, 0, 0, 1];", "[0, 0, 0, 1]", "a vector of 2 or 3"),
        ("body b[0] { mass: 1, inertia: 1 } body b[1] { mass: 1, inertia: [1; 3] }", "b", "the same shape"),
    ]);
}

/// Each case follows the declaration of a free body `b`.
fn check_with_body(cases: &[(&str, &str, &str)]) {
    for (statements, place, words) in cases {
        check(&[(&format!("body b {{ mass: 1, inertia: [1, 2, 2] }} {statements}"), place, words)]);
    }
}

#[test]
fn free_bodies() {
    check_with_body(&[
        ("obstacle o { shape: disc(1) } collide b, o;", "b", "only planar shapes collide"),
        ("start b.angle = 1;", "angle", "`orientation`"),
        ("start b.orientation = [0, 0, 0, 0];", "b", "the orientation of `b` must not be zero"),
        ("start b.orientation = [1, 0, 0];", "[1, 0, 0]", "a vector of 4"),
        ("start b = [1, 2, 3];", "[1, 2, 3]", "a vector of 7"),
        ("start b.spin = [x, 0, 0];", "[x, 0, 0]", "only params and consts"),
        ("start rotation_x(x).orientation = [1, 0, 0, 0];", "rotation_x(x).orientation", "have start values"),
        ("b.spin = [1, 0, 0];", "b.spin", "write `start b.spin = …;`"),
        ("guess b.spin[0];", "b.spin[0]", "only as a whole"),
        ("guess twist(b)[1];", "twist(b)[1]", "only as a whole"),
        ("twist(b) = [0; 6];", "twist(b)", "write `start twist(b) = …;`"),
        ("start b.position = rotation(1);", "rotation(1)", "a vector of 3, but this is a frame"),
        ("on t > 1 { b.spin = rotation(1); }", "rotation(1)", "a vector of 3, but this is a frame"),
        ("start b.orientation = rotation_x(1);", "rotation_x(1)", "read its `.orientation`"),
        ("body c { mass: 1, inertia: 0.4 } start c.z = 1;", "z", "`[j; 3]`"),
        ("body c { mass: 1, inertia: 1 } start c = b.frame;", "b.frame", "a vector of 3"),
    ]);
}

#[test]
fn units() {
    check_with_body(&[
        ("let f = rotation_y(2cm);", "2cm", "an angle must be"),
        ("let f = translation([0, 0, 2ms]);", "[0, 0, 2ms]", "must be in `m`"),
        ("let p = b.frame * [0, 0, 2ms];", "[0, 0, 2ms]", "must be in `m`"),
        ("start b.spin = [0, 0, 2cm];", "[0, 0, 2cm]", "but this is in `m`"),
        ("param j: kg = [1; 3]; body c { mass: 1, inertia: j }", "j", "a body's inertia must be in"),
        ("param f: N = 1; force twist(b): [f, 0, 0, f, 0, 0];", "[f, 0, 0, f, 0, 0]", "but this is in `N`"),
    ]);
}
