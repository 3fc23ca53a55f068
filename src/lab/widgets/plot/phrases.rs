//! The small phrases that a plot's options are written in.

use crate::lab::options::finite;
use crate::lab::widgets::run::pairs;

/// `w from 0 to 8`, where the ends are formulas.
#[derive(Clone, Debug)]
pub struct Range {
    pub name: String,
    pub ends: [String; 2],
}

impl Range {
    pub fn read(text: &str) -> Result<Self, String> {
        let parts = text.split_once(" from ").and_then(|(name, rest)| Some((name, rest.split_once(" to ")?)));
        let (name, (from, to)) = parts.ok_or("Write a parameter and its range, as in `w from 0 to 8`.")?;
        Ok(Self { name: name.trim().to_owned(), ends: [from, to].map(|end| end.trim().to_owned()) })
    }

    pub fn read_pair(text: &str) -> Result<[Self; 2], String> {
        match text.split_once(',') {
            Some((across, up)) => Ok([Self::read(across)?, Self::read(up)?]),
            _ => Err("Write two ranges, as in `a from 0 to 1, b from 0 to 5`.".to_owned()),
        }
    }
}

/// `No burst: s = 0`, which is a label and what differs.
pub struct Variant {
    pub label: String,
    pub changes: Vec<(String, String)>,
}

impl Variant {
    pub fn read(text: &str) -> Result<Self, String> {
        let (label, changes) = text.rsplit_once(':').unwrap_or((text, ""));
        if label.contains('=') && changes.is_empty() {
            return Err("Write a label first, as in `No burst: s = 0`.".to_owned());
        }
        Ok(Self { label: label.trim().to_owned(), changes: pairs(changes)? })
    }
}

/// `from to until` or `from for length`, where each name is a parameter or a knob.
pub struct Window {
    pub names: [String; 2],
    pub has_length: bool,
}

impl Window {
    pub fn read(text: &str) -> Result<Self, String> {
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [first, word @ ("to" | "for"), second] => {
                Ok(Self { names: [first, second].map(str::to_owned), has_length: word == "for" })
            }
            _ => Err("Write two parameters or knobs, as in `low to high` or `start for length`.".to_owned()),
        }
    }
}

pub fn positive(text: &str) -> Result<f64, String> {
    Some(finite(text)?).filter(|number| *number > 0.0).ok_or_else(|| "It must be above zero.".to_owned())
}
