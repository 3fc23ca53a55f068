//! Where values lie, and the steps that they come in.

/// The least and the greatest of the finite values.
pub fn extent(values: &[f64]) -> (f64, f64) {
    values
        .iter()
        .filter(|x| x.is_finite())
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &x| (low.min(x), high.max(x)))
}

/// The step that the values come in, if many of them repeat.
pub fn tick(values: &[f64]) -> Option<f64> {
    let mut some: Vec<f64> = values.iter().copied().filter(|x| x.is_finite()).take(5000).collect();
    let n = some.len();
    some.sort_unstable_by(f64::total_cmp);
    some.dedup();
    some.array_windows().map(|&[a, b]| b - a).min_by(f64::total_cmp).filter(|_| 4 * some.len() < 3 * n)
}
