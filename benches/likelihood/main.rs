//! One log likelihood of `peaks-2`: the engine in Chromium against the same formula written by hand
//! as native scalar Rust. Run it with `scripts/bench`, which builds the WebAssembly side.

#[path = "../../tests/browser/driver.rs"]
pub mod driver;
mod probe;

use credence::data::Values;
use std::hint::black_box;
use std::time::Instant;

const N_EVALUATIONS: u32 = 20_000;
const N_ROUNDS: usize = 25;

/// The constant terms are left out of the loop, as anyone writing it by hand would.
fn by_hand([x, y, dy]: &[Vec<f64>; 3], parameters: [f64; 8]) -> f64 {
    let [a, b, a1, loc1, sd1, a2, loc2, sd2] = parameters;
    let peak =
        |x: f64, height: f64, centre: f64, width: f64| height * (-((x - centre) / width).powi(2)).exp();
    let square = |((&x, y), dy): ((&f64, &f64), &f64)| {
        ((y - (a + b * x + peak(x, a1, loc1, sd1) + peak(x, a2, loc2, sd2))) / dy).powi(2)
    };
    -0.5 * x.iter().zip(y).zip(dy).map(square).sum::<f64>()
}

/// The nanoseconds for one evaluation, and the mean log likelihood.
fn timed(run: impl FnOnce() -> f64) -> [f64; 2] {
    let start = Instant::now();
    let mean = run();
    [start.elapsed().as_secs_f64() * 1e9 / f64::from(N_EVALUATIONS), mean]
}

fn main() {
    let folder = std::env::var("CREDENCE_PROBE_DIR").expect("run this benchmark through scripts/bench");
    let (site, browser) = (driver::Site::new(&folder), driver::Browser::new());
    browser.open(&site.url());
    // The module never calls the browser, but the crates in it declare imports all the same.
    browser.eval(
        "WebAssembly.instantiateStreaming(fetch('probe.wasm'), new Proxy({}, {get: () => new Proxy({}, {get: () => () => 0})}))
            .then(loaded => { window.probe = loaded.instance.exports; })",
    );
    let in_browser = format!(
        "(() => {{ const start = performance.now(), mean = probe.evaluate({N_EVALUATIONS});
                   return [(performance.now() - start) * 1e6 / {N_EVALUATIONS}, mean]; }})()"
    );
    let table = probe::table();
    let columns: [Vec<f64>; 3] = std::array::from_fn(|idx| match &table.columns[idx].values {
        Values::Numbers(values) => values.clone(),
        Values::Text(_) => panic!("the data are numbers"),
    });
    let constant: f64 = columns[2].iter().map(|dy| -(dy * std::f64::consts::TAU.sqrt()).ln()).sum();
    let hand_written =
        || probe::mean_over(N_EVALUATIONS, |parameters| by_hand(black_box(&columns), parameters)) + constant;

    // The three take turns, so that a busy spell slows them all alike.
    let round = |_| {
        let in_browser = serde_json::from_value(browser.eval(&in_browser)).unwrap();
        [timed(hand_written), timed(|| probe::evaluate(N_EVALUATIONS)), in_browser]
    };
    let rounds: Vec<[[f64; 2]; 3]> = (0..N_ROUNDS).map(round).collect();
    for (idx, name) in ["By hand, native scalar", "Engine, native", "Engine, Chromium"].iter().enumerate() {
        assert!((rounds[0][idx][1] - rounds[0][0][1]).abs() < 1e-6, "{name} gives another value");
        let best = rounds.iter().map(|round| round[idx][0]).fold(f64::INFINITY, f64::min);
        println!("{name:24}{best:6.0} ns");
    }
}
