//! The energy of each channel.

use serde::{Deserialize, Serialize};

/// A polynomial in the channel's index, counted from 0, with corrections on top.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scale {
    /// In keV, from the constant term upward.
    pub coefficients: Vec<f64>,
    /// Pairs of the polynomial's value and the keV to add there, in rising order. The correction is linear
    /// between them and constant beyond them.
    pub corrections: Vec<[f64; 2]>,
}

impl Scale {
    pub fn polynomial(coefficients: Vec<f64>) -> Self {
        Self { coefficients, corrections: Vec::new() }
    }

    pub fn energy(&self, channel: f64) -> f64 {
        let plain = self.coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * channel + coefficient);
        let above = self.corrections.partition_point(|&[energy, _]| energy <= plain);
        plain
            + match (self.corrections[..above].last(), self.corrections.get(above)) {
                (Some([from, low]), Some([to, high])) => low + (high - low) * (plain - from) / (to - from),
                (Some([_, shift]), None) | (None, Some([_, shift])) => *shift,
                (None, None) => 0.0,
            }
    }

    /// False for the placeholders that mean "not calibrated": all zeros, or offset 0 with slope 1.
    pub fn is_usable(&self, n_channels: usize) -> bool {
        let is_identity = self.coefficients.iter().enumerate().all(|(power, &c)| c == f64::from(power == 1));
        !is_identity && self.rises(n_channels)
    }

    /// Whether each channel has a finite energy above that of the one before.
    pub fn rises(&self, n_channels: usize) -> bool {
        const N_STEPS: usize = 64;
        let at = |step: usize| self.energy((n_channels.max(2) - 1) as f64 * step as f64 / N_STEPS as f64);
        (0..N_STEPS).all(|step| at(step) < at(step + 1)) && (at(N_STEPS) - at(0)).is_finite()
    }
}
