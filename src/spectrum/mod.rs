//! Gamma-ray spectra: known lines, calibration, peak search, and model text for each region.

pub mod calibration;
pub mod lines;
