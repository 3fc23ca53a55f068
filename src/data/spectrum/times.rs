//! How long a spectrum was counted for, and whether to believe it.

use serde::{Deserialize, Serialize};

/// In seconds, as stored or typed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Times {
    pub live: Option<f64>,
    pub real: Option<f64>,
}

/// Ten years.
const MAX_SECONDS: f64 = 3.2e8;

impl Times {
    /// What to divide counts by: the live time, or the real time if there is none. `None` if it cannot be right.
    pub fn for_rates(self) -> Option<f64> {
        self.judge().0
    }

    /// A sentence for the user if a time is missing or impossible.
    pub fn doubt(self) -> Option<&'static str> {
        self.judge().1
    }

    fn judge(self) -> (Option<f64>, Option<&'static str>) {
        let possible = |time: Option<f64>| time.filter(|&time| time > 0.0 && time < MAX_SECONDS);
        let (seconds, doubt) = match (possible(self.live), possible(self.real)) {
            // Instruments round the two times separately.
            (Some(live), Some(real)) if live > 1.001 * real + 0.02 => (
                None,
                "The live time is longer than the real time, which is impossible, so there are no rates.",
            ),
            (Some(live), None) if self.real.is_some() => {
                (Some(live), "The real time is impossible. Rates need only the live time.")
            }
            (Some(live), _) => return (Some(live), None),
            (None, Some(1.0)) => (
                None,
                "The time is exactly 1 s, which programs store when they have none, so there are no rates.",
            ),
            (None, Some(real)) if self.live.is_some() => (
                Some(real),
                "The live time is impossible. Rates use the real time, so they ignore dead time.",
            ),
            (None, Some(real)) => {
                (Some(real), "There is no live time. Rates use the real time, so they ignore dead time.")
            }
            (None, None) if self == Self::default() => {
                (None, "There is no live time, so there are no rates.")
            }
            (None, None) => (None, "The counting time is impossible, so there are no rates."),
        };
        (seconds, Some(doubt))
    }
}
