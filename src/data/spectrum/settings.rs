//! The times and the calibration in the lines above a table of counts.

use super::Scale;
use super::text::{self, has_word};

/// The rest of the line after two words, in any case and however they are joined.
pub fn after<'a>(line: &'a str, first: &str, second: &str) -> Option<&'a str> {
    let rest = &line[line.to_ascii_lowercase().find(first)? + first.len()..];
    let (word, rest) = rest
        .trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '_' | '-'))
        .split_at_checked(second.len())?;
    word.eq_ignore_ascii_case(second).then_some(rest)
}

/// The first value in what follows a label.
fn value(rest: &str) -> Option<f64> {
    let start = rest.find(|c: char| c.is_ascii_digit())?;
    let sign = if rest[..start].ends_with('-') { -1.0 } else { 1.0 };
    let word = rest[start..].split(|c: char| !c.is_ascii_digit() && !".,:eE+-".contains(c)).next()?;
    Some(
        sign * text::seconds(word.trim_end_matches(','))
            .or_else(|| text::seconds(word.split(',').next()?))?,
    )
}

pub fn time(settings: &[&str], kind: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 5] =
        [("ms", 1e-3), ("min", 60.0), ("minutes", 60.0), ("h", 3600.0), ("hours", 3600.0)];
    settings.iter().filter(|line| !has_word(line, "preset")).find_map(|line| {
        let rest = after(line, kind, "time")?;
        let unit = UNITS.iter().find(|(unit, _)| has_word(rest, unit) && !rest.contains("mm:ss"));
        Some(value(rest)? * unit.map_or(1.0, |unit| unit.1))
    })
}

pub fn scale(settings: &[&str]) -> Option<Scale> {
    let line = settings.iter().find(|line| has_word(line, "calibration") && has_word(line, "slope"))?;
    let terms = ["offset", "slope", "quadratic"].into_iter().map_while(|name| value(after(line, name, "")?));
    Some(Scale::polynomial(terms.collect()).times(text::kev_per_unit(line)))
}
