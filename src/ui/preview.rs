//! A project that is fitted and shown, but not edited.

use super::results::Outcome;
use super::runner::use_runner;
use super::shared::Shared;
use super::state::State;
use super::workbench::Bench;
use crate::project::Project;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct PreviewProps {
    pub project: Shared<Project>,
}

#[function_component]
pub fn Preview(PreviewProps { project }: &PreviewProps) -> Html {
    let state = use_reducer(|| State::new((**project).clone()));
    let dispatch = state.dispatcher();
    let runner = use_runner(&state, &dispatch);
    let bench = Bench { state: Shared::new((*state).clone()), check: None, dispatch };
    html! { <Outcome {bench} {runner} /> }
}
