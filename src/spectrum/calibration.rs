//! Channels to energies, with the uncertainty of doing so.

mod fit;
mod matching;

use serde::{Deserialize, Serialize};

use crate::data::spectrum::{Scale, Spectrum};
use crate::math::polynomial;

pub use fit::Fitted;
pub use matching::match_sources;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub scale: Scale,
    /// Of the coefficients, row by row. Empty if it is unknown, as for a stored or typed calibration.
    pub covariance: Vec<f64>,
}

/// A peak, found or fitted, as calibration and naming need it. Everything but the area is in channels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub channel: f64,
    pub channel_sd: f64,
    pub fwhm: f64,
    /// Net counts.
    pub area: f64,
    pub area_sd: f64,
}

/// A peak's place, and the energy that it is known to have.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub channel: f64,
    pub channel_sd: f64,
    pub energy: f64,
}

impl Calibration {
    /// The file's own, unless it has none or a placeholder.
    pub fn stored(spectrum: &Spectrum) -> Option<Self> {
        Some(Self { scale: spectrum.scale()?, covariance: Vec::new() })
    }

    /// The coefficients are in keV, from the constant term upward.
    pub fn typed(coefficients: &[f64], n_channels: usize) -> Result<Self, String> {
        if !(2..=4).contains(&coefficients.len()) {
            return Err(
                "Give two to four coefficients: the offset in keV, the keV per channel, and so on.".into()
            );
        }
        let scale = Scale::polynomial(coefficients.to_vec());
        if !scale.rises(n_channels) {
            return Err(format!("The energy must rise from channel 0 to channel {}.", n_channels.max(1) - 1));
        }
        Ok(Self { scale, covariance: Vec::new() })
    }

    /// In keV.
    pub fn energy(&self, channel: f64) -> f64 {
        self.scale.energy(channel)
    }

    /// In keV per channel.
    pub fn slope(&self, channel: f64) -> f64 {
        self.energy(channel + 0.5) - self.energy(channel - 0.5)
    }

    /// The inverse of `energy`. Beyond the spectrum's ends it goes on in a straight line.
    pub fn channel(&self, energy: f64, n_channels: usize) -> f64 {
        let (mut low, mut high) = (0.0, n_channels.max(2) as f64 - 1.0);
        while high - low > 1e-3 {
            let middle = 0.5 * (low + high);
            *(if self.energy(middle) < energy { &mut low } else { &mut high }) = middle;
        }
        low + (high - low) * (energy - self.energy(low)) / (self.energy(high) - self.energy(low))
    }

    /// The calibration's own share of an energy's standard deviation, in keV. Zero if it is unknown.
    pub fn sd(&self, channel: f64) -> f64 {
        polynomial::variance(&self.covariance, channel).sqrt()
    }

    /// The standard deviation of a peak's energy, from its place and from the calibration.
    pub fn energy_sd(&self, channel: f64, channel_sd: f64) -> f64 {
        self.sd(channel).hypot(channel_sd * self.slope(channel))
    }
}
