//! Runs and extends ladders of the sizes that the student picks.

use super::series::{Display, progress, use_specs};
use super::{OpenInWorkbench, WidgetProps, opening};
use crate::lab::Widget;
use crate::lab::widgets::tempering::{self, MAX_DOUBLINGS, Trial, Trials};
use crate::ui::lab::hitch;
use crate::ui::queue::{Urgency, use_series};
use crate::ui::shared::Shared;
use crate::ui::widgets::toggle;
use yew::prelude::*;

const LABEL: &str = "Your runs";

#[function_component]
pub fn Tempering(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, widget) = (props, props.widget::<tempering::Tempering>());
    let (trials, wanted) = (widget.trials(name, desk), widget.specs(name, desk));
    let specs = use_specs(wanted.clone().unwrap_or_default());
    let urgency = use_state_eq(|| Urgency::Background);
    let series = use_series(&desk.queue, &specs, Some(*urgency));
    let (chosen, n_runs) = (widget.chosen(&trials), widget.n_runs(&trials));
    let display = use_memo((series.outcomes.clone(), chosen), |(outcomes, _)| {
        let finished = || {
            trials.runs.iter().zip(outcomes).filter_map(|(&trial, outcome)| Some((trial, outcome.as_ref()?)))
        };
        let results: Vec<_> = finished()
            .filter_map(|(trial, found)| Some((trial, &found.as_ref().ok()?.report.findings)))
            .collect();
        let failures = finished()
            .filter_map(|(trial, found)| Some(format!("{}: {}", widget.title(trial), found.as_ref().err()?)));
        Display {
            verdict: None,
            cells: widget.cells(&results),
            notes: failures.chain(widget.doubts(chosen, &results)).collect(),
            figures: widget
                .figures(chosen, &results)
                .into_iter()
                .map(|(title, figure)| (title, Shared::new(figure)))
                .collect(),
        }
    });
    use_effect_with(series.outcomes.clone(), {
        let props = props.clone();
        move |outcomes| {
            let (WidgetProps { desk, name }, widget) = (&props, props.widget::<tempering::Tempering>());
            if outcomes.iter().all(Option::is_some) {
                let reports: Vec<_> =
                    outcomes.iter().flatten().flatten().map(|fitted| &fitted.report).collect();
                desk.found(name, widget.numbers(name, desk, &reports).unwrap_or_default());
            }
        }
    });
    desk.shelf.put(name, {
        let display = display.clone();
        move || display.exhibits(LABEL)
    });

    let keep = |next: Trials| {
        let (props, urgency) = (props.clone(), urgency.setter());
        Callback::from(move |_| {
            urgency.set(Urgency::Asked);
            props.desk.set_state(&props.name, &next);
        })
    };
    let start = |title: &str, class: &'static str, trial: Trial, is_possible: bool| {
        let runs = [&trials.runs[..], &[trial]].concat();
        let onclick = is_possible.then(|| keep(Trials { runs, ..trials.clone() }));
        html! { <button type="button" {class} aria-disabled={(!is_possible).to_string()} {onclick}>{ title }</button> }
    };
    let choice = |&count: &usize| {
        toggle(&count.to_string(), count == chosen, keep(Trials { chosen: Some(count), ..trials.clone() }))
    };
    let next = Trial::Ladder { temperatures: chosen, doublings: n_runs };
    let first = widget.spec(desk, Trial::Ladder { temperatures: chosen, doublings: 0 });
    let project = opening(desk, &widget.subject, first.as_ref().ok().map(|spec| spec.settings.clone()));
    html! {
        <div class="series">
            if let Err(found) = &first { { hitch(found) } }
            <div class="series-bar">
                <span class="hint" aria-hidden="true">{ "Temperatures" }</span>
                <span class="toggles" role="group" aria-label="Temperatures">{ for widget.offered.iter().map(choice) }</span>
                { start(if n_runs == 0 { "Run" } else { "Run longer" }, "primary", next, n_runs <= MAX_DOUBLINGS) }
                { start("Nested sampling", "", Trial::Nested, !trials.runs.contains(&Trial::Nested)) }
                if let Some((idx, found)) = &series.progress {
                    { progress(&widget.title(trials.runs[*idx]), found, keep(Trials { runs: trials.runs[..*idx].to_vec(), ..trials.clone() })) }
                }
            </div>
            <div class="found">{ display.html(LABEL) }</div>
            <div class="run-foot"><OpenInWorkbench {project} /></div>
        </div>
    }
}
