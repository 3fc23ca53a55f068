//! The priors as plain numbers, at a cost that does not grow with the data.

use super::Law;
use crate::math::Points;
use crate::math::random::Rng;
use crate::model::Model;
use crate::model::engine::Node;
use crate::model::parts::Sampling;
use crate::model::prior::Prior;

pub struct Marginal {
    law: Law,
    setting: Vec<f64>,
}

impl Model {
    /// Values of the parameters alone. A derived quantity might take a pass over every row.
    pub fn prior_sample(&self, n_draws: usize, rng: &mut Rng) -> Points {
        let (mut prior, mut parameters) = (Prior::new(self), self.by_coordinates(&self.parameter_nodes()));
        let (mut draws, mut u) = (Points::new(self.parts.parameters.len()), vec![0.0; self.dim()]);
        for _ in 0..n_draws {
            prior.draw(self, rng, &mut u);
            draws.push(parameters.run(&u));
        }
        draws
    }

    /// None if the prior is flat, a share of a Dirichlet, or depends on other parameters.
    pub fn marginal(&self, parameter: usize) -> Option<Marginal> {
        let parameter = &self.parts.parameters[parameter];
        let (distribution, arguments) = parameter.prior.as_ref()?;
        let coordinate = &self.parts.coordinates[parameter.coordinate?];
        let ends: &[Node] = match &coordinate.sampling {
            Sampling::Inverted(_, _, setting) => setting,
            _ => &coordinate.anchors,
        };
        let constant = |&node: &Node| self.graph.at(node).as_constant();
        let mut setting: Vec<f64> = arguments.iter().map(constant).collect::<Option<_>>()?;
        let [low, high] = parameter.limits;
        setting.extend([low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY)]);
        let is_alone = ends.iter().all(|end| constant(end).is_some());
        is_alone.then(|| Marginal { law: Law::new(distribution, [low.is_some(), high.is_some()]), setting })
    }
}

impl Marginal {
    pub fn log_density(&mut self, x: f64) -> f64 {
        self.law.log_density(x, &self.setting)
    }

    pub fn quantile(&mut self, p: f64) -> f64 {
        let ends = *self.setting.last_chunk().expect("a setting ends with the range");
        self.law.quantile(p, &self.setting, ends)
    }
}
