//! The options that say how to read a data file, what to compute from it and which rows to keep.

use clap::Args;
use credence::data::{self, DateOrder, DecimalMark, ReadErrorKind, ReadOptions, Separator};
use credence::model::quoted_list;
use credence::project::dataset::{Computed, Edit, Meter, Rule};
use credence::project::{Dataset, RowRange};
use serde::de::DeserializeOwned;
use std::panic;
use std::path::Path;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Tables")]
pub struct TableOptions {
    /// Names for the file's columns. Repeat it for each --data in turn
    #[arg(long, value_name = "NAME,NAME")]
    columns: Vec<String>,
    /// A workbook's sheet, by name or number. Repeat it for each --data in turn [default: the first with numbers]
    #[arg(long, value_name = "SHEET")]
    sheet: Vec<String>,
    /// For an ambiguous file: tab, semicolon, bar, comma or whitespace
    #[arg(long, value_name = "NAME", value_parser = variant::<Separator>)]
    separator: Option<Separator>,
    /// For an ambiguous file: point or comma
    #[arg(long, value_name = "MARK", value_parser = variant::<DecimalMark>)]
    decimal: Option<DecimalMark>,
    /// For an ambiguous file: day-first or month-first
    #[arg(long, value_name = "ORDER", value_parser = variant::<DateOrder>)]
    dates: Option<DateOrder>,
    /// The line that names the columns, or 0 for none
    #[arg(long, value_name = "LINE")]
    header: Option<usize>,
    /// Add a computed column, as in T2=T^2. Repeatable
    #[arg(long, value_name = "NAME=FORMULA")]
    compute: Vec<String>,
    /// Add error bars by a meter's rule, as in "dV=V:1% + 2 digits". Repeatable
    #[arg(long, value_name = "NAME=COLUMN:ACCURACY[:DIGIT]")]
    meter: Vec<String>,
    /// Keep the rows within a range, as in t=5..60 or t=5.. Repeatable
    #[arg(long, value_name = "COLUMN=FROM..TO")]
    range: Vec<String>,
    /// Leave out rows, counted from 1, as in 3,10..12. Repeatable
    #[arg(long, value_name = "[TABLE=]ROWS")]
    exclude: Vec<String>,
}

fn variant<T: DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.into())
}

impl TableOptions {
    pub fn require_files(&self, n_files: usize) -> Result<(), String> {
        match (self.columns.len() > n_files, self.sheet.len() > n_files) {
            (true, _) => Err("Each --columns needs a --data file whose columns it names.".to_owned()),
            (_, true) => Err("Each --sheet needs a --data file whose sheet it names.".to_owned()),
            _ => Ok(()),
        }
    }

    /// Reads `[NAME=]FILE`, the argument of the `--data` at this position.
    pub fn named_dataset(&self, idx: usize, argument: &str) -> Result<Dataset, String> {
        let read = |path: &Path| self.parse(idx, &contents(path)?, path).map(|(dataset, _)| dataset);
        match argument
            .split_once('=')
            .filter(|(name, _)| data::is_name(name) && !Path::new(argument).exists())
        {
            Some((name, path)) => Ok(Dataset { name: name.to_owned(), ..read(Path::new(path))? }),
            None => read(Path::new(argument)),
        }
    }

    /// The table, and the notes on how it was read.
    pub fn parse(&self, idx: usize, bytes: &[u8], path: &Path) -> Result<(Dataset, Vec<String>), String> {
        let about = |text: String| format!("{}: {text}", path.display());
        let guard = data::is_workbook(bytes).then(|| {
            PanicMessage::new(about(
                "The workbook is damaged. Save the data as CSV, and open that.".to_owned(),
            ))
        });
        let sheet = self.sheet.get(idx).map(|wanted| find_sheet(bytes, wanted)).transpose().map_err(about)?;
        let Self { separator, decimal, dates: date_order, header, .. } = *self;
        let opened = data::open_file(bytes, &ReadOptions { separator, decimal, date_order, header, sheet });
        drop(guard);
        let mut reading = opened.reading.map_err(|error| about(format!("{error}{}", remedy(error.kind))))?;
        if opened.sheets.len() > 1 && sheet.is_none() {
            let (name, all) = (&opened.sheets[opened.sheet], sheet_list(&opened.sheets));
            reading.warnings.push(format!("Read the sheet `{name}`. Choose among {all} with --sheet."));
        }
        for warning in reading.warnings {
            eprintln!("{}", crate::text::printable(&about(warning)));
        }
        if let Some(names) = self.columns.get(idx) {
            reading.table.rename(&names.split(',').map(|name| name.trim().to_owned()).collect::<Vec<_>>())?;
        }
        // The name of the folder stays out of the project, since a link would carry it.
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok((
            Dataset { file_name, ..Dataset::of_table(&Dataset::default_name(idx), reading.table) },
            reading.notes,
        ))
    }

    /// Adds the computed columns and the limits, and says how many rows are left out.
    pub fn apply(&self, datasets: &mut [Dataset]) -> Result<(), String> {
        let options: [(&str, &[String], Change); 4] = [
            ("compute", &self.compute, |dataset, name, text| {
                compute(dataset, name, Rule::Formula(text.to_owned()))
            }),
            ("meter", &self.meter, meter),
            ("range", &self.range, range),
            ("exclude", &self.exclude, exclude),
        ];
        for (flag, arguments, change) in options {
            for argument in arguments {
                let about = |why: String| format!("--{flag} {argument}: {why}");
                let (table, name, value) = match (flag, argument.split_once('=')) {
                    ("exclude", None) => (None, "", argument.as_str()),
                    ("exclude", Some((table, rows))) => (Some(table), "", rows),
                    (_, Some((name, value))) => name
                        .split_once('.')
                        .map_or((None, name, value), |(table, name)| (Some(table), name, value)),
                    (_, None) => return Err(about("Start with a name and `=`.".to_owned())),
                };
                let dataset =
                    datasets.iter_mut().find(|dataset| table.is_none_or(|name| dataset.name == name.trim()));
                let dataset = dataset.ok_or_else(|| about("There is no such table.".to_owned()))?;
                *dataset = change(dataset, name.trim(), value.trim()).map_err(about)?;
            }
        }
        for dataset in datasets {
            let table = dataset.table()?;
            let (n_rows, n_kept) = (table.n_rows(), dataset.kept_rows(&table).len());
            if n_kept < n_rows {
                eprintln!(
                    "Left out {} of the {n_rows} rows of `{}`.",
                    n_rows - n_kept,
                    dataset.name.escape_debug()
                );
            }
        }
        Ok(())
    }
}

/// Takes what stands before and after an option's `=`.
type Change = fn(&Dataset, &str, &str) -> Result<Dataset, String>;

fn compute(dataset: &Dataset, name: &str, rule: Rule) -> Result<Dataset, String> {
    dataset
        .edited(&Edit::Compute(Computed { name: name.to_owned(), ..Computed::new(rule, &*dataset.table()?) }))
}

fn meter(dataset: &Dataset, name: &str, text: &str) -> Result<Dataset, String> {
    let (column, rest) = text.split_once(':').ok_or("Write NAME=COLUMN:ACCURACY.")?;
    let (accuracy, digit) = rest.split_once(':').unwrap_or((rest, ""));
    let (column, accuracy) = (column.trim().to_owned(), accuracy.trim().to_owned());
    compute(dataset, name, Rule::Meter(Meter { column, accuracy, digit: optional(digit)?, is_limit: false }))
}

fn range(dataset: &Dataset, column: &str, text: &str) -> Result<Dataset, String> {
    let (from, to) = text.split_once("..").ok_or("Write COLUMN=FROM..TO.")?;
    let range = RowRange { column: column.to_owned(), from: optional(from)?, to: optional(to)? };
    dataset.edited(&Edit::SetRanges(dataset.ranges.iter().cloned().chain([range]).collect()))
}

fn exclude(dataset: &Dataset, _: &str, list: &str) -> Result<Dataset, String> {
    let (mut next, n_rows) = (dataset.clone(), dataset.table()?.n_rows());
    for item in list.split(',') {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        match [first, last].map(|row| row.trim().parse::<usize>()) {
            [Ok(first @ 1..), Ok(last)] if (first..=n_rows).contains(&last) => {
                next.excluded.extend(first - 1..last)
            }
            _ => return Err(format!("`{item}` is not among the rows 1..{n_rows}.")),
        }
    }
    Ok(next)
}

fn optional(text: &str) -> Result<Option<f64>, String> {
    Ok(Some(data::read_number(text.trim())?).filter(|number| !number.is_nan()))
}

/// `calamine` panics on a few damaged files, which a release build cannot catch.
/// While this lasts, a panic ends the command as bad input does.
struct PanicMessage;

impl PanicMessage {
    fn new(message: String) -> Self {
        panic::set_hook(Box::new(move |_| {
            eprintln!("{}", crate::text::printable(&message));
            std::process::exit(1);
        }));
        Self
    }
}

impl Drop for PanicMessage {
    fn drop(&mut self) {
        drop(panic::take_hook());
    }
}

fn find_sheet(bytes: &[u8], wanted: &str) -> Result<usize, String> {
    let sheets = data::sheet_names(bytes).map_err(|error| error.to_string())?;
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&idx| idx < sheets.len());
    let found = sheets.iter().position(|name| name == wanted).or_else(by_number);
    found.ok_or_else(|| format!("There is no sheet `{wanted}`, only {}.", sheet_list(&sheets)))
}

fn sheet_list(sheets: &[String]) -> String {
    quoted_list(sheets.iter().map(String::as_str)).replace(char::is_control, " ")
}

fn remedy(kind: ReadErrorKind) -> &'static str {
    match kind {
        ReadErrorKind::AmbiguousSeparator => " Say which with --separator comma or --separator whitespace.",
        ReadErrorKind::AmbiguousDecimal => " Say which with --decimal point or --decimal comma.",
        ReadErrorKind::AmbiguousDateOrder => " Say which with --dates day-first or --dates month-first.",
        _ => "",
    }
}

/// Reads one byte past the limit at most, so that a huge or endless file is refused quickly.
pub fn contents(path: &Path) -> Result<Vec<u8>, String> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let outcome = std::fs::File::open(path).and_then(|file| {
        if file.metadata()?.len() > data::MAX_BYTES as u64 {
            let limit = data::MAX_BYTES >> 20;
            return Err(std::io::Error::other(format!("it is larger than the limit of {limit} MB.")));
        }
        file.take(data::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)
    });
    outcome.map(|_| bytes).map_err(|error| format!("Cannot read {}: {error}", path.display()))
}
