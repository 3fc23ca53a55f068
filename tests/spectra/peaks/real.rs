//! Measured spectra.

use super::{row_at, study};
use crate::sample;
use credence::project::spectrum::fitting::RegionJob;
use credence::project::spectrum::{Calibrating, analyse};
use credence::spectrum::calibration::Calibration;
use credence::spectrum::search::{Rule, search};

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn barium_gives_the_reference_lines_and_its_doublet() {
    let mut study = study(sample("Ba.TKA"));
    study.calibration = Calibrating::Typed(vec![-123.2522, 0.2261]);
    let table = analyse(&study, 2).table;
    for (energy, area) in
        [(160.61, 4630.0), (276.41, 37_860.0), (302.87, 89_080.0), (356.06, 257_420.0), (383.90, 34_350.0)]
    {
        let row = row_at(&table, energy, 0.1);
        assert!((row.areas.net.value / area - 1.0).abs() < 0.03, "{row:?}");
        assert!(row.line.as_ref().is_some_and(|line| line.starts_with("Ba-133")), "{row:?}");
    }
    // They are emitted 2.65 and 32.9 times in 100 decays.
    let [weak, strong] = [79.61, 81.0].map(|energy| row_at(&table, energy, 0.15).areas.net.value);
    assert!((weak / strong - 2.65 / 32.9).abs() < 0.01);
    assert!(table.rows[0].energy.value > 30.0, "the threshold is no peak");
}

/// Fits only the regions that hold these energies, to save time.
fn assert_lines(path: &str, energies: &[f64], tolerance: f64) {
    let spectrum = sample(path);
    let (calibration, survey) =
        (Calibration::stored(&spectrum).unwrap(), search(&spectrum.counts, &Rule::Automatic));
    for &energy in energies {
        let channel = calibration.channel(energy, spectrum.counts.len());
        let region =
            survey.regions.iter().find(|region| region.holds(channel)).expect("a region holds the line");
        let peaks = RegionJob::new(&spectrum.counts, region, 1).fit().unwrap().peaks;
        let near =
            peaks.iter().filter(|peak| (calibration.energy(peak.centre.value) - energy).abs() < tolerance);
        assert_eq!(near.count(), 1, "{path} at {energy}: {peaks:?}");
    }
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn germanium_shows_the_lines_of_europium_and_sodium() {
    let europium =
        [121.78, 244.70, 344.28, 411.12, 443.96, 778.90, 867.38, 964.06, 1085.84, 1089.74, 1112.08, 1408.01];
    assert_lines("spectra/spe/hpge_eu152.Spe", &europium, 1.6);
    assert_lines("spectra/chn/hpge_na22.Chn", &[511.0, 1274.54], 1.6);
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn scintillators_show_caesium_and_cobalt_and_not_their_scatter() {
    let caesium = analyse(&study(sample("spectra/radiacode/rc102_cs137.xml")), 2).table;
    row_at(&caesium, 32.0, 7.0);
    row_at(&caesium, 661.66, 7.0);
    assert_eq!(caesium.rows.len(), 2, "{}", caesium.markdown());

    let mut cobalt = study(sample("spectra/csv/nai_co60_preamble.csv"));
    cobalt.choose_sources(vec!["Co-60".to_owned()]);
    let cobalt = analyse(&cobalt, 2).table;
    let [first, second] = [1173.23, 1332.49].map(|energy| row_at(&cobalt, energy, 7.0).areas.net.value);
    assert!((0.85..1.05).contains(&(second / first)), "each decay emits both");
    let is_scatter = |energy: f64| (150.0..400.0).contains(&energy) || (700.0..1150.0).contains(&energy);
    assert!(!cobalt.rows.iter().any(|row| is_scatter(row.energy.value)), "{}", cobalt.markdown());
}
