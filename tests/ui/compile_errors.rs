//! Mistakes as rustc shows them: each once, and none in the code that uses the model. The compiler's own tests cover each message.

#[test]
fn mistakes_in_a_model_raise_no_errors_in_the_code_that_uses_it() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
