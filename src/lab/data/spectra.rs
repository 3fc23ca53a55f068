//! Spectra, and the windows that are cut from them, as tables.

use crate::data::spectrum::Spectrum;
use crate::data::{Column, Table};
use crate::spectrum::calibration::Calibration;

pub const CHANNEL: &str = "channel";
pub const COUNTS: &str = "counts";
pub const ENERGY: &str = "energy";

pub fn channels(n_channels: usize) -> Vec<f64> {
    (0..n_channels).map(|channel| channel as f64).collect()
}

/// A row for each channel. It has energies only if the file has a calibration.
pub fn spectrum_table(spectrum: &Spectrum) -> Table {
    let channels = channels(spectrum.counts.len());
    let energies = Calibration::stored(spectrum).map(|stored| {
        Column::numbers(ENERGY, channels.iter().map(|&channel| stored.energy(channel)).collect())
    });
    let counts = Column::numbers(COUNTS, spectrum.counts.iter().copied().map(f64::from).collect());
    Table { columns: [Column::numbers(CHANNEL, channels), counts].into_iter().chain(energies).collect() }
}

pub fn window_table(energies: Vec<f64>, counts: Vec<f64>) -> Table {
    let column =
        |name, heading: &str, values| Column { heading: heading.to_owned(), ..Column::numbers(name, values) };
    Table { columns: vec![column(ENERGY, "Energy (keV)", energies), column(COUNTS, "Counts", counts)] }
}
