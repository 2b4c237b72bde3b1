//! A run to be shown, with its model's type erased.

use crate::destination::Format;
use crate::image::{self, Chart, Panel, Series};
use crate::scene::Staging;
use crate::survey::Survey;
use crate::tables::{self, Sampling};
use crate::{channels, page};
use routh::__private::erased::{Recipe, Record};
use routh::Equations;
use std::cell::OnceCell;
use std::io::{self, Write};

/// All that the files of a run are made from.
pub struct Subject<'a> {
    /// What happened.
    pub record: &'a Record,
    /// What it came from.
    pub recipe: &'a Recipe,
    /// The model's.
    pub equations: Equations,
    /// What Rust adds to the picture.
    pub staging: &'a Staging,
    /// The heading.
    pub title: &'a str,
    /// The name of the scenario, or nothing.
    pub scenario: &'a str,
    /// Why the run could not go on.
    pub failure: Option<&'a str>,
    /// The names to plot, which have been checked.
    pub plotted: &'a [String],
    /// The times of a table's rows.
    pub sampling: Sampling,
    /// Empty at first. All the pictures share it.
    pub survey: OnceCell<Survey>,
}

impl Subject<'_> {
    /// Writes one file.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Html => page::of_run(self).write(out),
            Format::Svg => image::write_svg(&self.chart().draw(), out),
            Format::Png => image::write_png(&self.chart().draw(), out),
            Format::Gif => image::write_animation(self, out),
            Format::Csv => self.sampling.write_csv(self.record, out),
            Format::Npy => self.sampling.write_npy(self.record, out),
            Format::Json => tables::write_saved_run(self, out),
        }
    }

    pub(crate) fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::of(self.record, self.recipe, self.staging))
    }

    pub(crate) fn span(&self) -> [f64; 2] {
        [self.record.start_time(), self.record.end_time()]
    }

    pub(crate) fn speed(&self) -> f64 {
        self.staging.speed_over(self.record.end_time() - self.record.start_time())
    }

    /// The channels to plot.
    pub(crate) fn chosen(&self) -> Vec<usize> {
        channels::choose(self.record.table(), self.plotted, |channel| self.survey().rows.varies(channel))
    }

    /// One panel for each chosen channel, and unless they were named one for the energy.
    pub(crate) fn chart(&self) -> Chart {
        let (table, survey) = (self.record.table(), self.survey());
        let slots: Vec<_> = channels::all(table).collect();
        let series = |channel: usize| Series { name: slots[channel].name.into(), points: survey.course(channel) };
        let panel =
            |channel: usize| Panel { words: channels::words(slots[channel]), ..Panel::of(vec![series(channel)]) };
        let mut panels: Vec<Panel> = self.chosen().into_iter().map(panel).collect();
        if let Some(first) = channels::first_energy(table).filter(|_| self.plotted.is_empty()) {
            panels.push(Panel::of((first..first + channels::STORED_ENERGIES).map(series).collect()));
        }
        Chart {
            title: self.title.into(),
            notice: self.failure.map(Into::into),
            across: "t".into(),
            words: Vec::new(),
            panels,
        }
    }
}
