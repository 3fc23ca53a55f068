//! What dragging and keys do to the view of a chart.

use crate::plot::{AxisId, Frame, View};

/// A shorter movement is a click, or a wobble in a drag along the other axis.
const MIN_DRAG: f64 = 12.0;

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

    pub fn apply(&self, view: &mut View, frame: &Frame, end: (f64, f64)) {
        let axes = [(AxisId::X, &frame.x), (AxisId::Y(self.panel), &frame.y)];
        for ((id, scale), selected) in axes.into_iter().zip(self.selection(frame, end)) {
            if let Some((from, to)) = selected {
                view.zoom(id, scale, from, to);
            }
        }
    }
}

/// The view after a key press, if the key means anything.
pub fn after_key(view: &View, frame: &Frame, key: &str) -> Option<View> {
    let mut view = view.clone();
    let (from, to) = match key {
        "+" | "=" => (0.25, 0.75),
        "-" => (-0.5, 1.5),
        "ArrowLeft" => (-0.2, 0.8),
        "ArrowRight" => (0.2, 1.2),
        "Escape" if view.is_zoomed() => {
            view.reset_zoom();
            return Some(view);
        }
        _ => return None,
    };
    let (left, right) = frame.x.span();
    view.zoom(AxisId::X, &frame.x, left + from * (right - left), left + to * (right - left));
    Some(view)
}
