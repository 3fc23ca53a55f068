//! Dragging a figure's points, window or marker, by pointer or by keyboard.

use super::gestures::Surface;
use crate::plot::{Frame, Handle, RowId};

/// How near a mouse and a finger must come to a handle, in CSS pixels.
const MOUSE_REACH: f64 = 8.0;
const FINGER_REACH: f64 = 16.0;
const KEY_STEP: f64 = 4.0;

/// A drag is measured in the frame in which it began, since what it moves may change the axes.
#[derive(Clone, PartialEq)]
pub struct Hold {
    pub handle: Handle,
    pub frame: Frame,
    pub start: (f64, f64),
}

impl Hold {
    pub fn moved_to(&self, (x, y): (f64, f64)) -> Handle {
        self.handle.moved(&self.frame, (x - self.start.0, y - self.start.1))
    }
}

impl Surface {
    pub(super) fn hold_at(&self, at: (f64, f64), is_finger: bool) -> Option<Hold> {
        let (chart, frame) = (self.chart()?, self.frames.first()?);
        let reach = if is_finger { FINGER_REACH } else { MOUSE_REACH };
        let point = self.onpoint.as_ref().and_then(|_| chart.pick_within(&self.frames[..1], at, reach + 2.0));
        let point = point.map(|pick| Handle::Point(pick.id, pick.values.1));
        let handle = point.or_else(|| self.ondrag.as_ref().and(chart.handle_at(frame, at, reach)))?;
        Some(Hold { handle, frame: frame.clone(), start: at })
    }

    pub(super) fn put(&self, handle: Handle) {
        match (handle, &self.onpoint, &self.ondrag) {
            (Handle::Point(id, height), Some(onpoint), _) if height.is_finite() => onpoint.emit((id, height)),
            (Handle::Point(..), ..) | (_, _, None) => {}
            (_, _, Some(ondrag)) => ondrag.emit(handle),
        }
    }

    /// Brings the window or the marker to a pixel.
    pub(super) fn summon(&self, at: (f64, f64)) -> Option<()> {
        let frame = self.frames.first().filter(|frame| frame.contains(at))?;
        self.put(self.chart()?.handle()?.centred((frame.x.value(at.0), frame.y.value(at.1))));
        Some(())
    }

    /// What an arrow key does with Shift: up and down move the chosen point if there is one, or else
    /// stretch the window.
    pub(super) fn nudge(&self, key: &str, cursor: Option<RowId>) -> Option<()> {
        let (chart, frame) = (self.chart()?, self.frames.first()?);
        let step = KEY_STEP.max(frame.x.pixel(frame.x.range.0 + self.grain) - frame.x.pixels.0);
        let (right, down) = match key {
            "ArrowLeft" => (-step, 0.0),
            "ArrowRight" => (step, 0.0),
            "ArrowUp" => (0.0, -step),
            "ArrowDown" => (0.0, step),
            _ => return None,
        };
        let is_wanted = self.onpoint.is_some() && down != 0.0;
        self.put(match chart.picks(0).find(|pick| is_wanted && Some(pick.id) == cursor) {
            Some(pick) => Handle::Point(pick.id, pick.values.1).moved(frame, (0.0, 2.0 * down)),
            None => match self.ondrag.as_ref().and(chart.handle())? {
                Handle::Window(_, to) if down != 0.0 => Handle::End(to).moved(frame, (-down, 0.0)),
                handle => handle.moved(frame, (right, down)),
            },
        });
        Some(())
    }
}

/// The class that gives the pointer its shape over a handle.
pub fn class(handle: Handle) -> &'static str {
    match handle {
        Handle::Point(..) => "lifting",
        Handle::Start(_) | Handle::End(_) => "stretching",
        Handle::Window(..) | Handle::Marker(..) => "carrying",
    }
}
