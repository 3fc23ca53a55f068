//! Problems with known answers, and the marking of a fit against them.

pub mod exact;
pub mod nist;

use credence::analysis::summary::Statistic;
use credence::data::{Column, ReadOptions, Table, read_table};
use credence::infer::Settings;
use credence::math::random::{self, Rng};
use credence::project::{Dataset, Findings, Spec, threads};
use std::path::{Path, PathBuf};

pub struct Problem {
    pub name: String,
    pub spec: Spec,
    pub log_evidence: f64,
    /// The name, mean and sd of some quantities.
    pub moments: Vec<(String, f64, f64)>,
}

pub fn reference(path: &str) -> PathBuf {
    Path::new(&std::env::var("CREDENCE_REFERENCE_DIR").expect("CREDENCE_REFERENCE_DIR is set")).join(path)
}

pub fn read(path: &Path) -> Table {
    read_table(&std::fs::read(path).unwrap(), &ReadOptions::default()).unwrap().table
}

pub fn case(name: &str) -> Problem {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    let is_borrowed = name.starts_with("burst") || name.starts_with("photopeak");
    let data =
        if is_borrowed { reference(&format!("cases/{name}/data.csv")) } else { folder.join("data.csv") };
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let mut spec = spec(&std::fs::read_to_string(folder.join("model.txt")).unwrap(), &[]);
    if is_borrowed || data.exists() {
        spec.tables = vec![Dataset::of_table("data", read(&data))];
    }
    let moments = expected["summary"].as_object().unwrap().iter();
    let moments = moments
        .map(|(name, found)| (name.clone(), found["mean"].as_f64().unwrap(), found["sd"].as_f64().unwrap()));
    Problem {
        name: name.to_owned(),
        spec,
        log_evidence: expected["log_evidence"].as_f64().unwrap(),
        moments: moments.collect(),
    }
}

pub fn spec(text: &str, columns: &[(&str, &[f64])]) -> Spec {
    let table = Table {
        columns: columns.iter().map(|(name, values)| Column::numbers(name, values.to_vec())).collect(),
    };
    let tables = if columns.is_empty() { Vec::new() } else { vec![Dataset::of_table("data", table)] };
    Spec { text: text.to_owned(), tables, settings: Settings::default(), wants_loo: false }
}

pub fn with(spec: &Spec, method: &str, seed: u64, options: &[(&str, &str)]) -> Spec {
    let options = options.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    Spec {
        settings: Settings { method: method.to_owned(), seed, options, ..spec.settings.clone() },
        ..spec.clone()
    }
}

/// Tests already run side by side, so each fit keeps to one thread.
pub fn fit(spec: &Spec) -> Findings {
    threads::fit(spec, 1, false).unwrap_or_else(|failure| panic!("{}", failure.describe(&spec.text))).findings
}

pub fn statistic<'f>(findings: &'f Findings, name: &str) -> &'f Statistic {
    findings.summary.iter().find(|statistic| statistic.name == name).unwrap()
}

pub fn rng() -> Rng {
    random::stream(1, &[])
}

pub fn noisy(means: impl IntoIterator<Item = f64>, sd: f64, rng: &mut Rng) -> Vec<f64> {
    means.into_iter().map(|mean| mean + sd * random::normal(rng)).collect()
}

/// Evenly spaced, with both ends.
pub fn grid(from: f64, to: f64, n: usize) -> Vec<f64> {
    (0..n).map(|idx| from + (to - from) * idx as f64 / (n - 1) as f64).collect()
}

impl Problem {
    /// How the findings miss the answer: a mean by more than `tolerance` sds, an sd by more than that
    /// share, or the evidence by more than `n_errors` of its quoted error. The answers' own log
    /// evidence is good to 0.002.
    pub fn misses(&self, findings: &Findings, tolerance: f64, n_errors: f64) -> Vec<String> {
        let moments = self.moments.iter().filter_map(|(name, mean, sd)| {
            let found = statistic(findings, name);
            let is_right =
                (found.mean - mean).abs() <= tolerance * sd && (found.sd / sd - 1.0).abs() <= tolerance;
            (!is_right).then(|| format!("{name} is {:e} ± {:e}, not {mean:e} ± {sd:e}", found.mean, found.sd))
        });
        let evidence = findings.evidence.filter(|found| {
            !(..=n_errors * found.error.hypot(0.002)).contains(&(found.value - self.log_evidence).abs())
        });
        moments
            .chain(evidence.map(|found| format!("the log evidence is {found:?}, not {}", self.log_evidence)))
            .collect()
    }

    pub fn assert_right(&self, method: &str, seed: u64) -> Findings {
        let findings = fit(&with(&self.spec, method, seed, &[]));
        let misses = self.misses(&findings, if method == "auto" { 0.1 } else { 0.25 }, 4.0);
        assert!(
            misses.is_empty() && findings.is_reliable(),
            "{} by {method}, seed {seed}: {misses:?} {:?}",
            self.name,
            findings.troubles
        );
        findings
    }
}
