//! Reading a lab's file.

mod data;
mod prose;

use crate::support::*;
use credence::lab::{Lab, MAX_BYTES, publish};
use proptest::prelude::*;
use proptest::sample::Index;

#[test]
fn the_fixture_has_its_steps_and_blocks_with_any_line_ends() {
    let windows = format!("\u{feff}{}", FIXTURE.replace('\n', "\r\n"));
    for text in [FIXTURE.to_owned(), windows, FIXTURE.replace('\n', " \n"), FIXTURE.replace('\n', "\r")] {
        assert!(publish::from_file(text.as_bytes()).is_some_and(|read| read.is_ok()));
        let lab = lab(&text);
        assert_eq!(lab.steps.iter().map(|step| &step.title).collect::<Vec<_>>(), ["", "Counting", "Waves"]);
        assert_eq!(lab.questions().map(|(_, question)| question.points).sum::<f64>(), 11.0);
        assert_eq!((lab.block("total").unwrap().line, lab.question_number("noise")), (28, 5));
        assert_eq!(mistakes(&text), [""; 0]);
        assert_eq!(Lab::cover(&text).unwrap().title, "Counts and waves");
    }
}

#[test]
fn every_listed_lab_is_sound() {
    for name in std::fs::read_to_string("labs/index").unwrap().lines() {
        assert_eq!(mistakes(&std::fs::read_to_string(format!("labs/{name}.md")).unwrap()), [""; 0], "{name}");
    }
}

#[test]
fn mistakes_are_named_with_their_lines() {
    let formula = "```formula f\nask: ?\nvariable: x from 0 to 1\n";
    let data = "```data d\nrows: 3\n";
    for (body, mistake) in [
        ("\n\n```formul f\n```", "8: There is no kind of block called `formul`. Did you mean `formula`?"),
        ("```model\n```", "6: This block needs a name"),
        ("```model a-b\n```", "6: A block's name"),
        ("```model m\n```\n```model m\n```", "8: Another block is called `m`"),
        ("- ```model m\n  ```", "6: A block cannot be inside a list"),
        (
            "```model m\na = 1\nb = {sigm}\n```\n```knob sigma\nrange: 0 to 1\n```",
            "8: There is no block called `sigm`. Did",
        ),
        ("```model m\na = 1\nb = 2 *\n```", "8: "),
        ("```model m\n{m} {m} {m}\n```", "6: `{m}` refers to itself"),
        ("```text t\nask: Why\nnot?\n```", "8: Write `key: value`, or indent"),
        ("```text t\nask: a\nask: b\n```", "8: `ask:` can be given only once"),
        ("```text t\n```", "6: `ask:` is missing"),
        ("```text t\nask: ?\npoints: -1\n```", "8: A question has from 0"),
        ("Fine.\nNot $\\fine$.", "7: This mathematics cannot be typeset"),
        ("```knob k\nrange: 0 to 1\nvalue: 2\n```", "8: `2` is not one of"),
        ("```knob k\nrange: 0 to 1\nscale: log\n```", "7: A logarithmic range"),
        (
            "```choice c\nask: ?\noption: a | A\noption: b | B\nanswer: c\n```",
            "10: There is no option called `c`",
        ),
        ("```number n\nask: ?\nanswer: 1\n```", "6: `tolerance:` is missing"),
        ("```number n\nask: ?\nanswer: d.x\ntolerance: 1\n```", "6: There is no block called `d`"),
        ("```reveal r\nafter: t\n```\n```text t\nask: ?\n```", "6: `t` must come before"),
        (&format!("{formula}answer: y\n```"), "9: `y` means nothing here"),
        (&format!("{formula}answer: log(-x)\n```"), "6: The answer is undefined"),
        (&format!("{formula}answer: 2 * x\nslip: x + x | No.\n```"), "6: The slip `x + x` is the same"),
        (&format!("{data}column: y\n```"), "6: `model:` needs a line that starts `y ~`"),
        (&format!("{data}column: x from 0 to 1\nrequire: sum(x) > 9\n```"), "6: None of 100 draws"),
        ("```data d\nrows: 1e9\ncolumn: x from 0 to 1\n```", "6: `rows:` must be from 1 to 100000"),
        (&"x".repeat(MAX_BYTES), "1: A lab's file is limited"),
    ] {
        let found = mistakes(&with_front(body));
        assert!(found.len() == 1 && found[0].starts_with(&format!("Line {mistake}")), "{mistake}: {found:?}");
    }
    assert!(mistakes("# A title")[0].contains("starts with `format: 1`"));
    assert!(mistakes(&FIXTURE.replace("format: 1", "format: 2"))[0].contains("later version"));
}

#[test]
fn a_slider_gives_tidy_values_from_end_to_end() {
    let lab = lab(FIXTURE);
    for (name, values) in [("strength", [0.0, 0.5, 1.5]), ("sigma", [0.1, 0.102, 0.107])] {
        let scale = lab.knob(name).unwrap().scale.unwrap();
        assert_eq!([0.0, 1.0, 3.0].map(|position| scale.at(position)), values);
        assert_eq!(scale.at(scale.n_steps()), scale.to);
        assert!((0..=scale.n_steps() as u32).map(f64::from).all(|at| scale.position(scale.at(at)) == at));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_mangled_lab_opens_or_has_mistakes_within_it(edits in prop::collection::vec((any::<Index>(), 0..30usize, "[ \n{}|:`$#~=\"0-9é-]{0,3}"), 1..4)) {
        let mut text: Vec<char> = FIXTURE.chars().collect();
        for (at, length, new) in edits {
            let at = at.index(text.len());
            text.splice(at..(at + length).min(text.len()), new.chars());
        }
        crate::exercise::lab(&String::from_iter(text));
    }
}
