//! What the panels of a corner plot hold, and the legend to it.

use std::f64::consts::TAU;

use crate::analysis::density::{Marginal, PROBABILITIES};
use crate::plot::clip::Point;
use crate::plot::figure::{CornerAxis, CornerPlot, Gaussian};
use crate::plot::legend::{self, Entry, Swatch};
use crate::plot::scale::{Frame, Scale};
use crate::plot::scene::Scene;
use crate::plot::theme::NEUTRAL;
use crate::plot::{axes, layers};

/// Of the inner and the outer region. Clouds that lie over one another are paler, so that each shows.
fn opacities(plot: &CornerPlot) -> [f64; 2] {
    if plot.clouds.len() > 1 { [0.3, 0.14] } else { [0.5, 0.24] }
}

pub fn draw_legend(scene: &mut Scene, plot: &CornerPlot, left: f64) -> f64 {
    let entry =
        |label, swatch, colour, opacity| Entry { label, swatch, colour: scene.theme.colour(colour, opacity) };
    let labels = PROBABILITIES.map(|probability| format!("{:.0}% probability", 100.0 * probability));
    let [inner, outer] = opacities(plot);
    let mut entries = Vec::new();
    if plot.quantities.len() > 1 && !plot.clouds.is_empty() {
        let colour = if let [cloud] = &plot.clouds[..] { cloud.colour } else { NEUTRAL };
        entries.push(entry(labels[0].as_str(), Swatch::Area, colour, inner + outer - inner * outer));
        entries.push(entry(labels[1].as_str(), Swatch::Area, colour, outer));
    }
    for cloud in plot.clouds.iter().filter(|cloud| !cloud.label.is_empty()) {
        entries.push(entry(&cloud.label, Swatch::Area, cloud.colour, 0.7));
    }
    for gaussian in &plot.gaussians {
        entries.push(entry(&gaussian.label, Swatch::Line, gaussian.colour, 1.0));
    }
    if plot.quantities.iter().any(|quantity| quantity.truth.is_some()) {
        entries.push(entry("True value", Swatch::Line, NEUTRAL, 0.7));
    }
    legend::draw(scene, &entries, left)
}

pub fn draw_marginal(scene: &mut Scene, frame: &Frame, plot: &CornerPlot, quantity: &CornerAxis) {
    let theme = scene.theme;
    let marginals: Vec<(usize, &Marginal)> = (plot.clouds.iter())
        .filter_map(|cloud| Some((cloud.colour, cloud.corner.marginal(&quantity.name)?)))
        .collect();
    let bells: Vec<_> = (plot.gaussians.iter())
        .filter_map(|gaussian| Some((gaussian.colour, gaussian.bell(&quantity.name)?)))
        .collect();
    let peak = marginals.iter().flat_map(|found| &found.1.density).copied().fold(0.0, f64::max);
    let bell_peak = bells.iter().flat_map(|found| &found.1.1).copied().fold(0.0, f64::max);
    let ceiling = 1.1 * if marginals.is_empty() { bell_peak } else { peak.max(bell_peak.min(2.0 * peak)) };
    let frame = &Frame { y: Scale { range: (0.0, ceiling), ..frame.y }, ..frame.clone() };

    for (colour, marginal) in marginals {
        // Pixels are spaced evenly here, as the grid's own values may be too close for floats to tell apart.
        let (from, to) = (frame.x.pixel(marginal.range.0), frame.x.pixel(marginal.range.1));
        let step = (to - from) / (marginal.density.len() as f64 - 1.0);
        let place = |(idx, &density): (usize, &f64)| (from + idx as f64 * step, frame.y.pixel(density));
        let curve: Vec<Point> = marginal.density.iter().enumerate().map(place).collect();
        let feet = [(to, frame.y.pixels.0), (from, frame.y.pixels.0)];
        scene.polygon(frame, [&curve[..], &feet].concat(), theme.colour(colour, opacities(plot)[1]));
        scene.line(frame, &curve, 1.4, theme.colour(colour, 1.0));
    }
    for (colour, (x, y)) in bells {
        scene.line(frame, &layers::place(frame, &x, &y), 1.2, theme.colour(colour, 1.0));
    }
    if let Some(truth) = quantity.truth {
        scene.vertical_rule(frame, truth, theme.colour(NEUTRAL, 0.7));
    }
    axes::border(scene, frame);
}

pub fn draw_pair(scene: &mut Scene, frame: &Frame, plot: &CornerPlot, x: &CornerAxis, y: &CornerAxis) {
    let theme = scene.theme;
    let place = |point: &[f64; 2]| (frame.x.pixel(point[0]), frame.y.pixel(point[1]));
    for cloud in &plot.clouds {
        let Some(regions) = cloud.corner.outlines(&x.name, &y.name) else { continue };
        for (region, opacity) in regions.iter().zip(opacities(plot)).rev() {
            let rings: Vec<Vec<Point>> = region.iter().map(|ring| ring.iter().map(place).collect()).collect();
            // A backend fills one outline at a time. Rings joined by bridges of no width make one, holes and all.
            let hub = rings.first().and_then(|ring| ring.first());
            let joined = rings.iter().flat_map(|ring| ring.iter().chain(hub)).copied().collect();
            scene.polygon(frame, joined, theme.colour(cloud.colour, opacity));
            for ring in &rings {
                scene.line(frame, ring, 0.8, theme.colour(cloud.colour, 0.5 + opacity));
            }
        }
    }
    for gaussian in &plot.gaussians {
        for (x, y) in PROBABILITIES.iter().filter_map(|&share| gaussian.ellipse(&x.name, &y.name, share)) {
            scene.line(frame, &layers::place(frame, &x, &y), 1.2, theme.colour(gaussian.colour, 1.0));
        }
    }
    if let Some(truth) = x.truth {
        scene.vertical_rule(frame, truth, theme.colour(NEUTRAL, 0.5));
    }
    if let Some(truth) = y.truth {
        scene.horizontal_rule(frame, truth, theme.colour(NEUTRAL, 0.5));
    }
    axes::border(scene, frame);
}

impl Gaussian {
    fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found == name)
    }

    /// The mean and standard deviation of one quantity, if it has them.
    pub(in crate::plot) fn moments(&self, name: &str) -> Option<(f64, f64)> {
        let idx = self.position(name)?;
        let (mean, sd) = (*self.mean.get(idx)?, self.covariance.get(idx)?.get(idx)?.sqrt());
        (mean.is_finite() && sd.is_normal()).then_some((mean, sd))
    }

    /// The values of one quantity, and the density at each.
    pub(in crate::plot) fn bell(&self, name: &str) -> Option<(Vec<f64>, Vec<f64>)> {
        let (mean, sd) = self.moments(name)?;
        let point = |step: i32| {
            let z = f64::from(step) / 12.0;
            (mean + z * sd, (-0.5 * z * z).exp() / (sd * TAU.sqrt()))
        };
        Some((-54..=54).map(point).unzip())
    }

    /// The x and y of the closed curve that holds a probability of two quantities.
    pub(in crate::plot) fn ellipse(
        &self,
        x: &str,
        y: &str,
        probability: f64,
    ) -> Option<(Vec<f64>, Vec<f64>)> {
        let ((x_mean, x_sd), (y_mean, y_sd)) = (self.moments(x)?, self.moments(y)?);
        let covariance = self.covariance[self.position(x)?].get(self.position(y)?)?;
        let lag = (covariance / x_sd / y_sd).clamp(-1.0, 1.0).acos();
        let radius = (-2.0 * (1.0 - probability).ln()).sqrt();
        let point = |step: i32| {
            let angle = TAU * f64::from(step) / 96.0;
            (x_mean + radius * x_sd * angle.cos(), y_mean + radius * y_sd * (angle + lag).cos())
        };
        Some((0..=96).map(point).unzip())
    }
}
