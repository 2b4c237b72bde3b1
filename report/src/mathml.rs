//! A model's equations as part of a page.
//!
//! They are converted from the LaTeX, whose layout the compiler fixes: a line `\subsection*{…}` begins a section, a line that
//! starts with `&` an equation, and one that starts with spaces and `&` a further row of that equation.

use crate::markup::escape;
use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::Event;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};
use routh::Equations;
use std::convert::Infallible;

/// The most bytes of a fragment, but for its headings and notes. A browser lays that much out at once.
const MOST_BYTES: usize = 300_000;

/// MathML is a few times as long as its LaTeX. An equation that would not fit even at this ratio is not converted.
const LEAST_GROWTH: usize = 2;

/// pulldown-latex leaves the layout of tables to a style sheet, and browsers differ in how they set a cell's text flush left.
const CELL: &str = r#"<mtd style="text-align:left;text-align:-webkit-left;padding:.15em .5em .15em 0""#;

/// pulldown-latex escapes text but no operator, and leaves a bar or a slash the wide spaces of a relation or a sum.
const REPAIRS: [(&str, &str); 5] = [
    ("<mo><</mo>", "<mo>&lt;</mo>"),
    ("<mo>></mo>", "<mo>&gt;</mo>"),
    (">|</mo>", r#" lspace="0" rspace="0">|</mo>"#),
    (">/</mo>", r#" lspace="0" rspace="0">/</mo>"#),
    ("<mtd", CELL),
];

/// A character of private use, which is in no identifier.
const NAME: char = '\u{E000}';

struct Section<'a> {
    title: &'a str,
    /// The rows of each.
    equations: Vec<Vec<&'a str>>,
}

/// HTML for the body of a section: a heading for each kind of equation, and then a `<div class="equation">` for each.
///
/// It has at most about 300 KB. A paragraph at its end says how many lines that leaves out, if any.
pub fn equations(equations: &Equations) -> String {
    let sections = sections(equations.latex);
    let (mut html, mut left_out) = (String::new(), 0);
    for (section, allowance) in sections.iter().zip(allowances(&sections)) {
        html += &format!("<h3>{}</h3>\n", escape(section.title));
        let (start, mut shown) = (html.len(), 0);
        for rows in &section.equations {
            let room = allowance.saturating_sub(html.len() - start);
            let fitting = (LEAST_GROWTH * length(rows) <= room).then(|| equation(rows)).filter(|own| own.len() <= room);
            let Some(equation) = fitting else { break };
            html += &equation;
            shown += 1;
        }
        left_out += section.equations.len() - shown;
        if shown < section.equations.len() {
            html += "<p>⋮</p>\n";
        }
    }
    if left_out > 0 {
        let lines = if left_out == 1 { "line is" } else { "lines are" };
        html += &format!("<p>{left_out} {lines} left out. The <code>equations</code> command prints them all.</p>\n");
    }
    html
}

fn sections(latex: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for line in latex.lines() {
        if let Some(title) = line.strip_prefix("\\subsection*{").and_then(|rest| rest.strip_suffix('}')) {
            sections.push(Section { title, equations: Vec::new() });
        } else if let (Some(row), Some(section)) = (line.trim_start().strip_prefix('&'), sections.last_mut()) {
            let row = row.strip_suffix("\\\\").unwrap_or(row).trim();
            match section.equations.last_mut() {
                Some(rows) if line.starts_with(' ') => rows.push(row),
                _ => section.equations.push(vec![row]),
            }
        }
    }
    sections
}

fn length(rows: &[&str]) -> usize {
    rows.iter().map(|row| row.len()).sum()
}

/// The bytes that each section may take. Short ones get all they need, so long equations of motion cannot crowd out the events.
fn allowances(sections: &[Section]) -> Vec<usize> {
    /// More than any row grows by, and than the markup around a row.
    const MOST_GROWTH: usize = 12;
    const MARKUP: usize = 200;

    let need = |rows: &Vec<&str>| MOST_GROWTH * length(rows) + MARKUP * rows.len();
    let mut needs: Vec<(usize, usize)> =
        sections.iter().map(|section| section.equations.iter().map(need).sum()).zip(0..).collect();
    needs.sort_unstable();
    let (mut allowances, mut rest) = (vec![0; sections.len()], MOST_BYTES);
    for (served, &(need, index)) in needs.iter().enumerate() {
        allowances[index] = need.min(rest / (needs.len() - served));
        rest -= allowances[index];
    }
    allowances
}

fn equation(rows: &[&str]) -> String {
    let content = match *rows {
        [only] => row(only),
        _ => {
            let rows: String = rows.iter().map(|own| format!("<mtr>{CELL}>{}</mtd></mtr>", row(own))).collect();
            format!(r#"<mtable displaystyle="true">{rows}</mtable>"#)
        }
    };
    format!("<div class=\"equation\"><math display=\"block\">{content}</math></div>\n")
}

/// The MathML of one row, or its LaTeX marked as an error.
fn row(latex: &str) -> String {
    convert(latex).unwrap_or_else(|| format!("<merror><mtext>{}</mtext></merror>", escape(latex)))
}

fn convert(latex: &str) -> Option<String> {
    // An upright name would become an element for each letter, so it goes through as marked text. After an indent, `{}` keeps
    // a sign from passing for that of the first term.
    let latex =
        latex.replace("\\mathrm{", &format!("\\text{{{NAME}")).replace("\\_", "_").replace("\\qquad ", "\\qquad {}");
    let storage = Storage::new();
    let events: Vec<Event> = Parser::new(&latex, &storage).collect::<Result<_, _>>().ok()?;
    let (mut mathml, config) = (String::new(), RenderConfig { display_mode: DisplayMode::Block, ..Default::default() });
    push_mathml(&mut mathml, events.into_iter().map(Ok::<_, Infallible>), config).ok()?;
    let content = mathml.split_once('>')?.1.strip_suffix("</math>")?;
    let content = REPAIRS.iter().fold(content.to_owned(), |content, (old, new)| content.replace(old, new));
    let marked = format!("<mtext>{NAME}");
    let mut pieces = content.split(&marked);
    pieces.next().map(String::from).and_then(|start| {
        pieces.try_fold(start, |mathml, piece| {
            let (name, rest) = piece.split_once("</mtext>")?;
            let variant = if name.len() == 1 { r#" mathvariant="normal""# } else { "" };
            Some(mathml + &format!("<mi{variant}>{name}</mi>{rest}"))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::equations;
    use routh::Equations;

    routh::model! {
        model Gate {
            param top_speed = 1;
            coord x = 0;
            kinetic der(x)^2 / 2;
            if der(x) < top_speed && x > 0 { force x: 1; }
            when far: abs(x) > 2 { stop; }
        }

        model Crowd {
            coord x = [0; 2000];
            for i in 0..2000 { kinetic der(x[i])^2; potential x[i]^4; }
            when far: x[0] > 2 { stop; }
        }
    }

    /// Checks that each `<` begins a tag and that the tags nest, and gives the text between them.
    fn text_of(html: &str) -> String {
        let (mut open, mut text) = (Vec::new(), String::new());
        for piece in html.split('<').skip(1) {
            let (tag, after) = piece.split_once('>').unwrap();
            match tag.strip_prefix('/') {
                Some(name) => assert_eq!(open.pop(), Some(name)),
                None => open.extend(tag.split(' ').next().filter(|_| !tag.ends_with('/'))),
            }
            text += after;
        }
        assert!(open.is_empty() && !text.contains('>'), "{html}");
        text
    }

    #[test]
    fn each_section_has_a_heading_and_each_equation_a_block() {
        let html = equations(&Gate::EQUATIONS);
        assert!(html.starts_with("<h3>Equations of motion</h3>\n<div class=\"equation\"><math display=\"block\">"));
        assert_eq!([html.matches("<h3>").count(), html.matches("<math ").count()], [2, 2]);
        let text = text_of(&html);
        assert!(text.contains("&lt;top_speed") && text.contains("|x|&gt;2") && !html.contains("<merror"), "{html}");
    }

    #[test]
    fn what_cannot_be_converted_is_shown_as_text() {
        let html = equations(&Equations::new("", "\\subsection*{<b>}\n& \\unknown <script>\n& \\mathrm{<i>&}"));
        assert!(text_of(&html).contains("\\unknown &lt;script&gt;"), "{html}");
        assert!(html.contains("<h3>&lt;b&gt;</h3>") && html.contains("&lt;i&gt;&amp;"), "{html}");
    }

    #[test]
    fn long_equations_are_cut_short_and_leave_room_for_the_events() {
        let html = equations(&Crowd::EQUATIONS);
        let left_out = 2001 - html.matches("<math ").count();
        assert!((250_000..301_000).contains(&html.len()), "{}", html.len());
        assert!(html.contains(&format!("<p>{left_out} lines are left out.")) && text_of(&html).contains("far"));
    }
}
