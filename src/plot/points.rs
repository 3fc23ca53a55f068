//! Data points and their error bars, at a cost to the backend that the panel's area limits.

use super::clip::Point;
use super::figure::{Layer, Mark};
use super::layers::place;
use super::scale::Frame;
use super::scene::{Scene, Shape};

/// With more in view, points are merged pixel by pixel.
const MAX_SEPARATE: usize = 4000;

/// `n_in_view` counts the points of all the panel's layers, so that they are all drawn alike.
pub fn draw(scene: &mut Scene, frame: &Frame, [x, y, errors]: [&[f64]; 3], colour: usize, n_in_view: usize) {
    let (top, bottom) = frame.y.span();
    // For each point in view from side to side: its place, and the visible part of its bar.
    let visible = x.iter().zip(y).enumerate().filter_map(|(idx, (&x, &y))| {
        let across = frame.x.pixel(x);
        if !frame.x.covers(across) || !y.is_finite() {
            return None;
        }
        let bar = errors
            .get(idx)
            .filter(|error| **error > 0.0)
            .map(|error| (frame.y.pixel(y + error).max(top), frame.y.pixel(y - error).min(bottom)));
        Some((across, Some(frame.y.pixel(y)).filter(|y| frame.y.covers(*y)), bar.filter(|bar| bar.0 < bar.1)))
    });
    let theme = scene.theme;
    if n_in_view > MAX_SEPARATE {
        let (mut bars, mut dots) = (Coverage::new(frame), Coverage::new(frame));
        for (x, y, bar) in visible {
            if let Some((from, to)) = bar {
                bars.add(x, from, to);
            }
            if let Some(y) = y {
                dots.add(x - 0.5, y - 0.5, y + 0.5);
                dots.add(x + 0.5, y - 0.5, y + 0.5);
            }
        }
        bars.draw(scene, colour, 0.18);
        dots.draw(scene, colour, 0.55);
        return;
    }
    let few: Vec<_> = visible.collect();
    let pixels_each = frame.x.length() / n_in_view as f64;
    let radius = (0.9 + 0.6 * pixels_each.sqrt()).min(2.8);
    let bar_opacity = (0.15 + 0.08 * pixels_each).min(0.55);
    for &(x, _, bar) in &few {
        if let Some((from, to)) = bar {
            scene.rule((x, from), (x, to), theme.colour(colour, bar_opacity));
        }
    }
    for &(x, y, bar) in &few {
        if let Some(y) = y {
            let x = if bar.is_some() { scene.on_rule(x) } else { x };
            scene.add(Shape::Dot { centre: (x, y), radius }, theme.colour(colour, 0.85));
        }
    }
}

/// It stops counting once there are too many to draw one by one.
pub fn n_in_view(frame: &Frame, layers: &[Layer]) -> usize {
    let across = layers
        .iter()
        .filter_map(|layer| if let Mark::Points { x, .. } = &layer.mark { Some(x) } else { None });
    across.flatten().filter(|&&x| frame.x.covers(frame.x.pixel(x))).take(MAX_SEPARATE + 1).count()
}

pub fn draw_rings(scene: &mut Scene, frame: &Frame, x: &[f64], y: &[f64], colour: usize) {
    let visible = place(frame, x, y).into_iter().filter(|at| frame.contains(*at));
    for at in visible.take(MAX_SEPARATE) {
        scene.ring(at, scene.theme.colour(colour, 0.85));
    }
}

/// Among so many points that they are merged, bars to the side could not be seen.
pub fn draw_spans(scene: &mut Scene, frame: &Frame, x: &[f64], y: &[f64], errors: &[f64], colour: usize) {
    let (left, right) = frame.x.span();
    let bar = |((at, x), error): ((Point, &f64), &f64)| {
        let ends = (frame.x.pixel(x - error).max(left), frame.x.pixel(x + error).min(right));
        (frame.contains(at) && *error > 0.0 && ends.0 < ends.1).then_some((ends, at.1))
    };
    let bars: Vec<_> = place(frame, x, y).into_iter().zip(x).zip(errors).filter_map(bar).collect();
    for &((from, to), y) in bars.iter().filter(|_| bars.len() <= MAX_SEPARATE) {
        scene.rule((from, y), (to, y), scene.theme.colour(colour, 0.5));
    }
}

/// The pixels of a panel that vertical strokes cover.
struct Coverage {
    origin: (f64, f64),
    n_columns: usize,
    n_rows: usize,
    /// Column by column, the row before which the longest stroke that starts at each pixel ends.
    ends: Vec<u16>,
}

impl Coverage {
    fn new(frame: &Frame) -> Self {
        let [n_columns, n_rows] = [frame.x, frame.y].map(|scale| (scale.length() as usize).max(1));
        Self {
            origin: (frame.x.span().0, frame.y.span().0),
            n_columns,
            n_rows,
            ends: vec![0; n_columns * n_rows],
        }
    }

    fn add(&mut self, x: f64, top: f64, bottom: f64) {
        let column = ((x - self.origin.0) as usize).min(self.n_columns - 1);
        let row = |y: f64| ((y - self.origin.1) as usize).min(self.n_rows - 1);
        let (first, last) = (row(top), row(bottom));
        let end = &mut self.ends[column * self.n_rows + first];
        *end = (*end).max(last as u16 + 1);
    }

    /// Draws each unbroken run of a column as one rectangle.
    fn draw(&self, scene: &mut Scene, colour: usize, opacity: f64) {
        let colour = scene.theme.colour(colour, opacity);
        for (column, ends) in self.ends.chunks(self.n_rows).enumerate() {
            let x = self.origin.0 + column as f64;
            let mut row = 0;
            while row < ends.len() {
                let (start, mut end) = (row, usize::from(ends[row]));
                row += 1;
                while row <= end && row < ends.len() {
                    end = end.max(usize::from(ends[row]));
                    row += 1;
                }
                if end > start {
                    let (top, bottom) = (self.origin.1 + start as f64, self.origin.1 + end as f64);
                    scene.rectangle((x, top), (x + 1.0, bottom), colour);
                }
            }
        }
    }
}
