//! The latest results, or why there are none.

use super::comparison::ComparisonCard;
use super::{Results, RunProps};
use crate::ui::state::State;
use crate::ui::state::runs::Activity;
use crate::ui::widgets::prose;
use crate::ui::workbench::Bench;
use yew::prelude::*;

#[function_component]
pub fn Outcome(RunProps { bench: Bench { state, dispatch, .. }, .. }: &RunProps) -> Html {
    html! {
        <>
            { outcome(state) }
            if let Some(compared) = &state.runs.compared {
                <ComparisonCard compared={compared.clone()} is_outdated={compared.is_outdated(&state.project)} />
            }
            if let Some(fitted) = &state.runs.fitted {
                <Results fitted={fitted.clone()} is_outdated={state.is_outdated()} dispatch={dispatch.clone()} />
            }
        </>
    }
}

/// Why there is no new result, if there is none.
fn outcome(state: &State) -> Html {
    let hint = match &state.runs.activity {
        Activity::Failed(message) => {
            return html! {
                <section class="card failure" role="alert">
                    <h2>{ "The fit could not be run." }</h2>
                    { for message.lines().map(|line| html! { <p>{ prose(line) }</p> }) }
                </section>
            };
        }
        _ if state.runs.fitted.is_some() || state.runs.compared.is_some() => return Html::default(),
        Activity::Running(_) => "Fitting…",
        _ => "Add your data, write a model and press Run. The results will appear here.",
    };
    html! { <p class="card placeholder">{ hint }</p> }
}
