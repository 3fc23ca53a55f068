//! The cards that show what a fit found.
//!
//! One with nothing to show renders empty text, since Yew 0.23 misplaces the siblings of a component
//! that has no node.

mod compact;
mod comparison;
mod corner;
mod curves;
mod diagnostics;
mod downloads;
mod outcome;
mod run_bar;
mod summary;

pub use compact::Compact;
pub use outcome::Outcome;
pub use run_bar::RunBar;

use super::runner::Runner;
use super::workbench::Bench;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RunProps {
    pub bench: Bench,
    pub runner: Runner,
}
