//! Bytes to pulse-height spectra, with a file for each format.

mod binary;
mod chn;
mod cnf;
mod columns;
mod format;
mod found;
mod mca;
mod n42;
mod npes;
mod radiacode;
mod scale;
mod settings;
mod spe;
mod text;
mod times;
mod tka;
mod xml;

use serde::{Deserialize, Serialize};

use super::{ReadError, ReadErrorKind};

pub use format::{is_spectrum, read_spectra};
pub use scale::Scale;
pub use times::Times;

/// A file is read by the first that it matches.
const FORMATS: &[format::Format] = &[
    chn::FORMAT,
    cnf::FORMAT,
    n42::FORMAT,
    radiacode::FORMAT,
    npes::FORMAT,
    mca::FORMAT,
    spe::FORMAT,
    tka::FORMAT,
    columns::FORMAT,
];

pub const MIN_CHANNELS: usize = 16;
pub const MAX_CHANNELS: usize = 1 << 17;
pub const MAX_FILE_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spectrum {
    /// Tells it from the file's other spectra. It may be empty if there are none.
    pub name: String,
    /// Channels are counted from 0, in the order stored.
    pub counts: Vec<u32>,
    pub times: Times,
    /// As stored, so it may be a placeholder, and counts channels as the file does. See `Spectrum::scale`.
    pub calibration: Option<Scale>,
    /// The file's own number for channel 0.
    pub first_channel: u32,
    /// Whether the file marks it as a background measurement.
    pub is_background: bool,
    /// Sentences on what was changed or left out in reading it.
    pub warnings: Vec<String>,
}

impl Spectrum {
    /// For a spectrum that no reader has vouched for, such as one from a link.
    pub fn check(&self) -> Result<(), String> {
        check_channels(self.counts.len())?;
        self.calibration.as_ref().map_or(Ok(()), Scale::check)
    }

    /// The stored calibration with channels counted from 0, unless it is a placeholder or impossible.
    pub fn scale(&self) -> Option<Scale> {
        let stored = self.calibration.as_ref().filter(|scale| !scale.is_placeholder())?;
        Some(stored.counted_from(self.first_channel.into())).filter(|scale| scale.rises(self.counts.len()))
    }
}

fn check_channels(n_channels: usize) -> Result<(), String> {
    if !(MIN_CHANNELS..=MAX_CHANNELS).contains(&n_channels) {
        return Err(format!("A spectrum has {MIN_CHANNELS} to {MAX_CHANNELS} channels, not {n_channels}."));
    }
    Ok(())
}

fn damaged(message: impl Into<String>) -> ReadError {
    ReadError::new(ReadErrorKind::BadRow, message)
}

fn cut_short(place: &str) -> ReadError {
    damaged(format!("The file ends {place}. It may have been cut short, so copy or export it again."))
}

fn too_large(limit: usize, things: &str) -> ReadError {
    ReadError::new(
        ReadErrorKind::TooLarge,
        format!("The file holds more than the limit of {limit} {things}."),
    )
}
