//! Calibrating with known lines, and naming peaks.

mod fitting;
mod real;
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
        Sighting { channel: 4.0 * energy, channel_sd: fwhm / area.sqrt(), fwhm, area, area_sd: area.sqrt() + 20.0 }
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
    assert_eq!(["133ba", "TC 99m", "Ba-134"].map(|name| Source::named(name).map(|found| found.name)), [Some("Ba-133"), Some("Tc-99m"), None]);
}

/// How many scenes were calibrated rightly, refused, and calibrated wrongly.
fn tally(is_germanium: bool, choose: fn(usize) -> usize) -> [usize; 3] {
    let mut tally = [0; 3];
    for (idx, truth) in SOURCES.iter().enumerate() {
        for round in 0..4 {
            let scene = Scene::new(truth, is_germanium, &mut stream(1, &[idx as u64, round]));
            let chosen = &SOURCES[choose(idx + SOURCES.len() * round as usize) % SOURCES.len()];
            let outcome = match match_sources(&scene.peaks, &[chosen], N_CHANNELS) {
                Ok(anchors) if anchors.iter().all(|anchor| scene.agrees(anchor)) => 0,
                Err(_) => 1,
                Ok(_) => 2,
            };
            tally[outcome] += 1;
        }
    }
    tally
}

#[test]
fn a_source_calibrates_any_detector_among_background_and_strangers() {
    for (is_germanium, least_right, most_wrong) in [(true, 95, 1), (false, 80, 5)] {
        let [right, _, wrong] = tally(is_germanium, |idx| idx);
        assert!(right >= least_right && wrong <= most_wrong, "{right} right and {wrong} wrong of 100");
    }
}

/// A lone peak fits any source of one line, so some mistakes cannot be seen.
#[test]
fn the_wrong_source_seldom_gives_a_calibration_that_is_wrong() {
    for (is_germanium, most_wrong) in [(true, 5), (false, 15)] {
        let [.., wrong] = tally(is_germanium, |idx| idx + 1 + 5 * (idx / SOURCES.len()));
        assert!(wrong <= most_wrong, "{wrong} wrong of 100");
    }
}

#[test]
fn a_refusal_says_why() {
    let refusal = |lines: &[(f64, f64)], name| match_sources(&peaks(lines), &[source(name)], 16384).unwrap_err();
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
    let with_europium = [(121.9, 5e4), (244.7, 8e3), (344.28, 2e4), (778.9, 5e3), (964.06, 4e3), (1408.01, 4e3)];
    assert_eq!(names(&with_europium, 0.25, &[])[0], "Eu-152 121.78");
    assert_eq!(names(&[(121.9, 5e4), (136.4, 6e3)], 0.25, &[])[0], "Co-57 122.06");
    let room = [(351.93, 900.0), (511.0, 5e4), (609.32, 700.0), (1274.54, 1e4), (1785.54, 300.0), (1900.0, 300.0)];
    let expected = ["Pb-214 (Ra-226) 351.93", "Annihilation (Na-22) 511.00", "Bi-214 (Ra-226) 609.32", "Na-22 1274.54", "Na-22 sum 1785.54", "?"];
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
        absent(&peaks(&BARIUM), &calibration, source(name), n_channels).iter().map(|line| line.energy).collect()
    };
    assert_eq!(missing("Ba-133", 16384), [53.162, 79.614, 160.612, 223.237]);
    assert_eq!(missing("Co-60", 5000), [1173.228]);
}
