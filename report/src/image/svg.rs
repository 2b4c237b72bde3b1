//! A drawing as SVG.

use super::drawing::{DOTS, Drawing, Item, Paint};
use crate::markup::escape;
use crate::picture::{Point, hex};
use std::io::{self, Write};

pub fn write_svg(Drawing { size: [width, height], items }: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round" stroke-linecap="round">"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    for item in items {
        match item {
            Item::Area { corners, paint } => {
                writeln!(out, r#"<polygon points="{}" {}/>"#, list(corners), painted("fill", *paint))
            }
            Item::Line { points, paint, width, is_dotted } => {
                let dots =
                    if *is_dotted { format!(r#" stroke-dasharray="{} {}""#, DOTS[0], DOTS[1]) } else { String::new() };
                let (points, stroke) = (list(points), painted("stroke", *paint));
                writeln!(out, r#"<polyline points="{points}" fill="none" {stroke} stroke-width="{width}"{dots}/>"#)
            }
            Item::Text { text, at: [x, y], size, anchor, paint } => {
                let (anchor, fill) = (["start", "middle", "end"][*anchor as usize], painted("fill", *paint));
                let text = escape(text);
                writeln!(
                    out,
                    r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" text-anchor="{anchor}" {fill}>{text}</text>"#
                )
            }
        }?;
    }
    writeln!(out, "</svg>")
}

fn list(points: &[Point]) -> String {
    let hundredths = |value: f64| (100.0 * value).round() / 100.0;
    let mut pairs: Vec<String> = points.iter().map(|&[x, y]| format!("{},{}", hundredths(x), hundredths(y))).collect();
    pairs.dedup();
    // A line of one point shows as a dot only if it has two.
    pairs.extend(pairs.first().filter(|_| pairs.len() == 1).cloned());
    pairs.join(" ")
}

fn painted(part: &str, Paint { color, opacity }: Paint) -> String {
    let opacity = if opacity < 1.0 { format!(r#" {part}-opacity="{opacity}""#) } else { String::new() };
    format!(r#"{part}="{}"{opacity}"#, hex(color))
}
