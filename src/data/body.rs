//! Walks the rows of data, leaving out remarks and refusing rows that do not fit.

use super::cell::Cell;
use super::error::quote;
use super::layout::Layout;
use super::rows::{Row, Rows};
use super::{MAX_CELLS, MAX_ROWS, ReadError, ReadErrorKind, Separator};

#[derive(Default)]
pub(super) struct Walk {
    pub n_rows: usize,
    /// Comments and repeats of the header.
    pub n_comments: usize,
    pub remarks: Examples,
    /// Words to the right of the last column.
    pub margin_notes: Examples,
}

/// How often something was seen, and where first.
#[derive(Clone, Default)]
pub(super) struct Examples {
    pub count: usize,
    /// The line, and the text there.
    pub first: Option<(usize, String)>,
}

impl Examples {
    pub fn add(&mut self, line: usize, text: &str) {
        self.count += 1;
        self.first.get_or_insert_with(|| (line, text.to_owned()));
    }

    /// A sentence about the first example, with a count of the others.
    pub fn describe(&self, predicate: &str) -> Option<String> {
        let (line, text) = self.first.as_ref()?;
        let others =
            if self.count > 1 { format!(" ({} more like it)", self.count - 1) } else { String::new() };
        Some(format!("Line {line}: {} {predicate}{others}.", quote(text)))
    }
}

pub(super) fn walk(layout: &Layout, mut visit: impl FnMut(&Row)) -> Result<Walk, ReadError> {
    let shape = &layout.shape;
    let (n_columns, n_needed) = (layout.n_columns(), shape.n_needed());
    let max_rows = MAX_ROWS.min(MAX_CELLS / n_columns);
    let is_spaced = shape.separator == Separator::Whitespace;
    let mut rows = Rows::new(layout.body, shape.separator, layout.first_line);
    let mut row = Row::default();
    let mut walk = Walk::default();
    while rows.read(&mut row) {
        let refuse = |problem: &str| {
            Err(ReadError::at(ReadErrorKind::BadRow, row.line, format!("{} {problem}", quote(row.text))))
        };
        // A header of numbers cannot be told from a row with the same values, which must stay.
        if row.is_comment || (layout.header_lines.contains(&row.text) && row.n_values() < row.filled_len()) {
            walk.n_comments += 1;
            continue;
        }
        if row.has_open_quote {
            return refuse("opens a quotation mark that is not closed. Remove it or close it.");
        }
        // Words that fill a row as data would are kept, so that their column reports them.
        let is_odd = row.len() != n_columns || (n_needed > 1 && row.filled_len() == 1);
        if is_odd && shape.is_prose(&row) && (is_spaced || row.n_values() == 0) {
            walk.remarks.add(row.line, row.text);
            continue;
        }
        if row.len() > n_columns {
            let extra = || row.cells().skip(n_columns);
            let follows_word = is_spaced
                && shape.holds_value.last() == Some(&true)
                && Cell::new(row.cell(n_columns - 1)) == Cell::Text;
            match extra().find(|cell| !cell.is_empty()) {
                Some(cell) if Cell::new(cell) != Cell::Text || follows_word => {
                    let n_cells = row.filled_len();
                    return refuse(&format!(
                        "has {n_cells} cells, but the table has {n_columns}. Look for a stray separator."
                    ));
                }
                Some(_) => walk.margin_notes.add(row.line, &extra().collect::<Vec<_>>().join(" ")),
                None => {}
            }
        }
        if is_spaced && row.len() < n_needed {
            return refuse(&format!(
                "has only {} of {n_columns} cells, and spaces do not show which is missing. Write NaN in its place.",
                row.len()
            ));
        }
        walk.n_rows += 1;
        if walk.n_rows > max_rows {
            let message = format!(
                "The file has more than {max_rows} rows, the limit for a table this wide. Bin or thin the data."
            );
            return Err(ReadError::new(ReadErrorKind::TooLarge, message));
        }
        visit(&row);
    }
    Ok(walk)
}
