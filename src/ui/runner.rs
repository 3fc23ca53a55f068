//! Keeps the workers doing what the state says is running, and asks for a refit when editing pauses.

use super::app::mark_fit;
use super::fitting::{self, STEADY_SECONDS, Tidings, describe};
use super::shared::Shared;
use super::state::runs::{Activity, Answer, Assignment, Compared, Fitted, Goal, RunAction};
use super::state::{Action, Dispatch, State, active_spec};
use super::{address, spawn};
use crate::infer::{Failure, Progress};
use crate::plot::posterior::Posterior;
use crate::project::{self, Report, Spec};
use crate::worker::{Client, MethodCard, Wanted};
use gloo_timers::callback::Timeout;
use std::rc::Rc;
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
    dispatch: Dispatch,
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
                let errand = Errand { assignment, client: client.clone(), dispatch, progress, glimpse };
                spawn(async move {
                    let answer = errand.carry_out().await;
                    errand.dispatch.dispatch(Action::Run(RunAction::Finish(errand.assignment, answer)));
                })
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
    use_effect_with(status(state), |status| mark_fit(status));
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
        match self.fit(spec, project.model().x.clone(), Wanted::Gallery, String::new()).await {
            Ok(fitted) => Answer::Fitted(fitted),
            Err(failure) => Answer::Failed(describe(&failure, &project.model().text)),
        }
    }

    /// Trying other priors takes several more fits, so the rest of a comparison is shown first.
    async fn compare(&self) -> Answer {
        let Assignment { earlier, is_unasked, .. } = &*self.assignment;
        let mut known = earlier.clone();
        if !is_unasked {
            let preview = self.weigh(&known, false).await;
            known.splice(..0, preview.fits.iter().cloned());
            self.dispatch.dispatch(Action::Run(RunAction::Preview(self.assignment.clone(), preview)));
        }
        Answer::Compared(self.weigh(&known, true).await)
    }

    async fn weigh(&self, known: &[Shared<Fitted>], tries_priors: bool) -> Shared<Compared> {
        let project = &self.assignment.project;
        let (candidates, mut fits) = (project.candidates(), Vec::new());
        let fit = async |spec: Spec| {
            let plain = Spec { wants_loo: false, ..spec.clone() };
            let model = candidates.iter().find(|(_, own)| *own == plain).map(|(model, _)| *model);
            let find = |spec: &Spec| known.iter().find(|fitted| fitted.spec == *spec);
            let fitted = match (find(&spec), find(&plain), model) {
                (Some(fitted), ..) => fitted.clone(),
                (_, Some(unscored), _) => self.score(unscored, spec).await?,
                (.., Some(model)) => {
                    self.fit(spec, model.x.clone(), Wanted::Gallery, format!("{}: ", model.name)).await?
                }
                _ if tries_priors => {
                    self.fit(spec, None, Wanted::Findings, "Trying other priors: ".to_owned()).await?
                }
                _ => return Err("It has not been tried yet.".to_owned().into()),
            };
            fits.push(fitted.clone());
            Ok(fitted.report.findings.clone())
        };
        let comparison = project::compare(project, fit).await;
        Shared::new(Compared { project: project.clone(), comparison, fits })
    }

    /// What fitting `spec` would give, from a fit that differs only in having no leave-one-out score.
    async fn score(
        &self,
        Fitted { x, model, report, .. }: &Fitted,
        spec: Spec,
    ) -> Result<Shared<Fitted>, Failure> {
        let Report { mut findings, gallery } = report.clone();
        if let Some(gallery) = &gallery {
            self.progress.set(Progress { stage: "Scoring".to_owned(), share: 0.0 });
            let wanted = Wanted::Score(Box::new(findings), gallery.shown.clone());
            findings = self.client.fit(spec.clone(), wanted, drop).await?.findings;
        }
        Ok(Shared::new(Fitted {
            spec,
            x: x.clone(),
            model: model.clone(),
            report: Report { findings, gallery },
        }))
    }

    async fn fit(
        &self,
        spec: Spec,
        x: Option<String>,
        wanted: Wanted,
        prefix: String,
    ) -> Result<Shared<Fitted>, Failure> {
        let (assignment, progress, glimpse) =
            (self.assignment.clone(), self.progress.clone(), self.glimpse.clone());
        let quiet_seconds = match assignment.goal {
            // A comparison has figures of its own.
            Goal::Compare => f64::INFINITY,
            _ if assignment.is_unasked => STEADY_SECONDS,
            _ => 0.0,
        };
        let hear = move |tidings| match tidings {
            Tidings::Progress(Progress { stage, share }) => {
                progress.set(Progress { stage: prefix.clone() + &stage, share })
            }
            Tidings::Glimpse(posterior) => glimpse.set(Some((assignment.clone(), posterior))),
        };
        let fitted = fitting::fit(&self.client, spec, wanted, quiet_seconds, Rc::new(hear)).await?;
        Ok(Shared::new(Fitted { x, ..fitted }))
    }
}
