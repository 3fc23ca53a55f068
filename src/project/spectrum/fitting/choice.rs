//! Choosing a region's shape by the evidence, one change at a time.

use super::trial::Trial;
use crate::math::stats::log_sum_exp;
use crate::spectrum::model::{Background, Component, Role, Shape, Stretch, Tails};
use crate::spectrum::region::Region;

const MAX_ADDED: usize = 4;

/// Every shape that has been fitted to a region.
pub struct Contest<'r> {
    stretch: &'r Stretch,
    /// Never empty.
    trials: Vec<Trial>,
    /// These too, and those that failed or were not credible.
    tried: Vec<Shape>,
}

/// Minus the logarithm of a shape's prior probability, but for a constant.
fn cost(shape: &Shape, stretch: &Stretch) -> f64 {
    let of_component = |component: &Component| {
        let presence = if matches!(component.role, Role::Found | Role::Added) { 2.5 } else { 0.0 };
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
        Role::Found => 1.0 + 4.0 * trial.faintness(component, stretch),
        Role::Added => 3.0 + 4.0 * trial.faintness(component, stretch),
        Role::Neighbour | Role::Expected => 0.0,
    };
    trial.shape.components.iter().map(of_component).sum()
}

impl<'r> Contest<'r> {
    pub fn run(region: &Region, stretch: &'r Stretch) -> Option<Self> {
        let mut components: Vec<Component> = Vec::new();
        let guesses = region.guesses.iter().map(|guess| {
            (
                guess.channel,
                guess.sigma,
                if region.holds(guess.channel) { Role::Found } else { Role::Neighbour },
            )
        });
        let expected =
            region.expected.map(|channel| (channel, region.resolution.sigma(channel), Role::Expected));
        for ((channel, sigma, role), number) in guesses.chain(expected).zip(1..) {
            components.push(Component { number, channel, sigma, has_own_width: false, role });
        }
        let first = [Background::Stepped, Background::Flat].into_iter().find_map(|background| {
            Trial::new(
                stretch,
                Shape { components: components.clone(), background, tails: Tails::None },
                &|_| None,
            )
        })?;
        let mut contest = Self { stretch, tried: vec![first.shape.clone()], trials: vec![first] };
        contest.vary_form();
        for _ in 0..MAX_ADDED {
            let before = contest.best().shape.clone();
            contest.add_peak();
            contest.vary_widths();
            if contest.best().shape == before {
                break;
            }
            contest.vary_form();
        }
        for _ in 0..components.len() + MAX_ADDED {
            let before = contest.best().shape.clone();
            contest.drop_peak();
            if contest.best().shape == before {
                break;
            }
            contest.vary_form();
        }
        Some(contest)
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

    fn ranked(&self) -> Vec<(&Trial, f64)> {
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
    fn attempt(&mut self, shape: Shape, changes: &[(String, f64)]) {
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

    fn vary_form(&mut self) {
        for _ in 0..3 {
            let before = self.best().shape.clone();
            let has_peaks = !before.components.is_empty();
            let n_tails = if !has_peaks {
                1
            } else if self.strongest() > 40.0 {
                4
            } else {
                2
            };
            for tails in [Tails::None, Tails::Low, Tails::Both, Tails::High].into_iter().take(n_tails) {
                self.attempt(Shape { tails, ..before.clone() }, &[]);
            }
            let tailed = self.best().shape.clone();
            for background in [Background::Stepped, Background::Curved, Background::Sloped, Background::Flat]
            {
                if has_peaks || background != Background::Stepped {
                    self.attempt(Shape { background, ..tailed.clone() }, &[]);
                }
            }
            if self.best().excess() > 0.0 || self.stretch.is_coarse() {
                self.try_edges(tailed, &[-0.6, 0.0, 0.6]);
            }
            if self.best().shape == before {
                break;
            }
        }
    }

    /// `places` go from -1 to 1 across the region.
    fn try_edges(&mut self, shape: Shape, places: &[f64]) {
        let shape = Shape { background: Background::Edged, ..shape };
        if !self.tried.contains(&shape) {
            for place in places {
                let channel = self.stretch.middle() + place * self.stretch.half_width();
                self.attempt(shape.clone(), &[("edge_at".to_owned(), channel)]);
            }
        }
    }

    fn strongest(&self) -> f64 {
        let best = self.best();
        best.shape
            .components
            .iter()
            .map(|component| best.significance(component, self.stretch))
            .fold(0.0, f64::max)
    }

    /// Frees the width of the peak that the residuals most want wider, and ties any that is free.
    fn vary_widths(&mut self) {
        let best = self.best();
        let is_doubtful = |component: &Component| {
            let [_, centre, sigma] = best.peak(component);
            let surprise =
                (sigma / self.stretch.resolution.sigma(centre)).ln() / self.stretch.resolution.doubt(centre);
            let wants = self.pattern(best, centre, sigma, |z| (z * z - 1.0) * (-0.5 * z * z).exp());
            matches!(component.role, Role::Found | Role::Added)
                && (component.has_own_width || wants.abs() > 2.0 || surprise.abs() > 1.5)
        };
        let doubtful: Vec<usize> =
            best.shape.components.iter().filter(|at| is_doubtful(at)).map(|at| at.number).collect();
        for number in doubtful {
            let mut shape = self.best().shape.clone();
            shape
                .components
                .iter_mut()
                .filter(|at| at.number == number)
                .for_each(|at| at.has_own_width ^= true);
            self.attempt(shape, &[]);
        }
    }

    /// How many standard deviations of a pattern there are in the residuals.
    fn pattern(&self, trial: &Trial, centre: f64, sigma: f64, pattern: fn(f64) -> f64) -> f64 {
        let (mut sum, mut variance) = (0.0, 1e-9);
        for (row, count) in self.stretch.near(centre, 3.0 * sigma) {
            let (weight, mean) =
                (pattern((self.stretch.channels[row] - centre) / sigma), trial.means[row].max(0.3));
            sum += weight * (count - trial.means[row]) / mean;
            variance += weight * weight / mean;
        }
        sum / variance.sqrt()
    }

    /// Tries a peak at the greatest residual, and two in the place of each that may be a blend.
    fn add_peak(&mut self) {
        let (best, resolution) = (self.best(), self.stretch.resolution);
        let number =
            1 + self.tried.iter().flat_map(|shape| &shape.components).map(|at| at.number).max().unwrap_or(0);
        let with = |channel: f64, parent: Option<&Component>| {
            let mut shape = best.shape.clone();
            shape
                .components
                .iter_mut()
                .filter(|at| Some(&**at) == parent)
                .for_each(|at| at.has_own_width = false);
            let sigma = resolution.sigma(channel);
            let added = Component { number, channel, sigma, has_own_width: false, role: Role::Added };
            shape.components.insert(shape.components.partition_point(|at| at.channel < channel), added);
            shape
        };
        // A tail or an edge can hide a peak, so the residuals of a shape with neither are searched too.
        let is_plain = |trial: &&Trial| {
            let Shape { components, background, tails } = &trial.shape;
            *components == best.shape.components && *tails == Tails::None && *background != Background::Edged
        };
        let plain = self
            .ranked()
            .into_iter()
            .map(|(trial, _)| trial)
            .find(is_plain)
            .filter(|plain| plain.shape != best.shape);
        let mut attempts = Vec::new();
        for trial in [best].into_iter().chain(plain) {
            let bump = |&channel: &f64| {
                (self.pattern(trial, channel, resolution.sigma(channel), |z| (-0.5 * z * z).exp()), channel)
            };
            let greatest = self.stretch.channels.iter().map(bump).max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((significance, channel)) = greatest.filter(|bump| bump.0 > 1.8) {
                let near =
                    self.stretch.near(channel, 2.0 * resolution.sigma(channel)).map(|(_, count)| count);
                let mut changes =
                    vec![(format!("area{number}"), 1.5 * significance * (1.0 + near.sum::<f64>()).sqrt())];
                let mut shape = with(channel, None);
                if trial.shape != best.shape {
                    changes.extend(trial.parameters());
                    changes.extend(
                        [("tail", 0.04), ("tail_length", 1.2)].map(|(name, value)| (name.to_owned(), value)),
                    );
                    (shape.background, shape.tails) =
                        (trial.shape.background, best.shape.tails.min(Tails::Low));
                }
                attempts.push((shape, changes));
            }
        }
        for parent in best.shape.components.iter().filter(|at| matches!(at.role, Role::Found | Role::Added)) {
            let [area, centre, sigma] = best.peak(parent);
            let is_wide = (sigma / resolution.sigma(centre)).ln() > 1.2 * resolution.doubt(centre);
            let skew = self.pattern(best, centre, sigma, |z| z * (z * z - 3.0) * (-0.5 * z * z).exp());
            let has_long_tail =
                ["tail", "high_tail"].iter().any(|name| best.value(name).is_some_and(|share| share > 0.2));
            if is_wide || skew.abs() > 2.0 || has_long_tail || resolution.is_tentative {
                for side in [-1.0, 1.0] {
                    let mut shape = with(centre + side * 1.6 * sigma, Some(parent));
                    shape.tails = shape.tails.min(Tails::Low);
                    let changes = vec![
                        (parent.name("area"), 0.75 * area),
                        (parent.name("centre"), centre - side * 0.3 * sigma),
                        (format!("area{number}"), 0.25 * area),
                        ("sigma".to_owned(), resolution.sigma(self.stretch.middle()).min(0.8 * sigma)),
                        ("tail".to_owned(), 0.08),
                    ];
                    attempts.push((shape, changes));
                }
            }
        }
        for (shape, changes) in attempts {
            self.attempt(shape, &changes);
        }
    }

    /// Tries doing without each peak that is not beyond doubt, with a Compton edge in its place too.
    fn drop_peak(&mut self) {
        let (best, dispersion) = (self.best(), self.dispersion());
        let mut attempts = Vec::new();
        for component in
            best.shape.components.iter().filter(|at| matches!(at.role, Role::Found | Role::Added))
        {
            if best.significance(component, self.stretch) < 12.0 * dispersion.sqrt()
                || best.overlap(component) > 0.5
                || best.contrast(component, self.stretch) < 1.5
            {
                let mut shape = best.shape.clone();
                shape.components.retain(|other| other != component);
                if shape.components.is_empty() {
                    shape.tails = Tails::None;
                    shape.background = Background::Curved;
                }
                let [_, centre, sigma] = best.peak(component);
                attempts.push((
                    shape,
                    (centre + 1.5 * sigma - self.stretch.middle()) / self.stretch.half_width(),
                ));
            }
        }
        for (shape, place) in attempts {
            self.attempt(shape.clone(), &[]);
            self.try_edges(shape, &[place]);
        }
    }
}
