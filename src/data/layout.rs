//! Finds where the data start and end, among titles, settings, headers and footers.

use std::collections::BTreeMap;

use super::cell::{self, Cell};
use super::error::quote;
use super::header::{self, Heading};
use super::rows::{self, Row, Rows};
use super::{MAX_COLUMNS, ReadError, ReadErrorKind, ReadOptions, Separator, quantity, separator};

pub(super) struct Layout<'a> {
    pub shape: Shape,
    /// Empty if the file has no header.
    pub headings: Vec<Heading>,
    /// The header and units lines, which some loggers repeat.
    pub header_lines: Vec<&'a str>,
    pub body: &'a str,
    pub first_line: usize,
    pub footer: &'a str,
}

/// What a typical row of data looks like.
pub(super) struct Shape {
    pub separator: Separator,
    /// Whether each cell is a number or a time.
    pub holds_value: Vec<bool>,
    /// Whether each is a number with its unit beside it.
    has_unit: Vec<bool>,
}

impl<'a> Layout<'a> {
    pub fn find(text: &'a str, options: &ReadOptions) -> Result<Self, ReadError> {
        let n_above = options.header.unwrap_or(0).min(text.len());
        let (names_line, text) = split_after_line(text, n_above);
        let separator = separator::find(text, options)?;
        let sample = rows::sample(text, separator, n_above + 1);
        if sample.iter().any(|row| row.len() > MAX_COLUMNS) {
            let message =
                format!("The file has more than {MAX_COLUMNS} columns. Put each point on its own line.");
            return Err(ReadError::new(ReadErrorKind::TooLarge, message));
        }
        let shape = Shape::typical(&sample, separator).ok_or_else(|| no_numbers(&sample))?;
        let first = shape.first_row(&sample);
        let header = match options.header {
            None => header::find(&sample[..first], &sample[first], &shape)?,
            Some(_) => header::chosen(names_line, &sample[..first], &shape),
        };
        let (body, footer) = shape.split_off_footer(&text[sample[first].start..]);
        let first_line = sample[first].line;
        Ok(Self { shape, headings: header.headings, header_lines: header.lines, body, first_line, footer })
    }

    pub fn n_columns(&self) -> usize {
        self.shape.holds_value.len().max(self.headings.len())
    }
}

/// The line of this number, and the text after it. Line 0 is empty.
fn split_after_line(text: &str, number: usize) -> (&str, &str) {
    let mut parts = ("", text);
    for _ in 0..number {
        let (line, rest) = parts.1.split_at(parts.1.find(['\n', '\r']).unwrap_or(parts.1.len()));
        parts = (line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(""));
    }
    parts
}

fn no_numbers(sample: &[Row]) -> ReadError {
    let advice = "Check that the data were saved, with one number to a cell.";
    match sample.iter().rfind(|row| !row.is_comment) {
        Some(row) => {
            let message =
                format!("no rows of numbers were found, only text such as {}. {advice}", quote(row.text));
            ReadError::at(ReadErrorKind::NoData, row.line, message)
        }
        None => ReadError::new(ReadErrorKind::NoData, "The file is empty, or holds only comments."),
    }
}

impl Shape {
    fn typical(sample: &[Row], separator: Separator) -> Option<Self> {
        let mut weights: BTreeMap<Vec<bool>, (usize, usize)> = BTreeMap::new();
        for (index, row) in sample.iter().enumerate() {
            let holds_value: Vec<bool> =
                row.cells().map(|cell| Cell::new(cell).is_value() || quantity::is_quantity(cell)).collect();
            let n_values = holds_value.iter().filter(|&&is_value| is_value).count();
            if n_values > 0 {
                // Settings are a word and a value, so rows without words count for more. Ties go to the
                // later shape, as settings come first.
                let (weight, last) = weights.entry(holds_value).or_default();
                *weight += n_values * if row.n_texts() == row.n_quantities() { 10 } else { 1 };
                *last = index;
            }
        }
        // Rows with words are still the data if they go on to the end and far outnumber the others.
        let n_rows = |pattern: &[bool]| sample.iter().filter(|row| row.len() == pattern.len()).count();
        let (best, _) = weights.iter().max_by_key(|(_, weight)| **weight)?;
        let (last, _) = weights.iter().max_by_key(|(_, (_, index))| *index)?;
        let holds_value = if n_rows(best) == 1 && n_rows(last) > 2 { last } else { best }.clone();
        let has_unit = sample[weights[&holds_value].1].cells().map(quantity::is_quantity).collect();
        Some(Self { separator, holds_value, has_unit })
    }

    /// What a cell in this column holds, once any unit that belongs there is set aside.
    fn read(&self, column: usize, text: &str) -> Cell {
        let number = quantity::split(text).filter(|_| self.has_unit[column] && quantity::is_quantity(text));
        Cell::new(number.map_or(text, |(number, _)| number))
    }

    /// The cells of `row` that stand where a value belongs.
    fn in_place_of_values<'r>(&self, row: &'r Row) -> impl Iterator<Item = (&'r str, Cell)> {
        let cells = row.cells().zip(&self.holds_value).enumerate().filter(|(_, (_, is_value))| **is_value);
        cells.map(|(column, (text, _))| (text, self.read(column, text)))
    }

    /// The number of columns up to the last that holds values.
    pub fn n_needed(&self) -> usize {
        self.holds_value.iter().rposition(|&is_value| is_value).map_or(0, |index| index + 1)
    }

    /// The cells of `row` that are text where a value belongs.
    fn misfits<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        self.in_place_of_values(row).filter(|&(_, cell)| cell == Cell::Text).map(|(text, _)| text)
    }

    /// Whether the row is a remark or a label such as `Mean`, as opposed to data with a typo in them.
    pub fn is_prose(&self, row: &Row) -> bool {
        let Some(first) = row.cells().find(|cell| !cell.is_empty()) else { return false };
        !cell::resembles_number(first)
            && Cell::new(first) == Cell::Text
            && (self.misfits(row).any(|cell| !cell::resembles_number(cell))
                || (row.len() < self.n_needed() && row.n_values() == 0))
    }

    fn first_row(&self, sample: &[Row]) -> usize {
        let fits = |row: &Row| {
            let is_too_long = row.cells().skip(self.holds_value.len()).any(|cell| Cell::new(cell).is_value());
            row.len() >= self.n_needed()
                && !is_too_long
                && self.in_place_of_values(row).any(|(_, cell)| cell.is_value())
                && self.misfits(row).next().is_none()
        };
        let clean = sample.iter().position(fits).unwrap_or(0);

        // Damaged rows just above the first clean one are data too, and must not vanish as titles.
        let above = || sample[..clean].iter().enumerate().rev().filter(|(_, row)| !row.is_comment);
        let is_data_like =
            |row: &Row| self.is_damaged(row) || (row.n_values() > 0 && row.n_values() >= row.n_texts());
        let has_header = above().find(|(_, row)| !is_data_like(row)).is_some_and(|(_, row)| {
            self.n_needed() > 1 && row.n_values() == 0 && header::names(row, self).is_some()
        });
        let is_data = |row: &Row| {
            (has_header && is_data_like(row)) || (self.is_damaged(row) && row.len() >= self.n_needed())
        };
        let first = above().take_while(|(_, row)| is_data(row)).last().map_or(clean, |(index, _)| index);

        // In a single column, `l2` can only be told from a name such as `t1` by a name above it.
        match &sample[..first] {
            [.., name, row]
                if self.holds_value.len() == 1 && name.len() == 1 && name.line + 1 == row.line =>
            {
                let is_decimal = |cell: &str| cell.contains(['.', ',']) && Cell::new(cell).is_value();
                let is_typo = row.len() == 1 && cell::resembles_number(row.cell(0));
                first - usize::from(is_typo || row.cells().any(is_decimal))
            }
            _ => first,
        }
    }

    /// Whether the row holds nothing but values, mistyped values and marks for missing ones.
    fn is_damaged(&self, row: &Row) -> bool {
        if header::is_blank_units(row) {
            return false;
        }
        let has_values = row.n_values() > 0;
        let is_typo =
            |cell: &str| cell::resembles_number(cell) && (has_values || !cell.contains(char::is_alphabetic));
        let is_title =
            row.filled_len() < self.n_needed() && !has_values && self.misfits(row).next().is_none();
        let is_sentence = row.len() > self.holds_value.len() && row.n_texts() > 0;
        !is_title && !is_sentence && self.misfits(row).all(is_typo)
    }

    fn split_off_footer<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        const MAX_FOOTER_LINES: usize = 1000;
        let (mut end, mut start) = (text.len(), text.len());
        for line in text.split_inclusive(['\n', '\r']).rev().take(MAX_FOOTER_LINES) {
            start -= line.len();
            match Rows::new(line, self.separator, 1).next() {
                Some(row) if row.is_comment => {}
                // An unpaired quotation mark ends a cell that began on an earlier line.
                Some(row) if start > 0 && self.is_prose(&row) && line.matches('"').count() % 2 == 0 => {
                    end = start
                }
                Some(_) => break,
                None => {}
            }
        }
        text.split_at(end)
    }
}
