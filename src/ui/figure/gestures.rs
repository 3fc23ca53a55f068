//! What a pointer and the keyboard do on a figure: read it, zoom it, pick its points and drag its handles.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::holding::{self, Hold};
use super::zoom::{self, Drag};
use crate::plot::{AxisId, Chart, Figure, Frame, Handle, Pick, RowId, Scale, View};
use crate::ui::shared::Shared;

/// The figure as it is laid out, and who hears of changes.
pub struct Surface {
    pub figure: Shared<Figure>,
    pub frames: Rc<[Frame]>,
    pub view: View,
    pub onview: Callback<View>,
    pub onpick: Option<Callback<RowId>>,
    pub onpoint: Option<Callback<(RowId, f64)>>,
    pub ondrag: Option<Callback<Handle>>,
    pub onplace: Option<Callback<(f64, f64)>>,
    pub roams: bool,
    pub grain: f64,
    /// Takes the range of y to keep while a point is dragged, so that the axis does not slip under it.
    pub onsteady: Callback<Option<(f64, f64)>>,
}

pub struct Gestures {
    pub onpointerdown: Callback<PointerEvent>,
    pub onpointermove: Callback<PointerEvent>,
    pub onpointerup: Callback<PointerEvent>,
    pub onpointerleave: Callback<PointerEvent>,
    pub onkeydown: Callback<KeyboardEvent>,
    pub onblur: Callback<FocusEvent>,
    /// SVG shapes to lay over the figure.
    pub marks: Html,
    pub reading: String,
    /// Whether the reading follows the keyboard, so that a screen reader should say it.
    pub is_spoken: bool,
    /// The class that gives the pointer its shape.
    pub class: Option<&'static str>,
}

#[derive(Clone, Default, PartialEq)]
struct Touching {
    pointer: Option<(f64, f64)>,
    drag: Option<Drag>,
    hold: Option<Hold>,
    /// The scale of x when a drag that pans began, and the pixel where it did.
    pan: Option<(Scale, f64)>,
    /// The row that the keyboard or a first tap has chosen.
    cursor: Option<RowId>,
}

/// Each event is given what is being touched, to change.
type Handler<E> = fn(&Surface, &mut Touching, &E);

#[hook]
pub fn use_gestures(canvas: &NodeRef, surface: Surface) -> Gestures {
    // Events can come faster than renders, so they share one value and not a copy from the last render.
    let (touching, redraw, surface) = (use_mut_ref(Touching::default), use_force_update(), Rc::new(surface));
    let now = touching.borrow().clone();
    // A finger on a handle must not scroll the page. Yew's listeners are passive, and cannot prevent that.
    use_effect_with(surface.onpoint.is_some() || surface.ondrag.is_some(), {
        let (touching, canvas) = (touching.clone(), canvas.clone());
        move |has_handles| {
            let listener = canvas.get().filter(|_| *has_handles).map(|canvas| {
                let options = EventListenerOptions::enable_prevent_default();
                EventListener::new_with_options(&canvas, "touchstart", options, move |event| {
                    touching.borrow().hold.iter().for_each(|_| event.prevent_default())
                })
            });
            move || drop(listener)
        }
    });
    use_wheel(canvas, &surface);
    let handle = {
        let surface = surface.clone();
        Rc::new(move |change: &dyn Fn(&Surface, &mut Touching)| {
            let mut next = touching.borrow().clone();
            change(&surface, &mut next);
            if touching.replace(next.clone()) != next {
                redraw.force_update();
            }
        })
    };
    let on_pointer = |handler: Handler<PointerEvent>| {
        let handle = handle.clone();
        Callback::from(move |event| handle(&|surface, touching| handler(surface, touching, &event)))
    };
    let (on_key, on_blur) = (handle.clone(), handle.clone());

    let selection = now
        .drag
        .filter(|_| now.pan.is_none())
        .zip(now.pointer)
        .and_then(|(drag, end)| surface.selection(drag, end));
    let held = now.hold.as_ref().map(|hold| hold.handle);
    let handle = held.or_else(|| Some(surface.hold_at(now.pointer?, false)?.handle));
    let of_row = |id: RowId| surface.chart()?.picks(0).find(|pick| pick.id == id);
    let pick = match (handle, now.pointer) {
        _ if selection.is_some() => None,
        (Some(Handle::Point(id, _)), _) => of_row(id),
        (_, Some(at)) => surface.chart().and_then(|chart| chart.pick_at(&surface.frames, at)),
        (_, None) => now.cursor.and_then(of_row),
    };
    let pick = pick.and_then(|pick| Some((pick, surface.frames.get(pick.panel)?)));
    let halo = pick.map(|(pick, frame)| {
        let (x, y) = pick.pixel(frame);
        html! { <circle cx={x.to_string()} cy={y.to_string()} r="7" /> }
    });
    let reading = match pick {
        Some((pick, frame)) => Some(surface.describe(&pick, frame, &now)),
        None => {
            now.pointer.and_then(|at| Some(surface.frames.iter().find(|frame| frame.contains(at))?.read(at)))
        }
    };
    Gestures {
        onpointerdown: on_pointer(press),
        onpointermove: on_pointer(travel),
        onpointerup: on_pointer(release),
        onpointerleave: on_pointer(leave),
        onkeydown: Callback::from(move |event| on_key(&|surface, touching| key(surface, touching, &event))),
        onblur: Callback::from(move |_| on_blur(&|_, touching| touching.cursor = None)),
        marks: html! { <>{ selection }{ halo }</> },
        reading: reading.unwrap_or_default(),
        is_spoken: now.pointer.is_none(),
        class: handle.map(holding::class).or(pick.and(surface.onpick.as_ref()).map(|_| "picking")),
    }
}

/// The page scrolls as usual where the wheel has nothing to change.
#[hook]
fn use_wheel(canvas: &NodeRef, surface: &Rc<Surface>) {
    let latest = use_mut_ref(|| surface.clone());
    latest.replace(surface.clone());
    let canvas = canvas.clone();
    use_effect_with(surface.roams, move |roams| {
        let listener = canvas.get().filter(|_| *roams).map(|canvas| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&canvas, "wheel", options, move |event| {
                let (surface, event) = (latest.borrow().clone(), event.unchecked_ref::<WheelEvent>());
                let frame = surface.frames.iter().find(|frame| frame.contains(position(event)));
                if let Some(view) = frame.and_then(|frame| zoom::after_wheel(&surface.view, &frame.x, event))
                {
                    event.prevent_default();
                    surface.onview.emit(view);
                }
            })
        });
        move || drop(listener)
    });
}

impl Surface {
    pub(super) fn chart(&self) -> Option<&Chart> {
        if let Figure::Chart(chart) = &*self.figure { Some(chart) } else { None }
    }

    fn selection(&self, drag: Drag, end: (f64, f64)) -> Option<Html> {
        let frame = self.frames.get(drag.panel)?;
        let [x, y] = drag.selection(frame, end);
        x.or(y)?;
        let ((left, right), (top, bottom)) = (x.unwrap_or(frame.x.span()), y.unwrap_or(frame.y.span()));
        let [x, y, width, height] = [left, top, right - left, bottom - top].map(|pixels| pixels.to_string());
        Some(html! { <rect {x} {y} {width} {height} /> })
    }

    fn describe(&self, pick: &Pick, frame: &Frame, touching: &Touching) -> String {
        let gesture = match touching.pointer {
            None => "Enter",
            Some(_) if touching.cursor == Some(pick.id) => "Another tap",
            Some(_) => "A click",
        };
        let effect = if pick.is_left_out { "takes it back" } else { "leaves it out" };
        let offer = self.onpick.as_ref().map_or_default(|_| format!(" {gesture} {effect}."));
        let lift = match (&self.onpoint, touching.pointer) {
            (Some(_), Some(_)) if pick.panel == 0 => " Drag it up or down.",
            (Some(_), None) => " Shift with up or down moves it.",
            _ => "",
        };
        format!("Row {}.{offer}{lift} {}", pick.id.row + 1, frame.read(pick.pixel(frame)))
    }
}

fn press(surface: &Surface, touching: &mut Touching, event: &PointerEvent) {
    let start = position(event);
    touching.pointer = Some(start);
    if let Some(panel) = surface.frames.iter().position(|frame| frame.contains(start) && event.button() == 0)
    {
        // Without the capture a drag still works, as long as it ends on the canvas.
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
        touching.drag = Some(Drag { panel, start });
        touching.hold = surface.hold_at(start, event.pointer_type() == "touch");
        let pans = surface.roams && surface.view.zoom_of(AxisId::X).is_some() && !event.shift_key();
        touching.pan = (pans && touching.hold.is_none()).then_some((surface.frames[panel].x, start.0));
    }
}

fn travel(surface: &Surface, touching: &mut Touching, event: &PointerEvent) {
    let at = position(event);
    touching.pointer = Some(at);
    if let Some((scale, start)) = touching.pan {
        touching.drag.take_if(|_| (at.0 - start).abs() > zoom::WOBBLE);
        if touching.drag.is_none() {
            surface.onview.emit(zoom::panned(&surface.view, &scale, start - at.0));
        }
    }
    // Until it moves, a press on a handle may still be a click.
    let slack = if surface.onplace.is_some() { zoom::WOBBLE } else { 0.0 };
    let has_moved = |hold: &&Hold| (hold.start.0 - at.0).hypot(hold.start.1 - at.1) > slack;
    let Some(hold) = touching.hold.as_ref().filter(|hold| touching.drag.is_none() || has_moved(hold)) else {
        return;
    };
    touching.drag = None;
    let handle = hold.moved_to(at);
    if let Handle::Point(_, height) = handle {
        let (y, pixel) = (hold.frame.y, hold.frame.y.pixel(height));
        surface
            .onsteady
            .emit(Some((y.range.0.min(y.value(pixel + 8.0)), y.range.1.max(y.value(pixel - 8.0)))));
    }
    surface.put(handle);
}

fn let_go(surface: &Surface, touching: &mut Touching) -> Option<Hold> {
    touching.pan = None;
    touching.hold.take().inspect(|_| surface.onsteady.emit(None))
}

fn release(surface: &Surface, touching: &mut Touching, event: &PointerEvent) {
    let hold = let_go(surface, touching);
    let Some(drag) = touching.drag.take() else { return };
    let Some(frame) = surface.frames.get(drag.panel) else { return };
    if let Some(view) = drag.zoomed(&surface.view, frame, position(event)) {
        return surface.onview.emit(view);
    }
    let id = surface.chart().and_then(|chart| chart.pick_at(&surface.frames, drag.start)).map(|pick| pick.id);
    match &surface.onplace {
        Some(onplace) => {
            let [x, next] = [0.0, 1.0].map(|by| frame.x.value(drag.start.0 + by));
            onplace.emit((x, next - x));
        }
        None if id.is_none() && hold.is_none() => _ = surface.summon(drag.start),
        None => {}
    }
    // A finger cannot hover, so its first tap only reads the point.
    let is_first_tap = event.pointer_type() == "touch" && touching.cursor != id;
    touching.cursor = id.filter(|_| is_first_tap);
    if let Some((id, onpick)) = id.zip(surface.onpick.as_ref()).filter(|_| !is_first_tap) {
        onpick.emit(id);
    }
}

fn leave(surface: &Surface, touching: &mut Touching, event: &PointerEvent) {
    let_go(surface, touching);
    touching.drag = None;
    // A finger leaves as soon as it lifts, which is when its reading can first be seen.
    if event.pointer_type() != "touch" {
        touching.pointer = None;
    }
}

fn key(surface: &Surface, touching: &mut Touching, event: &KeyboardEvent) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    let key = event.key();
    let is_used = match key.as_str() {
        arrow if event.shift_key() && arrow.starts_with("Arrow") => surface.nudge(arrow, touching.cursor),
        "ArrowDown" | "ArrowUp" => (surface.chart().zip(surface.frames.first()))
            .and_then(|(chart, frame)| chart.pick_beside(frame, touching.cursor, key == "ArrowDown"))
            .map(|pick| (touching.cursor, touching.pointer) = (Some(pick.id), None)),
        "Enter" | " " => touching.cursor.zip(surface.onpick.as_ref()).map(|(id, onpick)| onpick.emit(id)),
        _ => zoom::after_key(&surface.view, &surface.frames, &key).map(|view| surface.onview.emit(view)),
    };
    if is_used.is_some() {
        event.prevent_default();
    }
}

fn position(event: &MouseEvent) -> (f64, f64) {
    (f64::from(event.offset_x()), f64::from(event.offset_y()))
}
