//! How a peak's width grows along the spectrum.

use serde::{Deserialize, Serialize};

/// A peak's variance is `constant + linear × channel + quadratic × channel²`, in channels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    pub terms: [f64; 3],
    /// The lowest and highest channels at which a peak bears it out.
    pub known: [f64; 2],
    /// Whether it rests on one peak, which could be a blend.
    pub is_tentative: bool,
}

/// A narrower peak lies in one channel, and cannot be told from a fault of the electronics.
pub const MIN_SIGMA: f64 = 0.48;

/// One peak's say in the resolution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Width {
    pub channel: f64,
    pub sigma: f64,
    /// Of ln `sigma`.
    pub error: f64,
    pub weight: f64,
}

impl Width {
    fn tolerance(&self) -> f64 {
        self.error.hypot(0.09)
    }
}

impl Resolution {
    /// For a spectrum that shows no peak. Only germanium needs more than 2,048 channels.
    pub fn typical(n_channels: usize) -> Self {
        let n = n_channels as f64;
        let terms = if n_channels > 2048 { [n * n * 4e-8, n * 1.5e-4, 0.0] } else { [0.0, n * 3e-4, 0.0] };
        Self::unproven(terms)
    }

    /// The curve that the weightiest of the widths agree on. Blends and humps are wider than it, and
    /// are outvoted. Next to nothing can be narrower. `None` if there are no widths.
    pub fn through(widths: &[Width], n_channels: usize) -> Option<Self> {
        const CONSTANT_SHARES: [f64; 11] = [0.0, 0.005, 0.015, 0.03, 0.06, 0.1, 0.16, 0.25, 0.4, 0.6, 0.9];
        const QUADRATIC_SHARES: [f64; 5] = [0.0, 0.2, 0.4, 0.6, 0.8];
        let (n, mut best) = (n_channels as f64, None::<(f64, Self)>);
        let most = widths.iter().map(|width| width.weight).fold(0.0, f64::max);
        for anchor in widths.iter().filter(|width| width.weight >= 0.5 * most).take(12) {
            // Where the widths leave the form open, a scintillator has little noise and germanium has much.
            let usual = if anchor.sigma * anchor.sigma > 4e-5 * anchor.channel * n { 1 } else { 6 };
            for (idx, constant) in CONSTANT_SHARES.into_iter().enumerate() {
                for quadratic in QUADRATIC_SHARES {
                    let terms = [
                        constant,
                        (1.0 - constant) * (1.0 - quadratic) / n,
                        (1.0 - constant) * quadratic / (n * n),
                    ];
                    let form = Self::unproven(terms);
                    let curve =
                        form.scaled(anchor.sigma / form.variance(anchor.channel).sqrt()).centred(widths);
                    let oddness = 0.02 * idx.abs_diff(usual) as f64 + 0.1 * (quadratic - 0.2).abs();
                    let score = widths.iter().map(|width| curve.vote(width)).sum::<f64>() - most * oddness;
                    if best.is_none_or(|(top, _)| score > top) {
                        best = Some((score, curve));
                    }
                }
            }
        }
        let (_, curve) = best?;
        let agreeing = widths.iter().filter(|width| curve.vote(width) > 0.3 * width.weight);
        let is_tentative = agreeing.clone().filter(|width| width.weight > 0.35 * most).count() < 2;
        let known = agreeing
            .fold([n, 0.0], |[low, high], width| [low.min(width.channel), f64::max(high, width.channel)]);
        Some(Self { known, is_tentative, ..curve })
    }

    fn unproven(terms: [f64; 3]) -> Self {
        Self { terms, known: [0.0; 2], is_tentative: true }
    }

    fn scaled(self, factor: f64) -> Self {
        Self { terms: self.terms.map(|term| term * factor * factor), ..self }
    }

    /// Scaled to the mean of the widths that agree with it.
    fn centred(self, widths: &[Width]) -> Self {
        let (mut sum, mut total) = (0.0, 1e-12);
        for width in widths {
            let weight = self.vote(width).max(0.0) / width.tolerance().powi(2);
            (sum, total) = (sum + weight * (width.sigma / self.sigma(width.channel)).ln(), total + weight);
        }
        self.scaled((sum / total).exp())
    }

    fn vote(&self, width: &Width) -> f64 {
        let z = (width.sigma / self.sigma(width.channel)).ln() / width.tolerance();
        let agreement = (-0.5 * z * z).exp();
        width.weight * if z < 0.0 { 1.6 * agreement - 0.6 } else { agreement }
    }

    fn variance(&self, channel: f64) -> f64 {
        let [constant, linear, quadratic] = self.terms;
        constant + channel * (linear + channel * quadratic)
    }

    pub fn sigma(&self, channel: f64) -> f64 {
        self.variance(channel).max(MIN_SIGMA * MIN_SIGMA).sqrt()
    }

    /// The standard deviation of ln `sigma`. It grows away from the peaks that were seen.
    pub fn doubt(&self, channel: f64) -> f64 {
        let beyond = (self.known[0] / channel.max(1.0)).max(channel / self.known[1]).max(1.0).ln();
        (0.07 + 0.12 * beyond).min(0.5)
    }

    /// Whether peaks here are as broad as a scintillator's.
    pub fn is_coarse(&self, channel: f64) -> bool {
        self.sigma(channel) > 0.012 * channel
    }

    /// Whether a bump could be a photopeak. `contrast` is its height over what lies under it.
    ///
    /// A continuum has humps of its own, which are wider than the resolution or low. Both tests are
    /// hardest on a scintillator, whose peaks are nearly as wide as those humps.
    pub fn allows(&self, channel: f64, sigma: f64, contrast: f64) -> bool {
        let (expected, slack) = (self.sigma(channel), (2.0 * self.doubt(channel)).exp());
        let coarseness = expected / channel.max(1.0);
        let widest = slack * if contrast > 1.0 { 2.6 } else { (0.018 / coarseness).clamp(1.33, 2.6) };
        (0.45..widest).contains(&(sigma / expected)) && contrast > (2.0 * coarseness).min(0.12)
    }
}
