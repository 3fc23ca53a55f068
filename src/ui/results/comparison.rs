//! The project's models and kept runs side by side, and over one another.

use super::corner::use_choice;
use super::summary::outdated;
use crate::plot::posterior::{self, Posterior};
use crate::plot::{Figure, fit};
use crate::project::runs::KeptRun;
use crate::project::{Project, export, wording};
use crate::ui::download::download;
use crate::ui::figure::FigureView;
use crate::ui::shared::Shared;
use crate::ui::state::runs::{Compared, Goal, RunAction};
use crate::ui::state::{Action, Dispatch};
use crate::ui::widgets::{Field, act, button, prose, sentences, table, toggle};
use yew::prelude::*;

/// How many quantities the corner plot starts with.
const N_QUANTITIES: usize = 4;

#[derive(Properties, PartialEq)]
pub struct ComparisonCardProps {
    pub project: Shared<Project>,
    pub compared: Option<Shared<Compared>>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn ComparisonCard(ComparisonCardProps { project, compared, dispatch }: &ComparisonCardProps) -> Html {
    if compared.is_none() && project.runs.is_empty() {
        return html! { { "" } };
    }
    let is_outdated = compared.as_ref().is_some_and(|compared| compared.is_outdated(project));
    let save = compared.clone().map(|compared| {
        let csv = move || export::cells_csv(&wording::comparison_cells(&compared.comparison));
        let onclick = move |_| download("comparison.csv", "text/csv", &csv());
        html! { <button type="button" class="quiet small" aria-label="Download the comparison as CSV" {onclick}>{ "CSV" }</button> }
    });
    html! {
        <section class="card" id="comparison">
            { outdated(is_outdated) }
            <div class="card-head">
                <h2>{ "Comparison" }</h2>
                <div class="actions">
                    <button type="button" class="quiet small"
                        onclick={act(dispatch, || Action::Run(RunAction::Start(Goal::Compare)))}>{ "Compare" }</button>
                    { save }
                    if compared.is_some() { { button("Close", act(dispatch, || Action::Run(RunAction::CloseComparison))) } }
                </div>
            </div>
            if let Some(compared) = compared {
                <p>{ prose(&compared.comparison.verdict) }</p>
                { table("Comparison", &wording::comparison_cells(&compared.comparison)) }
                { sentences("notes", &wording::comparison_notes(&compared.comparison)) }
                <Overlays compared={compared.clone()} />
            } else {
                <p class="hint">{ "Compare fits every model and every kept run, and sets them side by side." }</p>
            }
            if !project.runs.is_empty() {
                <details class="kept">
                    <summary>{ format!("Kept runs: {}", project.runs.len()) }</summary>
                    { for project.runs.iter().enumerate().map(|(idx, run)| kept(idx, run, dispatch)) }
                </details>
            }
        </section>
    }
}

fn kept(idx: usize, run: &KeptRun, dispatch: &Dispatch) -> Html {
    let name = &run.model.name;
    let onedit = {
        let dispatch = dispatch.clone();
        move |name: String| {
            if name.is_empty() {
                return Err("A run needs a name.".to_owned());
            }
            dispatch.dispatch(Action::Run(RunAction::Rename(idx, name)));
            Ok(())
        }
    };
    html! {
        <div>
            <Field label={format!("Name of kept run {}", idx + 1)} value={name.clone()} {onedit} />
            <button type="button" class="quiet small" aria-label={format!("Go back to {name}")}
                title="Bring back its model, data and settings"
                onclick={act(dispatch, move || Action::Run(RunAction::Restore(idx)))}>{ "Go back" }</button>
            <button type="button" class="quiet small" aria-label={format!("Remove {name}")}
                onclick={act(dispatch, move || Action::Run(RunAction::Remove(idx)))}>{ "Remove" }</button>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct OverlaysProps {
    compared: Shared<Compared>,
}

#[function_component]
fn Overlays(OverlaysProps { compared }: &OverlaysProps) -> Html {
    let has_corner = use_state_eq(|| false);
    let posteriors = use_memo(compared.clone(), |compared| compared.posteriors());
    let runs: Vec<(&str, &Posterior)> = posteriors.iter().map(|(name, run)| (name.as_str(), run)).collect();
    let offered = posterior::shared_quantities(&runs);
    let (names, chooser) = use_choice(offered.clone(), offered.into_iter().take(N_QUANTITIES).collect());
    let figures = use_memo((compared.clone(), names, *has_corner), |(_, names, has_corner)| {
        let curves = if *has_corner { Vec::new() } else { fit::overlaid(&runs) };
        let figures = if curves.is_empty() { vec![posterior::overlaid(&runs, names)] } else { curves };
        figures.into_iter().map(Shared::new).collect::<Vec<_>>()
    });
    let choice = |name: &str, is_corner: bool| {
        let setter = has_corner.setter();
        toggle(name, *has_corner == is_corner, Callback::from(move |_| setter.set(is_corner)))
    };
    let view = |(idx, figure): (usize, &Shared<Figure>)| {
        let title = if let Figure::Chart(_) = **figure { "Best fits, with 68% bands" } else { "Posteriors" };
        html! {
            <FigureView figure={figure.clone()} {title}
                description="The runs of the comparison, each in its own colour. The Table button gives the numbers.">
                if idx == 0 {
                    <span class="toggles" role="group" aria-label="Overlay">
                        { choice("Fits", false) }{ choice("Posteriors", true) }
                    </span>
                }
            </FigureView>
        }
    };
    html! {
        if !runs.is_empty() {
            <div class="figures">{ for figures.iter().enumerate().map(view) }</div>
            if *has_corner { { chooser } }
        } else { { "" } }
    }
}
