//! Whole fits by the default method, in Chromium and natively, and a large file through the page.
//! Run it with `scripts/bench`, which builds the site.

#[path = "../tests/browser/driver.rs"]
pub mod driver;
#[path = "../tests/exam/mod.rs"]
pub mod exam;
mod page;

use credence::project::Spec;
use driver::{Browser, Site};
use exam::{case, exact, grid, noisy, rng, spec, with};
use page::open;
use std::fmt::Write;

const N_SEEDS: u64 = 3;
const PEAK: &str = "a ~ uniform(-10, 10)\nb ~ uniform(-10, 10)\nh ~ uniform(0, 10)\nc ~ uniform(0, 10)\n\
                    w ~ uniform(0.05, 3)\ny ~ normal(a + b * x + h * exp(-(x - c)^2 / (2 * w^2)), 1)";

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn peak_on_a_line(n_rows: usize) -> [Vec<f64>; 2] {
    let x = grid(0.0, 10.0, n_rows);
    let y = noisy(x.iter().map(|x| 1.0 + 0.3 * x + 2.0 * (-2.0 * (x - 6.0).powi(2)).exp()), 1.0, &mut rng());
    [x, y]
}

fn main() {
    let site = Site::new("dist");
    let mut names = vec!["cosine-narrow", "cosine-wide", "peaks-2", "peaks-3", "partons"];
    if std::env::var_os("CREDENCE_REFERENCE_DIR").is_some() {
        names.splice(..0, ["photopeak", "burst"]);
    }
    let mut problems: Vec<(&str, Spec)> = names.into_iter().map(|name| (name, case(name).spec)).collect();
    for (name, n_rows) in [("Peak, 100,000 rows", 100_000), ("Peak, a million rows", 1_000_000)] {
        let [x, y] = peak_on_a_line(n_rows);
        problems.push((name, spec(PEAK, &[("x", &x), ("y", &y)])));
    }
    problems.push(("Hierarchy of 200", exact::hierarchical(198, 1.0).spec));

    println!("{:20}{:>12}{:>12}{:>12}", "Seconds", "Native", "One worker", "Two workers");
    for (name, spec) in problems {
        let seeded = || (1..=N_SEEDS).map(|seed| with(&spec, "auto", seed, &[]));
        let native = median(seeded().map(|spec| exam::fit(&spec).seconds));
        let seconds = |spec, n_workers| page::fit(&site, spec, n_workers).0["seconds"].as_f64().unwrap();
        let [one, two] = [1, 2].map(|n_workers| median(seeded().map(|spec| seconds(spec, n_workers))));
        println!("{name:20}{native:12.3}{one:12.3}{two:12.3}");
    }

    let ([x, y], mut text) = (peak_on_a_line(1_000_000), "x,y,dy\n".to_owned());
    x.iter().zip(y).for_each(|(x, y)| writeln!(text, "{x:.6},{y:.6},1.000000").unwrap());
    let browser = Browser::new();
    let is_plotted = "document.querySelector('#explorer canvas')?.width > 300";
    let seconds = median((0..N_SEEDS).map(|_| open(&browser, &site, 1, "rows.csv", &text, is_plotted)));
    println!("Reading and plotting a million rows ({} MB): {seconds:.2} s", text.len() >> 20);
}
