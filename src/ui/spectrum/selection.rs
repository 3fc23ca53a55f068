//! The region that is selected: its fit, its ends, and the way to the workbench.

use super::desk::{Desk, number};
use super::state::Action;
use crate::plot::spectrum::close_up;
use crate::project::spectrum::{Edit, Part, wording};
use crate::project::store::Change;
use crate::ui::address::{Route, Source};
use crate::ui::data::NameField;
use crate::ui::figure::FigureView;
use crate::ui::shared::Shared;
use crate::ui::widgets::{button, table};
use yew::prelude::*;

#[function_component]
pub fn Selection(desk: &Desk) -> Html {
    let analysis = &desk.analysis;
    let part = desk.state.cursor.and_then(|channel| analysis.part_at(channel));
    let figure = use_memo(part.map(|part| close_up(analysis, part)), |close_up| {
        close_up.as_ref().map(|close_up| Shared::new(close_up.with_residuals()))
    });
    let Some((part, figure)) = part.zip((*figure).clone()) else { return html! { { "" } } };
    let from = [part.region.first, part.region.last];
    let end = |side: usize, label: &'static str| {
        let desk = desk.clone();
        let oncommit = move |text: String| {
            let Ok(x) = number(&text) else { return false };
            let mut to = from;
            to[side] = desk.channel(x).round() as usize;
            let edit = Edit::Resize { from, to };
            desk.dispatch.dispatch(Action::Edit(Change::Step, edit));
            edit.lies_within(desk.study().sample.n_channels())
        };
        let value = ((100.0 * analysis.place(from[side] as f64)).round() / 100.0).to_string();
        html! { <label>{ label }<NameField {label} {value} {oncommit} /></label> }
    };
    let (title, shape) = (analysis.title(part), wording::shape(part));
    let shapes = part.fit().map(|fit| {
        let row = |(shape, probability): &(String, f64)| vec![shape.clone(), format!("{:.0}%", 100.0 * probability)];
        let cells = (vec!["Shape".to_owned(), "Probability".to_owned()], fit.choices.iter().take(6).map(row).collect());
        html! {
            <details>
                <summary>{ format!("χ² is {:.0} for {} degrees of freedom. Other shapes that were tried", fit.chi_squared, fit.dof) }</summary>
                { table("Shapes that were tried", &cells) }
            </details>
        }
    });
    html! {
        <div class="selection">
            <div class="choices tools">
                { end(0, "From") }
                { end(1, "To") }
                <span class="hint">{ "or drag the region's edges above" }</span>
                <span class="actions">
                    { workbench_button(desk, part, "Open in the workbench") }
                    { button("Close", desk.act(|_| Action::Select(None))) }
                </span>
            </div>
            <FigureView key={part.region.guesses.first().map_or(0, |guess| guess.channel as usize)} {figure} title={title.clone()} description={format!("{title}: {shape}")}>
                <span class="hint">{ shape.as_str() }</span>
            </FigureView>
            if let Some(trouble) = part.trouble() { <p class="notice warning">{ trouble }</p> }
            if let Some(shapes) = shapes { { shapes } }
        </div>
    }
}

/// The workbench gets a copy, and Back returns here.
pub fn workbench_button(desk: &Desk, part: &Part, name: &'static str) -> Html {
    let fit = part.outcome.clone().and_then(Result::ok);
    let title = format!("{} in {}", desk.analysis.title(part), desk.study().sample.file_name);
    let (job, label) =
        (part.job.clone(), (part.region.expected.is_some()).then(|| format!("{name}: {title}")));
    let onclick = fit.map(|fit| {
        Callback::from(move |_| {
            let mut project = fit.to_project(&job);
            project.title.clone_from(&title);
            Route::Workbench(Source::Link(project.to_code())).visit();
        })
    });
    html! { <button type="button" class="quiet small" aria-label={label} disabled={onclick.is_none()} {onclick}>{ name }</button> }
}
