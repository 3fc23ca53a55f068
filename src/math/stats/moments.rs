//! Means and spreads that keep their precision in any units.
//!
//! This is the corrected two-pass algorithm of Chan, Golub and LeVeque (1983), "Algorithms for computing the
//! sample variance", The American Statistician 37, 242, applied to values rescaled by a power of two.

use wide::f64x4;

/// The mean and standard deviation, with weights that need not be normalised.
///
/// The variance is the unbiased one, which divides by `n - 1` when the weights are equal. A value whose
/// weight is not positive is ignored. Both are NaN if no value counts or one is not finite, and the standard
/// deviation of a single value is NaN.
pub fn mean_and_sd(values: &[f64], weights: Option<&[f64]>) -> (f64, f64) {
    let Some(weights) = weights else {
        return weighted_moments(values.iter().map(|&value| (value, 1.0)));
    };
    weighted_moments(with_weights(values, weights))
}

/// The values that have positive weight, each with that weight rescaled so that sums cannot overflow.
pub(super) fn with_weights(values: &[f64], weights: &[f64]) -> impl Iterator<Item = (f64, f64)> + Clone {
    assert_eq!(values.len(), weights.len(), "each value needs a weight");
    let scale = scale_for(
        weights.iter().fold(0.0, |heaviest, &weight| if weight > heaviest { weight } else { heaviest }),
    );
    values
        .iter()
        .zip(weights)
        .map(move |(&value, weight)| (value, weight * scale))
        .filter(|pair| pair.1 > 0.0)
}

fn weighted_moments(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64) {
    let scale = scale_for(largest_magnitude(pairs.clone().map(|(value, _)| value)));
    let pairs = pairs.map(|(value, weight)| (value * scale, weight));
    // Measuring from a far value of negligible weight would round away the rest.
    let heaviest = pairs.clone().reduce(|best, pair| if pair.1 > best.1 { pair } else { best });
    let Some((origin, _)) = heaviest else {
        return (f64::NAN, f64::NAN);
    };

    // Twice the sum over pairs of weights is (Σw)² - Σw², without the cancellation when one dominates.
    let (mut total, mut over_pairs, mut shift) = (0.0, 0.0, 0.0);
    for (value, weight) in pairs.clone() {
        over_pairs += weight * total;
        total += weight;
        shift += weight * (value - origin);
    }
    let centre = origin + shift / total;

    let (mut residual, mut squares) = (0.0, 0.0);
    for (value, weight) in pairs {
        let deviation = value - centre;
        residual += weight * deviation;
        squares += weight * deviation * deviation;
    }
    let squares = (squares - residual * residual / total).abs();
    ((centre + residual / total) / scale, (squares * total / (2.0 * over_pairs)).sqrt() / scale)
}

/// The largest absolute value, passing over NaN.
pub(super) fn largest_magnitude(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |largest, value| if value.abs() > largest { value.abs() } else { largest })
}

/// A power of two that brings `magnitude` near one. Multiplying by it rounds nothing.
pub(super) fn scale_for(magnitude: f64) -> f64 {
    libm::scalbn(1.0, -libm::ilogb(magnitude).clamp(-1022, 1022))
}

/// Subtracts the mean from a row that is not empty, and returns it. A constant row becomes exactly zero.
pub(super) fn centre(row: &mut [f64]) -> f64 {
    let origin = row[0];
    let (blocks, rest) = row.as_chunks::<4>();
    let lanes = blocks.iter().fold(f64x4::ZERO, |sum, &block| sum + (f64x4::from_array(block) - origin));
    let shift = (add_lanes(lanes) + rest.iter().map(|value| value - origin).sum::<f64>()) / row.len() as f64;
    for value in row {
        *value = (*value - origin) - shift;
    }
    origin + shift
}

/// The dot product of two slices of equal length.
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let (left_blocks, left_rest) = left.as_chunks::<4>();
    let (right_blocks, right_rest) = right.as_chunks::<4>();

    // Two sums take turns, so that an addition need not wait for the one before it.
    let (mut current, mut waiting) = (f64x4::ZERO, f64x4::ZERO);
    for (&a, &b) in left_blocks.iter().zip(right_blocks) {
        (current, waiting) = (waiting, current + f64x4::from_array(a) * f64x4::from_array(b));
    }
    add_lanes(current + waiting) + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The order of `reduce_add` depends on the instruction set, and this one does not.
fn add_lanes(lanes: f64x4) -> f64 {
    lanes.to_array().iter().sum()
}
