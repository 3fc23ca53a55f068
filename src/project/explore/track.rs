//! The range that a slider runs over.

use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Track {
    pub low: f64,
    pub high: f64,
    pub is_log: bool,
}

impl Track {
    pub const N_STEPS: f64 = 200.0;

    /// How far along a value is, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        if self.is_log {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    pub fn at(self, share: f64) -> f64 {
        if self.is_log {
            self.low * (self.high / self.low).powf(share)
        } else {
            self.low + share * (self.high - self.low)
        }
    }

    /// The value at a step, with no more digits than tell it from the next.
    pub fn at_step(self, step: f64) -> f64 {
        self.rounded(self.at(step / Self::N_STEPS)).max(self.low).min(self.high)
    }

    /// A value that someone typed stays as it is. One that was computed, and has every digit, is rounded.
    pub fn tidy(self, value: f64) -> f64 {
        if format!("{value:.13e}").parse() == Ok(value) { value } else { self.rounded(value) }
    }

    pub(super) fn rounded(self, value: f64) -> f64 {
        let step = self.at(self.share(value) + 1.0 / Self::N_STEPS) - value;
        let place = (step / 2.0).log10().floor();
        let units = (value / 10f64.powf(place)).round() + 0.0;
        format!("{units}e{place}").parse().ok().filter(|_| units.abs() < 1e15).unwrap_or(value)
    }

    /// `factor` times as wide and centred on a value, as far as the limits allow. It stays as it is where
    /// floats could not tell the steps apart.
    pub fn zoomed(self, centre: f64, factor: f64, limits: &RangeInclusive<f64>) -> Self {
        let whole = Self { is_log: self.is_log && centre > 0.0, ..self };
        let middle = whole.share(centre);
        // An end that is out of reach has an infinite share or none, and then holds nothing back.
        let start = (middle - factor / 2.0)
            .min(whole.share(*limits.end()) - factor)
            .max(whole.share(*limits.start()));
        let snapped = |end: f64, limit: f64| {
            if (whole.share(limit) - end).abs() < 1e-9 * factor { limit } else { whole.at(end) }
        };
        let low = snapped(start, *limits.start()).max(*limits.start());
        let high = snapped(start + factor, *limits.end()).min(*limits.end());
        let zoomed = Self { low, high, ..whole };
        if zoomed.is_usable() { zoomed } else { self }
    }

    /// The same track, moved along if it must be to reach a value.
    pub fn holding(self, value: f64, limits: &RangeInclusive<f64>) -> Self {
        if (self.low..=self.high).contains(&value) { self } else { self.zoomed(value, 1.0, limits) }
    }

    pub(super) fn is_usable(self) -> bool {
        let width = self.high - self.low;
        let is_resolved = width > 1e-12 * self.low.abs().max(self.high.abs());
        width.is_normal() && is_resolved && (!self.is_log || (self.high / self.low).is_finite())
    }
}
