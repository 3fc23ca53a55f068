use crate::exam::{grid, noisy, rng, spec};
use credence::project::{Comparison, NamedModel, Project, Spec, compare, threads};
use futures::executor::block_on;
use std::f64::consts::TAU;

fn compared(texts: &[&str], y: &[f64]) -> Comparison {
    let mut gappy = y.to_vec();
    gappy[0] = f64::NAN;
    let tables = spec("", &[("y", y), ("gappy", &gappy)]).tables;
    let models =
        texts.iter().zip(1..).map(|(text, number)| NamedModel::new(&format!("M{number}"), text)).collect();
    let fit =
        async |spec: Spec| threads::start(&spec, 1, None)?.advance(false).await.map(|report| report.findings);
    block_on(compare(&Project { tables, models, ..Project::default() }, fit))
}

/// ln of the Bayes factor of a mean with a normal prior over a mean of zero, for unit errors.
fn exact_factor(y: &[f64], prior_sd: f64) -> f64 {
    let shrinkage = 1.0 + y.len() as f64 * prior_sd * prior_sd;
    0.5 * (y.iter().sum::<f64>() * prior_sd).powi(2) / shrinkage - 0.5 * shrinkage.ln()
}

#[test]
fn a_bayes_factor_comes_with_its_error_and_its_dependence_on_the_prior() {
    let y = grid(-0.35, 1.65, 20);
    let comparison = compared(&["y ~ normal(0, 1)", "m ~ normal(0, 3)\ny ~ normal(m, 1)"], &y);
    let (standing, exact) = (comparison.models[0].standing.clone().unwrap(), exact_factor(&y, 3.0));
    assert!((standing.log_bayes_factor.value + exact).abs() < 4.0 * standing.log_bayes_factor.error);
    assert!(
        (standing.probability.value - 1.0 / (1.0 + exact.exp())).abs() < 4.0 * standing.probability.error
    );
    let sensitivity = comparison.sensitivity.unwrap();
    for (found, prior_sd) in sensitivity.log_bayes_factors.iter().zip([1.0, 3.0, 9.0]) {
        assert!(
            (found - exact_factor(&y, prior_sd)).abs() < 4.0 * standing.log_bayes_factor.error,
            "{sensitivity:?}"
        );
    }
    assert!(
        sensitivity.changes_verdict && comparison.verdict.contains("changes with the width"),
        "{}",
        comparison.verdict
    );
}

#[test]
fn loo_matches_leaving_each_row_out() {
    let y = noisy([1.0; 30], 1.0, &mut rng());
    let comparison = compared(
        &["m ~ normal(0, 100)\ny ~ normal(m, 1)", "m ~ normal(0, 100)\nloglike += normal_lpdf(y, m, 1)"],
        &y,
    );
    let (total, variance) = (y.iter().sum::<f64>(), 1.0 + 1.0 / 29.0);
    let exact: f64 =
        y.iter().map(|y| -0.5 * ((y - (total - y) / 29.0).powi(2) / variance + (TAU * variance).ln())).sum();
    // The error from 2,000 draws is about √(p_loo / draws).
    assert!((comparison.models[0].loo.unwrap().value - exact).abs() < 4.0 * (2.0f64 / 2000.0).sqrt());
    assert!(
        comparison.models[1].warnings[0].contains("`loglike +=`") && comparison.models[1].standing.is_some()
    );
}

#[test]
fn fits_to_other_rows_or_a_transformed_column_get_no_bayes_factor() {
    let texts = [
        "m ~ normal(0, 3)\ny ~ normal(m, 1)",
        "m ~ normal(0, 3)\ny ~ normal(m + 0 * gappy, 1)",
        "m ~ normal(0, 3)\nz = y^2\nz ~ normal(m, 1)",
        "m ~ flat()\ny ~ normal(m, 1)",
    ];
    let comparison = compared(&texts, &grid(0.0, 1.0, 10));
    for (entry, words) in
        comparison.models[1..].iter().zip(["9 rows of `y`, not 10", "a fit to `z`, not to `y`", "`flat()`"])
    {
        assert!(entry.standing.is_none() && entry.reason.as_ref().unwrap().contains(words), "{entry:?}");
    }
    assert!(comparison.verdict.starts_with("There is no Bayes factor"));
}
