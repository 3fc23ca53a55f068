//! Projects that are saved in the browser as they change.
//!
//! A save never overwrites. It adds a version under a key that only its writer uses, and deletes the very
//! version that it was made from. Two tabs that start from one version therefore leave two, with no lock.

mod database;
mod journal;
mod keeper;
pub mod local;
mod unsaved;

pub use database::{Entry, Unreadable, delete, list, list_all};
pub use keeper::{Keeper, Outcome};
pub use unsaved::{Unsaved, Warnings};

use serde::{Deserialize, Serialize};

/// Where one writer's versions of a project are kept.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Projects on one shelf are listed together.
    pub shelf: String,
    pub name: String,
    /// Each opening of the project is a new writer.
    pub writer: String,
}

pub fn random_name() -> String {
    format!("{:012x}", getrandom::u64().expect("browsers have a source of randomness") >> 16)
}
