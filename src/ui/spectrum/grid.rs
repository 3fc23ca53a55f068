//! Every fitted region side by side, and the resolution that their peaks show.

use super::desk::Desk;
use crate::plot::spectrum::{self, CloseUp};
use crate::project::spectrum::{Part, wording};
use crate::ui::figure::{FigureView, Thumbnail};
use crate::ui::shared::Shared;
use yew::prelude::*;

#[function_component]
pub fn Grid(desk: &Desk) -> Html {
    let analysis = &desk.analysis;
    let cell = |part: &Part| {
        let (title, shape) = (analysis.title(part), wording::shape(part));
        let is_selected = desk.state.cursor.is_some_and(|channel| part.region.holds(channel));
        html! {
            <li key={part.region.first}>
                <button type="button" aria-current={is_selected.to_string()} onclick={desk.reveal(&part.region)}>
                    <strong>{ title }</strong>
                    if part.trouble().is_some() { <span class="flag">{ "Flagged" }</span> }
                    <Cell close_up={spectrum::close_up(analysis, part)} />
                    <span class="hint">{ shape }</span>
                </button>
            </li>
        }
    };
    html! {
        <section class="card" id="regions" hidden={analysis.parts.is_empty()}>
            <h2>{ "Fitted regions" }</h2>
            <ul class="regions">{ for analysis.parts.iter().map(cell) }</ul>
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct CellProps {
    close_up: CloseUp,
}

/// A component of its own, so that it is drawn again only if its region changes.
#[function_component]
fn Cell(CellProps { close_up }: &CellProps) -> Html {
    html! { <Thumbnail figure={Shared::new(close_up.small())} description="The counts and the best fit" /> }
}

#[function_component]
pub fn ResolutionCard(desk: &Desk) -> Html {
    let figure = use_memo(desk.analysis.clone(), |analysis| spectrum::resolution(analysis).map(Shared::new));
    html! {
        <section class="card" id="resolution" aria-label="Resolution" hidden={figure.is_none()}>
            if let Some(figure) = (*figure).clone() {
                <FigureView {figure} title="Resolution" description="The full width at half maximum of each peak, against its place" />
            }
        </section>
    }
}
