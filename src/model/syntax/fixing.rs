//! Holding a parameter at a value. Its prior stays in the text, so the text alone can free it again.
//!
//! A single parameter's prior waits in a comment. An entry of a vector gets a line of its own, below the vector's.

use super::{Draw, Statement, TermKind, TokenKind, parse, tokens};
use crate::model::Span;

const MARK: &str = "# fixed; was ~ ";

#[derive(Debug, Clone, PartialEq)]
pub struct Fixed {
    pub name: String,
    pub value: f64,
    pub prior: String,
    /// Of its line, or of its vector's prior.
    pub declared: Span,
    /// Of the value.
    span: Span,
    /// What freeing it replaces, and with what.
    release: (Span, &'static str),
}

/// The text with a parameter held at a value, whether it is free or fixed now.
pub fn fix(text: &str, name: &str, value: f64) -> Option<String> {
    if let Some(Fixed { span, .. }) = find(text, name) {
        return Some(format!("{}{value:?}{}", &text[..span.start], &text[span.end..]));
    }
    let statements = parse(text).0;
    if let Some((vector, label)) = name.strip_suffix(']').and_then(|entry| entry.split_once('[')) {
        let end = line_end(text, prior_of(&statements, vector)?.right_side.end);
        let quote = if label.bytes().all(|byte| byte.is_ascii_digit()) { "" } else { "\"" };
        return Some(format!(
            "{}\n{vector}[{quote}{label}{quote}] = {value:?}{}",
            &text[..end],
            &text[end..]
        ));
    }
    let draw = prior_of(&statements, name)?;
    if draw.size.is_some() || draw.distribution.text == "dirichlet" {
        return None;
    }
    let (before, after) = (&text[..draw.name.span.start], &text[draw.right_side.end..]);
    // The comment must not swallow a statement that follows on the same line.
    let after = after
        .trim_start()
        .strip_prefix(';')
        .map_or(after.to_owned(), |next| format!("\n{}", next.trim_start()));
    Some(format!("{before}{name} = {value:?}  {MARK}{}{after}", on_one_line(draw.right_side.of(text))))
}

pub fn free(text: &str, name: &str) -> Option<String> {
    let (span, replacement) = find(text, name)?.release;
    Some(format!("{}{replacement}{}", &text[..span.start], &text[span.end..]))
}

/// Those that are held at a plain number. A single parameter must still have its comment.
pub fn fixed(text: &str) -> Vec<Fixed> {
    let statements = parse(text).0;
    let read = |statement: &Statement| {
        let (name, value, prior, declared, release) = match statement {
            Statement::Define { name, value } => {
                let comment = text[value.span.end..].trim_start_matches([' ', '\t']).strip_prefix(MARK)?;
                let prior = comment.split(['#', '\n', '\r']).next()?.trim().to_owned();
                let span = Span { start: name.span.end, end: text.len() - comment.len() };
                (name.text.to_owned(), value, prior, span, (span, " ~ "))
            }
            Statement::Hold(hold) => {
                let label = match hold.index.kind {
                    TermKind::Quoted(label) => label,
                    _ => hold.index.span.of(text),
                };
                let declared = prior_of(&statements, hold.name.text)?.right_side;
                let prior = on_one_line(declared.of(text));
                let before = &text[..hold.left_side.start];
                let start = before.trim_suffix('\n').len();
                let span = Span { start, end: hold.value.span.end };
                (format!("{}[{label}]", hold.name.text), &hold.value, prior, declared, (span, ""))
            }
            _ => return None,
        };
        Some(Fixed {
            name,
            value: value.span.of(text).parse().ok()?,
            prior,
            declared,
            span: value.span,
            release,
        })
    };
    let mut found: Vec<Fixed> = Vec::new();
    for new in statements.iter().filter_map(read) {
        found.insert(found.partition_point(|old| old.comes_before(new.declared, &new.name)), new);
    }
    found
}

impl Fixed {
    /// In the order of the text, and within a vector in that of its entries.
    pub fn comes_before(&self, declared: Span, name: &str) -> bool {
        let number = |name: &str| name.strip_suffix(']')?.split_once('[')?.1.parse::<i64>().ok();
        (self.declared, number(&self.name), self.name.as_str()) < (declared, number(name), name)
    }
}

pub fn find(text: &str, name: &str) -> Option<Fixed> {
    fixed(text).into_iter().find(|fixed| fixed.name == name)
}

fn prior_of<'s, 't>(statements: &'s [Statement<'t>], name: &str) -> Option<&'s Draw<'t>> {
    statements.iter().find_map(|statement| match statement {
        Statement::Draw(draw) if draw.name.text == name => Some(draw),
        _ => None,
    })
}

/// Past the comment that follows a statement, but short of another statement on its line.
fn line_end(text: &str, statement_end: usize) -> usize {
    statement_end + comment_after(text, statement_end).map_or(0, str::len)
}

/// The rest of the line, if that is a comment.
pub(super) fn comment_after(text: &str, statement_end: usize) -> Option<&str> {
    text[statement_end..].split(['\n', '\r']).next().filter(|rest| rest.trim_start().starts_with('#'))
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
