//! Figures of the evidence: across models, along a ladder of temperatures, and as a run grows.

use super::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};
use crate::infer::{Estimate, Ladder};
use crate::math::stats::extent;

/// The close-up shows the models whose log evidence is within this of the best.
const CLOSE: f64 = 8.0;

/// Log evidences, each at its place along an axis.
pub type Series = Vec<(f64, Estimate)>;

fn joined(series: &[(f64, Estimate)], colour: usize, label: Option<&str>) -> [Layer; 2] {
    let (x, y): (Vec<f64>, Vec<f64>) = series.iter().map(|(x, found)| (*x, found.value)).unzip();
    let errors = Some(series.iter().map(|(_, found)| found.error).collect());
    let points = Layer::new(Mark::Points { x: x.clone(), y: y.clone(), errors }, colour);
    let label = label.map(str::to_owned);
    [Layer::new(Mark::Bundle { x, ys: vec![y] }, colour), Layer { label, ..points }]
}

/// Where some are hopeless, a second panel shows the contenders from close by.
pub fn across_models(x: Axis, series: &[(f64, Estimate)]) -> Figure {
    let (worst, best) = extent(&series.iter().map(|(_, found)| found.value).collect::<Vec<_>>());
    let mut panels = vec![Panel::new(Axis::new("Log evidence"), joined(series, 0, None).into()).weight(0.5)];
    if best - worst > CLOSE {
        let close_up = Axis::new("Close-up").range(best - CLOSE, best + CLOSE / 8.0);
        panels.push(Panel::new(close_up, joined(series, 0, None).into()).weight(0.4));
    }
    Figure::Chart(Chart { x, panels })
}

/// The log Bayes factor of each named model over `rival`, as something is varied.
pub fn tracks(x: Axis, rival: &str, models: &[(&str, Series)]) -> Figure {
    let track = |(colour, (name, series)): (usize, &(&str, Series))| joined(series, colour, Some(name));
    let level = Layer::new(Mark::HorizontalRule(0.0), NEUTRAL).label(rival);
    let layers = [level].into_iter().chain(models.iter().enumerate().flat_map(track)).collect();
    Figure::Chart(Chart { x, panels: vec![Panel::new(Axis::new("Log Bayes factor"), layers).weight(0.6)] })
}

/// The integrand of thermodynamic integration, whose rung at β = 0 has no place on the log axis.
///
/// Below it is β times its shortfall from its value at β = 1. Against ln β, the area under that is the
/// Occam penalty: the mean log likelihood of the posterior, less the log evidence.
pub fn integrands(ladders: &[&Ladder]) -> Figure {
    let (mut means, mut shortfalls) = (Vec::new(), Vec::new());
    for (colour, ladder) in ladders.iter().enumerate() {
        let (x, y) = (&ladder.betas[1..], &ladder.mean_log_likelihoods[1..]);
        let exact = |(&x, &value): (&f64, &f64)| (x, Estimate { value, error: 0.0 });
        let label = format!("{} temperatures", ladder.betas.len());
        means.extend(joined(&x.iter().zip(y).map(exact).collect::<Series>(), colour, Some(&label)));
        let high: Vec<f64> = x.iter().zip(y).map(|(beta, mean)| beta * (y[y.len() - 1] - mean)).collect();
        shortfalls.extend(joined(&x.iter().zip(&high).map(exact).collect::<Series>(), colour, None));
        let area = Mark::Band { x: x.to_vec(), low: vec![0.0; x.len()], high };
        shortfalls.insert(0, Layer::new(area, colour));
    }
    let panels = vec![
        Panel::new(Axis::new("Mean log likelihood"), means).weight(0.55),
        Panel::new(Axis::new("β × shortfall"), shortfalls).weight(0.4),
    ];
    Figure::Chart(Chart { x: Axis::new("β").log(), panels })
}

/// Both estimates from each of the ladders of a run that was doubled again and again.
pub fn settling(ladders: &[&Ladder], nested: Option<Estimate>) -> Figure {
    let series = |shift: f64, estimate: fn(&Ladder) -> Estimate| -> Series {
        ladders.iter().enumerate().map(|(idx, ladder)| (idx as f64 + shift, estimate(ladder))).collect()
    };
    let ends = [-0.5, (ladders.len() as f64).max(4.0) - 0.5];
    let band = nested.map(|Estimate { value, error }| {
        let band = Mark::Band { x: ends.into(), low: vec![value - error; 2], high: vec![value + error; 2] };
        [Layer::new(band, NEUTRAL).label("Nested sampling"), Layer::new(Mark::HorizontalRule(value), NEUTRAL)]
    });
    // The two are set a little apart, so that neither error bar hides the other.
    let integrals = joined(&series(-0.02, |ladder| ladder.thermodynamic_integration), 0, Some("Integral"));
    let stones = joined(&series(0.02, |ladder| ladder.stepping_stones), 1, Some("Stepping stones"));
    let layers = band.into_iter().flatten().chain(integrals).chain(stones).collect();
    let x = Axis { is_whole: true, ..Axis::new("Doublings of the run").range(ends[0], ends[1]) };
    Figure::Chart(Chart { x, panels: vec![Panel::new(Axis::new("Log evidence"), layers).weight(0.6)] })
}
