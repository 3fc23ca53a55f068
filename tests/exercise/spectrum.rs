//! Any bytes give an error, or spectra that can be stored and calibrated.

use credence::data::spectrum::{is_spectrum, read_spectra};
use credence::spectrum::calibration::Calibration;

/// Gives the number of spectra that were read.
pub fn spectrum(file: &[u8]) -> usize {
    let name = ["file.spe", "file.tka"][file.len() % 2];
    is_spectrum(file, name);
    let spectra = read_spectra(file, name).unwrap_or_default();
    for spectrum in &spectra {
        assert_eq!(spectrum.check(), Ok(()));
        let stored = serde_json::to_string(spectrum).unwrap();
        assert_eq!(*spectrum, serde_json::from_str(&stored).unwrap());
        assert!(Calibration::stored(spectrum).is_none_or(|scale| scale.energy(15.0).is_finite()));
    }
    spectra.len()
}
