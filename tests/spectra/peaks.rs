//! Search, fits and the table of peaks.

mod command;
mod real;
mod search;
mod simulated;

use credence::data::spectrum::Spectrum;
use credence::project::spectrum::table::{PeakTable, Row};
use credence::project::spectrum::{Measurement, Study};

fn study(spectrum: Spectrum) -> Study {
    Study::opening(&Measurement::all("test", vec![spectrum]))
}

#[track_caller]
fn row_at(table: &PeakTable, energy: f64, tolerance: f64) -> &Row {
    let row = table.rows.iter().find(|row| (row.energy.value - energy).abs() < tolerance);
    row.unwrap_or_else(|| panic!("no peak at {energy}:\n{}", table.markdown()))
}
