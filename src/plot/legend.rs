//! The legend. It stands above the panels, where it can hide no data.

use plotters::style::RGBAColor;
use plotters::style::text_anchor::HPos;

use super::scene::{Lettering, Scene, Shape};
use super::text;

const FONT_SIZE: f64 = 12.0;
const ROW_HEIGHT: f64 = 19.0;
const SWATCH_WIDTH: f64 = 16.0;

pub struct Entry<'a> {
    pub label: &'a str,
    pub swatch: Swatch,
    pub colour: RGBAColor,
}

#[derive(Clone, Copy)]
pub enum Swatch {
    Dot,
    Ring,
    Line,
    Area,
}

/// The opacity of `n_layers` translucent areas over one another.
pub fn stacked(opacity: f64, n_layers: usize) -> f64 {
    1.0 - (1.0 - opacity).powi(n_layers as i32)
}

/// Sets the entries in rows from the top of the scene, and returns the height that they take.
pub fn draw(scene: &mut Scene, entries: &[Entry], left: f64) -> f64 {
    let (right, indent) = (scene.width - 4.0, SWATCH_WIDTH + 6.0);
    let (mut x, mut y) = (left, 3.0 + ROW_HEIGHT / 2.0);
    for &Entry { label, swatch, colour } in entries {
        let (label, size) = text::fit(label, FONT_SIZE, right - left - indent);
        let width = indent + text::width(&label, size);
        if x > left && x + width > right {
            (x, y) = (left, y + ROW_HEIGHT);
        }
        let end = x + SWATCH_WIDTH;
        match swatch {
            Swatch::Dot => scene.add(Shape::Dot { centre: (x.midpoint(end), y), radius: 2.8 }, colour),
            Swatch::Ring => scene.ring((x.midpoint(end), y), colour),
            Swatch::Line => scene.rectangle((x, y - 1.0), (end, y + 1.0), colour),
            Swatch::Area => scene.rectangle((x, y - 5.5), (end, y + 4.5), colour),
        }
        scene.text(&label, (x + indent, y), Lettering::level(size, HPos::Left), scene.theme.text());
        x += width + 14.0;
    }
    if entries.is_empty() { 0.0 } else { y + ROW_HEIGHT / 2.0 }
}
