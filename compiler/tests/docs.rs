//! What the generated docs say.

use proc_macro2::{TokenStream, TokenTree};

const MODELS: &str = "
    pub model Servo {
        param gain: N/m = 40;
        input error: m = 0;
        output effort: N = gain * error;
        mode Idle {}
        mode Busy {}
    }
    pub model Crane {
        /// Of the cable, down to q[2].
        param l: m = 50cm;
        param loads = [i + 1 for i in 0..100];
        coord swing: rad = 30deg;
        coord x: m = 2 * l;
        coord y = 1;
        guess y;
        start der(x) = 3;
        state heat: K = 290;
        input twist: N m/(rad * s^-1) = 0;
        state is_held = true;
        der(heat) = 0;
        body block { mass: 1, inertia: 1 }
        start block.y = 4;
        for i in 0..2 { part servo[i] = Servo; }
        kinetic loads[0] * der(swing)^2 + loads[1] * der(x)^2 + der(y)^2;
        constraint rail: y == 2;
        impact end: x <= 9;
    }";

/// The doc of each public item or field with this name.
fn docs_of(name: &str, tokens: TokenStream, found: &mut Vec<String>) {
    let mut doc = String::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => match &group.stream().into_iter().collect::<Vec<_>>()[..] {
                [TokenTree::Ident(word), _, TokenTree::Literal(text)] if word == "doc" => {
                    doc += &(syn::parse_str::<syn::LitStr>(&text.to_string()).unwrap().value() + "\n");
                }
                _ => docs_of(name, group.stream(), found),
            },
            TokenTree::Ident(word) if !["pub", "struct", "fn"].iter().any(|keyword| word == keyword) => {
                let doc = std::mem::take(&mut doc);
                found.extend((word == name && !doc.is_empty()).then(|| doc.trim().to_owned()));
            }
            _ => {}
        }
    }
}

#[track_caller]
fn assert_says(name: &str, words: &str) {
    let (code, mut found) = (routh_compiler::expand(format!("::routh; {MODELS}").parse().unwrap()), Vec::new());
    assert!(!code.to_string().contains("compile_error"), "{:?}", routh_compiler::mistakes(MODELS.parse().unwrap()));
    docs_of(name, code, &mut found);
    assert!(found.iter().any(|doc| doc.contains(words)), "{found:#?}");
}

#[test]
fn a_param_has_its_comment_and_then_its_unit_and_default() {
    assert_says("l", "Of the cable, down to q[2].\n\n A param, in `m`. Default: `0.5`.");
    assert_says("loads", "Params. Default: `[1, 2, 3, 4, 5, 6, …]`.");
}

#[test]
fn a_variable_has_its_start() {
    assert_says("swing", "Start: `0.5235988…`.");
    assert_says("x", "A coordinate, in `m`. Start: `1`, with the default params.");
    assert_says("x", "`der(x)`, in `m/s`. Start: `3`.");
    assert_says("y", "Start: `1`. That is a guess");
    assert_says("heat", "A state that flows, in `K`. Start: `290`.");
    assert_says("is_held", "A state that only events change. Start: `true`.");
    assert_says("block", "A free body. Start: `{ x: 0, y: 4, angle: 0 }`.");
    assert_says("twist", "An input, in `N m/(rad*s^-1)`.");
    assert_says("mode", "Start: `Idle`.");
}

#[test]
fn a_part_has_the_units_of_its_own_model() {
    assert_says("servo", "Parts, whose model is [`Servo`](Servo).");
    assert_says("gain", "in `N/m`. Default in the first of these parts: `40`.");
    assert_says("effort", "The output `gain * error`, in `N`");
}

#[test]
fn a_method_names_the_entries_of_its_vector() {
    assert_says("accelerations", "`swing`, `x`, `y`, `block.x`, `block.y`, `block.angle`.");
    assert_says("rates", "`der(block.y)`, `der(block.angle)`, `heat`.");
    assert_says("linearize", "The inputs are, in order: `twist`, `servo[0].error`, `servo[1].error`.");
    assert_says("impact", "The surfaces are, in order: `end`.");
}
