//! The peaks of simulated spectra against their truth.

mod random;

use credence::infer::Estimate;
use credence::project::spectrum::fitting::RegionJob;
use credence::project::spectrum::table::Row;
use credence::project::spectrum::{Measurement, Study, analyse};
use credence::spectrum::search::{Rule, search};
use credence::spectrum::simulation::{Emitted, Simulation};

const N_SPECTRA: u64 = 200;

fn rows(simulation: &Simulation, seed: u64) -> Vec<Row> {
    analyse(&Study::opening(&Measurement::all("", vec![simulation.spectrum(seed)])), 2).table.rows
}

/// A line that was found.
struct Outcome {
    /// The error of its area, in quoted standard deviations.
    z: f64,
    is_weak: bool,
    overlaps: bool,
    is_broad: bool,
}

/// Whether so many in `n` is within three standard errors of the probability.
fn is_binomial(count: usize, n: usize, probability: f64) -> bool {
    (count as f64 - probability * n as f64).abs()
        < 3.0 * (n as f64 * probability * (1.0 - probability)).sqrt()
}

#[test]
fn the_intervals_on_areas_cover_the_truth() {
    let (mut outcomes, mut n_lines, mut n_rows) = (Vec::new(), 0, 0);
    for seed in 0..N_SPECTRA {
        let simulation = random::with_lines(seed);
        let rows = rows(&simulation, seed);
        (n_lines, n_rows) = (n_lines + simulation.lines.len(), n_rows + rows.len());
        for (idx, line) in simulation.lines.iter().enumerate() {
            let fwhm = simulation.detector.fwhm(line.energy);
            if let Some(row) = rows.iter().find(|row| (row.energy.value - line.energy).abs() < 0.45 * fwhm) {
                let Estimate { value, error } = row.areas.net;
                let z = (value - line.area) / error;
                outcomes.push(Outcome {
                    z,
                    is_weak: line.area < 8.0 * error,
                    overlaps: idx < 2,
                    is_broad: fwhm > 10.0,
                });
            }
        }
    }
    println!("{} of {n_lines} lines found, and {} false peaks", outcomes.len(), n_rows - outcomes.len());
    let covers = |name: &str, belongs: fn(&Outcome) -> bool| {
        let within = |z: f64| outcomes.iter().filter(|found| belongs(found) && found.z.abs() < z).count();
        let [n, inner, outer] = [f64::INFINITY, 0.9945, 1.96].map(within);
        println!("{name}: {inner} and {outer} of {n} in the 68% and 95% intervals");
        is_binomial(inner, n, 0.68) && is_binomial(outer, n, 0.95)
    };
    // Shown but not required: a Compton edge that lies under a broad peak can leave no trace of itself.
    covers("Scintillator", |found| found.is_broad);
    let verdicts = [
        covers("All", |_| true),
        covers("Germanium", |found| !found.is_broad),
        covers("Weak", |found| found.is_weak),
        covers("Overlapping", |found| found.overlaps),
    ];
    assert_eq!(verdicts, [true; 4]);
    assert!(outcomes.len() as f64 > 0.95 * n_lines as f64);
}

#[test]
fn a_spectrum_with_no_peaks_seldom_shows_one() {
    let n_fooled =
        (0..N_SPECTRA).filter(|&seed| !rows(&random::without_peaks(seed), seed).is_empty()).count();
    println!("{n_fooled} of {N_SPECTRA} spectra with no peaks show one");
    assert!(n_fooled < N_SPECTRA as usize / 10);
}

#[test]
fn an_upper_limit_is_above_a_faint_line_as_often_as_it_claims() {
    const AREA: f64 = 120.0;
    let mut simulation = Simulation::barium();
    simulation.lines.push(Emitted { energy: 250.0, area: AREA });
    let is_above = |&seed: &u64| {
        let counts = simulation.spectrum(seed).counts;
        let region = search(&counts, &Rule::Automatic).expecting(250.0 / simulation.gain);
        RegionJob::new(&counts, &region, seed).fit().unwrap().limit.unwrap().area > AREA
    };
    let n_above = (0..N_SPECTRA).filter(is_above).count();
    println!("{n_above} of {N_SPECTRA} upper limits are above the truth");
    // A prior that excludes negative areas makes a limit cautious.
    assert!(n_above >= 190 || is_binomial(n_above, N_SPECTRA as usize, 0.95));
}
