//! Reads a file of spectra, and prints what it holds.

use crate::tables::contents;
use credence::data::spectrum::{Spectrum, read_spectra};
use serde_json::{Value, json};
use std::path::Path;

pub fn read(path: &Path) -> Result<Vec<Spectrum>, String> {
    parse(&contents(path)?, path)
}

pub fn parse(bytes: &[u8], path: &Path) -> Result<Vec<Spectrum>, String> {
    read_spectra(bytes, &path.to_string_lossy()).map_err(|error| format!("{}: {error}", path.display()))
}

/// What was changed in reading it, and any doubt about its times.
pub fn warnings(spectrum: &Spectrum) -> Vec<String> {
    spectrum.warnings.iter().cloned().chain(spectrum.times.doubt().map(str::to_owned)).collect()
}

pub fn to_json(spectra: &[Spectrum]) -> Value {
    let entry = |spectrum: &Spectrum| {
        let stored = spectrum.calibration.as_ref();
        json!({
            "name": spectrum.name,
            "is_background": spectrum.is_background,
            "live_time_s": spectrum.times.live,
            "real_time_s": spectrum.times.real,
            "calibration": stored.map(|scale| &scale.coefficients),
            "calibration_usable": spectrum.scale().is_some(),
            "calibration_corrections": stored.map_or(&[][..], |scale| &scale.corrections),
            "first_channel": spectrum.first_channel,
            "warnings": warnings(spectrum),
            "counts": spectrum.counts,
        })
    };
    json!({"spectra": spectra.iter().map(entry).collect::<Value>()})
}
