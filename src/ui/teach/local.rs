//! Drafts and marks in local storage. It is written at once, so closing the tab loses nothing, and each has a
//! key of its own, so tabs that work on different ones do not undo each other.

use crate::ui::{listen, window};
use web_sys::Storage;
use yew::prelude::*;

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

/// A count that goes up whenever another tab changes the storage.
#[hook]
pub fn use_foreign_changes() -> usize {
    let count = use_state(|| 0);
    let setter = count.setter();
    use_effect_with((), |()| {
        let mut count = 0;
        let listener = listen("storage", move |_| {
            count += 1;
            setter.set(count);
        });
        move || drop(listener)
    });
    *count
}

/// Has the browser ask before the page is closed, while there is something that it refused to save.
#[hook]
pub fn use_guard(is_unsaved: bool) {
    use_effect_with(is_unsaved, |&is_unsaved| {
        let listener = is_unsaved.then(|| listen("beforeunload", crate::ui::app::ask_to_stay));
        move || drop(listener)
    });
}
