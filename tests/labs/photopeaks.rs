//! The photopeak lab, on a simulated spectrum and on the real one.

mod student;
mod widgets;

use crate::playing::{assert_near, numbers, run, turned};
use crate::support::{after, lab, mistakes};
use credence::data::spectrum::read_spectra;
use credence::data::{ReadOptions, Values, read_table};
use credence::lab::data::spectrum_table;
use credence::lab::{Action, Bench, Hitch, Numbers};
use credence::project::Dataset;
use serde_json::Value;
use student::{LINES, SOURCE, calibrated, searched, student, typed};

fn reference(path: &str) -> Vec<u8> {
    let folder = std::env::var("CREDENCE_REFERENCE_DIR").expect("CREDENCE_REFERENCE_DIR is set");
    std::fs::read(format!("{folder}/{path}")).unwrap()
}

fn with_real_spectrum() -> Bench {
    let table = spectrum_table(&read_spectra(&reference("data/Ba.TKA"), "Ba.TKA").unwrap()[0]);
    let file = Dataset { file_name: "Ba.TKA".into(), ..Dataset::of_table("", table) };
    searched(&typed(
        &after(&student("Ada"), [Action::Table("spectrum".into(), Some(file))]),
        -123.2522,
        0.2261,
    ))
}

#[test]
fn the_fits_wait_for_a_calibration_and_for_their_peak() {
    assert_eq!(mistakes(SOURCE), [""; 0]);
    let is_awaited = |bench: &Bench, words: &str| matches!(bench.dataset("weak"), Err(Hitch::Waiting(task)) if task.contains(words));
    let bench = student("Ada");
    assert!(is_awaited(&bench, "Calibrate"));
    assert!(is_awaited(&typed(&bench, 0.0, 0.5), "Check the calibration"));
    assert!(is_awaited(&calibrated(&bench), "160.61 keV"));
    assert_eq!(searched(&calibrated(&bench)).dataset("weak").unwrap().table().unwrap().n_rows(), 40);
}

#[test]
fn a_simulated_spectrum_gives_back_its_areas() {
    let bench = searched(&calibrated(&student("Ada")));
    let found = numbers(&bench, "better");
    let truth = bench.truth("spectrum").unwrap();
    for line in LINES {
        let area = truth[&format!("{line}_net_area")];
        assert_eq!(found[&format!("{line}.truth.net_area")], area);
        let name = format!("{line}.versus.net_area");
        match line {
            // It takes a second Gaussian to hold the neighbour, and the X-rays beside them are in no model.
            "e81" => assert_near(
                &run(&turned(&bench, &[("form", "doubled")]), "closer"),
                "both_areas.mean",
                area,
                0.03 * area,
            ),
            _ => assert_near(&found, &name, area, 3.0 * found[&format!("{name}.sd")]),
        }
    }
    let sum = |term: &dyn Fn(&str) -> f64| LINES.into_iter().map(term).sum::<f64>();
    assert_near(&found, "total.net_area", sum(&|line| found[&format!("{line}.net_area")]), 1e-6);
    assert_near(
        &found,
        "total.net_area.sd",
        sum(&|line| found[&format!("{line}.net_area.sd")].powi(2)).sqrt(),
        1e-9,
    );
    assert!(found["e356.chi_squared"] > 2.0 * found["e356.versus.chi_squared"], "{found:?}");
}

/// The lab keeps `w` positive, which raises the evidence of `photopeak` by 0.01.
#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn the_real_weak_line_gives_both_cases() {
    let bench = with_real_spectrum();
    let case = read_table(&reference("cases/photopeak/data.csv"), &ReadOptions::default()).unwrap().table;
    for (cut, given) in bench.dataset("weak").unwrap().table().unwrap().columns.iter().zip(&case.columns) {
        let (Values::Numbers(cut), Values::Numbers(given)) = (&cut.values, &given.values) else { panic!() };
        assert!(cut.len() == given.len() && cut.iter().zip(given).all(|(a, b)| (a - b).abs() < 1e-9));
    }
    let agrees = |found: &Numbers, id: &str, case: &str, slack: f64| {
        let expected: Value =
            serde_json::from_slice(&reference(&format!("cases/{case}/expected.json"))).unwrap();
        for (name, moments) in expected["summary"].as_object().unwrap() {
            let [mean, sd] = ["mean", "sd"].map(|moment| moments[moment].as_f64().unwrap());
            let name = name.trim_start_matches("abs_");
            assert_near(found, &format!("{id}.{name}.mean"), mean, slack * sd);
            assert_near(found, &format!("{id}.{name}.sd"), sd, slack * sd);
        }
    };
    let found = numbers(&bench, "likelihoods");
    agrees(&found, "poisson", "photopeak", 0.05);
    agrees(&found, "normal", "photopeak-noise", 0.05);
    assert_near(&found, "poisson.log_evidence", -212.153, 0.05);
    assert_near(&found, "normal.log_evidence", -216.542, 0.05);

    let found = numbers(&bench, "samplers");
    agrees(&found, "nuts", "photopeak", 0.15);
    agrees(&found, "nested", "photopeak", 0.15);
    assert_near(&found, "nested.log_evidence", -212.153, 0.4);
    assert!(!found.contains_key("nuts.log_evidence"));
    assert_near(&numbers(&bench, "beliefs"), "looser.a.mean", 790.0, 3.0);

    let found = numbers(&bench, "draws");
    assert_near(&found, "joint.net_area.mean", 4699.0, 8.0);
    assert_near(&found, "joint.net_area.sd", 166.0, 5.0);
    assert_near(&found, "joint.gross_area.mean", 22_969.0, 15.0);
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn the_real_spectrum_gives_the_known_areas_and_deviances() {
    let mut bench = with_real_spectrum();
    bench.lab = lab(&SOURCE.replace("column: chi_squared", "column: versus.w\ncolumn: chi_squared"));
    let found = numbers(&bench, "better");
    let known = [
        (132_000.0, 0.54, 4907.0, 2749.0),
        (4630.0, 0.53, 37.0, 32.0),
        (37_860.0, 0.56, 69.0, 39.0),
        (89_080.0, 0.58, 115.0, 58.0),
        (257_420.0, 0.59, 801.0, 124.0),
        (34_350.0, 0.60, 127.0, 56.0),
    ];
    for (line, (area, width, flat, stepped)) in LINES.into_iter().zip(known) {
        // The area at 81 keV is given to three figures.
        let tolerance = if line == "e81" { 500.0 } else { 0.2 * found[&format!("{line}.net_area.sd")] };
        assert_near(&found, &format!("{line}.net_area"), area, tolerance);
        assert_near(&found, &format!("{line}.versus.w"), width, 0.006);
        assert_near(&found, &format!("{line}.chi_squared"), flat, 0.6);
        assert_near(&found, &format!("{line}.versus.chi_squared"), stepped, 0.6);
    }
    let found = run(&turned(&bench, &[("form", "doubled")]), "closer");
    println!("{found:?}");
    assert_near(&found, "xb.mean", 79.61, 0.3);
}
