//! Dates and clock times, as seconds.

use chrono::{Month, NaiveDate, NaiveTime};

use super::DateOrder;

/// Unix time for a date with or without a time of day, and seconds from 0:00 for a time alone.
pub(super) fn parse(text: &str, order: DateOrder) -> Option<f64> {
    let Some(colon) = text.find(':') else { return date(text, order) };
    let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let time = &text[day.len()..];
    if day.is_empty() {
        return clock(time);
    }
    let day = day.strip_suffix([' ', 'T', '_'])?.trim_end_matches([' ', ',']);
    let (time, offset) = split_zone(time)?;
    Some(date(day, order)? + clock(time)? - offset)
}

fn date(text: &str, order: DateOrder) -> Option<f64> {
    let mut parts = text.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    let (a, b, c) = (parts.next()?, parts.next()?, parts.next()?);
    if parts.next().is_some() {
        return None;
    }
    let named = |part: &str| part.parse::<Month>().ok().map(|month| month.number_from_month());
    let has_only = |mark| text.split(mark).eq([a, b, c]);
    let (year, month, day) = if let Some(month) = named(a) {
        (c, month, b)
    } else if let Some(month) = named(b) {
        if a.len() == 4 { (a, month, c) } else { (c, month, a) }
    } else if !['-', '/', '.'].into_iter().any(has_only) {
        return None;
    } else if a.len() == 4 {
        (a, digits(b)?, c)
    } else if has_only('.') {
        // Dotted dates always start with the day, and 1.2.34 is more likely a mistyped number.
        if c.len() == 2 && a.len() + b.len() < 4 {
            return None;
        }
        (c, digits(b)?, a)
    } else if order == DateOrder::DayFirst {
        (c, digits(b)?, a)
    } else {
        (c, digits(a)?, b)
    };
    let year = match (year.len(), digits(year)?) {
        (4, year) => year,
        (2, year @ ..69) => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    let date = NaiveDate::from_ymd_opt(year as i32, month, digits(day)?)?;
    Some(date.and_time(NaiveTime::MIN).and_utc().timestamp() as f64)
}

/// Hours may pass 24, because loggers write elapsed time this way.
fn clock(text: &str) -> Option<f64> {
    let time = text.trim_end_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    let (whole, fraction) = match time.split_once(['.', ',']) {
        Some((whole, decimals)) => (whole, Some(fraction(decimals)?)),
        None => (time, None),
    };
    let mut parts = whole.split(':');
    let first = digits(parts.next()?)?;
    let second = sixtieths(parts.next()?)?;
    let (hours, minutes, seconds) = match parts.next() {
        Some(third) => (first, second, sixtieths(third)?),
        // Only a stopwatch writes two fields and a fraction.
        None if fraction.is_some() => (0, first, second),
        None => (first, second, 0),
    };
    let is_half_day = |name: &str| text[time.len()..].trim().eq_ignore_ascii_case(name) && hours <= 12;
    let hours = match () {
        () if parts.next().is_some() => return None,
        () if time.len() == text.len() => hours,
        () if is_half_day("am") => hours % 12,
        () if is_half_day("pm") => hours % 12 + 12,
        () => return None,
    };
    Some(f64::from(hours) * 3600.0 + f64::from(minutes) * 60.0 + f64::from(seconds) + fraction.unwrap_or(0.0))
}

/// The time without its zone, and how many seconds that zone is ahead of UTC.
fn split_zone(text: &str) -> Option<(&str, f64)> {
    let Some(at) = text.find(['+', '-']) else {
        let time = ["Z", "UTC", "GMT"].iter().find_map(|zone| text.strip_suffix(zone)).unwrap_or(text);
        return Some((time.trim_end(), 0.0));
    };
    let (hours, minutes) = text[at + 1..].split_at_checked(2)?;
    let minutes = if minutes.is_empty() { 0 } else { sixtieths(minutes.trim_start_matches(':'))? };
    let offset = f64::from(digits(hours)? * 3600 + minutes * 60);
    Some((text[..at].trim_end(), if text[at..].starts_with('-') { -offset } else { offset }))
}

fn digits(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn sixtieths(text: &str) -> Option<u32> {
    digits(text).filter(|&value| text.len() == 2 && value <= 60)
}

fn fraction(decimals: &str) -> Option<f64> {
    decimals.chars().rev().try_fold(0.0, |tail, c| Some((f64::from(c.to_digit(10)?) + tail) / 10.0))
}
