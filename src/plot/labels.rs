//! Names over the points of a panel.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;

use super::scale::Frame;
use super::scene::{Lettering, Scene};
use super::text;

const FONT_SIZE: f64 = 11.0;
/// From a point to the middle of its name.
const LIFT: f64 = 10.0;

/// A name is left out if it would overlap an earlier one, so zooming in shows more.
pub fn draw(scene: &mut Scene, frame: &Frame, x: &[f64], y: &[f64], texts: &[String]) {
    let ((left, right), (top, bottom)) = (frame.x.span(), frame.y.span());
    let mut taken: Vec<(f64, f64, f64)> = Vec::new();
    for ((&x, &y), name) in x.iter().zip(y).zip(texts) {
        let (x, reach) = (frame.x.pixel(x), text::width(name, FONT_SIZE) / 2.0);
        if !frame.x.covers(x) || y.is_nan() {
            continue;
        }
        let x = x.max(left + reach).min(right - reach);
        let y = (frame.y.pixel(y) - LIFT).min(bottom - LIFT).max(top + FONT_SIZE / 2.0 + 1.0);
        let is_clear = |other: &(f64, f64, f64)| {
            (other.0 - x).abs() > other.2 + reach || (other.1 - y).abs() > FONT_SIZE + 2.0
        };
        if taken.iter().all(is_clear) {
            taken.push((x, y, reach));
            // A name may lie across a neighbouring peak.
            let (backing, half) = (scene.theme.surface().mix(0.7), FONT_SIZE / 2.0);
            scene.rectangle((x - reach, y - half), (x + reach, y + half - 1.0), backing);
            scene.text(name, (x, y), Lettering::level(FONT_SIZE, HPos::Center), scene.theme.text());
        }
    }
}
