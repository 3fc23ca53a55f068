//! Each format's reader, on files written here and on real ones.

mod damage;
mod files;
mod n42;
mod real;
mod tables;

use credence::data::spectrum::{Spectrum, Times, is_spectrum, read_spectra};
use credence::spectrum::calibration::Calibration;
use files::{COUNTS, joined};

fn all(file: impl AsRef<[u8]>) -> Vec<Spectrum> {
    read_spectra(file.as_ref(), "file").unwrap()
}

fn one(file: impl AsRef<[u8]>) -> Spectrum {
    let [spectrum] = all(file).try_into().unwrap();
    spectrum
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    read_spectra(file.as_ref(), "file").unwrap_err().to_string()
}

fn terms(spectrum: &Spectrum) -> &[f64] {
    spectrum.calibration.as_ref().map_or(&[], |scale| &scale.coefficients)
}

#[track_caller]
fn assert_energy(spectrum: &Spectrum, channel: f64, expected: f64, tolerance: f64) {
    let energy = Calibration::stored(spectrum).expect("a calibration").energy(channel);
    assert!((energy - expected).abs() <= tolerance, "{energy} at channel {channel}, not {expected}");
}

fn times(live: f64, real: f64) -> Times {
    Times { live: Some(live), real: Some(real) }
}

#[test]
fn every_format_is_read_by_its_content_whatever_its_name() {
    for (format, file) in files::all() {
        for name in ["a.csv", "a.TKA", "a.spe", "a"] {
            let spectrum = read_spectra(&file, name).expect(format).remove(0);
            assert_eq!(spectrum.counts[..COUNTS.len()], COUNTS, "{format} as {name}");
            assert_eq!(spectrum.times.real, Some(300.0), "{format}");
            assert!([None, Some(290.5)].contains(&spectrum.times.live), "{format}");
            assert_eq!(is_spectrum(&file, name), (format, name) != ("tka", "a.csv"), "{format} as {name}");
            if format != "tka" {
                assert_energy(&spectrum, 10.0, 24.0, 1e-9);
                assert_eq!(spectrum.warnings, [""; 0], "{format}");
            }
        }
    }
}

#[test]
fn text_formats_read_alike_in_any_encoding_and_line_ending() {
    for (format, file) in files::all().into_iter().filter(|(format, _)| !["chn", "cnf"].contains(format)) {
        let text = String::from_utf8(file).unwrap();
        let marked = format!("\u{FEFF}{text}");
        let variants = [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\n\n{text}\n\u{1A}").into_bytes(),
        ];
        for (idx, variant) in variants.iter().enumerate() {
            assert_eq!(all(variant), all(&text), "{format}, variant {idx}");
        }
    }
}

#[test]
fn a_bare_list_has_times_only_if_its_name_or_its_numbers_say_so() {
    let list = |top: &str| format!("{top}\n{}", joined(&COUNTS[2..], "\n"));
    let read = |top, name| read_spectra(list(top).as_bytes(), name).unwrap().remove(0);
    assert_eq!(read("290,5\n300", "a.tka").times, times(290.5, 300.0));
    assert_eq!(read("0\n0", "a.tka").times, times(0.0, 0.0));
    assert_eq!(read("290\n300", "a.txt").counts, COUNTS);
    assert!(read("290\n300", "a.txt").warnings[0].contains("taken as the live and real time"));
    for (top, first) in [("3\n4", 3), ("Counts\n290\n300", 290), ("300\n290", 300)] {
        assert_eq!((read(top, "a.txt").counts[0], read(top, "a.txt").times), (first, Times::default()));
    }
    assert!(!is_spectrum(list("3\n4").as_bytes(), "a") && is_spectrum(list("3\n4").as_bytes(), "a.MCA"));
    assert!(!is_spectrum("1.5,2.25\n".repeat(30).as_bytes(), "a.spe"));
}

#[test]
fn spe_takes_its_fullest_calibration_and_its_own_channel_numbers() {
    let file = files::spe();
    let edited = |from: &str, to: &str| one(file.replacen(from, to, 1));
    assert_eq!(terms(&one(&file)), [-2.0, 2.5, 0.01]);
    assert_eq!(terms(&edited("-2.0E+000 2.5E+000 1.0E-002", "0 0 0")), [-1.5, 2.6]);
    assert_eq!(terms(&edited("-2.0E+000 2.5E+000 1.0E-002", "0 1 0")), [-1.5, 2.6]);
    assert_energy(&edited("keV", "MeV"), 10.0, 24e3, 1e-9);
    assert_eq!(edited("290.5", "290,5").times, times(290.5, 300.0));
    assert_eq!(edited("0 19\n0\n0\n7\n0", "0 16").counts, COUNTS[4..]);
    let from_five = edited("0 19", "5 24");
    assert_eq!((from_five.first_channel, terms(&from_five)), (5, &[-2.0, 2.5, 0.01][..]));
    assert_energy(&from_five, 5.0, 24.0, 1e-9);
    let points = format!("$DATA:\n0 19\n{}\n$ENER_DATA:\n2\n4 10\n14 40\n", joined(&COUNTS, " "));
    assert_energy(&one(points), 9.0, 25.0, 1e-9);
    assert!(refusal(file.replace("0 19", "0 1023")).contains("after 20 of 1024 channels"));
    assert_eq!(refusal(file.replace("\n911\n", "\n9l1\n")), "Line 18: “9l1” is not a count.");
}

#[test]
fn chn_needs_no_more_of_its_trailer_than_it_has() {
    let (file, trailer) = (files::chn(), 32 + 4 * COUNTS.len());
    assert_eq!(one(&file).name, "Rock");
    assert_eq!(terms(&one(&file[..trailer + 16])), [-2.0, 2.5, 0.01]);
    assert_eq!((one(&file[..trailer]).calibration, one(&file[..trailer]).times), (None, times(290.5, 300.0)));
    assert_eq!(terms(&one(files::put(file.clone(), trailer, (-101_i16).to_le_bytes()))), [-2.0, 2.5]);
    assert_energy(&one(files::put(file.clone(), 28, 4_u16.to_le_bytes())), 6.0, 24.0, 1e-9);
    assert!(refusal(&file[..trailer - 1]).contains("cut short"));
}

#[test]
fn cnf_drops_repeated_times_and_finds_a_calibration_that_has_moved() {
    let with_first = |a: u32, b: u32| {
        let file =
            files::put(files::cnf(0x30), files::CNF_COUNTS, [a.to_le_bytes(), b.to_le_bytes()].concat());
        one(file).counts[..2].to_vec()
    };
    assert_eq!((with_first(290, 300), with_first(280, 310)), (vec![0, 0], vec![280, 310]));
    assert_eq!(terms(&one(files::cnf(0))), [-2.0, 2.5, 0.01, 0.0]);
}

#[test]
fn mca_fits_its_points_and_ignores_its_gain() {
    let file = files::mca();
    let latin_1 = [file.as_bytes(), b"Board Temp: 25\xB0C\n"].concat();
    assert_eq!(one(latin_1).counts, COUNTS);
    assert_energy(&one(file.replace("LABEL - Channel", "LABEL - eV")), 10.0, 0.024, 1e-12);
    assert_energy(&one(file.replace("5 12\n", "")), 30.0, 72.0, 1e-9);
    assert_eq!(one(file.replace("5 12\n15 36\n", "")).calibration, None);
    assert!(refusal(&file[..file.find("911").unwrap()]).contains("cut short"));
}

#[test]
fn backgrounds_are_kept_apart_and_marked() {
    let second_version = format!(r#"{{"data": [{0}, {0}], "schemaVersion": "NPESv2"}}"#, files::npes());
    let names = |file: String| {
        let name = |spectrum: Spectrum| format!("{}:{}", spectrum.name, spectrum.is_background);
        all(file).into_iter().map(name).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(names(files::radiacode()), "Rock & <roll>:false, Background:true");
    assert_eq!(
        names(second_version),
        "Rock (1):false, Background (1):true, Rock (2):false, Background (2):true"
    );
}

#[test]
fn placeholders_and_falling_energies_are_no_calibration() {
    for (stored, n_warnings) in [("0, 0, 0", 0), ("0, 1", 0), ("9, -1", 1), ("0, 2, -0.1", 1), ("5", 1)] {
        let spectrum = all(files::npes().replace("-2, 2.5, 0.01", stored)).remove(0);
        assert_eq!((Calibration::stored(&spectrum), spectrum.warnings.len()), (None, n_warnings), "{stored}");
    }
}

#[test]
fn missing_and_impossible_times_are_flagged() {
    let cases = [
        (Some(90.0), Some(100.0), Some(90.0), ""),
        (Some(100.02), Some(100.0), Some(100.02), ""),
        (Some(90.0), None, Some(90.0), ""),
        (Some(90.0), Some(0.0), Some(90.0), "real time is impossible"),
        (Some(100.0), Some(90.0), None, "longer than the real time"),
        (None, Some(100.0), Some(100.0), "no live time"),
        (Some(0.0), Some(100.0), Some(100.0), "live time is impossible"),
        (None, Some(1.0), None, "exactly 1 s"),
        (Some(-5.0), Some(1e12), None, "impossible"),
        (None, None, None, "no live time"),
    ];
    for (live, real, for_rates, doubt) in cases {
        let times = Times { live, real };
        assert_eq!((times.for_rates(), times.doubt().is_none()), (for_rates, doubt.is_empty()), "{times:?}");
        assert!(times.doubt().unwrap_or("").contains(doubt), "{times:?}");
    }
}
