//! The shapes that have been fitted to a region, ranked by their evidence.

use super::trial::Trial;
use crate::math::stats::log_sum_exp;
use crate::spectrum::model::{Background, Component, Role, Shape, Stretch, Tails};

/// Every shape that has been fitted to a region.
pub struct Contest<'r> {
    pub stretch: &'r Stretch,
    /// Never empty.
    trials: Vec<Trial>,
    /// These too, and those that failed or were not credible.
    pub tried: Vec<Shape>,
}

/// Minus the logarithm of a shape's prior probability, but for a constant.
fn cost(shape: &Shape, stretch: &Stretch) -> f64 {
    let of_component = |component: &Component| {
        let presence = if component.is_optional() { 2.5 } else { 0.0 };
        presence + if component.has_own_width { 3.0 } else { 0.0 }
    };
    let tails = match shape.tails {
        Tails::None => 0.0,
        Tails::Low => 0.5,
        Tails::High | Tails::Both => 3.0,
    };
    let background = match shape.background {
        // A narrow peak seldom lies on an edge.
        Background::Edged if !stretch.is_coarse() && !shape.components.is_empty() => 7.0,
        Background::Edged => 2.5,
        _ => 0.0,
    };
    shape.components.iter().map(of_component).sum::<f64>() + tails + background
}

/// The further log odds that a trial's peaks need before they are claimed. A spectrum has many places
/// where noise or the continuum could pass for one.
fn caution(trial: &Trial, stretch: &Stretch) -> f64 {
    let of_component = |component: &Component| match component.role {
        Role::Found => 2.5 + 4.0 * trial.faintness(component, stretch),
        Role::Added => 3.5 + 4.0 * trial.faintness(component, stretch),
        Role::Chosen | Role::Neighbour | Role::Expected => 0.0,
    };
    trial.shape.components.iter().map(of_component).sum()
}

impl<'r> Contest<'r> {
    pub fn new(stretch: &'r Stretch, first: Trial) -> Self {
        Self { stretch, tried: vec![first.shape.clone()], trials: vec![first] }
    }

    /// The misfit that no shape removes. See `Trial::dispersion`.
    pub fn dispersion(&self) -> f64 {
        self.trials.iter().map(|trial| trial.dispersion(self.stretch)).fold(f64::INFINITY, f64::min)
    }

    /// The trials that `offset` has a log weight for, with their probabilities, the most probable first.
    /// The likelihood is tempered for any misfit.
    fn ranked_by(&self, offset: &dyn Fn(&Trial) -> Option<f64>) -> Vec<(&Trial, f64)> {
        let (discount, mut ranked) = (1.0 - 1.0 / self.dispersion(), Vec::<(&Trial, f64)>::new());
        for (trial, offset) in self.trials.iter().filter_map(|trial| Some((trial, offset(trial)?))) {
            let score = trial.local.log_evidence
                - discount * trial.local.log_likelihood
                - cost(&trial.shape, self.stretch)
                + offset;
            ranked.insert(ranked.partition_point(|other| other.1 >= score), (trial, score));
        }
        let total = log_sum_exp(&ranked.iter().map(|(_, score)| *score).collect::<Vec<_>>());
        ranked.into_iter().map(|(trial, score)| (trial, (score - total).exp())).collect()
    }

    pub fn ranked(&self) -> Vec<(&Trial, f64)> {
        self.ranked_by(&|trial| Some(-caution(trial, self.stretch)))
    }

    pub fn best(&self) -> &Trial {
        self.ranked()[0].0
    }

    pub fn choices(&self) -> Vec<(String, f64)> {
        let mut choices: Vec<(String, f64)> = Vec::new();
        for (trial, probability) in self.ranked() {
            let words = trial.shape.words();
            if choices.iter().all(|(other, _)| *other != words) {
                choices.push((words, probability));
            }
        }
        choices
    }

    /// The likely shapes that have the best one's peaks, with their probabilities. One with a further peak
    /// is among them, since a neighbour that is too doubtful to claim still makes an area uncertain.
    pub fn rivals(&self) -> Vec<(&Trial, f64)> {
        const MAX_RIVALS: usize = 6;
        let best = self.best();
        let has_its_peaks = |trial: &Trial| {
            let has = |peak: &Component| {
                trial.shape.components.iter().any(|at| (at.number, at.channel) == (peak.number, peak.channel))
            };
            best.shape.components.iter().all(has).then_some(0.0)
        };
        let mut rivals = self.ranked_by(&has_its_peaks);
        let least = 0.04 * rivals[0].1;
        rivals.retain(|rival| rival.1 > least);
        rivals.truncate(MAX_RIVALS);
        rivals
    }

    /// Fits a shape, starting from the best so far but for `changes`.
    pub fn attempt(&mut self, shape: Shape, changes: &[(String, f64)]) {
        if changes.is_empty() && self.tried.contains(&shape) {
            return;
        }
        self.tried.push(shape.clone());
        let best = self.best();
        let start =
            |name: &str| changes.iter().find(|at| at.0 == name).map(|at| at.1).or_else(|| best.value(name));
        if let Some(trial) =
            Trial::new(self.stretch, shape, &start).filter(|trial| trial.is_credible() || !best.is_credible())
        {
            match self.trials.iter_mut().find(|other| other.shape == trial.shape) {
                Some(other) if other.local.log_evidence < trial.local.log_evidence => *other = trial,
                Some(_) => {}
                None => self.trials.push(trial),
            }
            if self.trials.iter().any(Trial::is_credible) {
                self.trials.retain(Trial::is_credible);
            }
        }
    }
}
