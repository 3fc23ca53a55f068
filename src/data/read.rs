//! Reads a file as a table, and says how it did so.

use serde::{Deserialize, Serialize};

use super::body::{self, Walk};
use super::column::{Format, Survey};
use super::decode::decode;
use super::error::quote;
use super::header::Heading;
use super::layout::Layout;
use super::{Column, DecimalMark, ReadError, ReadErrorKind, ReadOptions, Separator, Table, names};

pub const MAX_BYTES: usize = 512 << 20;
pub const MAX_ROWS: usize = 10_000_000;
pub const MAX_COLUMNS: usize = 2000;
/// Short rows are padded, so a small file could otherwise ask for gigabytes.
pub const MAX_CELLS: usize = 50_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub table: Table,
    pub separator: Separator,
    /// A comma if any column was read with one.
    pub decimal: DecimalMark,
    /// The line on which the data start, counting from 1.
    pub first_line: usize,
    /// Sentences for a preview, saying how the file was read.
    pub notes: Vec<String>,
    /// Sentences the user should always see: typos that kept a column as text, and text left out.
    pub warnings: Vec<String>,
}

pub fn read_table(bytes: &[u8], options: &ReadOptions) -> Result<Reading, ReadError> {
    if bytes.len() > MAX_BYTES {
        let message =
            format!("The file is larger than the limit of {} MB. Bin or thin the data.", MAX_BYTES >> 20);
        return Err(ReadError::new(ReadErrorKind::TooLarge, message));
    }
    let (text, encoding) = decode(bytes)?;
    // Some instruments pad a file with zeros or close it with the DOS end-of-file mark.
    let text = text.trim_end_matches(['\0', '\u{1A}']);
    let layout = Layout::find(text, options)?;
    let separator = layout.shape.separator;

    let mut surveys = vec![Survey::default(); layout.n_columns()];
    let mut row_index = 0;
    let walk = body::walk(&layout, |row| {
        for (survey, cell) in surveys.iter_mut().zip(row.cells()) {
            survey.add(cell, row.line, row_index);
        }
        row_index += 1;
    })?;

    let n_settings = if layout.headings.is_empty() { n_settings_columns(&surveys, walk.n_rows) } else { 0 };
    let title = |index: usize| layout.headings.get(index).map_or("", |heading| &heading.title);
    let kept: Vec<usize> = (n_settings..surveys.len())
        .filter(|&index| surveys[index].depth > 0 || !title(index).is_empty())
        .collect();
    if kept.is_empty() || walk.n_rows == 0 {
        return Err(ReadError::new(ReadErrorKind::NoData, "No rows of numbers were found in the file."));
    }
    let names = names::from_headings(&kept.iter().map(|&index| title(index)).collect::<Vec<_>>());

    let (mut notes, mut warnings) = describe_lines(&layout, &walk);
    if n_settings > 0 {
        notes.push(format!("The first {n_settings} columns hold settings, not data, and were left out."));
    }
    let mut formats = Vec::new();
    let mut columns = Vec::new();
    for (&index, name) in kept.iter().zip(names) {
        let decision = surveys[index].decide(&name, &surveys[n_settings..], options)?;
        notes.extend(decision.note);
        warnings.extend(decision.warning);
        formats.push(decision.format);
        let heading = layout.headings.get(index).map(Heading::label).unwrap_or_default();
        let heading = match decision.unit {
            Some(unit) if !heading.ends_with([')', ']']) => {
                format!("{} ({unit})", if heading.is_empty() { &name } else { &heading })
            }
            _ => heading,
        };
        columns.push(Column { name, heading, values: decision.format.empty_values(walk.n_rows) });
    }
    body::walk(&layout, |row| {
        for ((column, format), &index) in columns.iter_mut().zip(&formats).zip(&kept) {
            format.push(row.cell(index), &mut column.values);
        }
    })?;

    let has_commas = formats.iter().any(|format| {
        matches!(format, Format::Number(DecimalMark::Comma) | Format::Quantity(DecimalMark::Comma, _))
    });
    let (decimal, marks) =
        if has_commas { (DecimalMark::Comma, "commas") } else { (DecimalMark::Point, "points") };
    let arrangement = if columns.len() == 1 {
        "one column".to_owned()
    } else {
        format!("columns separated by {}", separator.label())
    };
    notes.insert(0, format!("Read as {encoding} text with {arrangement} and decimal {marks}."));
    Ok(Reading {
        table: Table { columns },
        separator,
        decimal,
        first_line: layout.first_line,
        notes,
        warnings,
    })
}

/// Oscilloscopes list their settings, as labels and values, beside the first rows of a headerless table.
fn n_settings_columns(surveys: &[Survey], n_rows: usize) -> usize {
    const MAX_SETTINGS: usize = 50;
    let n_short = surveys.iter().take_while(|survey| survey.depth < n_rows.min(MAX_SETTINGS)).count();
    if n_short >= 2 && n_short < surveys.len() && surveys[0].is_words() { n_short } else { 0 }
}

/// The notes and the warnings about lines that did not become rows.
fn describe_lines(layout: &Layout, walk: &Walk) -> (Vec<String>, Vec<String>) {
    let lines = |count: usize| if count == 1 { "1 line".to_owned() } else { format!("{count} lines") };
    let mut notes = vec![match layout.header_lines.as_slice() {
        [] => "No line names every column, so the columns are numbered.".to_owned(),
        [names] => format!("The column names come from {}.", quote(names)),
        [names, units, ..] => {
            format!("The column names come from {}, and the units from {}.", quote(names), quote(units))
        }
    }];
    let n_skipped = (layout.first_line - 1).saturating_sub(layout.header_lines.len());
    if n_skipped > 0 {
        notes.push(format!(
            "Skipped {} above the data, which start on line {}.",
            lines(n_skipped),
            layout.first_line
        ));
    }
    if walk.n_comments > 0 {
        notes.push(format!(
            "Skipped {} of comments or repeated names among the data.",
            lines(walk.n_comments)
        ));
    }
    let mut footer = layout.footer.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
    let footer = footer.next().map(|first| {
        format!(
            "Left out {} of text below the data, starting with {}.",
            lines(1 + footer.count()),
            quote(first)
        )
    });
    let warnings = [
        walk.remarks.describe("is not a row of data and was left out"),
        walk.margin_notes.describe("lies beyond the last column and was left out"),
        footer,
    ];
    (notes, warnings.into_iter().flatten().collect())
}
