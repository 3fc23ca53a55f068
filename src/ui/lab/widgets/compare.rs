//! Fits several models one after another, and shows each as it finishes.

use super::series::{Display, progress, use_specs};
use super::{Knobs, OpenInWorkbench, WidgetProps};
use crate::analysis::curves::Framing;
use crate::lab::Exhibit;
use crate::lab::Widget;
use crate::lab::widgets::compare::{self, Attempt, Comparing};
use crate::plot::Figure;
use crate::plot::fit::{self, Showing};
use crate::plot::posterior::{self, Posterior};
use crate::project::runs::Fitted;
use crate::ui::figure::FigureView;
use crate::ui::lab::hitch;
use crate::ui::queue::{Outcome, Urgency, use_series};
use crate::ui::shared::Shared;
use crate::ui::widgets::toggle;
use yew::prelude::*;

const LABEL: &str = "The models compared";

#[function_component]
pub fn Compare(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, widget) = (props, props.widget::<compare::Compare>());
    let (saved, wanted): (Comparing, _) = (desk.work.state(name), widget.specs(name, desk));
    let specs = use_specs(wanted.clone().unwrap_or_default());
    let asked = use_state_eq(|| saved.has_run.then(|| (specs.clone(), Urgency::Background)));
    let urgency = match &*asked {
        Some((own, urgency)) if *own == specs => Some(*urgency),
        Some(_) if widget.is_live => Some(Urgency::Live),
        _ => None,
    };
    let series = use_series(&desk.queue, &specs, urgency);
    let is_complete = wanted.is_ok() && series.outcomes.iter().all(Option::is_some);
    let standings =
        use_memo((specs.clone(), series.outcomes.clone(), desk.lab.clone()), |(specs, outcomes, _)| {
            widget.standings(specs, &outcomes.iter().map(attempt).collect::<Vec<_>>())
        });
    use_effect_with((specs.clone(), series.outcomes.clone()), {
        let (props, standings, saved) = (props.clone(), standings.clone(), saved.clone());
        move |_| {
            let (WidgetProps { desk, name }, widget) = (&props, props.widget::<compare::Compare>());
            // After a reload, the saved numbers stand until they have been found again.
            if is_complete || urgency != Some(Urgency::Background) {
                desk.found(name, standings.numbers.clone());
            }
            if let Ok(trail) = widget.extended(&saved.trail, desk, &standings)
                && trail != saved.trail
            {
                desk.set_state(name, &Comparing { has_run: true, trail });
            }
        }
    });
    let latest = use_memo(
        (specs.clone(), series.outcomes.clone(), saved.trail.clone(), desk.lab.clone()),
        |(_, outcomes, trail, _)| {
            let figures = [
                ("Evidence", widget.evidence_figure(&standings)),
                ("What you have tried", widget.trail_figure(trail, desk)),
            ];
            let figures = figures.into_iter().filter_map(|(title, figure)| Some((title, figure?)));
            let figures = figures.chain(overlaid(widget, outcomes));
            Display {
                verdict: standings.verdict.clone(),
                cells: standings.cells.clone(),
                notes: standings.notes.clone(),
                figures: figures.map(|(title, figure)| (title.to_owned(), Shared::new(figure))).collect(),
            }
        },
    );
    // While a knob moves, the last whole comparison stays, and the page does not jump.
    let whole = use_mut_ref(|| None);
    if is_complete {
        whole.replace(Some(latest.clone()));
    }
    let stale = whole.borrow().clone().filter(|_| !is_complete && widget.is_live && urgency.is_some());
    let (is_stale, display) = (stale.is_some(), stale.unwrap_or(latest.clone()));

    let chosen = use_state_eq(|| None);
    let finished = series.outcomes.iter().zip(&widget.labels).filter(|_| widget.shows("residuals"));
    let finished: Vec<(Shared<Fitted>, String)> =
        finished.filter_map(|(outcome, label)| Some((outcome.clone()?.ok()?, label.clone()))).collect();
    let shown = finished.iter().find(|found| Some(&found.1) == chosen.as_ref()).or(finished.first());
    let residuals = use_memo(shown.map(|found| found.0.clone()), |fitted| {
        fitted.iter().flat_map(|fitted| with_residuals(fitted, true)).map(Shared::new).collect::<Vec<_>>()
    });
    desk.shelf.put(name, {
        let finished = finished.clone();
        move || {
            let each = finished.iter().flat_map(|(fitted, label)| {
                with_residuals(fitted, true).into_iter().map(move |figure| Exhibit::figure(label, &figure))
            });
            latest.exhibits(LABEL).into_iter().chain(each).collect()
        }
    });

    let ask = |urgency: Option<Urgency>| {
        let (props, saved, specs) = (props.clone(), saved.clone(), specs.clone());
        let (asked, retry) = (asked.setter(), series.retry.clone());
        Callback::from(move |_| {
            props.desk.set_state(&props.name, &Comparing { has_run: urgency.is_some(), ..saved.clone() });
            asked.set(urgency.map(|urgency| (specs.clone(), urgency)));
            retry.emit(());
        })
    };
    let choice = |(_, label): &(Shared<Fitted>, String)| {
        let (chosen, own) = (chosen.setter(), label.clone());
        let is_shown = shown.is_some_and(|found| found.1 == own);
        toggle(label, is_shown, Callback::from(move |_| chosen.set(Some(own.clone()))))
    };
    let view = |figure: &Shared<Figure>| {
        html! {
            <FigureView figure={figure.clone()} title="Best fit and residuals"
                description="The data with one model's best fit, and what is left over. The Table button gives the numbers.">
                <span class="toggles" role="group" aria-label="Model shown">{ for finished.iter().map(choice) }</span>
            </FigureView>
        }
    };
    let project = {
        let props = props.clone();
        Callback::from(move |()| props.widget::<compare::Compare>().project(&props.desk).ok())
    };
    let is_done = is_complete && series.outcomes.iter().flatten().all(Result::is_ok);
    let may_run = wanted.is_ok() && !is_done && series.progress.is_none();
    html! {
        <div class={classes!("series", (!widget.corner.is_empty()).then_some("with-corner"))}>
            if !widget.knobs.is_empty() { <Knobs desk={desk.clone()} names={widget.knobs.clone()} /> }
            if let Err(found) = &wanted { { hitch(found) } }
            <div class="series-bar">
                <button type="button" class="primary" aria-disabled={(!may_run).to_string()}
                    onclick={may_run.then(|| ask(Some(Urgency::Asked)))}>{ "Run" }</button>
                if let Some((idx, found)) = &series.progress {
                    { progress(&widget.labels[*idx], found, ask(None)) }
                } else if is_done && widget.is_live {
                    <span class="hint">{ "Done. Any change reruns it." }</span>
                }
            </div>
            <div class={classes!("found", is_stale.then_some("stale"))}>
                { display.html(LABEL) }
                <div>{ for residuals.iter().map(view) }</div>
            </div>
            <div class="run-foot"><OpenInWorkbench {project} /></div>
        </div>
    }
}

pub(super) fn attempt(outcome: &Option<Outcome>) -> Attempt<'_> {
    let outcome = outcome.as_ref()?.as_ref().map_err(String::as_str);
    Some(outcome.map(|fitted| (&*fitted.model, &fitted.report.findings)))
}

/// Each with its title.
fn overlaid(widget: &compare::Compare, outcomes: &[Option<Outcome>]) -> Vec<(&'static str, Figure)> {
    if !widget.shows("fits") && widget.corner.is_empty() {
        return Vec::new();
    }
    let posterior = |outcome: &Option<Outcome>| Some(Posterior::of(outcome.as_ref()?.as_ref().ok()?, None));
    let posteriors: Vec<Option<Posterior>> = outcomes.iter().map(posterior).collect();
    let runs = widget
        .labels
        .iter()
        .zip(&posteriors)
        .filter_map(|(label, found)| Some((label.as_str(), found.as_ref()?)));
    let runs: Vec<_> = runs.collect();
    let fits = if widget.shows("fits") { fit::overlaid(&runs) } else { Vec::new() };
    let fits = fits.into_iter().map(|figure| ("Best fits, with 68% bands", figure));
    let corner =
        (!widget.corner.is_empty() && !runs.is_empty()).then(|| posterior::overlaid(&runs, &widget.corner));
    fits.chain(corner.map(|figure| ("Posteriors", figure))).collect()
}

pub(super) fn with_residuals(fitted: &Fitted, has_components: bool) -> Vec<Figure> {
    let posterior = Posterior::of(fitted, None);
    let showing = Showing { has_components, ..Showing::default() };
    posterior.stage(Framing::default()).fitted(&posterior, showing, &fitted.spec.tables)
}
