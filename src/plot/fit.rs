//! The data with the curves of a finished fit.

use super::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};
use crate::analysis::curves::{Curves, Data};
use crate::analysis::predictive;
use crate::math::{Points, random};
use crate::model::{Model, Target};
use crate::project::Report;
use std::rc::Rc;

const N_BAND_CURVES: usize = 300;
const N_DRAWN_CURVES: usize = 60;
const POSTERIOR: usize = 0;
const BEST: usize = 1;
const PRIOR: usize = 2;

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
    /// The one mode whose curves are shown.
    pub mode: Option<usize>,
    pub has_components: bool,
}

/// A figure for each likelihood. `x` names the column that the user wants on the x axis.
pub fn figures(model: &Rc<Model>, report: &Report, x: Option<&str>, showing: Showing) -> Vec<Figure> {
    if model.parts.likelihoods.is_empty() {
        return Curves::of_columns(model).map(|curves| figure(curves, showing)).into_iter().collect();
    }
    let mut sets = Points::new(report.findings.n_parameters);
    if let Some(best) = best_fit(model, report, showing.mode) {
        sets.push(&best);
        sets.append(&match showing.overlay {
            Overlay::Bands => draws(report, showing.mode, N_BAND_CURVES),
            Overlay::PosteriorCurves => draws(report, showing.mode, N_DRAWN_CURVES),
            Overlay::PriorCurves => {
                let mut rng = random::stream(report.findings.seed, &[2]);
                predictive::prior_draws(&mut Target::new(model.clone()), N_DRAWN_CURVES, &mut rng)
            }
        });
    }
    model.observations().map(|observed| figure(Curves::of(model, &observed, x, &sets), showing)).collect()
}

/// The parameters at the peak. Within a mode, or with no peak, they are the likeliest of some draws.
pub fn best_fit(model: &Model, report: &Report, mode: Option<usize>) -> Option<Vec<f64>> {
    if let Some(peak) = report.findings.peak.as_ref().filter(|_| mode.is_none()) {
        return Some(peak.values[..report.findings.n_parameters].to_vec());
    }
    let (draws, mut likelihood) = (draws(report, mode, N_BAND_CURVES), model.likelihood_machine());
    let scored = draws.iter().map(|draw| (likelihood.run(draw)[0], draw));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, draw)| draw.to_vec())
}

fn draws(report: &Report, mode: Option<usize>, limit: usize) -> Points {
    let Some(gallery) = &report.gallery else { return Points::new(report.findings.n_parameters) };
    let is_wanted = |&idx: &usize| mode.is_none_or(|mode| gallery.mode_of[idx] == mode);
    gallery.shown.select((0..gallery.shown.len()).filter(is_wanted).take(limit))
}

/// The first of the curves is the best fit.
fn figure(mut curves: Curves, showing: Showing) -> Figure {
    let best = (!curves.lines.is_empty()).then(|| curves.lines.remove(0));
    let mut layers = if curves.lines.is_empty() { Vec::new() } else { spread(&curves, showing.overlay) };
    let line = |y: Vec<f64>, colour| Layer::new(Mark::Line { x: curves.grid.clone(), y }, colour);
    if showing.has_components {
        let components = curves.components.into_iter().zip(PRIOR + 1..);
        layers.extend(components.map(|((name, y), colour)| line(y, colour).label(&name)));
    }
    let (data, residuals) = match curves.data {
        Data::Points { x, y, errors, residuals } => {
            let residuals = (!residuals.is_empty()).then(|| residual_panel(x.clone(), residuals));
            (Mark::Points { x, y, errors }, residuals)
        }
        Data::Histogram(bins) => {
            (Mark::Histogram { edges: bins.edges, heights: bins.counts, is_filled: false }, None)
        }
    };
    layers.push(Layer::new(data, NEUTRAL).label("Data"));
    if showing.overlay != Overlay::PriorCurves {
        layers.extend(best.map(|y| line(y, BEST).label("Best fit")));
    }
    let main = Panel::new(Axis::new(&curves.y_label), layers).weight(0.7);
    let panels = [main].into_iter().chain(residuals).collect();
    Figure::Chart(Chart { x: Axis::new(&curves.x_label), panels })
}

fn spread(curves: &Curves, overlay: Overlay) -> Vec<Layer> {
    let bundle =
        |colour| Layer::new(Mark::Bundle { x: curves.grid.clone(), ys: curves.lines.clone() }, colour);
    let band = |low, high| Layer::new(Mark::Band { x: curves.grid.clone(), low, high }, POSTERIOR);
    match overlay {
        Overlay::Bands => {
            let [lowest, low, _, high, highest] = curves.quantiles();
            vec![band(lowest, highest).label("95%"), band(low, high).label("68%")]
        }
        Overlay::PosteriorCurves => vec![bundle(POSTERIOR).label("Posterior curves")],
        Overlay::PriorCurves => vec![bundle(PRIOR).label("Prior curves")],
    }
}

fn residual_panel(x: Vec<f64>, y: Vec<f64>) -> Panel {
    let marks = [Mark::HorizontalRule(0.0), Mark::Points { x, y, errors: None }];
    Panel::new(Axis::new("Residual / σ"), marks.map(|mark| Layer::new(mark, NEUTRAL)).into()).weight(0.22)
}
