//! Keeps the workers doing what the state says is running, and asks for a refit when editing pauses.

use super::shared::Shared;
use super::state::runs::{Activity, Answer, Assignment, Compared, Fitted, Goal, RunAction};
use super::state::{Action, Dispatch, State, active_spec};
use super::{address, window};
use crate::infer::{Failure, Progress};
use crate::plot::posterior::Posterior;
use crate::project::{self, Spec};
use crate::worker::{Client, MethodCard, News};
use futures::FutureExt;
use futures::future::abortable;
use gloo_timers::callback::Timeout;
use std::cell::LazyCell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// How long the inputs must stay the same before a refit.
const PAUSE_MS: u32 = 500;

#[derive(Clone, PartialEq)]
pub struct Runner {
    pub progress: Progress,
    /// What the fit under way has come to, once it has run for a while.
    pub glimpse: Option<Shared<Posterior>>,
    /// Empty until a worker has loaded.
    pub methods: Shared<Vec<MethodCard>>,
}

/// Carries out one assignment.
struct Errand {
    assignment: Shared<Assignment>,
    client: Rc<Client>,
    progress: UseStateSetter<Progress>,
    glimpse: UseStateSetter<Option<(Shared<Assignment>, Shared<Posterior>)>>,
}

#[hook]
pub fn use_runner(state: &State, dispatch: &Dispatch) -> Runner {
    let (progress, methods) = (use_state_eq(Progress::default), use_state(|| Shared::new(Vec::new())));
    let glimpse = use_state_eq(|| None);
    let client = use_memo((), {
        let methods = methods.setter();
        move |()| Client::new(address::n_workers(), move |cards| methods.set(Shared::new(cards)))
    });
    use_effect_with(state.assignment().cloned(), {
        let (dispatch, client) = (dispatch.clone(), Rc::clone(&*client));
        let (progress, glimpse) = (progress.setter(), glimpse.setter());
        move |assignment| {
            let handle = assignment.clone().map(|assignment| {
                let errand = Errand { assignment, client: client.clone(), progress, glimpse };
                let (work, handle) = abortable(async move {
                    let answer = errand.carry_out().await;
                    dispatch.dispatch(Action::Run(RunAction::Finish(errand.assignment, answer)));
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
    let dispatch = dispatch.clone();
    use_effect_with(state.wants_refit().then(|| active_spec(&state.project)), |spec| {
        let timer = spec.clone().map(|spec| {
            Timeout::new(PAUSE_MS, move || {
                if project::compile(&spec.text, &spec.tables).is_ok() {
                    dispatch.dispatch(Action::Run(RunAction::Refit));
                }
            })
        });
        move || drop(timer)
    });
    // An effect follows the render, so the result can be downloaded by the time that this says `done`.
    use_effect_with(status(state), |status| {
        let root = window().document().and_then(|document| document.document_element());
        root.and_then(|root| root.set_attribute("data-fit", status).ok());
    });
    let glimpse = (*glimpse).clone().filter(|(owner, _)| state.assignment() == Some(owner));
    Runner {
        progress: (*progress).clone(),
        glimpse: glimpse.map(|found| found.1),
        methods: (*methods).clone(),
    }
}

fn status(state: &State) -> &'static str {
    match state.runs.activity {
        Activity::Running(_) => "running",
        Activity::Done if state.runs.fitted.is_some() => "done",
        Activity::Failed(_) | Activity::Stalled => "failed",
        Activity::Idle | Activity::Done | Activity::Stopped => "stopped",
    }
}

impl Errand {
    async fn carry_out(&self) -> Answer {
        let Assignment { project, goal, .. } = &*self.assignment;
        if *goal == Goal::Compare {
            return self.compare().await;
        }
        let mut spec = active_spec(project);
        spec.settings.extensions += u32::from(*goal == Goal::Extend);
        match self.fit(spec, project.model().x.clone(), true, String::new()).await {
            Ok(fitted) => Answer::Fitted(fitted),
            Err(failure) => Answer::Failed(describe(&failure, &project.model().text)),
        }
    }

    async fn compare(&self) -> Answer {
        let Assignment { project, earlier, .. } = &*self.assignment;
        let (candidates, mut fits) = (project.candidates(), Vec::new());
        let fit = async |spec: Spec| {
            let model = candidates.iter().find(|(_, own)| Spec { wants_loo: true, ..own.clone() } == spec);
            let prefix = format!("{}: ", model.map_or("Trying other priors", |(model, _)| &model.name));
            let known = earlier.iter().flat_map(|compared| &compared.fits).find(|fitted| fitted.spec == spec);
            let fitted = match known {
                Some(fitted) => fitted.clone(),
                None => {
                    self.fit(spec, model.and_then(|(model, _)| model.x.clone()), model.is_some(), prefix)
                        .await?
                }
            };
            fits.push(fitted.clone());
            Ok(fitted.report.findings.clone())
        };
        let comparison = project::compare(project, fit).await;
        Answer::Compared(Shared::new(Compared { project: project.clone(), comparison, fits }))
    }

    async fn fit(
        &self,
        spec: Spec,
        x: Option<String>,
        with_gallery: bool,
        prefix: String,
    ) -> Result<Shared<Fitted>, Failure> {
        let Spec { text, tables, .. } = spec.clone();
        let model = Rc::new(LazyCell::new(move || project::compile(&text, &tables).map(Rc::new)));
        let (assignment, progress, glimpse) =
            (self.assignment.clone(), self.progress.clone(), self.glimpse.clone());
        let (compiled, tables) = (model.clone(), spec.tables.clone());
        let hear = move |news| match news {
            News::Progress(Progress { stage, share }) => {
                progress.set(Progress { stage: prefix.clone() + &stage, share })
            }
            // A refit that is soon over should not make the figures flicker, and a comparison has figures of its own.
            News::Glimpse { seconds, .. } if assignment.is_unasked && seconds < 2.0 => {}
            News::Glimpse { .. } if assignment.goal == Goal::Compare => {}
            News::Glimpse { draws, .. } => {
                if let Ok(model) = &**compiled {
                    let posterior = Posterior::glimpsed(model.clone(), tables.clone(), draws);
                    glimpse.set(Some((assignment.clone(), Shared::new(posterior))));
                }
            }
        };
        hear(News::Progress(Progress { stage: "Starting".to_owned(), share: 0.0 }));
        let report = self.client.fit(spec.clone(), with_gallery, hear).await?;
        Ok(Shared::new(Fitted { spec, x, model: (**model).clone()?, report }))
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
