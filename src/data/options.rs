//! What the user can settle when a file could be read in two ways.

use serde::{Deserialize, Serialize};

/// A field left at `None` is worked out from the file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    pub separator: Option<Separator>,
    pub decimal: Option<DecimalMark>,
    pub date_order: Option<DateOrder>,
    /// The line that names the columns, counting from 1. Zero says that none does.
    pub header: Option<usize>,
    /// Which of a workbook's visible sheets to read, counting from zero.
    pub sheet: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Separator {
    Tab,
    Semicolon,
    Bar,
    Comma,
    /// Any run of spaces and tabs. A file with one column is read this way too.
    Whitespace,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl Separator {
    /// In order of precedence: a comma often turns up inside a cell, but a tab hardly ever does.
    pub const ALL: [Self; 5] = [Self::Tab, Self::Semicolon, Self::Bar, Self::Comma, Self::Whitespace];

    /// The plural that completes "separated by".
    pub fn label(self) -> &'static str {
        match self {
            Self::Tab => "tabs",
            Self::Semicolon => "semicolons",
            Self::Bar => "vertical bars",
            Self::Comma => "commas",
            Self::Whitespace => "spaces or tabs",
        }
    }

    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Bar => b'|',
            Self::Comma => b',',
            Self::Whitespace => b' ',
        }
    }
}
