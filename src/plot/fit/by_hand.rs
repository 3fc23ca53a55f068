//! The data under a curve that a student sets, with a window to drag over them.

use super::stage::Plot;
use super::{BEST, Stage, chart, line, whereabouts};
use crate::analysis::curves::Data;
use crate::math::stats::extent;
use crate::plot::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};
use crate::project::Dataset;
use crate::project::explore::Dial;

pub const OWN_COLOUR: usize = BEST;
/// More events than this in a close-up could not be told apart.
const MAX_TICKS: usize = 1500;

/// The colour of a curve that the student's own is compared with.
pub fn rival_colour(idx: usize) -> usize {
    [0, 2, 3, 4, 5][idx % 5]
}

#[derive(Default)]
pub struct Handiwork<'a> {
    pub values: &'a [f64],
    /// Further curves, each with its label.
    pub references: &'a [(String, Vec<f64>)],
    pub window: Option<(f64, f64)>,
    pub has_components: bool,
}

impl Stage {
    /// A figure for each likelihood. The axes stay on the data.
    pub fn by_hand(&self, work: &Handiwork, tables: &[Dataset]) -> Vec<Figure> {
        let figure = |plot: &Plot| {
            let (curves, data) = (&plot.curves, plot.data(Some(work.values), true, tables));
            let own = line(curves, work.values, OWN_COLOUR).map(|curve| {
                let label = format!("Model{}", whereabouts(&curve, &data));
                curve.label(&label)
            });
            let references = work.references.iter().enumerate();
            let mut lines: Vec<Layer> = references
                .filter_map(|(idx, (label, values))| {
                    Some(line(curves, values, rival_colour(idx))?.label(label))
                })
                .collect();
            for (name, y) in work.has_components.then(|| curves.components(work.values)).into_iter().flatten()
            {
                let mark = Mark::Line { x: curves.grid.clone(), y };
                lines.push(Layer::new(mark, rival_colour(lines.len())).label(name));
            }
            let lines = lines.into_iter().chain(own).map(Layer::outside_range);
            let layers = data.into_iter().map(filled).chain(lines).chain(work.window.map(shaded)).collect();
            let mut figure = chart(plot, layers, None);
            if let (Figure::Chart(chart), Data::Histogram(bins)) = (&mut figure, &curves.data) {
                let width = Dial::brief(bins.edges[1] - bins.edges[0], 3);
                let panel = &mut chart.panels[0];
                panel.weight = 0.42;
                panel.layers[0].label = Some(format!("Data, in bins of {}", Dial::written(width)));
                // The window's grip needs room above the tallest bar.
                panel.y.range = Some((0.0, 1.2 * extent(&bins.counts).1));
            }
            figure
        };
        self.plots.iter().map(figure).collect()
    }
}

/// The events in a range as a running count, so that each is a step and the rate is the slope.
pub fn close_up(label: &str, sorted: &[f64], range: (f64, f64), window: (f64, f64)) -> Figure {
    let [first, last] = [range.0, range.1].map(|end| sorted.partition_point(|&event| event < end));
    let events = &sorted[first..last.max(first)];
    let (mut x, mut y) = (vec![range.0], vec![0.0]);
    for (idx, &event) in events.iter().enumerate().step_by(1 + events.len() / MAX_TICKS) {
        x.extend([event; 2]);
        y.extend([y[y.len() - 1], (idx + 1) as f64]);
    }
    x.push(range.1);
    y.push(events.len() as f64);
    let layers =
        vec![Layer::new(Mark::Line { x, y }, NEUTRAL).label("Each step is an event"), shaded(window)];
    let y = Axis::new("Running count").range(0.0, 1.15 * events.len().max(1) as f64);
    let x = Axis::new(label).range(range.0, range.1);
    Figure::Chart(Chart { x, panels: vec![Panel::new(y, layers).weight(0.66)] })
}

fn shaded((from, to): (f64, f64)) -> Layer {
    Layer::new(Mark::Window(from, to), OWN_COLOUR).label("Window")
}

fn filled(mut layer: Layer) -> Layer {
    if let Mark::Histogram { is_filled, .. } = &mut layer.mark {
        (*is_filled, layer.colour) = (true, 0);
    }
    layer
}
