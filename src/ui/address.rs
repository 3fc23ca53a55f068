//! The page's address: the link that it may carry, and the size of the worker pool.

use super::state::{Action, State};
use super::{listen, window};
use crate::project::Project;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;
use yew::prelude::*;

fn href() -> String {
    window().location().href().unwrap_or_default()
}

pub fn linked_project() -> Option<Result<Project, String>> {
    Project::from_link(&href())
}

/// The query is left out, because the number of workers suits one machine only.
pub fn link_to(project: &Project) -> String {
    project.to_link(href().split(['?', '#']).next().unwrap_or_default())
}

pub fn n_workers() -> usize {
    let query = window().location().search().and_then(|query| UrlSearchParams::new_with_str(&query));
    let asked = query.ok().and_then(|query| query.get("workers")?.parse().ok());
    asked.unwrap_or_else(|| window().navigator().hardware_concurrency() as usize)
}

/// Opens each link that is put in the address, and takes it out once the project has moved on from it.
#[hook]
pub fn use_links(state: &UseReducerHandle<State>) {
    let dispatch = state.dispatcher();
    use_effect_with((), move |()| {
        let listener = listen("hashchange", move |_| {
            if let Some(link) = linked_project() {
                dispatch.dispatch(Action::FollowLink(link));
            }
        });
        move || drop(listener)
    });
    use_effect_with(state.is_linked, |&is_linked| {
        if !is_linked && let Ok(history) = window().history() {
            history.replace_state_with_url(&JsValue::NULL, "", Some("#/workbench")).ok();
        }
    });
}
