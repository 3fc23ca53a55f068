//! The parts of a chart's first panel that a reader may take hold of, and where a drag takes them.

use super::{Chart, Frame, Mark, RowId};

/// A narrower window, in CSS pixels, can be moved but not stretched.
const MIN_STRETCHABLE: f64 = 24.0;

/// Each holds its place as it was when it was taken hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// The height of a row's point.
    Point(RowId, f64),
    /// The two ends of a window.
    Window(f64, f64),
    Start(f64),
    End(f64),
    Marker(f64, Option<f64>),
}

impl Handle {
    /// The same handle some pixels away. Only a point may leave the frame.
    pub fn moved(self, frame: &Frame, (right, down): (f64, f64)) -> Self {
        let [x, y] = [(frame.x, right), (frame.y, down)].map(|(scale, by)| {
            move |value: f64| scale.value((scale.pixel(value) + by).clamp(scale.span().0, scale.span().1))
        });
        match self {
            Self::Point(id, height) => Self::Point(id, frame.y.value(frame.y.pixel(height) + down)),
            Self::Window(from, to) => self.centred((x(from.midpoint(to)), 0.0)),
            Self::Start(from) => Self::Start(x(from)),
            Self::End(to) => Self::End(x(to)),
            Self::Marker(across, up) => Self::Marker(x(across), up.map(y)),
        }
    }

    /// The same handle with its middle at these values.
    pub fn centred(self, (x, y): (f64, f64)) -> Self {
        match self {
            Self::Point(id, _) => Self::Point(id, y),
            Self::Window(from, to) => Self::Window(x - (to - from) / 2.0, x + (to - from) / 2.0),
            Self::Start(_) => Self::Start(x),
            Self::End(_) => Self::End(x),
            Self::Marker(_, up) => Self::Marker(x, up.map(|_| y)),
        }
    }
}

impl Chart {
    /// The window or the marker.
    pub fn handle(&self) -> Option<Handle> {
        self.panels.first()?.layers.iter().find_map(|layer| match layer.mark {
            Mark::Window(from, to) => Some(Handle::Window(from, to)),
            Mark::Marker(x, y) => Some(Handle::Marker(x, y)),
            _ => None,
        })
    }

    /// The part of the window or the marker that is within `reach` of a pixel.
    pub fn handle_at(&self, frame: &Frame, at: (f64, f64), reach: f64) -> Option<Handle> {
        let beyond = |value: f64| at.0 - frame.x.pixel(value);
        match self.handle().filter(|_| frame.contains(at))? {
            Handle::Window(from, to) if beyond(from) >= -reach && beyond(to) <= reach => {
                let width = beyond(from) - beyond(to);
                let edge = if width < MIN_STRETCHABLE { f64::NEG_INFINITY } else { reach.min(width / 5.0) };
                Some(match () {
                    () if beyond(from) < edge => Handle::Start(from),
                    () if beyond(to) > -edge => Handle::End(to),
                    () => Handle::Window(from, to),
                })
            }
            marker @ Handle::Marker(x, y) => {
                let rise = y.map_or(0.0, |y| at.1 - frame.y.pixel(y));
                (beyond(x).hypot(rise) <= 1.5 * reach).then_some(marker)
            }
            _ => None,
        }
    }
}
