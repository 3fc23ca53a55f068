//! Opening labs and working on them.

use credence::lab::{Action, Bench, Lab, Work, rehearse};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use std::rc::Rc;

pub const FIXTURE: &str = include_str!("../fixtures/lab-1.md");

/// A lab of this body, which starts on line 6.
pub fn with_front(body: &str) -> String {
    format!("---\nformat: 1\nid: test\ntitle: Test\n---\n{body}")
}

pub fn lab(text: &str) -> Rc<Lab> {
    Rc::new(Lab::parse(text).unwrap_or_else(|mistakes| panic!("{mistakes:#?}")))
}

/// A student who has not started.
pub fn bench(text: &str, student: &str) -> Bench {
    let lab = lab(text);
    let work = Work::new(&lab.id, student);
    Bench::new(lab, Rc::new(work))
}

pub fn after(bench: &Bench, actions: impl IntoIterator<Item = Action>) -> Bench {
    let mut work = Work::clone(&bench.work);
    actions.into_iter().for_each(|action| work.apply(action));
    bench.with(work)
}

/// Those that reading finds, or else those that rehearsing does.
pub fn mistakes(text: &str) -> Vec<String> {
    let found = Lab::parse(text).map_or_else(|mistakes| mistakes, |lab| rehearse(&Rc::new(lab)));
    found.iter().map(ToString::to_string).collect()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
