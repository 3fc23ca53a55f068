//! Credence's side of the comparison with other tools. It leaves each run's result and draws in the folder that
//! `CREDENCE_RUNS_DIR` names, for `compare.py`. Run it with `scripts/bench --peers`.

#[path = "../../tests/browser/driver.rs"]
pub mod driver;
#[path = "../../tests/exam/mod.rs"]
pub mod exam;
#[path = "../page.rs"]
mod page;

use driver::Site;
use std::path::PathBuf;

const N_SEEDS: u64 = 5;

/// A method, its cases, and the options that make it draw as much as its peer does.
type Work = (&'static str, &'static [&'static str], &'static [(&'static str, &'static str)]);

const WORK: [Work; 4] = [
    ("ensemble", &["cosine-narrow"], &[("steps", "2500")]),
    ("nuts", &["photopeak", "peaks-2"], &[("steps", "2500")]),
    ("auto", &["photopeak", "cosine-wide", "burst", "peaks-2"], &[]),
    ("map", &["burst"], &[]),
];

fn main() {
    let folder = PathBuf::from(std::env::var_os("CREDENCE_RUNS_DIR").expect("CREDENCE_RUNS_DIR is set"));
    let site = Site::new("dist");
    for (method, cases, options) in WORK {
        for (case, seed) in cases.iter().flat_map(|case| (1..=N_SEEDS).map(move |seed| (case, seed))) {
            let (mut result, browser) =
                page::fit(&site, exam::with(&exam::case(case).spec, method, seed, options), 1);
            result["seconds_again"] = page::fit_again(&browser)["seconds"].take();
            let path = folder.join(format!("{method}-{case}-{seed}"));
            std::fs::write(path.with_extension("json"), result.to_string()).unwrap();
            if !options.is_empty() {
                std::fs::write(path.with_extension("csv"), browser.download("Draws (CSV)")).unwrap();
            }
        }
    }
}
