//! Which columns a model would need, read from its text when there are no data to say.

use super::{Statement, Term, TermKind, parse};
use crate::model::lower::CONSTANTS;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// On the left of a likelihood.
    Observed,
    /// Used but never defined.
    Input,
    /// An input that a likelihood takes after its first argument, as it does an error bar.
    Spread,
}

/// Inputs come first. A `~` is taken as a likelihood if its name is used before it, or if it depends on
/// something and nothing depends on it.
pub fn needed_columns(text: &str) -> Vec<(&str, Need)> {
    let statements = parse(text).0;
    let uses: Vec<Vec<&str>> = statements.iter().map(names_used).collect();
    let (mut observed, mut spreads) = (Vec::new(), Vec::new());
    for (idx, statement) in statements.iter().enumerate() {
        let Statement::Draw(draw) = statement else { continue };
        let is_used_in = |uses: &[Vec<&str>]| uses.iter().any(|names| names.contains(&draw.name.text));
        let is_last_link = !uses[idx].is_empty() && !is_used_in(&uses[idx..]);
        if draw.size.is_none() && (is_last_link || is_used_in(&uses[..=idx])) {
            observed.push((draw.name.text, Need::Observed));
            draw.arguments.iter().skip(1).for_each(|term| gather(term, &mut spreads));
        }
    }
    let defined: Vec<&str> = statements.iter().filter_map(|statement| Some(statement.name()?.text)).collect();
    let mut needed: Vec<(&str, Need)> = Vec::new();
    for name in uses.into_iter().flatten() {
        if !defined.contains(&name) && needed.iter().all(|(found, _)| *found != name) {
            needed.push((name, if spreads.contains(&name) { Need::Spread } else { Need::Input }));
        }
    }
    needed.extend(observed);
    needed
}

fn names_used<'t>(statement: &Statement<'t>) -> Vec<&'t str> {
    let mut names = Vec::new();
    match statement {
        Statement::Define { value, .. } | Statement::Loglike(value) => gather(value, &mut names),
        Statement::Function { parameters, body, .. } => {
            gather(body, &mut names);
            names.retain(|name| parameters.iter().all(|parameter| parameter.text != *name));
        }
        Statement::Draw(draw) => draw.terms().for_each(|term| gather(term, &mut names)),
        Statement::Hold(hold) => gather(&hold.value, &mut names),
        Statement::Broken(_) => {}
    }
    names
}

fn gather<'t>(term: &Term<'t>, names: &mut Vec<&'t str>) {
    match term.kind {
        TermKind::Name(name) if CONSTANTS.iter().all(|constant| constant.0 != name) => names.push(name),
        _ => term.children().into_iter().for_each(|child| gather(child, names)),
    }
}
