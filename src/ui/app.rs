//! The page as a whole.

use super::header::Header;
use super::shared::Shared;
use super::state::{Action, State};
use super::workbench::Workbench;
use super::{address, storage};
use crate::project::examples::EXAMPLES;
use yew::prelude::*;

fn initial_state() -> State {
    let (saved, link) = (storage::restore(), address::linked_project());
    let Some(link) = link else { return State::new(saved.unwrap_or_else(|| EXAMPLES[0].project())) };
    // Work that the link displaces stays within reach of Undo.
    let mut state = State::new(saved.or_else(|| link.clone().ok()).unwrap_or_default());
    state.apply(Action::FollowLink(link));
    state
}

#[function_component]
pub fn App() -> Html {
    let state = use_reducer(initial_state);
    let (project, dispatch) = (&state.project, state.dispatcher());
    let is_saved = storage::use_saving(project);
    address::use_links(&state);
    html! {
        <>
            <Header project={project.clone()} undo={state.undo.clone()} dispatch={dispatch.clone()} />
            if !is_saved {
                <p class="notice warning" role="alert">
                    { "This browser cannot keep your work over a reload. Use Save to keep it as a file." }
                </p>
            }
            <Workbench state={Shared::new((*state).clone())} {dispatch} />
        </>
    }
}
