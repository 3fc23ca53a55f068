//! Writing a number to the precision that its uncertainty supports.
//!
//! This follows section 7.2.6 of JCGM 100:2008, "Guide to the expression of uncertainty in measurement".
//! Rounding is done on decimal digits, since scaling by a power of ten would itself round, or overflow.

use std::fmt;

/// Digits beyond these say nothing about an `f64`.
const MAX_DIGITS: i32 = 16;

/// The digits shown when there is no uncertainty to go by.
const DEFAULT_DIGITS: i32 = 6;

/// A value with two significant digits of its uncertainty: `810 ± 24` or `(1.320 ± 0.021)e-12`.
///
/// If the uncertainty is zero, negative or NaN, the value stands alone, with up to six significant digits or
/// its whole integer part. An infinite one is written `± ∞`. One too small for sixteen digits of the value to
/// show is rounded up to a unit in the last of them, never down to zero.
#[derive(Clone, Copy, Debug)]
pub struct Rounded {
    value: f64,
    uncertainty: f64,
    notation: Notation,
}

impl Rounded {
    /// Chooses the decimal place and the power of ten.
    pub fn new(value: f64, uncertainty: f64) -> Self {
        let magnitude = leading_place(value, MAX_DIGITS);
        let notation = if let Some(leading) = leading_place(uncertainty.max(0.0), 2) {
            let last_place = (leading - 1).max(magnitude.unwrap_or(leading) + 1 - MAX_DIGITS);
            Notation::new(
                if value.is_finite() { value.abs().max(uncertainty) } else { uncertainty },
                last_place,
            )
        } else {
            let magnitude = magnitude.unwrap_or(0);
            let last_place = magnitude + 1 - DEFAULT_DIGITS;
            let last_place = if magnitude < MAX_DIGITS { last_place.min(0) } else { last_place };
            Notation { trims_zeros: true, ..Notation::new(value, last_place) }
        };
        Self { value, uncertainty, notation }
    }

    /// The value, without the shared power of ten.
    pub fn value(&self) -> String {
        self.notation.mantissa(self.value)
    }

    /// The uncertainty if there is one, without the shared power of ten.
    pub fn uncertainty(&self) -> Option<String> {
        let unit = libm::exp10(self.notation.last_place.into());
        (self.uncertainty > 0.0).then(|| self.notation.mantissa(self.uncertainty.max(unit)))
    }

    /// The shared power of ten, which is 0 if none is needed.
    pub fn exponent(&self) -> i32 {
        self.notation.exponent
    }

    /// Another number, such as the end of an interval, to the same place and with the same power of ten.
    pub fn format(&self, number: f64) -> String {
        self.notation.format(number)
    }
}

impl fmt::Display for Rounded {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&match (self.uncertainty(), self.exponent()) {
            (None, _) => self.format(self.value),
            (Some(uncertainty), 0) => format!("{} ± {uncertainty}", self.value()),
            (Some(uncertainty), exponent) => format!("({} ± {uncertainty})e{exponent}", self.value()),
        })
    }
}

/// A number to between 1 and 16 significant digits, trailing zeros included: `0.500` or `1.32e-12`.
pub fn significant(value: f64, digits: usize) -> String {
    let digits = digits.clamp(1, MAX_DIGITS as usize) as i32;
    let last_place = leading_place(value, digits).map_or(0, |leading| leading + 1 - digits);
    Notation::new(value, last_place).format(value)
}

/// A way to write numbers. A place is a power of ten, so 0 is the units and -2 the hundredths.
#[derive(Clone, Copy, Debug)]
struct Notation {
    last_place: i32,
    exponent: i32,
    trims_zeros: bool,
}

impl Notation {
    fn new(largest: f64, last_place: i32) -> Self {
        let n_digits = count_units(largest, last_place).len() as i32;
        let leading = last_place + n_digits - 1;
        // A large number whose digits all matter, such as a Unix time, would be no shorter with an exponent.
        let is_plain = n_digits == 0 || leading >= -3 && (leading < 6 || last_place < 3);
        Self { last_place, exponent: if is_plain { 0 } else { leading }, trims_zeros: false }
    }

    fn format(&self, number: f64) -> String {
        let mantissa = self.mantissa(number);
        if self.exponent == 0 || !number.is_finite() {
            mantissa
        } else {
            format!("{mantissa}e{}", self.exponent)
        }
    }

    fn mantissa(&self, number: f64) -> String {
        if !number.is_finite() {
            return number.to_string().replace("inf", "∞");
        }
        let units = count_units(number, self.last_place);
        let sign = if number < 0.0 && !units.is_empty() { "-" } else { "" };
        let n_decimals = (self.exponent - self.last_place).max(0) as usize;
        let n_zeros = if units.is_empty() { 0 } else { (self.last_place - self.exponent).max(0) as usize };
        let digits = format!("{units:0>width$}{}", "0".repeat(n_zeros), width = n_decimals + 1);
        let (whole, fraction) = digits.split_at(digits.len() - n_decimals);
        let fraction = if self.trims_zeros { fraction.trim_end_matches('0') } else { fraction };
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{sign}{whole}{point}{fraction}")
    }
}

/// The digits of the nearest whole number of units in the given place, or none if that is zero.
fn count_units(number: f64, place: i32) -> String {
    let Some((digits, leading)) = decimal(number, MAX_DIGITS + 1) else {
        return String::new();
    };
    if leading < place {
        let rounds_up = leading + 1 == place && digits.trim_end_matches('0') > "5";
        return if rounds_up { "1".into() } else { String::new() };
    }
    // Rounding up from a row of nines makes the number a digit longer.
    let (digits, leading) = decimal(number, leading + 1 - place).unwrap_or_default();
    format!("{digits:0<width$}", width = (leading + 1 - place) as usize)
}

fn leading_place(number: f64, n_digits: i32) -> Option<i32> {
    decimal(number, n_digits).map(|(_, leading)| leading)
}

/// A number's first digits, correctly rounded, and the place of the first. Zero, NaN and infinity have none.
fn decimal(number: f64, n_digits: i32) -> Option<(String, i32)> {
    let text = format!("{:.*e}", n_digits as usize - 1, number.abs());
    let (mantissa, exponent) = text.split_once('e').filter(|_| number != 0.0)?;
    Some((mantissa.replace('.', ""), exponent.parse().ok()?))
}
