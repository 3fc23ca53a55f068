//! `credence peaks`.

use super::study;
use credence::project::spectrum::{Calibrating, analyse};
use credence::spectrum::simulation::{Emitted, Simulation};
use serde_json::Value;
use std::process::Command;

#[test]
fn the_command_gives_the_table_of_the_page() {
    let lines = [300.0, 600.0].map(|energy| Emitted { energy, area: 3000.0 }).to_vec();
    let mut spectrum = Simulation { lines, offset: -20.0, ..Simulation::barium() }.spectrum(1);
    spectrum.calibration = None;
    let (folder, counts) =
        (tempfile::tempdir().unwrap(), spectrum.counts[2..].iter().map(|count| format!("{count}\n")));
    let path = folder.path().join("two.tka");
    std::fs::write(&path, "1800\n1800\n".to_owned() + &counts.collect::<String>()).unwrap();
    let run = |options: &str| {
        let output = Command::new(env!("CARGO_BIN_EXE_credence"))
            .arg("peaks")
            .arg(&path)
            .args(options.split(' '))
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    };
    let json = |options: &str| serde_json::from_str::<Value>(&run(options).unwrap()).unwrap();

    let mut study = study(spectrum);
    study.calibration = Calibrating::Typed(vec![-20.0, 0.2261]);
    let peaks = analyse(&study, 1).table.to_json()["peaks"].take();
    assert!((peaks[1]["energy"]["mean"].as_f64().unwrap() - 600.0).abs() < 0.1);
    assert_eq!(json("--calibration -20,0.2261 --json")["peaks"], peaks);
    assert_eq!(json("--json --workers 3 --calibration=-20,0.2261,0")["peaks"], peaks);
    assert_eq!(json("--json")["unit"], "channels");
    assert!(run("--calibration=-20,0.2261 --limit 450").unwrap().contains("95% upper limit"));

    for (options, complaint) in [
        ("--calibration=5,-1", "must rise"),
        ("--calibration=5", "coefficients"),
        ("--source Xx-1", "Ba-133"),
        ("--spectrum 2", "from 1 to 1"),
        ("--limit 450", "needs a calibration"),
    ] {
        assert!(run(options).unwrap_err().contains(complaint), "{options}");
    }
}
