//! Completion and help at the caret, which is given as a byte offset.

use super::{Entry, Glossary, Role, Slot};
use crate::model::Span;
use crate::model::syntax::{Token, TokenKind, tokens};

#[derive(Debug, Clone, PartialEq)]
pub struct Completion {
    /// The word that a choice replaces, which may be empty.
    pub span: Span,
    /// The model's own names come first.
    pub choices: Vec<Entry>,
    /// Whether to offer them unasked: a word is begun and means nothing yet, or a distribution is due.
    pub is_due: bool,
    has_bracket: bool,
}

pub struct Help<'g> {
    pub entry: &'g Entry,
    /// The part of its signature that names the argument which the caret is in.
    pub argument: Option<Span>,
}

impl Completion {
    pub fn text_for(&self, choice: &Entry) -> String {
        let is_called = matches!(choice.role, Role::Function | Role::Distribution) && !self.has_bracket;
        format!("{}{}", choice.name, if is_called { "(" } else { "" })
    }
}

impl Glossary {
    /// None where no name fits, as in a comment or a number.
    pub fn completion(&self, caret: usize) -> Option<Completion> {
        let span = match self.token_ending(caret) {
            Some(Token { kind: TokenKind::Name, span }) => span,
            Some(Token { kind: TokenKind::Comment | TokenKind::Number | TokenKind::Quoted, .. }) => {
                return None;
            }
            _ => Span { start: caret, end: caret },
        };
        let statement = self.statement_at(span.start);
        let slot = Slot::after(&statement[..statement.partition_point(|token| token.span.end <= span.start)]);
        let argument = |name| Entry::new(Role::Plain, name, "An argument of this function.");
        let arguments: Vec<Entry> = self.arguments(statement).map(argument).collect();
        let is_subject = |entry: &&Entry| matches!(entry.role, Role::Data | Role::Keyword);
        let fitting: Vec<&Entry> = match slot {
            Slot::Subject => self.values.values().filter(is_subject).collect(),
            Slot::Distribution => self.distributions.values().collect(),
            Slot::Suffix => self.suffixes.values().collect(),
            Slot::Operand => {
                let values = self.values.values().filter(|entry| entry.role != Role::Keyword);
                arguments.iter().chain(values).chain(self.functions.values()).collect()
            }
        };
        let (word, begun) = (span.of(&self.text), self.text[span.start..caret].to_lowercase());
        // A column is offered with its table's name only once that has been begun.
        let matches = |entry: &&Entry| {
            entry.known_from <= span.start
                && entry.name.to_lowercase().starts_with(&begun)
                && (begun.len() > 2 || !entry.name.contains('.'))
        };
        let choices: Vec<Entry> = fitting.into_iter().filter(matches).cloned().collect();
        let is_begun = !word.is_empty() && caret == span.end || word.is_empty() && slot == Slot::Distribution;
        let is_due = is_begun && choices.iter().all(|choice| choice.name != word);
        let has_bracket = self.text[span.end..].starts_with('(');
        (!choices.is_empty()).then_some(Completion { span, choices, is_due, has_bracket })
    }

    /// For the name that the caret touches, or else for the call that it is in.
    pub fn help(&self, caret: usize) -> Option<Help<'_>> {
        let statement = self.statement_at(caret);
        let touches = |idx: &usize| (statement[*idx].span.start..=statement[*idx].span.end).contains(&caret);
        if let Some(entry) = (0..statement.len()).filter(touches).find_map(|idx| self.meaning(statement, idx))
        {
            return Some(Help { entry, argument: None });
        }
        // Each open bracket, with the commas since.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (idx, token) in statement.iter().enumerate().take_while(|(_, token)| token.span.end <= caret) {
            match (token.kind, open.last_mut()) {
                (TokenKind::Open(_), _) => open.push((idx, 0)),
                (TokenKind::Close(_), _) => drop(open.pop()),
                (TokenKind::Comma, Some((_, n_commas))) => *n_commas += 1,
                _ => {}
            }
        }
        open.into_iter().rev().find_map(|(idx, n_commas)| {
            let entry = self.meaning(statement, idx.checked_sub(1)?)?;
            let names = tokens(&entry.signature)
                .into_iter()
                .take_while(|token| !matches!(token.kind, TokenKind::Close(_)));
            let argument = names.filter(|token| token.kind == TokenKind::Name).nth(n_commas + 1);
            let takes_arguments = matches!(entry.role, Role::Function | Role::Distribution | Role::Keyword);
            Some(Help { entry, argument: argument.filter(|_| takes_arguments).map(|token| token.span) })
        })
    }

    /// The token that holds the character before the caret.
    fn token_ending(&self, caret: usize) -> Option<Token> {
        tokens(&self.text).into_iter().find(|token| token.span.start < caret && caret <= token.span.end)
    }

    /// Empty between statements.
    fn statement_at(&self, caret: usize) -> &[Token] {
        let begun = self.statements.iter().rev().find(|statement| statement[0].span.start <= caret);
        let reaches = |statement: &&Vec<Token>| {
            let end = statement[statement.len() - 1].span.end;
            caret <= end || !self.text[end..caret].contains(['\n', '\r', ';', '#'])
        };
        begun.filter(reaches).map_or(&[], Vec::as_slice)
    }
}
