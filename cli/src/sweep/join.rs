//! `join`: makes one file of a sweep's parts, if they hold each case once.

use super::output::Output;
use super::part::{Part, spell};
use super::pictures::Pictures;
use super::rows::{HEADER_START, header};
use crate::catalogue::Catalogue;
use crate::exit::Trouble;
use crate::given::Column;
use clap::ArgMatches;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

const BYTES_AT_A_TIME: u64 = 1 << 16;
const MOST_GAPS_LISTED: usize = 20;

pub fn join(catalogue: &Catalogue, arguments: &ArgMatches) -> Result<(), Trouble> {
    let paths = arguments.get_many::<PathBuf>("parts").into_iter().flatten();
    let mut parts = paths.map(|path| Part::read(path)).collect::<Result<Vec<_>, _>>()?;
    parts.retain(|part| part.sweep.is_some());
    parts.sort_by_key(|part| part.cases.start);
    check(&parts).map_err(Trouble::Input)?;

    let pictures = Pictures::new(arguments, &parts[0].header)?;
    let mut output = Output::open(pictures.rows())?;
    output.start_afresh()?;
    let written = output
        .write(parts[0].header.as_bytes())
        .and_then(|()| parts.iter().try_for_each(|part| copy_rows(part, &mut output)));
    output.finish(written)?;
    // The parts do not name their model, but its results tell it.
    let has_results = |table| parts[0].header.ends_with(&header(table, &[])[HEADER_START.len() - 1..]);
    let models: Vec<_> =
        catalogue.entries.iter().map(|entry| entry.kernels.table).filter(|&table| has_results(table)).collect();
    pictures.write(if let [only] = models[..] { only.kebab_name } else { "sweep" }, None, |_, name| {
        let known = models.iter().find_map(|table| Column::named(table, name.trim_start_matches("given.")).ok());
        known.unwrap_or_else(|| Column::Label(name.into()))
    })
}

fn check(parts: &[Part]) -> Result<(), String> {
    let name = |part: &Part| format!("`{}`", part.path.display());
    let Some(first @ Part { sweep: Some(sweep), .. }) = parts.first() else { return Err("no part has a row".into()) };
    if let Some(other) = parts.iter().find(|part| (&part.header, &part.sweep) != (&first.header, &first.sweep)) {
        let cause = "their model, options or cases differ";
        return Err(format!("{} and {} are not of the same sweep: {cause}", name(first), name(other)));
    }
    let mut gaps = Vec::new();
    if first.cases.start > 0 {
        gaps.push(format!("{}, before {}", spell(&(0..first.cases.start)), name(first)));
    }
    for (index, part) in parts.iter().enumerate() {
        let next = parts.get(index + 1);
        if let Some(next) = next.filter(|next| next.cases.start < part.cases.end) {
            return Err(format!("{} and {} both have case {}", name(part), name(next), next.cases.start));
        }
        let gap = part.cases.end..next.map_or(sweep.cases, |next| next.cases.start);
        gaps.extend((!gap.is_empty()).then(|| format!("{}, after {}", spell(&gap), name(part))));
    }
    if gaps.len() > MOST_GAPS_LISTED {
        let more = gaps.drain(MOST_GAPS_LISTED..).count();
        gaps.push(format!("those of {more} more gaps"));
    }
    if gaps.is_empty() {
        return Ok(());
    }
    Err(format!("a part is missing or unfinished; run it with --resume. No row has:\n  {}", gaps.join("\n  ")))
}

fn copy_rows(part: &Part, output: &mut Output) -> io::Result<()> {
    let (mut file, mut lines) = (BufReader::new(File::open(&part.path)?.take(part.length)), Vec::new());
    file.skip_until(b'\n')?;
    while file.by_ref().take(BYTES_AT_A_TIME).read_to_end(&mut lines)? > 0 {
        file.read_until(b'\n', &mut lines)?;
        output.write(&lines)?;
        lines.clear();
    }
    Ok(())
}
