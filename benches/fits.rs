//! Whole fits by the default method, in Chromium and natively.
//! Run it with `scripts/bench`, which builds the site.

#[path = "../tests/browser/driver.rs"]
pub mod driver;
#[path = "../tests/exam/mod.rs"]
pub mod exam;
mod page;
mod peak;

use credence::project::Spec;
use driver::Site;
use exam::{case, exact, spec, with};
use peak::{PEAK, peak_on_a_line};

const N_SEEDS: u64 = 3;

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let site = Site::new("dist");
    let mut names =
        vec!["cosine-narrow", "cosine-wide", "peaks-0", "peaks-1", "peaks-2", "peaks-3", "partons"];
    if std::env::var_os("CREDENCE_REFERENCE_DIR").is_some() {
        names.splice(..0, ["photopeak", "burst"]);
    }
    let mut problems: Vec<(&str, Spec)> = names.into_iter().map(|name| (name, case(name).spec)).collect();
    for (name, n_rows) in [("Peak, 100,000 rows", 100_000), ("Peak, a million rows", 1_000_000)] {
        let [x, y] = peak_on_a_line(n_rows);
        problems.push((name, spec(PEAK, &[("x", &x), ("y", &y)])));
    }
    problems.push(("Hierarchy of 200", exact::hierarchical(198, 1.0).spec));

    println!(
        "{:20}{:>10}{:>24}{:>24}",
        "Seconds", "Native", "One worker, and again", "Two workers, and again"
    );
    for (name, spec) in problems {
        let seeded = || (1..=N_SEEDS).map(|seed| with(&spec, "auto", seed, &[]));
        print!("{name:20}{:10.3}", median(seeded().map(|spec| exam::fit(&spec).seconds)));
        for n_workers in [1, 2] {
            let both = |spec| {
                let (first, browser) = page::fit(&site, spec, n_workers);
                [first, page::fit_again(&browser)].map(|result| result["seconds"].as_f64().unwrap())
            };
            let runs: Vec<[f64; 2]> = seeded().map(both).collect();
            (0..2).for_each(|which| print!("{:12.3}", median(runs.iter().map(|run| run[which]))));
        }
        println!();
    }
}
