//! A model's equations as part of a page.

use routh::Equations;

/// HTML for the body of a section.
pub fn equations(equations: &Equations) -> String {
    format!("<pre>{}</pre>", equations.text.replace('&', "&amp;").replace('<', "&lt;"))
}
