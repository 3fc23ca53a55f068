//! The workbench: inputs on one side, results on the other.

use super::data::DataCard;
use super::listen;
use super::method::MethodForm;
use super::model::{Checked, Explorer, ModelCard, use_check};
use super::results::{Outcome, RunBar};
use super::runner::use_runner;
use super::shared::Shared;
use super::state::runs::{Goal, RunAction};
use super::state::{Action, Dispatch, State};
use super::template::TemplateCard;
use wasm_bindgen::JsCast;
use yew::prelude::*;

/// What each card of the workbench is given.
#[derive(Properties, Clone, PartialEq)]
pub struct Bench {
    pub state: Shared<State>,
    pub check: Checked,
    pub dispatch: Dispatch,
}

#[derive(Properties, PartialEq)]
pub struct WorkbenchProps {
    pub state: Shared<State>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn Workbench(WorkbenchProps { state, dispatch }: &WorkbenchProps) -> Html {
    let runner = use_runner(state, dispatch);
    let bench = Bench { state: state.clone(), check: use_check(&state.project), dispatch: dispatch.clone() };
    use_effect_with(dispatch.clone(), |dispatch| {
        let dispatch = dispatch.clone();
        let listener = listen("keydown", move |event| {
            if event.dyn_ref().is_some_and(is_run_key) {
                event.prevent_default();
                dispatch.dispatch(Action::Run(RunAction::Start(Goal::Fit)));
            }
        });
        move || drop(listener)
    });
    html! {
        <div class="workbench">
            <section class="inputs" aria-label="Inputs">
                <div class="cards">
                    <DataCard ..bench.clone() />
                    <TemplateCard ..bench.clone() />
                    <ModelCard ..bench.clone() />
                    <MethodForm project={state.project.clone()} methods={runner.methods.clone()}
                        check={bench.check.clone()} dispatch={dispatch.clone()} />
                </div>
                <RunBar bench={bench.clone()} runner={runner.clone()} />
            </section>
            <section class="results" id="results" aria-label="Results" tabindex="-1">
                <Explorer ..bench.clone() />
                <Outcome {bench} {runner} />
            </section>
        </div>
    }
}

fn is_run_key(event: &KeyboardEvent) -> bool {
    (event.ctrl_key() || event.meta_key()) && !event.alt_key() && event.key() == "Enter"
}
