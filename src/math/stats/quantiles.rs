//! Quantiles, shortest intervals and the distribution function of a sample, weighted or not.
//!
//! Quantiles are type 7 of Hyndman and Fan (1996), "Sample quantiles in statistical packages", with weights
//! as in Akinshin (2023), "Weighted quantile estimators", arXiv:2304.07265. Intervals follow Chen and Shao
//! (1999), "Monte Carlo estimation of Bayesian credible and HPD intervals".

use super::moments::with_weights;
use super::ranks::{self, Ranked};

/// A sample in rising order.
///
/// Every answer is NaN if the sample is empty, holds a NaN or has an infinite weight. Infinite values are
/// ordered like any other. Probabilities outside 0 to 1 are taken as the nearer of the two.
#[derive(Clone, Debug, Default)]
pub struct Sorted {
    values: Vec<f64>,
    /// Absent when the values count equally.
    weights: Option<Weights>,
}

#[derive(Clone, Debug)]
struct Weights {
    /// The weight before each value, and lastly that of them all.
    before: Vec<f64>,
    /// The total weight divided by Kish's effective sample size.
    per_effective_draw: f64,
}

impl Sorted {
    /// Weights need not be normalised. A value whose weight is not positive is left out.
    pub fn new(values: &[f64], weights: Option<&[f64]>) -> Self {
        let Some(weights) = weights else {
            let has_nan = values.iter().any(|value| value.is_nan());
            return if has_nan { Self::default() } else { Self::from_ranked(&ranks::sort(values)) };
        };
        let (values, weights): (Vec<f64>, Vec<f64>) = with_weights(values, weights).unzip();
        if values.iter().any(|value| value.is_nan()) || weights.contains(&f64::INFINITY) {
            return Self::default();
        }
        if weights.iter().all(|&weight| weight == weights[0]) {
            return Self::new(&values, None);
        }

        let ranked = ranks::sort(&values);
        let mut before = Vec::with_capacity(ranked.len() + 1);
        let (mut total, mut squares) = (0.0, 0.0);
        for weight in ranked.iter().map(|draw| weights[draw.index]) {
            before.push(total);
            total += weight;
            squares += weight * weight;
        }
        before.push(total);
        Self {
            weights: Some(Weights { before, per_effective_draw: squares / total }),
            ..Self::from_ranked(&ranked)
        }
    }

    pub(super) fn from_ranked(ranked: &[Ranked]) -> Self {
        Self { values: ranked.iter().map(|draw| draw.value).collect(), weights: None }
    }

    /// The value below which the given share of the sample lies. With equal weights it is NumPy's default.
    ///
    /// It is the mean over a window one effective draw wide, so a value of negligible weight cannot move it.
    pub fn quantile(&self, probability: f64) -> f64 {
        if self.values.is_empty() || probability.is_nan() {
            return f64::NAN;
        }
        let width = self.weights.as_ref().map_or(1.0, |weights| weights.per_effective_draw);
        let start = probability.clamp(0.0, 1.0) * (self.total_weight() - width).max(0.0);
        let end = start + width;
        let first = match &self.weights {
            Some(weights) => weights.before.partition_point(|&before| before <= start) - 1,
            None => start as usize,
        };

        let lowest = self.values[first];
        if lowest.is_infinite() {
            return lowest;
        }
        // Adding up the steps between neighbours keeps ties exact, however large they are.
        let later = (first + 1..self.values.len()).take_while(|&index| self.weight_before(index) < end);
        let (rise, highest) = later.fold((0.0, lowest), |(rise, previous), index| {
            let (value, share) = (self.values[index], (end - self.weight_before(index)) / width);
            (rise + share * span(previous, value), value)
        });
        (lowest + rise).min(highest)
    }

    /// The ends of the shortest interval that holds more than the given share, or else the whole sample.
    ///
    /// For a density with one mode, this is its highest-density interval.
    pub fn hdi(&self, probability: f64) -> (f64, f64) {
        if self.values.is_empty() || probability.is_nan() {
            return (f64::NAN, f64::NAN);
        }
        let n = self.values.len();
        let needed = probability.max(0.0) * self.total_weight();
        let mut best = (self.values[0], self.values[n - 1]);
        let mut last = 0;
        for first in 0..n {
            while last < n && self.weight_before(last + 1) - self.weight_before(first) <= needed {
                last += 1;
            }
            if last == n {
                break;
            }
            let (low, high) = (self.values[first], self.values[last]);
            if first == 0 || span(low, high) < span(best.0, best.1) {
                best = (low, high);
            }
        }
        best
    }

    /// The share of the sample at or below `x`.
    pub fn cdf(&self, x: f64) -> f64 {
        if x.is_nan() {
            return f64::NAN;
        }
        self.weight_before(self.values.partition_point(|&value| value <= x)) / self.total_weight()
    }

    fn weight_before(&self, index: usize) -> f64 {
        self.weights.as_ref().map_or(index as f64, |weights| weights.before[index])
    }

    fn total_weight(&self) -> f64 {
        self.weight_before(self.values.len())
    }
}

/// The distance between two ordered values, which is zero also between equal infinities.
fn span(low: f64, high: f64) -> f64 {
    if low == high { 0.0 } else { high - low }
}
