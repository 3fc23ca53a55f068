//! Trying a model against the data by hand, before any fit.

mod dial;
mod track;

pub use dial::Dial;
pub use track::Track;

use super::recipe::Truth;
use crate::math::{Points, random};
use crate::model::{Abscissa, Model, Parameter};
use std::rc::Rc;

const N_PRIOR_CURVES: usize = 30;
/// The draws that describe a prior which has no formula of its own, and the most numbers in them.
const N_DRAWS: usize = 400;
const MAX_DRAWN: usize = 30_000;
/// Later parameters start at the median of their draws, which is rougher and much quicker.
const N_EXACT_STARTS: usize = 50;

/// What a model's priors say about each of its parameters.
pub struct Exploration {
    pub model: Rc<Model>,
    draws: Points,
    /// The median and the track of each.
    starts: Vec<(f64, Track)>,
}

impl Exploration {
    pub fn new(model: Rc<Model>) -> Self {
        let n_parameters = model.parts.parameters.len();
        let n_draws = (MAX_DRAWN / n_parameters.max(1)).clamp(N_PRIOR_CURVES, N_DRAWS);
        let draws = model.prior_sample(n_draws, &mut random::stream(1, &[]));
        let dials = (0..n_parameters).map(|idx| Dial::new(&model, idx, &draws, idx < N_EXACT_STARTS));
        Self { starts: dials.map(|dial| (dial.median, dial.track)).collect(), draws, model }
    }

    pub fn dial(&self, parameter: usize) -> Dial {
        Dial::new(&self.model, parameter, &self.draws, true)
    }

    /// The values that a parameter's prior allows.
    pub fn limits(&self, parameter: usize) -> std::ops::RangeInclusive<f64> {
        limits(&self.model.parts.parameters[parameter])
    }

    /// A range that covers most of a parameter's prior. It is far quicker than a dial.
    pub fn track(&self, parameter: usize) -> Track {
        self.starts[parameter].1
    }

    /// The sets of values to draw prior curves for. An improper prior has none.
    pub fn prior_sets(&self) -> Option<Points> {
        let can_draw = self.model.improper_parameter().is_none() && !self.starts.is_empty();
        can_draw.then(|| self.draws.select(0..N_PRIOR_CURVES))
    }

    /// Each parameter takes the first of the wanted values that its prior allows, or else that prior's median.
    pub fn values(&self, wanted: &[&Truth]) -> Vec<f64> {
        let parameters = &self.model.parts.parameters;
        let value = |(parameter, (median, _)): (&Parameter, &(f64, Track))| {
            let mut offered = wanted.iter().filter_map(|values| values.get(&parameter.name));
            *offered.find(|value| limits(parameter).contains(value)).unwrap_or(median)
        };
        let mut values: Vec<f64> = parameters.iter().zip(&self.starts).map(value).collect();
        let mut start = 0;
        for declared in parameters.chunk_by(|a, b| a.span == b.span) {
            if declared[0].coordinate.is_none() {
                scale_to(&mut values[start..][..declared.len()], declared[0].limits[1].unwrap_or(1.0));
            }
            start += declared.len();
        }
        values
    }
}

/// What changes when one parameter is set. The other shares of a Dirichlet make room for it.
pub fn moved(model: &Model, values: &[f64], parameter: usize, value: f64) -> Truth {
    let parameters = &model.parts.parameters;
    let own = &parameters[parameter];
    let is_other_share =
        |&idx: &usize| idx != parameter && own.coordinate.is_none() && parameters[idx].span == own.span;
    let others: Vec<usize> = (0..parameters.len()).filter(is_other_share).collect();
    let mut shares: Vec<f64> = others.iter().map(|&idx| values[idx]).collect();
    scale_to(&mut shares, own.limits[1].unwrap_or(1.0) - value);
    let mut changes = Truth::new();
    changes.extend(others.iter().zip(shares).map(|(&idx, share)| (parameters[idx].name.clone(), share)));
    changes.insert(own.name.clone(), value);
    changes
}

pub fn by_name(model: &Model, values: &[f64]) -> Truth {
    let mut named = Truth::new();
    named.extend(
        model.parts.parameters.iter().map(|parameter| parameter.name.clone()).zip(values.iter().copied()),
    );
    named
}

fn scale_to(shares: &mut [f64], total: f64) {
    let (sum, n) = (shares.iter().sum::<f64>(), shares.len() as f64);
    if (sum - total).abs() > 1e-12 {
        shares.iter_mut().for_each(|share| *share = if sum > 0.0 { *share * total / sum } else { total / n });
    }
}

fn limits(parameter: &Parameter) -> std::ops::RangeInclusive<f64> {
    parameter.limits[0].unwrap_or(f64::MIN)..=parameter.limits[1].unwrap_or(f64::MAX)
}

/// The columns that the curves can be plotted against. There are none to choose from if each curve uses just
/// one, unless another was `chosen`.
pub fn abscissas<'m>(model: &'m Model, chosen: Option<&str>) -> Vec<&'m str> {
    let columns = &model.parts.columns;
    let mut names: Vec<&str> = Vec::new();
    for observations in model.observations() {
        let usual = match (observations.abscissa(None), observations.abscissa(chosen)) {
            (Abscissa::Rows(Some(usual)), _) | (Abscissa::Smooth(usual), Abscissa::Rows(_)) => usual,
            _ => continue,
        };
        let is_input = |id| {
            let mut observed =
                model.parts.likelihoods.iter().filter_map(|found| model.parts.observed_column(found));
            observed.all(|column| column.id != id)
        };
        for column in [&columns[usual]].into_iter().chain(columns) {
            if column.rows.len() == observations.values.len()
                && is_input(column.id)
                && !names.contains(&&*column.name)
            {
                names.push(&column.name);
            }
        }
    }
    names
}
