//! Why a file could not be read, in a student's words.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadError {
    pub kind: ReadErrorKind,
    /// Counted from 1, as an editor does.
    pub line: Option<usize>,
    message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReadErrorKind {
    /// Setting `ReadOptions::separator` to `Comma` (several columns) or `Whitespace` (one) settles it.
    AmbiguousSeparator,
    /// Setting `ReadOptions::decimal` settles it.
    AmbiguousDecimal,
    /// Setting `ReadOptions::date_order` settles it.
    AmbiguousDateOrder,
    NotText,
    NoData,
    TooLarge,
    BadRow,
}

impl ReadError {
    pub fn new(kind: ReadErrorKind, message: impl Into<String>) -> Self {
        Self { kind, line: None, message: message.into() }
    }

    pub(super) fn at(kind: ReadErrorKind, line: usize, message: String) -> Self {
        Self { kind, line: Some(line), message }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "Line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ReadError {}

/// Quotes a piece of the file, cut short so that a message stays readable.
pub(super) fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let mut chars = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = chars.by_ref().take(MAX_CHARS).collect();
    format!("“{shown}{}”", if chars.next().is_some() { "…" } else { "" })
}
