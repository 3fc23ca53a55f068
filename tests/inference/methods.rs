//! Each method gets known answers, and gets the same bits from any number of workers.

use crate::exam::{case, exact, fit, spec, statistic, with};
use credence::infer::METHODS;
use credence::project::{Spec, threads};
use futures::executor::block_on;

#[test]
fn the_default_is_right_on_the_cases() {
    for name in
        ["cosine-narrow", "cosine-wide", "gluon", "partons", "peaks-0", "peaks-1", "peaks-2", "plateau"]
    {
        let findings = case(name).assert_right("auto", 1);
        assert!(findings.evidence.unwrap().error < 0.025, "{name}");
    }
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn the_default_is_right_on_real_data() {
    for name in ["burst", "burst-null", "photopeak", "photopeak-noise"] {
        case(name).assert_right("auto", 1);
    }
    let peak = fit(&with(&case("burst").spec, "map", 1, &[])).peak.unwrap();
    assert!(
        (peak.log_likelihood + 16020.08).abs() < 0.1 && (peak.values[2] - 607.76).abs() < 0.01,
        "{peak:?}"
    );
}

#[test]
fn the_default_is_right_on_hard_problems() {
    for problem in [
        exact::needle(),
        exact::tiny(),
        exact::log_uniform(),
        exact::heavy_tails(),
        exact::funnel(),
        exact::aliases(),
        exact::fifty(),
    ] {
        problem.assert_right("auto", 1);
    }
}

#[test]
fn every_mode_has_its_weight() {
    // The eggbox has 8 whole peaks, 8 halves on its edges and 2 quarters in its corners.
    let eggbox = [[0.08; 8].as_slice(), &[0.04; 8], &[0.02; 2]].concat();
    for (name, weights) in [("cosine-degenerate", vec![0.125; 8]), ("eggbox", eggbox)] {
        let findings = case(name).assert_right("auto", 1);
        assert_eq!(
            findings.modes.iter().filter(|mode| mode.probability >= 0.01).count(),
            weights.len(),
            "{name}"
        );
        for (mode, weight) in findings.modes.iter().zip(weights) {
            assert!(
                (mode.probability - weight).abs() < 4.0 * (weight / 5000.0f64).sqrt(),
                "{name}: {} for {weight}",
                mode.probability
            );
        }
    }
}

#[test]
fn every_method_is_right_on_a_simple_case() {
    for method in METHODS.iter().filter(|method| method.name != "map") {
        case("cosine-narrow").assert_right(method.name, 1);
    }
}

#[test]
fn each_choice_of_move_or_proposal_is_right() {
    let problem = case("cosine-narrow");
    let choices = [
        ("ensemble", ("moves", "stretch")),
        ("ensemble", ("moves", "evolution")),
        ("ensemble", ("start-from", "ball")),
        ("ensemble", ("start-from", "least-squares")),
        ("nuts", ("metric", "diagonal")),
        ("nested", ("proposal", "slice")),
    ];
    for (method, option) in choices {
        let findings = fit(&with(&problem.spec, method, 1, &[option]));
        let misses = problem.misses(&findings, 0.25, 4.0);
        assert!(
            misses.is_empty() && findings.is_reliable(),
            "{option:?}: {misses:?} {:?}",
            findings.troubles
        );
    }
}

#[test]
fn the_marking_rejects_a_wrong_answer() {
    let findings = fit(&case("cosine-wide").spec);
    assert!(case("cosine-narrow").misses(&findings, 0.25, 4.0).len() >= 4);
}

fn small() -> Spec {
    spec(
        "a ~ normal(0, 3)\nb ~ uniform(-5, 5)\ny ~ normal(a + b * x, 1)",
        &[("x", &[-1.0, 0.0, 1.0, 2.0]), ("y", &[0.3, 1.1, 1.8, 3.2])],
    )
}

#[test]
fn the_number_of_workers_changes_no_bit() {
    for method in METHODS {
        let [one, two, eight] = [1, 2, 8].map(|n_workers| {
            let mut report = threads::fit(&with(&small(), method.name, 7, &[]), n_workers, true).unwrap();
            report.findings.seconds = 0.0;
            format!("{report:?}")
        });
        assert!(one == two && one == eight, "{}", method.name);
    }
}

/// Only a mixture this large is appraised by several workers.
#[test]
fn nor_does_it_change_the_refining_of_a_large_mixture() {
    let [one, three] = [1, 3].map(|n_workers| {
        let findings = threads::fit(&case("partons").spec, n_workers, false).unwrap().findings;
        format!("{:?}", (findings.evidence, findings.summary, findings.details))
    });
    assert!(one == three);
}

#[test]
fn every_sampler_runs_until_it_has_the_draws_asked_for() {
    for method in METHODS.iter().filter(|method| method.is_sampler) {
        let mut spec = with(&small(), method.name, 1, &[]);
        spec.text += "\nconstant = 0 * a";
        spec.settings.ess = Some(20_000);
        let findings = fit(&spec);
        assert!(findings.is_reliable(), "{}: {:?}", method.name, findings.troubles);
        for name in ["a", "b"] {
            assert!(
                statistic(&findings, name).spread.as_ref().unwrap().ess >= 20_000.0,
                "{} {name}",
                method.name
            );
        }
    }
}

#[test]
fn an_impossible_number_of_draws_gives_up_at_the_cap() {
    let mut spec = spec("a ~ normal(0, 1)\nloglike += -a^2", &[]);
    spec.settings.ess = Some(u32::MAX);
    assert!(fit(&spec).troubles[0].contains("cap of 4000000 draws"));
}

#[test]
fn an_extended_run_is_reproduced_by_its_settings() {
    for method in ["auto", "ensemble", "nuts", "nested"] {
        let mut spec = with(&small(), method, 1, &[]);
        let mut running = threads::start(&spec, 2, None).unwrap();
        let [first, second] = [(); 2].map(|()| block_on(running.advance(false)).unwrap().findings);
        spec.settings.extensions = 1;
        assert_eq!(format!("{:?}", fit(&spec).summary), format!("{:?}", second.summary), "{method}");
        assert!(statistic(&second, "a").mcse() < statistic(&first, "a").mcse(), "{method}");
    }
}

#[test]
fn too_few_temperatures_show_in_the_errors() {
    let problem = case("peaks-0");
    let [few, many] = ["3", "30"]
        .map(|n| fit(&with(&problem.spec, "tempering", 1, &[("temperatures", n)])).details.ladder.unwrap());
    for estimate in [
        few.thermodynamic_integration,
        few.stepping_stones,
        many.thermodynamic_integration,
        many.stepping_stones,
    ] {
        assert!((estimate.value - problem.log_evidence).abs() < 4.0 * estimate.error, "{estimate:?}");
    }
    assert!(few.thermodynamic_integration.error > 5.0 * many.thermodynamic_integration.error);
}

#[test]
fn short_searches_miss_and_say_so() {
    let problem = exact::two_bursts();
    let best = fit(&with(&problem.spec, "map", 1, &[])).peak.unwrap().log_likelihood;
    for search in ["annealing", "evolution"] {
        let runs: Vec<_> = (1..=4)
            .map(|seed| fit(&with(&problem.spec, "map", seed, &[("search", search), ("budget", "200")])))
            .collect();
        let missed: Vec<_> = runs
            .iter()
            .filter(|findings| findings.peak.as_ref().unwrap().log_likelihood < best - 1.0)
            .collect();
        assert!(!missed.is_empty() && missed.iter().all(|findings| !findings.is_reliable()), "{search}");
    }
}

#[test]
fn nuts_says_when_there_are_steps() {
    let findings = fit(&with(&case("plateau").spec, "nuts", 1, &[]));
    assert!(findings.troubles.iter().chain(&findings.notes).any(|warning| warning.contains("has steps")));
}

#[test]
fn many_rows_are_explored_on_a_few_and_answered_from_all() {
    let x = crate::exam::grid(-1.0, 1.0, 30_000);
    let y = crate::exam::noisy(x.iter().map(|x| 2.0 + x), 1.0, &mut crate::exam::rng());
    let findings = fit(&spec(
        "a ~ uniform(-9, 9)\nb ~ uniform(-9, 9)\ny ~ normal(a + b * x, 1)",
        &[("x", &x), ("y", &y)],
    ));
    let (a, sd) = (statistic(&findings, "a"), 30_000f64.sqrt().recip());
    assert!(
        (a.mean - y.iter().sum::<f64>() / 30_000.0).abs() < 0.1 * sd && (a.sd / sd - 1.0).abs() < 0.1,
        "{a:?}"
    );
}

#[test]
fn a_model_with_no_parameters_has_its_likelihood_as_evidence() {
    let findings = fit(&spec("y ~ poisson(2)", &[("y", &[0.0, 1.0])]));
    assert!((findings.evidence.unwrap().value - (2f64.ln() - 4.0)).abs() < 1e-12 && findings.is_reliable());
}
