//! From a lab's raw file to a result, with no model typed.

use crate::page::{MODEL, Page};
use crate::reference::{assert_near, read};
use serde_json::Value;

/// The workbench with its example, once this file has been dropped on it.
fn with_table(name: &str) -> Page {
    let page = Page::first_visit();
    page.drop_data(name, read(&format!("data/tables/{name}")).as_bytes());
    page
}

fn choose(page: &Page, field: &str, value: &str) {
    page.click(&format!("#template-{field} option[value='{value}']"));
}

fn fill(page: &Page, label: &str, text: &str) {
    page.set_value(&format!("input[aria-label='{label}']"), text);
}

fn fit(page: &Page, button: &str) -> Value {
    page.click_button(button);
    let result = page.result();
    assert_eq!(result["status"], "ok", "{result:#}");
    result
}

#[test]
fn a_typed_model_is_kept_and_a_written_one_replaced() {
    let page = Page::first_visit();
    page.drop_data(
        "spring.csv",
        b"Load (N);Length (cm);Error\n1;12,1;0,2\n2;13,9;0,2\n3;16,1;0,2\n4;17,9;0,2\n",
    );
    let slope = &fit(&page, "Fit this shape")["summary"]["slope"];
    assert_near(&slope["mean"], 1.96, 0.01);
    assert_near(&slope["sd"], 0.2 / 5f64.sqrt(), 0.005);
    let models = || {
        page.eval(
            "[...document.querySelectorAll('[aria-label=Models] button')].map(tab => tab.textContent).join()",
        )
    };
    assert_eq!(models(), "Straight line");

    choose(&page, "shape", "polynomial");
    fit(&page, "Fit this shape");
    assert_eq!(models(), "Polynomial (2)");
    page.set_value(MODEL, &(page.value(MODEL) + "mine = 2 * c1\n"));
    choose(&page, "shape", "constant");
    fit(&page, "Fit this shape");
    assert_eq!(models(), "Polynomial (2),Constant");
    page.assert_no_errors();
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn a_muon_lifetime_within_a_window() {
    let page = with_table("muon_decay_events.dat");
    fill(&page, "Window from", "200");
    fill(&page, "Window to", "18000");
    let summary = &fit(&page, "Fit this shape")["summary"];
    // Capture of negative muons in the scintillator shortens the free 2,197 ns to about 2,100.
    assert_near(&summary["tau"]["mean"], 2110.0, 60.0);
    let times = read("data/tables/muon_decay_events.dat");
    let times = times.lines().filter_map(|line| line.split(',').next()?.parse::<f64>().ok());
    let n_events = times.filter(|time| (200.0..=18_000.0).contains(time)).count();
    let total: f64 =
        ["n_decays", "n_background"].iter().filter_map(|name| summary[name]["mean"].as_f64()).sum();
    assert_near(&total.into(), n_events as f64, 10.0);
    page.shows("#data", &format!("leaves {n_events}"));
    page.assert_no_errors();
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn slow_a_resonance_with_errors_in_x() {
    let page = with_table("bandpass_hash_comments.txt");
    page.holds("#raw-y", "multimeter_V");
    choose(&page, "shape", "resonance-power");
    let summary = &fit(&page, "Fit this shape")["summary"];
    assert!(page.value(MODEL).contains("effective variance"));
    // The file says that the filter was set to 1000 Hz, and that 1.394 V went in.
    assert_near(&summary["f0"]["mean"], 1000.0, 10.0);
    assert_near(&summary["height"]["mean"], 1.394, 0.006);
    page.assert_no_errors();
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn slow_a_planet_from_three_instruments() {
    let page = with_table("rv_hd164922.txt");
    choose(&page, "shape", "sinusoid");
    choose(&page, "offset-for-each", "tel");
    choose(&page, "noise", "Error bars and unknown scatter");
    fill(&page, "Periods from", "10");
    fill(&page, "Periods to", "5000");
    let planet = fit(&page, "Fit this shape");
    assert!(page.value(MODEL).contains("loguniform(10, 5000)") && planet["summary"]["offset[k]"].is_object());
    assert_near(&planet["summary"]["period"]["mean"], 1200.0, 15.0);

    choose(&page, "shape", "constant");
    let nothing = fit(&page, "Add as a rival model");
    assert!(planet["log_evidence"].as_f64() > nothing["log_evidence"].as_f64().map(|value| value + 100.0));
    page.assert_no_errors();
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn slow_a_pendulum_with_correlated_residuals() {
    let page = with_table("pasco_capstone_pendulum.csv");
    page.click_button("Limit rows");
    fill(&page, "From", "5");
    fill(&page, "To", "25");
    choose(&page, "shape", "damped");
    let plain = fit(&page, "Fit this shape");
    page.shows("#summary", "correlated from row to row");

    page.click_button("Refit with fewer independent rows");
    page.shows("#comparison", "another amount of data");
    let remedied = page.result();
    assert_eq!(remedied["status"], "ok");
    for name in ["level", "amplitude", "tau", "period"] {
        let [before, after] =
            [&plain, &remedied].map(|result| result["summary"][name]["sd"].as_f64().expect(name));
        assert!(after > 2.0 * before, "the sd of {name} went from {before} to {after}");
    }

    let svg = String::from_utf8(page.download("Download Data and fit as SVG")).expect("an SVG is text");
    assert!(svg.contains("<svg") && svg.contains("Angle (rad)"));
    let corner = String::from_utf8(page.download("Download Posterior as SVG")).expect("an SVG is text");
    assert!(corner.contains("period (s)"));
    assert_eq!(Page::at(&page.link()).result(), remedied);
    page.assert_no_errors();
}
