//! Holding a parameter at a value. Its prior waits in a comment, so the text alone can free it again.

use super::{Statement, TokenKind, parse, tokens};
use crate::model::Span;

const MARK: &str = "# fixed; was ~ ";

#[derive(Debug, Clone, PartialEq)]
pub struct Fixed {
    pub name: String,
    pub value: f64,
    pub prior: String,
    /// From the end of the name to the start of the prior.
    pub span: Span,
}

/// The text with a single parameter held at a value, whether it is free or fixed now.
pub fn fix(text: &str, name: &str, value: f64) -> Option<String> {
    if let Some(Fixed { span, .. }) = find(text, name) {
        return Some(format!("{} = {value:?}  {MARK}{}", &text[..span.start], &text[span.end..]));
    }
    let draw = parse(text).0.into_iter().find_map(|statement| match statement {
        Statement::Draw(draw) if draw.name.text == name && draw.size.is_none() => Some(draw),
        _ => None,
    });
    let draw = draw.filter(|draw| draw.distribution.text != "dirichlet")?;
    let (before, after) = (&text[..draw.name.span.start], &text[draw.right_side.end..]);
    // The comment must not swallow a statement that follows on the same line.
    let after = after
        .trim_start()
        .strip_prefix(';')
        .map_or(after.to_owned(), |next| format!("\n{}", next.trim_start()));
    Some(format!("{before}{name} = {value:?}  {MARK}{}{after}", on_one_line(draw.right_side.of(text))))
}

pub fn free(text: &str, name: &str) -> Option<String> {
    let span = find(text, name)?.span;
    Some(format!("{} ~ {}", &text[..span.start], &text[span.end..]))
}

/// Those that are still written as `name = number`, with their comment.
pub fn fixed(text: &str) -> Vec<Fixed> {
    let read = |statement: &Statement| {
        let Statement::Define { name, value } = statement else { return None };
        let comment = text[value.span.end..].trim_start_matches([' ', '\t']).strip_prefix(MARK)?;
        Some(Fixed {
            name: name.text.to_owned(),
            value: value.span.of(text).parse().ok()?,
            prior: comment.split(['#', '\n', '\r']).next()?.trim().to_owned(),
            span: Span { start: name.span.end, end: text.len() - comment.len() },
        })
    };
    parse(text).0.iter().filter_map(read).collect()
}

pub fn find(text: &str, name: &str) -> Option<Fixed> {
    fixed(text).into_iter().find(|fixed| fixed.name == name)
}

/// A piece of a statement with each run of line breaks and comments made a space.
pub fn on_one_line(text: &str) -> String {
    let (mut line, mut end) = (String::new(), 0);
    for token in
        tokens(text).iter().filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::Break))
    {
        line += if token.span.start > end { " " } else { "" };
        line += token.span.of(text);
        end = token.span.end;
    }
    line
}
