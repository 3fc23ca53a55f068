//! Saves that are on their way to the database. A browser may drop those when their tab closes or reloads.
//! Local storage is written at once, so a note there outlasts the tab, and the next reader finishes the save.

use super::database::Save;
use crate::ui::window;
use web_sys::Storage;

const PREFIX: &str = "credence-save-";

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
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
        storage().and_then(|storage| storage.set_item(&key, &text).ok());
        Self { key, text }
    }

    pub fn all() -> Vec<Self> {
        let Some(storage) = storage() else { return Vec::new() };
        let note = |idx| {
            let key = storage.key(idx).ok()?.filter(|key| key.starts_with(PREFIX))?;
            Some(Self { text: storage.get_item(&key).ok()??, key })
        };
        (0..storage.length().unwrap_or_default()).filter_map(note).collect()
    }

    pub fn save(&self) -> Option<Save> {
        serde_json::from_str(&self.text).ok()
    }

    /// Leaves a later note of the same writer alone.
    pub fn remove(self) {
        let is_there =
            |storage: &Storage| storage.get_item(&self.key).ok().flatten().as_ref() == Some(&self.text);
        storage().filter(is_there).and_then(|storage| storage.remove_item(&self.key).ok());
    }
}
