//! Sweeps over seeds. `scripts/test --long` runs them, and each prints what it measured.

mod alpha_burst;
mod calibration;
mod cosine;
#[path = "../exam/mod.rs"]
pub mod exam;
mod parton_lab;
mod pendulum;
mod photopeaks;
#[path = "../labs/playing.rs"]
pub mod playing;
mod sources;
mod spectra;
#[path = "../labs/support.rs"]
pub mod support;

use credence::math::stats::mean_and_sd;
use exam::{Problem, case, exact, fit, statistic, with};

const N_SEEDS: u64 = 20;

fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    let squares: Vec<f64> = values.map(|value| value * value).collect();
    mean_and_sd(&squares, None).0.sqrt()
}

/// The default method over many seeds. `limit` is for the error of the log evidence.
fn sweep(problem: Problem, limit: f64) {
    let runs: Vec<_> = (1..=N_SEEDS).map(|seed| fit(&with(&problem.spec, "auto", seed, &[]))).collect();
    let evidences = || runs.iter().map(|findings| findings.evidence.unwrap());
    let error = root_mean_square(evidences().map(|evidence| evidence.value - problem.log_evidence));
    let scatter = mean_and_sd(&evidences().map(|evidence| evidence.value).collect::<Vec<_>>(), None).1;
    let quoted = root_mean_square(evidences().map(|evidence| evidence.error));
    let mean_scatter = |name: &str| {
        let scatter = mean_and_sd(
            &runs.iter().map(|findings| statistic(findings, name).mean).collect::<Vec<_>>(),
            None,
        )
        .1;
        scatter / root_mean_square(runs.iter().map(|findings| statistic(findings, name).mcse().unwrap()))
    };
    let ratios: Vec<f64> = problem.moments.iter().map(|(name, ..)| mean_scatter(name)).collect();
    let evaluations = runs.iter().map(|findings| findings.tally.evaluations).sum::<u64>() / N_SEEDS;
    println!(
        "{}: error {error:.3}, scatter {scatter:.3}, quoted {quoted:.3}, means' scatter over quoted {ratios:.2?}, {evaluations} evaluations",
        problem.name
    );

    for (findings, seed) in runs.iter().zip(1..) {
        let misses = problem.misses(findings, 0.1, f64::INFINITY);
        assert!(
            findings.is_reliable() && misses.is_empty(),
            "seed {seed}: {misses:?} {:?}",
            findings.troubles
        );
    }
    assert!(error <= limit && (0.5..2.0).contains(&(quoted / scatter)));
    // Pooled over the quantities, since one ratio from 20 seeds is itself uncertain by a sixth.
    assert!((0.5..2.0).contains(&root_mean_square(ratios.into_iter())));
}

/// Each named method is right, or says that it is not. Those in `required` must be right.
fn examine(name: &str, required: &[&str]) {
    let problem = case(name);
    for method in ["ensemble", "nuts", "metropolis", "tempering", "nested", "least-squares"] {
        for seed in 1..=2 {
            let result = credence::project::threads::fit(&with(&problem.spec, method, seed, &[]), 1, false);
            let findings = match result {
                Ok(report) => report.findings,
                Err(failure) => {
                    assert!(
                        failure.describe("").contains("does not suit") && !required.contains(&method),
                        "{method}: {failure:?}"
                    );
                    continue;
                }
            };
            let misses = problem.misses(&findings, 0.25, 4.0);
            println!("{name} by {method}: {} misses, {} troubles", misses.len(), findings.troubles.len());
            assert!(
                misses.is_empty() || !findings.is_reliable(),
                "{method}, seed {seed}, is silently wrong: {misses:?}"
            );
            assert!(
                findings.is_reliable() || !required.contains(&method),
                "{method}, seed {seed}: {:?}",
                findings.troubles
            );
        }
    }
}

const ALL: &[&str] = &["ensemble", "nuts", "metropolis", "tempering", "nested", "least-squares"];
const WITH_EVIDENCE: &[&str] = &["nested", "tempering"];
const CHAINS: &[&str] = &["nuts", "metropolis"];

macro_rules! cases {
    ($($(#[$attribute:meta])* $module:ident: $limit:literal, $required:expr;)*) => {$(
        mod $module {
            use super::*;

            #[test]
            $(#[$attribute])*
            fn by_default() {
                sweep(case(&stringify!($module).replace('_', "-")), $limit);
            }

            #[test]
            $(#[$attribute])*
            fn by_named_methods() {
                examine(&stringify!($module).replace('_', "-"), $required);
            }
        }
    )*};
}

cases! {
    #[ignore = "needs CREDENCE_REFERENCE_DIR"] burst: 0.05, &[];
    #[ignore = "needs CREDENCE_REFERENCE_DIR"] burst_null: 0.05, &[];
    #[ignore = "needs CREDENCE_REFERENCE_DIR"] photopeak: 0.05, ALL;
    #[ignore = "needs CREDENCE_REFERENCE_DIR"] photopeak_noise: 0.05, &[];
    cosine_degenerate: 0.05, &[];
    cosine_narrow: 0.05, ALL;
    cosine_wide: 0.05, &[];
    eggbox: 0.05, &[];
    gluon: 0.05, CHAINS;
    partons: 0.05, CHAINS;
    peaks_0: 0.05, WITH_EVIDENCE;
    peaks_1: 0.05, WITH_EVIDENCE;
    peaks_2: 0.05, WITH_EVIDENCE;
    peaks_3: 0.15, &[];
    plateau: 0.05, &[];
}

macro_rules! exact {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            sweep(exact::$name(), 0.05);
        }
    )*};
}

exact!(two_bursts, aliases, narrow_period, needle, log_uniform, heavy_tails, funnel, tiny);

#[test]
fn hierarchies() {
    sweep(exact::hierarchical(8, 2.0), 0.05);
    sweep(exact::hierarchical(12, 0.2), 0.05);
    sweep(exact::hierarchical(12, 0.8), 0.05);
}

#[test]
fn many_parameters() {
    for problem in [exact::fifty(), exact::hierarchical(198, 1.0), exact::hierarchical(198, 0.05)] {
        for seed in 1..=5 {
            let findings = fit(&with(&problem.spec, "auto", seed, &[]));
            println!(
                "{}: {:?} against {:.3}",
                problem.name,
                findings.evidence.unwrap(),
                problem.log_evidence
            );
            let misses = problem.misses(&findings, 0.1, 3.0);
            assert!(
                findings.is_reliable() && misses.is_empty(),
                "seed {seed}: {misses:?} {:?}",
                findings.troubles
            );
        }
    }
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn map_finds_the_burst_from_every_seed() {
    let problem = case("burst");
    for seed in 1..=100 {
        let found = fit(&with(&problem.spec, "map", seed, &[])).peak.unwrap().log_likelihood;
        assert!((found + 16020.08).abs() < 0.1, "seed {seed}: {found}");
    }
}

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn map_finds_the_nist_minima_with_no_start() {
    let is_found = |set: &exam::nist::Set| {
        let peak = fit(&with(&set.spec("sigma ~ loguniform(1e-15, 1e5)"), "map", 1, &[])).peak;
        // Under this prior σ² is RSS / (n + 1) at the maximum, whichever way identical terms are labelled.
        let rss = peak.map_or(f64::NAN, |peak| {
            peak.values[set.parameters.len()].powi(2) * (set.n_observations + 1) as f64
        });
        (rss / set.certified_rss - 1.0).abs() < 1e-4
    };
    let missed: Vec<String> =
        exam::nist::sets().into_iter().filter(|set| !is_found(set)).map(|set| set.name).collect();
    println!("NIST minima missed by map: {missed:?}");
    assert!(missed.len() <= 2);
}

/// With little noise, each replica loses about half of the eight equal modes.
#[test]
fn narrow_equal_modes_are_all_found() {
    let t = exam::grid(0.0, 10.0, 12);
    let y = exam::noisy(t.iter().map(|t| 2.1 + 3.4 * (1.2566 * t + 5.6).cos()), 0.1, &mut exam::rng());
    let spec =
        exam::spec(&case("cosine-degenerate").spec.text, &[("t", &t), ("y", &y), ("sigma", &[0.1; 12])]);
    for seed in 1..=2 * N_SEEDS {
        let findings = fit(&with(&spec, "auto", seed, &[]));
        let n_modes = findings.modes.iter().filter(|mode| (mode.probability - 0.125).abs() < 0.025).count();
        assert!(findings.is_reliable() && n_modes == 8, "seed {seed}: {n_modes} modes");
    }
}
