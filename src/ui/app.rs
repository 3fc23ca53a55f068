//! The workbench: inputs on one side, results on the other.

use super::header::Header;
use super::inputs::{DataCard, MethodForm, ModelCard, RunBar, use_check};
use super::results::{ComparisonCard, Results};
use super::runner::use_runner;
use super::state::{Action, Activity, Goal, State};
use super::widgets::prose;
use super::{address, intake, listen, storage};
use crate::infer::Settings;
use crate::project::examples::EXAMPLES;
use wasm_bindgen::JsCast;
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
    let runner = use_runner(&state);
    let check = use_check(project);
    let is_hovering = intake::use_intake(dispatch.clone());
    let is_saved = storage::use_saving(project);
    address::use_links(&state);
    use_effect_with(dispatch.clone(), |dispatch| {
        let dispatch = dispatch.clone();
        let listener = listen("keydown", move |event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
                event.prevent_default();
                dispatch.dispatch(Action::Start(Goal::Fit));
            }
        });
        move || drop(listener)
    });

    let (settings, is_outdated) = (&project.settings, state.is_outdated());
    let can_extend = state.fitted.as_ref().is_some_and(|fitted| fitted.report.gallery.is_some())
        && !is_outdated
        && settings.extensions < Settings::MAX_EXTENSIONS;
    html! {
        <>
            <Header project={project.clone()} undo={state.undo.clone()} dispatch={dispatch.clone()} />
            <main class="workbench">
                <div class="inputs">
                    <div class="cards">
                        if !is_saved {
                            <p class="notice warning" role="alert">
                                { "This browser cannot keep your work over a reload. Use Save to keep it as a file." }
                            </p>
                        }
                        <DataCard project={project.clone()} shown={state.table} import={state.import.clone()}
                            check={check.clone()} dispatch={dispatch.clone()} />
                        <ModelCard project={project.clone()} check={check.clone()} dispatch={dispatch.clone()} />
                        <MethodForm project={project.clone()} methods={runner.methods} {check}
                            dispatch={dispatch.clone()} />
                    </div>
                    <RunBar activity={state.activity.clone()} progress={runner.progress} {can_extend}
                        dispatch={dispatch.clone()} />
                </div>
                <div class="results" id="results">
                    { outcome(&state) }
                    if let Some(compared) = &state.compared {
                        <ComparisonCard compared={compared.clone()} is_outdated={compared.is_outdated(project)} />
                    }
                    if let Some(fitted) = &state.fitted {
                        <Results fitted={fitted.clone()} {is_outdated} {dispatch} />
                    }
                </div>
            </main>
            if is_hovering {
                <div class="drop-hint">{ "Drop a data file or a saved project" }</div>
            }
        </>
    }
}

/// Why there is no new result, if there is none.
fn outcome(state: &State) -> Html {
    let hint = match &state.activity {
        Activity::Failed(message) => {
            return html! {
                <section class="card failure" role="alert">
                    <h2>{ "The fit could not be run." }</h2>
                    { for message.lines().map(|line| html! { <p>{ prose(line) }</p> }) }
                </section>
            };
        }
        _ if state.fitted.is_some() || state.compared.is_some() => return Html::default(),
        Activity::Running(_) => "Fitting…",
        _ => "Add your data, write a model and press Run. The results will appear here.",
    };
    html! { <p class="card placeholder">{ hint }</p> }
}
