//! The `shuffle` widget: a fit's joint draws beside independent ones.

use super::series::Display;
use super::{Knobs, OpenInWorkbench, WidgetProps};
use crate::lab::widgets::shuffle::{self, Sets};
use crate::lab::{Hitch, Numbers};
use crate::project::Project;
use crate::ui::lab::hitch;
use crate::ui::queue::{Urgency, use_fit};
use crate::ui::shared::Shared;
use crate::ui::sight::use_in_sight;
use yew::prelude::*;

const LABEL: &str = "Joint and independent draws";

#[function_component]
pub fn Shuffle(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, widget) = (props, props.widget::<shuffle::Shuffle>());
    let (root, spec) = (use_node_ref(), widget.fitting.spec(desk));
    let urgency = if use_in_sight(&root) { Urgency::Asked } else { Urgency::Background };
    let fit = use_fit(&desk.queue, spec.clone().ok(), urgency);
    let result = use_memo(fit.fitted.clone(), |fitted| {
        fitted.as_ref().map(|fitted| -> Result<_, Hitch> {
            let sets = Sets::of(&fitted.model, &fitted.report)?;
            let (cells, numbers) = widget.summary(&fitted.model, &sets);
            let figures = vec![("Posterior".to_owned(), Shared::new(widget.corner(fitted, &sets)))];
            Ok((
                Display { cells, figures, notes: fitted.report.findings.troubles.clone(), verdict: None },
                numbers,
            ))
        })
    });
    let found = (*result).as_ref().and_then(|result| result.as_ref().ok());
    // After a reload, the saved numbers stand until they have been found again.
    let numbers = match found {
        Some((_, numbers)) if fit.is_current => Some(numbers.clone()),
        None if fit.progress.is_some() => None,
        _ => Some(Numbers::new()),
    };
    use_effect({
        let (desk, name) = (desk.clone(), name.clone());
        move || numbers.into_iter().for_each(|numbers| desk.found(&name, numbers))
    });
    let current = fit.is_current.then(|| result.clone());
    desk.shelf.put(name, move || {
        current
            .iter()
            .flat_map(|result| result.iter().flatten())
            .flat_map(|found| found.0.exhibits(LABEL))
            .collect()
    });

    let failure = fit
        .failure
        .clone()
        .map(Hitch::Fault)
        .or((*result).as_ref().and_then(|result| result.as_ref().err().cloned()));
    let trouble = spec.clone().err().or(failure);
    let project = {
        let (desk, subject) = (desk.clone(), widget.fitting.subject.clone());
        Callback::from(move |()| {
            Some(Project { settings: spec.clone().ok()?.settings, ..desk.project(&subject).ok()? })
        })
    };
    html! {
        <div class="series with-corner" ref={root} aria-busy={fit.progress.is_some().to_string()}>
            if !widget.knobs.is_empty() { <Knobs desk={desk.clone()} names={widget.knobs.clone()} /> }
            if let Some(trouble) = &trouble {
                { hitch(trouble) }
            } else if let Some((display, _)) = found {
                <div class={classes!("found", (!fit.is_current).then_some("stale"))}>{ display.html(LABEL) }</div>
            } else {
                <p class="awaited">{ "Fitting…" }</p>
            }
            <div class="run-foot"><OpenInWorkbench {project} /></div>
        </div>
    }
}
