//! Where a spectrum begins and ends. Below the threshold and in the overflow channels, counts mean something else.

/// The first and last channels that count properly.
pub fn range(counts: &[u32]) -> [usize; 2] {
    let n = counts.len();
    let mean = |from: usize, to: usize| {
        let part = &counts[from.min(n)..to.min(n)];
        part.iter().map(|&count| f64::from(count)).sum::<f64>() / part.len().max(1) as f64
    };
    // The end channels may hold times or overflow, with nothing between them and the rest.
    let (inner_first, inner_last) = (3.min(n / 4), n.saturating_sub(1 + 3.min(n / 4)));
    let first = (inner_first..=inner_last).find(|&channel| mean(channel, channel + 1) > 0.0).unwrap_or(0);
    // Some instruments put a peak of noise at zero, with an empty gap between it and the threshold.
    let is_gap_end = |&channel: &usize| {
        let level = |part: usize| mean(channel + part * (n / 64 + 2), channel + (part + 1) * (n / 64 + 2));
        mean(channel - 4, channel) == 0.0
            && mean(channel, channel + 1) > 0.0
            && (0..4).all(|part| level(part) > 20.0)
    };
    let first = (first + 4..n / 8).rfind(is_gap_end).unwrap_or(first);
    let last = (first..=inner_last).rfind(|&channel| mean(channel, channel + 1) > 0.0).unwrap_or(inner_last);
    // Counts that stop abruptly were cut off, and those that fade away were not.
    let is_cut = mean(last.saturating_sub(2), last + 1) > 3.0
        && mean(last.saturating_sub(24), last.saturating_sub(20)) > 3.0;
    let last = if is_cut && last < inner_last { last.saturating_sub(2) } else { inner_last };
    [(first + 1).min(last), last]
}
