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
        let fixed = fix(&text, "a", -1.5).unwrap();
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

#[test]
fn an_entry_of_a_vector_is_fixed_and_freed() {
    let table = small_table();
    for (prior, mean, entry) in [
        ("c[3] ~ normal(0, 1)  # in V\n", "c[1] + c[2] * x + c[3] * x^2", "c[2]"),
        ("c[tel] ~ normal(0, 1); ", "c[tel]", "c[b]"),
        ("c[n > 0] ~ flat()\r\nd ~ flat()\n", "c[n > 0] + d", "c[1]"),
        ("c ~ dirichlet([1, 2, 3])\n", "c[1] + c[2] * x + c[3] * x^2", "c[2]"),
    ] {
        let text = format!("{prior}y ~ normal({mean}, dy)");
        let held = fix(&fix(&text, entry, 0.1).unwrap(), entry, 0.3).unwrap();
        let [found] = &fixed(&held)[..] else { panic!("{held}") };
        assert_eq!((&*found.name, found.value), (entry, 0.3));
        assert!(!compile(&held, &table).quantity_names().contains(&entry));
        assert_eq!(compile(&held, &table).unit("c[1]"), compile(&text, &table).unit("c[1]"));
        let expected = log_likelihood(&text, &table, &[0.2, 0.3, 0.5]);
        assert_close(log_likelihood(&held, &table, &[0.2, 0.5]), expected, 1e-13, &held);
        assert_eq!(free(&held, entry), Some(text));
    }
}

#[test]
fn free_shares_divide_what_a_fixed_one_leaves() {
    let mut prior = target("s ~ dirichlet([1, 5, 3])\ns[2] = 0.4", &Default::default());
    let draws: Vec<_> = prior_draws(&mut prior, 2000).iter().map(|u| prior.parameters(u)).collect();
    let u = prior.coordinates_of(&[0.2, 0.4]);
    assert_close(prior.parameters(&u)[0], 0.2, 1e-12, "s[1]");
    assert!(draws.iter().all(|draw| (draw[0] + draw[1] - 0.6).abs() < 1e-12));
    assert_follows(draws.iter().map(|draw| draw[0]).collect(), |x| 1.0 - (1.0 - x / 0.6).powi(3), "s[1]");
    let settled = "s ~ dirichlet([1, 1])\ns[1] = 0.25\ny ~ normal(s[2], dy)";
    let expected = log_likelihood("y ~ normal(0.75, dy)", &small_table(), &[]);
    assert_eq!(log_likelihood(settled, &small_table(), &[]), expected);
}

#[test]
fn a_weight_scales_the_log_likelihood_and_holds_the_noise() {
    let text = "a ~ flat()\ns ~ loguniform(0.01, 9)\ny ~ normal(a * x, s)";
    let weighted = compile(text, &small_table()).with_weight(0, 4.0, &[2.0, 0.5]).unwrap();
    let expected = log_likelihood(text, &small_table(), &[2.2, 0.5]) / 4.0;
    assert_close(log_likelihood(&weighted, &small_table(), &[2.2]), expected, 1e-13, &weighted);
}

#[test]
fn only_a_comment_that_names_a_unit_gives_one() {
    let text = "a ~ flat() # slope, in m/s\nb[2] ~ flat() # in V\nc ~ flat() # in the window\n# in s\n\
                d = 2 * a  # in km\ne ~ flat(); f ~ flat() # in K";
    let model = compile(text, &Default::default());
    let labels = ["a", "b[2]", "c", "d", "e", "f"].map(|name| model.label(name));
    assert_eq!(labels, ["a (m/s)", "b[2] (V)", "c", "d (km)", "e", "f (K)"]);
}
