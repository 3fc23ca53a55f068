//! Lines, numbers, units and durations, as the text formats write them.

use super::{MAX_CHANNELS, too_large};
use crate::data::error::quote;
use crate::data::{DecimalMark, ReadError, ReadErrorKind, number};

/// A line's number, counted from 1, and its text.
pub type Line<'a> = (usize, &'a str);

/// Some instruments pad a file with zeros or close it with the DOS end-of-file mark.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{1A}'))
}

/// The lines that are not blank, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(trim)).filter(|(_, line)| !line.is_empty())
}

/// A time or a coefficient. Instruments never group its thousands, but may follow the computer's decimal mark.
pub fn decimal(word: &str) -> Option<f64> {
    let mark = if word.contains('.') { DecimalMark::Point } else { DecimalMark::Comma };
    number::parse(word.trim(), mark)
}

/// The numbers that a line starts with.
pub fn decimals(line: &str) -> Vec<f64> {
    line.split_whitespace().map_while(|word| decimal(word.trim_end_matches(','))).take(MAX_CHANNELS).collect()
}

/// The lines that hold a channel and its energy.
pub fn points<'a>(lines: impl Iterator<Item = Line<'a>>, kev_per_unit: f64) -> Vec<[f64; 2]> {
    let pairs = lines.filter_map(|(_, line)| decimals(line).first_chunk().copied()).take(MAX_CHANNELS);
    pairs.map(|[channel, energy]| [channel, energy * kev_per_unit]).collect()
}

/// Any number of counts on each line.
pub fn counts<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<f64>, ReadError> {
    let mut counts = Vec::new();
    for (at, word) in lines.flat_map(|(at, line)| line.split_whitespace().map(move |word| (at, word))) {
        if counts.len() == MAX_CHANNELS {
            return Err(too_large(MAX_CHANNELS, "channels in a spectrum"));
        }
        let count = number::parse(word, DecimalMark::Point).or_else(|| decimal(word));
        let mistake = || ReadError::at(ReadErrorKind::BadRow, at, format!("{} is not a count.", quote(word)));
        counts.push(count.ok_or_else(mistake)?);
    }
    Ok(counts)
}

/// Whether this word, in any case, is among those of the text.
pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|other| other.eq_ignore_ascii_case(word))
}

/// By the unit that the text names. With none it is 1.
pub fn kev_per_unit(text: &str) -> f64 {
    [("eV", 1e-3), ("MeV", 1e3)].iter().find(|(unit, _)| has_word(text, unit)).map_or(1.0, |unit| unit.1)
}

/// From a number of seconds, `01:30:00`, or an ISO 8601 duration such as `PT1H30M`.
pub fn seconds(text: &str) -> Option<f64> {
    decimal(text).or_else(|| {
        let duration = speedate::Duration::parse_str(text.trim()).ok()?;
        Some((duration.signed_total_seconds() as f64 * 1e6 + f64::from(duration.signed_microseconds())) / 1e6)
    })
}
