//! Smoothed densities of one and two quantities, from equal-weight draws.
//!
//! Both are binned kernel estimates (Wand and Jones 1995, "Kernel Smoothing", appendix D). They are worked
//! out on fractions of each quantity's range, so that units make no difference.

mod contour;
mod joint;
mod spread;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use contour::rings;
pub use joint::{Joint, PROBABILITIES, Region};
use spread::{Extent, Mode, subsample};

const N_BINS: usize = 512;

/// The density of one quantity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marginal {
    /// The range, which ends at a hard bound if the draws show one, and leaves out the far tails.
    pub range: (f64, f64),
    /// Probability per unit of the quantity, at evenly spaced points that include both ends of the range.
    pub density: Vec<f64>,
}

impl Marginal {
    /// There is none if the draws are constant or if any is not finite.
    pub fn new(draws: &[f64]) -> Option<Self> {
        Scaled::new(draws).map(|scaled| scaled.marginal())
    }

    /// The points at which the density is given.
    pub fn grid(&self) -> Vec<f64> {
        let (low, high) = self.range;
        let last = self.density.len() as f64 - 1.0;
        (0..self.density.len()).map(|idx| low + (high - low) * (idx as f64 / last)).collect()
    }
}

/// Draws as fractions of their range: the work that all the densities of one quantity share.
pub struct Scaled {
    fractions: Vec<f32>,
    extent: Extent,
}

impl Scaled {
    /// There is none if the draws are constant or if any is not finite.
    pub fn new(draws: &[f64]) -> Option<Self> {
        let (mut min, mut max) = (f64::INFINITY, f64::NEG_INFINITY);
        for &draw in draws {
            if !draw.is_finite() {
                return None;
            }
            min = if draw < min { draw } else { min };
            max = if draw > max { draw } else { max };
        }
        // A sum that is constant on paper still wanders by a few roundings.
        if max - min <= 8.0 * f64::EPSILON * min.abs().max(max.abs()) {
            return None;
        }
        let extent = Extent::new(subsample(draws.len(), 8192).map(|idx| draws[idx]).collect(), (min, max));
        let (low, width) = (extent.range.0, extent.width());
        let fractions = || draws.iter().map(|draw| ((draw - low) / width) as f32).collect();
        width.is_normal().then(|| Self { fractions: fractions(), extent })
    }

    pub fn marginal(&self) -> Marginal {
        let mut counts = [0.0; N_BINS];
        for &fraction in self.fractions.iter().filter(|fraction| (0.0..=1.0).contains(*fraction)) {
            counts[((fraction * N_BINS as f32) as usize).min(N_BINS - 1)] += 1.0;
        }
        let n_draws = self.fractions.len() as f64;
        let mut smooth = [0.0; N_BINS];
        let mut start = 0;
        // Each mode has its own bandwidth, so a narrow one stays narrow beside a broad one.
        for &Mode { end, spread, share } in &self.extent.modes {
            // Silverman's rule, widened a little because draws from a sampler are seldom independent.
            let kernel = kernel(1.3 * spread * libm::pow(share * n_draws, -0.2) * N_BINS as f64, N_BINS);
            let end = ((end * N_BINS as f64) as usize).clamp(start, N_BINS);
            for (bin, count) in counts.iter().enumerate().take(end).skip(start) {
                for (tap, weight) in kernel.iter().enumerate() {
                    smooth[reflect(bin + tap, kernel.len() / 2)] += count * f64::from(*weight);
                }
            }
            start = end;
        }
        let at_edge = |idx: usize| (smooth[idx.saturating_sub(1)] + smooth[idx.min(N_BINS - 1)]) / 2.0;
        let density = (0..=N_BINS).map(|idx| at_edge(idx) * N_BINS as f64 / n_draws / self.extent.width());
        Marginal { range: self.extent.range, density: density.collect() }
    }
}

/// The bin at `idx - shift`, mirrored at both ends so that nothing leaks over a bound or droops beside it.
fn reflect(idx: usize, shift: usize) -> usize {
    let folded = (idx + 2 * N_BINS - shift) % (2 * N_BINS);
    folded.min(2 * N_BINS - 1 - folded)
}

/// Gaussian weights that add up to 1, for a bandwidth in bins on a grid of `n_bins`.
fn kernel(bandwidth: f64, n_bins: usize) -> Vec<f32> {
    // Any narrower, and the bins would show.
    let bandwidth = bandwidth.min(n_bins as f64 / 8.0).max(0.8);
    let reach = (3.5 * bandwidth).ceil() as i32;
    let weight = |tap: i32| libm::exp(-0.5 * (f64::from(tap) / bandwidth).powi(2));
    let total: f64 = (-reach..=reach).map(weight).sum();
    (-reach..=reach).map(|tap| (weight(tap) / total) as f32).collect()
}
