//! Sampling one labelling of identical components, in place of all k! of them.
//!
//! A point is folded by sorting its components on one of their parameters. The posterior of folded
//! points is the original on the sorted region, times k!.

use crate::math::Points;
use crate::math::random::Rng;
use crate::math::stats::mean_and_sd;
use crate::model::{Components, Model};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

/// Each set of components, with the place within a component that it is sorted by.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Fold(Vec<(Components, usize)>);

impl Fold {
    /// The fold of coordinates that packs these points most tightly.
    pub fn of_coordinates(model: &Model, points: &Points) -> Self {
        Self::tightest(model.symmetry().exchangeable.clone(), points)
    }

    /// The same for points that hold the parameters themselves.
    pub fn of_parameters(model: &Model, points: &Points) -> Self {
        let parameter =
            |idx: &usize| model.parts.parameters.iter().position(|found| found.coordinate == Some(*idx));
        let translate = |set: &Components| {
            set.iter().map(|component| component.iter().filter_map(parameter).collect()).collect()
        };
        Self::tightest(model.symmetry().exchangeable.iter().map(translate).collect(), points)
    }

    fn tightest(sets: Vec<Components>, points: &Points) -> Self {
        let keyed = |set: Components| {
            let spread = |key: usize| -> f64 {
                let sorted = Self(vec![(set.clone(), key)]).folded(&points.thinned(300));
                let sd = |&axis: &usize| mean_and_sd(&sorted.column(axis).collect::<Vec<_>>(), None).1;
                let log_sd = |axis: &usize| sd(axis).max(1e-300).ln();
                // Several parameters may give one order. Of those, the one that parts the components most clearly wins.
                let keys: Vec<f64> = set.iter().flat_map(|component| sorted.column(component[key])).collect();
                let blur = log_sd(&set[0][key]) - mean_and_sd(&keys, None).1.max(1e-300).ln();
                set.iter().flatten().map(log_sd).sum::<f64>() + 0.01 * blur
            };
            let best = (0..set[0].len()).map(|key| (spread(key), key)).min_by(|a, b| a.0.total_cmp(&b.0));
            (set, best.map_or(0, |(_, key)| key))
        };
        Self(sets.into_iter().map(keyed).collect())
    }

    /// The fold under which this point is already in order.
    pub fn ordered_like(&self, point: &[f64]) -> Self {
        let mut fold = self.clone();
        fold.0
            .iter_mut()
            .for_each(|(set, key)| set.sort_by(|a, b| point[a[*key]].total_cmp(&point[b[*key]])));
        fold
    }

    pub fn is_trivial(&self) -> bool {
        self.0.is_empty()
    }

    /// For each set, the coordinates that rise from one component to the next.
    pub fn keys(&self) -> Vec<Vec<usize>> {
        self.0.iter().map(|(set, key)| set.iter().map(|component| component[*key]).collect()).collect()
    }

    /// ln of the number of labellings.
    pub fn log_copies(&self) -> f64 {
        self.0.iter().map(|(set, _)| libm::lgamma(set.len() as f64 + 1.0)).sum()
    }

    #[inline]
    pub fn is_ordered(&self, u: &[f64]) -> bool {
        self.0.iter().all(|(set, key)| set.windows(2).all(|pair| u[pair[0][*key]] <= u[pair[1][*key]]))
    }

    #[inline]
    pub fn sort(&self, u: &mut [f64]) {
        for (set, key) in &self.0 {
            for last in 1..set.len() {
                for pair in set[..=last].windows(2).rev() {
                    if u[pair[0][*key]] > u[pair[1][*key]] {
                        pair[0].iter().zip(&pair[1]).for_each(|(&a, &b)| u.swap(a, b));
                    }
                }
            }
        }
    }

    pub fn folded(&self, points: &Points) -> Points {
        let mut folded = points.clone();
        (0..folded.len()).for_each(|idx| self.sort(&mut folded[idx]));
        folded
    }

    /// Gives the components a random labelling.
    pub fn shuffle(&self, u: &mut [f64], rng: &mut Rng) {
        for (set, _) in &self.0 {
            let mut sources: Vec<&Vec<usize>> = set.iter().collect();
            sources.shuffle(rng);
            let values: Vec<f64> = sources.into_iter().flatten().map(|&idx| u[idx]).collect();
            set.iter().flatten().zip(values).for_each(|(&idx, value)| u[idx] = value);
        }
    }
}
