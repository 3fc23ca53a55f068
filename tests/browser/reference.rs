//! Real data through the page, against answers that were found independently.

use crate::page::{MODEL, Page};
use serde_json::Value;
use std::path::PathBuf;

pub fn read(path: &str) -> String {
    let folder = std::env::var_os("CREDENCE_REFERENCE_DIR").expect("CREDENCE_REFERENCE_DIR is set");
    std::fs::read_to_string(PathBuf::from(folder).join(path)).expect("a reference file")
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!(
        found.as_f64().is_some_and(|found| (found - expected).abs() <= tolerance),
        "{found} is not {expected}"
    );
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn the_burst_is_found_in_the_raw_file() {
    let page = Page::first_visit();
    page.drop_data("lab9_data.txt", read("data/lab9_data.txt").as_bytes());
    page.set_value("input[aria-label='Name of column 1']", "t");
    page.set_value(MODEL, &read("cases/burst/model.txt"));
    let result = page.run();
    assert_near(&result["log_evidence"], -16034.913, 0.1);
    assert_near(&result["map"]["values"]["t_start"], 607.76, 0.05);
    assert_eq!(Page::at(&page.link()).result(), result);

    page.choose_method("map");
    let result = page.run();
    assert_eq!(result["method"], "map");
    assert_near(&result["map"]["log_likelihood"], -16020.08, 0.1);
    page.assert_no_errors();
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn the_photopeak_and_the_cosine_match_their_references() {
    let page = Page::first_visit();
    for case in ["photopeak", "cosine-narrow"] {
        let file = |name: &str| read(&format!("cases/{case}/{name}"));
        page.drop_data(&format!("{case}.csv"), file("data.csv").as_bytes());
        page.set_value(MODEL, &file("model.txt"));
        let result = page.run();
        let expected: Value = serde_json::from_str(&file("expected.json")).expect("the reference is JSON");
        let number = |value: &Value| value.as_f64().expect("a number");
        assert_near(&result["log_evidence"], number(&expected["log_evidence"]), 0.1);
        for (name, moments) in expected["summary"].as_object().expect("a summary") {
            let sd = number(&moments["sd"]);
            assert_near(&result["summary"][name]["mean"], number(&moments["mean"]), 0.1 * sd);
            assert_near(&result["summary"][name]["sd"], sd, 0.1 * sd);
        }
    }
    page.assert_no_errors();
}
