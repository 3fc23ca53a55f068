//! The whole spectrum, and the tools that act at the place which is selected in it.

use super::desk::{Desk, number};
use super::selection::Selection;
use super::state::{Action, Halt};
use crate::plot::{Handle, spectrum};
use crate::project::spectrum::{Edit, Expected, Part};
use crate::project::store::Change;
use crate::spectrum::calibration::Sighting;
use crate::ui::data::NameField;
use crate::ui::figure::FigureView;
use crate::ui::shared::Shared;
use crate::ui::widgets::{counted, sentences};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// Going to a typed place shows this share of the spectrum on each side.
const SURROUNDINGS: f64 = 0.03;
/// How near a click must come to a peak, in pixels.
const REACH: f64 = 4.0;

#[function_component]
pub fn ChartCard(desk: &Desk) -> Html {
    let (state, analysis, card) = (&desk.state, &desk.analysis, use_node_ref());
    let figure = use_memo((analysis.clone(), state.cursor), |(analysis, cursor)| {
        Shared::new(spectrum::whole(desk.study(), analysis, *cursor))
    });
    let focus = use_memo(state.focus.clone(), |focus| {
        focus.as_ref().map(|ends| Shared::new((analysis.place(ends.0), analysis.place(ends.1))))
    });
    use_effect_with(state.focus.clone(), {
        let card = card.clone();
        move |focus| {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            let plot = focus.as_ref().and(card.cast::<Element>()).and_then(|card| card.first_element_child());
            plot.iter().for_each(|plot| plot.scroll_into_view_with_scroll_into_view_options(&options));
        }
    });
    let selected = state.cursor.and_then(|channel| analysis.part_at(channel));
    let (onplace, ondrag) = {
        let (placer, dragger) = (desk.clone(), desk.clone());
        (
            desk.act(move |(x, pixel)| clicked(&placer, x, pixel)),
            desk.act(move |handle| dragged(&dragger, handle)),
        )
    };
    let middle = state.cursor.unwrap_or_default();
    let description = format!(
        "{} against {}, with {}",
        counted(desk.study().sample.total() as usize, "count"),
        analysis.axis_label(),
        counted(analysis.table.rows.len(), "fitted peak")
    );
    let failure =
        state.halt.as_ref().and_then(|halt| if let Halt::Failed(why) = halt { Some(why) } else { None });
    html! {
        <section class="card" id="chart" aria-label="The spectrum" ref={card}>
            <FigureView figure={(*figure).clone()} title="Spectrum" {description} roams=true focus={(*focus).clone()}
                grain={analysis.place(middle + 1.0) - analysis.place(middle)} {onplace} {ondrag}>
                <span class="hint">{ "Scroll or drag to zoom, then drag to pan. Click a peak to see its fit." }</span>
            </FigureView>
            { tools(desk) }
            <div class="problems" role="alert">{ sentences("notice error", failure.into_iter().chain(&analysis.problems)) }</div>
            if selected.is_some() { <Selection ..desk.clone() /> }
        </section>
    }
}

/// A peak may be narrower than a pixel, so a click beside one selects it.
fn clicked(desk: &Desk, x: f64, pixel: f64) -> Action {
    let is_near = |peak: &Sighting| (desk.analysis.place(peak.channel) - x).abs() <= REACH * pixel;
    let strongest =
        desk.analysis.peaks().into_iter().filter(is_near).max_by(|a, b| a.area.total_cmp(&b.area));
    Action::Select(Some(strongest.map_or(desk.channel(x), |peak| peak.channel)))
}

fn dragged(desk: &Desk, handle: Handle) -> Action {
    let cursor = desk.state.cursor;
    let Some(Part { region, .. }) = cursor.and_then(|channel| desk.analysis.part_at(channel)) else {
        return Action::Select(if let Handle::Marker(x, _) = handle {
            Some(desk.channel(x))
        } else {
            cursor
        });
    };
    let (from, last_channel) = ([region.first, region.last], desk.study().sample.n_channels() - 1);
    let first_at = |x: f64| (desk.channel(x) + 0.5).round() as usize;
    let to = match handle {
        Handle::Start(x) => [first_at(x), region.last],
        Handle::End(x) => [region.first, (desk.channel(x) - 0.5).round() as usize],
        Handle::Window(x, _) => {
            let length = region.last - region.first;
            let first = first_at(x).min(last_channel - length);
            [first, first + length]
        }
        Handle::Point(..) | Handle::Marker(..) => from,
    };
    Action::Edit(Change::Continuing("resize"), Edit::Resize { from, to })
}

fn tools(desk: &Desk) -> Html {
    let (analysis, cursor) = (&desk.analysis, desk.state.cursor);
    let go = {
        let (desk, n_channels) = (desk.clone(), desk.study().sample.n_channels() as f64);
        move |text: String| {
            let is_inside =
                |x: &f64| (desk.analysis.place(0.0)..=desk.analysis.place(n_channels - 1.0)).contains(x);
            let (channel, reach) =
                (number(&text).ok().filter(is_inside).map(|x| desk.channel(x)), SURROUNDINGS * n_channels);
            let action = channel.map(|channel| Action::Show(channel, (channel - reach, channel + reach)));
            let action = action.or(text.is_empty().then_some(Action::Select(None)));
            action.map(|action| desk.dispatch.dispatch(action)).is_some()
        }
    };
    // Buttons that are merely marked as disabled keep the focus.
    let tool = |name: &'static str, onclick: Option<Callback<MouseEvent>>| {
        html! { <button type="button" class="quiet small" aria-disabled={onclick.is_none().to_string()} {onclick}>{ name }</button> }
    };
    let x = cursor.map(|channel| (100.0 * analysis.place(channel)).round() / 100.0);
    let expected = x.map(if analysis.calibration.is_some() { Expected::Energy } else { Expected::Channel });
    let limit = expected.filter(|expected| !desk.study().expected.contains(expected));
    let limit =
        limit.map(|expected| desk.act(move |_| Action::step(move |study| study.expected.push(expected))));
    let add = cursor.map(|channel| desk.act(move |_| Action::Edit(Change::Step, Edit::Add(channel))));
    let selected = cursor
        .and_then(|channel| analysis.part_at(channel))
        .map(|part| [part.region.first, part.region.last]);
    let remove = selected.map(|ends| desk.act(move |_| Action::Edit(Change::Step, Edit::Remove(ends))));
    let regions = || analysis.parts.iter().map(|part| &part.region);
    let previous = regions().rfind(|region| cursor.is_none_or(|at| region.last as f64 + 0.5 <= at));
    let next = regions().find(|region| cursor.is_none_or(|at| region.first as f64 - 0.5 > at));
    html! {
        <div class="choices tools">
            <label>
                { if analysis.calibration.is_some() { "At keV" } else { "At channel" } }
                <NameField label={if analysis.calibration.is_some() { "At keV" } else { "At channel" }}
                    value={x.map(|x| x.to_string()).unwrap_or_default()} oncommit={go} />
            </label>
            { tool("Add a peak", add) }
            { tool("Upper limit", limit) }
            { tool("Remove the region", remove) }
            <span class="actions">
                { tool("Previous region", previous.map(|region| desk.reveal(region))) }
                { tool("Next region", next.map(|region| desk.reveal(region))) }
            </span>
        </div>
    }
}
