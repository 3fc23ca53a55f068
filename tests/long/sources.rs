//! Calibrating by a chosen source: in simulated scenes, and in real spectra with their calibrations ignored.

#[path = "../spectra/calibration/scenes.rs"]
mod scenes;

use crate::exam::reference;
use credence::data::spectrum::read_spectra;
use credence::project::spectrum::fitting::RegionJob;
use credence::spectrum::calibration::{Calibration, Sighting, match_sources};
use credence::spectrum::lines::{SOURCES, Source, identify};
use credence::spectrum::search::{Rule, search};

#[test]
fn the_right_source_calibrates_any_detector() {
    for (is_germanium, least_right, most_wrong) in [(true, 475, 5), (false, 400, 25)] {
        let [right, refused, wrong] = scenes::tally(is_germanium, 20, |number| number);
        println!("Right source, germanium {is_germanium}: {right} right, {refused} refused, {wrong} wrong");
        assert!(right >= least_right && wrong <= most_wrong);
    }
}

/// A lone peak fits any source of one line, so some mistakes cannot be seen.
#[test]
fn the_wrong_source_seldom_gives_a_calibration_that_is_wrong() {
    for (is_germanium, most_wrong) in [(true, 25), (false, 75)] {
        let [right, refused, wrong] =
            scenes::tally(is_germanium, 20, |number| number + 1 + number / SOURCES.len());
        println!("Wrong source, germanium {is_germanium}: {right} right, {refused} refused, {wrong} wrong");
        assert!(wrong <= most_wrong);
    }
}

/// `marks` are channels at the tops of known lines, and those lines' energies.
fn check(file: &str, sources: &[&str], marks: [(f64, f64); 2], wrong: &str) {
    let bytes = std::fs::read(reference(&format!("data/{file}"))).unwrap();
    let counts = read_spectra(&bytes, file).unwrap().remove(0).counts;
    let source = |name: &str| Source::named(name).unwrap();
    let fit = |region| RegionJob::new(&counts, region, 1).fit().unwrap().peaks;
    let regions = search(&counts, &Rule::Automatic).regions;
    let peaks: Vec<Sighting> = regions.iter().flat_map(fit).map(|peak| peak.sighting()).collect();
    let sources: Vec<_> = sources.iter().map(|name| source(name)).collect();
    let anchors = match_sources(&peaks, &sources, counts.len()).expect(file);
    let calibration = Calibration::fit(&anchors, None, counts.len()).unwrap().calibration;
    let identities = identify(&peaks, &calibration, &sources, counts.len());
    for (channel, energy) in marks {
        let idx = peaks.iter().position(|peak| (peak.channel - channel).abs() < 0.3 * peak.fwhm).expect(file);
        assert!(
            (calibration.channel(energy, counts.len()) - channel).abs() < 0.3 * peaks[idx].fwhm,
            "{file}"
        );
        assert!(
            identities[idx].as_ref().is_some_and(|line| (line.energy - energy).abs() < 0.3),
            "{file}: {energy}"
        );
    }
    assert!(match_sources(&peaks, &[source(wrong)], counts.len()).is_err(), "{file} as {wrong}");
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn semiconductors_are_calibrated_by_their_source_and_by_no_other() {
    check("Ba.TKA", &["Ba-133"], [(1255.5, 160.61), (2120.0, 356.01)], "Co-60");
    check("spectra/chn/hpge_na22.Chn", &["Na-22"], [(2793.0, 511.0), (6969.0, 1274.54)], "Cs-137");
    check(
        "spectra/n42_2012/hpge_aegis_eu152.n42",
        &["Eu-152"],
        [(496.0, 121.78), (4525.0, 1112.08)],
        "Co-57",
    );
    check("spectra/mca/cdte_am241.mca", &["Am-241"], [(97.0, 13.95), (412.0, 59.54)], "Ba-133");
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn scintillators_are_calibrated_by_their_sources_and_by_no_other() {
    let three = ["Ba-133", "Cs-137", "Co-60"];
    check("spectra/cnf/scint_ba133_cs137_co60.cnf", &three, [(382.0, 356.01), (1428.0, 1332.49)], "Eu-152");
    check("spectra/csv/nai_co60_preamble.csv", &["Co-60"], [(1523.0, 1173.23), (1723.0, 1332.49)], "Na-22");
    check("spectra/radiacode/rc102_cs137.xml", &["Cs-137"], [(14.0, 32.19), (267.0, 661.66)], "Co-60");
    let thorium = "spectra/radiacode/rc102_th232_with_background.xml";
    check(thorium, &["Th-232"], [(99.0, 238.63), (925.0, 2614.51)], "Ra-226");
}
