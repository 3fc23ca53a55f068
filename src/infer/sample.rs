//! Posterior draws of every quantity, in the user's own terms.

use super::parts::fold::Fold;
use crate::math::Points;
use crate::math::random::{self, Rng};
use crate::math::stats::{ess_mean, mean_and_sd, r_hat};
use crate::model::{Model, Target};
use rand::seq::SliceRandom;
use std::borrow::Cow;

#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// One for each quantity.
    pub columns: Vec<Vec<f64>>,
    pub layout: Layout,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Layout {
    /// Independent draws, with weights that add up to 1.
    Weighted(Vec<f64>),
    /// Chains of equal length, one after another. The walkers of one ensemble are not independent,
    /// so chains come in groups that are; a plain chain is a group of its own.
    Chains { n_chains: usize, n_groups: usize },
}

impl Sample {
    /// The most draws that a run keeps, and the most numbers in all.
    pub const MAX_DRAWS: usize = 4_000_000;
    pub const MAX_NUMBERS: usize = 40_000_000;

    pub(super) fn capacity(model: &Model) -> usize {
        Self::MAX_DRAWS.min(Self::MAX_NUMBERS / model.quantity_names().len().max(1))
    }

    /// A run holds each of its walkers or live points several times over, so it needs room for that many draws.
    pub(super) fn require_room(model: &Model, n_points: usize, noun: &str) -> Result<(), String> {
        match Self::capacity(model) / 4 {
            most if n_points > most => Err(format!(
                "These settings ask for {n_points} {noun} in all. The limit for a model of this size is {most}."
            )),
            _ => Ok(()),
        }
    }

    /// The sample of weighted points whose components have been put in order by `fold`. Each gets a
    /// random labelling back, which is what the model's posterior has.
    pub(super) fn unfolded(
        target: &mut Target,
        points: &Points,
        log_weights: &[f64],
        fold: &Fold,
        rng: &mut Rng,
    ) -> Self {
        let greatest = log_weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let kept = (0..points.len()).filter(|&idx| log_weights[idx] - greatest > -30.0);
        let mut weights: Vec<f64> = kept.clone().map(|idx| (log_weights[idx] - greatest).exp()).collect();
        let mut points = points.select(kept);
        (0..points.len()).for_each(|idx| fold.shuffle(&mut points[idx], rng));
        let quantities = target.quantities_at(&points);
        let columns = (0..quantities.dim()).map(|quantity| quantities.column(quantity).collect()).collect();
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        Self { columns, layout: Layout::Weighted(weights) }
    }

    pub fn n_draws(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    pub fn weights(&self) -> Option<&[f64]> {
        match &self.layout {
            Layout::Weighted(weights) => Some(weights),
            Layout::Chains { .. } => None,
        }
    }

    /// The values of the first `n_quantities` at one draw.
    pub fn draw(&self, idx: usize, n_quantities: usize) -> Vec<f64> {
        self.columns[..n_quantities].iter().map(|column| column[idx]).collect()
    }

    /// Each chain of a column. Weighted draws have none.
    pub fn chains<'c>(&self, column: &'c [f64]) -> Vec<&'c [f64]> {
        match self.layout {
            Layout::Weighted(_) => Vec::new(),
            Layout::Chains { n_chains, .. } => column.chunks((column.len() / n_chains).max(1)).collect(),
        }
    }

    /// The number of independent draws that would give the mean as well. NaN for a constant.
    pub fn ess(&self, column: &[f64]) -> f64 {
        let Some(weights) = self.weights() else { return ess_mean(&self.chains(column)) };
        let (mean, sd) = mean_and_sd(column, Some(weights));
        if column.iter().all(|&x| x == column[0]) {
            return f64::NAN;
        }
        1.0 / column.iter().zip(weights).map(|(x, weight)| (weight * (x - mean) / sd).powi(2)).sum::<f64>()
    }

    /// The quantity with the fewest effective draws, and their number.
    pub fn least_ess(&self) -> Option<(usize, f64)> {
        let all = self.columns.iter().map(|column| self.ess(column)).enumerate();
        all.filter(|(_, ess)| !ess.is_nan()).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// R-hat between independent groups, each read step by step across its walkers.
    pub fn r_hat(&self, column: &[f64]) -> Option<f64> {
        const MAX_DRAWS: usize = 2000;
        let Layout::Chains { n_chains, n_groups } = self.layout else { return None };
        let n_steps = column.len() / n_chains;
        let group = |walkers: &[&[f64]]| -> Vec<f64> {
            let steps =
                (0..n_steps).step_by((n_steps * walkers.len()).div_ceil(MAX_DRAWS).clamp(1, n_steps / 8 + 1));
            steps.flat_map(|step| walkers.iter().map(move |walker| walker[step])).collect()
        };
        let groups: Vec<Vec<f64>> = self.chains(column).chunks(n_chains / n_groups).map(group).collect();
        Some(r_hat(&groups.iter().map(Vec::as_slice).collect::<Vec<_>>())).filter(|r_hat| !r_hat.is_nan())
    }

    /// The indices of `n` draws of equal weight, in random order.
    pub fn pick(&self, n: usize, rng: &mut Rng) -> Vec<usize> {
        let mut picks = match self.weights() {
            Some(weights) => random::resample(rng, weights, n),
            None => (0..n as u64).map(|k| (k * self.n_draws() as u64 / n as u64) as usize).collect(),
        };
        picks.shuffle(rng);
        picks
    }

    pub(super) fn glimpse(&self, model: &Model) -> Points {
        self.picked(super::task::GLIMPSE_SIZE, model.parts.parameters.len())
    }

    /// `n` draws of the first `n_quantities`, of equal weight and the same at every call.
    fn picked(&self, n: usize, n_quantities: usize) -> Points {
        let mut points = Points::new(n_quantities);
        self.pick(n, &mut random::stream(0, &[]))
            .into_iter()
            .for_each(|idx| points.push(&self.draw(idx, n_quantities)));
        points
    }

    /// The rule that puts identical components in order, on the parameters. It sorts by whichever
    /// of their parameters tells them apart best in this sample.
    pub(super) fn labelling(&self, model: &Model) -> Fold {
        let n_parameters = model.parts.parameters.len();
        let is_needed = !model.symmetry().exchangeable.is_empty();
        Fold::of_parameters(
            model,
            &if is_needed { self.picked(500, n_parameters) } else { Points::new(n_parameters) },
        )
    }

    /// The draws with identical components in the order that they have in `like`, or else in rising order.
    pub(super) fn relabelled_by(&self, model: &Model, fold: &Fold, like: Option<&[f64]>) -> Cow<'_, Self> {
        let fold = &like.map_or(fold.clone(), |like| fold.ordered_like(like));
        if fold.is_trivial() {
            return Cow::Borrowed(self);
        }
        let (mut machine, mut sample) = (model.quantity_machine(), self.clone());
        for idx in 0..self.n_draws() {
            let mut parameters = self.draw(idx, model.parts.parameters.len());
            if !fold.is_ordered(&parameters) {
                fold.sort(&mut parameters);
                sample
                    .columns
                    .iter_mut()
                    .zip(machine.run(&parameters))
                    .for_each(|(column, &value)| column[idx] = value);
            }
        }
        Cow::Owned(sample)
    }

    /// The same draws with identical components in a stable order, and for each set of components
    /// the parameters that now rise from one to the next.
    pub fn relabelled(&self, model: &Model) -> (Cow<'_, Self>, Vec<Vec<usize>>) {
        let fold = self.labelling(model);
        (self.relabelled_by(model, &fold, None), fold.keys())
    }
}
