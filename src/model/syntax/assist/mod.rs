//! What an editor needs to know of a half-typed model: the meaning of each name, and what may come next.
//!
//! It works on tokens and not on the tree, because the line being typed seldom parses.

mod caret;
mod highlight;

pub use caret::{Completion, Help};
pub use highlight::{Line, Piece, carried_over};

use super::fixing::on_one_line;
use super::token::{Token, TokenKind, statements};
use crate::data::{Table, Values};
use crate::model::distributions;
use crate::model::lower::{CONSTANTS, FUNCTIONS, SPECIAL_DISTRIBUTIONS};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Data,
    Parameter,
    Formula,
    Function,
    Distribution,
    Keyword,
    Literal,
    Comment,
    Plain,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    pub role: Role,
    pub signature: String,
    pub help: String,
    /// The place in the text from which it can be used.
    known_from: usize,
}

type Names = BTreeMap<String, Entry>;

/// The names of one text. Each kind has its own list, since a column may be called `gamma` or `size`.
pub struct Glossary {
    text: String,
    statements: Vec<Vec<Token>>,
    values: Names,
    functions: Names,
    distributions: Names,
    /// What may follow a distribution.
    suffixes: Names,
}

/// The entries for the columns of these named tables, by the names that a model may call them.
pub fn column_entries(tables: &[(&str, &Table)]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for &(table_name, table) in tables {
        for column in &table.columns {
            let kind = if matches!(column.values, Values::Text(_)) { "text" } else { "numbers" };
            let help = format!("A column of {kind} in the table {table_name}: {}.", column.label());
            let is_bare_list = table.columns.len() == 1 && column.heading.is_empty();
            let names = [&column.name, &format!("{table_name}.{}", column.name), table_name];
            let entry = |name: &&str| Entry::new(Role::Data, name, &help);
            entries.extend(names[..2 + usize::from(is_bare_list)].iter().map(entry));
        }
    }
    entries
}

impl Entry {
    /// Its name is what its signature starts with.
    fn new(role: Role, signature: &str, help: &str) -> Self {
        let name = signature.split(['(', '[', ' ', '=', '~', '∼']).next().unwrap_or_default().to_owned();
        Self { name, role, signature: signature.to_owned(), help: help.to_owned(), known_from: 0 }
    }

    fn add_to(self, names: &mut Names) {
        names.insert(self.name.clone(), self);
    }
}

impl Glossary {
    pub fn new(text: &str, columns: &[Entry]) -> Self {
        let [values, functions, distributions, suffixes] = Default::default();
        let mut glossary = Self {
            text: text.to_owned(),
            statements: Vec::new(),
            values,
            functions,
            distributions,
            suffixes,
        };
        glossary.add_built_in();
        columns.iter().for_each(|column| column.clone().add_to(&mut glossary.values));
        let statements = statements(text);
        statements.iter().for_each(|statement| glossary.add_defined(statement));
        Self { statements, ..glossary }
    }

    fn add_built_in(&mut self) {
        for function in &FUNCTIONS {
            Entry::new(Role::Function, function.signature, function.help).add_to(&mut self.functions);
        }
        for found in distributions::ALL {
            Entry::new(Role::Distribution, &found.signature(), found.help).add_to(&mut self.distributions);
            let help = format!("The log density of {}.", found.name);
            Entry::new(Role::Function, &found.density_signature(), &help).add_to(&mut self.functions);
        }
        for special in &SPECIAL_DISTRIBUTIONS {
            Entry::new(Role::Distribution, special.signature, special.help).add_to(&mut self.distributions);
            if let Some(signature) = special.density_signature {
                let help = format!("The log density of {}.", special.name());
                Entry::new(Role::Function, signature, &help).add_to(&mut self.functions);
            }
        }
        for (name, _, help) in CONSTANTS {
            Entry::new(Role::Literal, name, help).add_to(&mut self.values);
        }
        let keyword = |signature, help| Entry::new(Role::Keyword, signature, help);
        keyword("loglike += formula", "A further term of the log likelihood.").add_to(&mut self.values);
        keyword("in [from, to]", "Limits the distribution to a range, and renormalises it.")
            .add_to(&mut self.suffixes);
        keyword("periodic", "Joins the ends of a uniform prior.").add_to(&mut self.suffixes);
        keyword("weight share", "Counts each row of a likelihood as this share of a measurement.")
            .add_to(&mut self.suffixes);
    }

    fn add_defined(&mut self, statement: &[Token]) {
        let is_sign = |token: &&Token| matches!(token.kind, TokenKind::Tilde | TokenKind::Assign);
        let ([first, .., last], Some(sign)) = (statement, statement.iter().find(is_sign)) else { return };
        let name = first.span.of(&self.text);
        let is_taken = self.values.get(name).is_some_and(|entry| entry.role != Role::Literal);
        let (role, help, names) = match sign.kind {
            _ if first.kind != TokenKind::Name => return,
            TokenKind::Assign if statement[1].kind == TokenKind::Open('(') => {
                (Role::Function, "A function of this model.", &mut self.functions)
            }
            _ if is_taken => return,
            TokenKind::Tilde => (Role::Parameter, "A parameter, with its prior.", &mut self.values),
            _ => (Role::Formula, "A formula of this model.", &mut self.values),
        };
        let signature = on_one_line(first.span.to(last.span).of(&self.text));
        Entry { name: name.to_owned(), known_from: last.span.end, ..Entry::new(role, &signature, help) }
            .add_to(names);
    }

    /// What a token of a statement names. None also for an argument of the function being defined.
    fn meaning(&self, statement: &[Token], idx: usize) -> Option<&Entry> {
        let name = statement[idx].span.of(&self.text);
        match Slot::after(&statement[..idx]) {
            _ if statement[idx].kind != TokenKind::Name => None,
            Slot::Distribution => self.distributions.get(name),
            Slot::Suffix => self.suffixes.get(name),
            _ if statement.get(idx + 1).is_some_and(|next| next.kind == TokenKind::Open('(')) => {
                self.functions.get(name)
            }
            _ if idx > 0 && self.arguments(statement).any(|argument| argument == name) => None,
            _ => self.values.get(name).or_else(|| self.functions.get(name)),
        }
    }

    /// The names in the brackets of `f(a, b) = ...`.
    fn arguments<'s>(&'s self, statement: &'s [Token]) -> impl Iterator<Item = &'s str> {
        let is_function = statement.get(1).is_some_and(|token| token.kind == TokenKind::Open('('));
        let inside = statement
            .iter()
            .skip(2)
            .take_while(move |token| is_function && token.kind != TokenKind::Close(')'));
        inside.filter(|token| token.kind == TokenKind::Name).map(|token| token.span.of(&self.text))
    }
}

/// What kind of name can stand at a place in a statement.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Subject,
    Distribution,
    Suffix,
    Operand,
}

impl Slot {
    fn after(before: &[Token]) -> Self {
        match before.last().map(|token| token.kind) {
            None => Self::Subject,
            Some(TokenKind::Tilde) => Self::Distribution,
            Some(TokenKind::Close(_)) => Self::Suffix,
            Some(_) => Self::Operand,
        }
    }
}
