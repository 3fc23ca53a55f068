//! The values.

use super::{Line, Source};

const fn line(energy: f64, intensity: f64, emitter: &'static str) -> Line {
    Line { energy, intensity, emitter }
}

/// The sources that every room holds.
pub const BACKGROUND: [&str; 1] = ["K-40"];

pub static SOURCES: &[Source] = &[
    Source {
        name: "Ba-133",
        lines: &[
            line(53.162, 2.14, "Ba-133"),
            line(79.614, 2.65, "Ba-133"),
            line(80.998, 32.9, "Ba-133"),
            line(160.612, 0.638, "Ba-133"),
            line(223.237, 0.453, "Ba-133"),
            line(276.399, 7.16, "Ba-133"),
            line(302.851, 18.34, "Ba-133"),
            line(356.013, 62.05, "Ba-133"),
            line(383.849, 8.94, "Ba-133"),
        ],
    },
    Source { name: "K-40", lines: &[line(1460.82, 10.66, "K-40")] },
];
