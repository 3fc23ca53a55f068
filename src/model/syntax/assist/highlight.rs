//! The text cut into lines of coloured pieces.

use super::{Glossary, Role};
use crate::model::Span;
use crate::model::syntax::{TokenKind, tokens};

pub type Line = Vec<Piece>;

#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub text: String,
    pub role: Role,
    pub is_faulty: bool,
}

impl Glossary {
    /// The pieces of a line, put together, are that line. A token that a fault touches is marked whole.
    pub fn lines(&self, faults: &[Span]) -> Vec<Line> {
        let mut lines = vec![Line::new()];
        let mut add = |span: Span, role: Role| {
            let is_faulty = faults.iter().any(|fault| fault.start < span.end && span.start < fault.end);
            let (text, line) = (span.of(&self.text), lines.last_mut().expect("there is a first line"));
            match line.last_mut() {
                _ if text == "\n" => lines.push(Line::new()),
                _ if text.is_empty() => {}
                Some(last) if (last.role, last.is_faulty) == (role, is_faulty) => last.text += text,
                _ => line.push(Piece { text: text.to_owned(), role, is_faulty }),
            }
        };
        let mut places = self
            .statements
            .iter()
            .flat_map(|statement| (0..statement.len()).map(move |idx| (statement, idx)));
        let mut end = 0;
        for token in tokens(&self.text) {
            let role = match token.kind {
                TokenKind::Comment => Role::Comment,
                TokenKind::Break => Role::Plain,
                kind => match places.next().and_then(|(statement, idx)| self.meaning(statement, idx)) {
                    Some(entry) => entry.role,
                    None if matches!(kind, TokenKind::Number | TokenKind::Quoted) => Role::Literal,
                    None => Role::Plain,
                },
            };
            add(Span { start: end, end: token.span.start }, Role::Plain);
            add(token.span, role);
            end = token.span.end;
        }
        add(Span { start: end, end: self.text.len() }, Role::Plain);
        lines
    }
}

/// Where a span of the old text is in the new, unless the edit between them touched it.
pub fn carried_over(span: Span, old: &str, new: &str) -> Option<Span> {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let head = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let tail = old.bytes().skip(head).rev().zip(new.bytes().skip(head).rev()).take_while(is_same).count();
    if old == new || span.end < head {
        return Some(span);
    }
    let moved = |at: usize| at + new.len() - old.len();
    (span.start > old.len() - tail).then(|| Span { start: moved(span.start), end: moved(span.end) })
}
