//! The names and `{places}` in a lab's formulas.

use crate::data::{Table, write_number};
use crate::model::syntax::{TokenKind, tokens};
use crate::model::{Span, syntax};
use crate::project::dataset::in_model_language;
use crate::project::explore::Dial;
use std::ops::Range;

const MAX_BYTES: usize = 2000;
const CONSTANTS: [&str; 3] = ["pi", "π", "inf"];

/// Each `{name}`, with the name.
pub fn places(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let length = rest.find(|c: char| !c.is_alphanumeric() && !"_.[]".contains(c))?;
        (length > 0 && rest[length..].starts_with('}')).then(|| (start..start + length + 2, &rest[..length]))
    })
}

/// The names that are neither called nor constants.
pub fn names(formula: &str) -> impl Iterator<Item = (Span, &str)> {
    let found = tokens(formula);
    (0..found.len()).filter_map(move |idx| {
        let is_called = found.get(idx + 1).is_some_and(|next| next.kind == TokenKind::Open('('));
        let (span, name) = (found[idx].span, found[idx].span.of(formula));
        (found[idx].kind == TokenKind::Name && !is_called && !CONSTANTS.contains(&name))
            .then_some((span, name))
    })
}

/// The formula with each name replaced by what `value` gives, if it gives anything.
pub fn with_values<E>(
    formula: &str,
    mut value: impl FnMut(&str) -> Result<Option<f64>, E>,
) -> Result<String, E> {
    let (mut result, mut end) = (String::new(), 0);
    for (span, name) in names(formula) {
        if let Some(value) = value(name)? {
            result += &formula[end..span.start];
            result += &literal(value);
            end = span.end;
        }
    }
    Ok(result + &formula[end..])
}

/// A number that means the same wherever in a formula it is put.
pub fn literal(value: f64) -> String {
    if value.is_sign_negative() { format!("({})", write_number(value)) } else { write_number(value) }
}

/// What was typed, as one well-formed formula of the model language on one line.
pub fn plain(typed: &str) -> Result<String, String> {
    if typed.len() > MAX_BYTES {
        return Err(format!("A formula is limited to {MAX_BYTES} characters."));
    }
    let bare: Vec<&str> = typed.lines().filter_map(|line| line.split('#').next()).collect();
    let spaced = in_model_language(&bare.join(" "), &Table::default())?;
    let (mut formula, mut before) = (String::new(), [None; 2]);
    for token in tokens(&spaced) {
        use TokenKind::{Close, Comma, Name, Open, Operator, Power};
        let follows_sign =
            matches!(before, [None | Some(Open(_) | Operator(_) | Comma | Power), Some(Operator(_))]);
        let is_tight = matches!(
            (before[1], token.kind),
            (None | Some(Open(_) | Power), _) | (_, Close(_) | Comma | Power) | (Some(Name), Open(_))
        );
        if !is_tight && !follows_sign {
            formula.push(' ');
        }
        formula += token.span.of(&spaced);
        before = [before[1], Some(token.kind)];
    }
    match syntax::parse(&format!("answer = {formula}")).1.into_iter().next() {
        Some(problem) => Err(problem.message),
        None => Ok(formula),
    }
}

/// A line of a model with its places filled, for a reader: without brackets round a whole right-hand side, and with
/// the numbers that were put in cut to eight digits.
pub fn tidied(written: &str, filled: &str) -> String {
    let (mut result, mut end) = (String::new(), 0);
    for token in tokens(filled).iter().filter(|token| token.kind == TokenKind::Number) {
        let number = token.span.of(filled);
        if let Some(value) = number.parse().ok().filter(|_| number.contains('.') && !written.contains(number))
        {
            result += &filled[end..token.span.start];
            result += &write_number(Dial::brief(value, 8));
            end = token.span.end;
        }
    }
    result += &filled[end..];
    let only = places(written).next().filter(|(range, _)| range.end == written.trim_end().len());
    let head = only.map(|(range, _)| &written[..range.start]).filter(|head| head.trim_end().ends_with('='));
    let bare = head.and_then(|head| {
        let inside = result.strip_prefix(head)?.trim_end().strip_prefix('(')?.strip_suffix(')')?;
        plain(inside).is_ok().then(|| format!("{head}{inside}"))
    });
    bare.unwrap_or(result)
}

#[test]
fn a_tidied_line_loses_only_needless_brackets_and_digits() {
    assert_eq!(tidied("p = {f}", "p = (a / (b + 1))"), "p = a / (b + 1)");
    assert_eq!(tidied("p = {f}", "p = (a + 1) * (b + 1)"), "p = (a + 1) * (b + 1)");
    assert_eq!(tidied("p = 2.50 * {f}", "p = 2.50 * (a + 1)"), "p = 2.50 * (a + 1)");
    assert_eq!(
        tidied("t ~ normal({best}, 3)", "t ~ normal(231.7683773137083, 3)"),
        "t ~ normal(231.76838, 3)"
    );
}
