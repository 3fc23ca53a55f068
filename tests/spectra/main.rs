//! Reading spectra, calibrating them, and finding and fitting their peaks.
#![cfg(not(target_arch = "wasm32"))]

mod calibration;
#[path = "../exercise/spectrum.rs"]
mod exercise;
mod formats;
mod peaks;
mod study;

use credence::data::spectrum::{Spectrum, read_spectra};
use std::path::PathBuf;

/// The folder `data` of the reference folder.
fn reference_data() -> PathBuf {
    PathBuf::from(std::env::var_os("CREDENCE_REFERENCE_DIR").expect("CREDENCE_REFERENCE_DIR is not set"))
        .join("data")
}

/// The first spectrum of a reference file, such as `Ba.TKA` or `spectra/spe/hpge_eu152.Spe`.
fn sample(path: &str) -> Spectrum {
    read_spectra(&std::fs::read(reference_data().join(path)).unwrap(), path).unwrap().remove(0)
}
