//! Writes seeded random models, each twice: in the model language, and as plain Rust on dual numbers.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::fmt::Write;

const MODELS: u64 = 24;

/// One expression in the two spellings.
#[derive(Clone)]
struct Twin {
    model: String,
    rust: String,
}

/// Each is smooth, or at least defined, for all `A` and `B`.
const OPERATIONS: [(&str, &str); 26] = [
    ("(A + B)", "(A + B)"),
    ("(A - B)", "(A - B)"),
    ("(A * B)", "(A * B)"),
    ("(A * B)", "(A * B)"),
    ("(-A^2)", "(-A * A)"),
    ("(A / (2 + B^2))", "(A / (B * B + 2.0))"),
    ("sin(A)", "A.sin()"),
    ("cos(A)", "A.cos()"),
    ("(B * sin(A) - A * cos(B))", "(B * A.sin() - A * B.cos())"),
    ("tan(sin(A))", "A.sin().tan()"),
    ("asin(sin(A) / 2)", "(A.sin() / 2.0).asin()"),
    ("acos(cos(A) * 0.7)", "(A.cos() * 0.7).acos()"),
    ("atan(A)", "A.atan()"),
    ("atan2(A, 2 + cos(B))", "(A / (B.cos() + 2.0)).atan()"),
    ("sinh(tanh(A))", "A.tanh().sinh()"),
    ("cosh(sin(A))", "A.sin().cosh()"),
    ("exp(-A^2)", "(-A * A).exp()"),
    ("ln(2 + sin(A))", "(A.sin() + 2.0).ln()"),
    ("norm([A, B, 1])", "(A * A + B * B + 1.0).sqrt()"),
    ("((1 + A^2)^-1.5)", "(A * A + 1.0).powf(-1.5)"),
    ("((2 + sin(A))^cos(B))", "(A.sin() + 2.0).powd(B.cos())"),
    ("((2 + cos(A))^p[0])", "(A.cos() + 2.0).powd(p[0])"),
    ("abs(A - 0.1)", "pick(A - 0.1, A - 0.1, -A + 0.1)"),
    ("max(A, B + 0.1)", "pick(A - B - 0.1, A, B + 0.1)"),
    ("(if A > 0.2 { (A - 0.2)^2.5 } else { B })", "pick(A - 0.2, (A - 0.2).powf(2.5), B)"),
    ("(A * floor(B + 0.05))", "(A * (B.re + 0.05).floor())"),
];

struct Maker {
    random: ChaCha8Rng,
    lets: Twin,
    count: usize,
}

impl Maker {
    /// Adds some operations to a pool of values, so that later ones share earlier ones.
    fn grow(&mut self, pool: &mut Vec<Twin>, operations: &[(&str, &str)], steps: usize) {
        for _ in 0..steps {
            let ((model, rust), a, b) =
                (operations[self.random.random_range(0..operations.len())], self.pick(pool), self.pick(pool));
            let name = format!("u{}", self.count);
            self.count += 1;
            _ = writeln!(self.lets.model, "let {name} = {};", model.replace('A', &a.model).replace('B', &b.model));
            _ = writeln!(self.lets.rust, "let {name} = {};", rust.replace('A', &a.rust).replace('B', &b.rust));
            pool.push(same(name));
        }
    }

    fn pick(&mut self, pool: &[Twin]) -> Twin {
        pool[self.random.random_range(0..pool.len())].clone()
    }

    /// A sum with one term for each value of `first`.
    fn sum(&mut self, first: &[Twin], pool: &[Twin], term: &str) -> Twin {
        let terms: Vec<_> = first.iter().map(|a| (a, self.pick(pool), self.pick(pool))).collect();
        let spell = |side: fn(&Twin) -> &str| {
            terms
                .iter()
                .map(|(a, b, c)| term.replace('A', side(a)).replace('B', side(b)).replace('C', side(c)))
                .collect::<Vec<_>>()
                .join(" + ")
        };
        Twin { model: spell(|twin| &twin.model), rust: spell(|twin| &twin.rust) }
    }
}

fn same(text: String) -> Twin {
    Twin { model: text.clone(), rust: text }
}

fn write_model(seed: u64, code: &mut String) {
    let mut maker = Maker { random: ChaCha8Rng::seed_from_u64(seed), lets: same(String::new()), count: 0 };
    let n = 1 + seed as usize % 4;
    // Every third model is polynomial in sines and cosines, which is the kind that gets multiplied out.
    let operations =
        if seed.is_multiple_of(3) { &[&OPERATIONS[..5], &OPERATIONS[6..9]].concat()[..] } else { &OPERATIONS };
    let velocities: Vec<Twin> =
        (0..n).map(|i| Twin { model: format!("der(q[{i}])"), rust: format!("v[{i}]") }).collect();
    let mut still: Vec<Twin> =
        (0..n).map(|i| format!("q[{i}]")).chain(["t", "s", "p[0]", "p[1]"].map(String::from)).map(same).collect();
    maker.grow(&mut still, operations, 10);
    let mut moving = [&still[still.len() - 4..], &velocities].concat();
    maker.grow(&mut moving, operations, 5);

    let (newest, fastest) = (&still[still.len() - 3..], &moving[moving.len() - 2..]);
    let inertia = maker.sum(&velocities, &still, "A * A * (B * B + 3.0) + A * C");
    let coupling = maker.sum(newest, &velocities, "(A * B + C) * (A * B + C)");
    let (bend, potential) = (maker.sum(fastest, &still, "A * B * 0.01"), maker.sum(newest, &still, "A * B + C"));
    let (drag, along) = (maker.sum(&velocities, &moving, "A * A * B"), maker.sum(&still[..n], &still, "A * B + C"));
    let (push, rate) = (maker.pick(&moving), maker.pick(&moving));
    let Twin { model: model_lets, rust: rust_lets } = &maker.lets;
    _ = write!(
        code,
        "routh::model! {{ model Random{seed} {{
            param p = [1.3, -0.6]; coord q = [0; {n}]; state s = 0;
            {model_lets}
            kinetic {} + {} + {}; potential {}; dissipation {}; force {}: {}; der(s) = {};
        }} }}
        fn physics{seed}(Point {{ t, q, v, s, p }}: &Point) -> Physics {{
            let (t, s) = (*t, *s);
            {rust_lets}
            Physics {{ kinetic: {} + {} + {}, potential: {}, dissipation: {}, along: {}, force: {}, rate: {} }}
        }}
        check!(seed_{seed}, Random{seed}, physics{seed}, {n});\n",
        inertia.model,
        coupling.model,
        bend.model,
        potential.model,
        drag.model,
        along.model,
        push.model,
        rate.model,
        inertia.rust,
        coupling.rust,
        bend.rust,
        potential.rust,
        drag.rust,
        along.rust,
        push.rust,
        rate.rust,
    );
}

fn main() -> std::io::Result<()> {
    let mut code = String::new();
    (0..MODELS).for_each(|seed| write_model(seed, &mut code));
    println!("cargo::rerun-if-changed=build.rs");
    std::fs::write(
        std::path::Path::new(&std::env::var_os("OUT_DIR").unwrap_or_default()).join("random_models.rs"),
        code,
    )
}
