//! Whether even the best fit describes the data.

use super::correlation::{Likeness, Remedy};
use super::curves::Histogram;
use super::predictive;
use crate::math::Points;
use crate::math::random::Rng;
use crate::math::special::{chi_squared_tail, phi};
use crate::math::stats::{mean_and_sd, significant};
use crate::model::{Abscissa, Model, Observations};
use serde::{Deserialize, Serialize};

const POOR: f64 = 0.002;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Goodness {
    /// The observed column.
    pub name: String,
    /// The chance that data simulated from the fit would fit as badly. There is none where a fitted
    /// noise level makes any data look typical.
    pub p_value: Option<f64>,
    /// Between the residuals of neighbouring rows.
    pub correlation: Option<f64>,
    pub warnings: Vec<String>,
    /// What allows for that correlation, if it matters.
    pub remedy: Option<Remedy>,
}

/// One for each likelihood. `draws` hold the parameters, and `best` is a good fit.
pub fn check(model: &Model, draws: &Points, best: &[f64], rng: &mut Rng) -> Vec<Goodness> {
    if predictive::obstacle(model).is_some() {
        return Vec::new();
    }
    let check = |(idx, observations): (usize, Observations)| {
        let name = observations.likelihood.name.clone();
        let is_histogram = matches!(observations.abscissa(None), Abscissa::Histogram);
        let p_value = match is_histogram && observations.values.len() >= 50 {
            true => binned_p_value(&observations, best),
            false => (!observations.has_fitted_noise())
                .then(|| predictive_p_value(&observations, draws, rng))
                .flatten(),
        };
        let likeness = (!is_histogram).then(|| Likeness::of(&observations, best)).flatten();
        let correlation = likeness.as_ref().map(|found| found.correlation);
        let mut warnings = Vec::new();
        if let Some(p) = p_value.filter(|&p| p < POOR) {
            let chance = if p < 1e-6 { "less than 1e-6".to_owned() } else { significant(p, 1) };
            warnings.push(format!(
                "The model describes `{name}` badly: the chance of a misfit this large is {chance}. It is missing \
                 something, or the error bars are too small, and either way the uncertainties here are too small."
            ));
        }
        let (warning, remedy) =
            likeness.as_ref().map_or((None, None), |found| found.advice(model, idx, best));
        warnings.extend(warning);
        if let Some((integral, total)) =
            observations.simulator().and_then(|mut simulator| simulator.integral_and_total(best))
            && (integral - total).abs() > 0.3 * total.sqrt() + 0.002 * total
        {
            let [integral, total] = [integral, total].map(|value| significant(value, 5));
            warnings.push(format!("The rate of `{name}` integrates to {integral} over its window, but the total given is {total}. They must agree, or the fit is biased."));
        }
        Goodness { name, p_value, correlation, warnings, remedy }
    };
    model.observations().enumerate().map(check).collect()
}

/// The posterior predictive p-value of the log likelihood (Gelman, Meng and Stern 1996). Past what the
/// draws can resolve, it comes from a normal fitted to them.
fn predictive_p_value(observations: &Observations, draws: &Points, rng: &mut Rng) -> Option<f64> {
    let (n_rows, mut simulator) = (observations.values.len(), observations.simulator()?);
    let mut observed = observations.pointwise(0..n_rows);
    let n_draws = (20_000 / n_rows).clamp(4, 200);
    // Each row's own variance is pooled, so that a few draws are enough when there are many rows.
    let (mut gaps, mut squares) = (Vec::new(), 0.0);
    for parameters in draws.iter().cycle().take(n_draws) {
        let mut gap = -observed.run(parameters).iter().sum::<f64>();
        simulator.for_each_row(parameters, |_, law, setting| {
            let [a, b] = [(); 2].map(|()| law.draw(setting, rng));
            let [a, b] = [a, b].map(|x| law.log_density(x, setting));
            (gap, squares) = (gap + a, squares + (a - b).powi(2) / 2.0);
        });
        gaps.push(gap);
    }
    let (mean, sd) = mean_and_sd(&gaps, None);
    let n_worse = gaps.iter().filter(|&&gap| gap <= 0.0).count() as f64;
    let smooth = phi(-mean
        / if n_draws < 100 { (squares / n_draws as f64 * (1.0 + 1.0 / n_draws as f64)).sqrt() } else { sd });
    Some(if n_draws >= 100 && n_worse > 0.0 { n_worse / n_draws as f64 } else { smooth })
        .filter(|p| !p.is_nan())
}

/// Pearson's χ² test on a histogram, with neighbouring bins joined until each expects ten.
fn binned_p_value(observations: &Observations, best: &[f64]) -> Option<f64> {
    let histogram = Histogram::of(observations);
    let expected = histogram.expected(observations)?(best);
    let (mut chi_squared, mut n_bins, mut pending) = (0.0, 0.0, (0.0, 0.0));
    for (count, expected) in histogram.counts.iter().zip(expected) {
        pending = (pending.0 + count, pending.1 + expected);
        if pending.1 >= 10.0 {
            (chi_squared, n_bins, pending) =
                (chi_squared + (pending.0 - pending.1).powi(2) / pending.1, n_bins + 1.0, (0.0, 0.0));
        }
    }
    (n_bins > best.len() as f64 + 1.0).then(|| chi_squared_tail(chi_squared, n_bins - best.len() as f64))
}
