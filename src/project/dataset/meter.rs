//! Error bars from the accuracy in a meter's manual.

use super::computed::numbers;
use crate::data::{Table, read_number};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Meter {
    /// The column of readings.
    pub column: String,
    /// As the manual gives it, such as `1% + 2 digits`.
    pub accuracy: String,
    /// What one digit is worth. Without it, the last decimal place that any reading uses.
    pub digit: Option<f64>,
    /// Whether the accuracy is the limit of a uniform error, and so √3 standard deviations.
    pub is_limit: bool,
}

impl Meter {
    pub(super) fn formula(&self, table: &Table) -> Result<String, String> {
        let readings = numbers(table, &self.column)?;
        if self.digit.is_some_and(|digit| !(digit > 0.0 && digit.is_finite())) {
            return Err("A digit must be worth more than zero.".to_owned());
        }
        let accuracy =
            self.accuracy.to_lowercase().replace("+/-", "").replace("+-", "").replace(['±', '(', ')'], "");
        let (mut share, mut fixed) = (0.0, 0.0);
        for term in terms(&accuracy) {
            let unclear = || {
                format!(
                    "“{}” is not an accuracy. Write it as `1% + 2 digits` or `0.5% + 0.02`, and give a share \
                     of the range as a number.",
                    self.accuracy
                )
            };
            let (amount, words) = split_amount(term).ok_or_else(unclear)?;
            let words = words.replace('%', "% ");
            let is_filler =
                |word: &&str| matches!(*word, "of" | "the" | "reading" | "rdg" | "rdg." | "value");
            match words.split_whitespace().filter(|word| !is_filler(word)).collect::<Vec<_>>()[..] {
                [] => fixed += amount,
                ["%"] => share += amount / 100.0,
                ["ppm"] => share += amount / 1e6,
                ["d" | "dgt" | "dgt." | "dgts" | "digit" | "digits" | "count" | "counts" | "lsd"] => {
                    fixed += amount * self.digit.unwrap_or_else(|| last_digit(readings));
                }
                _ => return Err(unclear()),
            }
        }
        let divisor = if self.is_limit { " / sqrt(3)" } else { "" };
        Ok(format!("({share:?} * abs({}) + {fixed:?}){divisor}", self.column))
    }
}

/// Splits at each `+` but that of an exponent.
fn terms(text: &str) -> impl Iterator<Item = &str> {
    let mut before = [' '; 2];
    text.split(move |c| {
        let is_exponent = before[0].is_ascii_digit() && before[1] == 'e';
        before = [before[1], c];
        c == '+' && !is_exponent
    })
}

/// The longest number that the term starts with, and the rest.
fn split_amount(term: &str) -> Option<(f64, &str)> {
    let term = term.trim();
    let end = term.find(|c: char| !c.is_ascii_digit() && !".,e+-".contains(c)).unwrap_or(term.len());
    let amount = read_number(&term[..end]).ok().filter(|amount| *amount >= 0.0 && amount.is_finite())?;
    Some((amount, &term[end..]))
}

/// The largest power of ten, up to 1, of which every reading is a multiple. Rounding dust, such as
/// 3e-17 in place of 0, is ignored.
pub fn last_digit(readings: &[f64]) -> f64 {
    const ROUNDING: f64 = 1e-12;
    let largest = readings
        .iter()
        .filter(|reading| reading.is_finite())
        .fold(0.0, |most, reading| reading.abs().max(most));
    let (mut places, mut scale) = (0, 1.0);
    for reading in readings {
        while (reading * scale - libm::round(reading * scale)).abs() > ROUNDING * largest * scale {
            (places, scale) = (places + 1, scale * 10.0);
        }
    }
    format!("1e-{places}").parse().expect("that is a number")
}
