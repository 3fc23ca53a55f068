//! Drawing each kind of layer, and its entry in the legend.

use plotters::style::RGBAColor;

use super::clip::{self, Point};
use super::figure::{Layer, Mark, Panel};
use super::legend::{self, Entry, Swatch};
use super::scale::Frame;
use super::scene::{Scene, Shape};
use super::theme::Theme;
use super::{labels, points};

const AREA_OPACITY: f64 = 0.22;
const STRETCH_OPACITY: f64 = 0.12;
const RULE_OPACITY: f64 = 0.7;
const GRIP_RADIUS: f64 = 6.0;

pub fn draw(scene: &mut Scene, frame: &Frame, layers: &[Layer]) {
    let n_points = points::n_in_view(frame, layers);
    layers.iter().for_each(|layer| draw_one(scene, frame, layer, n_points));
}

fn draw_one(scene: &mut Scene, frame: &Frame, layer: &Layer, n_points: usize) {
    let theme = scene.theme;
    let colour = |opacity: f64| theme.colour(layer.colour, opacity);
    match &layer.mark {
        Mark::Points { x, y, errors } => {
            points::draw(scene, frame, [x, y, errors.as_deref().unwrap_or_default()], layer.colour, n_points);
        }
        Mark::Rings { x, y } => points::draw_rings(scene, frame, x, y, layer.colour),
        Mark::Spans { x, y, errors } => points::draw_spans(scene, frame, x, y, errors, layer.colour),
        Mark::Line { x, y } => scene.line(frame, &place(frame, x, y), 1.8, colour(1.0)),
        Mark::Bundle { x, ys } => {
            let opacity = (1.0 / (ys.len() as f64).sqrt()).clamp(0.05, 0.7);
            for y in ys {
                scene.line(frame, &place(frame, x, y), 1.0, colour(opacity));
            }
        }
        Mark::Band { x, low, high } => {
            let slice = |((&x, &low), &high)| [frame.x.pixel(x), frame.y.pixel(low), frame.y.pixel(high)];
            let slices: Vec<[f64; 3]> = x.iter().zip(low).zip(high).map(slice).collect();
            for unbroken in slices.split(|slice| slice.iter().any(|pixel| pixel.is_nan())) {
                let edge = |side: usize| {
                    clip::thin(&unbroken.iter().map(|slice| (slice[0], slice[side])).collect::<Vec<_>>())
                };
                let outline = edge(1).into_iter().chain(edge(2).into_iter().rev()).collect();
                scene.polygon(frame, outline, colour(AREA_OPACITY));
            }
        }
        Mark::Histogram { edges, heights, is_filled } => {
            let base = frame.y.pixel(0.0);
            let (low, high) = frame.x.range;
            let is_aside = |bin: &[f64]| bin[0].max(bin[1]) < low || bin[0].min(bin[1]) > high;
            let bins = edges.windows(2).zip(heights).filter(|(bin, _)| !is_aside(bin));
            let corners = bins.flat_map(|(bin, &height)| {
                let y = frame.y.pixel(height);
                [bin[0], bin[1]].map(|edge| (frame.x.pixel(edge), y))
            });
            let steps: Vec<Point> = corners.map(|(x, y)| (scene.on_rule(x), scene.on_rule(y))).collect();
            for unbroken in steps.split(|point| point.0.is_nan() || point.1.is_nan()) {
                let (Some(first), Some(last)) = (unbroken.first(), unbroken.last()) else { continue };
                let outline = [&[(first.0, base)], &clip::thin(unbroken)[..], &[(last.0, base)]].concat();
                if *is_filled {
                    scene.polygon(frame, outline.clone(), colour(AREA_OPACITY));
                }
                scene.line(frame, &outline, 1.0, colour(if *is_filled { 0.75 } else { 1.0 }));
            }
        }
        Mark::HorizontalRule(y) => scene.horizontal_rule(frame, *y, colour(RULE_OPACITY)),
        Mark::VerticalRule(x) => scene.vertical_rule(frame, *x, colour(RULE_OPACITY)),
        Mark::Window(from, to) => {
            let ([left, right], top) = ([*from, *to].map(|x| frame.x.pixel(x)), frame.y.span().0);
            shade(scene, frame, (*from, *to), colour(AREA_OPACITY));
            [from, to].into_iter().for_each(|&x| scene.vertical_rule(frame, x, colour(RULE_OPACITY)));
            grip(scene, frame, (left.midpoint(right), top + GRIP_RADIUS + 2.0), layer.colour);
        }
        Mark::Marker(x, None) => {
            scene.vertical_rule(frame, *x, colour(RULE_OPACITY));
            grip(scene, frame, (frame.x.pixel(*x), frame.y.span().1 - GRIP_RADIUS - 2.0), layer.colour);
        }
        Mark::Marker(x, Some(y)) => grip(scene, frame, (frame.x.pixel(*x), frame.y.pixel(*y)), layer.colour),
        Mark::Stretches(all) => {
            all.iter().for_each(|&ends| shade(scene, frame, ends, colour(STRETCH_OPACITY)))
        }
        Mark::Labels { x, y, texts } => labels::draw(scene, frame, x, y, texts),
        Mark::Heat(heat) => heat.draw(scene, frame, layer.colour),
    }
}

fn shade(scene: &mut Scene, frame: &Frame, (from, to): (f64, f64), colour: RGBAColor) {
    let ([left, right], (top, bottom)) = ([from, to].map(|x| frame.x.pixel(x)), frame.y.span());
    scene.polygon(frame, vec![(left, top), (right, top), (right, bottom), (left, bottom)], colour);
}

/// A knob that invites a drag.
fn grip(scene: &mut Scene, frame: &Frame, centre: Point, colour: usize) {
    if frame.contains(centre) {
        scene.add(Shape::Dot { centre, radius: GRIP_RADIUS + 1.0 }, scene.theme.surface());
        scene.add(Shape::Dot { centre, radius: GRIP_RADIUS }, scene.theme.colour(colour, 1.0));
        scene.add(Shape::Dot { centre, radius: 2.0 }, scene.theme.surface());
    }
}

/// An entry for each label, the first time that it appears.
pub fn legend(panels: &[Panel], theme: Theme) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    for panel in panels {
        for (idx, layer) in panel.layers.iter().enumerate() {
            let Some(label) = &layer.label else { continue };
            let is_band =
                |other: &&Layer| other.colour == layer.colour && matches!(other.mark, Mark::Band { .. });
            let (swatch, opacity) = match layer.mark {
                Mark::Points { .. } => (Swatch::Dot, 0.85),
                Mark::Rings { .. } | Mark::Marker(..) => (Swatch::Ring, 0.85),
                Mark::Band { .. } => {
                    let n_bands = panel.layers[..=idx].iter().filter(is_band).count();
                    (Swatch::Area, legend::stacked(AREA_OPACITY, n_bands))
                }
                Mark::Histogram { is_filled: true, .. } | Mark::Window(..) | Mark::Heat(_) => {
                    (Swatch::Area, 1.5 * AREA_OPACITY)
                }
                Mark::Stretches(_) => (Swatch::Area, STRETCH_OPACITY),
                Mark::Labels { .. } => continue,
                Mark::Line { .. } | Mark::Histogram { .. } => (Swatch::Line, 1.0),
                Mark::Bundle { .. } | Mark::Spans { .. } => (Swatch::Line, 0.5),
                Mark::HorizontalRule(_) | Mark::VerticalRule(_) => (Swatch::Line, RULE_OPACITY),
            };
            if entries.iter().all(|entry| entry.label != label) {
                entries.push(Entry { label, swatch, colour: theme.colour(layer.colour, opacity) });
            }
        }
    }
    entries
}

/// The pixels of a line, with NaN wherever it has no place on the scales.
pub fn place(frame: &Frame, x: &[f64], y: &[f64]) -> Vec<Point> {
    let place = |(&x, &y): (&f64, &f64)| {
        let has_place = frame.x.admits(x) && frame.y.admits(y);
        if has_place { (frame.x.pixel(x), frame.y.pixel(y)) } else { (f64::NAN, f64::NAN) }
    };
    x.iter().zip(y).map(place).collect()
}
