//! Calibrating with known lines, and naming peaks.

mod fitting;

mod scenes;

use credence::math::random::stream;
use credence::spectrum::calibration::{Calibration, Sighting, match_sources};
use credence::spectrum::lines::{SOURCES, Source, absent, identify};
use scenes::{N_CHANNELS, Scene};

fn source(name: &str) -> &'static Source {
    Source::named(name).unwrap()
}

/// Germanium peaks at these energies and areas, with a quarter of a keV to a channel.
fn peaks(lines: &[(f64, f64)]) -> Vec<Sighting> {
    let peak = |&(energy, area): &(f64, f64)| {
        let fwhm = 4.0 * (1.0 + 0.002 * energy).sqrt();
        Sighting {
            channel: 4.0 * energy,
            channel_sd: fwhm / area.sqrt(),
            fwhm,
            area,
            area_sd: area.sqrt() + 20.0,
        }
    };
    lines.iter().map(peak).collect()
}

fn names(lines: &[(f64, f64)], gain: f64, chosen: &[&Source]) -> Vec<String> {
    let calibration = Calibration::typed(&[0.0, gain], 16384).unwrap();
    let identities = identify(&peaks(lines), &calibration, chosen, 16384);
    identities.iter().map(|found| found.as_ref().map_or("?".to_owned(), ToString::to_string)).collect()
}

const BARIUM: [(f64, f64); 5] = [(81.0, 13e4), (276.4, 38e3), (302.85, 89e3), (356.01, 26e4), (383.85, 34e3)];

#[test]
fn the_library_is_in_order_and_takes_any_spelling() {
    for source in SOURCES {
        assert!(source.lines.is_sorted_by(|a, b| a.energy < b.energy), "{}", source.name);
        assert!(source.lines.iter().all(|line| line.intensity > 0.0 && line.intensity <= 200.0));
        assert_eq!(Source::named(source.name), Some(source));
    }
    assert_eq!(
        ["133ba", "TC 99m", "Ba-134"].map(|name| Source::named(name).map(|found| found.name)),
        [Some("Ba-133"), Some("Tc-99m"), None]
    );
}

#[test]
fn each_source_calibrates_germanium_among_background_and_strangers() {
    assert_eq!(scenes::tally(true, 1, |idx| idx), [SOURCES.len(), 0, 0]);
}

#[test]
fn a_bent_scintillator_is_calibrated_through_its_blends() {
    for name in ["Ba-133", "Co-60", "Cs-137", "Eu-152", "Na-22", "Th-232"] {
        let scene = Scene::new(source(name), false, &mut stream(1, &[]));
        let anchors = match_sources(&scene.peaks, &[source(name)], N_CHANNELS).unwrap();
        assert!(anchors.iter().all(|anchor| scene.agrees(anchor)), "{name}");
    }
}

#[test]
fn a_refusal_says_why() {
    let refusal =
        |lines: &[(f64, f64)], name| match_sources(&peaks(lines), &[source(name)], 16384).unwrap_err();
    assert!(refusal(&BARIUM, "Co-60").starts_with("The peaks look more like Ba-133 than Co-60."));
    assert!(refusal(&[], "Co-60").contains("no peaks"));
    let twins = refusal(&[(700.0, 1e4), (900.0, 1e4)], "Mn-54");
    assert!(twins.contains("more than one way"), "{twins}");
}

#[test]
fn unsound_peaks_are_passed_over() {
    let mut seen = peaks(&BARIUM);
    let sound = match_sources(&seen, &[source("Ba-133")], 16384).unwrap();
    for bad in [f64::NAN, f64::INFINITY, 0.0, -1.0] {
        seen.extend([Sighting { channel: bad, ..seen[0] }, Sighting { fwhm: bad, ..seen[1] }]);
        seen.insert(0, Sighting { area: bad, ..seen[2] });
    }
    assert_eq!((sound.len(), match_sources(&seen, &[source("Ba-133")], 16384)), (5, Ok(sound)));
}

#[test]
fn a_line_is_named_by_the_company_that_it_keeps() {
    let with_europium =
        [(121.9, 5e4), (244.7, 8e3), (344.28, 2e4), (778.9, 5e3), (964.06, 4e3), (1408.01, 4e3)];
    assert_eq!(names(&with_europium, 0.25, &[])[0], "Eu-152 121.78");
    assert_eq!(names(&[(121.9, 5e4), (136.4, 6e3)], 0.25, &[])[0], "Co-57 122.06");
    let room =
        [(351.93, 900.0), (511.0, 5e4), (609.32, 700.0), (1274.54, 1e4), (1785.54, 300.0), (1900.0, 300.0)];
    let expected = [
        "Pb-214 (Ra-226) 351.93",
        "Annihilation (Na-22) 511.00",
        "Bi-214 (Ra-226) 609.32",
        "Na-22 1274.54",
        "Na-22 sum 1785.54",
        "?",
    ];
    assert_eq!(names(&room, 0.25, &[]), expected);
    assert_eq!(names(&[(356.01, 1e4), (1332.49, 1e4)], 0.25, &[])[1], "?");
}

#[test]
fn names_survive_a_calibration_that_has_drifted_but_not_one_that_is_wrong() {
    assert_eq!(names(&BARIUM, 0.2512, &[])[3], "Ba-133 356.01");
    assert_eq!(names(&BARIUM, 0.31, &[source("Ba-133")]), ["?"; 5]);
}

#[test]
fn absent_lines_are_the_main_gamma_rays_in_range_with_no_peak() {
    let calibration = Calibration::typed(&[0.0, 0.25], 16384).unwrap();
    let missing = |name, n_channels| -> Vec<f64> {
        absent(&peaks(&BARIUM), &calibration, source(name), n_channels)
            .iter()
            .map(|line| line.energy)
            .collect()
    };
    assert_eq!(missing("Ba-133", 16384), [53.162, 79.614, 160.612, 223.237]);
    assert_eq!(missing("Co-60", 5000), [1173.228]);
}
