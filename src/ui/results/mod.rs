//! The cards that show what a fit found.

mod comparison;
mod curves;
mod diagnostics;
mod downloads;
mod outcome;
mod run_bar;
mod summary;

pub use outcome::Outcome;
pub use run_bar::RunBar;

use super::figure::FigureView;
use super::runner::Runner;
use super::shared::Shared;
use super::widgets::{sentences, table, table_with, toggle};
use super::workbench::Bench;
use crate::plot::posterior;
use crate::project::{Findings, wording};
use crate::ui::state::model::ModelAction;
use crate::ui::state::runs::{Fitted, Goal, RunAction};
use crate::ui::state::{Action, Dispatch};
use curves::CurvesCard;
use diagnostics::Diagnostics;
use downloads::Downloads;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RunProps {
    pub bench: Bench,
    pub runner: Runner,
}

#[derive(Properties, PartialEq)]
pub struct ResultsProps {
    pub fitted: Shared<Fitted>,
    pub is_outdated: bool,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn Results(ResultsProps { fitted, is_outdated, dispatch }: &ResultsProps) -> Html {
    // A chosen mode is remembered with its fit, since the modes of the next one are different.
    let chosen = use_state_eq(|| None::<(Shared<Fitted>, usize)>);
    let mode = chosen.as_ref().filter(|(owner, _)| owner == fitted).map(|&(_, mode)| mode);
    let corner = use_memo(fitted.clone(), |fitted| posterior::corner(&fitted.report).map(Shared::new));
    let findings = &fitted.report.findings;

    let mode_button = |idx: usize, name: &str| {
        let (chosen, next) = (chosen.setter(), (mode != Some(idx)).then(|| (fitted.clone(), idx)));
        toggle(&format!("Mode {name}"), mode == Some(idx), Callback::from(move |_| chosen.set(next.clone())))
    };
    let notes = findings.notes.iter().chain(&findings.arrangement).chain(&findings.why_no_peak);
    html! {
        <>
            <section class="card" id="summary">
                { summary::verdict(findings, *is_outdated) }
                { sentences("notice error", &findings.troubles) }
                { table("Summary", &wording::summary_cells(findings)) }
                { table_with("Modes", &wording::mode_cells(findings), mode_button) }
                { summary::facts(findings) }
                { sentences("notes", notes) }
                if !is_outdated { { remedy(findings, dispatch) } }
            </section>
            <CurvesCard fitted={fitted.clone()} {mode} />
            if let Some(figure) = &*corner {
                <section class="card" id="corner">
                    <FigureView figure={figure.clone()} title="Posterior"
                        description="The posterior of each quantity and each pair. The summary table gives its numbers." />
                </section>
            }
            <Diagnostics fitted={fitted.clone()} />
            <Downloads fitted={fitted.clone()} />
        </>
    }
}

/// The remedy comes as a further model, so that the user's own is kept and the two can be compared.
fn remedy(findings: &Findings, dispatch: &Dispatch) -> Option<Html> {
    let text = findings.goodness.iter().find_map(|goodness| goodness.remedy.clone())?;
    let dispatch = dispatch.clone();
    let onclick = move |_| {
        dispatch.dispatch(Action::Model(ModelAction::Add));
        dispatch.dispatch(Action::Model(ModelAction::Write(text.clone())));
        dispatch.dispatch(Action::Run(RunAction::Start(Goal::Fit)));
    };
    Some(html! { <button type="button" class="remedy" {onclick}>{ "Refit with correlated noise" }</button> })
}
