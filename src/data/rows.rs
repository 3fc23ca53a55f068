//! Text to rows of cells.

use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

use super::cell::{self, Cell};
use super::{MAX_COLUMNS, Separator, quantity};

const COMMENT_MARKS: [&str; 5] = ["#", "%", "//", "!", "```"];

/// A line that is not blank, or several lines if a quoted cell spans them.
#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    pub text: &'a str,
    /// The byte offset of `text`.
    pub start: usize,
    pub line: usize,
    /// A comment has no cells.
    pub is_comment: bool,
    /// A stray quotation mark has swallowed the lines that follow it.
    pub has_open_quote: bool,
    fields: StringRecord,
}

impl Row<'_> {
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// The length without the empty cells at the end.
    pub fn filled_len(&self) -> usize {
        self.len() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.fields.iter().map(tidy)
    }

    pub fn cell(&self, index: usize) -> &str {
        self.fields.get(index).map_or_default(tidy)
    }

    pub fn n_values(&self) -> usize {
        self.cells().filter(|cell| Cell::new(cell).is_value()).count()
    }

    /// The cells of text that are a number with its unit.
    pub fn n_quantities(&self) -> usize {
        self.cells().filter(|cell| quantity::is_quantity(cell)).count()
    }

    pub fn n_texts(&self) -> usize {
        self.cells().filter(|cell| Cell::new(cell) == Cell::Text).count()
    }
}

/// The `csv` crate leaves the quotes on a cell that has a space before it.
fn tidy(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, str::trim)
}

/// Only lines that hold a quotation mark go through `csv`, so that one in a comment does no harm.
pub(super) struct Rows<'a> {
    text: &'a str,
    separator: Separator,
    position: usize,
    line: usize,
    quoted: Option<csv::Reader<Cursor<&'a str>>>,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: Separator, first_line: usize) -> Self {
        Self { text, separator, position: 0, line: first_line, quoted: None }
    }

    /// Overwrites `row` with the next one, reusing its memory. Returns false at the end.
    pub fn read(&mut self, row: &mut Row<'a>) -> bool {
        while self.position < self.text.len() {
            let rest = &self.text[self.position..];
            let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
            (row.text, row.start, row.line) = (&rest[..end], self.position, self.line);
            row.fields.clear();
            row.has_open_quote = false;
            row.is_comment = self.is_comment(row.text.trim_start());
            if !row.is_comment && !is_ruling(row.text) {
                self.split(row);
            }
            let line_end = if rest[row.text.len()..].starts_with("\r\n") { 2 } else { 1 };
            self.position += row.text.len() + line_end;
            self.line += 1;
            if row.is_comment || row.cells().any(|cell| !cell.is_empty()) {
                return true;
            }
        }
        false
    }

    fn is_comment(&self, line: &str) -> bool {
        let ends_cell = |c| c == char::from(self.separator.byte()) || c == '\t';
        COMMENT_MARKS.iter().any(|mark| line.starts_with(mark))
            && !line.split(ends_cell).next().is_some_and(|first| cell::is_spreadsheet_error(first.trim()))
    }

    /// Stops just past the column limit, so that one enormous line is refused cheaply.
    fn split(&mut self, row: &mut Row<'a>) {
        if self.separator == Separator::Whitespace {
            words(row.text).take(MAX_COLUMNS + 1).for_each(|word| row.fields.push_field(word));
        } else if !row.text.contains('"') || self.split_quoted(row).is_none() {
            let cells = row.text.split([char::from(self.separator.byte())]);
            cells.take(MAX_COLUMNS + 1).for_each(|cell| row.fields.push_field(cell));
        }
    }

    fn split_quoted(&mut self, row: &mut Row<'a>) -> Option<()> {
        let reader = self.quoted.get_or_insert_with(|| {
            csv::ReaderBuilder::new()
                .delimiter(self.separator.byte())
                .has_headers(false)
                .flexible(true)
                // Every seek refills the buffer, so it should be about one line long.
                .buffer_capacity(256)
                .from_reader(Cursor::new(self.text))
        });
        reader.seek_raw(SeekFrom::Start(row.start as u64), csv::Position::new()).ok()?;
        reader.read_record(&mut row.fields).ok()?;
        let text = self.text[row.start..].get(..reader.position().byte() as usize)?;
        let text = text.trim_end_matches(['\r', '\n']);
        if text.len() > row.text.len() {
            let is_ditto = |field: &str| field.starts_with(['\r', '\n', char::from(self.separator.byte())]);
            row.has_open_quote = text.matches('"').count() % 2 == 1 || row.fields.iter().any(is_ditto);
            if !row.has_open_quote {
                self.line += text.matches('\n').count().max(text.matches('\r').count());
                row.text = text;
            }
        }
        Some(())
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        let mut row = Row::default();
        self.read(&mut row).then_some(row)
    }
}

/// A line drawn with dashes, as under the header of a Markdown table.
fn is_ruling(line: &str) -> bool {
    line.len() > 3 && line.bytes().all(|byte| b"-=+|: ".contains(&byte)) && line.contains(['-', '='])
}

/// Splits at white space outside quotes, and stops at a trailing comment. A no-break space between
/// thousands is part of its number.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let quoted = rest.strip_prefix('"').and_then(|inner| inner.find('"')).unwrap_or(0);
        let groups_thousands = |index: usize| {
            rest[..index].ends_with(|c: char| c.is_ascii_digit())
                && rest[index..].chars().skip(1).take_while(char::is_ascii_digit).count() == 3
        };
        let is_break = |&(index, c): &(usize, char)| {
            index > quoted && c.is_whitespace() && (c.is_ascii() || !groups_thousands(index))
        };
        let end = rest.char_indices().find(is_break).map_or(rest.len(), |(index, _)| index);
        let word;
        (word, rest) = rest.split_at(end);
        let is_comment = word.starts_with('#') && !cell::is_spreadsheet_error(word);
        (!word.is_empty() && !is_comment).then_some(word)
    })
    .fuse()
}

/// The rows at the top of the file from which its layout is judged.
pub(super) fn sample(text: &str, separator: Separator, first_line: usize) -> Vec<Row<'_>> {
    const MAX_SAMPLE_ROWS: usize = 2000;
    const MAX_SAMPLE_BYTES: usize = 1 << 20;
    let mut rows: Vec<Row> = Vec::new();
    let (mut n_rows, mut n_bytes) = (0, 0);
    for row in Rows::new(text, separator, first_line) {
        if !row.is_comment {
            n_rows += 1;
            n_bytes += row.text.len();
        } else if rows.len() > MAX_SAMPLE_ROWS {
            // Comments may run on for any length, and only the last can name the columns.
            rows.pop_if(|last| last.is_comment);
        }
        rows.push(row);
        if n_rows >= MAX_SAMPLE_ROWS || n_bytes >= MAX_SAMPLE_BYTES {
            break;
        }
    }
    rows
}
