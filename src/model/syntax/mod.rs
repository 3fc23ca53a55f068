//! Text to syntax tree. A half-typed model is normal input: parsing gives a tree and its problems.

mod advice;
pub mod assist;
pub mod fixing;
mod needs;
mod notation;
mod parser;
mod token;
mod tree;
pub mod units;

pub use needs::{Need, needed_columns};
pub use notation::{Math, typeset, typeset_name};
pub use parser::{MAX_LENGTH, MAX_NESTING, parse};
pub use token::{Token, TokenKind, tokens};
pub use tree::{Draw, Hold, Name, Operator, Statement, Term, TermKind};
