//! Tells a file's format by its content, and hands it to that format's reader.

use super::found::Found;
use super::{FORMATS, MAX_FILE_BYTES, Spectrum, columns, text, tka, too_large};
use crate::data::{ReadError, ReadErrorKind, decode};
use std::borrow::Cow;

const TABLE_EXTENSIONS: [&str; 4] = ["csv", "tsv", "txt", "dat"];

pub struct Format {
    /// Completes "Export it as".
    pub name: &'static str,
    pub sign: Sign,
    pub read: fn(&File, &mut Found) -> Result<(), ReadError>,
}

/// What a format is known by.
#[derive(Clone, Copy)]
pub struct Sign {
    /// Those that other kinds of file do not have.
    pub extensions: &'static [&'static str],
    /// Whether the file says that it is in this format.
    pub matches: fn(&File) -> bool,
}

/// Copied out while compiling, so that the page can tell a format without linking its reader.
const SIGNS: [Sign; FORMATS.len()] = {
    let (mut signs, mut idx) = ([FORMATS[0].sign; FORMATS.len()], 1);
    while idx < signs.len() {
        signs[idx] = FORMATS[idx].sign;
        idx += 1;
    }
    signs
};

pub struct File<'a> {
    pub bytes: &'a [u8],
    /// The top of a text file, and nothing for a binary one.
    pub head: String,
    extension: &'a str,
}

impl<'a> File<'a> {
    fn new(bytes: &'a [u8], name: &'a str) -> Self {
        let top = decode(&bytes[..bytes.len().min(1 << 14)]).map(|(text, _)| text).unwrap_or_default();
        let extension = name.rsplit_once('.').map_or_default(|(_, extension)| extension);
        Self { bytes, head: text::trim(&top).to_owned(), extension }
    }

    pub fn text(&self) -> Result<Cow<'a, str>, ReadError> {
        decode(self.bytes).map(|(text, _)| text).map_err(|_| unknown())
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        extensions.iter().any(|extension| extension.eq_ignore_ascii_case(self.extension))
    }
}

/// Whether a file that could be a table or a spectrum is a spectrum. The extension decides only for bare
/// whole numbers. It reads just the top of the file, and does not link the readers.
pub fn is_spectrum(bytes: &[u8], file_name: &str) -> bool {
    let file = File::new(bytes, file_name);
    let head = &file.head;
    SIGNS.iter().any(|sign| (sign.matches)(&file))
        || match SIGNS.iter().any(|sign| file.has_extension(sign.extensions)) {
            // Binary files land here too, and are better refused as spectra than as tables.
            true => columns::holds_counts(head) || head.is_empty() && !crate::data::is_workbook(bytes),
            false => !file.has_extension(&TABLE_EXTENSIONS) && tka::resembles(head),
        }
}

/// Every spectrum in the file, and at least one. The name matters only for a bare list of numbers.
pub fn read_spectra(bytes: &[u8], file_name: &str) -> Result<Vec<Spectrum>, ReadError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large(MAX_FILE_BYTES >> 20, "MB"));
    }
    let file = File::new(bytes, file_name);
    let format = match FORMATS.iter().find(|format| (format.sign.matches)(&file)) {
        Some(format) => format,
        None if tka::is_likely(&file) => &tka::FORMAT,
        None if file.head.starts_with(['<', '{']) => return Err(unknown()),
        None => &columns::FORMAT,
    };
    let mut found = Found::default();
    (format.read)(&file, &mut found)?;
    found.finish()
}

fn unknown() -> ReadError {
    let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
    let (others, last) = (names[..names.len() - 1].join(", "), names[names.len() - 1]);
    let message = format!(
        "This file is in none of the formats of spectrum that Credence reads. Export it as {others} or {last}."
    );
    ReadError::new(ReadErrorKind::NotText, message)
}
