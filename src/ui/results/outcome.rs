//! The column of results, or why there are none.

use super::RunProps;
use super::comparison::ComparisonCard;
use super::corner::{AgainstPrior, Corner};
use super::curves::Curves;
use super::diagnostics::Diagnostics;
use super::downloads::Downloads;
use super::summary::Summary;
use crate::plot::posterior::Posterior;
use crate::ui::figure::row_toggler;
use crate::ui::lazy::Later;
use crate::ui::runner::Runner;
use crate::ui::shared::Shared;
use crate::ui::state::State;
use crate::ui::state::runs::{Activity, Fitted};
use crate::ui::widgets::prose;
use crate::ui::workbench::Bench;
use yew::prelude::*;

#[function_component]
pub fn Outcome(RunProps { bench: Bench { state, dispatch, .. }, runner }: &RunProps) -> Html {
    let shown = use_shown(&state.runs.fitted, &runner.glimpse);
    let (project, fitted) = (&state.project, state.runs.fitted.clone());
    let onpick = use_memo(dispatch.clone(), row_toggler);
    html! {
        <>
            { absence(state, runner) }
            if let Some(fitted) = fitted.clone() {
                <Summary {fitted} is_outdated={state.is_outdated()} mode={shown.mode} onmode={shown.onmode}
                    is_kept={project.is_kept(&project.spec(project.active))} dispatch={dispatch.clone()} />
            }
            <ComparisonCard project={project.clone()} compared={state.runs.compared.clone()} dispatch={dispatch.clone()} />
            if let Some(posterior) = shown.posterior {
                <Curves posterior={posterior.clone()} title={shown.title} x={project.model().x.clone()}
                    tables={project.tables.clone()} onpick={(*onpick).clone()} />
                <Later><Corner {posterior} /></Later>
            }
            if let Some((fitted, posterior)) = fitted.zip(shown.finished) {
                <AgainstPrior {posterior} />
                <Diagnostics fitted={fitted.clone()} />
                <Downloads {fitted} project={project.clone()} compared={state.runs.compared.clone()} />
            }
        </>
    }
}

/// What the figures show.
pub struct Shown {
    /// The glimpse of a fit under way, or else `finished`.
    pub posterior: Option<Shared<Posterior>>,
    /// The last result, or its chosen mode.
    pub finished: Option<Shared<Posterior>>,
    pub title: String,
    pub mode: Option<usize>,
    pub onmode: Callback<Option<usize>>,
}

#[hook]
pub fn use_shown(fitted: &Option<Shared<Fitted>>, glimpse: &Option<Shared<Posterior>>) -> Shown {
    let (mode, onmode) = use_mode(fitted);
    let finished = use_memo((fitted.clone(), mode), |(fitted, mode)| {
        fitted.as_ref().map(|fitted| Shared::new(Posterior::of(fitted, *mode)))
    });
    let title = match mode {
        _ if glimpse.is_some() => "Data and fit so far".to_owned(),
        _ if fitted.as_ref().is_some_and(|fitted| fitted.model.parts.likelihoods.is_empty()) => {
            "Data".to_owned()
        }
        Some(mode) => format!("Data and mode {}", mode + 1),
        None => "Data and fit".to_owned(),
    };
    let finished = (*finished).clone();
    Shown { posterior: glimpse.clone().or(finished.clone()), finished, title, mode, onmode }
}

/// A chosen mode is remembered with its fit, since the modes of the next one are different.
#[hook]
pub fn use_mode(fitted: &Option<Shared<Fitted>>) -> (Option<usize>, Callback<Option<usize>>) {
    let chosen = use_state_eq(|| (None::<Shared<Fitted>>, None));
    let mode = chosen.1.filter(|_| chosen.0 == *fitted);
    (mode, use_callback(fitted.clone(), move |mode, fitted| chosen.set((fitted.clone(), mode))))
}

/// Why there is no new result, if there is none.
pub fn absence(state: &State, runner: &Runner) -> Html {
    let hint = match &state.runs.activity {
        Activity::Failed(message) => return failure(message),
        _ if state.runs.fitted.is_some() || state.runs.compared.is_some() => return Html::default(),
        Activity::Running(_) if runner.glimpse.is_some() => {
            return html! { <p class="card hint">{ "Fitting… The figures show how far it has come, and may still change a great deal." }</p> };
        }
        Activity::Running(_) => "Fitting…",
        _ => "Add your data, choose or write a model and press Run. The results will appear here.",
    };
    placeholder(hint)
}

pub fn placeholder(hint: &'static str) -> Html {
    html! { <p class="card placeholder">{ hint }</p> }
}

pub fn failure(message: &str) -> Html {
    html! {
        <section class="card failure" role="alert">
            <h2>{ "The fit could not be run." }</h2>
            { for message.lines().map(|line| html! { <p>{ prose(line) }</p> }) }
        </section>
    }
}
