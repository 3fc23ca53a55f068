//! `repeats`: a table of one fit made again and again, with fresh seeds or on fresh simulated data.

use super::cell::{self, Cell};
use super::run::numbers::numbers;
use super::run::{Fitting, Tuning};
use super::{Read, Widget};
use crate::lab::{Bench, Hitch, Numbers, Options, Subject};
use crate::math::stats::{Rounded, extent, mean_and_sd};
use crate::project::wording::Cells;
use crate::project::{Report, Spec};
use serde::{Deserialize, Serialize};

/// Of each variant.
pub const MAX_RUNS: usize = 50;

pub struct Repeats {
    pub subject: Subject,
    /// There is at least one. Each has a label, which is empty if the author wrote none.
    pub variants: Vec<(String, Tuning)>,
    /// How many runs a press of the button adds.
    pub n_runs: usize,
    pub knobs: Vec<String>,
    has_fresh_data: bool,
    /// If it is empty, they are the parameters and the log likelihood.
    columns: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The runs that have been asked for of each variant.
    pub counts: Vec<usize>,
}

impl State {
    pub fn count(&self, variant: usize) -> usize {
        self.counts.get(variant).map_or(0, |&count| count.min(MAX_RUNS))
    }
}

impl Read for Repeats {
    fn read(options: &mut Options) -> Self {
        let Fitting { subject, tuning } = Fitting::read(options);
        let mut variants = options.each("variant", |text| {
            let (label, settings) = text.split_once(':').ok_or("Write `variant: Label: name = value`.")?;
            Ok((label.trim().to_owned(), tuning.with(settings)?))
        });
        if variants.is_empty() {
            variants.push((String::new(), tuning));
        }
        Self {
            n_runs: options.whole("runs", 1..=MAX_RUNS).unwrap_or(1),
            knobs: options.names("knobs", "knob"),
            has_fresh_data: options.one_of("vary", &["seed", "data"]) == "data",
            columns: options.list("columns"),
            subject,
            variants,
        }
    }
}

impl Widget for Repeats {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        let spec = self.spec((0, 1), bench)?;
        let model = spec.compile().map_err(|failure| failure.describe(&spec.text))?;
        self.columns.iter().try_for_each(|column| cell::require(column, &model))
    }

    fn specs(&self, name: &str, bench: &Bench) -> Result<Vec<Spec>, Hitch> {
        self.plan(&bench.work.state(name)).into_iter().map(|run| self.spec(run, bench)).collect()
    }

    fn numbers(&self, name: &str, bench: &Bench, reports: &[&Report]) -> Result<Numbers, Hitch> {
        let plan = self.plan(&bench.work.state(name));
        let rows: Vec<Row> = plan.iter().zip(reports).map(|(run, report)| self.row(run.0, report)).collect();
        Ok(self.statistics(&rows))
    }
}

/// What one run found.
#[derive(Clone)]
pub struct Row {
    pub variant: usize,
    cells: Vec<Cell>,
}

impl Repeats {
    /// The variant of each run that has been asked for, and its place among the runs of that variant.
    pub fn plan(&self, state: &State) -> Vec<(usize, usize)> {
        let runs = |variant| (0..state.count(variant)).map(move |repeat| (variant, repeat));
        (0..self.variants.len()).flat_map(runs).collect()
    }

    pub fn spec(&self, (variant, repeat): (usize, usize), bench: &Bench) -> Result<Spec, Hitch> {
        let mut spec = bench.spec(&self.subject, self.variants[variant].1.settings(bench)?)?;
        spec.settings.seed = spec.settings.seed.wrapping_add(repeat as u64);
        // The first run is on the student's own data.
        if self.has_fresh_data && repeat > 0 {
            let redrawn = |name: &String| bench.redrawn(name, repeat as u64);
            spec.tables = self.subject.data.iter().map(redrawn).collect::<Result<_, _>>()?;
        }
        Ok(spec)
    }

    pub fn row(&self, variant: usize, report: &Report) -> Row {
        let (found, findings) = (numbers(report), &report.findings);
        let mut columns = self.columns.clone();
        if columns.is_empty() {
            columns = [&findings.names[..findings.n_parameters], &["log_likelihood".to_owned()]].concat();
        }
        Row { variant, cells: columns.iter().map(|column| Cell::of(column, &found)).collect() }
    }

    /// The mean, sd, least and greatest of each column of each variant.
    pub fn statistics(&self, rows: &[Row]) -> Numbers {
        let mut numbers = Numbers::new();
        for variant in 0..self.variants.len() {
            let prefix = if variant == 0 { String::new() } else { format!("v{}.", variant + 1) };
            for (name, values) in columns(rows, variant) {
                let ((mean, sd), (min, max)) = (mean_and_sd(&values, None), extent(&values));
                for (statistic, value) in [("mean", mean), ("sd", sd), ("min", min), ("max", max)] {
                    numbers.insert(format!("{prefix}{name}.{statistic}"), value);
                }
                numbers.insert(format!("{prefix}runs"), values.len() as f64);
            }
        }
        numbers.retain(|_, value| value.is_finite());
        numbers
    }

    /// The runs of one variant, and under them how much they differ.
    pub fn cells(&self, rows: &[Row], variant: usize) -> Cells {
        let columns = columns(rows, variant);
        let heading = |name: &&str| match *name {
            "log_likelihood" => "Log likelihood".to_owned(),
            "log_evidence" => "Log evidence".to_owned(),
            "chi_squared" => "χ²".to_owned(),
            "reduced_chi_squared" => "Reduced χ²".to_owned(),
            "q" => "Q".to_owned(),
            name => name.to_owned(),
        };
        let line = |head: String, cells: Vec<String>| [vec![head], cells].concat();
        let header = line("Run".to_owned(), columns.iter().map(|column| heading(&column.0)).collect());
        let run = |(number, row): (usize, &Row)| {
            line(number.to_string(), row.cells.iter().map(Cell::worded).collect())
        };
        let mut lines: Vec<_> =
            (1..).zip(rows.iter().filter(|row| row.variant == variant)).map(run).collect();
        if lines.len() > 1 {
            let spread = |(name, values): &(&str, Vec<f64>)| {
                let (mean, sd) = mean_and_sd(values, None);
                // Searches that agree differ only by rounding.
                match sd > 1e-6 * mean.abs() {
                    true => Rounded::new(mean, sd).to_string(),
                    false => Cell { name: (*name).to_owned(), value: mean, error: f64::NAN }.worded(),
                }
            };
            lines.push(line("Mean ± sd".to_owned(), columns.iter().map(spread).collect()));
        }
        (header, lines)
    }
}

fn columns(rows: &[Row], variant: usize) -> Vec<(&str, Vec<f64>)> {
    let rows = || rows.iter().filter(move |row| row.variant == variant);
    let names = rows().take(1).flat_map(|row| &row.cells).map(|cell| cell.name.as_str());
    names.enumerate().map(|(idx, name)| (name, rows().map(|row| row.cells[idx].value).collect())).collect()
}
