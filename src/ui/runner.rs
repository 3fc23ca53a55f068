//! Keeps the workers doing what the state says is running.

use super::shared::Shared;
use super::state::runs::{Activity, Answer, Assignment, Fitted, Goal, RunAction};
use super::state::{Action, Dispatch, State, active_spec};
use super::{address, window};
use crate::infer::{Failure, Progress};
use crate::project::{self, Spec};
use crate::worker::{Client, MethodCard};
use futures::FutureExt;
use futures::future::abortable;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Runner {
    pub progress: Progress,
    /// Empty until a worker has loaded.
    pub methods: Shared<Vec<MethodCard>>,
}

#[hook]
pub fn use_runner(state: &State, dispatch: &Dispatch) -> Runner {
    let (progress, methods) = (use_state_eq(Progress::default), use_state(|| Shared::new(Vec::new())));
    let client = use_memo((), {
        let methods = methods.setter();
        move |()| Client::new(address::n_workers(), move |cards| methods.set(Shared::new(cards)))
    });
    use_effect_with(state.assignment().cloned(), {
        let (dispatch, progress, client) = (dispatch.clone(), progress.setter(), Rc::clone(&*client));
        move |assignment| {
            let handle = assignment.clone().map(|assignment| {
                let client = client.clone();
                let (work, handle) = abortable(async move {
                    let answer = carry_out(&assignment, &client, &progress).await;
                    dispatch.dispatch(Action::Run(RunAction::Finish(assignment, answer)));
                });
                spawn_local(work.map(drop));
                handle
            });
            move || {
                if let Some(handle) = handle {
                    handle.abort();
                    client.stop();
                }
            }
        }
    });
    // An effect follows the render, so the result can be downloaded by the time that this says `done`.
    use_effect_with(status(state), |status| {
        let root = window().document().and_then(|document| document.document_element());
        root.and_then(|root| root.set_attribute("data-fit", status).ok());
    });
    Runner { progress: (*progress).clone(), methods: (*methods).clone() }
}

fn status(state: &State) -> &'static str {
    match state.runs.activity {
        Activity::Running(_) => "running",
        Activity::Done if state.runs.fitted.is_some() => "done",
        Activity::Failed(_) => "failed",
        Activity::Idle | Activity::Done | Activity::Stopped => "stopped",
    }
}

async fn carry_out(
    assignment: &Assignment,
    client: &Rc<Client>,
    progress: &UseStateSetter<Progress>,
) -> Answer {
    let project = &assignment.project;
    let fit = async |spec: Spec, prefix: String| {
        let progress = progress.clone();
        let show =
            move |Progress { stage, share }| progress.set(Progress { stage: prefix.clone() + &stage, share });
        show(Progress { stage: "Starting".to_owned(), share: 0.0 });
        client.fit(spec, assignment.goal != Goal::Compare, show).await
    };
    if assignment.goal == Goal::Compare {
        let fit_one = async |spec: Spec| {
            let model = project.models.iter().find(|model| model.text == spec.text);
            let prefix = format!("{}: ", model.map_or("Trying other priors", |model| &model.name));
            fit(spec, prefix).await.map(|report| report.findings)
        };
        return Answer::Compared(project::compare(project, fit_one).await);
    }
    let mut spec = active_spec(project);
    spec.settings.extensions += u32::from(assignment.goal == Goal::Extend);
    let result = fit(spec.clone(), String::new()).await;
    match result.and_then(|report| Ok((Rc::new(crate::project::compile(&spec.text, &spec.tables)?), report)))
    {
        Ok((model, report)) => {
            Answer::Fitted(Shared::new(Fitted { spec, x: project.model().x.clone(), model, report }))
        }
        Err(failure) => Answer::Failed(describe(&failure, &spec.text)),
    }
}

fn describe(failure: &Failure, text: &str) -> String {
    let Failure::Model(problems) = failure else { return failure.describe(text) };
    let lines = problems.iter().map(|problem| {
        let (line, column) = problem.span.position(text);
        format!("Line {line}, column {column}: {}", problem.message)
    });
    lines.collect::<Vec<_>>().join("\n")
}
