//! The engine's side of the benchmark. It is also built alone, as a WebAssembly module.

use credence::data::{ReadOptions, Table, read_table};
use credence::model::{Model, Source};
use std::hint::black_box;

pub fn table() -> Table {
    read_table(include_bytes!("../../tests/cases/peaks-2/data.csv"), &ReadOptions::default()).unwrap().table
}

/// The mean log likelihood over `n` points near the best fit.
pub fn mean_over(n: u32, mut log_likelihood: impl FnMut([f64; 8]) -> f64) -> f64 {
    let at = |idx: u32| [5.8, 9.6, 200.0, 4.98 + 1e-6 * f64::from(idx), 0.5, 60.0, 5.78, 0.2];
    (0..n).map(|idx| log_likelihood(black_box(at(idx)))).sum::<f64>() / f64::from(n)
}

/// Compiling the model is part of the time, but is spread over all `n` evaluations.
#[unsafe(no_mangle)]
pub extern "C" fn evaluate(n: u32) -> f64 {
    let table = table();
    let model =
        Model::compile(include_str!("../../tests/cases/peaks-2/model.txt"), &[Source::whole("data", &table)]);
    let mut machine = model.unwrap().likelihood_machine();
    mean_over(n, |parameters| machine.run(&parameters)[0])
}
