//! Short ways to compile a model, evaluate it and compare the answer.

use credence::data::{Column, Table, Values};
use credence::math::random::stream;
use credence::model::{Model, Problem, Source, Target};
use std::rc::Rc;

pub const INF: f64 = f64::INFINITY;
/// Around the width of a lane and the length of a block.
pub const LENGTHS: [usize; 8] = [1, 3, 4, 5, 255, 256, 257, 1000];

pub fn table(columns: &[(&str, &[f64])]) -> Table {
    Table { columns: columns.iter().map(|(name, values)| Column::numbers(name, values.to_vec())).collect() }
}

/// The table that `docs/language.md` shows.
pub fn small_table() -> Table {
    let mut table = table(&[
        ("x", &[0.0, 1.0, 2.0, 3.0, 4.0]),
        ("y", &[1.1, 2.9, 5.2, 6.8, 9.1]),
        ("dy", &[0.2, 0.2, 0.3, 0.3, 0.4]),
        ("n", &[0.0, 3.0, 1.0, 7.0, 2.0]),
    ]);
    let values = Values::Text(["b", "a", "b", "c", "a"].map(str::to_owned).into());
    table.columns.push(Column { values, ..Column::numbers("tel", Vec::new()) });
    table
}

pub fn try_compile(text: &str, table: &Table) -> Result<Model, Vec<Problem>> {
    Model::compile(text, &[Source::whole("data", table)])
}

#[track_caller]
pub fn compile(text: &str, table: &Table) -> Model {
    match try_compile(text, table) {
        Ok(model) => model,
        Err(problems) => panic!("{}\nin\n{text}", problems[0].describe(text)),
    }
}

#[track_caller]
pub fn target(text: &str, table: &Table) -> Target {
    Target::new(Rc::new(compile(text, table)))
}

#[track_caller]
pub fn log_likelihood(text: &str, table: &Table, parameters: &[f64]) -> f64 {
    compile(text, table).likelihood_machine().run(parameters)[0]
}

/// A formula of the parameter `a`, with no data.
#[track_caller]
pub fn value_at(formula: &str, a: f64) -> f64 {
    let model = compile(&format!("a ~ flat()\nresult = {formula}"), &Table::default());
    model.quantity_machine().run(&[a])[1]
}

pub fn prior_draws(target: &mut Target, n_draws: usize) -> Vec<Vec<f64>> {
    let (mut rng, mut u) = (stream(1, &[]), vec![0.0; target.dim()]);
    let draw = |_| {
        target.draw_prior(&mut rng, &mut u);
        u.clone()
    };
    (0..n_draws).map(draw).collect()
}

pub fn is_within(found: f64, expected: f64, error: f64) -> bool {
    found == expected
        || found.is_nan() && expected.is_nan()
        || expected.is_finite() && (found - expected).abs() <= error
}

/// The tolerance is relative above 1, and absolute below.
#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64, what: &str) {
    let error = tolerance * expected.abs().max(1.0);
    assert!(is_within(found, expected, error), "{what}: {found:e}, not {expected:e}");
}

/// A Kolmogorov–Smirnov test that a sound sample fails once in 100,000 times, by the DKW inequality.
#[track_caller]
pub fn assert_follows(mut draws: Vec<f64>, cdf: impl Fn(f64) -> f64, what: &str) {
    assert!(draws.iter().all(|x| x.is_finite()), "{what}: a draw is not finite");
    draws.sort_by(f64::total_cmp);
    let n = draws.len() as f64;
    let limit = ((2.0 / 1e-5f64).ln() / (2.0 * n)).sqrt();
    for &x in &draws {
        let share = draws.partition_point(|&other| other <= x) as f64 / n;
        assert!((share - cdf(x)).abs() < limit, "{what}: {share} are up to {x}, not {}", cdf(x));
    }
}
