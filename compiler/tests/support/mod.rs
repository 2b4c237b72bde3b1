//! What the tests of mistakes share.

/// Models that a case may use as parts.
const PARTS: &str = "
    model Gain { param k: N/m = 1; input u: m = 0; output y = 2 * u; mode Off {} mode On {} }
    model Rider { input base = 0; coord z = 0; kinetic der(base + z)^2; }";

/// What each message underlines, and the message.
pub fn mistakes(text: &str) -> Vec<(String, String)> {
    let found = routh_compiler::mistakes(text.parse().unwrap());
    found.iter().map(|mistake| (text[mistake.span().byte_range()].into(), mistake.to_string())).collect()
}

/// Each case is some statements, which join a valid model, then what is underlined, then a part of the message.
#[track_caller]
pub fn check(cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|(statements, place, words)| {
        let found = mistakes(&format!(
            "{PARTS} model M {{ param mass = 1; coord x = 0; state s = 0; kinetic mass * der(x)^2; {statements} }}"
        ));
        let is_right =
            matches!(found.as_slice(), [(underlined, message)] if underlined == place && message.contains(words));
        (!is_right).then(|| format!("{statements}\n    {found:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}
