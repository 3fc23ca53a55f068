//! What a single cell holds, before anything is known about its column.

use super::{DateOrder, DecimalMark, number, time};

const MISSING: [&str; 21] = [
    "nan", "-nan", "+nan", "na", "n/a", "n.a.", "null", "none", "missing", "<na>", "nat", "\\nodata", "?",
    "-", "--", "---", "–", "—", "−", ".", "...",
];

/// Where a cell can be read in two ways, both readings are kept, and at least one is a value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Missing,
    /// With a decimal point, and with a decimal comma.
    Number([Option<f64>; 2]),
    /// With the day first, and with the month first.
    Time([Option<f64>; 2]),
    Text,
}

impl Cell {
    pub fn new(text: &str) -> Self {
        if is_missing(text) {
            return Self::Missing;
        }
        // Only a point with three digits after it could also separate thousands.
        if let Ok(value) = text.parse()
            && !matches!(text.as_bytes(), [.., b'.', _, _, _])
        {
            return Self::Number([Some(value), (!text.bytes().any(|byte| byte == b'.')).then_some(value)]);
        }
        let numbers = [DecimalMark::Point, DecimalMark::Comma].map(|mark| number::parse(text, mark));
        if numbers != [None, None] {
            return Self::Number(numbers);
        }
        let times = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| time::parse(text, order));
        if times == [None, None] { Self::Text } else { Self::Time(times) }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number(_) | Self::Time(_))
    }
}

pub(super) fn is_missing(text: &str) -> bool {
    !text.ends_with(|c: char| c.is_ascii_digit())
        && (text.is_empty()
            || MISSING.iter().any(|marker| text.eq_ignore_ascii_case(marker))
            || is_spreadsheet_error(text))
}

/// Recognises `#N/A`, and `#DIV/0!` and its kind by their shape, since spreadsheets translate them.
pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|name| {
        matches!(name, "N/A" | "NV" | "N/D" | "N/B")
            || (name.ends_with(['!', '?']) && !name.contains(|c: char| c.is_lowercase() || c == ' '))
    })
}

/// Whether text such as `1.2.3`, `l2` or `ca. 0.5` was probably meant as a number.
pub(super) fn resembles_number(text: &str) -> bool {
    let n_digits = text.chars().filter(char::is_ascii_digit).count();
    n_digits > 0 && text.chars().filter(|c| c.is_alphabetic()).count() <= n_digits
}
