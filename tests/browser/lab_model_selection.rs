//! The model-selection lab from start to end, and the player of films.

use crate::driver::{Ability, Preference};
use crate::lab::block;
use crate::page::Page;

impl Page {
    fn commentary(&self, widget: &str, words: &str) {
        // What is above it may grow meanwhile.
        self.wait_until(&format!(
            "(film => (film.scrollIntoView(), film.querySelector('.commentary').textContent.includes({words:?})))\
             (document.querySelector({:?}))",
            block(widget)
        ));
    }

    fn step_shown(&self, widget: &str) -> usize {
        self.value(&(block(widget) + " .transport input")).parse().unwrap()
    }
}

#[test]
fn slow_a_student_counts_the_peaks_hands_in_and_is_marked() {
    let page = Page::lab("model-selection", "Ada Lovelace");
    page.load_file("spectrum", "peaks.csv", include_bytes!("../cases/peaks-2/data.csv"));

    page.pick("lowest", &["two"]);
    page.reveal("show_fits");
    page.press("best", "Run");
    assert_eq!([2, 3].map(|column| page.cell("best", "Best χ²", column).0), [482.71, 235.58]);
    page.press("best", "One peak");
    page.choose("residuals", &["noise"], "wrong");
    page.choose("residuals", &["wave"], "right");
    let gain = 235.58 - page.cell("best", "Best χ²", 4).0;
    assert!(gain > 0.0 && !page.text(&block("best")).contains("evidence"));
    assert!(page.answer("gain", &(gain / 2.0).to_string(), "wrong").contains("half the fall"));
    page.answer("gain", &gain.to_string(), "right");
    page.press("pair", "Run");
    page.shows(&block("pair"), "Correlation");
    page.write("trade", "A steeper line must start lower.");

    page.pick("shape", &["rises"]);
    page.reveal("show_evidence");
    page.press("evidence", "Run");
    page.shows(&block("evidence"), "weak evidence for Two peaks over Three peaks");
    for (column, expected) in (1..).zip([-4396.97, -1045.95, -934.65, -936.29]) {
        assert!((page.cell("evidence", "Log evidence", column).0 - expected).abs() < 0.1);
    }
    assert!(page.answer("odds", "1.64", "wrong").contains("logarithm"));
    page.answer("odds", "5.1", "right");
    page.write("conclusion", "Two peaks, though a weak third is not excluded.");

    page.commentary("ladder", "12 walkers stand at each of 15 temperatures");
    page.press("ladder", "Step");
    page.commentary("ladder", "Log evidence so far");
    page.choose("hottest", &["posterior"], "wrong");
    page.choose("hottest", &["prior"], "right");
    page.pick("coarse", &["right"]);
    page.reveal("show_tempering");
    page.press("heat", "4");
    page.press("heat", "Run");
    page.press("heat", "Run longer");
    let (value, error) = page.cell("heat", "4 temperatures, 100 steps", 1);
    let error = error.unwrap();
    assert!((value + 934.65).abs() < 2.0 * error && error > 30.0, "{value} ± {error}");
    page.answer("coarse_error", "0.1", "wrong");
    page.answer("coarse_error", &error.to_string(), "right");
    page.commentary("nest", "100 live points are drawn from the prior");
    page.press("nest", "Step");
    page.commentary("nest", "as 0.99 of the prior does");
    page.write("methods", "A longer run leaves the bias.");

    assert!(page.answer("widening", "-log(k)", "wrong").contains("There are two"));
    page.answer("widening", "log(1 / k^2)", "right");
    page.reveal("show_widening");
    page.press("priors", "Run");
    assert!((page.cell("priors", "Log Bayes factor", 2).0 + 4.605).abs() < 0.1);
    page.shows(&block("priors"), "cannot be normalised");
    page.shows(&block("priors"), "What you have tried");
    page.choose("improper", &["cancels"], "wrong");
    page.choose("improper", &["nothing"], "right");
    page.press("fade", "Run");
    page.shows(&block("fade"), "strong evidence for Two peaks");
    page.set_knob("fade", "0");
    page.shows(&block("fade"), "evidence for One peak over Two peaks");
    page.write("threshold", "Near 15. The data cannot show it.");

    page.pick("where", &["single"]);
    page.reveal("show_labels");
    page.commentary("labels", "100 walkers stand at their starts");
    page.set_value(&(block("labels") + " .transport input"), "500");
    page.commentary("labels", "Step 500 of");
    page.answer("copies", "3", "wrong");
    page.answer("copies", "3 * 2", "right");
    page.press("sorted", "Run");
    page.shows(&block("sorted"), "rising order of");
    page.choose("ordering", &["half"], "wrong");
    page.choose("ordering", &["same"], "right");
    assert_eq!(page.n_unanswered(), 0);
    let table = page.text(&(block("evidence") + " table"));
    page.assert_no_errors();

    page.reload();
    page.commentary("labels", "Step 500 of");
    page.shows(&block("evidence"), "weak evidence for Two peaks");
    assert_eq!(page.text(&(block("evidence") + " table")), table);
    let handed = page.hand_in();
    for words in ["482.71", "weak evidence for Two peaks", "4 temperatures, 100 steps", "Step 500 of"] {
        assert!(handed.text.contains(words), "{words}");
    }
    assert!(handed.n_figures >= 13, "{}", handed.n_figures);
    drop(page);

    let fresh = Page::restored(&handed);
    fresh.is_judged("odds", "right");
    let points = fresh.mark(&handed);
    for question in ["gain", "odds", "coarse_error", "widening", "ordering"] {
        assert_eq!(points[question], Some(1.0), "{question}");
    }
    assert_eq!(points["conclusion"], None);
}

#[test]
fn a_film_plays_only_when_asked_and_in_sight() {
    let page = Page::lab("model-selection", "Grace Hopper");
    let button = block("ladder") + " .transport .primary";
    page.commentary("ladder", "Step 0 of 150");
    page.press("ladder", "Play");
    page.wait_until(&format!("document.querySelector('{} .transport input').value > 2", block("ladder")));
    page.scroll_to_top();
    page.shows(&button, "Play");
    let paused = page.step_shown("ladder");
    assert!(paused < 150);
    page.press("ladder", "Step");
    page.commentary("ladder", &format!("Step {} of", paused + 1));
    page.press("ladder", "Restart");
    page.commentary("ladder", "Step 0 of");

    if page.can(Ability::SetPreferences) {
        page.prefer(Preference::LessMotion);
        page.press("ladder", "Play");
        page.wait_until(&format!("document.querySelector('{} .transport input').value > 0", block("ladder")));
        page.press("ladder", "Pause");
        assert_eq!(page.step_shown("ladder") % 20, 0);
    }
    page.assert_no_errors();
}
