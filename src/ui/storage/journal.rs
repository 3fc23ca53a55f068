//! Saves that are on their way to the database. A browser may drop those when their tab closes or reloads.
//! Local storage is written at once, so a note there outlasts the tab, and the next reader finishes the save.

use super::database::Save;
use super::local;
use std::cell::RefCell;

const PREFIX: &str = "credence-save-";

thread_local! {
    /// The titles of saves that could not be finished, until the user has been told.
    pub static CUT_SHORT: RefCell<Vec<String>> = RefCell::default();
}

/// A writer has one note, of its latest save.
pub struct Note {
    key: String,
    text: String,
}

impl Note {
    /// Where it cannot be written, the save has only the database to rely on.
    pub fn write(save: &Save) -> Self {
        let key = format!("{PREFIX}{}", save.version.place.writer);
        let text = serde_json::to_string(save).expect("a save is plain data");
        local::set(&key, &text);
        Self { key, text }
    }

    pub fn all() -> Vec<Self> {
        let keys = local::names(PREFIX).into_iter().map(|writer| format!("{PREFIX}{writer}"));
        keys.filter_map(|key| Some(Self { text: local::get(&key)?, key })).collect()
    }

    pub fn save(&self) -> Option<Save> {
        serde_json::from_str(&self.text).ok()
    }

    /// Leaves a later note of the same writer alone.
    pub fn remove(self) {
        if local::get(&self.key) == Some(self.text) {
            local::remove(&self.key);
        }
    }
}
