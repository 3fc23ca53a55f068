//! Workbooks. A sheet is written out as text with a line for each row, and read as any other text is.

mod repeats;
mod shared;

use std::fmt::Write;
use std::io::{BufReader, Cursor};
use std::iter::repeat_n;

use calamine::{Cell, Data, DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};
use calamine::{Xls, XlsError, XlsOptions};

use super::error::quote;
use super::{
    MAX_BYTES, MAX_COLUMNS, MAX_ROWS, Opened, ReadError, ReadErrorKind, ReadOptions, Separator, is_workbook,
    write_number,
};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// The size of `calamine`'s cell on a 64-bit machine, so that the page and the command refuse the same files.
const CELL_BYTES: usize = 32;

/// Reads text or a workbook. Unless a sheet is chosen, it takes the first that has rows of numbers.
pub fn open_file(bytes: &[u8], options: &ReadOptions) -> Opened {
    if !is_workbook(bytes) {
        return Opened::text(bytes, options);
    }
    let mut workbook = match open(bytes) {
        Ok(workbook) => workbook,
        Err(error) => return Opened::failed(error),
    };
    let sheets = names(&workbook);
    let has_no_data =
        |opened: &Opened| matches!(opened.reading, Err(ReadError { kind: ReadErrorKind::NoData, .. }));
    let mut found: Option<Opened> = None;
    for (sheet, name) in sheets.iter().enumerate() {
        if options.sheet.is_none_or(|chosen| chosen == sheet) && found.as_ref().is_none_or(has_no_data) {
            let opened = read_sheet(&mut workbook, name, options).unwrap_or_else(Opened::failed);
            if found.is_none() || !has_no_data(&opened) {
                found = Some(Opened { sheet, ..opened });
            }
        }
    }
    let no_sheet =
        || Opened::failed(ReadError::new(ReadErrorKind::NoData, "The workbook has no such sheet."));
    Opened { sheets, ..found.unwrap_or_else(no_sheet) }
}

/// The sheets that `ReadOptions::sheet` counts.
pub fn sheet_names(bytes: &[u8]) -> Result<Vec<String>, ReadError> {
    open(bytes).map(|workbook| names(&workbook))
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    if !bytes.starts_with(b"PK") {
        return open_xls(bytes);
    }
    if unpacked_size(bytes) > MAX_BYTES as u64 {
        return Err(too_large());
    }
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| damaged())
}

fn open_xls(bytes: &[u8]) -> Result<Workbook<'_>, ReadError> {
    if shared::written_out(bytes).ok_or_else(damaged)? > MAX_BYTES as u64 {
        return Err(too_large());
    }
    // Every cell up to a sheet's farthest is held, used or not, and the sheet that is read is copied.
    let mut options = XlsOptions::default();
    options.max_cells = MAX_BYTES / (2 * CELL_BYTES);
    Xls::new_with_options(Cursor::new(bytes), options).map(Sheets::Xls).map_err(|error| match error {
        XlsError::CellLimitExceeded { .. } => too_large(),
        _ => damaged(),
    })
}

/// The archive's own word is enough, since `zip` refuses to unpack a member past its declared size.
fn unpacked_size(bytes: &[u8]) -> u64 {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return 0 };
    let sizes =
        (0..archive.len()).filter_map(|index| archive.by_index_raw(index).map(|file| file.size()).ok());
    let size = sizes.fold(0, u64::saturating_add);
    match archive.by_name("content.xml") {
        Ok(content) if size <= MAX_BYTES as u64 => {
            size.max(repeats::written_out(BufReader::new(content)) as u64)
        }
        _ => size,
    }
}

fn names(workbook: &Workbook) -> Vec<String> {
    let sheets = workbook.sheets_metadata().iter();
    let sheets =
        sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    sheets.map(|sheet| sheet.name.clone()).collect()
}

fn damaged() -> ReadError {
    let message = "This is not a workbook, or it is damaged or has a password. Save the data as xlsx or CSV, \
                   and open that.";
    ReadError::new(ReadErrorKind::NotText, message)
}

fn too_large() -> ReadError {
    let message = format!(
        "Unpacked, the workbook passes the limit of {} MB, {MAX_ROWS} rows or {MAX_COLUMNS} columns. A stray \
         cell far from the data can cause that. Save just the data, as CSV.",
        MAX_BYTES >> 20
    );
    ReadError::new(ReadErrorKind::TooLarge, message)
}

fn read_sheet(workbook: &mut Workbook, name: &str, options: &ReadOptions) -> Result<Opened, ReadError> {
    let mut sheet = SheetText::default();
    // A range would hold every cell up to the farthest, so cells are taken one by one where that is offered.
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name).map_err(|_| damaged())?;
            sheet.push_all(|| cells.next_cell())?;
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name).map_err(|_| damaged())?;
            sheet.push_all(|| cells.next_cell())?;
        }
        _ => {
            let range = workbook.worksheet_range(name).map_err(|_| damaged())?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                sheet.push(top as usize + row, left as usize + column, value)?;
            }
        }
    }
    let options = ReadOptions { separator: Some(Separator::Tab), ..*options };
    let mut opened = Opened::text(sheet.text.as_bytes(), &options);
    if let Ok(reading) = &mut opened.reading {
        reading.notes[0] = format!("Read from the sheet {} of a workbook.", quote(name));
    }
    Ok(opened)
}

#[derive(Default)]
struct SheetText {
    text: String,
    row: usize,
    column: usize,
}

impl SheetText {
    fn push_all<'a, E>(
        &mut self,
        mut next_cell: impl FnMut() -> Result<Option<Cell<DataRef<'a>>>, E>,
    ) -> Result<(), ReadError> {
        while let Some(cell) = next_cell().map_err(|_| damaged())? {
            let (row, column) = cell.get_position();
            self.push(row as usize, column as usize, &cell.get_value().clone().into())?;
        }
        Ok(())
    }

    fn push(&mut self, row: usize, column: usize, value: &Data) -> Result<(), ReadError> {
        if *value == Data::Empty {
            return Ok(());
        }
        if row >= MAX_ROWS || column >= MAX_COLUMNS || self.text.len() > MAX_BYTES {
            return Err(too_large());
        }
        if (row, column) < (self.row, self.column) {
            return Err(damaged());
        }
        let n_tabs = if row > self.row { column } else { column - self.column };
        self.text.extend(repeat_n('\n', row - self.row).chain(repeat_n('\t', n_tabs)));
        (self.row, self.column) = (row, column);
        let _ = match value {
            Data::Int(number) => write!(self.text, "{number}"),
            Data::Bool(truth) => write!(self.text, "{}", u8::from(*truth)),
            Data::Float(number) => {
                let digits = write_number(*number);
                // A fourth decimal shows that the point does not separate thousands.
                let is_ambiguous = !digits.contains('e') && matches!(digits.as_bytes(), [.., b'.', _, _, _]);
                write!(self.text, "{digits}{}", if is_ambiguous { "0" } else { "" })
            }
            Data::String(text) | Data::DateTimeIso(text) => {
                let text = text.replace(char::is_control, " ");
                match text.contains('"') {
                    true => write!(self.text, "\"{}\"", text.replace('"', "\"\"")),
                    false => self.text.write_str(&text),
                }
            }
            Data::DateTime(time) => self.text.write_str(&write_time(time)),
            Data::DurationIso(text) => {
                self.text.write_str(&text.trim_matches(['P', 'T', 'S']).replace(['H', 'M'], ":"))
            }
            Data::Error(_) | Data::Empty => self.text.write_str("#N/A"),
        };
        Ok(())
    }
}

fn write_time(time: &ExcelDateTime) -> String {
    // A clock time that runs past midnight is stored as a date early in 1900.
    const FIRST_TRUE_DATE: f64 = 61.0;
    if time.is_duration() || time.as_f64() < FIRST_TRUE_DATE {
        let total = (time.as_f64().abs() * 86_400_000.0).round() as u64;
        let (sign, seconds) = (if time.as_f64() < 0.0 { "-" } else { "" }, total / 1000);
        return format!(
            "{sign}{}:{:02}:{:02}.{:03}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            total % 1000
        );
    }
    time.as_datetime().map_or("#N/A".to_owned(), |time| time.to_string())
}
