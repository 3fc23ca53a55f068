//! Projects that are saved in the browser as they change.
//!
//! A save never overwrites. It adds a version under a key that only its writer uses, and deletes the very
//! version that it was made from. Two tabs that start from one version therefore leave two, and a save needs
//! no lock and no reading, so it can still be sent off while its tab closes.

mod database;
mod keeper;
mod unsaved;

pub use database::{Entry, Unreadable, delete, list};
pub use keeper::{Keeper, Outcome};
pub use unsaved::{Unsaved, Warnings};

/// Where one writer's versions of a project are kept.
#[derive(Clone, PartialEq)]
pub struct Place {
    /// Projects on one shelf are listed together.
    pub shelf: &'static str,
    pub name: String,
    /// Each opening of the project is a new writer.
    pub writer: String,
}

fn random_name() -> String {
    format!("{:012x}", getrandom::u64().expect("browsers have a source of randomness") >> 16)
}
