//! Local storage, which is written at once and so outlasts a tab that is closing.

use crate::ui::window;
use web_sys::Storage;

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

/// Says whether the browser took it.
pub fn set(key: &str, value: &str) -> bool {
    storage().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

pub fn remove(key: &str) {
    storage().and_then(|storage| storage.remove_item(key).ok());
}

/// Each key that starts so, without that start.
pub fn names(prefix: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let name = |idx| Some(storage.key(idx).ok()??.strip_prefix(prefix)?.to_owned());
    (0..storage.length().unwrap_or_default()).filter_map(name).collect()
}
