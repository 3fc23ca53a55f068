//! Finds what separates the columns.

use super::cell::Cell;
use super::error::quote;
use super::rows::{self, Row};
use super::{DecimalMark, ReadError, ReadErrorKind, ReadOptions, Separator, quantity};

pub(super) fn find(text: &str, options: &ReadOptions) -> Result<Separator, ReadError> {
    if let Some(separator) = options.separator.or_else(|| declared(text)) {
        return Ok(separator);
    }
    let samples = Separator::ALL.map(|separator| (separator, rows::sample(text, separator, 1)));
    let scores = samples.each_ref().map(|(separator, rows)| score(rows, *separator));
    let best = scores.into_iter().max().unwrap_or(0);
    let (separator, rows) = &samples[scores.iter().position(|score| 2 * score > best).unwrap_or(0)];
    let [.., (_, spaced)] = &samples;
    match separator {
        Separator::Comma | Separator::Whitespace if is_one_quantity(rows, *separator) => Ok(Separator::Tab),
        Separator::Tab if tabs_only_align(rows) => Ok(Separator::Whitespace),
        Separator::Comma => comma_or_decimal(rows, spaced, options),
        _ => Ok(*separator),
    }
}

/// Excel's convention of a first line such as `sep=;`.
fn declared(text: &str) -> Option<Separator> {
    let byte = text.strip_prefix("sep=")?.bytes().next()?;
    Separator::ALL.into_iter().find(|separator| separator.byte() == byte)
}

/// Rows of nothing but values count most, so that a few outweigh a long list of settings.
fn score(rows: &[Row], separator: Separator) -> usize {
    rows.iter()
        .filter(|row| row.len() > 1 || separator == Separator::Whitespace)
        .map(|row| (row, row.n_quantities()))
        .filter(|(row, n_quantities)| row.n_values() + n_quantities > 0)
        .map(|(row, n_quantities)| if row.n_texts() == n_quantities { 10 } else { 1 })
        .sum()
}

/// The rows that are mostly values, and the line of words just above them.
fn split_off_header<'a>(rows: &'a [Row<'a>]) -> (Option<&'a Row<'a>>, Vec<&'a Row<'a>>) {
    let is_data = |row: &&Row| row.n_values() > row.n_texts();
    let header = rows.iter().take_while(|row| !is_data(row)).filter(|row| !row.is_comment).last();
    (header, rows.iter().filter(is_data).collect())
}

/// Whether each line is a single cell such as `1,5 V`, which must not be cut at its comma or its space.
fn is_one_quantity(rows: &[Row], separator: Separator) -> bool {
    let plain: Vec<&Row> = rows.iter().filter(|row| !row.is_comment).collect();
    let (above, data) =
        plain.split_at(plain.iter().take_while(|row| !quantity::is_quantity(row.text.trim())).count());
    let unit = |row: &Row| {
        quantity::split(row.text.trim()).map(|(_, unit)| quantity::without_prefix(unit).0.to_owned())
    };
    let names_two = |row: &&Row| match separator {
        Separator::Comma => row.len() > 1,
        _ => super::header::attach_units(row.text).len() == 2,
    };
    data.len() >= above.len().max(1)
        && data.iter().all(|row| unit(row) == unit(data[0]) && quantity::is_quantity(row.text.trim()))
        && !above.last().is_some_and(names_two)
}

/// Whether tabs were doubled or mixed with spaces to line columns up, and so do not mark empty cells.
fn tabs_only_align(rows: &[Row]) -> bool {
    let (header, data) = split_off_header(rows);
    let Some(first) = data.first() else { return false };
    let n_words = |row: &Row| rows::words(row.text).count();
    let width = n_words(first);
    let header = header.filter(|row| row.len() > 1);
    let is_ragged = data.iter().copied().chain(header).any(|row| row.len() != first.len());
    is_ragged
        && data.iter().all(|row| n_words(row) == width)
        && header.is_none_or(|row| row.cells().filter(|cell| !cell.is_empty()).count() == width)
}

/// Tells `1,5 2,5` and a single column of `1,5` from columns separated by commas.
fn comma_or_decimal(rows: &[Row], spaced: &[Row], options: &ReadOptions) -> Result<Separator, ReadError> {
    let has_comma_in_number = |row: &&Row| {
        let mut cells = row.cells().filter(|cell| cell.contains(',')).peekable();
        cells.peek().is_some() && cells.all(|cell| matches!(Cell::new(cell), Cell::Number(_)))
    };
    let candidates: Vec<&Row> = spaced.iter().filter(has_comma_in_number).collect();
    let (header, data) = split_off_header(rows);
    let pairs: Vec<&Row> = data.into_iter().filter(|row| row.len() > 1).collect();
    // A few lines may be mistyped without changing what the rest plainly are.
    if candidates.is_empty() || 10 * candidates.len() < 7 * pairs.len() {
        return Ok(Separator::Comma);
    }
    let first = candidates[0];
    let n_fields = first.text.split(',').count();
    let comment = || rows.iter().take_while(|row| row.line < first.line).last().filter(|row| row.is_comment);
    let names_fields = |row: &Row| row.text.split(',').count() == n_fields && row.n_values() < n_fields;
    let is_plain_pair = |row: &&Row| row.len() == 2 && !row.text.contains('.');
    if first.text.contains('"') || header.or_else(comment).is_some_and(names_fields) {
        return Ok(Separator::Comma);
    }
    if first.len() > 1 || options.decimal == Some(DecimalMark::Comma) {
        return Ok(Separator::Whitespace);
    }
    let has_padding = |row: &&Row| {
        row.cell(0) == "-0"
            || (row.cell(1).starts_with('0') && row.cell(1).as_bytes().get(1).is_some_and(u8::is_ascii_digit))
    };
    if pairs.iter().any(has_padding) {
        return Ok(Separator::Whitespace);
    }
    if pairs.iter().all(is_plain_pair) && are_two_columns(&pairs) {
        return Ok(Separator::Comma);
    }
    // One name above the numbers means one column, but a longer line may be a title.
    if header.is_some_and(|row| super::header::attach_units(row.text).len() == 1) {
        return Ok(Separator::Whitespace);
    }
    let could_be_thousands = |row: &&Row| matches!(Cell::new(row.cell(0)), Cell::Number([Some(_), _]));
    if options.decimal == Some(DecimalMark::Point) && !candidates.iter().all(could_be_thousands) {
        return Ok(Separator::Comma);
    }
    let message = format!(
        "{} could be separate columns, or one number. Choose the separator (commas for separate \
         columns, spaces for one), or add a line of column names.",
        quote(first.text)
    );
    Err(ReadError::at(ReadErrorKind::AmbiguousSeparator, first.line, message))
}

/// Decimals are written either to a fixed length or without trailing zeros, and seldom follow a counter.
fn are_two_columns(pairs: &[&Row]) -> bool {
    let lengths_vary = pairs.windows(2).any(|pair| pair[0].cell(1).len() != pair[1].cell(1).len());
    let has_trailing_zero = pairs.iter().any(|row| row.cell(1).len() > 1 && row.cell(1).ends_with('0'));
    let whole = |row: &Row| row.cell(0).parse::<i32>().ok().map(i64::from);
    let counts_up = pairs.windows(2).all(|pair| whole(pair[0]).map(|n| n + 1) == whole(pair[1]));
    (lengths_vary && has_trailing_zero) || (counts_up && pairs.len() >= if lengths_vary { 4 } else { 10 })
}
