//! Gamma-ray spectra: known lines, calibration, peak search, and model text for each region.

pub mod calibration;
pub mod lines;
pub mod model;
pub mod region;
pub mod resolution;
pub mod search;
pub mod simulation;

/// 2 √(2 ln 2), for a Gaussian.
pub const FWHM_PER_SIGMA: f64 = 2.354_820_045_030_949;

const ELECTRON_KEV: f64 = 510.999;

/// What a photon keeps when it is scattered straight back, in keV. The rest is its Compton edge.
pub fn backscatter_energy(energy: f64) -> f64 {
    energy / (1.0 + 2.0 * energy / ELECTRON_KEV)
}
