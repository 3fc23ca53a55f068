//! A film shows the steps that a real fit takes.

use crate::exam::{grid, spec, with};
use credence::infer::camera::record;
use credence::infer::film::{Film, State};
use credence::project::{Spec, threads};
use futures::executor::block_on;
use std::f64::consts::TAU;
use std::rc::Rc;

fn film(spec: &Spec) -> Result<Film, String> {
    let model = Rc::new(spec.compile().unwrap());
    block_on(record(model, &spec.settings, Rc::new(|_| None))).map_err(|failure| failure.describe(""))
}

/// Two Gaussian factors of width 0.1 in a box of side 10, and the log evidence.
fn bump() -> (Spec, f64) {
    let text = "a ~ uniform(-5, 5)\nb ~ uniform(-5, 5)\nloglike += -50 * (a^2 + b^2)";
    (spec(text, &[]), (TAU * 0.01 / 100.0).ln())
}

#[test]
fn an_ensemble_is_filmed_taking_the_very_steps_of_a_fit() {
    let text = "m ~ normal(0, 3)\ns ~ uniform(0.1, 5)\ny ~ normal(m, s)";
    let problem = spec(text, &[("y", &grid(0.0, 2.0, 20))]);
    for seed in 1..4 {
        // With leaps, hardly a move would be refused.
        let options = [("walkers", "8"), ("burn-in", "30"), ("moves", "evolution"), ("steps", "8")];
        let filmed = film(&with(&problem, "ensemble", seed, &options[..3])).unwrap();
        assert_eq!((filmed.frames.len(), filmed.n_points(), filmed.is_cut_short), (31, 8, false));
        // The first round of a fit has the same stream whatever its length, and the next goes on from it.
        let report = threads::fit(&with(&problem, "ensemble", seed, &options), 2, true).unwrap();
        let (draws, last) = (report.gallery.unwrap().draws, filmed.at(30));
        let has_stayed = |&walker: &usize| draws.chains(0)[walker][0] == last[walker][0];
        assert!((0..8).filter(has_stayed).count() > 0, "a refused move leaves a walker where the film did");
    }
}

#[test]
fn live_points_stay_above_a_rising_floor_and_add_up_to_the_evidence() {
    let (problem, exact) = bump();
    let filmed = film(&with(&problem, "nested", 1, &[("live-points", "800")])).unwrap();
    let (mut last_floor, mut total) = (f64::NEG_INFINITY, f64::NAN);
    for (idx, frame) in filmed.frames.iter().enumerate().skip(1) {
        let State::Nested { floor, log_evidence, .. } = frame.state else { panic!("{frame:?}") };
        let points = filmed.at(idx);
        assert!(floor > last_floor && points.column(2).all(|level| level > floor));
        assert!(points.iter().all(|at| (at[2] + 50.0 * (at[0] * at[0] + at[1] * at[1])).abs() < 1e-9));
        assert_eq!(filmed.n_moves(idx), idx);
        (last_floor, total) = (floor, log_evidence);
    }
    // Skilling's error is the root of the information over the live points.
    assert!((total - exact).abs() < 4.0 * ((-exact - 1.0) / 200.0).sqrt(), "{total} {exact}");
}

#[test]
fn a_ladder_runs_from_the_prior_to_the_posterior() {
    let (problem, exact) = bump();
    let filmed = film(&with(&problem, "tempering", 1, &[("temperatures", "12"), ("steps", "200")])).unwrap();
    assert_eq!((filmed.frames.len(), filmed.n_points()), (201, 96));
    assert_eq!((filmed.betas[0], filmed.betas[11]), (0.0, 1.0));
    let mean_square = |rung: usize| {
        let frames = (1..=200).map(|frame| filmed.at(frame).select(8 * rung..8 * rung + 8));
        frames.map(|points| points.column(0).map(|a| a * a).sum::<f64>()).sum::<f64>() / 1600.0
    };
    assert!((mean_square(0) / (25.0 / 3.0) - 1.0).abs() < 0.2 && (mean_square(11) / 0.01 - 1.0).abs() < 0.2);
    let State::Tempering { log_evidence, .. } = filmed.frames[200].state else { panic!() };
    assert!((log_evidence.value - exact).abs() < 2.0 * log_evidence.error, "{log_evidence:?} {exact}");
}

#[test]
fn a_film_is_bounded_and_says_why_there_is_none() {
    let (problem, _) = bump();
    let options = [("walkers", "2000"), ("burn-in", "1000000"), ("start-from", "prior")];
    let long = film(&with(&problem, "ensemble", 1, &options)).unwrap();
    assert!(long.is_cut_short && postcard::to_vec(&long).unwrap().len() < 9 * Film::MAX_VALUES);
    assert!(film(&problem).unwrap_err().contains("can be animated"));
    let fixed = spec("y ~ normal(0, 1)", &[("y", &[1.0])]);
    assert!(film(&with(&fixed, "nested", 1, &[])).unwrap_err().contains("no parameters"));
}

#[test]
fn the_error_of_the_integral_shows_the_bias_of_too_few_temperatures() {
    let (problem, exact) = bump();
    for seed in 1..4 {
        let [few, some, many] = ["3", "6", "24"].map(|count| {
            let spec = with(&problem, "tempering", seed, &[("temperatures", count), ("steps", "100")]);
            let ladder = threads::fit(&spec, 1, false).unwrap().findings.details.ladder.unwrap();
            let found = ladder.thermodynamic_integration;
            assert!((found.value - exact).abs() < 2.0 * found.error, "{count}: {found:?}, not {exact}");
            found
        });
        assert!((few.value - exact).abs() > 4.0 * many.error, "{few:?} {many:?}");
        assert!(few.error > 2.0 * some.error && some.error > 2.0 * many.error, "{few:?} {some:?} {many:?}");
    }
}
