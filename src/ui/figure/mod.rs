//! A figure on the page, with its read-out, zoom, log scales and downloads.

mod canvas;
mod screen;
mod zoom;

use std::rc::Rc;

use web_sys::{Element, HtmlCanvasElement};
use yew::prelude::*;

use super::shared::Shared;
use crate::plot::{AxisId, Figure, Frame, View};
use screen::use_screen;
use zoom::Drag;

#[derive(Properties, PartialEq)]
pub struct FigureViewProps {
    pub figure: Shared<Figure>,
    /// The caption, which also names the downloads.
    pub title: AttrValue,
    /// What the figure shows, for a reader who cannot see it.
    pub description: AttrValue,
}

/// The zoom and log scales outlast a change of figure, so that they hold while a fit fills in. Give the
/// component a new `key` to forget them.
#[function_component]
pub fn FigureView(props: &FigureViewProps) -> Html {
    let (gauge, canvas) = (use_node_ref(), use_node_ref());
    let screen = use_screen(&gauge);
    let view = use_state_eq(View::default);
    let pointer = use_state_eq(|| None::<(f64, f64)>);
    let drag = use_state_eq(|| None::<Drag>);

    let inputs = (props.figure.clone(), (*view).clone(), screen);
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
    let is_chart = matches!(*props.figure, Figure::Chart(_));

    let onpointerdown = {
        let (frames, drag, pointer) = (frames.clone(), drag.clone(), pointer.clone());
        move |event: PointerEvent| {
            let start = position(&event);
            pointer.set(Some(start));
            let panel = frames.iter().position(|frame| frame.contains(start));
            if let Some(panel) = panel.filter(|_| is_chart && event.button() == 0) {
                // Without the capture a drag still works, as long as it ends on the canvas.
                event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
                drag.set(Some(Drag { panel, start }));
            }
        }
    };
    let onpointermove = {
        let pointer = pointer.clone();
        move |event: PointerEvent| pointer.set(Some(position(&event)))
    };
    let onpointerup = {
        let (frames, drag, view) = (frames.clone(), drag.clone(), view.clone());
        move |event: PointerEvent| {
            if let Some((drag, frame)) = drag.and_then(|drag| Some((drag, frames.get(drag.panel)?))) {
                change(&view, |view| drag.apply(view, frame, position(&event)));
            }
            drag.set(None);
        }
    };
    let onpointerleave = {
        let (pointer, drag) = (pointer.clone(), drag.clone());
        move |event: PointerEvent| {
            drag.set(None);
            // A finger leaves as soon as it lifts, which is when its reading can first be seen.
            if event.pointer_type() != "touch" {
                pointer.set(None);
            }
        }
    };
    let onkeydown = {
        let (frames, view) = (frames.clone(), view.clone());
        move |event: KeyboardEvent| {
            let is_ours = is_chart && !(event.ctrl_key() || event.meta_key() || event.alt_key());
            let frame = frames.first().filter(|_| is_ours);
            if let Some(next) = frame.and_then(|frame| zoom::after_key(&view, frame, &event.key())) {
                event.prevent_default();
                view.set(next);
            }
        }
    };

    let reading = pointer.and_then(|at| Some(frames.iter().find(|frame| frame.contains(at))?.read(at)));
    let selection = drag.zip(*pointer).and_then(|(drag, end)| selection(drag, frames.get(drag.panel)?, end));
    let help =
        if is_chart { "Chart: plus and minus zoom, arrow keys pan, Escape resets" } else { "Corner plot" };
    html! {
        <figure class={classes!("figure", is_chart.then_some("zoomable"))}>
            <figcaption>{ props.title.clone() }</figcaption>
            <div ref={gauge} />
            <div class="figure-viewport" role="group" aria-label={help} tabindex="0" {onkeydown}>
                <div class="figure-sheet">
                    <canvas ref={canvas} role="img" aria-label={props.description.clone()}
                        {onpointerdown} {onpointermove} {onpointerup} {onpointerleave} />
                    // Its attributes size the sheet and place the selection, as styles may not be inline.
                    <svg width={width.to_string()} height={height.to_string()} aria-hidden="true">{ selection }</svg>
                </div>
            </div>
            <div class="figure-tools">
                <span class="figure-reading">{ reading.unwrap_or_default() }</span>
                <Buttons figure={props.figure.clone()} title={props.title.clone()} {view} />
            </div>
        </figure>
    }
}

#[derive(Properties, PartialEq)]
struct ButtonsProps {
    figure: Shared<Figure>,
    title: AttrValue,
    view: UseStateHandle<View>,
}

/// A component of its own, so that the data are not searched for log axes whenever the pointer moves.
#[function_component]
fn Buttons(ButtonsProps { figure, title, view }: &ButtonsProps) -> Html {
    let save = |format: &'static str, save: fn(&Figure, &View, &str)| {
        let label = format!("Download {title} as {format}");
        let (figure, view, title) = (figure.clone(), view.clone(), title.clone());
        let onclick = move |_| save(&figure, &view, &title);
        html! { <button type="button" class="quiet small" aria-label={label} {onclick}>{ format }</button> }
    };
    let mut buttons = Vec::new();
    if let Figure::Chart(chart) = &**figure {
        let onclick = {
            let view = view.clone();
            move |_| change(&view, View::reset_zoom)
        };
        buttons.push(html! {
            <button type="button" class="quiet small" title="Drag across the chart to zoom"
                disabled={!view.is_zoomed()} {onclick}>{ "Reset" }</button>
        });
        let axes = chart.log_axes();
        let n_y_axes = axes.iter().filter(|(id, _)| *id != AxisId::X).count();
        for (id, axis) in axes {
            let name = match id {
                AxisId::X => "x",
                AxisId::Y(_) if n_y_axes == 1 => "y",
                AxisId::Y(_) => &axis.label,
            };
            let (is_log, view) = (view.is_log(id, axis), view.clone());
            let onclick = move |_| change(&view, |view| view.toggle_log(id));
            buttons.push(html! {
                <button type="button" class="quiet small" aria-pressed={is_log.to_string()} {onclick}>
                    { format!("Log {name}") }
                </button>
            });
        }
    }
    buttons.push(save("SVG", canvas::save_svg));
    buttons.push(save("PNG", |figure, view, title| {
        canvas::save_png(figure, view, title);
    }));
    html! { <span class="figure-buttons">{ buttons }</span> }
}

fn change(view: &UseStateHandle<View>, edit: impl FnOnce(&mut View)) {
    let mut next = (**view).clone();
    edit(&mut next);
    view.set(next);
}

fn position(event: &PointerEvent) -> (f64, f64) {
    (f64::from(event.offset_x()), f64::from(event.offset_y()))
}

fn selection(drag: Drag, frame: &Frame, end: (f64, f64)) -> Option<Html> {
    let [x, y] = drag.selection(frame, end);
    x.or(y)?;
    let ((left, right), (top, bottom)) = (x.unwrap_or(frame.x.span()), y.unwrap_or(frame.y.span()));
    let [x, y, width, height] = [left, top, right - left, bottom - top].map(|pixels| pixels.to_string());
    Some(html! { <rect {x} {y} {width} {height} /> })
}
