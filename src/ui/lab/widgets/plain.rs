//! The component of every plain widget: it makes the fits, and shows the table, notes and figures.

use super::series::Display;
use super::{Knobs, OpenInWorkbench, WidgetProps, opening};
use crate::lab::widgets::plain::{Board, Inputs, Plain, Results};
use crate::lab::{Hitch, Numbers};
use crate::plot::Figure;
use crate::project::runs::Fitted;
use crate::ui::lab::hitch;
use crate::ui::queue::{Urgency, use_series};
use crate::ui::shared::Shared;
use crate::ui::sight::use_in_sight;
use std::rc::Rc;
use yew::prelude::*;

struct Shown {
    label: &'static str,
    display: Display,
    numbers: Numbers,
}

fn show(plain: &dyn Plain, inputs: &Inputs, fits: &[Shared<Fitted>]) -> Result<Rc<Shown>, Hitch> {
    let reports: Vec<_> = fits.iter().map(|fitted| &fitted.report).collect();
    let Results { label, cells, notes, numbers } = plain.results(inputs, &reports)?;
    let figures = plain.figures(inputs, &reports)?.into_iter();
    let figures = figures.map(|(title, figure)| (title, Shared::new(figure))).collect();
    Ok(Rc::new(Shown { label, display: Display { cells, figures, notes, verdict: None }, numbers }))
}

#[function_component]
pub fn PlainWidget(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, Board { knobs, plain }) = (props, props.widget());
    let (root, inputs) = (use_node_ref(), plain.inputs(desk));
    let urgency = if use_in_sight(&root) { Urgency::Asked } else { Urgency::Background };
    let series = use_series(&desk.queue, inputs.as_ref().map_or(&[], |inputs| &inputs.specs), Some(urgency));
    // None while a fit is awaited.
    let result = use_memo((inputs.clone(), series.outcomes), |(inputs, outcomes)| {
        let fits: Result<Vec<_>, String> = outcomes.iter().cloned().collect::<Option<_>>()?;
        Some(inputs.as_ref().map_err(Hitch::clone).and_then(|inputs| show(&**plain, inputs, &fits?)))
    });
    let current = Option::as_ref(&result).and_then(|result| result.clone().ok());
    let last = use_mut_ref(|| None);
    let shown = current.clone().or(last.take());
    last.replace(shown.clone());

    // After a reload, the saved numbers stand until they have been found again.
    let is_resuming = result.is_none() && shown.is_none();
    let numbers = current.as_ref().map(|current| current.numbers.clone()).unwrap_or_default();
    use_effect({
        let (desk, name) = (desk.clone(), name.clone());
        move || {
            if !is_resuming {
                desk.found(&name, numbers);
            }
        }
    });
    desk.shelf
        .put(name, move || current.iter().flat_map(|shown| shown.display.exhibits(shown.label)).collect());

    let mut figures = shown.iter().flat_map(|shown| &shown.display.figures);
    let has_corner = figures.any(|(_, figure)| matches!(**figure, Figure::Corner(_)));
    let project = inputs.as_ref().ok().and_then(|Inputs { subject, specs, .. }| {
        let settings = specs.first().map(|spec| spec.settings.clone()).unwrap_or_default();
        Some(opening(desk, subject.as_ref()?, Some(settings)))
    });
    html! {
        <div class={classes!("series", has_corner.then_some("with-corner"))} ref={root} aria-busy={result.is_none().to_string()}>
            if !knobs.is_empty() { <Knobs desk={desk.clone()} names={knobs.clone()} /> }
            if let Some(Err(trouble)) = &*result {
                { hitch(trouble) }
            } else if let Some(shown) = shown {
                <div class={classes!("found", result.is_none().then_some("stale"))}>{ shown.display.html(shown.label) }</div>
            } else {
                <p class="awaited">{ "Fitting…" }</p>
            }
            if let Some(project) = project { <div class="run-foot"><OpenInWorkbench {project} /></div> }
        </div>
    }
}
