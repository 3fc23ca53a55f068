//! Finds parameters that lie along a thin, straight ridge, such as a line's slope and its intercept at
//! the Unix epoch. Their usual transforms would bend the ridge by more than its thickness.

use super::engine::tangent;
use super::{Family, Model};
use crate::math::dot;

const MAX_PARAMETERS: usize = 40;
/// A ridge counts as thin below this ratio of its thickness to its length.
const THIN: f64 = 2e-3;

impl Model {
    /// The parameters that a likelihood's mean is linear in, if the data can hardly tell their effects apart.
    pub(super) fn on_thin_ridge(&self) -> Vec<usize> {
        let inputs = self.parameter_nodes();
        let mut found = Vec::new();
        for likelihood in self.parts.likelihoods.iter().filter(|_| inputs.len() <= MAX_PARAMETERS) {
            let (Family::Rows(distribution), Some(n_rows)) =
                (likelihood.family, self.graph.at(likelihood.observed).len())
            else {
                continue;
            };
            let args: Vec<_> = likelihood.arguments.iter().map(|&node| self.graph.at(node)).collect();
            let mean = (distribution.centre_and_spread)(&args)[0];
            let effect = |idx: usize| {
                let slopes = tangent(mean, inputs[idx], &inputs).values()?;
                let effect: Vec<f64> = slopes.iter().copied().cycle().take(n_rows).collect();
                dot(&effect, &effect).is_normal().then_some((idx, effect))
            };
            let (linear, effects): (Vec<usize>, _) = (0..inputs.len()).filter_map(effect).unzip();
            if linear.len() <= n_rows && is_nearly_dependent(effects) {
                found.extend(linear);
            }
        }
        found
    }
}

/// Whether Gram-Schmidt leaves almost nothing of one of these vectors.
fn is_nearly_dependent(vectors: Vec<Vec<f64>>) -> bool {
    let mut basis: Vec<Vec<f64>> = Vec::new();
    vectors.into_iter().any(|mut vector| {
        let whole = dot(&vector, &vector);
        for other in &basis {
            let share = dot(&vector, other) / dot(other, other);
            vector.iter_mut().zip(other).for_each(|(x, other)| *x -= share * other);
        }
        let left = dot(&vector, &vector);
        basis.push(vector);
        left < THIN * THIN * whole
    })
}
