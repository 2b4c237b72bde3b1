//! The pictures of a sweep.

use crate::destination::Format;
use crate::image::{self, Chart, Drawing, HeatMap, Panel, Series};
use crate::page::{Page, exactly, roughly};
use serde_json::{Value, json};
use std::io::{self, Write};

/// One column of a sweep.
#[derive(Clone, Default)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// One for each case, or NaN. One alone stands for all.
    pub values: Vec<f64>,
    /// The names of the values 0, 1, 2 and so on, if they have any. An empty one stands for none.
    pub words: Vec<String>,
}

/// The cases of a sweep, or as many as a picture has room for.
pub struct Sweep {
    /// The heading.
    pub title: String,
    /// How many cases there are and how they ended.
    pub description: String,
    /// What the pictures lack, if anything.
    pub notice: Option<String>,
    /// Each case's own seed, if they have any.
    pub seeds: Vec<String>,
    /// What the cases were given.
    pub given: Vec<Field>,
    /// Whether they are every combination of some evenly spaced values.
    pub is_grid: bool,
    /// The number of each case, and what came of it.
    pub results: Vec<Field>,
    /// The results to show first. There is at least one.
    pub chosen: Vec<usize>,
}

impl Field {
    fn value(&self, case: usize) -> f64 {
        self.values.get(case).or(self.values.first()).copied().unwrap_or(f64::NAN)
    }

    fn spell(&self, case: usize) -> String {
        self.words.get(self.value(case) as usize).cloned().unwrap_or_else(|| self.value(case).to_string())
    }

    /// The least distance between two of its values.
    fn pitch(&self) -> f64 {
        if !self.words.is_empty() {
            return 1.0;
        }
        let mut sorted = self.values.clone();
        sorted.sort_by(f64::total_cmp);
        sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min)
    }
}

impl Sweep {
    /// The formats that it has.
    pub const FORMATS: [Format; 3] = [Format::Html, Format::Svg, Format::Png];

    /// Writes one file.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Svg => image::write_svg(&self.draw(), out),
            Format::Png => image::write_png(&self.draw(), out),
            _ => self.page().write(out),
        }
    }

    /// The given values that vary. With none, the cases go by their own numbers.
    fn axes(&self) -> Vec<&Field> {
        let axes: Vec<&Field> = self.given.iter().filter(|own| own.values.len() > 1).collect();
        if axes.is_empty() { vec![&self.results[0]] } else { axes }
    }

    /// A curve over one axis, or a heat map over the first two. A grid's further axes are held at their first values.
    fn draw(&self) -> Drawing {
        let axes = self.axes();
        let held = axes.get(2..).filter(|_| self.is_grid).unwrap_or_default();
        let is_held = |&case: &usize| held.iter().all(|own| own.value(case) == own.value(0));
        let mut cases: Vec<usize> = (0..axes[0].values.len()).filter(is_held).collect();
        cases.sort_by(|&a, &b| axes[0].value(a).total_cmp(&axes[0].value(b)));
        let cases = || cases.iter().copied();
        let title =
            held.iter().fold(self.title.clone(), |title, own| format!("{title}, {} = {}", own.name, own.spell(0)));
        if let [across, up, ..] = axes[..] {
            let result = &self.results[self.chosen[0]];
            let map = HeatMap {
                title: &title,
                names: [across, up, result].map(|own| own.name.as_str()),
                words: [across, up, result].map(|own| &own.words[..]),
                notice: self.notice.as_deref(),
                cells: cases().map(|case| [across, up, result].map(|own| own.value(case))).collect(),
                pitch: self.is_grid.then(|| [across.pitch(), up.pitch()]),
            };
            return map.draw();
        }
        let panel = |&result: &usize| {
            let result = &self.results[result];
            let points = cases().map(|case| [axes[0].value(case), result.value(case)]).collect();
            let words: Vec<String> =
                result.words.iter().map(|own| if own.is_empty() { "none".into() } else { own.clone() }).collect();
            let is_scattered = !(self.is_grid && words.is_empty() && axes[0].words.is_empty());
            Panel { words, is_scattered, ..Panel::of(vec![Series { name: result.name.clone(), points }]) }
        };
        let (Field { name: across, words, .. }, panels) = (axes[0].clone(), self.chosen.iter().map(panel).collect());
        Chart { title, notice: self.notice.clone(), across, words, panels }.draw()
    }

    fn page(&self) -> Page {
        let field = |own: &Field, values: Value| json!({"name": own.name, "values": values, "words": own.words});
        let sweep = json!({
            "isGrid": self.is_grid,
            "given": self.given.iter().map(|own| field(own, exactly(own.values.iter().copied()))).collect::<Value>(),
            "axes": self.axes().iter().map(|own| own.name.as_str()).collect::<Value>(),
            "results": self.results.iter().map(|own| field(own, roughly(&own.values))).collect::<Value>(),
            "chosen": self.chosen[0],
            "seeds": self.seeds,
        });
        let parts = [("sweep".into(), sweep)].into_iter().collect();
        let description = format!("{} {}", self.description, self.notice.as_deref().unwrap_or_default());
        Page { title: self.title.clone(), description, parts, ..Page::default() }
    }
}
