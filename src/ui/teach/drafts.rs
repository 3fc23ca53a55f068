//! The labs that are being written in this browser.

use super::local;
use crate::ui::address::{Route, Teaching};
use crate::ui::storage::random_name;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

const PREFIX: &str = "credence-draft-";

thread_local! {
    /// Those that the browser refused to save, which last as long as the tab.
    static UNSAVED: RefCell<Vec<Draft>> = RefCell::default();
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    pub text: String,
    /// Milliseconds since 1970.
    pub time: f64,
}

impl Draft {
    /// Opens the text as a further draft.
    pub fn begin(text: &str) {
        let name = random_name();
        Self::save(&name, &text.replace("\r\n", "\n"));
        Route::Teach(Teaching::Write(name)).visit();
    }

    pub fn named(name: &str) -> Option<Self> {
        let unsaved = UNSAVED.with_borrow(|drafts| drafts.iter().find(|draft| draft.name == name).cloned());
        unsaved.or_else(|| serde_json::from_str(&local::get(&format!("{PREFIX}{name}"))?).ok())
    }

    /// The newest come first.
    pub fn all() -> Vec<Self> {
        let mut drafts = UNSAVED.with_borrow(Clone::clone);
        for draft in local::names(PREFIX)
            .iter()
            .filter(|name| Self::is_saved(name))
            .filter_map(|name| Self::named(name))
        {
            drafts.insert(drafts.partition_point(|other| other.time > draft.time), draft);
        }
        drafts
    }

    pub fn save(name: &str, text: &str) {
        let draft = Self { name: name.to_owned(), text: text.to_owned(), time: js_sys::Date::now() };
        let json = serde_json::to_string(&draft).expect("a draft is plain data");
        UNSAVED.with_borrow_mut(|drafts| {
            drafts.retain(|other| other.name != name);
            drafts.extend((!local::set(&format!("{PREFIX}{name}"), &json)).then_some(draft));
        });
    }

    pub fn is_saved(name: &str) -> bool {
        UNSAVED.with_borrow(|drafts| drafts.iter().all(|draft| draft.name != name))
    }

    pub fn delete(name: &str) {
        UNSAVED.with_borrow_mut(|drafts| drafts.retain(|draft| draft.name != name));
        local::remove(&format!("{PREFIX}{name}"));
    }

    /// It is found without parsing the lab, which may have mistakes.
    pub fn title(&self) -> &str {
        let title = self.text.lines().find_map(|line| line.strip_prefix("title:")).map(str::trim);
        title.filter(|title| !title.is_empty()).unwrap_or("Untitled")
    }
}
