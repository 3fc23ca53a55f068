//! The parton lab from start to finish, with the graphs, marginals and priors that it shows.

use crate::accessibility::audit;
use crate::lab::{after, assert_has, block};
use crate::page::{Page, home};

const RUNS: [&str; 7] =
    ["dirichlet", "allowed", "chains", "gluon_fit", "gluon_marginals", "parton_fit", "learning"];
const WRITTEN: [&str; 2] = ["why_built_in", "next_experiment"];
const SUM_RULE: &str = "1.000000000 to 1.000000000";

impl Page {
    fn slide(&self, plot: &str, parameter: &str, value: &str) {
        self.set_value(&format!("{} input[aria-label='Value of {parameter}']", block(plot)), value);
    }

    /// Waits for a plot's read-out to give this for a quantity.
    fn reads(&self, plot: &str, quantity: &str, value: &str) {
        let lines = block(plot) + " .readout > div";
        let line = format!("{quantity}{value}");
        self.wait_until(&format!(
            "[...document.querySelectorAll({lines:?})].some(line => line.textContent === {line:?})"
        ));
    }

    /// A quantity's mean and sd.
    fn estimate(&self, widget: &str, name: &str) -> (f64, f64) {
        let (mean, sd) = self.cell(widget, name, 1);
        (mean, sd.expect("an sd"))
    }

    /// Waits until a widget has this many figures, and gives their titles.
    fn captions(&self, widget: &str, n_figures: usize) -> String {
        let found = format!("[...document.querySelectorAll('{} figcaption > :first-child')]", block(widget));
        self.wait_until(&format!("{found}.length === {n_figures}"));
        self.eval(&format!("{found}.map(title => title.textContent).join('; ')")).to_string()
    }
}

fn sliders_and_priors(page: &Page) {
    page.answer_after("tail", ("A * c^(lambda + 1)", "width times"), "A / (1 + lambda) * c * c^lambda");
    page.answer("amplitude", "1 / beta_function(lambda + 1, K + 1)", "wrong");
    page.predict("squeeze", "lower", "sliders");
    page.reads("shapes", "momentum", "2.0000");
    page.answer("amplitude", "share / beta_function(1 + lambda, 1 + K)", "right");
    page.slide("shapes", "lambda_g2", "-0.9");
    page.reads("shapes", "A_2", "0.062390");
    page.reads("shapes", "momentum", "1.0000");
    page.press("shapes", "Frozen");
    page.reads("shapes", "momentum", "2.7526");
    page.answer_after("broken", ("1", "Frozen"), "2.7526");
    page.write("why_built_in", "A surface has no volume.");

    page.predict("one_share", "flat", "triangle");
    page.shows(&block("dirichlet"), "theta[1] = 0.3");
    // Rounding moves the mean by up to 0.005, and its Monte Carlo error is 0.003.
    let share = after(&page.text(&block("dirichlet")), "theta[1] =");
    assert!((share - 1.0 / 3.0).abs() < 0.005 + 4.0 * 0.003, "{share}");
    page.set_knob("dirichlet", "8");
    page.shows(&block("dirichlet"), "theta[1] = 0.80 ± 0.12");
    page.answer_after("mean_share", ("a1 / (a2 + a3)", "add up"), "1 / (1 + (a2 + a3) / a1)");
    page.choose_after("sparse", "small", "few");
    assert_has(&page.readout("allowed"), &[SUM_RULE]);
    page.choose_after("hidden_area", "rounding", "small");
}

fn gluons(page: &Page) {
    page.predict("sum_of_counts", "exact", "counting");
    page.load_case("gluon_counts", "gluon");
    page.reads("bins", "expected_counts", "803.16");
    page.answer_after("first_bin", ("3.33", "upper edge"), "2.05");
    page.answer_after("apart", ("0.21", "variances"), "0.46");
    assert_has(&page.ran("chains"), &["Do not trust this result."]);
    for (setting, value) in [("Cycles", "30"), ("Steps", "10000")] {
        page.set_value(&format!("{} input[aria-label={setting}]", block("chains")), value);
    }
    let tuned = page.ran("chains");
    assert!(tuned.contains("The fit converged.") && after(&tuned, "Tuning cycles") >= 3.0, "{tuned}");
    assert_has(&page.captions("chains", 3), &["Tuning", "Traces of K_g"]);
    let (sd, ess) = (page.estimate("chains", "K_g").1, page.cell("chains", "K_g", 2).0);
    page.answer_after("precision", (&sd.to_string(), "width"), &(sd / ess.sqrt()).to_string());
    page.choose_after("eager", "good", "small");

    page.predict("best_known", "total", "curves");
    assert_has(&page.ran("gluon_fit"), &[SUM_RULE, "The fit converged."]);
    page.choose_after("sum_tighter", "rule", "anti");
    let (mean, sd) = page.estimate("gluon_fit", "K_g");
    assert!((mean - 3.08).abs() < 0.04 && (sd - 0.374).abs() < 0.03, "{mean} ± {sd}");
    page.ran("gluon_marginals");
    assert_has(&page.captions("gluon_marginals", 6), &[&format!("K_g = {mean:.2} ± {sd:.2}")]);
    page.answer_after("pull", ("1", ""), &((mean - 3.0) / sd).to_string());
    page.choose_after("lucky", "yes", "prior");
}

fn nine_components(page: &Page) {
    page.answer_after("valence", ("lambda / (lambda + K + 1)", "one quark"), "n / (1 + (K + 1) / lambda)");
    page.answer_after("leftover", ("0.312", "take"), "0.6877");
    page.reveal("proton");
    page.load_case("parton_counts", "partons");
    page.slide("nine", "K_u", "2.3");
    page.reads("nine", "up", "0.35000");
    page.reads("nine", "momentum", "1.0000");
    page.predict("recovered", "finds", "fitting");
    assert_has(&page.ran("parton_fit"), &[SUM_RULE, "The fit converged."]);
    assert!((page.estimate("parton_fit", "sea").0 - 0.42).abs() < 0.03);
    assert_has(&page.captions("parton_fit", 11), &["Up valence", "Soft gluons", "Bottom sea"]);
    page.choose_after("converged", "short", "nothing");

    page.predict("informed", "most", "comparing");
    page.ran("learning");
    let (_, sd) = page.estimate("learning", "K_u");
    page.captions("learning", 15);
    page.answer_after("narrowing", (&(0.94 / sd).to_string(), "other way"), &(sd / 0.94).to_string());
    page.choose("echoes", &["K_d", "total"], "wrong");
    page.choose("echoes", &["K_d", "K_q"], "right");
    page.write("next_experiment", "Tag the charmed hadrons.");
}

#[test]
fn slow_the_parton_lab_is_played_reloaded_handed_in_restored_and_marked() {
    let page = Page::at(&format!("{}#/labs/partons", home()));
    page.sign_in("Emmy Noether");
    sliders_and_priors(&page);
    gluons(&page);
    nine_components(&page);
    assert_eq!(page.n_unanswered(), 0);
    audit(&page, "the parton lab");

    let handed = page.see_through(&RUNS, 26, &WRITTEN);
    assert_has(
        &handed.text,
        &["Emmy Noether", SUM_RULE, "Momentum densities", "Charm sea", "Tuning", "charmed hadrons"],
    );
    assert_eq!(handed.n_figures, 47);
}
