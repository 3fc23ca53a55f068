//! Autocovariances, computed only as far as they are asked for.
//!
//! Chains that mix well need a few lags, each one dot product. Slow ones need thousands, which the
//! Wiener-Khinchin theorem gives all at once (Sokal 1997, "Monte Carlo methods in statistical mechanics").

use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection};

use super::moments::dot;

/// About this many dot products cost as much as the transform, so neither route wastes more than half.
const DIRECT_LAGS: usize = 192;

/// The autocovariance averaged over rows, with the divisor `row_len` at every lag.
pub(super) struct Autocovariance<'a> {
    rows: &'a [f64],
    row_len: usize,
    by_lag: Vec<f64>,
}

impl<'a> Autocovariance<'a> {
    /// The rows lie end to end, and each has mean zero.
    pub fn new(rows: &'a [f64], row_len: usize) -> Self {
        Self { rows, row_len, by_lag: Vec::new() }
    }

    /// The autocovariance at a lag less than the length of a row.
    pub fn at(&mut self, lag: usize) -> f64 {
        while self.by_lag.len() <= lag.min(DIRECT_LAGS) {
            self.by_lag.extend(self.by_dot_products(self.by_lag.len()));
        }
        if self.by_lag.len() <= lag {
            let all = self.by_transform();
            self.by_lag.extend(&all[self.by_lag.len()..]);
        }
        self.by_lag[lag]
    }

    /// Several lags from `first` on, so that each row is used while it is in cache.
    fn by_dot_products(&self, first: usize) -> [f64; 4] {
        let mut sums = [0.0; 4];
        for row in self.rows.chunks_exact(self.row_len) {
            for (lag, sum) in (first..self.row_len).zip(&mut sums) {
                *sum += dot(&row[..self.row_len - lag], &row[lag..]);
            }
        }
        sums.map(|sum| sum / self.rows.len() as f64)
    }

    fn by_transform(&self) -> Vec<f64> {
        // Padding keeps the end of a row from wrapping round to its start.
        let size = (2 * self.row_len).next_power_of_two();
        // A planner would link in every algorithm, and choose among them by processor.
        let fft = Radix4::new(size, FftDirection::Forward);
        let mut scratch = vec![Complex64::ZERO; fft.get_inplace_scratch_len()];
        let mut signal = vec![Complex64::ZERO; size];
        let mut power = vec![Complex64::ZERO; size];

        // The real part of the autocovariance of a + ib is that of a plus that of b, so rows go in pairs.
        for pair in self.rows.chunks(2 * self.row_len) {
            let (real, imaginary) = pair.split_at(self.row_len);
            signal.fill(Complex64::ZERO);
            signal.iter_mut().zip(real).for_each(|(point, &value)| point.re = value);
            signal.iter_mut().zip(imaginary).for_each(|(point, &value)| point.im = value);
            fft.process_with_scratch(&mut signal, &mut scratch);
            power.iter_mut().zip(&signal).for_each(|(sum, point)| sum.re += point.norm_sqr());
        }

        // The forward and inverse transforms of real input have the same real part.
        fft.process_with_scratch(&mut power, &mut scratch);
        let divisor = size as f64 * self.rows.len() as f64;
        power[..self.row_len].iter().map(|point| point.re / divisor).collect()
    }
}
