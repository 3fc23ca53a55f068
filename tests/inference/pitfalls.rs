//! Ways in which other fitting tools have failed their users.

use crate::exam::{case, exact, fit, grid, noisy, rng, spec, statistic, with};
use credence::math::stats::{Sorted, mean_and_sd};
use credence::project::{Findings, Spec, threads, wording};
use std::f64::consts::TAU;

fn says(findings: &Findings, words: &str) -> bool {
    findings.troubles.iter().chain(&findings.notes).any(|warning| warning.contains(words))
}

#[track_caller]
fn assert_says(findings: &Findings, words: &str) {
    assert!(says(findings, words), "{words:?} is not in {:?} or {:?}", findings.troubles, findings.notes);
}

#[track_caller]
fn assert_evidence(findings: &Findings, expected: f64) {
    let found = findings.evidence.unwrap();
    assert!(
        (found.value - expected).abs() < 4.0 * found.error && findings.is_reliable(),
        "{found:?} for {expected}: {:?}",
        findings.troubles
    );
}

fn line(text: &str, x: &[f64], sd: f64) -> Spec {
    let y = noisy(x.iter().map(|value| 1.0 + 2.0 * (value - x[0]) / (x[x.len() - 1] - x[0])), sd, &mut rng());
    spec(text, &[("x", x), ("y", &y)])
}

#[test]
fn a_narrow_mode_that_only_the_optimiser_finds_is_gone_back_for() {
    // Half the mass is in a spike a thousandth as wide, in each of four dimensions.
    let text = "x[4] ~ uniform(-10, 10)\nis_spike = sum(x^2) < 1e-4\n\
                loglike += log_sum_exp(sum(normal_lpdf(x, 0, 1)), sum(normal_lpdf(x, 0, 0.001)))";
    let findings = fit(&spec(text, &[]));
    assert_evidence(&findings, 2f64.ln() - 4.0 * 20f64.ln());
    let found = statistic(&findings, "is_spike");
    assert!((found.mean - 0.5).abs() < 4.0 * found.mcse().unwrap());
    for method in ["ensemble", "nuts", "nested"] {
        let findings = fit(&with(&spec(text, &[]), method, 1, &[]));
        assert!(
            !findings.is_reliable() || (statistic(&findings, "is_spike").mean - 0.5).abs() < 0.125,
            "{method}"
        );
    }
}

#[test]
fn volume_lost_to_a_zero_likelihood_is_counted() {
    let spec = spec("u ~ uniform(0, 1)\nv ~ uniform(0, 1)\nloglike += log((u < 0.1) * (1 + (v < 0.5)))", &[]);
    for method in ["auto", "nested", "tempering"] {
        assert_evidence(&fit(&with(&spec, method, 1, &[])), 0.15f64.ln());
    }
    case("plateau").assert_right("nested", 1);
}

#[test]
fn a_fit_past_floating_point_resolution_ends_and_says_so() {
    let huge = spec("a ~ uniform(-5, 5)\nloglike += -1e16 - a^2", &[]);
    let noiseless = spec(
        "a ~ uniform(0, 5)\ny ~ normal(a * x, 1e-18)",
        &[("x", &[1.0, 2.0, 3.0]), ("y", &[1.1, 2.2, 3.3])],
    );
    for spec in [huge, noiseless] {
        let findings = fit(&spec);
        assert!(
            findings.summary[0].mean.is_finite()
                && findings.evidence.unwrap().value.is_finite()
                && !findings.is_reliable()
        );
        assert_says(&findings, "floating-point");
    }
}

#[test]
fn nan_is_zero_likelihood_and_is_counted() {
    let findings = fit(&spec("a ~ uniform(-1, 1)\nloglike += 0 * sqrt(a)", &[]));
    assert_evidence(&findings, 0.5f64.ln());
    assert_says(&findings, "undefined (NaN) at");
}

#[test]
fn nan_everywhere_names_the_expression_the_row_and_the_values() {
    let spec =
        spec("a ~ uniform(1, 2)\ny ~ normal(log(a * x), 1)", &[("x", &[1.0, 2.0, -3.0]), ("y", &[0.0; 3])]);
    for method in ["auto", "map", "nuts", "least-squares"] {
        let message = threads::fit(&with(&spec, method, 1, &[]), 1, false).unwrap_err().describe(&spec.text);
        assert!(message.contains("`log(a * x)` is undefined in row 3, with a = 1."), "{message}");
    }
}

#[test]
fn an_improper_prior_has_a_posterior_but_no_evidence() {
    let findings =
        fit(&spec("m ~ flat()\ny ~ normal(m, 2)", &[("y", &[1e6, 1e6 + 2.0, 1e6 + 4.0, 1e6 + 6.0])]));
    let m = statistic(&findings, "m");
    assert!(
        findings.evidence.is_none()
            && findings.is_reliable()
            && (m.mean - 1e6 - 3.0).abs() < 0.1
            && (m.sd - 1.0).abs() < 0.1
    );
    assert_says(&findings, "`flat()` prior of `m`");
    assert!(!fit(&spec("m ~ flat()\nk ~ flat()\ny ~ normal(m + 0 * k, 2)", &[("y", &[1.0])])).is_reliable());
}

#[test]
fn units_do_not_matter() {
    let at = |origin: f64, scale: f64| {
        let text = format!(
            "a ~ uniform({:e}, {:e})\nb ~ uniform(0, 1)\ny ~ normal(a / {scale:e} + b * (x - {origin}), 0.1)",
            -5.0 * scale,
            5.0 * scale
        );
        let findings = fit(&line(&text, &grid(origin, origin + 19.0, 20), 0.1));
        (findings.evidence.unwrap(), findings.summary[0].mean / scale, findings.summary[0].sd / scale)
    };
    let (evidence, mean, sd) = at(0.0, 1.0);
    for (other, other_mean, other_sd) in [at(1.7e9, 1e-34), at(1.7e9, 1e12)] {
        assert!((other.value - evidence.value).abs() < 4.0 * other.error.hypot(evidence.error));
        assert!((other_mean - mean).abs() < 0.1 * sd && (other_sd / sd - 1.0).abs() < 0.1);
    }
    // An intercept at the epoch is tied to the slope to one part in 1e17.
    let findings = fit(&line(
        "a ~ uniform(-1e9, 1e9)\nb ~ uniform(0, 1)\ny ~ normal(a + b * x, 0.1)",
        &grid(1.7e9, 1.7e9 + 19.0, 20),
        0.1,
    ));
    assert_evidence(&findings, evidence.value - 2e8f64.ln());
}

#[test]
fn stranded_walkers_and_frozen_chains_are_never_converged() {
    let scattered = [("start-from", "prior"), ("moves", "stretch"), ("steps", "300")];
    let findings = fit(&with(&exact::two_bursts().spec, "ensemble", 1, &scattered));
    assert!(!findings.is_reliable());
    assert_says(&findings, "stuck");
    let frozen = fit(&with(
        &exact::needle().spec,
        "metropolis",
        1,
        &[("start-from", "prior"), ("cycles", "1"), ("steps", "200")],
    ));
    assert!(!frozen.is_reliable());
}

#[test]
fn r_hat_compares_separate_ensembles() {
    use credence::infer::{Layout, Sample};
    // Within each ensemble the walkers agree, but the two ensembles do not.
    let column = [noisy(vec![0.0; 4000], 1.0, &mut rng()), noisy(vec![3.0; 4000], 1.0, &mut rng())].concat();
    let apart =
        Sample { columns: vec![column.clone()], layout: Layout::Chains { n_chains: 16, n_groups: 2 } };
    assert!(apart.r_hat(&column).unwrap() > 1.3);
    assert!(
        threads::fit(&with(&case("cosine-narrow").spec, "ensemble", 1, &[("ensembles", "1")]), 1, false)
            .is_err()
    );
}

#[test]
fn a_phase_near_zero_is_shown_whole() {
    for (declared, method) in
        [(" periodic", "auto"), ("", "auto"), (" periodic", "nuts"), (" periodic", "ensemble")]
    {
        let spec =
            spec(&format!("phi ~ uniform(0, 2 * pi){declared}\nloglike += 100 * cos(phi - 0.02)"), &[]);
        let findings = fit(&with(&spec, method, 1, &[]));
        let (raw, shown) = (&findings.summary[0], &findings.shown[0]);
        assert!(findings.is_reliable() && !findings.has_several_modes(), "{method}: {:?}", findings.troubles);
        assert!(
            raw.sd > 2.5 && (shown.mean - 0.02).abs() < 0.015 && (shown.sd - 0.1).abs() < 0.01,
            "{method}: {shown:?}"
        );
        assert!(raw.spread.as_ref().unwrap().quantiles.iter().all(|x| (0.0..=TAU).contains(x)));
    }
}

#[test]
fn separate_modes_each_get_a_probability_and_a_summary() {
    let text = "a ~ uniform(-20, 20)\nloglike += log(0.7 * exp(normal_lpdf(a, -5, 1)) + 0.3 * exp(normal_lpdf(a, 8, 0.1)))";
    let findings = fit(&spec(text, &[]));
    assert_eq!(findings.modes.len(), 2);
    for (mode, (probability, mean, sd)) in findings.modes.iter().zip([(0.7, -5.0, 1.0), (0.3, 8.0, 0.1)]) {
        let found = mode.quantities[0];
        assert!(
            (mode.probability - probability).abs() < 0.026
                && (found.value - mean).abs() < 0.1 * sd
                && (found.error / sd - 1.0).abs() < 0.1
        );
    }
    assert_says(&findings, "2 separate modes");
}

#[test]
fn identical_components_are_shown_in_a_stable_order() {
    let findings = case("peaks-2").assert_right("auto", 2);
    let shown = |name: &str| findings.shown.iter().find(|statistic| statistic.name == name).unwrap();
    assert!((statistic(&findings, "loc1").sd - 0.396).abs() < 0.01 && findings.modes.len() == 1);
    assert!(
        (shown("loc1").mean - 4.9895).abs() < 0.001 && (shown("loc2").mean - 5.7813).abs() < 0.002,
        "{:?}",
        findings.arrangement
    );
}

#[test]
fn empty_poisson_bins_count_and_impossible_ones_fail() {
    let text = "a ~ exponential(1)\ny ~ poisson(a * x)";
    assert_evidence(&fit(&spec(text, &[("x", &[0.0, 3.0]), ("y", &[0.0, 0.0])])), 0.25f64.ln());
    let message = threads::fit(&spec(text, &[("x", &[0.0, 3.0]), ("y", &[1.0, 0.0])]), 1, false)
        .unwrap_err()
        .describe(text);
    assert!(message.contains("row 1 is impossible"), "{message}");
}

#[test]
fn a_bound_or_a_degeneracy_is_named() {
    let x = grid(0.0, 1.0, 20);
    for method in ["auto", "least-squares"] {
        let bounded = fit(&with(
            &line("a ~ uniform(-5, 5)\nb ~ uniform(0, 1.8)\ny ~ normal(a + b * x, 0.1)", &x, 0.1),
            method,
            1,
            &[],
        ));
        assert!(statistic(&bounded, "b").sd > 0.0);
        assert_says(&bounded, "bound of 1.8");
        let tied = fit(&with(
            &line("a ~ uniform(0.1, 9)\nb ~ uniform(0.1, 8)\ny ~ normal(1 + a * b * x, 0.02)", &x, 0.02),
            method,
            1,
            &[],
        ));
        assert!(statistic(&tied, "a").sd > 0.5);
        assert_says(&tied, "`a` and `b`");
    }
    let unused = fit(&line(
        "a ~ uniform(-5, 5)\nb ~ uniform(0, 5)\nc ~ normal(0, 1)\ny ~ normal(a + b * x, 0.1)",
        &x,
        0.1,
    ));
    assert_eq!(
        unused.notes,
        ["The data say almost nothing about `c`: the posterior only repeats the prior."]
    );
}

#[test]
fn doubling_the_error_bars_doubles_the_uncertainties() {
    let sd = |method: &str, error: f64| {
        let text = format!("a ~ uniform(-50, 50)\nb ~ uniform(-50, 60)\ny ~ normal(a + b * x, {error})");
        statistic(&fit(&with(&line(&text, &grid(0.0, 1.0, 20), 0.1), method, 1, &[])), "b").sd
    };
    assert!((sd("least-squares", 0.2) / sd("least-squares", 0.1) - 2.0).abs() < 1e-9);
    assert!((sd("auto", 0.2) / sd("auto", 0.1) - 2.0).abs() < 2.0 * 4.0 / 5000f64.sqrt());
}

#[test]
fn least_squares_with_a_noise_parameter_uses_the_residuals_and_has_no_q() {
    let y = [1.0, 2.0, 4.0, 9.0];
    let findings = fit(&with(
        &spec("m ~ uniform(-50, 50)\ns ~ uniform(0, 50)\ny ~ normal(m, s)", &[("y", &y)]),
        "least-squares",
        1,
        &[],
    ));
    let sd = mean_and_sd(&y, None).1;
    assert!(
        (statistic(&findings, "s").mean - sd).abs() < 1e-9
            && (statistic(&findings, "m").sd - sd / 2.0).abs() < 1e-9
    );
    assert_says(&findings, "RSS / (n − p)");
    assert!(findings.details.least_squares.unwrap().q.is_none());
}

#[test]
fn correlated_residuals_are_flagged_and_the_remedy_widens_the_errors() {
    let x = grid(0.0, 1.0, 400);
    let carry = |last: &mut f64, fresh: f64| {
        *last = 0.8 * *last + fresh;
        Some(*last)
    };
    let y: Vec<f64> = noisy([0.0; 400], 0.6, &mut rng()).into_iter().scan(0.0, carry).collect();
    let mut spec = spec(
        "a ~ uniform(-9, 9)\nb ~ uniform(-9, 8)\ns ~ loguniform(0.1, 10)\ny ~ normal(a + b * x, s)",
        &[("x", &x), ("y", &y)],
    );
    let naive = fit(&spec);
    assert_says(&naive, "uncertainties are too small");
    spec.text = naive.goodness[0].remedy.clone().unwrap().text;
    let mended = fit(&spec);
    // For a correlation of 0.8 the true errors are √(1.8 / 0.2) = 3 times larger.
    let (rho, ratio) = (statistic(&mended, "rho"), statistic(&mended, "b").sd / statistic(&naive, "b").sd);
    assert!(
        (rho.mean - 0.8).abs() < 4.0 * rho.sd && (2.0..4.5).contains(&ratio) && !says(&mended, "correlated"),
        "{rho:?} {ratio}"
    );
}

#[test]
fn a_bad_fit_is_called_bad_and_a_good_one_is_not() {
    let bad = fit(&case("peaks-1").spec);
    assert!(bad.is_reliable());
    assert_says(&bad, "describes `y` badly");
    assert_eq!(fit(&case("cosine-narrow").spec).notes, [""; 0]);
    let lifetimes: Vec<f64> = grid(0.01, 5.0, 500);
    assert_says(
        &fit(&spec("tau ~ uniform(0.1, 9)\nt ~ exponential(1 / tau)", &[("t", &lifetimes)])),
        "describes `t` badly",
    );
}

#[test]
fn a_tiny_value_is_rounded_by_its_own_uncertainty() {
    let findings = fit(&with(
        &spec("a ~ uniform(0, 1e-11)\ny ~ normal(a, 2.1e-14)", &[("y", &[1.32e-12])]),
        "least-squares",
        1,
        &[],
    ));
    assert_eq!(wording::summary_cells(&findings).1, [["a", "(1.320 ± 0.021)e-12"]]);
}

#[test]
fn exported_nested_draws_have_equal_weight_and_a_constant_is_left_out_of_the_corner() {
    let mut spec = with(&case("cosine-wide").spec, "nested", 1, &[]);
    spec.text += "\none = 1 + 0 * w";
    let report = threads::fit(&spec, 1, true).unwrap();
    let gallery = report.gallery.unwrap();
    let (draws, shown) = (Sorted::new(&gallery.draws.columns[1], None), &report.findings.summary[1]);
    for (p, quantile) in
        credence::analysis::summary::QUANTILES.iter().zip(shown.spread.as_ref().unwrap().quantiles)
    {
        assert!(
            (draws.cdf(quantile) - p).abs()
                < 4.0 * (p * (1.0 - p) / gallery.draws.columns[1].len() as f64).sqrt()
        );
    }
    assert_eq!(gallery.corner.quantities.len(), 5);
}

#[test]
fn an_unbounded_density_has_no_map() {
    let funnel = exact::hierarchical(8, 2.0).spec;
    for (spec, name) in [
        (case("partons").spec, "`theta["),
        (spec("a ~ gamma(0.5, 1)\nloglike += -a", &[]), "`a`"),
        (funnel, "`tau`"),
    ] {
        let findings = fit(&spec);
        assert!(
            findings.peak.is_none() && findings.why_no_peak.as_ref().unwrap().contains(name),
            "{:?}",
            findings.why_no_peak
        );
    }
    let far = fit(&spec("a ~ normal(0, 1)\ny ~ normal(a, 0.1)", &[("y", &[50.5])]));
    assert!((far.peak.unwrap().values[0] - 50.0).abs() < 1e-4);
}

#[test]
fn an_integral_that_has_not_settled_is_not_trusted() {
    let text = |nodes: &str| {
        format!(
            "w ~ uniform(0.002, 0.003)\nf(x) = exp(-(x - 0.4)^2 / w^2)\nloglike += log(integrate(f, 0, 1{nodes}) / w)"
        )
    };
    assert_says(&fit(&spec(&text(""), &[])), "not accurate with 256 nodes");
    assert_evidence(&fit(&spec(&text(", 8192"), &[])), 0.5 * std::f64::consts::PI.ln());
}

#[test]
fn the_spread_of_well_measured_groups_keeps_its_long_tail() {
    for seed in 1..=3 {
        exact::hierarchical(12, 0.2).assert_right("auto", seed);
    }
}
