//! The photopeak lab from start to end on a simulated spectrum, and its weak line on the real one.

use crate::lab::{after, assert_has, block};
use crate::page::Page;
use serde_json::json;

impl Page {
    fn type_in(&self, label: &str, value: f64) {
        self.set_value(&format!("{} input[aria-label='{label}']", block("finder")), &value.to_string());
    }

    fn calibrate_and_search(&self, offset: f64, gain: f64) {
        self.type_in("Offset (keV)", offset);
        self.type_in("Gain (keV per channel)", gain);
        self.type_in("Value of Least spacing, in channels", 100.0);
        self.type_in("Value of Least height, in counts", 1900.0);
        self.shows(&block("finder"), "Every known line has one.");
    }
}

#[test]
fn slow_a_student_finds_the_areas_hands_in_and_is_marked() {
    let page = Page::lab("photopeaks", "Ada Lovelace");
    page.answer_after("slope", ("E2 / c2", "offset"), "(E1 - E2) / (c1 - c2)");
    page.shows(&block("finder"), "2 peaks. The spectrum is not calibrated.");
    page.shows(&block("eye"), "formula");
    let [low, high] = ["1", "2"].map(|peak| page.cell("finder", peak, 1).0);
    let gain = (356.01 - 81.0) / (high - low);
    page.calibrate_and_search(81.0 - gain * low, gain);
    let weak = page.cell("finder", "3", 1).0;
    page.answer_after(
        "landing",
        (&weak.to_string(), "its channel"),
        &page.cell("finder", "3", 3).0.to_string(),
    );
    page.choose_after("impostor", "chance", "threshold");

    page.answer_after("area", ("a * w * sqrt(2 * pi)", "per channel"), "sqrt(2 * pi) * a * w / d");
    page.predict("widths", "same", "show_six");
    page.press("six", "Run");
    let width = page.cell("six", "356.01 keV", 2).0;
    assert!(width > page.cell("six", "276.4 keV", 2).0);
    page.answer_after("resolution", (&width.to_string(), "standard deviation"), &(2.355 * width).to_string());

    page.predict("lean", "free", "show_weak");
    let readout = page.ran("fit");
    assert_has(&readout, &["The fit converged"]);
    let matrix = readout.split_once("Correlations").unwrap().1;
    let correlation = after(matrix, "\nw");
    assert!(correlation < -0.3);
    page.answer_after("correlation", (&(-correlation).to_string(), "lean"), &correlation.to_string());
    page.write("scatter", "The bundle is the error of the mean.");

    page.answer_after("noise", ("1450", "variance"), "38");
    page.reveal("show_normal");
    page.press("likelihoods", "Run");
    assert!((page.cell("likelihoods", "sigma", 2).0 - 38.0).abs() < 15.0);
    page.choose_after("alike", "long", "strong");

    page.predict("agree", "sd", "show_samplers");
    page.press("samplers", "Run");
    let [(nuts, sd), (nested, _)] = [1, 2].map(|column| page.cell("samplers", "a", column));
    assert!((nuts - nested).abs() < 0.2 * sd.unwrap());
    assert_has(&page.text(&block("samplers")), &["Time", "Evaluations", "Log evidence"]);
    page.choose_after("evidence", "short", "ratios");
    page.press("beliefs", "Run");
    assert!(page.cell("beliefs", "a", 2).0 < page.cell("beliefs", "a", 1).0);
    page.write("blame", "The priors were.");

    let pedestal = after(&readout, "y0") * 3.1;
    page.answer_after("pedestal", (&pedestal.to_string(), "per channel"), &(pedestal / gain).to_string());
    page.predict("shortcut", "same", "show_areas");
    let [joint, independent] = [1, 2].map(|column| page.cell("draws", "net_area", column).1.unwrap());
    assert!(independent > 1.1 * joint, "{independent} against {joint}");
    page.answer_after("propagation", ("sqrt(p^2 + q^2)", "shuffled"), "sqrt(p^2 + 2 * p * q * r + q^2)");
    page.press("all", "Run");
    let ((total, error), (truth, _)) = (page.cell("all", "Total", 2), page.cell("all", "Total", 4));
    assert!(
        (total / truth - 1.0).abs() < 0.02 && (page.cell("all", "Total", 3).0 / total - 1.0).abs() < 0.005
    );
    let share = error.unwrap() / total;
    page.answer_after("precision", (&share.to_string(), "per cent"), &(100.0 * share).to_string());
    page.write("classical", "They agree with the right weights.");

    page.predict("worst", "strong", "show_strong");
    page.press("better", "Run");
    let fall = page.cell("better", "356.01 keV", 1).0 - page.cell("better", "356.01 keV", 2).0;
    page.answer_after("rescue", (&fall.to_string(), "twice"), &(fall / 2.0).to_string());
    page.press("closer", "Step and second peak");
    page.answer_after("neighbour", ("81", "main line"), &after(&page.ran("closer"), "xb").to_string());
    page.write("report", "550,000, to 0.15% by statistics and 1% by the model.");
    assert_eq!(page.n_unanswered(), 0);
    page.assert_no_errors();

    page.reload();
    assert_eq!(page.cell("all", "Total", 2), (total, error));
    let handed = page.hand_in();
    assert_has(
        &handed.text,
        &["Every known line has one.", "Independent draws", "Deviance, step", "The window finder.e161"],
    );
    assert!(handed.n_figures >= 15, "{}", handed.n_figures);
    drop(page);

    let fresh = Page::restored(&handed);
    fresh.is_judged("precision", "right");
    let points = fresh.mark(&handed);
    for question in ["landing", "resolution", "correlation", "noise", "pedestal", "precision", "rescue"] {
        assert_eq!(points[question], Some(1.0), "{question}");
    }
    assert_eq!(points["report"], None);
}

#[test]
fn a_student_picks_one_spectrum_of_a_file_and_can_go_back() {
    let page = Page::lab("photopeaks", "Lise Meitner");
    let _folder = page.offer_file("spectrum", "notes.txt", b"Bring the source back by five.");
    page.wait_until(&format!("document.querySelector('{} [role=alert]')", block("spectrum")));

    let spectrum = |peak: usize| {
        let counts: Vec<u32> = (0..64).map(|channel| if channel == peak { 20_000 } else { 5 }).collect();
        json!({ "numberOfChannels": 64, "spectrum": counts, "energyCalibration": { "polynomialOrder": 1, "coefficients": [1, 2] } })
    };
    let results = json!({ "energySpectrum": spectrum(10), "backgroundEnergySpectrum": spectrum(40) });
    let file = json!({ "schemaVersion": "NPESv1", "resultData": results });
    let _folder = page.offer_file("spectrum", "two.json", file.to_string().as_bytes());
    page.shows(&block("spectrum"), "holds 2 spectra");
    page.click(&(block("spectrum") + " .own-file button:nth-child(2)"));
    page.shows(&block("finder"), "1 peak.");
    assert_eq!([1, 3].map(|column| page.cell("finder", "1", column).0), [40.0, 81.0]);
    page.press("spectrum", "Back to the lab's data");
    page.shows(&block("finder"), "2 peaks. The spectrum is not calibrated.");
    page.assert_no_errors();
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn slow_the_real_spectrum_gives_the_published_line() {
    let page = Page::lab("photopeaks", "Grace Hopper");
    let _folder = page.offer_file("spectrum", "Ba.TKA", crate::reference::read("data/Ba.TKA").as_bytes());
    page.shows(&block("spectrum"), "16384 rows");
    page.calibrate_and_search(-123.2522, 0.2261);
    page.answer("area", "a * w * sqrt(2 * pi) / d", "right");
    page.answer("noise", "38", "right");
    page.reveal("show_normal");
    page.press("likelihoods", "Run");
    // The table rounds the areas to tens.
    for (row, expected, tolerance) in
        [("Log evidence", [-212.153, -216.542], 0.05), ("net_area", [4698.7, 4673.3], 12.0)]
    {
        for (column, expected) in (1..).zip(expected) {
            assert!((page.cell("likelihoods", row, column).0 - expected).abs() < tolerance, "{row} {column}");
        }
    }
    page.assert_no_errors();
}
