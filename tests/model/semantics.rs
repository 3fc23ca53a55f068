//! What each part of the language means.

use crate::support::*;
use credence::data::{Table, read_table};
use credence::model::{Model, Source};
use std::f64::consts::PI;
use std::path::Path;

#[test]
fn operators_bind_as_on_paper() {
    for (formula, expected) in [
        ("1 + a * 4 - 6 / a / 2", 12.0),
        ("-a^2", -9.0),
        ("2^a^2", 512.0),
        ("2**-a", 0.125),
        ("a - -1", 4.0),
        ("(a > 2) + (a >= 4) + (a != 3) + (a == 3)", 2.0),
        ("a + 1 < 2 * a", 1.0),
        ("1 < a < 2", 0.0),
        ("a * pi + (a < inf)", 3.0 * PI + 1.0),
        ("a * .5e1 + 1. + 1E-1", 16.1),
        ("2 × a − 1", 5.0),
        ("a +\n 1", 4.0),
        ("(a # three\r\n\n + 1)", 4.0),
        ("max(a, 1, 7) + min([a, 2])", 9.0),
    ] {
        assert_close(value_at(formula, 3.0), expected, 1e-15, formula);
    }
}

fn with_data(formula: &str) -> f64 {
    log_likelihood(&format!("a ~ flat()\nloglike += {formula}"), &small_table(), &[2.0])
}

#[test]
fn scalars_broadcast_and_a_vector_is_summed() {
    for (formula, expected) in [
        ("a + x", 20.0),
        ("-a * size(x)", -10.0),
        ("a * x[2] + max(x)", 6.0),
        ("a * (tel == \"b\")", 4.0),
        ("[a, 10, 100][tel]", 124.0),
        ("x * previous(a + x)", 40.0),
        ("uniform_lpdf(x, 0, 5) + a + log(5)", 10.0),
        ("count_between(n, 1, a + 1)", 2.0),
        ("count_between(n, a, 0)", 0.0),
        ("count_between(n, x, x + a)", 7.0),
        ("count_between(a * n, 2, 6)", 2.0),
    ] {
        assert_close(with_data(formula), expected, 1e-14, formula);
    }
}

#[test]
fn parameters_and_derived_scalars_are_reported() {
    let text = "θ ~ dirichlet([1, 2])\nz[2] ~ normal(0, 1)\noff[tel] ~ normal(z[1], 1)\nbump(h, m) = h * exp(-(x - m)^2)\n\
                mu = bump(θ[1], z[2]) + off[tel]\narea = θ[1] * sqrt(pi)\nk = 3\nw = 2 * z\ny ~ normal(mu, dy)";
    let model = compile(text, &small_table());
    assert_eq!(model.quantity_names().join(" "), "θ[1] θ[2] z[1] z[2] off[a] off[b] off[c] area w[1] w[2]");
    assert_eq!(model.dim(), 6);
    assert_eq!(
        model.parts.columns.iter().map(|column| &column.name).collect::<Vec<_>>(),
        ["tel", "x", "y", "dy"]
    );
}

#[test]
fn groups_may_be_any_whole_numbers() {
    let table = table(&[("g", &[20.0, -0.0, 20.0, 0.0, -3.0])]);
    let text = "z[g] ~ flat()\nloglike += z[g]\nloglike += 1000 * z[20]";
    assert_eq!(compile(text, &table).quantity_names(), ["z[-3]", "z[0]", "z[20]"]);
    assert_eq!(log_likelihood(text, &table, &[1.0, 10.0, 100.0]), 100_221.0);
}

#[test]
fn a_name_may_be_that_of_a_distribution_or_a_function() {
    let text = "gamma ~ gamma(1, 1)\nbeta = gamma * size(size)\nloglike += beta * size";
    assert_eq!(log_likelihood(text, &table(&[("size", &[1.0, 2.0])]), &[5.0]), 30.0);
}

#[test]
fn an_argument_hides_a_column_in_its_own_function_only() {
    let text = "a ~ flat()\ng(u) = u * sum(x)\nf(x) = g(x) + x\nloglike += f(a)";
    assert_eq!(log_likelihood(text, &small_table(), &[2.0]), 22.0);
}

#[test]
fn a_computed_column_can_be_observed() {
    let direct = with_data("normal_lpdf(y^2, a, 3)");
    let text = "a ~ flat()\ny2 = y^2\ny2 ~ normal(a, 3)";
    assert_close(log_likelihood(text, &small_table(), &[2.0]), direct, 1e-14, text);
}

#[test]
fn a_model_may_have_no_parameters() {
    assert!(target("y ~ normal(1 + 2 * x, dy)", &small_table()).density(&[]).is_possible());
}

#[test]
fn nan_is_zero_likelihood_and_is_counted_and_explained() {
    let text = "a ~ normal(0, 1)\nb = where(x > 0, log(x - 0.5), 0)\ny ~ normal(b + sqrt(a - x), dy)";
    let mut target = target(text, &small_table());
    assert!(target.density(&[5.0]).is_possible());
    assert_eq!(target.density(&[2.5]).log_likelihood, -INF);
    assert_eq!((target.tally.get().evaluations, target.tally.get().undefined), (2, 1));
    assert_eq!(
        target.model.explain_failure(&[2.5]).message,
        "`sqrt(a - x)` is undefined in row 4, with a = 2.500."
    );
}

#[test]
fn a_missing_cell_takes_its_row_from_the_columns_used_with_it() {
    let table = table(&[("x", &[1.0, f64::NAN, 3.0]), ("y", &[1.0, 10.0, 100.0]), ("t", &[1.0, 1.0, 1.0])]);
    assert_eq!(log_likelihood("a ~ flat()\nloglike += a * x * y\nloglike += t", &table, &[1.0]), 304.0);
}

#[test]
fn tables_stay_lined_up_past_missing_cells() {
    let (first, second) = (table(&[("x", &[f64::NAN, 2.0, 3.0])]), table(&[("x", &[10.0, 100.0, f64::NAN])]));
    let sources = [Source::whole("p", &first), Source::whole("q", &second)];
    let model = Model::compile("a ~ flat()\nloglike += a * p.x * q.x", &sources).unwrap();
    assert_eq!(model.likelihood_machine().run(&[1.0]), [200.0]);
}

#[test]
fn truncation_is_not_a_step() {
    for (line, has_steps) in [
        ("y ~ exponential(a) in [1, 10]", false),
        ("y ~ student_t(a, a, 1) in [1, 10]", false),
        ("y ~ normal(a * (x > 2), 1)", false),
        ("y ~ normal(x > a, 1)", true),
        ("loglike += count_between(y, 0, a)", true),
    ] {
        assert_eq!(
            compile(&format!("a ~ uniform(0, 9)\n{line}"), &small_table()).has_steps(),
            has_steps,
            "{line}"
        );
    }
}

#[test]
fn a_thinned_likelihood_has_its_share_of_the_rows() {
    let mut whole =
        target("a ~ normal(0, 1)\ny ~ normal(a * x, 2)", &table(&[("x", &[1.0; 1000]), ("y", &[3.0; 1000])]));
    let thinned = whole.thinned(5).density(&[0.4]).log_likelihood;
    assert_close(5.0 * thinned, whole.density(&[0.4]).log_likelihood, 1e-13, "thinned");
}

#[test]
fn periods_and_identical_components_are_found() {
    let text = "a ~ uniform(0, 4)\nb ~ uniform(0, 4)\nphi ~ uniform(0, 2 * pi)\ny ~ normal(exp(-a * x) + exp(-b * x) + cos(x + phi), 1)";
    let model = compile(text, &small_table());
    assert_eq!(model.symmetry().is_periodic, [false, false, true]);
    assert_eq!(model.symmetry().exchangeable, [[[0], [1]]]);
}

#[test]
fn every_reference_model_compiles_and_can_be_evaluated() {
    let mut n_cases = 0;
    for case in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").read_dir().unwrap() {
        let case = case.unwrap().path();
        let Ok(text) = std::fs::read_to_string(case.join("model.txt")) else { continue };
        // Cases whose data are not in the repository get a few rows with the same names.
        let table = match std::fs::read(case.join("data.csv")) {
            Ok(bytes) => read_table(&bytes, &Default::default()).unwrap().table,
            Err(_) if try_compile(&text, &Table::default()).is_ok() => Table::default(),
            Err(_) => {
                table(&[("t", &[5.0, 600.0]), ("energy", &[160.0, 161.0]), ("counts", &[1900.0, 2200.0])])
            }
        };
        let mut target = target(&text, &table);
        assert!(prior_draws(&mut target, 50).iter().any(|u| target.density(u).is_possible()), "{case:?}");
        n_cases += 1;
    }
    assert!(n_cases > 0);
}

#[test]
fn repeated_rows_count_as_often_as_they_occur() {
    let cells = |period: usize| (0..5000).map(|row| (row % period) as f64).collect::<Vec<_>>();
    let (group, n) = (cells(3), cells(7));
    let text = "r[g] ~ gamma(2, 1)\nn ~ poisson(r[g])";
    let rates = [0.5, 2.0, 9.0];
    let row = |(&group, &n): (&f64, &f64)| {
        let rate: f64 = rates[group as usize];
        n * rate.ln() - rate - libm::lgamma(n + 1.0)
    };
    let expected: f64 = group.iter().zip(&n).map(row).sum();
    let found = log_likelihood(text, &table(&[("g", &group), ("n", &n)]), &rates);
    assert!((found / expected - 1.0).abs() < 1e-12, "{found} is not {expected}");
}

#[test]
fn whole_powers_of_data_are_exact() {
    let text = "a ~ flat()\nloglike += a * ((x^2 == x * x) + (x^3 == x * x * x))";
    assert_eq!(log_likelihood(text, &small_table(), &[1.0]), 10.0);
}
