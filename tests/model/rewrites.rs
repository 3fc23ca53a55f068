//! A rewritten model compiles, and means what the rewrite says.

use crate::support::*;
use credence::data::Column;
use credence::model::syntax::fixing::{fix, fixed, free};
use nalgebra::{DMatrix, DVector};

#[test]
fn correlated_noise_is_the_exact_multivariate_normal() {
    let (a, rho) = (2.1, -0.6f64);
    let sd = [0.2, 0.2, 0.3, 0.3, 0.4];
    let residuals = DVector::from_fn(5, |row, _| [1.1, 2.9, 5.2, 6.8, 9.1][row] - 1.0 - a * row as f64);
    let covariance = DMatrix::from_fn(5, 5, |i, j| sd[i] * sd[j] * rho.powi(i.abs_diff(j) as i32));
    let ln_volume = (std::f64::consts::TAU * &covariance).determinant().ln();
    let expected = -0.5 * (ln_volume + residuals.dot(&covariance.cholesky().unwrap().solve(&residuals)));
    let mut table = small_table();
    table.columns.push(Column::numbers("rho", vec![1.0; 5]));
    for text in [
        "a ~ flat()\ny ~ normal(1 + a * x, dy)",
        "a ~ flat(); y ~ normal(1 # offset\n + a * x, dy / 2 + dy / 2); curve = a",
    ] {
        let text = compile(text, &table).with_correlated_noise(0).unwrap();
        assert_close(log_likelihood(&text, &table, &[a, rho]), expected, 1e-12, &text);
    }
    assert_eq!(compile("a ~ flat()\nn ~ poisson(a)", &table).with_correlated_noise(0), None);
}

fn widened(prior: &str, centre: f64, factor: f64) -> Option<String> {
    let model = compile(&format!("{prior}\nloglike += a"), &small_table());
    let text = model.with_wider_priors(&[(0, centre)], factor)?;
    compile(&text, &small_table());
    text.lines().next().map(str::to_owned)
}

#[test]
fn wider_priors_keep_the_value_and_the_sign() {
    for (prior, centre, factor, expected) in [
        ("a ~ uniform(-1, 3)", 1.0, 3.0, "a ~ uniform(-5.0, 7.0)"),
        ("a ~ uniform(0, 4)", 1.0, 3.0, "a ~ uniform(0.0, 12.0)"),
        ("a ~ uniform(-4, 0)", -1.0, 3.0, "a ~ uniform(-12.0, 0.0)"),
        ("a ~ uniform(0, 4)", 1.0, 0.5, "a ~ uniform(0.5, 2.5)"),
        ("a ~ loguniform(1, 4)", 2.0, 3.0, "a ~ loguniform(0.25, 16.0)"),
        ("a ~ normal(0, 1 + 1) in [0, inf]", 1.0, 3.0, "a ~ normal(0, 3.0 * (1 + 1)) in [0, inf]"),
        ("a ~ exponential(2)", 1.0, 2.0, "a ~ exponential(0.5 * (2))"),
    ] {
        assert_eq!(widened(prior, centre, factor).as_deref(), Some(expected));
    }
    for prior in ["a ~ measured(1, 2)", "a ~ uniform(0, 6) periodic", "a[2] ~ uniform([0, 5], [2, 9])"] {
        assert_eq!(widened(prior, 1.0, 3.0), None, "{prior}");
    }
}

#[test]
fn a_fixed_parameter_leaves_the_same_likelihood() {
    for separator in ["\n", "; ", "\t; ", " # slope\n"] {
        let text = format!("a ~ normal(0,\n 1){separator}b ~ flat()\ny ~ normal(b + a^2 * x, dy)");
        let fixed = compile(&text, &small_table()).with_fixed(0, -1.5).unwrap();
        let expected = log_likelihood(&text, &small_table(), &[-1.5, 1.0]);
        assert_close(log_likelihood(&fixed, &small_table(), &[1.0]), expected, 1e-13, &fixed);
    }
}

#[test]
fn freeing_restores_the_prior() {
    let text = "a ~ uniform(0, 2 * pi) periodic   # rad\nb ~ flat()\ny ~ normal(b + a * x, dy)";
    let held = fix(&fix(text, "a", 1.0).unwrap(), "a", -2.5e-9).unwrap();
    let [found] = &fixed(&held)[..] else { panic!("{held}") };
    assert_eq!((&*found.name, found.value, &*found.prior), ("a", -2.5e-9, "uniform(0, 2 * pi) periodic"));
    assert_eq!(free(&held, "a").as_deref(), Some(text));
    assert_eq!(free(&held, "b"), None);

    let held = fix("a ~ normal(0, # mean\r\n 1); b ~ flat()", "a", 1.0).unwrap();
    assert_eq!(free(&held, "a").as_deref(), Some("a ~ normal(0, 1)\nb ~ flat()"));
    assert_eq!(fix("a[2] ~ flat()", "a", 1.0), None);
}
