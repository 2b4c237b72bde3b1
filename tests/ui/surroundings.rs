//! A model raises no error and no warning, whatever Rust stands around it. `tests/bare` has the crate under another name.

#![deny(warnings)]

mod in_macros {
    macro_rules! oscillator {
        ($(#[$docs:meta])* $v:vis $name:ident, $x:ident, $k:expr, $n:literal, $start:literal, $($more:tt)*) => {
            routh::model! {
                $(#[$docs])*
                $v model $name {
                    param m = 2;
                    coord $x = [$start; $n];
                    kinetic m * dot(der($x), der($x)) / 2;
                    for i in 0..$n { potential $k * $x[i]^2 / 2; }
                    output square = $start^2;
                    $($more)*
                }
            }
        };
    }

    macro_rules! forwarding {
        ($v:vis $name:ident, $k:expr) => {
            oscillator!($v $name, z, 2 * $k, 1, 1.0,);
        };
    }

    macro_rules! with_targets {
        ($unit:ty, $surface:expr, $cue:expr, $target:expr, $figure:expr, $($name:ident = $value:expr),*) => {
            routh::model! {
                model Targets {
                    $(param $name = $value;)*
                    coord y: $unit = 1;
                    kinetic a * der(y)^2 / 2;
                    start $target = -1;
                    impact floor: $surface;
                    on $cue { $target = 3; }
                    draw $figure;
                }
            }
        };
    }

    oscillator! {
        /// Its stiffness is a sum.
        pub(crate) Pair, x, 1 + m^2, 2, -3, force x[1]: m;
    }
    forwarding!(Forwarded, 3 + 1);
    with_targets!(m, y >= 0, impact(floor), der(y), line([0, 0], [0, y]), a = 1 + 2, b = [1, -2]);

    #[test]
    fn a_fragment_is_one_operand_and_names_match_by_their_spelling() {
        let pair = Pair::default();
        assert_eq!(pair.accelerations(&pair.start()).as_slice(), [7.5, 8.5]);
        assert_eq!(pair.outputs(&pair.start()).square, 9.0);
        assert_eq!(Forwarded::default().accelerations(&Forwarded::default().start())[0], -4.0);
    }

    #[test]
    fn a_fragment_may_be_a_unit_a_surface_a_cue_a_target_or_a_figure() {
        assert_eq!(Targets::default(), Targets { a: 3.0, b: [1.0, -2.0] });
        let end = routh::Simulation::new(&Targets::default()).run(2.0).unwrap().end();
        assert!((end.y - 3.0).abs() < 1e-9, "{end:?}");
    }
}

#[test]
fn a_model_with_parts_and_modes_stands_in_a_generic_function() {
    fn flashes<const SECONDS: u8>() -> f64 {
        routh::model! {
            model Lamp {
                state flashes = 0;
                mode Dark { when t > 1.5 { flashes += 1; goto Lit; } }
                mode Lit {}
            }
            model Sign { part lamp = Lamp; }
        }
        let end = routh::Simulation::new(&Sign::default()).run(SECONDS.into()).unwrap().end();
        assert_eq!(end.lamp.mode == LampMode::Lit, end.lamp.flashes > 0.0);
        end.lamp.flashes
    }
    assert_eq!([flashes::<1>(), flashes::<2>()], [0.0, 1.0]);
}

#[no_implicit_prelude]
mod hostile {
    #[allow(dead_code, non_camel_case_types, non_upper_case_globals)]
    mod names {
        pub struct f64;
        pub struct bool;
        pub struct usize;
        pub struct u32;
        pub struct str;
        pub struct Option;
        pub struct Result;
        pub struct Some;
        pub struct Default;
        pub struct other;
        pub const epsilon: u8 = 0;
        pub const state: u8 = 0;
        pub const left: u8 = 0;
        pub const right: u8 = 0;
        pub const max_ulps: u8 = 0;
        pub const max_relative: u8 = 0;
        pub const accelerations: u8 = 0;
        pub const f: u8 = 0;
        pub static surface: u8 = 0;
        pub mod core {}
        pub mod std {}
        pub mod routh {}
        pub mod r {}
    }
    #[allow(unused_imports)]
    use self::names::*;

    ::routh::model! {
        pub model Model {
            param default = [1; 40];
            param r#type = true;
            param energy = 2;
            state clone = false;
            input values = 0;
            coord prepare = 1;
            body Body { mass: 1, inertia: 1 }
            output outputs = energy * prepare;
            kinetic der(prepare)^2 / 2;
            potential outputs;
            impact impact: prepare >= 0;
            mode None {}
            mode r#loop {}
        }
    }
}

#[test]
fn no_name_of_the_scope_or_of_the_model_disturbs_generated_code() {
    let model = hostile::Model { r#type: false, energy: 3.0, ..Default::default() };
    let state = hostile::ModelState { mode: hostile::ModelMode::r#loop, ..model.start() };
    assert_eq!((model.accelerations(&state)[0], model.outputs(&state).outputs, model.default[39]), (-3.0, 3.0, 1.0));
}

mod visible {
    pub mod inner {
        routh::model! {
            pub(self) model Hidden { mode Only {} }
            pub(super) model Near {}
            pub(in crate::visible) model Within { part hidden = Hidden; }
            pub(crate) model lower_case {
                param none = [];
                param rows = [[0; 0]; 2];
                coord q = [0; 0];
                state s = [[]];
                output o = q;
                output gap[1] = 1e308;
                output overflow = 1e308 * t * 10;
            }
        }
    }

    #[test]
    fn models_may_be_empty_and_have_any_visibility() {
        assert_eq!(routh::Simulation::new(&inner::Near::default()).run(1.0).unwrap().end().t, 1.0);
        assert_eq!(inner::Within::default().start().hidden.mode, inner::HiddenMode::Only);
        let model = inner::lower_case::default();
        let outputs = model.outputs(&inner::lower_caseState { t: 1.0, ..model.start() });
        assert!(outputs.gap[0].is_nan() && outputs.gap[1] == 1e308 && outputs.overflow == f64::INFINITY);
        assert!(outputs.o.is_empty() && model.rows[1].is_empty());
    }
}

routh::model! {
    model Numbers {
        const N = 2;
        param written = [1., 1e3, 1E+3, 2.5e-1, 1_000, 1_0.0_1, 1e1_0, 007, 0x10, 0x1e3, 0o17, 0b11, 18446744073709551616];
        param converted = [5cm, 5_cm, 1.5e2mm, 0.1ms, 3us, 2km, 180deg];
        param ranges = [sum(0..N), sum(1..=N), sum(1. ..3.)];
        param extremes = [1.7976931348623157e308, 5e-324, 0e999999999999];
    }
}

/// The compiler's own tests lex with proc-macro2, and this one with rustc.
#[test]
fn numbers_mean_what_they_do_in_rust() {
    let Numbers { written, converted, ranges, extremes } = Numbers::default();
    assert_eq!(written, [1.0, 1e3, 1e3, 0.25, 1e3, 10.01, 1e10, 7.0, 16.0, 483.0, 15.0, 3.0, 2f64.powi(64)]);
    assert_eq!(converted, [0.05, 0.05, 0.15, 1e-4, 3e-6, 2e3, std::f64::consts::PI]);
    assert_eq!((ranges, extremes), ([1.0, 3.0, 3.0], [f64::MAX, 5e-324, 0.0]));
}
