//! The `windows` widget: fits each window of a spectrum in turn, and shows each as it finishes.

use super::compare::{attempt, with_residuals};
use super::series::{progress, use_specs};
use super::{Knobs, OpenInWorkbench, WidgetProps};
use crate::lab::Exhibit;
use crate::lab::widgets::windows::{self, State};
use crate::plot::{Chart, Figure};
use crate::project::runs::Fitted;
use crate::ui::figure::Thumbnail;
use crate::ui::lab::hitch;
use crate::ui::queue::{Urgency, use_series};
use crate::ui::shared::Shared;
use crate::ui::sight::use_in_sight;
use crate::ui::widgets::{select, sentences, table};
use yew::prelude::*;

const LABEL: &str = "The fit of each window";

#[function_component]
pub fn Windows(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, widget) = (props, props.widget::<windows::Windows>());
    let (State { has_run }, wanted) = (desk.work.state(name), widget.plan(desk));
    let (root, plan) = (use_node_ref(), wanted.clone().unwrap_or_default());
    let urgency = if use_in_sight(&root) { Urgency::Asked } else { Urgency::Background };
    let specs = use_specs(plan.specs.clone());
    let series = use_series(&desk.queue, &specs, has_run.then_some(urgency));
    let tally = use_memo((plan.clone(), series.outcomes.clone()), |(plan, outcomes)| {
        widget.tally(plan, &outcomes.iter().map(attempt).collect::<Vec<_>>())
    });
    // After a reload, the saved numbers stand until they have been found again.
    let is_resuming = use_mut_ref(|| Some(specs.clone()));
    is_resuming.borrow_mut().take_if(|first| *first != specs || series.progress.is_none());
    use_effect({
        let (desk, name, tally) = (desk.clone(), name.clone(), tally.clone());
        move || {
            if is_resuming.borrow().is_none() {
                desk.found(&name, tally.numbers.clone());
            }
        }
    });

    let firsts = plan
        .windows
        .iter()
        .zip(series.outcomes.iter().step_by(widget.n_fits()))
        .filter(|_| widget.has_figures);
    let finished: Vec<(String, Shared<Fitted>)> =
        firsts.filter_map(|(window, outcome)| Some((window.label.clone(), outcome.clone()?.ok()?))).collect();
    let has_results = series.outcomes.iter().any(Option::is_some);
    desk.shelf.put(name, {
        let (tally, finished) = (tally.clone(), finished.clone());
        move || {
            let table = Exhibit::Table { caption: LABEL.to_owned(), cells: tally.cells.clone() };
            let figures = finished.iter().flat_map(|(label, fitted)| {
                with_residuals(fitted, false).into_iter().map(move |figure| Exhibit::figure(label, &figure))
            });
            let notes = tally.notes.iter().cloned().map(Exhibit::Note);
            [table].into_iter().chain(notes).chain(figures).filter(|_| has_results).collect()
        }
    });

    let ask = |has_run: bool| {
        let (props, retry) = (props.clone(), series.retry.clone());
        Callback::from(move |_| {
            props.desk.set_state(&props.name, &State { has_run });
            retry.emit(());
        })
    };
    let is_done = series.outcomes.iter().all(|outcome| matches!(outcome, Some(Ok(_))));
    let may_run = !is_done && series.progress.is_none();
    let picked = use_state_eq(String::new);
    let opened = plan.windows.iter().find(|window| window.id == *picked).or(plan.windows.first()).cloned();
    let opener = opened.map(|window| {
        let options = plan.windows.iter().map(|window| (window.id.as_str(), window.label.as_str()));
        let choice = select(&format!("{name}-window"), options, &window.id, move |id| picked.set(id));
        let props = props.clone();
        let project = Callback::from(move |()| props.widget::<windows::Windows>().project(&props.desk, &window).ok());
        html! { <div class="run-foot"><label class="hint">{ "Window " }{ choice }</label><OpenInWorkbench {project} /></div> }
    });
    let tile = |(label, fitted): &(String, Shared<Fitted>)| html! { <Tile label={label.clone()} fitted={fitted.clone()} /> };
    html! {
        <div class="series" ref={root} aria-busy={series.progress.is_some().to_string()}>
            if !widget.knobs.is_empty() { <Knobs desk={desk.clone()} names={widget.knobs.clone()} /> }
            if let Err(found) = &wanted { { hitch(found) } }
            <div class="series-bar">
                <button type="button" class="primary" aria-disabled={(!may_run).to_string()}
                    onclick={may_run.then(|| ask(true))}>{ "Run" }</button>
                if let Some((idx, found)) = &series.progress {
                    { progress(&plan.windows[idx / widget.n_fits()].label, found, ask(false)) }
                }
            </div>
            if has_results || series.progress.is_some() {
                <div class="found">{ table(LABEL, &tally.cells) }<div>{ sentences("notice warning", &tally.notes) }</div></div>
                <div class="window-tiles">{ for finished.iter().map(tile) }</div>
            }
            if let Some(opener) = opener { { opener } }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct TileProps {
    label: String,
    fitted: Shared<Fitted>,
}

/// A component of its own, so that a fit is drawn once however many follow it.
#[function_component]
fn Tile(TileProps { label, fitted }: &TileProps) -> Html {
    let view = |mut figure: Figure| {
        // A legend would take a third of the room.
        if let Figure::Chart(Chart { panels, .. }) = &mut figure {
            panels.iter_mut().flat_map(|panel| &mut panel.layers).for_each(|layer| layer.label = None);
        }
        let description = format!("The counts about {label} with the best fit, and what is left over.");
        html! { <Thumbnail figure={Shared::new(figure)} {description} /> }
    };
    html! { <div><strong>{ label.as_str() }</strong>{ for with_residuals(fitted, false).into_iter().map(view) }</div> }
}
