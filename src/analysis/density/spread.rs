//! Where draws lie: their range, their hard bounds, and the width of each separate mode.

/// The rough shape of one quantity's draws.
pub struct Extent {
    pub range: (f64, f64),
    /// Whether the density stops abruptly at the low and at the high end of the range.
    pub is_bounded: (bool, bool),
    /// At least one, in rising order.
    pub modes: Vec<Mode>,
}

/// Draws that an empty stretch separates from the others. Lengths are fractions of the range.
pub struct Mode {
    /// Where the next mode takes over.
    pub end: f64,
    /// The standard deviation of a Gaussian with an equally sharp peak.
    pub spread: f64,
    pub share: f64,
}

impl Extent {
    /// Takes some of the draws, at least one, and the extremes of them all.
    pub fn new(mut sample: Vec<f64>, (min, max): (f64, f64)) -> Self {
        sample.sort_unstable_by(f64::total_cmp);
        let mut groups = Vec::new();
        split(&sample, sample.len() / 50 + 20, &mut groups);
        let (first, last) = (groups[0], groups[groups.len() - 1]);
        // At a bound the outermost draws are about as crowded as the rest; in a tail they straggle.
        let rank = |group: &[f64]| (group.len() / 50 + 3).min(group.len() - 1);
        let is_bounded = (
            first[rank(first)] - min <= 0.25 * spread(first),
            max - last[last.len() - 1 - rank(last)] <= 0.25 * spread(last),
        );
        let (core_low, core_high) = (quantile(&sample, 0.015), quantile(&sample, 0.985));
        let fence = 0.4 * (core_high - core_low);
        let low = quantile(&sample, 0.001).max(core_low - fence);
        let high = quantile(&sample, 0.999).min(core_high + fence);
        let margin = 0.08 * (high - low);
        let range =
            (if is_bounded.0 { min } else { low - margin }, if is_bounded.1 { max } else { high + margin });
        let range = if range.0 < range.1 { range } else { (min, max) };
        let width = range.1 - range.0;
        // Draws with a tiny relative spread sit on a lattice of floats, which must not show as a comb.
        let lattice = 8.0 * f64::EPSILON * range.0.abs();
        let modes = groups.iter().enumerate().map(|(idx, group)| Mode {
            end: groups
                .get(idx + 1)
                .map_or(1.0, |next| (next[0].midpoint(group[group.len() - 1]) - range.0) / width),
            spread: spread(group).max(lattice) / width,
            share: group.len() as f64 / sample.len() as f64,
        });
        Self { range, is_bounded, modes: modes.collect() }
    }

    pub fn width(&self) -> f64 {
        self.range.1 - self.range.0
    }

    /// The spread of the narrowest mode.
    pub fn finest_spread(&self) -> f64 {
        self.modes.iter().map(|mode| mode.spread).fold(1.0, f64::min)
    }
}

/// At most `limit` indices spread over `0..len`. They are jittered, since an even stride through
/// interleaved chains could meet only some of the chains.
pub fn subsample(len: usize, limit: usize) -> impl Iterator<Item = usize> + Clone {
    let stride = len.div_ceil(limit).max(1);
    let jitter = move |idx: usize| ((idx as u32).wrapping_mul(0x9e37_79b9) >> 12) as usize % stride;
    (0..len / stride).map(move |idx| idx * stride + jitter(idx))
}

/// Cuts sorted draws at every wide gap that has at least `min_len` of them on each side.
fn split<'a>(sorted: &'a [f64], min_len: usize, groups: &mut Vec<&'a [f64]>) {
    let gap = |idx: usize| sorted[idx] - sorted[idx - 1];
    let end = sorted.len().saturating_sub(min_len);
    let widest = (min_len..end).max_by(|&a, &b| gap(a).total_cmp(&gap(b)));
    match widest.filter(|&idx| gap(idx) > 0.2 * (sorted[end] - sorted[min_len - 1])) {
        Some(idx) => {
            split(&sorted[..idx], min_len, groups);
            split(&sorted[idx..], min_len, groups);
        }
        None => groups.push(sorted),
    }
}

/// The width from the quartiles, unless the densest fifth of the draws shows a much sharper peak.
fn spread(sorted: &[f64]) -> f64 {
    let from_quartiles = (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 1.349;
    let windows = sorted.windows(sorted.len() / 5 + 2);
    let shortest = windows.map(|window| window[window.len() - 1] - window[0]).fold(f64::INFINITY, f64::min);
    from_quartiles.min(1.3 * shortest / 0.507)
}

fn quantile(sorted: &[f64], probability: f64) -> f64 {
    sorted[(probability * (sorted.len() - 1) as f64).round() as usize]
}
