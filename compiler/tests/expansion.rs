//! The size and the steadiness of generated code.

use proc_macro2::{TokenStream, TokenTree};

fn expand(model: &str) -> String {
    routh_compiler::expand(format!("::routh; {model}").parse().unwrap()).to_string()
}

fn chain(links: usize) -> String {
    expand(&format!(
        "model Chain {{
            param m = [1; {links}];
            param l = [1; {links}];
            coord q = [0; {links}];
            let mut p = [0, 0];
            for i in 0..{links} {{
                p += l[i] * [sin(q[i]), -cos(q[i])];
                kinetic m[i] * dot(der(p), der(p)) / 2;
                potential m[i] * 9.81 * p[1];
            }}
        }}"
    ))
}

/// The arithmetic of the flow kernel. A fused multiply-add counts as two.
fn operations(code: &str) -> usize {
    let (_, from_flow) = code.split_once("for Flow").unwrap();
    let (flow, _) = from_flow.split_once("pub struct").unwrap();
    let count = |text: &str| flow.matches(text).count();
    let subtractions =
        flow.match_indices(" - ").filter(|&(index, _)| !flow[..index].ends_with([',', '=', '*', '+'])).count();
    count(" + ")
        + subtractions
        + count(" * ")
        + count(" / ")
        + count("square")
        + count("pivot")
        + 2 * count("fma")
        + count("square_add")
}

/// A change that raises these is a slowdown. One that lowers them should lower the bounds too.
#[test]
fn a_chain_takes_no_more_operations_than_it_did() {
    let counts = [2, 5, 10, 20].map(|links| operations(&chain(links)));
    assert!(
        counts.iter().zip([25, 128, 303, 653]).all(|(&count, bound)| bound / 2 < count && count <= bound),
        "{counts:?}"
    );
}

#[test]
fn each_further_link_adds_the_same_operations_up_to_two_hundred() {
    let [short, middling, long] = [20, 40, 200].map(|links| operations(&chain(links)));
    assert_eq!(long - short, 9 * (middling - short));
}

#[test]
fn the_same_text_gives_the_same_code() {
    assert_eq!(chain(6), std::thread::spawn(|| chain(6)).join().unwrap());
}

#[test]
fn code_grows_with_the_bodies_and_not_with_their_pairs() {
    let size = |count: usize| {
        expand(&format!("model M {{ for i in 0..{count} {{ body b[i] {{ mass: 1, shape: square(1) }} }} collide b; }}"))
            .len()
    };
    assert!(size(100) < 11 * size(10), "{} {}", size(10), size(100));
}

/// The statements of a model with `N` set to `count`. Those of tables and texts are not code.
fn statements(model: &str, count: usize) -> usize {
    fn within(tokens: TokenStream) -> usize {
        let count = |token| match token {
            TokenTree::Group(group) => within(group.stream()),
            TokenTree::Punct(punct) => usize::from(punct.as_char() == ';'),
            _ => 0,
        };
        tokens.into_iter().map(count).sum()
    }
    let code = expand(&format!("model M {{ const N = {count}; {model} }}"));
    assert!(!code.contains("compile_error"));
    within(code.parse().unwrap())
}

#[test]
fn the_statements_of_equal_bodies_do_not_grow_with_their_number() {
    let gas = "param r = 0.1;
        for i in 0..N { body b[i] { mass: 1, shape: disc(r) } start b[i].position = [i, sin(i)]; }
        gravity [0, -1];
        collide b;";
    let stars = "param m = [1; N];
        coord p = [[i, i^2] for i in 0..N];
        for i in 0..N {
            kinetic m[i] * dot(der(p[i]), der(p[i])) / 2;
            for j in 0..i { potential -m[i] * m[j] / norm(p[i] - p[j]); }
        }";
    let rope = "param k = 1;
        coord p = [[i, 0] for i in 0..N];
        for i in 0..N {
            kinetic dot(der(p[i]), der(p[i])) / 2;
            impact floor[i]: p[i][1] >= sin(p[i][0]) - 2;
            if i > 0 { potential k * (norm(p[i] - p[i - 1]) - 1)^2; }
        }";
    for (model, few, many) in [(gas, 300, 1000), (stars, 90, 130), (rope, 300, 900)] {
        let counts = [few, many].map(|count| statements(model, count));
        assert!(counts[1] <= counts[0] && counts[0] < 1500, "{counts:?} for {model}");
    }
}

/// Every way of dropping, doubling or swapping one token of a model that uses most of the language.
#[test]
fn no_slip_of_the_pen_makes_the_compiler_panic() {
    let text = "const N = 2 ; fn f ( a ) { let b = a ^ 2 ; if b > 1 { b } else { - b } } pub model M { param k = [ 1 ; N ] ; \
        coord q = 0.5 ; state s = true ; state r = 0 ; start der ( q ) = k [ 0 ] ; require k [ 1 ] > 0 ; let mut p = [ 0 , 0 ] ; \
        for i in 0 .. N { p += rotation ( q * i ) * [ 1 , 0 ] ; body b [ i ] { mass : k [ i ] , shape : square ( 1 ) } output o [ i ] = norm ( p ) ; } \
        kinetic der ( q ) ^ 2 ; if s && q < 1 { der ( r ) = sqrt ( q ) ; potential v : f ( q ) ; } force p : sum ( p for j in k ) ; \
        impact w : q >= 0 { restitution : 1 } output n = reaction ( w ) ; gravity [ 0 , 1 ] ; collide b ; }";
    let words: Vec<&str> = text.split_whitespace().collect();
    assert!(!expand(text).contains("compile_error"));
    let mut refused = 0;
    for index in 0..words.len() - 1 {
        let (before, word, next, after) = (&words[..index], words[index], words[index + 1], &words[index + 2..]);
        for middle in [&[next][..], &[word, word, next], &[next, word]] {
            if let Ok(tokens) = format!("::routh; {}", [before, middle, after].concat().join(" ")).parse() {
                refused += usize::from(routh_compiler::expand(tokens).to_string().contains("compile_error"));
            }
        }
    }
    assert!(refused > words.len(), "{refused}");
}
