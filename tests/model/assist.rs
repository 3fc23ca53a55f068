//! Colours, completion and help for half-typed models. A `|` marks the caret.

use crate::support::*;
use credence::model::Span;
use credence::model::syntax::assist::{Glossary, Role, carried_over, column_entries};

pub fn glossary(text: &str) -> Glossary {
    Glossary::new(text, &column_entries(&[("data", &small_table())]))
}

fn at_caret(marked: &str) -> (Glossary, usize) {
    (glossary(&marked.replace('|', "")), marked.find('|').unwrap())
}

#[test]
fn each_name_is_coloured_by_what_it_means_there() {
    use Role::*;
    let lines = glossary("gamma ~ gamma(2, 1) in [0, 9] # γ\nf(x) = exp(x)\ny ~ normal(f(x) * gamma, oops")
        .lines(&[]);
    let coloured = lines.iter().flatten().filter(|piece| !matches!(piece.role, Plain | Literal));
    assert_eq!(
        coloured.map(|piece| (&*piece.text, piece.role)).collect::<Vec<_>>(),
        [
            ("gamma", Parameter),
            ("gamma", Distribution),
            ("in", Keyword),
            ("# γ", Comment),
            ("f", Function),
            ("exp", Function),
            ("y", Data),
            ("normal", Distribution),
            ("f", Function),
            ("x", Data),
            ("gamma", Parameter)
        ]
    );
}

#[test]
fn completion_offers_what_fits() {
    for (marked, expected, is_due) in [
        ("a ~ log|", "lognormal( loguniform(", true),
        ("a ~ un|(0, 1)", "uniform", true),
        ("a ~ uniform(0, 1) p|", "periodic", true),
        ("slope ~ flat()\nm = sl|", "slope", true),
        ("m = sl|\nslope ~ flat()", "", false),
        ("f(width) = 2 * w|", "width where(", true),
        ("m = data.t|", "data.tel", true),
        ("x0 = 1\nm = x|", "x x0", false),
        ("t|", "tel", true),
        ("m = 1 # sq|", "", false),
        ("m = 1e3|", "", false),
    ] {
        let (glossary, caret) = at_caret(marked);
        let found = glossary.completion(caret);
        let texts: Vec<String> = found
            .iter()
            .flat_map(|found| found.choices.iter().map(|choice| found.text_for(choice)))
            .collect();
        assert_eq!(
            (&*texts.join(" "), found.is_some_and(|found| found.is_due)),
            (expected, is_due),
            "{marked}"
        );
    }
}

#[test]
fn help_names_the_argument_that_the_caret_is_in() {
    for (marked, expected) in [
        ("y ~ normal(atan2(1, 2), |", Some(("normal(mean, sd)", "sd"))),
        ("m = voi|gt(1)", Some(("voigt(x, sigma, gamma)", ""))),
        ("f(a, b) = a\nm = f((1 + |", Some(("f(a, b) = a", "a"))),
        ("a ~ flat() in [0, |", Some(("in [from, to]", "to"))),
        ("a ~ normal(0,\n 1)\nm = a|", Some(("a ~ normal(0, 1)", ""))),
        ("m = exp(1)\n|", None),
    ] {
        let (glossary, caret) = at_caret(marked);
        let found =
            glossary.help(caret).map(|help| (&*help.entry.signature, help.argument.unwrap_or_default()));
        assert_eq!(
            found.map(|(signature, argument)| (signature, argument.of(signature))),
            expected,
            "{marked}"
        );
    }
}

#[test]
fn an_underline_follows_its_text_until_that_is_edited() {
    let (old, span) = ("a = oops + 1", Span { start: 4, end: 8 });
    for (new, expected) in
        [("μμ = oops + 1", Some("oops")), ("a = oops + 12", Some("oops")), ("a = oop + 1", None)]
    {
        assert_eq!(carried_over(span, old, new).map(|span| span.of(new)), expected);
    }
}
