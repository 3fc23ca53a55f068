//! Changes to a table's cells. Typed and pasted cells are read by the same rules as those of a file.

use std::iter::repeat_n;
use std::ops::Range;

use super::cell::{self, Cell};
use super::column::{Format, Survey};
use super::error::quote;
use super::rows::Rows;
use super::{
    Column, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, ReadOptions, Separator, Table, Values, inert, separator,
    write_number,
};

/// Rows of cells as they were typed or pasted.
pub type Block = Vec<Vec<String>>;

/// Splits pasted text. Blank lines stay, so that a pasted column lines up with its neighbours.
pub fn split_block(text: &str) -> Block {
    let is_words = |line: &str| line.split_whitespace().any(|word| Cell::new(word) == Cell::Text);
    let options =
        ReadOptions { separator: text.contains('\t').then_some(Separator::Tab), ..ReadOptions::default() };
    let separator = match separator::find(text, &options) {
        Ok(Separator::Whitespace) if text.lines().skip(1).any(is_words) || !text.contains('\n') => {
            Separator::Tab
        }
        found => found.unwrap_or(Separator::Tab),
    };
    let cells = |line: &str| match Rows::new(line, separator, 1).next() {
        Some(row) if !row.is_comment => row.cells().map(str::to_owned).collect(),
        _ => line.split('\t').map(|cell| cell.trim().to_owned()).collect(),
    };
    text.replace("\r\n", "\n").split_terminator(['\n', '\r']).map(cells).collect()
}

/// A typed number, date or time. It is NaN if the text marks a missing cell.
pub fn read_number(text: &str) -> Result<f64, String> {
    read_numbers(&[text]).map(|numbers| numbers[0])
}

fn read_numbers(cells: &[&str]) -> Result<Vec<f64>, String> {
    let mut survey = Survey::default();
    for (row, &text) in cells.iter().enumerate() {
        if Cell::new(text) == Cell::Text {
            return Err(format!("{} is not a number.", quote(text)));
        }
        survey.add(text, row + 1, row);
    }
    let decision = survey.decide("", &[], &ReadOptions::default()).map_err(|error| {
        format!(
            "{} can be read in two ways. Write numbers with a decimal point and no thousands separator, and \
             dates as 2024-01-31.",
            quote(cells[error.line.map_or(0, |line| line - 1)])
        )
    })?;
    match decision.format {
        Format::Text => Err("These cells mix decimal points with commas, or numbers with dates.".to_owned()),
        format => Ok(cells.iter().map(|text| format.number(text)).collect()),
    }
}

/// Whether the first row of a block is words above numbers.
pub fn starts_with_headings(block: &Block) -> bool {
    let [first, second, ..] = &block[..] else { return false };
    first.iter().all(|text| Cell::new(text) == Cell::Text)
        && second.iter().any(|text| Cell::new(text).is_value())
}

impl Values {
    /// The cell as it would be typed, to every digit.
    pub fn text(&self, row: usize) -> String {
        match self {
            Self::Numbers(cells) if cells[row].is_nan() => String::new(),
            Self::Numbers(cells) => write_number(cells[row]),
            Self::Text(cells) => cells[row].clone(),
        }
    }

    pub fn is_blank(&self) -> bool {
        (0..self.len()).all(|row| self.is_missing(row))
    }

    /// The first cell that keeps a column of numbers as text.
    pub fn first_typo(&self) -> Option<usize> {
        const N_SAMPLED: usize = 100;
        let Self::Text(cells) = self else { return None };
        let sample = || cells.iter().filter(|text| !text.is_empty()).take(N_SAMPLED);
        let is_numeric = 2 * sample().filter(|text| Cell::new(text).is_value()).count() > sample().count();
        is_numeric.then(|| cells.iter().position(|text| Cell::new(text) == Cell::Text))?
    }

    /// Replaces some rows by missing cells.
    fn splice(&mut self, rows: Range<usize>, n_new: usize) {
        match self {
            Self::Numbers(cells) => drop(cells.splice(rows, repeat_n(f64::NAN, n_new))),
            Self::Text(cells) => drop(cells.splice(rows, repeat_n(String::new(), n_new))),
        }
    }

    fn overwrite(&mut self, top: usize, new: &[&str]) -> Result<(), String> {
        let is_label = |text: &&str| Cell::new(text) == Cell::Text && !cell::resembles_number(text);
        if self.is_blank() && new.iter().any(is_label) {
            *self = Self::Text(vec![String::new(); self.len()]);
        }
        match self {
            Self::Numbers(cells) => cells[top..][..new.len()].copy_from_slice(&read_numbers(new)?),
            Self::Text(cells) => {
                cells[top..].iter_mut().zip(new).for_each(|(cell, &text)| text.clone_into(cell));
                self.settle();
            }
        }
        Ok(())
    }

    /// A column of text becomes one of numbers once its last word is gone.
    fn settle(&mut self) {
        if let Self::Text(cells) = self
            && let Ok(numbers) = read_numbers(&cells.iter().map(String::as_str).collect::<Vec<_>>())
        {
            *self = Self::Numbers(numbers);
        }
    }
}

impl Table {
    /// Replaces some rows by `n_new` empty ones.
    pub fn splice_rows(&mut self, rows: Range<usize>, n_new: usize) -> Result<(), String> {
        require_room(self.n_rows() - rows.len() + n_new, self.columns.len())?;
        for column in &mut self.columns {
            column.values.splice(rows.clone(), n_new);
            if !rows.is_empty() {
                column.values.settle();
            }
        }
        Ok(())
    }

    pub fn clear(&mut self, rows: Range<usize>, columns: Range<usize>) {
        for column in self.columns.iter_mut().take(columns.end).skip(columns.start) {
            column.values.splice(rows.clone(), rows.len());
            column.values.settle();
        }
    }

    pub fn add_column(&mut self, name: &str) -> Result<(), String> {
        require_room(self.n_rows(), self.columns.len() + 1)?;
        self.columns.push(Column::numbers(name, vec![f64::NAN; self.n_rows()]));
        Ok(())
    }

    /// Writes a block over the cells from `top` and `left`, adding rows as needed. It must fit the columns.
    /// After an error the table may be partly written.
    pub fn overwrite(&mut self, top: usize, left: usize, block: &[Vec<String>]) -> Result<(), String> {
        let n_rows = self.n_rows();
        self.splice_rows(n_rows..n_rows, (top + block.len()).saturating_sub(n_rows))?;
        let width = block.iter().map(Vec::len).max().unwrap_or(0);
        for (offset, column) in self.columns[left..][..width].iter_mut().enumerate() {
            let cells: Vec<&str> =
                block.iter().map(|row| row.get(offset).map_or_default(|text| text.trim())).collect();
            column.values.overwrite(top, &cells)?;
        }
        Ok(())
    }

    /// A block as spreadsheets paste it. Text that they would run as a formula is marked as text.
    pub fn copy(&self, rows: Range<usize>, columns: Range<usize>) -> String {
        let cell = |column: &Column, row: usize| {
            let text = column.values.text(row).replace(char::is_control, " ");
            match Cell::new(&text) {
                // An opening quotation mark would swallow the cells after it.
                Cell::Text if text.starts_with('"') => format!("'{text}"),
                Cell::Text => inert(&text),
                _ => text,
            }
        };
        let line =
            |row| self.columns[columns.clone()].iter().map(|column| cell(column, row)).collect::<Vec<_>>();
        rows.map(|row| line(row).join("\t") + "\n").collect()
    }
}

pub fn require_room(n_rows: usize, n_columns: usize) -> Result<(), String> {
    if n_rows > MAX_ROWS || n_columns > MAX_COLUMNS || n_rows.saturating_mul(n_columns) > MAX_CELLS {
        return Err(format!(
            "A table is limited to {MAX_ROWS} rows, {MAX_COLUMNS} columns and {MAX_CELLS} cells."
        ));
    }
    Ok(())
}
