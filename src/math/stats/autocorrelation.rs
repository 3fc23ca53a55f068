//! The autocorrelation function and its integrated time, as emcee reports them.
//!
//! See Sokal (1997), "Monte Carlo methods in statistical mechanics: foundations and new algorithms", and
//! Foreman-Mackey et al. (2013), "emcee: the MCMC hammer", arXiv:1202.3665.

use super::autocovariance::Autocovariance;
use super::moments::{centre, dot, largest_magnitude, scale_for};

/// Sokal's `c`: the sum stops at the first lag that is this many times the estimate so far.
const WINDOW: f64 = 5.0;

/// The mean of the chains' own autocorrelation functions, from lag 0 to `max_lag` or the last there is.
///
/// A chain that never moves counts as 1 at every lag. A draw that is not finite makes every entry NaN.
pub fn autocorrelation(chains: &[&[f64]], max_lag: usize) -> Vec<f64> {
    let len = common_len(chains);
    if len == 0 {
        return Vec::new();
    }
    let (rows, n_frozen) = standardise(chains, len);
    let frozen_share = n_frozen as f64 / chains.len() as f64;
    let mut covariance = Autocovariance::new(&rows, len);
    (0..=max_lag.min(len - 1)).map(|lag| covariance.at(lag) + frozen_share).collect()
}

/// The integrated autocorrelation time in steps, which is 1 for independent draws.
///
/// It comes out too low unless the walkers are some fifty times longer than it. It is infinite if any walker
/// never moves, and NaN if there are fewer than two steps or a draw is not finite.
pub fn autocorrelation_time(walkers: &[&[f64]]) -> f64 {
    let len = common_len(walkers);
    if len < 2 || !all_finite(walkers) {
        return f64::NAN;
    }
    let (rows, n_frozen) = standardise(walkers, len);
    if n_frozen > 0 {
        return f64::INFINITY;
    }
    let mut covariance = Autocovariance::new(&rows, len);
    let mut time = 1.0;
    for lag in 1..len {
        time += 2.0 * covariance.at(lag);
        if lag as f64 >= WINDOW * time {
            break;
        }
    }
    time
}

/// The length that the chains share, or zero if there are none.
pub(super) fn common_len(chains: &[&[f64]]) -> usize {
    let len = chains.first().map_or(0, |chain| chain.len());
    assert!(chains.iter().all(|chain| chain.len() == len), "chains must be equally long");
    len
}

pub(super) fn all_finite(chains: &[&[f64]]) -> bool {
    chains.iter().all(|chain| chain.iter().all(|draw| draw.is_finite()))
}

/// The chains end to end with mean 0 and variance 1, and how many are left at zero as they never move.
fn standardise(chains: &[&[f64]], len: usize) -> (Vec<f64>, usize) {
    let mut rows = chains.concat();
    let mut n_frozen = 0;
    for row in rows.chunks_exact_mut(len) {
        let scale = scale_for(largest_magnitude(row.iter().copied()));
        row.iter_mut().for_each(|value| *value *= scale);
        centre(row);
        let squares = dot(row, row);
        if squares == 0.0 {
            n_frozen += 1;
        } else {
            let inverse_sd = (len as f64 / squares).sqrt();
            row.iter_mut().for_each(|value| *value *= inverse_sd);
        }
    }
    (rows, n_frozen)
}
