//! A user's work on a spectrum, and all that follows from it.
//!
//! A [`Study`] is the stored value. [`Analysis::of`] works out what it can from the tasks that are [`Known`], and
//! names those that it still wants. The page gives them to its workers and the command to threads, until none is left.

mod analysis;
mod edits;
mod examples;
pub mod fitting;
mod matching;
mod study;
pub mod table;
mod task;
#[cfg(not(target_arch = "wasm32"))]
mod threads;
pub mod wording;

pub use analysis::{Analysis, Part};
pub use edits::Edit;
pub use examples::{EXAMPLES, Example, example};
pub use matching::Matching;
pub use study::{Calibrating, Expected, Match, Measurement, Study};
pub use task::{Finding, Known, Task};
#[cfg(not(target_arch = "wasm32"))]
pub use threads::analyse;
