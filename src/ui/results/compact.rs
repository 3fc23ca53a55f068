//! A result in little room: the verdict, the summary and the fit.

use super::curves::Curves;
use super::outcome::{absence, use_shown};
use super::summary::Summary;
use crate::ui::runner::use_runner;
use crate::ui::shared::Shared;
use crate::ui::state::{Dispatch, State};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct CompactProps {
    pub state: Shared<State>,
    pub dispatch: Dispatch,
}

/// It runs the fits that the state asks for, and offers nothing that changes the project.
#[function_component]
pub fn Compact(CompactProps { state, dispatch }: &CompactProps) -> Html {
    let runner = use_runner(state, dispatch);
    let shown = use_shown(&state.runs.fitted, &runner.glimpse);
    html! {
        <div class="results compact">
            { absence(state, &runner) }
            if let Some(fitted) = state.runs.fitted.clone() {
                <Summary {fitted} is_outdated={state.is_outdated()} mode={shown.mode} onmode={shown.onmode} />
            }
            if let Some(posterior) = shown.posterior { <Curves {posterior} title={shown.title} /> }
        </div>
    }
}
