//! Portable random streams. A stream depends only on the seed and on its place in the run.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, RngExt, SeedableRng};
use rand_distr::{Distribution, Exp1, Gamma, StandardNormal};

pub type Rng = Xoshiro256PlusPlus;

/// The stream for the piece of work that `path` names.
pub fn stream(seed: u64, path: &[u64]) -> Rng {
    path.iter().fold(Rng::seed_from_u64(seed), |mut rng, &step| Rng::seed_from_u64(rng.next_u64() ^ step))
}

/// A new stream, independent of what `rng` gives afterwards.
pub fn fork(rng: &mut Rng) -> Rng {
    Rng::seed_from_u64(rng.next_u64())
}

pub fn normal(rng: &mut Rng) -> f64 {
    StandardNormal.sample(rng)
}

/// Uniform on (0, 1], so that its logarithm is finite.
pub fn uniform(rng: &mut Rng) -> f64 {
    1.0 - rng.random::<f64>()
}

pub fn index(rng: &mut Rng, len: usize) -> usize {
    rng.random_range(0..len)
}

/// An index with probability in proportion to its weight.
pub fn weighted_index(rng: &mut Rng, weights: &[f64]) -> usize {
    let mut left = uniform(rng) * weights.iter().sum::<f64>();
    let is_reached = |weight: &f64| {
        left -= weight;
        left <= 0.0
    };
    weights.iter().position(is_reached).unwrap_or(0)
}

/// The Metropolis test. A NaN ratio is refused.
#[inline]
pub fn accept(rng: &mut Rng, log_ratio: f64) -> bool {
    -log_ratio <= Exp1.sample(rng)
}

/// The logarithm of a draw from Gamma(shape, 1). The draw itself underflows when the shape is small.
pub fn log_gamma(rng: &mut Rng, shape: f64) -> f64 {
    let boosted = Gamma::new(shape + 1.0, 1.0).map_or(f64::NAN, |gamma| gamma.sample(rng));
    boosted.ln() + uniform(rng).ln() / shape
}

/// Systematic resampling: `n` indices in rising order, each as often as its weight deserves to
/// within one. The weights need not add up to 1.
pub fn resample(rng: &mut Rng, weights: &[f64], n: usize) -> Vec<usize> {
    let step = weights.iter().sum::<f64>() / n as f64;
    let last = weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0);
    let offset = uniform(rng);
    let (mut idx, mut passed) = (0, 0.0);
    let pick = |k: usize| {
        while idx < last && passed + weights[idx] < (k as f64 + offset) * step {
            passed += weights[idx];
            idx += 1;
        }
        idx
    };
    (0..n).map(pick).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_gives_each_weight_its_share_to_within_one() {
        let mut rng = stream(1, &[]);
        for _ in 0..200 {
            let weights: Vec<f64> = (0..30).map(|i| f64::from(i % 3 == 1) * uniform(&mut rng)).collect();
            let picks = resample(&mut rng, &weights, 100);
            for (idx, weight) in weights.iter().enumerate() {
                let count = picks.iter().filter(|&&pick| pick == idx).count() as f64;
                assert!((count - 100.0 * weight / weights.iter().sum::<f64>()).abs() < 1.0);
            }
        }
    }
}
