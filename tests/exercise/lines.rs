//! Long texts from short patterns.

/// A line for each of 1 to `n`, with `@` for that number and `$` for the one before.
pub fn lines(n: usize, line: &str) -> String {
    (1..=n)
        .map(|idx| line.replace('@', &idx.to_string()).replace('$', &(idx - 1).to_string()) + "\n")
        .collect()
}
