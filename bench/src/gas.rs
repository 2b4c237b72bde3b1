//! An elastic gas of discs in a box. The cost of an impact and its memory should grow no faster than their number.

use crate::table::{print_figures, print_row};
use crate::timing::race;
use routh::{Model, Simulation};
use std::hint::black_box;

/// About so many impacts are timed.
const IMPACTS: f64 = 1000.0;

macro_rules! gases {
    ($($name:ident $count:literal),*) => {
        routh::model! {$(
            /// Each disc has a unit square to itself at the start, so every gas is about as dense.
            model $name {
                const N = $count;
                const ROW = -floor(-sqrt(N));
                for i in 0..N {
                    body ball[i] { mass: 1, shape: disc(0.2) }
                    start ball[i].position = [0.5 + rem(i, ROW), 0.5 + floor(i / ROW)];
                    start der(ball[i].position) = [cos(2.4 * i * i), sin(2.4 * i * i)];
                }
                obstacle left { shape: wall([1, 0]) }
                obstacle right { shape: wall([-1, 0]), at: [ROW, 0] }
                obstacle bottom { shape: wall([0, 1]) }
                obstacle top { shape: wall([0, -1]), at: [0, -floor(-N / ROW)] }
                collide ball, left, right, bottom, top { restitution: 1 }
            }
        )*}
    };
}

gases!(Ten 10, Hundred 100, Thousand 1000);

/// The time and the most bytes, for each impact and disc.
fn costs<M: Model>(discs: usize) -> [f64; 2] {
    // A disc is hit about once a second, and each impact takes two.
    let until = 1.5 * IMPACTS / discs as f64;
    let run = || Simulation::new(&M::default()).run(until).expect("the gas runs");
    let (first, bytes) = (run(), allocation_counter::measure(|| _ = black_box(run())).bytes_max);
    routh::assert_energy_conserved!(first, 1e-9);
    let [time] = race([&mut || _ = black_box(run())]);
    [time, bytes as f64].map(|cost| cost / (first.impacts().count() * discs) as f64)
}

pub fn report() {
    let [ten, larger @ ..] = [costs::<Ten>(10), costs::<Hundred>(100), costs::<Thousand>(1000)];
    for (discs, [time, bytes]) in [100.0, 1000.0].into_iter().zip(larger) {
        let peer = format!("{} times that of a gas of 10", discs / 10.0);
        print_row(&format!("gas of {discs}, an impact"), &peer, [time, ten[0]].map(|cost| cost * discs));
        let kilobytes = |bytes: f64| format!("{:.0} kB", bytes / 1e3);
        print_figures(
            &format!("gas of {discs}, its record"),
            &peer,
            [bytes, ten[1]].map(|cost| cost * discs),
            kilobytes,
        );
    }
}
