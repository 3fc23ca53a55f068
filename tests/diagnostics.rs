//! The statistics of draws, against ArviZ and emcee, against exact answers, and on awkward input.
//!
//! `scripts/fixtures.py` writes the reference values.
#![cfg(not(target_arch = "wasm32"))]

use credence::math::stats::{
    Convergence, Loo, PARETO_K_LIMIT, PointwiseLoo, Rounded, Sorted, autocorrelation, autocorrelation_time,
    ess_mean, kish_ess, log_sum_exp, mean_and_sd, pareto_k, r_hat, significant, smooth,
};
use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, Strategy, prop_oneof, proptest};
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use serde_json::Value;

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// The references do the same arithmetic in another order, so only rounding separates them from us.
const ROUNDING: f64 = 1e-10;

fn fixture() -> Value {
    serde_json::from_str(include_str!("fixtures/diagnostics.json")).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The fixture writes a log weight of -inf as null.
fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|value| value.as_f64().unwrap_or(-INF)).collect()
}

fn table(rows: &Value) -> Vec<Vec<f64>> {
    rows.as_array().unwrap().iter().map(numbers).collect()
}

fn slices(chains: &[Vec<f64>]) -> Vec<&[f64]> {
    chains.iter().map(Vec::as_slice).collect()
}

fn mapped(chains: &[Vec<f64>], transform: impl Fn(f64) -> f64) -> Vec<Vec<f64>> {
    chains.iter().map(|chain| chain.iter().map(|&draw| transform(draw)).collect()).collect()
}

fn fields(convergence: Convergence) -> [f64; 5] {
    let Convergence { r_hat, ess_bulk, ess_tail, ess_mean, mcse_mean } = convergence;
    [r_hat, ess_bulk, ess_tail, ess_mean, mcse_mean]
}

#[track_caller]
fn assert_within(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_same(label: &str, actual: &[f64], expected: &[f64]) {
    let agree = |(a, b): (&f64, &f64)| {
        a == b || a.is_nan() && b.is_nan() || b.is_finite() && (a - b).abs() <= ROUNDING * b.abs().max(1.0)
    };
    let same = actual.len() == expected.len() && actual.iter().zip(expected).all(agree);
    assert!(same, "{label}: {actual:?} is not {expected:?}");
}

/// Stationary chains of unit variance, whose autocorrelation time is `(1 + phi) / (1 - phi)`.
fn ar1(phi: f64, n_chains: usize, len: usize) -> Vec<Vec<f64>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut chains = vec![Vec::new(); n_chains];
    for chain in &mut chains {
        let mut state: f64 = rng.sample(StandardNormal);
        for _ in 0..len {
            state = phi * state + (1.0 - phi * phi).sqrt() * rng.sample::<f64, _>(StandardNormal);
            chain.push(state);
        }
    }
    chains
}

fn normals(n: usize) -> Vec<f64> {
    ar1(0.0, 1, n).concat()
}

#[test]
fn convergence_matches_arviz() {
    for (name, case) in fixture()["chains"].as_object().unwrap() {
        let chains = table(&case["chains"]);
        let expected =
            ["r_hat", "ess_bulk", "ess_tail", "ess_mean", "mcse_mean"].map(|key| number(&case[key]));
        assert_same(name, &fields(Convergence::of(&slices(&chains))), &expected);
    }
}

#[test]
fn autocorrelation_matches_emcee() {
    for (name, case) in fixture()["chains"].as_object().unwrap() {
        let chains = table(&case["chains"]);
        let function: Vec<f64> =
            autocorrelation(&slices(&chains), usize::MAX).into_iter().step_by(20).collect();
        assert_same(name, &function, &numbers(&case["autocorrelation"]));
        assert_same(name, &[autocorrelation_time(&slices(&chains))], &[number(&case["time"])]);
    }
}

#[test]
fn summaries_match_numpy_and_arviz() {
    let fixture = fixture();
    let probabilities = numbers(&fixture["probabilities"]);
    for (name, case) in fixture["chains"].as_object().unwrap() {
        let chains = table(&case["chains"]);
        let draws = chains.concat();
        let equal = vec![0.1; draws.len()];
        for weights in [None, Some(equal.as_slice())] {
            let moments: [f64; 2] = mean_and_sd(&draws, weights).into();
            assert_same(name, &moments, &[number(&case["mean"]), number(&case["sd"])]);
        }
        let shared = Convergence::with_sorted(&slices(&chains), None).1;
        for sorted in [Sorted::new(&draws, None), Sorted::new(&draws, Some(&equal)), shared] {
            let quantiles: Vec<f64> = probabilities.iter().map(|&p| sorted.quantile(p)).collect();
            assert_same(name, &quantiles, &numbers(&case["quantiles"]));
            for (&p, ends) in probabilities.iter().zip(table(&case["hdis"])) {
                assert_eq!(sorted.hdi(p), (ends[0], ends[1]), "{name}");
            }
        }
    }
}

#[test]
fn smoothing_matches_arviz() {
    for (name, case) in fixture()["weights"].as_object().unwrap() {
        let log_weights = numbers(&case["log_weights"]);
        let (smoothed, k) = smooth(&log_weights);
        assert_same(name, &[k, pareto_k(&log_weights)], &[number(&case["k"]); 2]);
        assert_same(name, &smoothed, &numbers(&case["smoothed"]));
    }
}

#[test]
fn loo_matches_arviz() {
    let case = &fixture()["loo"];
    let [narrow, wide] = [0, 1].map(|index| {
        let model = &case["models"][index];
        let loo: Loo = table(&model["log_likelihoods"]).iter().map(|row| PointwiseLoo::of(row)).collect();
        let totals = ["elpd", "standard_error", "p_loo"].map(|key| number(&model[key]));
        assert_same("totals", &[loo.elpd(), loo.standard_error(), loo.p_loo()], &totals);
        let (elpds, ks): (Vec<f64>, Vec<f64>) =
            loo.pointwise().iter().map(|point| (point.elpd, point.k)).unzip();
        assert_same("elpd", &elpds, &numbers(&model["pointwise"]));
        assert_same("k", &ks, &numbers(&model["k"]));
        assert_eq!(loo.n_unreliable(), numbers(&model["k"]).iter().filter(|&&k| k > 0.7).count());
        loo
    });
    assert_same("difference", &[narrow.difference_error(&wide)], &[number(&case["difference_error"])]);
}

#[test]
fn autoregressive_chains_have_their_known_time() {
    let n = 400_000.0;
    for phi in [0.0, 0.5, 0.9, 0.99] {
        let chains = ar1(phi, 4, 100_000);
        let time: f64 = (1.0 + phi) / (1.0 - phi);
        // Sokal gives the relative variance of a sum over a window of m lags as 2 (2 m + 1) / n.
        let tolerance = 4.0 * time * (2.0 * (10.0 * time + 1.0) / n).sqrt();
        let convergence = Convergence::of(&slices(&chains));
        assert_within(autocorrelation_time(&slices(&chains)), time, tolerance);
        assert_within(n / convergence.ess_mean, time, tolerance);
        assert_within(n / convergence.ess_bulk, time, tolerance);
        assert_within(mean_and_sd(&chains.concat(), None).0, 0.0, 4.0 * convergence.mcse_mean);
        assert!(convergence.r_hat < 1.01);
    }
}

#[test]
fn units_change_nothing() {
    // On this grid the draws survive each change of units exactly.
    let chains = mapped(&ar1(0.7, 4, 300), |draw| (draw * 1024.0).round() / 1024.0);
    let weights: Vec<f64> = (0..1200).map(|index| f64::from(index % 7)).collect();
    let statistics = |chains: &[Vec<f64>], scale: f64| {
        let mut all = fields(Convergence::of(&slices(chains))).to_vec();
        all[4] /= scale;
        all.push(autocorrelation_time(&slices(chains)));
        all.push(mean_and_sd(&chains.concat(), Some(&weights)).1 / scale);
        all
    };
    for (offset, power) in [(0.0, -113), (0.0, -670), (0.0, 670), (1e12, 0), (1e12, -670), (-1e12, 670)] {
        let scale = 2f64.powi(power);
        let changed = mapped(&chains, |draw| (draw + offset) * scale);
        assert_same(&format!("{offset} {power}"), &statistics(&changed, scale), &statistics(&chains, 1.0));
    }
}

#[test]
fn stuck_chains_never_look_converged() {
    let constant = [0.1; 500];
    assert_same("constant", &fields(Convergence::of(&[&constant, &constant])), &[NAN, NAN, NAN, NAN, 0.0]);

    let frozen: [&[f64]; 3] = [&constant, &[0.7; 500], &[0.3; 500]];
    let convergence = Convergence::of(&frozen);
    assert_eq!(convergence.r_hat, INF);
    assert!(fields(convergence)[1..4].iter().all(|&ess| ess < 4.0), "{convergence:?}");
    assert_eq!(autocorrelation(&frozen, 2), [1.0; 3]);
    assert_eq!(autocorrelation_time(&[&normals(500), &constant]), INF);

    let drifting: Vec<f64> = (0..500).map(f64::from).collect();
    assert!(r_hat(&[&drifting]) > 1.5);
}

#[test]
fn draws_that_cannot_be_judged_give_nan() {
    let cases: [&[&[f64]]; 4] = [&[], &[&[]], &[&[1.0, 2.0, 3.0]], &[&[1.0, 2.0, NAN, 4.0, 5.0]]];
    for chains in cases {
        assert_same("unknown", &fields(Convergence::of(chains)), &[NAN; 5]);
    }
    for sorted in [Sorted::new(&[], None), Sorted::new(&[1.0, NAN], None), Sorted::new(&[1.0], Some(&[0.0]))]
    {
        assert_same("sorted", &[sorted.quantile(0.5), sorted.hdi(0.5).0, sorted.cdf(1.0)], &[NAN; 3]);
    }
    assert!(autocorrelation_time(&[&[1.0, INF, 2.0]]).is_nan());
    assert!(mean_and_sd(&[1.0], None).1.is_nan());
    assert!(mean_and_sd(&[1.0, INF], None).0.is_nan());
}

#[test]
fn an_infinite_draw_ranks_like_a_large_one() {
    let with = |outlier| fields(Convergence::of(&[&[normals(99), vec![outlier]].concat()]));
    assert_same("ranks", &with(INF)[..3], &with(1e9)[..3]);
    assert_same("mean", &with(INF)[3..], &[NAN; 2]);
    let sorted = Sorted::new(&[-INF, 1.0, 2.0, INF, INF], None);
    assert_eq!([0.1, 0.25, 0.5, 0.6, 0.9].map(|p| sorted.quantile(p)), [-INF, 1.0, 2.0, INF, INF]);
}

#[test]
fn a_weighted_grid_gives_the_normal_distribution() {
    let step = 1e-3;
    let grid: Vec<f64> = (-8000..=8000).map(|index| f64::from(index) * step).collect();
    let weights: Vec<f64> = grid.iter().map(|x| 1e300 * (-x * x / 2.0).exp()).collect();
    let sorted = Sorted::new(&grid, Some(&weights));
    let (mean, sd) = mean_and_sd(&grid, Some(&weights));
    assert_within(mean, 0.0, ROUNDING);
    assert_within(sd, 1.0, step);
    assert_within(sorted.cdf(1.0), 0.841_345, step);
    assert_within(sorted.quantile(0.841_345), 1.0, step);
    let (low, high) = sorted.hdi(0.682_689);
    assert_within(high - low, 2.0, 2.0 * step);
    // Moving the interval by d loses 0.24 d² of its mass, and a grid point at its end holds 0.24 step.
    assert_within(low, -1.0, (2.0 * step).sqrt());
}

#[test]
fn negligible_weights_change_nothing() {
    let sorted = Sorted::new(&[-1e6, 1.0, 2.0, 4.0, NAN], Some(&[1e-300, 1.0, 1.0, 1.0, 0.0]));
    assert_same("quantiles", &[0.1, 0.5, 0.75].map(|p| sorted.quantile(p)), &[1.2, 2.0, 3.0]);
    assert_eq!(sorted.hdi(0.5), (1.0, 2.0));
    assert_eq!(mean_and_sd(&[1e300, 1.0, 2.0, 3.0], Some(&[0.0, 1.0, 1.0, 1.0])), (2.0, 1.0));
    assert_eq!(mean_and_sd(&[1e40, 1.0, 2.0, 3.0], Some(&[1e-200, 1.0, 1.0, 1.0])), (2.0, 1.0));
}

#[test]
fn pareto_weights_have_their_known_shape() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for k in [0.2, 0.5, 0.9] {
        let log_weights: Vec<f64> = (0..100_000).map(|_| -k * rng.random::<f64>().ln()).collect();
        // The tail holds 949 weights, and the estimate's variance is (1 + k)² over that.
        assert_within(pareto_k(&log_weights), k, 4.0 * (1.0 + k) / 949f64.sqrt());
    }
}

#[test]
fn tied_weights_are_harmless_unless_a_few_outweigh_them() {
    let k = |base: f64, top: &[f64]| pareto_k(&[&[base; 1000], top].concat());
    assert_eq!(k(-1e16, &[]), -INF);
    assert_eq!(k(-INF, &[3.0; 50]), -INF);
    assert_eq!(k(0.0, &[3.0; 500]), -INF);
    assert_eq!(k(0.0, &[0.1, 0.2]), -INF);
    assert_eq!(pareto_k(&normals(1000).iter().map(|z| 5.0 + 1e-15 * z).collect::<Vec<_>>()), -INF);
    assert_eq!(k(0.0, &[20.0]), INF);
    assert_eq!(k(-INF, &[0.0, 0.0]), INF);
    assert_eq!([k(-INF, &[]), k(0.0, &[NAN]), k(0.0, &[INF]), pareto_k(&normals(20))], [INF; 4]);
}

#[test]
fn sums_of_weights_survive_extremes() {
    assert_same("sum", &[log_sum_exp(&[1000.0, 1000.0, -INF])], &[1000.0 + 2f64.ln()]);
    let sums = [&[][..], &[-INF], &[INF, 0.0], &[NAN, INF]].map(log_sum_exp);
    assert_same("sums", &sums, &[-INF, -INF, INF, NAN]);
    assert_same("kish", &[&[-1e16; 3][..], &[0.0, 3f64.ln()], &[-INF]].map(kish_ess), &[3.0, 1.6, 0.0]);
}

#[test]
fn loo_gives_the_exact_prediction_of_a_normal_mean() {
    // The posterior is that of ten observations of unit variance and mean 0, of which one is at 1.
    let log_normal =
        |x: f64, variance: f64| -(x * x / variance + (std::f64::consts::TAU * variance).ln()) / 2.0;
    let log_likelihoods: Vec<f64> =
        normals(40_000).iter().map(|z| log_normal(1.0 - z / 10f64.sqrt(), 1.0)).collect();
    let log_ratios: Vec<f64> = log_likelihoods.iter().map(|value| -value).collect();
    let error = (1.0 / kish_ess(&log_ratios) - 1.0 / 40_000.0).sqrt();
    let point = PointwiseLoo::of(&log_likelihoods);
    assert_within(point.elpd, log_normal(10.0 / 9.0, 10.0 / 9.0), 4.0 * error);
    assert!(point.k < PARETO_K_LIMIT);

    let mut loo = Loo::default();
    loo.push(point);
    loo.push(PointwiseLoo::of(&[0.0, -INF]));
    assert_eq!((loo.elpd(), loo.n_unreliable()), (-INF, 1));
}

#[test]
fn values_are_rounded_by_their_uncertainty() {
    for (value, uncertainty, expected) in [
        (810.2, 24.3, "810 ± 24"),
        (1.32e-12, 2.1e-14, "(1.320 ± 0.021)e-12"),
        (6.02214e23, 3.1e19, "(6.02214 ± 0.00031)e23"),
        (1_700_000_123.456, 0.21, "1700000123.46 ± 0.21"),
        (1_700_000_123.456, 240.0, "1700000120 ± 240"),
        (12_345.0, 1234.0, "12300 ± 1200"),
        (9.9996, 0.0996, "10.00 ± 0.10"),
        (9.9999e-7, 2e-8, "(1.000 ± 0.020)e-6"),
        (-0.004, 1.2, "0.0 ± 1.2"),
        (-0.06, 1.2, "-0.1 ± 1.2"),
        (3.0, 250.0, "0 ± 250"),
        (0.0, 3e-9, "(0.0 ± 3.0)e-9"),
        (1.0, 1e-30, "1.000000000000000 ± 0.000000000000001"),
        (2.5, 0.0, "2.5"),
        (-0.0, 0.0, "0"),
        (1_700_000_123.0, 0.0, "1700000123"),
        (1.32e-12, NAN, "1.32e-12"),
        (1.0 / 3.0, INF, "0.333333 ± ∞"),
        (-INF, 1.0, "-∞ ± 1.0"),
        (NAN, NAN, "NaN"),
    ] {
        assert_eq!(Rounded::new(value, uncertainty).to_string(), expected);
    }
    let rounded = Rounded::new(1.32e-12, 2.1e-14);
    assert_eq!((rounded.value(), rounded.uncertainty()), ("1.320".into(), Some("0.021".into())));
    assert_eq!((rounded.exponent(), rounded.format(9.876e-13)), (-12, "0.988e-12".into()));
}

#[test]
fn bare_numbers_keep_their_significant_digits() {
    let written =
        [0.5, -1234.5, 0.9996, 1.32e-12, 123_456_789.0, -0.0, INF].map(|value| significant(value, 3));
    assert_eq!(written, ["0.500", "-1230", "1.00", "1.32e-12", "1.23e8", "0", "∞"]);
}

/// Numbers of every kind, with many ties and near ties.
fn awkward() -> impl Strategy<Value = f64> {
    prop_oneof![
        8 => (-3..3).prop_map(f64::from),
        8 => (0..50).prop_map(|steps| 1.0 + f64::from(steps) * f64::EPSILON),
        8 => proptest::num::f64::ANY,
        1 => proptest::sample::select(vec![INF, -INF, -0.0, f64::MAX, f64::MIN, 5e-324, NAN]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn shortcuts_agree_on_any_chains(chains in (0..14usize).prop_flat_map(|len| vec(vec(awkward(), len), 0..4))) {
        let chains = slices(&chains);
        let convergence = Convergence::of(&chains);
        assert_same("shortcuts", &[r_hat(&chains), ess_mean(&chains)], &[convergence.r_hat, convergence.ess_mean]);
        assert!(fields(convergence).iter().all(|&field| field >= 0.0 || field.is_nan()));
        assert!(autocorrelation(&chains, 20).iter().all(|rho| rho.abs() <= 1.0 + ROUNDING || rho.is_nan()));
        autocorrelation_time(&chains);
    }

    #[test]
    fn any_values_are_put_in_order(values in vec(awkward().prop_filter("NaN", |value| !value.is_nan()), 1..80)) {
        let sorted = Sorted::new(&values, None);
        for x in &values {
            let n_below = values.iter().filter(|&value| value <= x).count();
            assert_eq!(sorted.cdf(*x), n_below as f64 / values.len() as f64);
        }
    }

    #[test]
    fn intervals_hold_their_share(pairs in vec((-9.0..9.0, awkward()), 0..30), p in 0.0..1.0) {
        let (values, weights): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
        let sorted = Sorted::new(&values, Some(&weights));
        let (low, high) = sorted.hdi(p);
        let quantiles = [0.0, p, 1.0].map(|p| sorted.quantile(p));
        if !low.is_nan() {
            assert!(sorted.cdf(high) - sorted.cdf(low.next_down()) >= p - ROUNDING);
            assert!(quantiles.is_sorted_by(|a, b| *a <= b + ROUNDING));
        }
    }

    #[test]
    fn smoothed_weights_sum_to_one(log_weights in vec(prop_oneof![9 => -30.0..30.0, 1 => awkward()], 0..120)) {
        let (smoothed, k) = smooth(&log_weights);
        assert_eq!(k, pareto_k(&log_weights));
        if log_sum_exp(&log_weights).is_finite() {
            assert_within(log_sum_exp(&smoothed), 0.0, ROUNDING);
        }
        assert!(!PointwiseLoo::of(&log_weights).k.is_nan());
    }

    #[test]
    fn rounded_values_read_back(value in awkward(), uncertainty in awkward(), digits in 0..20usize) {
        let rounded = Rounded::new(value, uncertainty);
        assert!(!rounded.to_string().is_empty() && !significant(value, digits).is_empty());
        if value.abs() < 1e300 && uncertainty > 0.0 && uncertainty < 1e300 {
            let read = rounded.format(value).parse().unwrap();
            assert_within(read, value, 0.051 * uncertainty + 1e-15 * value.abs());
            assert!(rounded.uncertainty().unwrap().parse::<f64>().unwrap() > 0.0);
        }
    }
}
