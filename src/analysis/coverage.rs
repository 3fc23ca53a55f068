//! How well a Gaussian approximation describes a posterior.

use super::density::PROBABILITIES;
use crate::math::Points;

/// The share of the draws inside the Gaussian's 68% ellipse, averaged over every pair of parameters.
pub fn ellipse_share(draws: &Points, mean: &[f64], covariance: &[Vec<f64>]) -> Option<f64> {
    let limit = -2.0 * (1.0 - PROBABILITIES[0]).ln();
    let share = |(i, j): (usize, usize)| {
        let (xx, xy, yy) = (covariance[i][i], covariance[i][j], covariance[j][j]);
        let is_inside = |draw: &&[f64]| {
            let (x, y) = (draw[i] - mean[i], draw[j] - mean[j]);
            yy * x * x - 2.0 * xy * x * y + xx * y * y < limit * (xx * yy - xy * xy)
        };
        draws.iter().filter(is_inside).count() as f64 / draws.len() as f64
    };
    let shares: Vec<f64> = (0..mean.len()).flat_map(|j| (0..j).map(move |i| (i, j))).map(share).collect();
    Some(shares.iter().sum::<f64>() / shares.len() as f64).filter(|share| share.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random;

    #[test]
    fn a_gaussian_that_is_too_narrow_holds_the_share_that_theory_gives() {
        let (mut draws, mut rng) = (Points::new(2), random::stream(1, &[]));
        for _ in 0..20_000 {
            let (a, b) = (random::normal(&mut rng), random::normal(&mut rng));
            draws.push(&[1.0 + 2.0 * a, 3.0 * a + 4.0 * b]);
        }
        for factor in [1.0, 0.25] {
            let covariance = [[4.0, 6.0], [6.0, 25.0]].map(|row| row.map(|entry| entry * factor).to_vec());
            let expected = 1.0 - (1.0 - PROBABILITIES[0]).powf(factor);
            assert!((ellipse_share(&draws, &[1.0, 0.0], &covariance).unwrap() - expected).abs() < 0.012);
        }
        assert_eq!(ellipse_share(&draws, &[1.0], &[vec![4.0]]), None);
    }
}
