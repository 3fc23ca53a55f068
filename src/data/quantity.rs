//! Cells such as `1.5 V` and `12%`, which carry their unit with them.

use super::cell::Cell;
use super::header::is_unit;

const POWERS: [(&str, i32); 9] =
    [("p", -12), ("n", -9), ("u", -6), ("µ", -6), ("μ", -6), ("m", -3), ("c", -2), ("k", 3), ("M", 6)];
/// The units whose prefix a meter or a person changes from one reading to the next.
const SCALED: [&str; 16] =
    ["s", "m", "g", "A", "V", "W", "J", "N", "F", "H", "T", "Hz", "Pa", "eV", "Ω", "Ohm"];

/// The part that may be a number, and the part that may be its unit.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let is_exponent = |at: usize| {
        let rest = text[at..].strip_prefix(['e', 'E']);
        rest.is_some_and(|rest| rest.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit()))
    };
    let starts_unit = |&(at, c): &(usize, char)| (c.is_alphabetic() || "%°".contains(c)) && !is_exponent(at);
    let (at, _) = text.char_indices().find(starts_unit).filter(|&(at, _)| at > 0)?;
    Some((text[..at].trim_end(), &text[at..]))
}

pub(super) fn is_quantity(text: &str) -> bool {
    split(text).is_some_and(|(number, unit)| matches!(Cell::new(number), Cell::Number(_)) && is_unit(unit))
}

/// A unit without its prefix, and the power of ten that the prefix stands for.
pub(super) fn without_prefix(unit: &str) -> (&str, i32) {
    let strip = |&(prefix, power): &(&str, i32)| {
        Some((unit.strip_prefix(prefix).filter(|base| SCALED.contains(base))?, power))
    };
    POWERS.iter().find_map(strip).unwrap_or((unit, 0))
}

/// Goes through the decimal digits, so that 0.7 mV is the same float as 0.0007 V.
pub(super) fn times_ten_to(value: f64, power: i32) -> f64 {
    format!("{value}e{power}").parse().unwrap_or(value)
}
