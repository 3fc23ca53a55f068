//! A figure laid out as shapes, in CSS pixels from the top left.

use plotters::style::RGBAColor;
use plotters::style::text_anchor::HPos;

use super::clip::{self, Point};
use super::scale::Frame;
use super::theme::Theme;

pub struct Scene {
    pub width: f64,
    pub height: f64,
    /// The mapping between pixels and data in each panel; for a chart, in the order of its panels.
    pub frames: Vec<Frame>,
    pub(super) theme: Theme,
    pub(super) shapes: Vec<(Shape, RGBAColor)>,
    pixel_ratio: f64,
}

pub(super) enum Shape {
    Line { points: Vec<Point>, width: f64 },
    Polygon(Vec<Point>),
    Rectangle(Point, Point),
    Dot { centre: Point, radius: f64 },
    Text { text: String, at: Point, style: Lettering },
}

/// How text is set about its anchor, which is always half-way up the letters.
#[derive(Clone, Copy)]
pub(super) struct Lettering {
    pub size: f64,
    pub align: HPos,
    pub reads_upward: bool,
}

impl Lettering {
    pub fn level(size: f64, align: HPos) -> Self {
        Self { size, align, reads_upward: false }
    }
}

impl Scene {
    pub(super) fn new(theme: Theme, width: f64, pixel_ratio: f64) -> Self {
        let limit = |value: f64, low: f64, high: f64| if value >= low { value.min(high) } else { low };
        let (width, pixel_ratio) = (limit(width, 240.0, 4000.0).floor(), limit(pixel_ratio, 0.25, 8.0));
        Self { width, height: 0.0, frames: Vec::new(), theme, shapes: Vec::new(), pixel_ratio }
    }

    pub(super) fn add(&mut self, shape: Shape, colour: RGBAColor) {
        self.shapes.push((shape, colour));
    }

    pub(super) fn text(&mut self, text: &str, at: Point, style: Lettering, colour: RGBAColor) {
        // XML has no way to write these, even escaped.
        let text = text
            .replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
        self.add(Shape::Text { text, at, style }, colour);
    }

    /// A hollow point.
    pub(super) fn ring(&mut self, centre: Point, colour: RGBAColor) {
        self.add(Shape::Dot { centre, radius: 3.9 }, colour);
        self.add(Shape::Dot { centre, radius: 2.7 }, self.theme.surface());
    }

    /// A line, as far as it lies in the frame.
    pub(super) fn line(&mut self, frame: &Frame, points: &[Point], width: f64, colour: RGBAColor) {
        for points in clip::line(points, frame) {
            self.add(Shape::Line { points, width }, colour);
        }
    }

    /// A polygon, as far as it lies in the frame.
    pub(super) fn polygon(&mut self, frame: &Frame, points: Vec<Point>, colour: RGBAColor) {
        let points = clip::polygon(points, frame);
        if points.len() >= 3 {
            self.add(Shape::Polygon(points), colour);
        }
    }

    /// A rectangle on whole device pixels, so that its edges are sharp.
    pub(super) fn rectangle(&mut self, (left, top): Point, (right, bottom): Point, colour: RGBAColor) {
        let (left, top) = (self.snap(left), self.snap(top));
        let least = 1.0 / self.pixel_ratio;
        let far = (self.snap(right).max(left + least), self.snap(bottom).max(top + least));
        self.add(Shape::Rectangle((left, top), far), colour);
    }

    /// A sharp horizontal or vertical line, about one CSS pixel thick.
    pub(super) fn rule(&mut self, from: Point, to: Point, colour: RGBAColor) {
        let thickness = self.pixel_ratio.floor().max(1.0) / self.pixel_ratio;
        let start = |a: f64, b: f64| self.snap(a.min(b) - thickness / 2.0);
        let end = |a: f64, b: f64| self.snap(a.max(b) - thickness / 2.0) + thickness;
        let (near, far) =
            ((start(from.0, to.0), start(from.1, to.1)), (end(from.0, to.0), end(from.1, to.1)));
        self.add(Shape::Rectangle(near, far), colour);
    }

    /// A rule across the frame at a value of x, if that is in range.
    pub(super) fn vertical_rule(&mut self, frame: &Frame, value: f64, colour: RGBAColor) {
        let x = frame.x.pixel(value);
        if frame.x.covers(x) {
            self.rule((x, frame.y.pixels.0), (x, frame.y.pixels.1), colour);
        }
    }

    /// A rule across the frame at a value of y, if that is in range.
    pub(super) fn horizontal_rule(&mut self, frame: &Frame, value: f64, colour: RGBAColor) {
        let y = frame.y.pixel(value);
        if frame.y.covers(y) {
            self.rule((frame.x.pixels.0, y), (frame.x.pixels.1, y), colour);
        }
    }

    /// The middle of the rule that would be drawn at a pixel.
    pub(super) fn on_rule(&self, pixel: f64) -> f64 {
        let half = self.pixel_ratio.floor().max(1.0) / self.pixel_ratio / 2.0;
        self.snap(pixel - half) + half
    }

    fn snap(&self, pixel: f64) -> f64 {
        (pixel * self.pixel_ratio).round() / self.pixel_ratio
    }
}
