//! Sorting draws, and turning their ranks into normal scores.
//!
//! The scores are those of Blom (1958), "Statistical estimates and transformed beta-variables".

use std::cell::RefCell;
use std::f64::consts::SQRT_2;

use statrs::function::erf::erfc_inv;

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
    /// The scores of the lower half of the ranks, in steps of a half, or NaN where none has been needed yet.
    /// They depend only on the number of draws, which all the quantities of a fit have in common.
    static SCORES: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// The normal score of each sorted value, at the place it came from. Ties take their average rank.
pub(super) fn normal_scores(sorted: &[Ranked]) -> Vec<f64> {
    let n = sorted.len();
    let mut scores = vec![0.0; n];
    SCORES.with_borrow_mut(|table| {
        if table.len() != n {
            *table = vec![f64::NAN; n];
        }
        let mut start = 0;
        for ties in sorted.chunk_by(|a, b| a.value == b.value) {
            let from_bottom = 2 * start + ties.len() - 1;
            let from_top = 2 * (n - 1) - from_bottom;
            let half_steps = from_bottom.min(from_top);
            let entry = &mut table[half_steps];
            if entry.is_nan() {
                let rank = 1.0 + half_steps as f64 / 2.0;
                *entry = -SQRT_2 * erfc_inv(2.0 * (rank - 0.375) / (n as f64 + 0.25));
            }
            let score = if from_bottom <= from_top { *entry } else { -*entry };
            ties.iter().for_each(|tie| scores[tie.index] = score);
            start += ties.len();
        }
    });
    scores
}
