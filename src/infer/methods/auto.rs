//! The default method.
//!
//! It surveys the posterior from the prior, fits a mixture to what it found, and importance-samples
//! from that. The weights are believed only if their tail is sound, the mixture covers every point
//! of the survey, and the replicas saw the same modes. Otherwise it adapts, or surveys again with
//! more particles. In many dimensions it uses NUTS for the draws and a bridge for the evidence.

use super::{Method, nuts};
use crate::infer::parts::chains::too_few_draws;
use crate::infer::parts::cluster::{Detail, cluster};
use crate::infer::parts::importance::{Proposal, Weighed, heavier_than};
use crate::infer::parts::kernel::Particles;
use crate::infer::parts::laplace;
use crate::infer::parts::mixture::Mixture;
use crate::infer::parts::survey::{self, N_REPLICAS, Survey};
use crate::infer::run::Endless;
use crate::infer::{Details, Estimate, Failure, Outcome, Peak, Run, Sample};
use crate::math::stats::{Sorted, mean_and_sd, significant};
use crate::math::{Points, random};
use std::rc::Rc;

pub static METHOD: Method = Method {
    name: "auto",
    title: "Automatic",
    help: "Finds every mode, and gives the posterior and the evidence. It needs no settings.",
    settings: &[],
    is_sampler: true,
    run: |run| Box::pin(auto(run)),
};

/// Above this many dimensions, chains do better than a mixture.
pub const MAX_DIM: usize = 24;
/// Above this many, a mixture is not worth trying even when chains fail.
const HOPELESS_DIM: usize = 60;
const DEFAULT_ESS: f64 = 5000.0;
const MAX_ADAPTATIONS: usize = 14;
/// The work in nanoseconds that a wider survey, or the draws, may take before the method gives up.
const PATIENCE: f64 = 3e10;

async fn auto(run: &mut Run) -> Endless {
    let (dim, is_smooth) = (run.target.dim(), !run.model.has_steps());
    let mut gliding = None;
    if dim > MAX_DIM && is_smooth {
        let mut sampler = nuts::Sampler::start(run, None).await?;
        let outcome = sampler.extend_with_evidence(run).await;
        if outcome.troubles.is_empty() || dim > HOPELESS_DIM {
            return keep_gliding(run, sampler, outcome).await;
        }
        gliding = Some((sampler, outcome));
    }
    let default = if run.target.cost() < 2e4 { DEFAULT_ESS } else { DEFAULT_ESS / 3.0 };
    let mut weighing = Weighing::start(run).await?;
    let mut outcome = weighing.extend(run, run.goal(default)).await?;
    if !outcome.troubles.is_empty() && is_smooth && !weighing.doubts_modes {
        // A posterior can be too curved for a mixture and still easy to follow by its gradient.
        if gliding.is_none() {
            let mut sampler = nuts::Sampler::start(run, Some(&weighing.survey.particles.points)).await?;
            let outcome = sampler.extend_with_evidence(run).await;
            gliding = Some((sampler, outcome));
        }
        if let Some((sampler, outcome)) = gliding.filter(|(_, outcome)| outcome.troubles.is_empty()) {
            return keep_gliding(run, sampler, outcome).await;
        }
    }
    loop {
        run.deliver(outcome).await;
        outcome = weighing.extend(run, run.goal(default)).await?;
    }
}

async fn keep_gliding(run: &mut Run, mut sampler: nuts::Sampler, mut outcome: Outcome) -> Endless {
    loop {
        run.deliver(outcome).await;
        outcome = sampler.extend_with_evidence(run).await;
    }
}

/// A short run of the default method, from which a named method starts and against which it is checked.
pub struct Reference {
    pub sample: Sample,
    pub evidence: Option<Estimate>,
    pub is_sound: bool,
    pub peak: Result<Peak, String>,
    /// The coordinates of the highest point found.
    pub best: Vec<f64>,
    /// Posterior draws in one labelling, leaving out the rarest.
    pub typical: Points,
}

impl Reference {
    /// Gives the run its reference, unless there are too many dimensions for one.
    pub async fn find(run: &mut Run) -> Result<(), Failure> {
        if run.target.dim() > MAX_DIM {
            return Ok(());
        }
        let asked = run.settings.ess.take();
        let mut weighing = Weighing::start(run).await?;
        let outcome = weighing.extend(run, 2000.0).await?;
        run.settings.ess = asked;
        let (Some(sample), Some(peak)) = (outcome.sample, outcome.peak) else { return Ok(()) };
        let Weighed { points, log_weights, .. } = &weighing.weighed;
        let log_mean = weighing.weighed.log_mean();
        let weights: Vec<f64> = log_weights.iter().map(|log_weight| (log_weight - log_mean).exp()).collect();
        let mut picks = random::resample(&mut run.rng, &weights, 4000);
        let drawn = points.select(picks.iter().copied());
        for axis in 0..points.dim() {
            let sorted = Sorted::new(&drawn.column(axis).collect::<Vec<_>>(), None);
            let range = sorted.quantile(0.003)..=sorted.quantile(0.997);
            picks.retain(|&idx| range.contains(&points[idx][axis]));
        }
        let (best, typical) = (weighing.survey.summits[0].point.clone(), points.select(picks));
        let is_sound = outcome.troubles.is_empty();
        run.reference =
            Some(Rc::new(Self { sample, evidence: outcome.evidence, is_sound, peak, best, typical }));
        Ok(())
    }
}

struct Weighing {
    survey: Survey,
    n_particles: usize,
    thinning: usize,
    /// Points known to be in or near the posterior, which the proposal must cover.
    witnesses: Particles,
    proposal: Proposal,
    /// The draws from the current proposal.
    weighed: Weighed,
    /// The share of effective draws under each proposal since the last survey.
    efficiencies: Vec<f64>,
    doubts_modes: bool,
}

impl Weighing {
    async fn start(run: &mut Run) -> Result<Self, Failure> {
        const SUBSAMPLE: usize = 2000;
        let n_particles = survey::first_size(run.target.dim());
        let mut thinning = run.model.n_separable_rows().map_or(1, |n_rows| n_rows / SUBSAMPLE);
        // A subsample is trusted only if it already shows one compact mode. If not, more rows may tell another story.
        while thinning >= 4 {
            let mut survey = Survey::empty(run.target.dim());
            survey.widen(run, n_particles, thinning).await?;
            if survey.is_compact(&mut run.target, thinning) {
                return Ok(Self::after(run, survey, n_particles, thinning));
            }
            thinning /= 5;
        }
        let mut survey = Survey::empty(run.target.dim());
        survey.widen(run, n_particles, 1).await?;
        Ok(Self::after(run, survey, n_particles, 1))
    }

    fn after(run: &mut Run, survey: Survey, n_particles: usize, thinning: usize) -> Self {
        let dim = run.target.dim();
        let (mut witnesses, fitted) = if thinning == 1 {
            let points = survey.particles.points.thinned(40_000);
            let fitted = Mixture::of_clusters(&cluster(&points, Detail::Fine));
            let n_steps = if fitted.weights.len() > 1 { 3 } else { 0 };
            (
                survey.particles.clone(),
                (0..n_steps).fold(fitted, |fitted, _| fitted.refined(&points, &vec![1.0; points.len()])),
            )
        } else {
            (
                Particles::new(dim),
                Mixture::new([(1.0, laplace::around(&mut run.target, &survey.summits[0].point).scaled(1.1))]),
            )
        };
        survey
            .summits
            .iter()
            .for_each(|summit| witnesses.push(&summit.point, run.target.density(&summit.point)));
        let offset =
            witnesses.densities.iter().map(|density| density.log_likelihood).fold(f64::MIN, f64::max);
        let proposal = Proposal { fitted, fold: survey.fold.clone(), offset };
        Self {
            survey,
            n_particles,
            thinning,
            witnesses,
            proposal,
            weighed: Weighed::new(dim),
            efficiencies: Vec::new(),
            doubts_modes: false,
        }
    }

    /// The nanoseconds for one weighted draw.
    fn cost(&self, run: &mut Run) -> f64 {
        let dim = run.target.dim();
        run.target.cost() + 100.0 + (self.proposal.fitted.weights.len() * (dim * dim + 30)) as f64 / 6.0
    }

    async fn extend(&mut self, run: &mut Run, goal: f64) -> Result<Outcome, Failure> {
        let dim = run.target.dim();
        loop {
            let pilot = (20 * dim * self.proposal.fitted.weights.len())
                .clamp((0.4 * goal.min(DEFAULT_ESS)) as usize + 500, 60_000);
            if self.weighed.n_draws == 0 {
                run.stage("Weighing draws", 0.15);
                self.proposal.weigh(run, pilot, &mut self.weighed).await;
            }
            let (n_draws, ess, (pareto_k, is_tail_sound)) =
                (self.weighed.n_draws as f64, self.weighed.ess(), self.weighed.tail());
            let uncovered = self.uncovered();
            let still_needed = n_draws * (goal / ess - 1.0);
            let has_stalled =
                self.efficiencies.iter().rev().nth(2).is_some_and(|&earlier| ess / n_draws < 1.2 * earlier);
            let is_wasteful = ess < 0.3 * n_draws
                && still_needed > 2.0 * pilot as f64
                && !has_stalled
                && n_draws < 2.0 * pilot as f64;
            let is_unsound = !is_tail_sound && (ess < 0.3 * n_draws || still_needed <= 0.0);
            if (is_wasteful || is_unsound || !uncovered.is_empty())
                && self.efficiencies.len() < MAX_ADAPTATIONS
            {
                self.adapt(run, &uncovered);
                continue;
            }

            let unseen = self.unseen_share();
            let is_in_doubt = unseen > 0.01 || self.survey_excess() > 0.0 || !uncovered.is_empty();
            // A survey takes a few hundred evaluations a particle.
            let survey_cost = (4 * self.n_particles * N_REPLICAS * 300) as f64 * (run.target.cost() + 300.0);
            if is_in_doubt
                && self.thinning == 1
                && survey_cost < PATIENCE * run.effort as f64
                && self.n_particles < 8000
            {
                let mut survey = std::mem::replace(&mut self.survey, Survey::empty(dim));
                survey.widen(run, 4 * self.n_particles, 1).await?;
                *self = Self::after(run, survey, 4 * self.n_particles, 1);
                continue;
            }

            let capacity = Sample::capacity(&run.model) as f64;
            let affordable = if run.settings.ess.is_some() {
                capacity
            } else {
                (PATIENCE / 3.0 * run.effort as f64 / self.cost(run)).max(3.0 * goal)
            };
            let room = capacity.min(affordable) - n_draws;
            let mut shortfall = goal / ess;
            if shortfall <= 1.0 || room < 1.0 {
                let outcome = self.outcome(run, pareto_k);
                let (scarcest, least) =
                    outcome.sample.as_ref().and_then(Sample::least_ess).unwrap_or((0, ess));
                let wanted = if run.settings.ess.is_some() { goal } else { goal / 4.0 };
                shortfall = wanted / least;
                if shortfall <= 1.0 || room < 1.0 || run.settings.ess.is_none() && ess > 4.0 * goal {
                    let is_short = shortfall > 1.0 && run.settings.ess.is_some() || ess < 400.0;
                    let scarce = is_short.then(|| {
                        too_few_draws(
                            run,
                            run.model.quantity_names()[scarcest],
                            least.min(ess),
                            n_draws >= capacity,
                        )
                    });
                    return Ok(self.with_troubles(
                        outcome,
                        scarce,
                        is_tail_sound,
                        unseen > 0.03 || !uncovered.is_empty(),
                    ));
                }
            }
            run.stage("Drawing from the posterior", 0.8);
            self.proposal
                .weigh(
                    run,
                    (n_draws * (1.08 * shortfall - 1.0).clamp(0.2, 30.0)).min(room) as usize,
                    &mut self.weighed,
                )
                .await;
        }
    }

    /// The witnesses in places that the draws would seldom visit, if they could hold real weight.
    fn uncovered(&self) -> Points {
        let log_weights = self.proposal.log_weights(&self.witnesses);
        let (log_mean, n_draws) = (self.weighed.log_mean(), self.weighed.n_draws as f64);
        let heavy = heavier_than(log_mean + (n_draws / 10.0).ln(), &self.witnesses.points, &log_weights);
        let is_any_lost = log_weights.iter().any(|&log_weight| log_weight > log_mean + (30.0 * n_draws).ln());
        if is_any_lost || heavy.len() as f64 > 0.004 * self.witnesses.len() as f64 {
            heavy
        } else {
            Points::new(heavy.dim())
        }
    }

    fn adapt(&mut self, run: &mut Run, uncovered: &Points) {
        let weighed = std::mem::replace(&mut self.weighed, Weighed::new(run.target.dim()));
        self.efficiencies.push(weighed.ess() / weighed.n_draws as f64);
        let threshold = weighed.log_mean() + (weighed.n_draws as f64 / 300.0).max(20.0).ln();
        self.proposal.refine(&weighed);
        self.proposal.cover(&mut run.target, uncovered, 200);
        self.proposal.cover(
            &mut run.target,
            &heavier_than(threshold, &weighed.points, &weighed.log_weights),
            6,
        );
    }

    /// The Good-Turing estimate of the posterior that no replica reached: the share that only one
    /// reached, over the number of replicas.
    fn unseen_share(&self) -> f64 {
        let fitted = &self.proposal.fitted;
        if self.thinning > 1 || fitted.weights.len() == 1 {
            return 0.0;
        }
        let (mut visitors, mut masses) = (vec![0u64; fitted.weights.len()], vec![0.0; fitted.weights.len()]);
        fitted.for_each_share(&self.survey.particles.points, |idx, component, share| {
            visitors[component] |= u64::from(share > 0.05) << self.survey.origins[idx];
        });
        let log_total = self.weighed.log_mean() + (self.weighed.n_draws as f64).ln();
        let some = self.weighed.points.len().min(20_000);
        fitted.for_each_share(&self.weighed.points.select(0..some), |idx, component, share| {
            masses[component] += share * (self.weighed.log_weights[idx] - log_total).exp();
        });
        let lonely: f64 = masses
            .iter()
            .zip(visitors)
            .filter(|(_, visitors)| visitors.count_ones() <= 1)
            .map(|(mass, _)| mass)
            .sum();
        lonely / masses.iter().sum::<f64>() / N_REPLICAS as f64
    }

    /// By how much more than their scatter allows the replicas found more evidence than the weights.
    fn survey_excess(&self) -> f64 {
        let (mean, sd) = mean_and_sd(&self.survey.log_evidences, None);
        let excess =
            mean - self.weighed.evidence(self.proposal.offset).value - 1.0 - 2.0 * sd - 1e-12 * mean.abs();
        if self.thinning == 1 { excess } else { -1.0 }
    }

    fn outcome(&self, run: &mut Run, pareto_k: f64) -> Outcome {
        let (Weighed { points, log_weights, n_draws }, proposal) = (&self.weighed, &self.proposal);
        let sample = Sample::unfolded(&mut run.target, points, log_weights, &proposal.fold, &mut run.rng);
        let route = format!(
            "Tempered exploration from the prior, then {n_draws} importance draws from a mixture of {} Gaussians.",
            proposal.fitted.weights.len()
        );
        Outcome {
            evidence: Some(self.weighed.evidence(proposal.offset)).filter(|_| sample.n_draws() > 0),
            sample: Some(sample).filter(|sample| sample.n_draws() > 0),
            peak: Some(self.survey.peak(&mut run.target)),
            details: Details { route, pareto_k: Some(pareto_k), ..Details::default() },
            ..Outcome::default()
        }
    }

    fn with_troubles(
        &mut self,
        mut outcome: Outcome,
        scarce: Option<String>,
        is_tail_sound: bool,
        may_miss_modes: bool,
    ) -> Outcome {
        self.doubts_modes = may_miss_modes && self.unseen_share() > 0.03;
        if may_miss_modes || self.survey_excess() > 0.0 {
            outcome.troubles.push(
                "Independent searches kept finding different parts of the posterior, so some may still be missing. \
                 Narrow the priors, above all on frequencies and positions, or run longer."
                    .to_owned(),
            );
        }
        if !is_tail_sound {
            outcome.troubles.push(format!(
                "A few draws carry too much of the weight (Pareto k is {}), so the errors may be larger than quoted. \
                 Narrow the priors, remove parameters that the data cannot tell apart, or try `nested`.",
                significant(outcome.details.pareto_k.unwrap_or(f64::NAN), 2)
            ));
        }
        outcome.troubles.extend(scarce);
        outcome
    }
}
