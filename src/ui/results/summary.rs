//! The verdict and the numbers of a fit.

use super::downloads::save_result;
use crate::project::Findings;
use crate::project::wording::{self, Cells, Tone};
use crate::ui::shared::Shared;
use crate::ui::state::runs::{Fitted, RunAction};
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::{act, button, sentences, table, table_with, toggle};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SummaryProps {
    pub fitted: Shared<Fitted>,
    pub is_outdated: bool,
    pub mode: Option<usize>,
    pub onmode: Callback<Option<usize>>,
    #[prop_or_default]
    pub is_kept: bool,
    /// Without it, nothing is offered that would change the project.
    #[prop_or_default]
    pub dispatch: Option<Dispatch>,
}

#[function_component]
pub fn Summary(SummaryProps { fitted, is_outdated, mode, onmode, is_kept, dispatch }: &SummaryProps) -> Html {
    let findings = &fitted.report.findings;
    let keep = dispatch.iter().map(|dispatch| {
        html! {
            <button type="button" class="quiet small" title="Keep this run, to compare it with later ones"
                disabled={*is_outdated || *is_kept} onclick={act(dispatch, || Action::Run(RunAction::Keep))}>
                { "Keep run" }
            </button>
        }
    });
    let remedy = dispatch.as_ref().zip(findings.goodness.iter().find_map(|goodness| goodness.remedy.clone()));
    let saved = fitted.clone();
    html! {
        <section class="card" id="summary">
            { outdated(*is_outdated) }
            <div class="card-head">
                <h2 class={classes!("verdict", tone_class(findings))} aria-live="polite">{ wording::verdict(findings) }</h2>
                <div class="actions">
                    { for keep }
                    { button("Download result (JSON)", Callback::from(move |_| save_result(&saved.report.findings))) }
                </div>
            </div>
            { sentences("notice error", &findings.troubles) }
            { table("Summary", &wording::summary_cells(findings)) }
            { mode_table(&wording::mode_cells(findings), *mode, onmode) }
            { fact_list(wording::facts(findings)) }
            { sentences("notes", wording::notes(findings)) }
            if let Some((dispatch, remedy)) = remedy {
                <button type="button" class="remedy" disabled={*is_outdated}
                    onclick={act(dispatch, { let remedy = remedy.clone(); move || Action::Run(RunAction::Remedy(remedy.clone())) })}>
                    { format!("Refit {}", remedy.difference) }
                </button>
            }
        </section>
    }
}

/// A tag on the edge of a card. It takes no room, so nothing moves as it comes and goes.
pub fn outdated(is_outdated: bool) -> Html {
    html! {
        if is_outdated { <p class="outdated"><strong>{ "Outdated: " }</strong>{ "the inputs have changed" }</p> }
    }
}

pub fn tone_class(findings: &Findings) -> &'static str {
    match wording::tone(findings) {
        Tone::Good => "good",
        Tone::Doubtful => "doubtful",
        Tone::Bad => "bad",
    }
}

pub fn mode_table(cells: &Cells, chosen: Option<usize>, onmode: &Callback<Option<usize>>) -> Html {
    table_with("Modes", cells, |idx, name| {
        let next = (chosen != Some(idx)).then_some(idx);
        toggle(&format!("Mode {name}"), next.is_none(), onmode.reform(move |_| next))
    })
}

pub fn fact_list(facts: Vec<(String, String)>) -> Html {
    let fact = |(label, value): (String, String)| html! { <div><dt>{ label }</dt><dd>{ value }</dd></div> };
    html! { <dl class="facts">{ for facts.into_iter().map(fact) }</dl> }
}
