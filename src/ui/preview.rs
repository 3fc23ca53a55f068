//! A project that is fitted and shown, but not edited.

use super::results::Compact;
use super::shared::Shared;
use super::state::State;
use crate::project::Project;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct PreviewProps {
    pub project: Shared<Project>,
}

#[function_component]
pub fn Preview(PreviewProps { project }: &PreviewProps) -> Html {
    let state = use_reducer(|| State::new((**project).clone()));
    html! { <Compact state={Shared::new((*state).clone())} dispatch={state.dispatcher()} /> }
}
