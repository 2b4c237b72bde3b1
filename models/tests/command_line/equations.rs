//! `equations`, in its three forms.

use crate::routh;
use routh::Equations;
use routh_models::double_pendulum::DoublePendulum;

fn gallery() -> Vec<String> {
    let list = routh("list").out;
    let names = list.lines().filter_map(|line| line.split(' ').next()).filter(|name| !name.is_empty());
    let models: Vec<String> =
        names.filter(|name| routh(&format!("equations {name}")).status == Some(0)).map(String::from).collect();
    assert!(models.len() >= 22, "{models:?}");
    models
}

#[test]
fn the_text_and_the_latex_are_those_of_the_model() {
    assert_eq!(
        routh("equations ball").out,
        "Equations of motion:\n  m * der(der(y)) = -m * g\n\n\
         Impacts:\n  floor: y >= 0, with restitution e\n    next(der(y)) = -e * der(y)\n"
    );
    assert_eq!(routh("equations double-pendulum").out, DoublePendulum::EQUATIONS.text);
    assert_eq!(DoublePendulum::EQUATIONS.text.lines().count(), 3);
    assert_eq!(routh("equations double-pendulum --latex").out, DoublePendulum::EQUATIONS.latex);
    assert!(routh("equations ball --latex").out.contains("& m \\ddot{y} = -m g\n"));
}

#[test]
fn latex_and_rust_conflict() {
    let ended = routh("equations ball --latex --rust");
    assert!(ended.status == Some(2) && ended.out.is_empty() && ended.error.contains("--latex"), "{}", ended.error);
}

#[test]
fn the_kernels_are_formatted_and_counted() {
    let rust = routh("equations ball --rust").out;
    assert!(
        rust.contains("//! `y` holds y, der(y).\n//! The params are m, g, e.\n\n/// The right-hand side"),
        "{rust}"
    );
    // A falling ball's acceleration depends on params alone.
    assert!(
        rust.contains("/// No operations.\npub struct Flow;\nimpl r::Kernel for Flow {\n    #[inline(always)]\n"),
        "{rust}"
    );
}

#[test]
fn every_kernel_of_the_gallery_says_what_it_is_and_what_it_costs() {
    for model in gallery() {
        let ended = routh(&format!("equations {model} --rust"));
        assert_eq!((ended.status, ended.error.as_str()), (Some(0), ""), "{model}");
        let kernels: Vec<&str> = ended.out.split("\n\n").skip(1).collect();
        let is_explained = |kernel: &&str| {
            let comment: Vec<&str> = kernel.lines().take_while(|line| line.starts_with("/// ")).collect();
            comment.len() >= 2 && comment[1].contains("operation") && kernel.contains("\nimpl r::Kernel for ")
        };
        assert!(kernels.len() >= 3 && kernels.iter().all(is_explained), "{model}");
    }
}

/// A page leaves out the end of long equations, so these are converted a few rows at a time.
#[test]
fn all_the_latex_of_the_gallery_becomes_mathml() {
    for model in gallery() {
        let latex = routh(&format!("equations {model} --latex")).out;
        for rows in latex.lines().collect::<Vec<_>>().chunks(20) {
            let latex = format!("\\subsection*{{Rows}}\n{}", rows.join("\n")).leak();
            let html = routh_report::__private::mathml(&Equations::new("", latex));
            assert!(!html.contains("<merror") && !html.contains("left out") && !html.contains('\\'), "{model}: {html}");
        }
    }
}
