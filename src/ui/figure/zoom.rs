//! What dragging and keys do to the view of a figure.

use crate::plot::{AxisId, Frame, Scale, View};
use web_sys::WheelEvent;

/// A shorter movement is a click, or a wobble in a drag along the other axis.
const MIN_DRAG: f64 = 12.0;
/// A press that moves no farther is a click, and does not pan.
pub const WOBBLE: f64 = 3.0;
/// The pixels of a wheel's turn that change the width shown by a factor of e. A pinch reports far fewer.
const WHEEL_FOLD: f64 = 400.0;
const PINCH_FOLD: f64 = 100.0;
const LINE_PIXELS: f64 = 30.0;

/// A drag that began in a panel, in CSS pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Drag {
    pub panel: usize,
    pub start: (f64, f64),
}

impl Drag {
    /// The pixels selected along x and along y, on each axis that the pointer has moved along.
    pub fn selection(&self, frame: &Frame, end: (f64, f64)) -> [Option<(f64, f64)>; 2] {
        [(frame.x, self.start.0, end.0), (frame.y, self.start.1, end.1)].map(|(scale, start, end)| {
            let end = end.clamp(scale.span().0, scale.span().1);
            ((end - start).abs() >= MIN_DRAG).then_some((start.min(end), start.max(end)))
        })
    }

    /// The view after the drag, unless it was too short to be one.
    pub fn zoomed(&self, view: &View, frame: &Frame, end: (f64, f64)) -> Option<View> {
        let (mut view, selection) = (view.clone(), self.selection(frame, end));
        for ((id, scale), selected) in frame.axes.into_iter().zip([&frame.x, &frame.y]).zip(selection) {
            if let Some((id, (from, to))) = id.zip(selected) {
                view.zoom(id, scale, from, to);
            }
        }
        selection[0].or(selection[1]).map(|_| view)
    }
}

/// The view with x moved along by some pixels.
pub fn panned(view: &View, x: &Scale, by: f64) -> View {
    let (mut view, (left, right)) = (view.clone(), x.span());
    view.zoom(AxisId::X, x, left + by, right + by);
    view
}

/// Up and down zoom about the pointer, and sideways pans. None if the whole is shown and would stay so.
pub fn after_wheel(view: &View, x: &Scale, event: &WheelEvent) -> Option<View> {
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { LINE_PIXELS };
    let (across, down) = (unit * event.delta_x(), unit * event.delta_y());
    let is_zoomed = view.zoom_of(AxisId::X).is_some();
    if across.abs() > down.abs() {
        return is_zoomed.then(|| panned(view, x, across));
    }
    // Browsers report a pinch on a trackpad as the wheel with Ctrl.
    let factor = (down / if event.ctrl_key() { PINCH_FOLD } else { WHEEL_FOLD }).clamp(-0.5, 0.5).exp();
    let (mut view, at, (left, right)) = (view.clone(), f64::from(event.offset_x()), x.span());
    view.zoom(AxisId::X, x, at + factor * (left - at), at + factor * (right - at));
    (is_zoomed || down < 0.0).then_some(view)
}

/// The view after a key press, if the key means anything. It acts on the x axis of every panel.
pub fn after_key(view: &View, frames: &[Frame], key: &str) -> Option<View> {
    let mut view = view.clone();
    let (from, to) = match key {
        "+" | "=" => (0.25, 0.75),
        "-" => (-0.5, 1.5),
        // Until there is a zoom, these scroll a figure that is wider than the screen.
        "ArrowLeft" if view.is_zoomed() => (-0.2, 0.8),
        "ArrowRight" if view.is_zoomed() => (0.2, 1.2),
        "Escape" if view.is_zoomed() => {
            view.reset_zoom();
            return Some(view);
        }
        _ => return None,
    };
    for frame in frames {
        let (left, right) = frame.x.span();
        view.zoom(frame.axes[0]?, &frame.x, left + from * (right - left), left + to * (right - left));
    }
    Some(view)
}
