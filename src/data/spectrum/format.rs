//! Tells a file's format by its content, and hands it to that format's reader.

use super::found::Found;
use super::{
    MAX_FILE_BYTES, Spectrum, chn, cnf, columns, mca, n42, npes, radiacode, spe, text, tka, too_large,
};
use crate::data::{ReadError, ReadErrorKind, decode};

const SPECTRUM_EXTENSIONS: [&str; 6] = ["tka", "spe", "chn", "cnf", "mca", "n42"];
const TABLE_EXTENSIONS: [&str; 4] = ["csv", "tsv", "txt", "dat"];

/// An enum, not a list of functions, so that the page can tell a format without linking its reader.
enum Format {
    Chn,
    Cnf,
    Spe,
    Mca,
    N42,
    RadiaCode,
    Npes,
    Tka,
    Columns,
}

/// The format of a file that says what it is.
fn by_signature(bytes: &[u8], head: &str) -> Option<Format> {
    Some(match () {
        () if chn::matches(bytes) => Format::Chn,
        () if cnf::matches(bytes) => Format::Cnf,
        () if n42::matches(head) => Format::N42,
        () if radiacode::matches(head) => Format::RadiaCode,
        () if npes::matches(head) => Format::Npes,
        () if mca::matches(head) => Format::Mca,
        () if spe::matches(head) => Format::Spe,
        () if columns::matches(head) => Format::Columns,
        () => return None,
    })
}

/// Whether a file that could be a table or a spectrum is a spectrum. The extension decides only for bare
/// whole numbers. It reads just the top of the file, and does not link the readers.
pub fn is_spectrum(bytes: &[u8], file_name: &str) -> bool {
    let head = head(bytes);
    by_signature(bytes, &head).is_some()
        || match has_extension(file_name, &SPECTRUM_EXTENSIONS) {
            // Binary files land here too, and are better refused as spectra than as tables.
            true => columns::holds_counts(&head) || head.is_empty() && !crate::data::is_workbook(bytes),
            false => !has_extension(file_name, &TABLE_EXTENSIONS) && tka::resembles(&head),
        }
}

/// Every spectrum in the file, and at least one. The name matters only for a bare list of numbers.
pub fn read_spectra(bytes: &[u8], file_name: &str) -> Result<Vec<Spectrum>, ReadError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large(MAX_FILE_BYTES >> 20, "MB"));
    }
    let head = head(bytes);
    let is_named_tka = has_extension(file_name, &["tka"]);
    let is_tka = is_named_tka && tka::could_be(&head) || tka::resembles(&head);
    let text = || decode(bytes).map(|(text, _)| text).map_err(|_| unknown());
    let mut spectra = Found::default();
    let found = &mut spectra;
    match by_signature(bytes, &head).unwrap_or(if is_tka { Format::Tka } else { Format::Columns }) {
        Format::Chn => chn::read(bytes, found),
        Format::Cnf => cnf::read(bytes, found),
        Format::Spe => spe::read(&text()?, found),
        Format::Mca => mca::read(&text()?, found),
        Format::N42 => n42::read(&text()?, found),
        Format::RadiaCode => radiacode::read(&text()?, found),
        Format::Npes => npes::read(&text()?, found),
        Format::Tka => tka::read(&text()?, is_named_tka, found),
        Format::Columns if head.starts_with(['<', '{']) => Err(unknown()),
        Format::Columns => columns::read(&text()?, found),
    }?;
    spectra.finish()
}

/// The top of a text file, and nothing for a binary one.
fn head(bytes: &[u8]) -> String {
    let top = decode(&bytes[..bytes.len().min(1 << 14)]).map(|(text, _)| text).unwrap_or_default();
    text::trim(&top).to_owned()
}

fn has_extension(file_name: &str, extensions: &[&str]) -> bool {
    let last = file_name.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|extension| extension.eq_ignore_ascii_case(last))
}

fn unknown() -> ReadError {
    let message = "This file is in none of the formats of spectrum that Credence reads. Export it as Spe, Chn, \
                   TKA, CNF, Amptek mca, N42, RadiaCode XML, NPES JSON or a CSV table of counts.";
    ReadError::new(ReadErrorKind::NotText, message)
}
