//! A figure on the page, with its read-out, zoom, log scales, table and downloads.

mod canvas;
mod data_plot;
mod gestures;
mod holding;
mod screen;
mod sheets;
mod thumbnail;
mod tools;
mod zoom;

pub use data_plot::{DataPlot, row_toggler};
pub use thumbnail::Thumbnail;

use std::rc::Rc;

use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::shared::Shared;
use crate::plot::{AxisId, Figure, Frame, Handle, RowId, View};
use gestures::{Surface, use_gestures};
use screen::use_screen;
use sheets::Sheets;
use tools::Tools;

#[derive(Properties, PartialEq)]
pub struct FigureViewProps {
    pub figure: Shared<Figure>,
    /// The caption, which also names the downloads.
    pub title: AttrValue,
    /// What the figure shows, for a reader who cannot see it.
    pub description: AttrValue,
    /// Hears of the row behind a point that is clicked, or chosen by keyboard.
    #[prop_or_default]
    pub onpick: Option<Callback<RowId>>,
    /// Makes the points movable up and down, and hears of a point's row and new height.
    #[prop_or_default]
    pub onpoint: Option<Callback<(RowId, f64)>>,
    /// Makes the window or the marker movable, and hears of its new place.
    #[prop_or_default]
    pub ondrag: Option<Callback<Handle>>,
    /// Hears of the range of x that is zoomed to.
    #[prop_or_default]
    pub onzoom: Callback<Option<(f64, f64)>>,
    /// Hears of the x that is clicked and of the width of a pixel there. A click then summons no window or marker.
    #[prop_or_default]
    pub onplace: Option<Callback<(f64, f64)>>,
    /// For a long chart, whose x axis has a range: the wheel zooms within that range, and a drag then pans.
    #[prop_or_default]
    pub roams: bool,
    /// The least that a key moves a handle along x, for one that snaps to a grid.
    #[prop_or_default]
    pub grain: f64,
    /// A range of x to zoom to, each time that another is given.
    #[prop_or_default]
    pub focus: Option<Shared<(f64, f64)>>,
    /// Controls to stand beside the caption.
    #[prop_or_default]
    pub children: Html,
}

/// The zoom and log scales outlast a change of figure for as long as its axes keep their labels, so
/// that they hold while a fit fills in. Give the component a new `key` to forget them sooner.
#[function_component]
pub fn FigureView(props: &FigureViewProps) -> Html {
    let (gauge, canvas) = (use_node_ref(), use_node_ref());
    let screen = use_screen(&gauge);
    let has_table = use_state_eq(|| false);
    let (labels, chosen) = (props.figure.axis_labels(), use_state_eq(<(Vec<String>, View)>::default));
    let mut view = if chosen.0 == labels { chosen.1.clone() } else { View::default() };
    let bounds = match &*props.figure {
        Figure::Chart(chart) if props.roams => chart.x.range,
        _ => None,
    };
    bounds.iter().for_each(|&bounds| view.confine(bounds));
    let onview = use_callback(labels, move |view: View, labels| chosen.set((labels.clone(), view)));
    use_effect_with(props.focus.clone(), {
        let (mut view, onview) = (view.clone(), onview.clone());
        move |focus| {
            if let Some(range) = focus {
                view.reset_zoom();
                view.show(AxisId::X, **range);
                onview.emit(view);
            }
        }
    });
    let onzoom = props.onzoom.clone();
    use_effect_with(view.zoom_of(AxisId::X), move |window| onzoom.emit(*window));

    let (steady, mut shown) = (use_state_eq(|| None), view.clone());
    steady.iter().for_each(|range| shown.show(AxisId::Y(0), *range));
    let inputs = (props.figure.clone(), shown, screen);
    let scene = use_memo(inputs.clone(), |(figure, view, screen)| {
        (screen.width > 0.0).then(|| figure.scene(view, screen.theme, screen.width, screen.pixel_ratio))
    });
    use_effect_with(inputs, {
        let (scene, canvas) = (scene.clone(), canvas.clone());
        move |_| {
            if let (Some(scene), Some(canvas)) = (&*scene, canvas.cast::<HtmlCanvasElement>()) {
                canvas::paint(&canvas, scene, screen.pixel_ratio);
            }
        }
    });
    let frames: Rc<[Frame]> = scene.iter().flat_map(|scene| scene.frames.clone()).collect();
    let (width, height) = (*scene).as_ref().map_or((0.0, 240.0), |scene| (scene.width, scene.height));
    let steps =
        props.roams.then(|| ["-", "+"].map(|key| zoom::after_key(&view, &frames, key).unwrap_or_default()));
    let surface = Surface {
        figure: props.figure.clone(),
        frames,
        view: view.clone(),
        onview: onview.clone(),
        onpick: props.onpick.clone(),
        onpoint: props.onpoint.clone(),
        ondrag: props.ondrag.clone(),
        onplace: props.onplace.clone(),
        roams: props.roams,
        grain: props.grain,
        onsteady: Callback::from(move |range| steady.set(range)),
    };
    let gestures = use_gestures(&canvas, surface);

    let mut help = "plus and minus zoom, left and right pan, Escape resets".to_owned();
    if props.onpick.is_some() {
        help += ", down and up choose a row, Enter leaves it out or takes it back";
    }
    if props.onpoint.is_some() {
        help += ", down and up choose a point, and with Shift they move it";
    }
    if props.ondrag.is_some() {
        help += ", Shift with the arrows moves the handle";
    }
    let is_chart = matches!(*props.figure, Figure::Chart(_));
    let ontable = use_callback(has_table.clone(), |_, has_table| has_table.set(!**has_table));
    html! {
        <figure class={classes!("figure", is_chart.then_some("zoomable"), gestures.class)}>
            <figcaption><span>{ props.title.clone() }</span>{ props.children.clone() }</figcaption>
            <div ref={gauge} />
            <div class="figure-viewport" role="group" aria-label={format!("{}: {help}", props.title)} tabindex="0"
                onkeydown={gestures.onkeydown} onblur={gestures.onblur}>
                <div class="figure-sheet">
                    <canvas ref={canvas} role="img" aria-label={props.description.clone()}
                        onpointerdown={gestures.onpointerdown} onpointermove={gestures.onpointermove}
                        onpointerup={gestures.onpointerup} onpointerleave={gestures.onpointerleave} />
                    // Its attributes size the sheet and place the marks, as styles may not be inline.
                    <svg width={width.to_string()} height={height.to_string()} aria-hidden="true">{ gestures.marks }</svg>
                </div>
            </div>
            <div class="figure-tools">
                <span class="figure-reading" aria-live={if gestures.is_spoken { "polite" } else { "off" }}>
                    { gestures.reading }
                </span>
                <Tools figure={props.figure.clone()} title={props.title.clone()} {view} {onview} {steps}
                    has_table={*has_table} {ontable} />
            </div>
            if *has_table { <Sheets figure={props.figure.clone()} title={props.title.clone()} /> }
        </figure>
    }
}
