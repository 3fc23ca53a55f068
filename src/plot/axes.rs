//! The furniture round a panel: its border, its ticks and its captions.

use plotters::style::text_anchor::HPos;

use super::scale::{Frame, Scale};
use super::scene::{Lettering, Scene};
use super::text::{self, LEADING};
use super::ticks::{Room, Ticks};

const TICK_LENGTH: f64 = 4.0;

/// From the border to the tick labels, and from those to the caption.
const GAP: f64 = 7.0;

/// An axis's ticks and caption, measured so that margins can be set before anything is drawn.
pub struct Ruler {
    pub ticks: Ticks,
    room: Room,
    /// Lines of text, each with its size.
    caption: Vec<(String, f64)>,
}

impl Ruler {
    pub fn new(label: &str, scale: &Scale, room: Room) -> Self {
        let ticks = Ticks::new(scale, room);
        let (size, length) = (room.font_size + 1.0, scale.length());
        let notes = ticks.notes.join(" ");
        let whole = if notes.is_empty() { label.to_owned() } else { format!("{label} ({notes})") };
        let caption = if text::width(&whole, size) <= length {
            vec![(whole, size)]
        } else {
            // A note shrinks as far as it must, since with its end cut off it would be wrong.
            let shrink = |note: &String| (note.clone(), room.font_size.min(length / text::width(note, 1.0)));
            [text::fit(label, size, length)].into_iter().chain(ticks.notes.iter().map(shrink)).collect()
        };
        Self { ticks, room, caption }
    }

    /// How far from the border the tick labels end.
    pub fn label_depth(&self) -> f64 {
        let size = self.room.font_size;
        GAP + if self.room.is_lengthwise { size } else { self.ticks.widest(size) }
    }

    pub fn caption_depth(&self) -> f64 {
        GAP + self.caption.len() as f64 * self.line_height()
    }

    /// Draws the axis under a frame. Axes in a row share a `label_depth`, so that their captions line up.
    pub fn draw_below(&self, scene: &mut Scene, frame: &Frame, label_depth: f64) {
        let (edge, size, theme) = (frame.y.pixels.0, self.room.font_size, scene.theme);
        let (y, style) = if self.room.is_lengthwise {
            (edge + GAP + size / 2.0 + 1.0, Lettering::level(size, HPos::Center))
        } else {
            (edge + GAP, Lettering { size, align: HPos::Right, reads_upward: true })
        };
        for (value, label) in &self.ticks.marks {
            let x = frame.x.pixel(*value);
            scene.rule((x, edge), (x, edge + TICK_LENGTH), theme.frame());
            scene.text(label, (x, y), style, theme.muted());
        }
        let middle = frame.x.pixels.0.midpoint(frame.x.pixels.1);
        for (idx, (line, size)) in self.caption.iter().enumerate() {
            let y = edge + label_depth + GAP + (idx as f64 + 0.5) * self.line_height();
            scene.text(line, (middle, y), Lettering::level(*size, HPos::Center), theme.text());
        }
    }

    /// Draws the axis left of a frame. Axes in a column share a `label_depth`.
    pub fn draw_beside(&self, scene: &mut Scene, frame: &Frame, label_depth: f64) {
        let (edge, theme) = (frame.x.pixels.0, scene.theme);
        for (value, label) in &self.ticks.marks {
            let y = frame.y.pixel(*value);
            scene.rule((edge - TICK_LENGTH, y), (edge, y), theme.frame());
            scene.text(
                label,
                (edge - GAP, y),
                Lettering::level(self.room.font_size, HPos::Right),
                theme.muted(),
            );
        }
        let middle = frame.y.pixels.0.midpoint(frame.y.pixels.1);
        for (idx, (line, size)) in self.caption.iter().rev().enumerate() {
            let x = edge - label_depth - GAP - (idx as f64 + 0.5) * self.line_height();
            let style = Lettering { size: *size, align: HPos::Center, reads_upward: true };
            scene.text(line, (x, middle), style, theme.text());
        }
    }

    fn line_height(&self) -> f64 {
        LEADING * (self.room.font_size + 1.0)
    }
}

/// The depth of the deepest tick labels, and the margin that holds every one of the axes.
pub fn depths(rulers: &[Ruler]) -> (f64, f64) {
    let labels = rulers.iter().map(Ruler::label_depth).fold(0.0, f64::max);
    let captions = rulers.iter().map(Ruler::caption_depth).fold(0.0, f64::max);
    (labels, (labels + captions + 3.0).ceil())
}

pub fn border(scene: &mut Scene, frame: &Frame) {
    let ((left, right), (top, bottom)) = (frame.x.span(), frame.y.span());
    let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
    for side in corners.windows(2) {
        scene.rule(side[0], side[1], scene.theme.frame());
    }
}
