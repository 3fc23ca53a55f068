//! Judging answers, and what hangs on them.

use crate::support::*;
use credence::data::{Column, Table};
use credence::lab::question::SECRET_KEYS;
use credence::lab::{Action, Bench, Hitch, Subject, Verdict};
use credence::project::Dataset;
use proptest::prelude::*;

fn judged(bench: &Bench, question: &str, text: &str) -> String {
    match after(bench, [Action::SubmitNumber(question.into(), text.into())]).judge(question) {
        Verdict::Wrong(hint) => format!("Wrong {}", hint.to_text()),
        Verdict::Invalid(why) => format!("Invalid {why}"),
        verdict => format!("{verdict:?}"),
    }
}

#[test]
fn answers_get_the_verdicts_that_they_deserve() {
    let bench = bench(FIXTURE, "Ada");
    for (question, text, verdict) in [
        ("total", "100*r + d × s × r", "Right"),
        ("total", "exp(ln r + ln(100 + s*d))  # why not", "Right"),
        ("total", "r * ((s + d)² − (s − d)²) / 4 + 100 * r", "Right"),
        ("total", "r * (100.001 + s * d)", "Wrong "),
        ("total", "r * (100 + s * min(d, 7))", "Wrong "),
        ("total", "sqrt(-r)", "Wrong "),
        ("total", "r / 0.01", "Wrong That leaves out the burst."),
        ("total", "r * (100 + d + s * d)", "Wrong The background during"),
        ("total", "r (100 + s d)", "Invalid"),
        ("total", "lambda = r", "Invalid Write only the formula"),
        ("total", "r) + (s", "Invalid"),
        ("total", "r; loglike += 1", "Invalid"),
        ("total", "[r, s]", "Invalid"),
        ("total", "R * 100", "Invalid `R` means nothing here. Did you mean `r`?"),
        ("total", " ", "Unanswered"),
        ("loglike", "n * log(lambda) - r * (100 + s * d) - lgamma(n + 1)", "Right"),
        ("loglike", "log(lambda^(n/4)) * 4 - lambda", "Wrong Keep the n!."),
        ("none", "d,s", "Right"),
        ("none", "s", "Wrong That is part of the answer"),
        ("none", "s,d,r", "Wrong Then there would be no events"),
        ("noise", "0.26", "Right"),
        ("noise", "0,24", "Right"),
        ("noise", "1/4", "Right"),
        ("noise", "0.2601", "Wrong "),
        ("noise", "sigma^2", "Invalid"),
        ("noise", "NaN", "Invalid"),
        ("noise", "0.25 V", "Invalid"),
        ("guess", "same", "Recorded"),
        ("why", "Because.", "ForInstructor"),
        ("stripped", "5", "ForInstructor"),
    ] {
        let found = judged(&bench, question, text);
        assert!(found.starts_with(verdict), "{text}: {found}");
    }
}

#[test]
fn a_number_is_judged_as_things_stood_when_it_was_given() {
    let knob = |value: &str| Action::Knob("sigma".into(), value.into());
    let bench = after(
        &bench(FIXTURE, "Ada"),
        [knob("2"), Action::SubmitNumber("noise".into(), "4".into()), knob("3")],
    );
    assert_eq!(bench.judge("noise"), Verdict::Right);
    assert_eq!(judged(&bench, "noise", "4"), "Wrong ");
    assert_eq!(judged(&bench, "noise", "9"), "Right");
}

#[test]
fn loading_a_file_leaves_earlier_numbers_right() {
    let fresh = bench(FIXTURE, "Ada");
    let submit = |rate: f64| Action::SubmitNumber("rate".into(), rate.to_string());
    let table = Table { columns: vec![Column::numbers("t", vec![1.0, 2.0])] };
    let load = Action::Table("day".into(), Some(Dataset::of_table("", table)));
    let loaded = after(&fresh, [submit(fresh.number("size(day.t) / 100").unwrap()), load]);
    assert_eq!(loaded.judge("rate"), Verdict::Right);
    let again = after(&loaded, [submit(0.02)]);
    assert_eq!(again.judge("rate"), Verdict::Right);
    assert!(matches!(after(&again, [Action::Table("day".into(), None)]).judge("rate"), Verdict::Wrong(_)));
}

#[test]
fn the_students_own_formula_drives_the_model() {
    let subject = Subject { model: "counts".into(), data: vec!["day".into()] };
    let fresh = bench(FIXTURE, "Ada");
    let waiting = Hitch::Waiting("This uses your formula from question 1. Answer that first.".into());
    assert_eq!(fresh.project(&subject), Err(waiting.clone()));
    assert_eq!(after(&fresh, [Action::Submit("total".into(), "t".into())]).project(&subject), Err(waiting));

    let own = [("total", "100*r"), ("loglike", "n ln lambda"), ("loglike", "-lambda + n * ln lambda")];
    let bench = after(&fresh, own.map(|(name, text)| Action::Submit(name.into(), text.into())));
    let model = bench.spec(&subject, Default::default()).unwrap().compile().unwrap();
    let n = bench.number("size(day.t)").unwrap();
    assert!((model.likelihood_machine().run(&[1.25])[0] - (n * 125f64.ln() - 125.0)).abs() < 1e-9);
    assert_eq!(bench.work.answers["loglike"].tries.len(), 2);
}

#[test]
fn a_revealed_prediction_is_locked() {
    let write = |id: &str| Action::Write("guess".into(), id.into());
    let before = after(&bench(FIXTURE, "Ada"), [write("double"), write("same")]);
    assert!(before.is_reached("guess") && !before.is_reached("why"));
    let bench =
        after(&before, [Action::Reveal("guess".into()), Action::Reveal("see".into()), write("double")]);
    assert_eq!(bench.work.answers["guess"].text, "same");
    assert!(bench.is_reached("why"));
}

#[test]
fn a_lab_works_without_its_secrets() {
    let is_kept = |line: &&str| !SECRET_KEYS.iter().any(|key| line.starts_with(&format!("{key}:")));
    let text = FIXTURE.lines().filter(is_kept).collect::<Vec<_>>().join("\n");
    assert_eq!(mistakes(&text), [""; 0]);
    let bench = bench(&text, "Ada");
    for (question, text) in [("total", "r"), ("none", "s"), ("rate", "1")] {
        assert_eq!(judged(&bench, question, text), "ForInstructor");
        assert_eq!(bench.lab.question(question).unwrap().worked(&bench), None);
    }
    assert_eq!(after(&bench, [Action::Submit("total".into(), "r".into())]).fill("{total}"), Ok("(r)".into()));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn equal_polynomials_pass_and_others_do_not(a in -9..9, b in -9..9, slip in 1..4) {
        let question = format!("```formula f\nask: Expand.\nvariable: x from -3 to 3\nanswer: (x + {a}) * (x + {b})\n```");
        let bench = bench(&with_front(&question), "Ada");
        let expanded = |error: f64| format!("x^2 + {} * x + {}", a + b, f64::from(a * b) + error);
        prop_assert_eq!(judged(&bench, "f", &expanded(0.0)), "Right");
        prop_assert_eq!(judged(&bench, "f", &expanded(f64::from(slip) * 1e-4)), "Wrong ");
    }

    #[test]
    fn whatever_is_typed_is_judged_and_shown(text in "([rsd0-9 ()*+,;=#^²√{}\\[\\]\"$\n-]|log|ln|sum|\\PC){0,12}") {
        let fresh = bench(FIXTURE, "Ada");
        for (block, question) in fresh.lab.questions() {
            let bench = after(&fresh, [Action::Submit(block.name.clone(), text.clone())]);
            prop_assert_eq!(bench.judge(&block.name) == Verdict::Unanswered, text.trim().is_empty());
            question.answer_prose(&bench.work.answers[&block.name]).to_html();
        }
    }
}
