//! Mistakes against the exact words that a student reads. The cases are in `errors.txt`.

use crate::support::*;
use credence::model::{Model, Source};

#[test]
fn each_mistake_has_its_position_and_message() {
    for case in include_str!("errors.txt").split("\n\n") {
        let (expected, text): (Vec<&str>, Vec<&str>) = case.lines().partition(|line| line.starts_with("! "));
        let text = text.join("\n");
        let problems = try_compile(&text, &small_table()).err().unwrap_or_default();
        let found = problems.iter().map(|problem| {
            let (line, column) = problem.span.position(&text);
            format!("! {line}:{column} {}", problem.message)
        });
        assert!(!expected.is_empty(), "{text}");
        assert_eq!(found.collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn a_description_marks_the_place_in_characters() {
    let text = "σ ~ uniform(0, 1)\ny ~ normal(σ * np.exp(x), dy)";
    let problems = try_compile(text, &small_table()).err().unwrap();
    let expected = [
        "line 2, column 16: There is no function `np.exp`. Did you mean `exp`?",
        "    y ~ normal(σ * np.exp(x), dy)",
        "                   ^^^^^^",
    ];
    assert_eq!(problems[0].describe(text), expected.join("\n"));
}

#[test]
fn a_name_in_two_tables_must_say_which() {
    let table = small_table();
    let sources = [Source::whole("p", &table), Source::whole("q", &table)];
    let problems = Model::compile("a ~ flat()\np.y ~ normal(a * x, 1)", &sources).err().unwrap();
    assert_eq!(problems[0].message, "More than one table has a column `x`. Choose among `p.x` and `q.x`.");
}

#[test]
fn an_empty_model_says_how_to_start() {
    let problems = Model::compile("# nothing yet", &[]).err().unwrap();
    assert_eq!(problems[0].message, "The model is empty. Start with a prior, such as `a ~ uniform(0, 10)`.");
}
