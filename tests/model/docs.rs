//! The language's reference page lists everything.

use credence::model::{FUNCTIONS, SPECIAL_DISTRIBUTIONS, distributions};

const PAGE: &str = include_str!("../../docs/language.md");

pub fn examples() -> Vec<&'static str> {
    PAGE.split("```model\n").skip(1).filter_map(|rest| rest.split("```").next()).collect()
}

#[test]
fn every_function_and_distribution_is_listed() {
    let functions = FUNCTIONS.iter().map(|function| function.signature.to_owned());
    let special = SPECIAL_DISTRIBUTIONS.iter().map(|special| special.signature.to_owned());
    for signature in functions.chain(distributions::ALL.iter().map(|found| found.signature())).chain(special)
    {
        assert!(PAGE.contains(&format!("`{signature}`")), "{signature}");
    }
}
