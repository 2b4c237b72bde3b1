//! Mistakes as rustc shows them. The compiler's own tests cover each message.

#[test]
fn mistakes_in_a_model_raise_no_errors_in_the_code_that_uses_it() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
