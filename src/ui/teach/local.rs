//! Drafts and marks in local storage. It is written at once, so closing the tab loses nothing, and each has a
//! key of its own, so tabs that work on different ones do not undo each other.

pub use crate::ui::storage::local::{get, names};

use crate::ui::listen;
use crate::ui::storage::local;
use yew::prelude::*;

/// The format of all that the instructor's pages keep.
const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "credence-teaching-format";

/// What a newer release has written may be misread here, so nothing is then changed.
pub fn is_newer() -> bool {
    get(FORMAT_KEY).and_then(|format| format.parse::<u32>().ok()).is_some_and(|format| format > FORMAT)
}

/// Says whether it was saved.
pub fn set(key: &str, value: &str) -> bool {
    !is_newer() && local::set(FORMAT_KEY, &FORMAT.to_string()) && local::set(key, value)
}

pub fn remove(key: &str) {
    if !is_newer() {
        local::remove(key);
    }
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
