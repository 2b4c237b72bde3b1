//! The operation counts that `routh equations --rust` prints, against counts by hand.

/// The comment on one kernel of a model, after the line that says what it is.
fn cost(statements: &str, kernel: &str) -> Vec<String> {
    let code = routh_compiler::expand(format!("::routh; model M {{ {statements} }}").parse().unwrap()).to_string();
    let listing = code.split_once("const LISTING").unwrap().1.split_once(&format!("pub struct {kernel};")).unwrap().0;
    let comment = listing.rsplit_once("\\n\\n").unwrap().1;
    comment.split_terminator("\\n").skip(1).map(|line| line.trim_start_matches("/// ").into()).collect()
}

#[test]
fn each_kind_of_operation_is_counted_and_work_on_params_is_left_to_prepare() {
    let model = "param a = 1; param b = 2; state x = 1; state y = 1; state is_on = true;
        der(x) = (a + b) * x * y - sin(x) + cos(x);
        der(y) = if is_on { sqrt(x^2 + y^2) } else { 1 / x };";
    assert_eq!(
        cost(model, "Flow"),
        [
            "12 operations: 3 additions, 4 multiplications, 1 division, 1 square root, 2 elementary functions, 1 selection."
        ]
    );
    assert_eq!(cost(model, "PrepareFlow"), ["1 operation: 1 addition."]);
}

#[test]
fn every_turn_of_a_loop_is_counted() {
    let ring = "state x = [1; 2000]; for i in 0..2000 { der(x[i]) = x[i] * x[rem(i + 1, 2000)] + exp(x[i]); }";
    let cost = cost(ring, "Flow");
    assert_eq!(cost[0], "6000 operations: 2000 additions, 2000 multiplications, 2000 elementary functions.");
    assert!(cost[1].contains("rolled into loops"), "{cost:?}");
}

#[test]
fn a_tape_is_counted() {
    let start = "param a = 1; let mut u = a; for k in 0..120 { u = tanh(u * a + 1); } state x = u;";
    let cost = cost(start, "Start");
    assert_eq!(cost[0], "360 operations: 120 additions, 120 multiplications, 120 elementary functions.");
    assert!(cost[1].contains("a tape"), "{cost:?}");
}
