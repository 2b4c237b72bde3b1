//! The entry point of `routh::model!`. Depend on `routh`, not on this crate.

/// Expands `routh::model!`. The input is the runtime crate's path, a semicolon, and the user's text.
#[proc_macro]
pub fn model(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    routh_compiler::expand(input.into()).into()
}
