//! A file as a preview shows it, whether or not a table came of it.

use serde::{Deserialize, Serialize};

use super::{ReadError, ReadOptions, Reading, decode, read_table};

const N_LINES: usize = 30;
const MAX_LINE_CHARS: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub reading: Result<Reading, ReadError>,
    /// The top of the file or sheet.
    pub first_lines: Vec<String>,
    /// Empty unless the file is a workbook.
    pub sheets: Vec<String>,
    /// Which of them was read.
    pub sheet: usize,
}

/// Whether the file starts as a zip archive or an old Office document does.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

impl Opened {
    /// Unlike `open_file`, this does not link the reader of workbooks.
    pub fn text(bytes: &[u8], options: &ReadOptions) -> Self {
        // Cutting after a line feed splits no character of UTF-8.
        let top = &bytes[..bytes.len().min(1 << 16)];
        let end = top.iter().rposition(|&byte| byte == b'\n').filter(|_| top.len() < bytes.len());
        let top = decode(&top[..end.unwrap_or(top.len())]).map(|(text, _)| text.replace("\r\n", "\n"));
        let top = top.unwrap_or_default();
        let lines = top.split_terminator(['\n', '\r']).take(N_LINES);
        let first_lines = lines.map(|line| line.chars().take(MAX_LINE_CHARS).collect()).collect();
        Self { reading: read_table(bytes, options), first_lines, sheets: Vec::new(), sheet: 0 }
    }

    pub fn failed(error: ReadError) -> Self {
        Self { reading: Err(error), first_lines: Vec::new(), sheets: Vec::new(), sheet: 0 }
    }
}
