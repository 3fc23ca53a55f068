//! The names and `{places}` in a lab's formulas.

use crate::data::{Table, write_number};
use crate::model::syntax::{TokenKind, tokens};
use crate::model::{Span, syntax};
use crate::project::dataset::in_model_language;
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
