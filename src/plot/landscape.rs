//! The log likelihood along one parameter or over two, with a marker to drag.

use super::fit::{OWN_COLOUR, rival_colour};
use super::{Axis, Chart, Figure, Heat, Layer, Mark, NEUTRAL, Panel};
use crate::analysis::density::PROBABILITIES;
use crate::analysis::landscape::Section;
use crate::math::stats::extent;

/// A line of more peaks than this is drawn thin, or its wiggles would run together.
const MAX_BOLD: usize = 100;

/// The first of the labelled sections is the reader's own. With a `depth`, the axis reaches no further
/// than that below the highest of them.
pub fn scan(name: &str, sections: &[(&str, &Section)], at: f64, depth: Option<f64>) -> Figure {
    let line = |(idx, &(label, Section { x, y })): (usize, &(&str, &Section))| {
        let colour = idx.checked_sub(1).map_or(OWN_COLOUR, rival_colour);
        let (x, y) = (x.clone(), y.clone());
        let is_dense = y.windows(3).filter(|run| run[0] < run[1] && run[1] >= run[2]).count() > MAX_BOLD;
        let layer =
            Layer::new(if is_dense { Mark::Bundle { x, ys: vec![y] } } else { Mark::Line { x, y } }, colour);
        if sections.len() > 1 { layer.label(label) } else { layer }
    };
    let lines = sections.iter().enumerate().map(line);
    let layers = lines.chain([Layer::new(Mark::Marker(at, None), NEUTRAL)]).collect();
    let ends: Vec<f64> =
        sections.iter().flat_map(|(_, section)| <[f64; 2]>::from(extent(&section.y))).collect();
    let ((bottom, top), mut y) = (extent(&ends), Axis::new("Log likelihood"));
    y.range = depth.filter(|depth| top - bottom > *depth).map(|depth| (top - depth, top + 0.08 * depth));
    Figure::Chart(Chart { x: Axis::new(name), panels: vec![Panel::new(y, layers).weight(0.66)] })
}

/// The contours are those that would enclose 68% and 95% of a Gaussian peak.
pub fn surface([across, up]: [&str; 2], heat: &Heat, at: (f64, f64)) -> Figure {
    let mut layers = vec![Layer::new(Mark::Heat(heat.clone()), 0).label("Log likelihood")];
    for (probability, colour) in PROBABILITIES.into_iter().zip([OWN_COLOUR, 4]) {
        let drop = -(1.0 - probability).ln();
        let (x, y) = heat.contour(drop);
        layers.push(Layer::new(Mark::Line { x, y }, colour).label(&format!("{drop:.1} below the top")));
    }
    layers.push(Layer::new(Mark::Marker(at.0, Some(at.1)), NEUTRAL));
    let [x, y] = [(across, heat.x), (up, heat.y)].map(|(name, (low, high))| Axis::new(name).range(low, high));
    Figure::Chart(Chart { x, panels: vec![Panel::new(y, layers).weight(0.9)] })
}
