//! Something wrong with a model's text, and where.

use serde::{Deserialize, Serialize};
use std::fmt::Write;

/// A range of bytes in the model's text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    /// The line and column where the span starts, counting from 1.
    pub fn position(self, text: &str) -> (usize, usize) {
        let before = &text[..self.start];
        (before.matches('\n').count() + 1, before.chars().rev().take_while(|&c| c != '\n').count() + 1)
    }
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    /// The message with its position, over the line of the model with the place marked.
    pub fn describe(&self, text: &str) -> String {
        let (line, column) = self.span.position(text);
        let mut description = format!("line {line}, column {column}: {}", self.message);
        if let Some(source) = text.lines().nth(line - 1).filter(|source| source.len() <= 200) {
            let width = self.span.of(text).chars().take_while(|&c| c != '\n').count().max(1);
            let source = source.replace(char::is_control, " ");
            let _ =
                write!(description, "\n    {source}\n    {}{}", " ".repeat(column - 1), "^".repeat(width));
        }
        description
    }
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let allowed = if length > 40 { 0 } else { (length + 1) / 4 };
    let scored = candidates
        .into_iter()
        .filter(|name| name.len() < 200)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, name)| name)
}

/// A few names in backticks, as a list for a sentence.
pub fn quoted_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_SHOWN: usize = 8;
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(MAX_SHOWN).map(|name| format!("`{name}`")).collect();
    let n_more = names.count();
    let last = if n_more > 0 { format!("{n_more} more") } else { shown.pop().unwrap_or_default() };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}
