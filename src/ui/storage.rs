//! Keeps the project over a reload. Each tab has storage of its own, so two cannot overwrite each other.

use super::shared::Shared;
use super::{listen, window};
use crate::project::Project;
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{BeforeUnloadEvent, Storage};
use yew::prelude::*;

const KEY: &str = "credence-project";
const DELAY_MS: u32 = 400;

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn restore() -> Option<Project> {
    Project::from_file(storage()?.get_item(KEY).ok()??.as_bytes()).ok()
}

fn save(project: &Project) -> bool {
    storage().is_some_and(|storage| storage.set_item(KEY, &project.to_file()).is_ok())
}

/// Saves the project as it changes, and says whether that is working.
#[hook]
pub fn use_saving(project: &Shared<Project>) -> bool {
    let is_saved = use_state_eq(|| true);
    use_effect_with(project.clone(), {
        let is_saved = is_saved.setter();
        move |project| {
            let (soon, last) = (project.clone(), project.clone());
            let timer = Timeout::new(DELAY_MS, move || is_saved.set(save(&soon)));
            let listener = listen("beforeunload", move |event| {
                if !save(&last) {
                    event.prevent_default();
                    event.unchecked_ref::<BeforeUnloadEvent>().set_return_value("unsaved");
                }
            });
            move || drop((timer, listener))
        }
    });
    *is_saved
}
