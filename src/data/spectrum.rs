//! Bytes to pulse-height spectra, with a file for each format.

mod scale;
mod times;
mod tka;

use serde::{Deserialize, Serialize};

use super::{ReadError, ReadErrorKind, decode};

pub use scale::Scale;
pub use times::Times;

pub const MIN_CHANNELS: usize = 16;
pub const MAX_CHANNELS: usize = 1 << 17;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spectrum {
    /// Tells it from the file's other spectra. It may be empty if there are none.
    pub name: String,
    /// Channels are counted from 0, in the order stored.
    pub counts: Vec<u32>,
    pub times: Times,
    /// As stored, so it may be a placeholder: see `Scale::is_usable`.
    pub calibration: Option<Scale>,
    /// Whether the file marks it as a background measurement.
    pub is_background: bool,
    /// Sentences on what was changed or left out in reading it.
    pub warnings: Vec<String>,
}

impl Spectrum {
    /// For a spectrum that no reader has vouched for, such as one from a link.
    pub fn check(&self) -> Result<(), String> {
        let n_channels = self.counts.len();
        if !(MIN_CHANNELS..=MAX_CHANNELS).contains(&n_channels) {
            return Err(format!(
                "A spectrum has {MIN_CHANNELS} to {MAX_CHANNELS} channels, not {n_channels}."
            ));
        }
        Ok(())
    }
}

/// Whether a file that could be a table or a spectrum is a spectrum. It does not link the readers.
pub fn is_spectrum(_bytes: &[u8], file_name: &str) -> bool {
    file_name.to_ascii_lowercase().ends_with(".tka")
}

/// Every spectrum in the file, and at least one. The name matters only where the content leaves a doubt.
pub fn read_spectra(bytes: &[u8], _file_name: &str) -> Result<Vec<Spectrum>, ReadError> {
    Ok(vec![tka::read(&decode(bytes)?.0)?])
}

fn damaged(message: impl Into<String>) -> ReadError {
    ReadError::new(ReadErrorKind::BadRow, message)
}
