//! The files of an optimization.

use crate::destination::Format;
use crate::image::{self, Chart, Panel, Series};
use crate::page::{self, Page, roughly};
use crate::picture::Point;
use crate::subject::Subject;
use crate::tables::{inert, write_npy};
use routh::__private::erased::Rounded;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

/// Of a saved optimization.
const VERSION: u32 = 1;

/// The columns of a table of iterates, before the variables.
const MEASURES: [&str; 4] = ["iteration", "objective", "violation", "barrier"];

/// A page keeps at most so many numbers of the iterates and their curves, by leaving iterates out.
const MOST_NUMBERS: usize = 200_000;

/// One point on the solver's way.
pub struct Iterate<'a> {
    /// The objective, the violation and the barrier.
    pub measures: [f64; 3],
    /// In the order of their names.
    pub variables: &'a [f64],
}

type Points = Box<dyn Fn(&[f64]) -> Vec<Point>>;

/// A picture of what the variables mean.
pub struct Curve {
    /// What it is drawn against, and what it is.
    pub names: [String; 2],
    /// Its points for some values of the variables.
    pub points: Points,
}

/// A solver's way to its answer.
pub struct Descent<'a> {
    /// The problem's name.
    pub title: &'a str,
    /// What it asks.
    pub description: &'a str,
    /// What `optimize --json` prints.
    pub outcome: Map<String, Value>,
    /// All that `--set` and `--seed` may have changed.
    pub given: Map<String, Value>,
    /// Why no optimum was found.
    pub failure: Option<&'a str>,
    /// Those of the variables.
    pub names: Vec<&'a str>,
    /// From the start on.
    pub iterates: Vec<Iterate<'a>>,
    /// The index of the best.
    pub best: usize,
    /// Each is drawn for every iterate.
    pub curves: &'a [Curve],
    /// The run that the best point stands for.
    pub run: Option<Subject<'a>>,
}

impl Descent<'_> {
    /// Writes one file. Pictures show the curves if there are any, or else the run, or else the measures.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match (format, &self.run) {
            (Format::Html, _) => self.page().write(out),
            (Format::Csv, _) => self.write_csv(out),
            (Format::Json, _) => self.write_json(out),
            (Format::Npy, _) => write_npy([self.iterates.len(), self.columns().count()], self.rows().flatten(), out),
            (Format::Gif, Some(run)) => run.write(format, out),
            (_, Some(run)) if self.curves.is_empty() => run.write(format, out),
            (Format::Svg, _) => image::write_svg(&self.chart(self.best).draw(), out),
            (Format::Png, _) => image::write_png(&self.chart(self.best).draw(), out),
            (Format::Gif, None) => image::write_slides(self.iterates.len(), |iterate| self.chart(iterate).draw(), out),
        }
    }

    fn columns(&self) -> impl Iterator<Item = &str> {
        MEASURES.into_iter().chain(self.names.iter().copied())
    }

    fn rows(&self) -> impl Iterator<Item = Vec<f64>> {
        self.iterates
            .iter()
            .enumerate()
            .map(|(index, own)| [&[index as f64], &own.measures[..], own.variables].concat())
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(self.columns().map(inert))?;
        for row in self.rows() {
            writer
                .write_record([row[0].to_string()].into_iter().chain(row[1..].iter().map(|own| format!("{own:?}"))))?;
        }
        writer.flush()
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut all = json!({"format": "routh-optimization", "version": VERSION, "routh": env!("CARGO_PKG_VERSION")});
        self.outcome.iter().for_each(|(key, value)| all[key] = value.clone());
        all["set"] = Value::Object(self.given.clone());
        all["columns"] = self.columns().collect();
        all["iterates"] = self.rows().collect();
        writeln!(out, "{all}")
    }

    /// The curves of one iterate, or with none the measures up to it.
    fn chart(&self, shown: usize) -> Chart {
        let Iterate { measures: [objective, _, barrier], variables } = self.iterates[shown];
        let title =
            format!("{}, iteration {shown}: objective {}, barrier {barrier:.1e}", self.title, Rounded(objective));
        let measure = |measure: usize| {
            let value = |(index, own): (usize, &Iterate<'_>)| {
                [index as f64, if index <= shown { own.measures[measure] } else { f64::NAN }]
            };
            Series { name: MEASURES[1 + measure].into(), points: self.iterates.iter().enumerate().map(value).collect() }
        };
        let curve =
            |own: &Curve| Panel::of(vec![Series { name: own.names[1].clone(), points: (own.points)(variables) }]);
        let mut across: Vec<&str> = self.curves.iter().map(|own| own.names[0].as_str()).collect();
        across.dedup();
        let (across, panels) = match self.curves {
            [] => {
                let errors = Panel { is_logarithmic: true, ..Panel::of(vec![measure(1), measure(2)]) };
                (MEASURES[0].into(), vec![Panel::of(vec![measure(0)]), errors])
            }
            curves => (across.join(", "), curves.iter().map(curve).collect()),
        };
        Chart { title, notice: self.failure.map(Into::into), across, words: Vec::new(), panels }
    }

    fn page(&self) -> Page {
        let drawn = |iterate: usize| self.curves.iter().map(move |own| (own.points)(self.iterates[iterate].variables));
        let each = self.columns().count() + drawn(self.best).map(|points| 2 * points.len()).sum::<usize>();
        let (stride, last) = ((each * self.iterates.len()).div_ceil(MOST_NUMBERS), self.iterates.len() - 1);
        let iterate = |(index, row): (usize, Vec<f64>)| {
            let curves = drawn(index)
                .map(|points| [0, 1].map(|axis| roughly(&points.iter().map(|own| own[axis]).collect::<Vec<_>>())));
            json!({"row": page::exactly(row), "curves": curves.collect::<Vec<_>>()})
        };
        let kept =
            self.rows().enumerate().filter(|(index, _)| index % stride == 0 || [self.best, last].contains(index));
        let descent = json!({
            "status": self.outcome.get("status"),
            "given": self.given,
            "columns": self.columns().collect::<Value>(),
            "curves": self.curves.iter().map(|own| json!(own.names)).collect::<Value>(),
            "iterates": kept.map(iterate).collect::<Value>(),
            "best": self.best,
        });
        let mut page = self.run.as_ref().map(page::of_run).unwrap_or_default();
        page.alarms.splice(0..0, self.failure.map(String::from));
        page.parts.insert("descent".into(), descent);
        Page { title: self.title.into(), description: self.description.into(), ..page }
    }
}
