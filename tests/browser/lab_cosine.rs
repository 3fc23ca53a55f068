//! The cosine lab from start to finish, and the widget `run` that it rests on.

use crate::lab::{after, assert_has, block};
use crate::page::Page;

const RUNS: [&str; 7] = ["squares", "sample", "following", "crowd", "modes", "cure", "outlier"];

fn least_squares_and_sampling(page: &Page) {
    page.load_case("quiet", "cosine-narrow");
    page.predict("hardest", "c_A", "machine");
    for (name, value) in [("w", "1.2"), ("c", "2"), ("A", "3.5"), ("phi", "5.9")] {
        page.set_value(&format!("{} input[aria-label='Value of {name}']", block("eye")), value);
    }
    let values = ["1.237 ± 0.021", "2.14 ± 0.15", "3.47 ± 0.20", "5.79 ± 0.12", "1.224", "0.280"];
    assert_has(&page.ran("squares"), &values);
    page.answer_after("error_w", ("0.00042", "variance"), "0.0205");
    page.answer_after("reduced", ("9.79", "Divide"), "1.22");
    page.choose_after("meaning_q", "model", "tail");
    page.write("why_correlated", "The data fix the phase at $t = 5$.");

    page.answer_after("penalty", ("e^2 / sqrt(2 * pi)", "in front"), "0.5 * e * e");
    page.predict("agreement", "wider", "sampling");
    assert_has(&page.ran("sample"), &["The fit converged.", "3.47 ± 0.20"]);
    page.answer_after("ratio", ("2", ""), "1");
    page.choose_after("why_agree", "noise", "linear");
    page.answer_after("wrong_penalty", ("1.253", "variance"), "1.12");
}

fn noise(page: &Page) {
    page.predict("share", "same", "noise");
    let quiet = page.readout("following");
    page.set_knob("following", "3");
    let held = after(&page.readout("following"), "68% ellipses");
    assert!(held < after(&quiet, "68% ellipses") - 5.0);
    page.answer_after("held", (&(held / 100.0).to_string(), "percentage"), &held.to_string());
    page.answer_after("scaling", ("sigma / N", "Eight times"), "sqrt(sigma^2 / N)");
    page.set_knob("following", "0.5");
    assert_eq!(page.readout("following"), quiet);

    page.set_knob("crowd", "1.5");
    let (steps, first) = (block("crowd") + " input[aria-label=Steps]", page.ran("crowd"));
    page.set_value(&steps, "3");
    page.shows(&block("crowd"), "must be a whole number from 8");
    page.set_value(&steps, "600");
    page.set_value(&(block("crowd") + " input[aria-label=Burn-in]"), "1000000");
    page.press("crowd", "Run");
    page.shows(&block("crowd"), "Burning in");
    page.press("crowd", "Stop");
    assert_eq!(page.readout("crowd"), first);
    page.press("crowd", "Run longer");
    assert_ne!(page.readout("crowd"), first);
    page.choose_after("wrapping", "stuck", "wrap");
}

fn degeneracies_and_cures(page: &Page) {
    page.predict("how_many", "one", "release");
    assert_eq!(after(&page.ran("modes"), "Modes"), 8.0);
    page.press("modes", "Mode 3");
    page.shows(&block("modes"), "Data and mode 3");
    page.answer_after("count", ("4", ""), "8");
    page.answer_after("half_turn", ("180", "radians"), "3.14");
    page.choose_after("reversal", "half", "minus");
    page.answer_after("alias", ("pi / dt - w", "whole turn"), "(2 * pi - w * dt) / dt");
    page.choose_after("hidden_symmetry", "half", "turn");

    page.predict("uneven", "one", "cures");
    for (cure, n_modes) in [("Uneven", 4.0), ("0 to 10", 2.0), ("0 to 6.9", 1.0)] {
        page.press("cure", cure);
        assert_eq!(after(&page.readout("cure"), "Modes"), n_modes, "{cure}");
    }
    page.choose_after("removed", "sign", "alias");
    page.write("convention", "The sign of A is a convention.");
}

fn outlier(page: &Page) {
    page.predict("blunder", "ignore", "spoiling");
    let offset = || after(&page.readout("outlier"), "\nc");
    let clean = offset();
    let (figure, down, shift_up) = (block("outlier") + " .figure-viewport", "\u{e015}", "\u{e008}\u{e013}");
    (0..4).for_each(|_| page.type_into(&figure, down));
    // The ring round the chosen point shows the mouse where to take hold.
    page.eval(&format!("document.querySelector({figure:?}).scrollIntoView({{ block: 'center' }})"));
    let ring = format!("document.querySelector('{figure} circle').getBoundingClientRect()");
    let (x, y): (f64, f64) = serde_json::from_value(
        page.eval(&format!("(at => [at.x + at.width / 2, at.y + at.height / 2])({ring})")),
    )
    .unwrap();
    page.drag(&[(x, y), (x, y - 80.0)]);
    page.shows(&block("outlier"), "Put the points back");
    assert!(offset() - clean > 0.2);
    page.press("outlier", "Put the points back");
    assert_eq!(offset(), clean);

    (0..4).for_each(|_| page.type_into(&figure, down));
    (0..20).for_each(|_| page.type_into(&figure, shift_up));
    let pulled = offset();
    page.press("outlier", "Student's t");
    assert!(pulled - clean > 0.2 && (offset() - clean).abs() < 0.5 * (pulled - clean), "{clean} {pulled}");
    page.answer_after("penalty_t", ("3.38", "natural"), "7.78");
    page.write("verdict", "Weak data, aliases and outliers.");
}

#[test]
fn slow_the_cosine_lab_is_played_reloaded_handed_in_restored_and_marked() {
    let page = Page::lab("cosine", "Ada Lovelace");
    least_squares_and_sampling(&page);
    noise(&page);
    degeneracies_and_cures(&page);
    outlier(&page);
    assert_eq!(page.n_unanswered(), 0);

    let handed = page.see_through(&RUNS, 26, &["why_correlated", "convention", "verdict"]);
    assert_has(
        &handed.text,
        &["Ada Lovelace", "5.79 ± 0.12", "Traces of phi", "with seed 1", "aliases and outliers"],
    );
    assert!(handed.n_figures >= 14, "{}", handed.n_figures);
}
