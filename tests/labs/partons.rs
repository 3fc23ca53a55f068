//! The parton lab on the data of its cases, and its sum rule.

use crate::playing::{assert_near, figures, numbers, run, turned};
use crate::support::{after, bench, mistakes};
use credence::data::{ReadOptions, read_table};
use credence::lab::widgets::run::Run;
use credence::lab::{Action, Bench, Numbers, Work};
use credence::math::random;
use credence::plot::{Figure, Mark};
use credence::project::Dataset;
use serde_json::{Value, json};
use statrs::function::beta::{beta, beta_reg};

const SOURCE: &str = include_str!("../../labs/partons.md");

fn worked() -> Bench {
    let bench = bench(SOURCE, "Ada");
    bench.with(Work::worked(&bench.lab, "Ada"))
}

fn case_file(case: &str, name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/cases/{case}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn loaded(data: &str, case: &str) -> Bench {
    let table = read_table(&case_file(case, "data.csv"), &ReadOptions::default()).unwrap().table;
    after(&worked(), [Action::Table(data.into(), Some(Dataset::of_table(data, table)))])
}

fn slid(bench: &Bench, plot: &str, values: Value) -> Numbers {
    numbers(&after(bench, [Action::State(plot.into(), values)]), plot)
}

/// Each mean is within four Monte Carlo errors, and every draw obeys the sum rule.
fn assert_reproduces(found: &Numbers, case: &str) {
    let expected: Value = serde_json::from_slice(&case_file(case, "expected.json")).unwrap();
    for (name, known) in expected["summary"].as_object().unwrap() {
        let [mean, sd] = ["mean", "sd"].map(|key| known[key].as_f64().unwrap());
        assert_near(found, &format!("{name}.mean"), mean, 4.0 * sd / found[&format!("{name}.ess")].sqrt());
        assert_near(found, &format!("{name}.sd"), sd, 0.08 * sd);
    }
    assert_near(found, "momentum.min", 1.0, 1e-12);
    assert_near(found, "momentum.max", 1.0, 1e-12);
}

#[test]
fn the_lab_has_no_mistakes() {
    assert_eq!(mistakes(SOURCE), [""; 0]);
}

#[test]
fn four_chains_reproduce_the_gluon_case() {
    assert_reproduces(&run(&loaded("gluon_counts", "gluon"), "gluon_marginals"), "gluon");
}

#[test]
fn two_chains_reproduce_the_parton_case() {
    assert_reproduces(&run(&loaded("parton_counts", "partons"), "parton_fit"), "partons");
}

/// This gives the cases' evidence too, which the chains do not.
#[test]
fn the_models_have_the_priors_and_likelihoods_of_the_cases() {
    for (case, data, widget) in
        [("gluon", "gluon_counts", "gluon_fit"), ("partons", "parton_counts", "parton_fit")]
    {
        let bench = loaded(data, case);
        let mut spec = bench.lab.widget::<Run>(widget).unwrap().fitting.spec(&bench).unwrap();
        let own = spec.compile().unwrap();
        spec.text = String::from_utf8(case_file(case, "model.txt")).unwrap();
        let known = spec.compile().unwrap();
        let [draws, known_draws] =
            [&own, &known].map(|model| model.prior_sample(200, &mut random::stream(1, &[])));
        assert_eq!(draws, known_draws);
        let (mut own, mut known) = (own.likelihood_machine(), known.likelihood_machine());
        for draw in draws.iter() {
            assert!((own.run(draw)[0] / known.run(draw)[0] - 1.0).abs() < 1e-10, "{case}: {draw:?}");
        }
    }
}

/// The prior reaches λ = −1, where nearly all of a component lies below the cut.
#[test]
fn every_draw_from_the_priors_has_unit_momentum() {
    let bench = worked();
    for widget in ["gluon_fit", "parton_fit"] {
        let mut spec = bench.lab.widget::<Run>(widget).unwrap().fitting.spec(&bench).unwrap();
        spec.text += "\nabove_cut = above(cut)";
        let model = spec.compile().unwrap();
        let [above, whole] = ["above_cut", "momentum"]
            .map(|name| model.quantity_names().iter().position(|found| *found == name).unwrap());
        let (mut machine, mut least_above) = (model.quantity_machine(), 1f64);
        for draw in model.prior_sample(5000, &mut random::stream(1, &[])).iter() {
            let values = machine.run(draw);
            assert!((values[whole] - 1.0).abs() < 1e-11, "{widget}: {} at {draw:?}", values[whole]);
            least_above = least_above.min(values[above]);
        }
        assert!(least_above < 0.6, "{widget}: {least_above}");
    }
    let allowed = run(&bench, "allowed");
    assert_near(&allowed, "momentum.min", 1.0, 1e-11);
    assert_near(&allowed, "momentum.max", 1.0, 1e-11);
}

#[test]
fn the_measured_momentum_shows_a_broken_rule() {
    let (bench, steep) = (worked(), json!({ "lambda_g2": -0.9 }));
    let ruled = slid(&bench, "shapes", steep.clone());
    assert_near(&ruled, "momentum", 1.0, 1e-12);
    assert_near(&ruled, "A_2", 0.5 / beta(0.1, 6.0), 1e-12);
    let frozen = slid(&turned(&bench, &[("amplitudes", "frozen")]), "shapes", steep.clone());
    assert_near(&frozen, "momentum", 0.5 + 0.5 * beta(0.1, 6.0) / beta(0.3, 6.0), 1e-11);
    for (question, slip) in
        [("amplitude", "1 / beta_function(lambda + 1, K + 1)"), ("tail", "A * c^(lambda + 1)")]
    {
        let mistaken = after(&bench, [Action::TakeWorked(question.into(), slip.into())]);
        assert!((slid(&mistaken, "shapes", steep.clone())["momentum"] - 1.0).abs() > 0.01, "{question}");
    }
}

#[test]
fn the_numbers_in_the_text_hold() {
    let bench = worked();
    assert_near(&numbers(&bench, "bins"), "expected_counts", 803.0, 0.5);
    let nine = numbers(&bench, "nine");
    assert!((1.0 - nine["up"] - nine["down"] - 0.6877).abs() < 1e-4);
    assert_near(&nine, "momentum", 1.0, 1e-12);
    assert!((beta_reg(0.05, 6.0, 0.001) - 0.8).abs() < 0.02);
    let shortfall = |(lambda, k): (f64, f64)| {
        let at_centre = 0.025f64.powf(lambda) * 0.975f64.powf(k) / beta(lambda + 1.0, k + 1.0);
        500.0 * (beta_reg(lambda + 1.0, k + 1.0, 0.05) - 0.05 * at_centre)
    };
    let in_first_bin = shortfall((0.5, 3.0)) + shortfall((-0.7, 5.0));
    assert!((in_first_bin / 197.0 - 1.0).abs() < 0.03, "{in_first_bin}");
}

#[test]
fn the_dirichlet_has_its_known_moments_at_the_ends_of_its_sliders() {
    for alphas in [[1.0, 1.0, 1.0], [0.1, 0.1, 0.1], [30.0, 0.1, 0.1], [0.1, 30.0, 30.0], [6.0, 3.0, 1.0]] {
        let [a, b, c] = alphas.map(|alpha: f64| alpha.to_string());
        let found =
            run(&turned(&worked(), &[("alpha_1", &a), ("alpha_2", &b), ("alpha_3", &c)]), "dirichlet");
        let total: f64 = alphas.iter().sum();
        let mean = alphas[0] / total;
        let sd = (mean * (1.0 - mean) / (total + 1.0)).sqrt();
        assert_near(&found, "theta[1].mean", mean, 4.0 * sd / found["theta[1].ess"].sqrt());
    }
}

#[test]
fn the_figures_hold_200_curves_the_truth_and_each_tuning_cycle() {
    let (report, figures) = figures(&worked(), "gluon_fit");
    let (last, earlier) = report.findings.details.tuning.split_last().unwrap();
    assert!(last.is_tuned() && earlier.len() >= 2 && last.acceptance.len() == 4);
    for (before, path) in earlier.last().unwrap().paths.iter().zip(&last.paths) {
        assert_eq!(before.last(), path.first());
    }

    let Figure::Chart(soft) = &figures[1].1 else { panic!("a graph is a chart") };
    let [Mark::Bundle { ys, .. }, Mark::Line { x, y }] = [0, 1].map(|idx| &soft.panels[0].layers[idx].mark)
    else {
        panic!("a bundle lies under the truth")
    };
    assert_eq!((ys.len(), x[0], x[x.len() - 1]), (200, 0.001, 0.6));
    for (x, y) in x.iter().zip(y) {
        assert!((y - 0.5 * x.powf(-0.7) * (1.0 - x).powi(5) / beta(0.3, 6.0)).abs() < 1e-9, "{x}");
    }
}
