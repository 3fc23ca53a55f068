//! The alpha burst lab from start to end, with its drags.

use crate::accessibility::audit;
use crate::driver::Ability;
use crate::lab::block;
use crate::page::{Page, home};
use crate::reference::read;
use fantoccini::key::Key;

const FORMULAS: [(&str, &str); 5] = [
    ("total", "1440 * r_bg + r_bg * s * t_duration"),
    ("outside", "1 / (1440 + s * t_duration)"),
    ("inside", "(r_bg + r_bg * s) / lambda"),
    ("log_densities", "N * log(p_out) + n_in * log(1 + s)"),
    ("log_likelihood", "N * log(lambda) - lambda - lgamma(N + 1) + log_times"),
];

/// The number in a column of the row, or in the read-out, that has this name.
fn figure(page: &Page, widget: &str, name: &str, column: usize) -> f64 {
    let heads = block(widget) + " :is(tbody th, dt)";
    let text = format!(
        "[...document.querySelectorAll({heads:?})].find(head => head.textContent === {name:?})
            .parentNode.children[{column}].textContent.replace('−', '-')"
    );
    page.wait_until(&format!("isFinite(parseFloat({text}))"));
    page.eval(&format!("parseFloat({text})")).as_f64().unwrap()
}

fn field(widget: &str, parameter: &str) -> String {
    format!("{} [aria-label='Value of {parameter}']", block(widget))
}

fn slider(page: &Page, parameter: &str) -> f64 {
    page.eval("new Promise(requestAnimationFrame)");
    page.value(&field("hunt", parameter)).parse().unwrap()
}

/// Scrolls to one of the hunt's figures, and gives the place of its middle.
fn middle(page: &Page, figure: usize) -> (f64, f64) {
    let canvas = format!("document.querySelectorAll('{} canvas')[{figure}]", block("hunt"));
    page.wait_until(&format!("{canvas}.width > 300"));
    page.eval(&format!("{canvas}.scrollIntoView({{ block: 'center' }})"));
    let place =
        format!("(at => [at.x + at.width / 2, at.y + at.height / 2])({canvas}.getBoundingClientRect())");
    serde_json::from_value(page.eval(&place)).unwrap()
}

fn settle(page: &Page, widget: &str, button: &str) {
    page.press(widget, button);
    page.wait_until("document.documentElement.dataset.fits === 'idle'");
}

fn log_factor(page: &Page, widget: &str) -> f64 {
    figure(page, widget, "Log evidence", 1) - figure(page, widget, "Log evidence", 2)
}

/// Brings the window to the burst by mouse, and then moves it by finger and by keyboard.
fn hunt(page: &Page, start: f64) {
    let (x, y) = middle(page, 0);
    let [left, right] = [x - 200.0, x].map(|x| {
        page.drag(&[(x, y)]);
        slider(page, "t_start")
    });
    let goal = (x + 200.0 * (start - right) / (right - left), y);
    page.mouse_down((x, y));
    page.mouse_to(goal);
    assert!((slider(page, "t_start") - start).abs() < 2.0, "it follows before the button is let go");
    assert!(figure(page, "hunt", "Lift over “No burst”", 1) > 5.0);
    page.mouse_up();

    if page.can(Ability::Touch) {
        let ((x, y), before) = (middle(page, 1), slider(page, "t_start"));
        let scrolled = page.eval("scrollY");
        page.swipe(&[(x + 20.0, y), (x + 30.0, y - 40.0), (x + 60.0, y - 90.0)]);
        assert!(slider(page, "t_start") > before + 2.0 && slider(page, "t_duration") == 5.0);
        assert_eq!(page.eval("scrollY"), scrolled);
    }
    let keys = String::from_iter([Key::Shift, Key::Up].map(char::from));
    page.type_into(&(block("hunt") + " .plot-figures > .figure .figure-viewport"), &keys);
    assert!(slider(page, "t_duration") > 5.0);
}

/// Each button fills a table of its own, in which only the global searches agree.
fn repeat_searches(page: &Page, start: f64) {
    let starts = |variant: &str, n_runs: usize| -> Vec<f64> {
        let rows = format!("{} [role=group][aria-label='{variant}'] tbody tr", block("searches"));
        let rows = format!("[...document.querySelectorAll({rows:?})].slice(0, -1)");
        page.wait_until(&format!("{rows}.length === {n_runs}"));
        let cells = page
            .eval(&format!("{rows}.map(row => parseFloat(row.children[2].textContent.replace('−', '-')))"));
        serde_json::from_value(cells).unwrap()
    };
    let is_found = |found: &f64| (found - start).abs() < 3.0;
    page.press("searches", "Run 6 times");
    let short = starts("Short annealing", 6);
    assert!(!short.iter().all(is_found), "{short:?}");
    page.press("searches", "Clear");
    starts("Short annealing", 0);
    page.press("searches", "Run 6 times");
    assert_eq!(starts("Short annealing", 6), short);
    page.press("searches", "Run 6 times");
    assert!(starts("Global search", 6).iter().all(is_found));
}

#[test]
fn a_student_finds_the_burst_hands_in_and_is_marked() {
    let page = Page::at(&(home() + "#/labs/alpha-burst"));
    page.sign_in("Lise Meitner");
    page.pick("empty_window", &["same"]);
    page.reveal("see_day");
    page.shows(&block("hunt"), "your formula from question 1");
    assert!(page.answer("total", "1440 * r_bg", "wrong").contains("background alone"));
    assert!(page.answer("inside", "r_bg * s / lambda", "wrong").contains("background goes on"));
    page.take_worked("outside");
    for (question, formula) in FORMULAS.into_iter().filter(|found| found.0 != "outside") {
        page.answer(question, formula, "right");
    }
    page.choose("no_burst", &["s_zero"], "wrong");
    page.choose("no_burst", &["s_zero", "duration_zero"], "right");
    let whole = figure(&page, "hunt", "Log likelihood", 1);
    assert!(page.answer("log_likelihood", "log_times", "wrong").contains("Poisson term"));
    assert!(figure(&page, "hunt", "Log likelihood", 1) > whole + 4.0, "the plot runs the wrong formula");
    page.answer("log_likelihood", FORMULAS[4].1, "right");

    let start = figure(&page, "starts", "at t_start =", 1);
    hunt(&page, start);
    let n_events: String =
        page.text(&block("day")).split(" rows").next().unwrap().matches(char::is_numeric).collect();
    let rate = format!("{:.3}", n_events.parse::<f64>().unwrap() / 1440.0);
    page.answer("background", "3", "wrong");
    page.answer("background", &rate, "right");
    page.set_value(&field("starts", "r_bg"), &rate);
    page.wait_until(&format!("document.querySelector({:?}).value == {rate}", field("hunt", "r_bg")));
    let lift = figure(&page, "starts", "Highest lift", 1);
    assert!(page.answer("lift", &lift.to_string(), "wrong").contains("base 10"));
    page.answer("lift", &(lift / 10f64.ln()).to_string(), "right");
    page.pick("quiet_scan", &["never"]);
    page.reveal("see_quiet");
    assert!(figure(&page, "chance", "Highest lift", 1) < lift - 5.0);

    page.pick("searches_agree", &["rate"]);
    page.reveal("see_searches");
    repeat_searches(&page, start);
    settle(&page, "best", "Run");
    let best = figure(&page, "best", "t_start", 1);
    assert!((best - start).abs() < 3.0 && (figure(&page, "at_map", "t_start", 1) - best).abs() < 0.01);
    page.answer("map_start", &best.to_string(), "right");
    page.choose("map_is_ml", &["mean"], "wrong");
    page.choose("map_is_ml", &["same"], "right");

    page.pick("walkers_find", &["all"]);
    page.reveal("see_walkers");
    settle(&page, "scattered", "Run");
    page.shows(&block("scattered"), "walkers are stuck");
    page.choose("stuck_where", &["cluster"], "right");
    settle(&page, "informed_run", "Run");
    assert!((figure(&page, "informed_run", "t_start", 1) - best).abs() < 3.0);

    page.pick("factor_size", &["equal"]);
    page.reveal("see_evidence");
    for widget in ["decide", "control", "limit"] {
        settle(&page, widget, "Run");
    }
    let factor = log_factor(&page, "decide");
    assert!(factor > 5.0 && log_factor(&page, "control") < 5.0 && -log_factor(&page, "limit") > 5.0);
    assert!(page.answer("bayes_factor", &(-factor).to_string(), "wrong").contains("sign"));
    page.answer("bayes_factor", &factor.to_string(), "right");
    page.answer("narrower", "4.6", "right");
    page.choose("quiet_verdict", &["split"], "right");
    for question in ["look_elsewhere", "why_disagree", "burn_in", "priors", "conclusion"] {
        page.write(question, "Chance clusters, since $\\ln B$ pays for the search.");
    }
    assert_eq!(page.n_unanswered(), 0);
    audit(&page, "the alpha burst lab");

    let window = ["t_start", "t_duration"].map(|name| slider(&page, name));
    page.reload();
    assert_eq!(log_factor(&page, "decide"), factor);
    let handed = page.hand_in();
    assert!(handed.n_figures >= 12 && handed.text.contains("Lise Meitner"), "{}", handed.n_figures);
    page.assert_no_errors();

    let fresh = Page::restored(&handed);
    fresh.wait_until(&format!("document.querySelector({:?})", field("hunt", "t_start")));
    assert_eq!(["t_start", "t_duration"].map(|name| slider(&fresh, name)), window);
    assert_eq!(fresh.n_unanswered(), 0);
    let points = fresh.mark(&handed);
    let with =
        |wanted| points.iter().filter(|found| *found.1 == wanted).map(|found| &**found.0).collect::<Vec<_>>();
    assert_eq!(with(Some(0.0)), ["outside"]);
    assert_eq!(with(None), ["burn_in", "conclusion", "look_elsewhere", "priors", "why_disagree"]);
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn slow_the_real_day_shows_the_known_values() {
    let page = Page::lab("alpha-burst", "Lise Meitner");
    page.load_file("day", "lab9_data.txt", read("data/lab9_data.txt").as_bytes());
    for (question, formula) in FORMULAS {
        page.answer(question, formula, "right");
    }
    for (question, option, reveal) in
        [("searches_agree", "rate", "see_searches"), ("factor_size", "smaller", "see_evidence")]
    {
        page.pick(question, &[option]);
        page.reveal(reveal);
    }
    settle(&page, "best", "Run");
    for (name, value, tolerance) in
        [("r_bg", 1.5139, 1e-4), ("s", 4.372, 2e-3), ("t_start", 607.759, 1e-3), ("t_duration", 3.935, 1e-3)]
    {
        assert!((figure(&page, "best", name, 1) - value).abs() <= tolerance, "{}", page.text(&block("best")));
    }
    page.shows(&block("at_map"), "−16020.08");
    settle(&page, "decide", "Run");
    assert!((log_factor(&page, "decide") - 15.68).abs() < 0.1);
}
