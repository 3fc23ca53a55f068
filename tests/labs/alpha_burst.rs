//! The alpha burst lab: its formulas, its simulated days, and its values on the real day.

use credence::data::{ReadOptions, read_table};
use credence::infer::Settings;
use credence::lab::widgets::plot::Plot;
use credence::lab::{Action, Bench, Lab, Numbers, Subject, Verdict, Widget, Work};
use credence::project::{Dataset, Findings, threads};
use serde_json::json;
use std::rc::Rc;

fn lab() -> Rc<Lab> {
    Rc::new(Lab::parse(include_str!("../../labs/alpha-burst.md")).unwrap())
}

fn bench(lab: &Rc<Lab>, student: &str, actions: Vec<Action>) -> Bench {
    let mut work = Work::worked(lab, student);
    actions.into_iter().for_each(|action| work.apply(action));
    Bench::new(lab.clone(), Rc::new(work))
}

fn plotted(bench: &Bench, name: &str) -> Numbers {
    bench.lab.widget::<Plot>(name).unwrap().numbers(name, bench, &[]).unwrap()
}

fn fit(bench: &Bench, model: &str, method: &str) -> Findings {
    let subject = Subject { model: model.to_owned(), data: vec!["day".to_owned()] };
    let settings = Settings { method: method.to_owned(), ..Settings::default() };
    threads::fit(&bench.spec(&subject, settings).unwrap(), 1, false).unwrap().findings
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn other_forms_of_the_likelihood_pass_and_slips_are_named() {
    let lab = lab();
    let judge = |text: &str| {
        bench(&lab, "Ada", vec![Action::Submit("log_likelihood".to_owned(), text.to_owned())])
            .judge("log_likelihood")
    };
    for text in [
        "N * log(lambda) - lambda - lgamma(N + 1) + log_times",
        "N * log(r_bg) + n_in * log(1 + s) - r_bg * (1440 + s * t_duration) - lgamma(N + 1)",
    ] {
        assert!(matches!(judge(text), Verdict::Right), "{text}");
    }
    for (text, hint) in [
        ("n_in * log(p_in) + (N - n_in) * log(p_out)", "Poisson term is missing"),
        ("N * log(r_bg) + n_in * log(s) - lambda - lgamma(N + 1)", "background goes on"),
        ("poisson_lpmf(N, lambda) + N * log(r_bg) + n_in * log(1 + s)", "not normalised"),
    ] {
        assert!(matches!(judge(text), Verdict::Wrong(said) if said.to_text().contains(hint)), "{text}");
    }
}

#[test]
fn the_students_own_formula_drives_the_plots() {
    let lab = lab();
    let peak = |actions| plotted(&bench(&lab, "Ada", actions), "hunt")["r_bg.best"];
    let doubled = Action::Submit("total".to_owned(), "2 * r_bg * (1440 + s * t_duration)".to_owned());
    assert_near(peak(vec![doubled]), peak(Vec::new()) / 2.0, 0.003);
}

#[test]
fn every_students_burst_shows_in_the_scan_and_nearly_every_quiet_day_has_a_cluster() {
    let lab = lab();
    let mut quiet = Vec::new();
    for student in 0..200 {
        let bench = bench(&lab, &student.to_string(), Vec::new());
        let (found, truth) = (plotted(&bench, "starts"), bench.truth("day").unwrap());
        assert_near(found["t_start.best"], truth["t_start"], 3.0);
        assert!(found["t_start.lift"] > 15.0, "student {student}: {found:?}");
        quiet.push(plotted(&bench, "chance")["t_start.lift"]);
    }
    quiet.sort_by(f64::total_cmp);
    println!(
        "Lifts on quiet days, at 0, 5, 50, 95 and 100%: {:?}",
        [0, 10, 100, 190, 199].map(|idx| quiet[idx])
    );
    assert!(quiet[10] > 0.0 && quiet[199] < 15.0, "{quiet:?}");
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn the_real_day_gives_the_known_values() {
    let folder = std::env::var("CREDENCE_REFERENCE_DIR").unwrap();
    let bytes = std::fs::read(format!("{folder}/data/lab9_data.txt")).unwrap();
    let mut table = read_table(&bytes, &ReadOptions::default()).unwrap().table;
    table.columns[0].name = "t".to_owned();
    let load = Action::Table("day".to_owned(), Some(Dataset::of_table("day", table)));
    let day = bench(&lab(), "Ada", vec![load.clone()]);

    let peak = fit(&day, "burst", "map").peak.unwrap();
    assert_near(peak.log_likelihood, -16020.080, 0.005);
    for (idx, value, tolerance) in [(0, 1.5139, 1e-4), (1, 4.372, 2e-3), (2, 607.759, 1e-3), (3, 3.935, 1e-3)]
    {
        assert_near(peak.values[idx], value, tolerance);
    }
    let [burst, steady] = ["burst", "steady"].map(|model| fit(&day, model, "auto").evidence.unwrap().value);
    assert_near(burst - steady, 15.68, 0.1);

    let window = Action::State(
        "hunt".to_owned(),
        json!({ "r_bg": 1.5139, "s": 4.372, "t_start": 607.7589, "t_duration": 3.9352 }),
    );
    let by_hand = plotted(&bench(&lab(), "Ada", vec![load, window]), "hunt");
    assert_near(by_hand["log_likelihood"], -16020.080, 0.005);
    assert_near(by_hand["r_bg.best"], 1.5139, 0.001);
}
