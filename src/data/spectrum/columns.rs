//! A plain table: counts, perhaps beside channels and energies, and perhaps under a few lines of settings.

use super::format::{Format, Sign};
use super::found::Found;
use super::text::{self, has_word};
use super::{MAX_CHANNELS, MIN_CHANNELS, Scale, Spectrum, Times, damaged, settings, too_large};
use crate::data::{
    DecimalMark, ReadError, ReadErrorKind, ReadOptions, Reading, Separator, Values, read_table,
};

pub const FORMAT: Format = Format {
    name: "a CSV table of counts",
    sign: Sign { extensions: &[], matches: |file| matches(&file.head) },
    read: |file, found| read(&file.text()?, found),
};

const MAX_SETTINGS_LINES: usize = 1000;

struct Numbers<'a> {
    heading: &'a str,
    values: &'a [f64],
}

/// Whether the table says that it is a spectrum: by a live time above channels and counts, or as RadiaCode does.
fn matches(head: &str) -> bool {
    let mut lines = text::lines(head).map(|(_, line)| line);
    let is_headings = |line: &str| is_about_channels(line) && is_about_counts(line);
    let is_radiacode =
        head.strip_prefix("Energy,Data").is_some_and(|rows| rows.trim_start().starts_with("0,"));
    (is_radiacode
        || lines.any(|line| settings::after(line, "live", "time").is_some()) && lines.any(is_headings))
        && holds_counts(head)
}

/// Whether most lines end in a whole number.
pub fn holds_counts(head: &str) -> bool {
    let is_count = |cell: &str| cell.trim_matches('"').parse().is_ok_and(|count: f64| count.fract() == 0.0);
    let last_cell = |(_, line): text::Line| {
        line.rsplit([',', ';', '\t', ' ']).find(|cell| !cell.is_empty()).is_some_and(is_count)
    };
    text::lines(head).filter(|&line| last_cell(line)).count()
        >= MIN_CHANNELS.max(text::lines(head).count() / 2)
}

fn is_about_channels(heading: &str) -> bool {
    ["channel", "channels", "chan", "chn", "ch", "bin"].iter().any(|word| has_word(heading, word))
}

fn is_about_counts(heading: &str) -> bool {
    ["counts", "count", "cts"].iter().any(|word| has_word(heading, word))
}

fn read(file: &str, found: &mut Found) -> Result<(), ReadError> {
    if text::lines(file).nth(MAX_CHANNELS + MAX_SETTINGS_LINES).is_some() {
        return Err(too_large(MAX_CHANNELS, "channels in a spectrum"));
    }
    let Reading { table, first_line, warnings, .. } = table(file)?;
    let mut columns = Vec::new();
    for column in &table.columns {
        match &column.values {
            Values::Numbers(values) if values.iter().all(|value| value.is_nan()) => {}
            Values::Numbers(values) => columns.push(Numbers { heading: &column.heading, values }),
            // The warning names the typo that kept it as text.
            Values::Text(cells) if are_mostly_numbers(cells) => return Err(damaged(warnings.join(" "))),
            Values::Text(_) => {}
        }
    }
    let unfolded = unfold(&columns);
    if let Some([channels, counts]) = &unfolded {
        columns =
            vec![Numbers { heading: "", values: channels }, Numbers { heading: "counts", values: counts }];
    }
    let channels =
        take(&mut columns, |column| column.is_index() || column.rises() && is_about_channels(column.heading));
    if channels.as_ref().is_some_and(|column| !column.is_index()) {
        return Err(damaged("The channels must go up in ones, with a row for each."));
    }
    let energies = take(&mut columns, Numbers::is_energy);
    let first = channels.map_or(0.0, |column| column.values[0]);
    let above = text::lines(file).take_while(|&(at, _)| at < first_line).map(|(_, line)| line);
    let above: Vec<&str> = above.take(MAX_SETTINGS_LINES).collect();
    let scales = [settings::scale(&above), energies.and_then(|column| column.scale(first))];
    let shared = Spectrum {
        times: Times { live: settings::time(&above, "live"), real: settings::time(&above, "real") },
        calibration: scales.into_iter().flatten().min_by_key(Scale::is_placeholder),
        first_channel: first as u32,
        warnings,
        ..Spectrum::default()
    };

    let has_named_counts = columns.iter().any(Numbers::is_named_counts);
    columns.retain(|column| {
        column.is_named_counts() || column.is_whole() && (!has_named_counts || column.is_background())
    });
    if columns.is_empty() {
        return Err(damaged("No column holds counts. A spectrum needs whole numbers, and not rates."));
    }
    for column in &columns {
        let name = if columns.len() > 1 { column.heading } else { "" }.to_owned();
        found
            .add(column.values, Spectrum { name, is_background: column.is_background(), ..shared.clone() })?;
    }
    Ok(())
}

/// Counts are whole, which settles whether `12,345` is two numbers, and whether `1.234` has a fraction.
fn table(file: &str) -> Result<Reading, ReadError> {
    let read = |separator, decimal| {
        read_table(file.as_bytes(), &ReadOptions { separator, decimal, ..ReadOptions::default() })
    };
    let ends_whole = |reading: &Reading| match reading.table.columns.last().map(|column| &column.values) {
        Some(Values::Numbers(values)) => Numbers { heading: "", values }.is_whole(),
        _ => false,
    };
    read(None, None).or_else(|error| match error.kind {
        ReadErrorKind::AmbiguousSeparator => read(Some(Separator::Comma), None),
        ReadErrorKind::AmbiguousDecimal => {
            let readings = [DecimalMark::Point, DecimalMark::Comma].map(|mark| read(None, Some(mark)));
            readings.into_iter().flatten().find(ends_whole).ok_or(error)
        }
        _ => Err(error),
    })
}

/// The channels and counts of a printout whose rows hold a channel's number and the next several counts.
fn unfold(columns: &[Numbers]) -> Option<[Vec<f64>; 2]> {
    let (starts, across) = columns.split_first().filter(|(_, across)| across.len() >= 4)?;
    if !starts.values.array_windows().all(|&[a, b]| b == a + across.len() as f64) {
        return None;
    }
    let row = |row| across.iter().map(move |column| column.values[row]);
    let mut counts: Vec<f64> = (0..starts.values.len()).flat_map(row).collect();
    while counts.pop_if(|count| count.is_nan()).is_some() {}
    Some([(0..counts.len()).map(|idx| starts.values[0] + idx as f64).collect(), counts])
}

fn are_mostly_numbers(cells: &[String]) -> bool {
    2 * cells.iter().filter(|cell| text::decimal(cell).is_some()).count() > cells.len()
}

/// Takes out the first such column.
fn take<'a>(columns: &mut Vec<Numbers<'a>>, is_it: fn(&Numbers<'a>) -> bool) -> Option<Numbers<'a>> {
    let idx = columns.iter().position(|column| is_it(column) && !column.is_named_counts())?;
    Some(columns.remove(idx))
}

impl Numbers<'_> {
    fn is_whole(&self) -> bool {
        self.values.iter().all(|value| value.is_nan() || value.fract() == 0.0)
    }

    fn is_index(&self) -> bool {
        let first = self.values[0];
        first >= 0.0 && self.is_whole() && self.values.array_windows().all(|&[a, b]| b == a + 1.0)
    }

    /// Rounding may leave neighbours equal.
    fn rises(&self) -> bool {
        self.values.is_sorted() && self.values[0] < self.values[self.values.len() / 2]
    }

    fn is_energy(&self) -> bool {
        let is_named = ["energy", "e", "kev", "mev", "ev"].iter().any(|word| has_word(self.heading, word));
        (is_named || self.heading.is_empty()) && self.rises()
    }

    fn is_named_counts(&self) -> bool {
        let is_derived = ["rate", "s", "sec", "second", "min", "error", "err", "uncertainty", "sigma", "net"];
        is_about_counts(self.heading) && !is_derived.iter().any(|word| has_word(self.heading, word))
    }

    fn is_background(&self) -> bool {
        ["background", "bg", "bkg"].iter().any(|word| has_word(self.heading, word))
    }

    fn scale(&self, first_channel: f64) -> Option<Scale> {
        if self.is_index() {
            return None;
        }
        let points =
            self.values.iter().zip(0..).map(|(&energy, idx)| [first_channel + f64::from(idx), energy]);
        Some(Scale::tabulated(&points.collect::<Vec<_>>())?.times(text::kev_per_unit(self.heading)))
    }
}
