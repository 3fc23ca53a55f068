//! The energy of each channel.

use serde::{Deserialize, Serialize};

use crate::math::polynomial::{self, Point};

pub(super) const MAX_TERMS: usize = 8;
pub(super) const MAX_CORRECTIONS: usize = 256;

/// A polynomial in the channel, with corrections on top.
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
        self.corrected(self.plain(channel))
    }

    pub(super) fn plain(&self, channel: f64) -> f64 {
        polynomial::value(&self.coefficients, channel)
    }

    pub(super) fn corrected(&self, plain: f64) -> f64 {
        let above = self.corrections.partition_point(|&[energy, _]| energy <= plain);
        let shift = match (self.corrections[..above].last(), self.corrections.get(above)) {
            (Some([from, low]), Some([to, high])) => low + (high - low) * (plain - from) / (to - from),
            (Some([_, shift]), None) | (None, Some([_, shift])) => *shift,
            (None, None) => 0.0,
        };
        plain + shift
    }

    /// Whether each channel has a finite energy above that of the one before.
    pub fn rises(&self, n_channels: usize) -> bool {
        const N_STEPS: usize = 64;
        let at = |step: usize| self.energy((n_channels.max(2) - 1) as f64 * step as f64 / N_STEPS as f64);
        (0..N_STEPS).all(|step| at(step) < at(step + 1)) && (at(N_STEPS) - at(0)).is_finite()
    }

    /// All zeros, or offset 0 with slope 1, means "not calibrated".
    pub(super) fn is_placeholder(&self) -> bool {
        self.coefficients.iter().enumerate().all(|(power, &term)| term == 0.0 || (power, term) == (1, 1.0))
    }

    pub fn check(&self) -> Result<(), String> {
        let is_small = self.coefficients.len() <= MAX_TERMS && self.corrections.len() <= MAX_CORRECTIONS;
        let mut numbers = self.coefficients.iter().chain(self.corrections.as_flattened());
        match is_small && numbers.all(|number| number.is_finite()) {
            true => Ok(()),
            false => Err("The spectrum's calibration is damaged.".to_owned()),
        }
    }

    /// The same energies, once channel `first` is called 0.
    pub(super) fn counted_from(&self, first: f64) -> Self {
        let mut terms = self.coefficients.clone();
        for lowest in 1..terms.len() {
            for power in (lowest..terms.len()).rev() {
                terms[power - 1] += first * terms[power];
            }
        }
        Self { coefficients: terms, corrections: self.corrections.clone() }
    }

    /// With every energy multiplied.
    pub(super) fn times(mut self, factor: f64) -> Self {
        let numbers = self.coefficients.iter_mut().chain(self.corrections.as_flattened_mut());
        numbers.for_each(|number| *number *= factor);
        self
    }

    /// The best line through a few measured pairs of channel and energy. One pair gives a line through zero.
    pub(super) fn through(points: &[[f64; 2]]) -> Option<Self> {
        match points {
            [[channel, energy]] => Some(Self::polynomial(vec![0.0, energy / channel])),
            _ => Self::fitted(points, 1),
        }
    }

    /// Follows a list of channels and their energies, in order: by a polynomial if one will do.
    pub(super) fn tabulated(points: &[[f64; 2]]) -> Option<Self> {
        /// In channels.
        const TOLERANCE: f64 = 0.02;
        let mut line = Self::fitted(points, 1).filter(|_| points.len() > 2)?;
        // Averaging neighbours takes out the rounding of the listed energies.
        let mean = |block: &[[f64; 2]], scale: &Self| {
            let sum =
                |term: &dyn Fn(&[f64; 2]) -> f64| block.iter().map(term).sum::<f64>() / block.len() as f64;
            [sum(&|point| scale.plain(point[0])), sum(&|point| point[1] - scale.plain(point[0]))]
        };
        let blocks = || points.chunks(points.len().div_ceil(MAX_CORRECTIONS - 2));
        let tolerance = TOLERANCE * line.coefficients[1];
        let follows = |scale: &Self| blocks().all(|block| mean(block, scale)[1].abs() <= tolerance);
        if let Some(scale) = (1..=3).filter_map(|degree| Self::fitted(points, degree)).find(follows) {
            return Some(scale);
        }
        let ends = [&points[..1], &points[points.len() - 1..]];
        let knots = [ends[0]].into_iter().chain(blocks()).chain([ends[1]]);
        line.corrections = knots.map(|block| mean(block, &line)).collect();
        Some(line)
    }

    fn fitted(points: &[[f64; 2]], degree: usize) -> Option<Self> {
        let points: Vec<Point> = points.iter().map(|&[x, y]| Point { x, y, sd: 1.0 }).collect();
        polynomial::fit(&points, degree).map(|fit| Self::polynomial(fit.coefficients))
    }
}
