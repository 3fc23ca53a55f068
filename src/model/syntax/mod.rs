//! Text to syntax tree. A half-typed model is normal input: parsing gives a tree and its problems.

mod advice;
mod parser;
mod token;
mod tree;

pub use parser::parse;
pub use token::{Token, TokenKind, tokens};
pub use tree::{Draw, Name, Operator, Statement, Term, TermKind};
