//! The language's reference page lists everything, and its examples compile.

use crate::support::*;
use credence::model::{FUNCTIONS, distributions};

const PAGE: &str = include_str!("../../docs/language.md");

pub fn examples() -> Vec<&'static str> {
    PAGE.split("```model\n").skip(1).filter_map(|rest| rest.split("```").next()).collect()
}

#[test]
fn every_function_and_distribution_is_listed() {
    let functions = FUNCTIONS.iter().map(|function| function.signature.to_owned());
    let special = ["dirichlet(alpha)", "flat()", "measured(mean, sd)", "poisson_process(rate, total)"];
    for signature in functions
        .chain(distributions::ALL.iter().map(|found| found.signature()))
        .chain(special.map(str::to_owned))
    {
        assert!(PAGE.contains(&format!("`{signature}`")), "{signature}");
    }
}

#[test]
fn every_example_compiles_against_the_table_shown() {
    let shown = PAGE.split("```csv\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let table = credence::data::read_table(shown.as_bytes(), &Default::default()).unwrap().table;
    assert_eq!(table, small_table());
    assert!(!examples().is_empty());
    for text in examples() {
        let mut target = target(text, &table);
        assert!(prior_draws(&mut target, 50).iter().any(|u| target.density(u).is_possible()), "{text}");
    }
}
