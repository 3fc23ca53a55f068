//! The data with curves over them.

mod by_hand;
mod stage;

pub use by_hand::{Handiwork, OWN_COLOUR, close_up, rival_colour};
pub use stage::{Stage, spans_decades};

use super::posterior::Posterior;
use super::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};
use crate::analysis::curves::{Curves, Data, Framing, quantiles};
use crate::math::Points;
use crate::math::stats::extent;
use crate::project::Dataset;
use stage::Plot;

pub use super::posterior::best_fit;

pub const N_BAND_CURVES: usize = 300;
const N_DRAWN_CURVES: usize = 60;
pub(super) const POSTERIOR: usize = 0;
pub(super) const BEST: usize = 1;
pub(super) const PRIOR: usize = 2;
pub(super) const TRUTH: &str = "Truth";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overlay {
    #[default]
    Bands,
    PosteriorCurves,
    PriorCurves,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Showing {
    pub overlay: Overlay,
    pub has_components: bool,
    /// How many curves to draw one by one, in place of the usual number.
    pub n_curves: Option<usize>,
}

/// In each of these, `tables` say which rows are excluded by now, and there is a figure for each likelihood.
impl Stage {
    /// The curve at chosen values, over faint curves from the prior. The axes stay on the data.
    pub fn explored(
        &self,
        values: Option<&[f64]>,
        prior: Option<&Points>,
        tables: &[Dataset],
    ) -> Vec<Figure> {
        let values = values.filter(|values| values.len() == self.n_parameters);
        let prior = prior.filter(|prior| prior.dim() == self.n_parameters);
        let figure = |plot: &Plot| {
            let data = plot.data(values, false, tables);
            let curve = values.and_then(|values| line(&plot.curves, values, BEST)).map(|curve| {
                let label = format!("Curve{}", whereabouts(&curve, &data));
                curve.label(&label).outside_range()
            });
            let faint = prior.into_iter().flat_map(|prior| prior_curves(plot, prior));
            let layers = faint.chain(data).chain(curve).collect();
            chart(plot, layers, None)
        };
        self.plots.iter().map(figure).collect()
    }

    /// The best fit, the spread about it, and the residuals.
    pub fn fitted(&self, posterior: &Posterior, showing: Showing, tables: &[Dataset]) -> Vec<Figure> {
        let best = posterior.best.as_deref();
        let n_curves = showing.n_curves.unwrap_or(N_DRAWN_CURVES);
        let prior = (showing.overlay == Overlay::PriorCurves).then(|| posterior.prior_draws(n_curves));
        let truth = posterior.true_parameters();
        let figure = |plot: &Plot| {
            let curves = &plot.curves;
            let mut layers =
                spread(curves, prior.as_ref().unwrap_or(&posterior.draws), showing.overlay, n_curves);
            let components =
                best.filter(|_| showing.has_components).into_iter().flat_map(|best| curves.components(best));
            for ((name, y), colour) in components.zip(PRIOR + 1..) {
                layers.push(Layer::new(Mark::Line { x: curves.grid.clone(), y }, colour).label(name));
            }
            layers.extend(plot.data(best, true, tables));
            let curve = best.filter(|_| prior.is_none()).and_then(|best| line(curves, best, BEST));
            layers.extend(curve.map(|layer| layer.label("Best fit")));
            layers.extend(truth.as_ref().and_then(|truth| Some(line(curves, truth, NEUTRAL)?.label(TRUTH))));
            let residuals = best.and_then(|best| curves.residuals(best));
            chart(plot, layers, residuals.map(|residuals| residual_panel(plot, &residuals, tables)))
        };
        self.plots.iter().map(figure).collect()
    }
}

/// The best fit and the 68% band of each of several named runs. Those with the same axes share a figure.
pub fn overlaid(runs: &[(&str, &Posterior)]) -> Vec<Figure> {
    let stages: Vec<Stage> = runs.iter().map(|(_, posterior)| posterior.stage(Framing::default())).collect();
    let mut charts: Vec<(&Plot, Vec<Layer>)> = Vec::new();
    for (colour, (&(name, posterior), stage)) in runs.iter().zip(&stages).enumerate() {
        for plot in &stage.plots {
            let (curves, best) = (&plot.curves, posterior.best.as_deref());
            let labels = |plot: &Plot| plot.axes.clone().map(|axis| axis.label);
            let data = || plot.data(best, true, &posterior.tables);
            let idx =
                charts.iter().position(|(first, _)| labels(first) == labels(plot)).unwrap_or_else(|| {
                    charts.push((plot, data()));
                    charts.len() - 1
                });
            let (first, layers) = &mut charts[idx];
            if !first.curves.data.covers(&curves.data) {
                layers.extend(data().into_iter().map(|layer| Layer { colour, label: None, ..layer }));
            }
            let [_, low, _, high, _] =
                quantiles(&curves.lines(&posterior.draws, N_BAND_CURVES / runs.len().min(3)));
            if !low.is_empty() {
                layers.insert(0, Layer::new(Mark::Band { x: curves.grid.clone(), low, high }, colour));
            }
            layers.extend(best.and_then(|best| line(curves, best, colour)).map(|layer| layer.label(name)));
        }
    }
    charts.into_iter().map(|(plot, layers)| chart(plot, layers, None)).collect()
}

/// They are kept, since they stay the same as a slider moves.
fn prior_curves(plot: &Plot, sets: &Points) -> Vec<Layer> {
    let mut kept = plot.prior_curves.borrow_mut();
    if kept.0 != *sets {
        let layers = spread(&plot.curves, sets, Overlay::PriorCurves, N_DRAWN_CURVES)
            .into_iter()
            .map(Layer::outside_range);
        *kept = (sets.clone(), layers.collect());
    }
    kept.1.clone()
}

/// Where to look for a curve that may be out of sight.
fn whereabouts(curve: &Layer, data: &[Layer]) -> &'static str {
    let heights = |layer: &Layer| match &layer.mark {
        Mark::Points { y, .. } | Mark::Line { y, .. } => extent(y),
        Mark::Histogram { heights, .. } => (0.0, extent(heights).1),
        _ => extent(&[]),
    };
    let ends: Vec<f64> = data.iter().flat_map(|layer| <[f64; 2]>::from(heights(layer))).collect();
    match (heights(curve), extent(&ends)) {
        ((low, high), _) if low > high => " (undefined)",
        ((low, _), (_, top)) if low > top => " (above all the data)",
        ((_, high), (bottom, _)) if high < bottom => " (below all the data)",
        _ => "",
    }
}

fn chart(plot: &Plot, layers: Vec<Layer>, below: Option<Panel>) -> Figure {
    let [x, y] = plot.axes.clone();
    Figure::Chart(Chart { x, panels: [Panel::new(y, layers).weight(0.7)].into_iter().chain(below).collect() })
}

fn line(curves: &Curves, parameters: &[f64], colour: usize) -> Option<Layer> {
    Some(Layer::new(Mark::Line { x: curves.grid.clone(), y: curves.line(parameters)? }, colour))
}

fn spread(curves: &Curves, sets: &Points, overlay: Overlay, n_curves: usize) -> Vec<Layer> {
    let ys = curves.lines(sets, if overlay == Overlay::Bands { N_BAND_CURVES } else { n_curves });
    let x = curves.grid.clone();
    match overlay {
        _ if ys.is_empty() => Vec::new(),
        Overlay::Bands => {
            let [lowest, low, _, high, highest] = quantiles(&ys);
            let band = |low, high| Layer::new(Mark::Band { x: x.clone(), low, high }, POSTERIOR);
            vec![band(lowest, highest).label("95%"), band(low, high).label("68%")]
        }
        Overlay::PosteriorCurves => {
            vec![Layer::new(Mark::Bundle { x, ys }, POSTERIOR).label("Posterior curves")]
        }
        Overlay::PriorCurves => vec![Layer::new(Mark::Bundle { x, ys }, PRIOR).label("Prior curves")],
    }
}

fn residual_panel(plot: &Plot, residuals: &[f64], tables: &[Dataset]) -> Panel {
    let (x, n_passed_over) = match &plot.curves.data {
        Data::Points(scatter) => (&scatter.x, scatter.n_passed_over),
        Data::Histogram(_) => (&plot.curves.grid, 0),
    };
    let share = if n_passed_over > 0 { format!(", 1 in {}", n_passed_over + 1) } else { String::new() };
    let points = plot.points(x, residuals, None, Vec::new(), tables).into_iter();
    let layers = [Layer::new(Mark::HorizontalRule(0.0), NEUTRAL)].into_iter();
    let layers = layers.chain(points.map(|layer| Layer { label: None, ..layer })).collect();
    Panel::new(Axis::new(&format!("Residual / σ{share}")), layers).weight(0.22)
}
