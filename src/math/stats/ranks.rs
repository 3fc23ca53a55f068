//! Sorting draws, and turning their ranks into normal scores.
//!
//! The scores are those of Blom (1958), "Statistical estimates and transformed beta-variables".

use crate::math::special::{HALF_LN_TAU, phi_inverse};
use std::cell::RefCell;

/// A value and the place it came from.
#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub value: f64,
    pub index: usize,
}

/// The values, of which none may be NaN, in rising order. Ties keep their order.
pub(super) fn sort(values: &[f64]) -> Vec<Ranked> {
    // Bare integers sort much faster than pairs, so each index rides in the low bits of its key. Keys are
    // measured from the lowest and stretched first, so that close values still differ in the bits they keep.
    let keys = values.iter().map(|&value| key(value));
    let (lowest, highest) =
        keys.clone().fold((u64::MAX, 0), |(low, high), key| (low.min(key), high.max(key)));
    let stretch = (highest.saturating_sub(lowest) | 1).leading_zeros();
    let index_mask = values.len().next_power_of_two() as u64 - 1;
    let mut packed: Vec<u64> = keys
        .enumerate()
        .map(|(index, key)| ((key - lowest) << stretch) & !index_mask | index as u64)
        .collect();
    packed.sort_unstable();

    let index_of = |packed: u64| (packed & index_mask) as usize;
    for run in packed.chunk_by_mut(|a, b| a ^ b <= index_mask).filter(|run| run.len() > 1) {
        run.sort_unstable_by_key(|&packed| (key(values[index_of(packed)]), packed));
    }
    packed.into_iter().map(index_of).map(|index| Ranked { value: values[index], index }).collect()
}

/// An integer that orders as the value does.
fn key(value: f64) -> u64 {
    let bits = value.to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// Sorted values as distances from their median, again sorted. Merging the two sides saves a second sort.
pub(super) fn fold_about_median(sorted: &[Ranked]) -> Vec<Ranked> {
    let n = sorted.len();
    let (low, high) = (sorted[(n - 1) / 2].value, sorted[n / 2].value);
    let median = if low == -high { 0.0 } else { low.midpoint(high) };
    // Testing for equality keeps an infinite median from giving NaN.
    let distance = |value: f64| if value == median { 0.0 } else { (value - median).abs() };

    // The farthest value left is always at one end or the other.
    let mut folded = sorted.to_vec();
    let (mut left, mut right) = (0, n);
    for slot in folded.iter_mut().rev() {
        let take_left = distance(sorted[left].value) > distance(sorted[right - 1].value);
        let taken = sorted[if take_left { left } else { right - 1 }];
        *slot = Ranked { value: distance(taken.value), index: taken.index };
        left += usize::from(take_left);
        right -= usize::from(!take_left);
    }
    folded
}

thread_local! {
    /// The scores of the lower half of the ranks, in steps of a half. They depend only on the number of draws,
    /// which all the quantities of a fit have in common.
    static SCORES: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// The normal score of each sorted value, at the place it came from. Ties take their average rank.
pub(super) fn normal_scores(sorted: &[Ranked]) -> Vec<f64> {
    let n = sorted.len();
    let mut scores = vec![0.0; n];
    SCORES.with_borrow_mut(|table| {
        if table.len() != n {
            *table = normal_quantiles(
                (0..n).map(|half_steps| (half_steps as f64 / 2.0 + 0.625) / (n as f64 + 0.25)),
            );
        }
        let mut start = 0;
        for ties in sorted.chunk_by(|a, b| a.value == b.value) {
            let from_bottom = 2 * start + ties.len() - 1;
            let score = table.get(from_bottom).copied().unwrap_or_else(|| -table[2 * (n - 1) - from_bottom]);
            ties.iter().for_each(|tie| scores[tie.index] = score);
            start += ties.len();
        }
    });
    scores
}

/// Of rising probabilities. Those that lie close together share a Taylor series about an exact one.
fn normal_quantiles(probabilities: impl Iterator<Item = f64>) -> Vec<f64> {
    let (mut origin, mut z, mut slope) = (0.0, 0.0, f64::INFINITY);
    let quantile = |probability: f64| {
        let h = (probability - origin) * slope;
        if h < 1e-3 {
            return z + h
                * (1.0
                    + h * (z / 2.0 + h * ((1.0 + 2.0 * z * z) / 6.0 + h * z * (7.0 + 6.0 * z * z) / 24.0)));
        }
        (origin, z) = (probability, phi_inverse(probability));
        slope = (0.5 * z * z + HALF_LN_TAU).exp();
        z
    };
    probabilities.map(quantile).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_gives_the_normal_quantiles() {
        let probabilities = (1..100_000).map(|idx| f64::from(idx) / 2e5);
        for (z, probability) in normal_quantiles(probabilities.clone()).into_iter().zip(probabilities) {
            assert!((z - phi_inverse(probability)).abs() < 1e-12, "{z} at {probability}");
        }
    }
}
