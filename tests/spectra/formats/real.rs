//! The real files of the reference folder, and the options of `credence read`.

use super::files;
use crate::reference_data;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

/// The JSON that it prints, or its message.
fn read(path: &Path, options: &[&str]) -> Result<Value, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_credence"));
    let output = command.arg("read").arg(path).arg("--json").args(options).output().unwrap();
    serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_extension_decides_a_bare_list_and_the_option_overrules_it() {
    let folder = tempfile::tempdir().unwrap();
    let kind = |name: &str, options: &[&str]| {
        std::fs::write(folder.path().join(name), &files::all()[0].1).unwrap();
        read(&folder.path().join(name), options)
            .map(|result| (result["rows"].clone(), result["spectra"][0]["live_time_s"].clone()))
    };
    let (table, spectrum) = (Ok((json!(20), Value::Null)), Ok((Value::Null, json!(290.5))));
    assert_eq!(kind("a.TKA", &[]), spectrum);
    assert_eq!(kind("a.txt", &[]), table);
    assert_eq!(kind("a.TKA", &["--as", "table"]), table);
    assert_eq!(kind("a.TKA", &["--columns", "n"]), table);
    assert_eq!(kind("a.txt", &["--as", "spectrum"]), spectrum);
    assert!(kind("a.txt", &["--as", "spectrum", "--columns", "n"]).unwrap_err().contains("do not apply"));
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn every_real_spectrum_is_read_as_expected() {
    let folder = reference_data().join("spectra");
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let is_close = |a: &Value, b: &Value| match a.as_f64().zip(b.as_f64()) {
        Some((a, b)) => (a - b).abs() <= 1e-7 * b.abs(),
        None => a == b,
    };
    for (name, file) in expected["files"].as_object().unwrap() {
        let result = read(&folder.join(name), &[]).unwrap();
        let spectra = result["spectra"].as_array().expect(name);
        assert_eq!(file["spectra_in_file"], spectra.len(), "{name}");
        for (idx, spectrum) in spectra.iter().enumerate() {
            let expected = file.get("all_spectra").map_or(file, |all| &all[idx]);
            let counts: Vec<u64> = serde_json::from_value(spectrum["counts"].clone()).unwrap();
            let highest = counts.iter().max().unwrap();
            assert_eq!(expected["channels"], counts.len(), "{name}");
            assert_eq!(expected["total_counts"], counts.iter().sum::<u64>(), "{name}");
            assert_eq!(
                expected["max_channel"],
                counts.iter().position(|count| count == highest).unwrap(),
                "{name}"
            );
            assert_eq!(expected["last_channel_counts"], counts[counts.len() - 1], "{name}");
            assert_eq!(spectrum["first_channel"], *expected.get("first_channel_number").unwrap_or(&json!(0)));
            for time in ["live_time_s", "real_time_s"] {
                assert!(is_close(&spectrum[time], &expected[time]), "{name}: {}", spectrum[time]);
            }
            let fitted = expected.get("line_fitted_to_points");
            let (terms, wanted) = (&spectrum["calibration"], fitted.unwrap_or(&expected["calibration"]));
            assert!((0..5).all(|power| is_close(&terms[power], &wanted[power])), "{name}: {terms}");
            assert_eq!(
                spectrum["calibration_usable"],
                fitted.is_some() || expected["calibration_usable"] == true
            );
        }
    }
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn real_tables_are_still_tables() {
    let tables = reference_data().join("tables").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in
        tables.filter(|path| !path.ends_with("expected.json")).chain([reference_data().join("lab9_data.txt")])
    {
        assert!(read(&path, &[]).unwrap()["rows"].is_u64(), "{}", path.display());
    }
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn one_measurement_has_the_same_channels_in_two_formats() {
    let counts = |name: &str| crate::sample(&format!("spectra/{name}")).counts;
    assert_eq!(counts("tka/labr_field.TKA"), counts("cnf/labr_field.CNF"));
    assert_eq!(counts("spe/hpge_eu152.Spe"), counts("chn/hpge_eu152_short_trailer.Chn"));
}
