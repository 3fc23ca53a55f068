//! Marking a class's hand-ins against the instructor's copy of the lab.

mod archive;
mod gradebook;
mod judging;
mod pile;
mod sender;

pub use archive::{Archive, MAX_FILES, MAX_UNPACKED, Source};
pub use gradebook::{Gradebook, Row};
pub use judging::{Fitter, Outcome, judge};
pub use pile::{Pile, Refused, Script};
pub use sender::{Platform, Sender};

use serde::{Deserialize, Serialize};

/// What the instructor has said of one answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    /// They take the place of any that the check gave.
    pub points: Option<f64>,
    pub comment: String,
}

impl Mark {
    /// Reads what was typed as the points for a question that is worth `most`.
    pub fn parse_points(text: &str, most: f64) -> Result<Option<f64>, String> {
        if text.trim().is_empty() {
            return Ok(None);
        }
        let points = text.trim().replace(',', ".").parse::<f64>().ok();
        let points = points.filter(|points| (0.0..=most).contains(points));
        points.map(|points| Some(points.abs())).ok_or_else(|| format!("Give 0 to {most}."))
    }

    /// None while the answer is still to be checked or read. A mark above what the question is now worth is void.
    pub fn score(&self, outcome: Option<&Outcome>, most: f64) -> Option<f64> {
        self.points.filter(|&points| points <= most).or_else(|| Some(outcome?.share()? * most))
    }
}

/// Points as they are shown and exported, without the noise of adding decimals.
pub fn points_text(points: f64) -> String {
    ((points * 100.0).round() / 100.0 + 0.0).to_string()
}
