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
pub use curves::Curves;
pub use outcome::{Outcome, Shown, failure, placeholder, use_mode, use_shown};
pub use run_bar::{RunBar, meter};
pub use summary::{Summary, fact_list, mode_table, outdated, tone_class};

use super::runner::Runner;
use super::workbench::Bench;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RunProps {
    pub bench: Bench,
    pub runner: Runner,
}
