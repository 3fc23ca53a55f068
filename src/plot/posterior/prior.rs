//! The density of one quantity, alone or against its prior.

use super::{POSTERIOR, Posterior};
use crate::analysis::density::Marginal;
use crate::infer::Estimate;
use crate::math::Points;
use crate::math::stats::{extent, mean_and_sd};
use crate::plot::fit::{BEST, PRIOR, spans_decades};
use crate::plot::{Axis, Chart, Figure, Layer, Mark, NEUTRAL, Panel};

const BAR_HEIGHT: f64 = 0.3;
const N_STEPS: u32 = 400;

/// Values, and the density at each to within a factor.
type Density = (Vec<f64>, Vec<f64>);

impl Posterior {
    /// Each is scaled to a height of 1. An improper prior is left out.
    pub fn against_prior(&self, name: &str) -> Option<Figure> {
        self.marginal(name, true)
    }

    /// The mean and sd of each quantity under the prior, unless that is improper.
    pub fn prior_estimates(&self, quantities: &[usize]) -> Vec<Option<Estimate>> {
        // Two figures of an sd take more draws than a picture does.
        let sets = self.prior_draws(4 * self.n_prior_draws());
        let estimate = |&idx: &usize| {
            let (value, error) = mean_and_sd(&self.finite_values(&sets, idx), None);
            (!self.is_improper(idx)).then_some(Estimate { value, error })
        };
        quantities.iter().map(estimate).collect()
    }

    fn is_improper(&self, idx: usize) -> bool {
        match self.model.parts.parameters.get(idx) {
            Some(parameter) => parameter.is_flat,
            None => self.model.improper_parameter().is_some(),
        }
    }

    fn n_prior_draws(&self) -> usize {
        (20_000 / self.draws.dim().max(1)).clamp(200, 4000)
    }

    fn finite_values(&self, sets: &Points, idx: usize) -> Vec<f64> {
        self.columns(sets, &[idx]).concat().into_iter().filter(|x| x.is_finite()).collect()
    }

    /// A quantity's density, over its prior's or else with a bar for its mean and sd.
    pub fn marginal(&self, name: &str, has_prior: bool) -> Option<Figure> {
        let idx = self.position(name)?;
        let n_draws = if has_prior && !self.is_improper(idx) { self.n_prior_draws() } else { 0 };
        let [prior, posterior] =
            [&self.prior_draws(n_draws), &self.draws].map(|sets| self.finite_values(sets, idx));
        let is_log = spans_decades(&prior, 40.0) && posterior.iter().all(|&x| x > 0.0);
        let exact = has_prior.then(|| self.exact_prior(idx, extent(&posterior), is_log)).flatten();
        let prior = exact.or_else(|| smoothed(&prior, is_log));

        // A phase is shown centred on its mode, and so may pass its limits in earnest.
        let (low, high) = extent(&posterior);
        let [least, greatest] = self.model.parts.parameters.get(idx).map_or([None; 2], |found| found.limits);
        let limits = [least.filter(|&least| least <= low), greatest.filter(|&greatest| high <= greatest)];

        let mut layers = Vec::new();
        let densities =
            [(prior, "Prior", PRIOR), (Some(smoothed(&posterior, is_log)?), "Posterior", POSTERIOR)];
        for (density, label, colour) in densities {
            let Some((x, heights)) = density else { continue };
            // Smoothing spills over a limit that few draws come near.
            let is_allowed = |(x, _): &(f64, f64)| {
                limits[0].is_none_or(|low| low <= *x) && limits[1].is_none_or(|high| *x <= high)
            };
            let (x, heights): Density = x.into_iter().zip(heights).filter(is_allowed).unzip();
            let peak = extent(&heights).1;
            let y: Vec<f64> = heights.iter().map(|height| height / peak).collect();
            layers.push(Layer::new(
                Mark::Band { x: x.clone(), low: vec![0.0; x.len()], high: y.clone() },
                colour,
            ));
            layers.push(Layer {
                label: has_prior.then(|| label.to_owned()),
                ..Layer::new(Mark::Line { x, y }, colour)
            });
        }
        if let Some(&Estimate { value, error }) = self.estimates.get(idx).filter(|_| !has_prior) {
            let (x, y) = (vec![value], vec![BAR_HEIGHT]);
            layers.push(Layer::new(Mark::Spans { x: x.clone(), y: y.clone(), errors: vec![error] }, BEST));
            layers.push(Layer::new(Mark::Points { x, y, errors: None }, BEST).label("Mean ± sd"));
        }
        let truth = self.truths()[idx].filter(|truth| truth.is_finite());
        layers.extend(truth.map(|truth| Layer::new(Mark::VerticalRule(truth), NEUTRAL).label("True value")));
        let y = Axis::new(if is_log { "Density per decade" } else { "Relative density" }).range(0.0, 1.08);
        let x = Axis { is_log, range: self.span(idx), ..Axis::new(&self.model.label(name)) };
        Some(Figure::Chart(Chart {
            x,
            panels: vec![Panel::new(y, layers).weight(if has_prior { 0.55 } else { 0.7 })],
        }))
    }

    /// From its formula, if the quantity is a parameter with one. It reaches as far as the posterior does.
    fn exact_prior(&self, idx: usize, posterior: (f64, f64), is_log: bool) -> Option<Density> {
        let [least, greatest] = self.model.parts.parameters.get(idx)?.limits;
        let mut marginal = self.model.marginal(idx)?;
        let low = least
            .filter(|&least| least > 0.0 || !is_log)
            .unwrap_or(marginal.quantile(0.005).min(posterior.0));
        let high = greatest.unwrap_or(marginal.quantile(0.995).max(posterior.1));
        let point = |step: u32| {
            // A density may be infinite at the very end of its range.
            let share = (f64::from(step) + 0.5) / f64::from(N_STEPS);
            let x = if is_log { low * (high / low).powf(share) } else { low + (high - low) * share };
            (x, marginal.log_density(x).exp() * if is_log { x } else { 1.0 })
        };
        Some((0..N_STEPS).map(point).unzip())
    }
}

fn smoothed(draws: &[f64], is_log: bool) -> Option<Density> {
    let marginal =
        Marginal::new(&draws.iter().map(|&x| if is_log { x.ln() } else { x }).collect::<Vec<_>>())?;
    Some((marginal.grid().into_iter().map(|x| if is_log { x.exp() } else { x }).collect(), marginal.density))
}
