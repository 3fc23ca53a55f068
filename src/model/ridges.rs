//! Finds the parameters whose usual transforms would bend a thin, straight ridge of the posterior.
//!
//! A line's slope and its intercept at the Unix epoch lie along one. So do the members of a hierarchy
//! that the data measure well, which are then better centred (Papaspiliopoulos, Roberts and Sköld 2007).

use super::engine::tangent;
use super::transform::Transform;
use super::{Family, Model, Observations};
use crate::math::dot;

/// The most parameters that are compared each with each.
const MAX_DENSE: usize = 40;
/// The most numbers in the effects of a hierarchy.
const MAX_CELLS: usize = 20_000_000;
/// A ridge counts as thin below this ratio of its thickness to its length.
const THIN: f64 = 2e-3;

/// A parameter that is to be linear in its coordinate.
pub struct Straight {
    pub parameter: usize,
    /// The unit of the coordinate, where the prior's own would depend on other parameters.
    pub scale: Option<f64>,
}

/// A parameter, and the change in each row's mean for a unit of it.
type Effect = (usize, Vec<f64>);

impl Model {
    pub(super) fn on_thin_ridges(&self) -> Vec<Straight> {
        let n_parameters = self.parts.parameters.len();
        let is_pooling = (0..n_parameters).any(|idx| self.is_pooled(idx));
        let mut found = Vec::new();
        for observations in self.observations() {
            let is_affordable = n_parameters <= MAX_DENSE
                || is_pooling && n_parameters * observations.values.len() <= MAX_CELLS;
            if !is_affordable || matches!(observations.likelihood.family, Family::Process) {
                continue;
            }
            let (effects, is_linear) = observations.effects();
            if is_pooling && is_linear {
                found.extend(observations.well_measured(&effects));
            }
            let mut basis = Basis::default();
            if effects.len() <= observations.values.len().min(MAX_DENSE)
                && effects.iter().any(|(_, effect)| basis.add(effect) < THIN * THIN)
            {
                found.extend(effects.iter().map(|&(parameter, _)| Straight { parameter, scale: None }));
            }
        }
        found
    }

    /// Whether the parameter has a normal prior whose width is fitted too.
    fn is_pooled(&self, parameter: usize) -> bool {
        self.parts.parameters[parameter].coordinate.map(|axis| &self.parts.coordinates[axis]).is_some_and(
            |coordinate| {
                coordinate.transform == Transform::Normal && self.graph.at(coordinate.anchors[1]).varies()
            },
        )
    }
}

impl Observations<'_> {
    /// Those of the parameters that the mean is linear in, and whether it depends on no other.
    fn effects(&self) -> (Vec<Effect>, bool) {
        let (inputs, mean) = (self.model.parameter_nodes(), self.centre_and_spread()[0]);
        let mut is_linear = true;
        let effect = |idx: usize| {
            let slopes = tangent(mean, inputs[idx], &inputs).values();
            is_linear &= slopes.is_some();
            let effect: Vec<f64> = slopes?.into_iter().cycle().take(self.values.len()).collect();
            dot(&effect, &effect).is_normal().then_some((idx, effect))
        };
        ((0..inputs.len()).filter_map(effect).collect(), is_linear)
    }

    /// The pooled parameters that differ among themselves by far more than their errors, by an
    /// analysis of variance for each statement that declares some.
    fn well_measured(&self, effects: &[Effect]) -> Vec<Straight> {
        let (model, sds) = (self.model, self.centre_and_spread()[1].values());
        let weighted = |rows: &[f64]| -> Vec<f64> {
            rows.iter().zip(sds.as_deref().unwrap_or(&[1.0]).iter().cycle()).map(|(x, sd)| x / sd).collect()
        };
        let offsets = self.moments().run(&vec![0.0; model.parts.parameters.len()]).to_vec();
        let y = weighted(&self.values.iter().zip(offsets).map(|(y, offset)| y - offset).collect::<Vec<_>>());
        let effects: Vec<Effect> = effects.iter().map(|(idx, effect)| (*idx, weighted(effect))).collect();
        let span = |effect: &Effect| model.parts.parameters[effect.0].span;
        let mut found = Vec::new();
        for members in effects
            .chunk_by(|a, b| span(a) == span(b))
            .filter(|set| set.len() > 2 && model.is_pooled(set[0].0))
        {
            let others =
                || effects.iter().filter(|effect| span(effect) != span(&members[0])).map(|effect| &effect.1);
            let common = (0..y.len()).map(|row| members.iter().map(|member| member.1[row]).sum()).collect();
            let (Some((alike, n_alike)), Some((apart, n_apart))) = (
                Basis::unexplained(&y, others().chain([&common])),
                Basis::unexplained(&y, members.iter().map(|member| &member.1).chain(others())),
            ) else {
                continue;
            };
            let (n_gained, n_left) =
                (n_apart.saturating_sub(n_alike) as f64, y.len().saturating_sub(n_apart));
            let noise = if n_left >= 5 { apart / n_left as f64 } else { f64::NAN };
            let noise = if sds.is_some() { noise.max(1.0) } else { noise };
            let excess = (alike - apart) / noise - n_gained;
            if excess > (3.0 * n_gained).max(30.0) {
                let information: Vec<f64> = members.iter().map(|(_, effect)| dot(effect, effect)).collect();
                let least = information.iter().sum::<f64>() / excess;
                let centred = members.iter().zip(information).filter(|&(_, information)| information > least);
                found.extend(centred.map(|(&(parameter, _), information)| Straight {
                    scale: Some((dot(&y, &y) / information).sqrt()),
                    parameter,
                }));
            }
        }
        found
    }
}

/// Orthonormal vectors, each as its rows that are not zero. Groups with no row in common then cost little.
#[derive(Default)]
struct Basis(Vec<Vec<(usize, f64)>>);

impl Basis {
    /// The sum of squares that least squares on these vectors leaves of `y`, and their rank. None if
    /// that would take long.
    fn unexplained<'v>(y: &[f64], vectors: impl Iterator<Item = &'v Vec<f64>>) -> Option<(f64, usize)> {
        let mut basis = Self::default();
        for vector in vectors {
            basis.add(vector);
            (basis.0.iter().map(Vec::len).sum::<usize>() <= MAX_DENSE * y.len()).then_some(())?;
        }
        let left = basis.remainder(y);
        Some((dot(&left, &left), basis.0.len()))
    }

    fn remainder(&self, vector: &[f64]) -> Vec<f64> {
        let mut left = vector.to_vec();
        for unit in &self.0 {
            let share: f64 = unit.iter().map(|&(row, x)| x * left[row]).sum();
            unit.iter().for_each(|&(row, x)| left[row] -= share * x);
        }
        left
    }

    /// Returns the share of the vector's square that is new.
    fn add(&mut self, vector: &[f64]) -> f64 {
        let left = self.remainder(vector);
        let square = dot(&left, &left);
        let share = square / dot(vector, vector);
        if share > 1e-20 {
            self.0.push(
                left.iter().map(|x| x / square.sqrt()).enumerate().filter(|&(_, x)| x != 0.0).collect(),
            );
        }
        share
    }
}
