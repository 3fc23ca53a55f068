//! The default method's loop: weigh draws, test the weights, and mend whatever fails.
//!
//! The weights are believed only if their tail is sound, the proposal covers every point that the
//! survey and the scouts reached, and the replicas saw the same modes. Otherwise the proposal adapts,
//! or the survey is repeated with more particles.

use super::appraisal;
use super::census::Census;
use super::chains::too_few_draws;
use super::importance::{Proposal, Weighed, heavier_than};
use super::kernel::Particles;
use super::laplace;
use super::mixture::Mixture;
use super::scout::Scout;
use super::survey::{self, N_REPLICAS, Survey};
use super::tails;
use crate::infer::{Details, Failure, Outcome, Run, Sample};
use crate::math::Points;
use crate::math::random::{self, Rng};
use crate::math::stats::{Sorted, mean_and_sd, significant};
use std::rc::Rc;

const MAX_ADAPTATIONS: usize = 24;
/// For this many adaptations, any neglected point gets a component. Later it needs this share of the posterior.
const N_HEARINGS: usize = 3;
const LEAST_SHARE: f64 = 1e-3;
/// The work in nanoseconds that a wider survey may take. The draws get a third as much.
const PATIENCE: f64 = 3e10;
/// In fewer dimensions, the widened components and the prior's share reach everywhere without scouts.
const SCOUTED_DIM: usize = 6;
/// The same for long tails.
const STRETCHED_DIM: usize = 4;

pub struct Weighing {
    pub survey: Survey,
    n_particles: usize,
    /// The survey used one row in this many.
    thinning: usize,
    proposal: Proposal,
    /// The draws from the current proposal.
    weighed: Weighed,
    /// The survey's particles and summits, and their log weights under the current proposal.
    witnesses: (Points, Vec<f64>),
    /// The share of effective draws under each proposal since the last survey.
    efficiencies: Vec<f64>,
    n_stretches: usize,
}

impl Weighing {
    pub async fn start(run: &mut Run, n_particles: usize) -> Result<Self, Failure> {
        const SUBSAMPLE: usize = 2000;
        let dim = run.target.dim();
        let is_worth_thinning = run.target.cost() > 2e4 && !run.model.has_steps();
        let n_rows = run.model.n_separable_rows().filter(|_| is_worth_thinning);
        let mut thinning = n_rows.map_or(1, |n_rows| n_rows / SUBSAMPLE);
        // A subsample is trusted only if it already shows one compact mode. If not, more rows may tell another story.
        let (survey, fitted) = loop {
            thinning = if thinning < 4 { 1 } else { thinning };
            let mut survey = Survey::empty(dim);
            survey.widen(run, n_particles, thinning).await?;
            if thinning == 1 {
                let fitted = Mixture::fitted_to(&survey.particles.points);
                break (survey, fitted);
            }
            let local = laplace::around(&mut run.target, &survey.summits[0].point);
            if survey.is_compact(&local, thinning) {
                break (survey, Mixture::new([(1.0, local.scaled(1.1))]));
            }
            thinning /= 5;
        };
        let offset = run.target.density(&survey.summits[0].point).log_likelihood;
        let offset = if offset.is_finite() { offset } else { survey.particles.densities[0].log_likelihood };
        let proposal = Proposal { fitted, fold: survey.fold.clone(), offset };
        Ok(Self {
            survey,
            n_particles,
            thinning,
            proposal,
            weighed: Weighed::new(dim),
            witnesses: Default::default(),
            efficiencies: Vec::new(),
            n_stretches: 0,
        })
    }

    /// Runs until the draws are worth `goal` independent ones, or there is no more to be done.
    pub async fn extend(&mut self, run: &mut Run, goal: f64) -> Result<Outcome, Failure> {
        loop {
            if self.weighed.n_draws == 0 {
                self.settle(run, goal).await?;
            }
            let (n_draws, ess) = (self.weighed.n_draws as f64, self.weighed.ess());
            if !self.weighed.tail().1 && self.can_adapt() && (ess < 0.3 * n_draws || ess >= goal) {
                self.adapt(run, &Points::new(run.target.dim())).await;
                continue;
            }
            let (capacity, is_asked) = (Sample::capacity(&run.model) as f64, run.settings.ess.is_some());
            let affordable = (PATIENCE / 3.0 * run.effort as f64 / self.cost(run)).max(3.0 * goal);
            let room = if is_asked { capacity } else { capacity.min(affordable) } - n_draws;
            let mut shortfall = goal / ess;
            if shortfall <= 1.0 || room < 1.0 {
                let mut outcome = self.outcome(run).await;
                let (scarcest, least) =
                    outcome.sample.as_ref().and_then(Sample::least_ess).unwrap_or((0, ess));
                shortfall = if is_asked { goal } else { goal / 2.0 } / least;
                if shortfall <= 1.0 || room < 1.0 || !is_asked && ess > 4.0 * goal {
                    if is_asked && shortfall > 1.0 || ess < goal.min(400.0) {
                        let name = run.model.quantity_names()[scarcest];
                        outcome.troubles.push(too_few_draws(run, name, least.min(ess), n_draws >= capacity));
                    }
                    return Ok(outcome);
                }
            }
            run.stage("Drawing from the posterior", 0.8);
            let n_more = (n_draws * (1.08 * shortfall - 1.0).clamp(0.2, 30.0)).min(room);
            self.proposal.weigh(run, n_more as usize, &mut self.weighed).await;
        }
    }

    /// Adapts and surveys until a pilot run of the proposal finds nothing to mend.
    async fn settle(&mut self, run: &mut Run, goal: f64) -> Result<(), Failure> {
        loop {
            let least = (0.4 * goal.min(5000.0)) as usize + 500;
            let pilot = (20 * run.target.dim() * self.proposal.fitted.weights.len()).clamp(least, 60_000);
            run.stage("Weighing draws", 0.1);
            self.proposal.weigh(run, pilot, &mut self.weighed).await;
            self.weigh_witnesses(run).await;

            let efficiency = self.weighed.ess() / pilot as f64;
            let has_stalled =
                self.efficiencies.iter().rev().nth(2).is_some_and(|&old| efficiency < 1.2 * old);
            let is_wasteful = efficiency < 0.3 && goal > 3.0 * self.weighed.ess() && !has_stalled;
            let mut uncovered = self.uncovered(run);
            uncovered.append(&self.scouted(run).await);
            let is_unsound = efficiency < 0.3 && !self.weighed.tail().1;
            if (is_wasteful || is_unsound || !uncovered.is_empty()) && self.can_adapt() {
                self.adapt(run, &uncovered).await;
            } else if self.can_widen(run) && self.needs_wider_survey(run).await {
                self.widen(run).await?;
            } else if !self.stretch(run.target.dim()) {
                return Ok(());
            }
        }
    }

    /// Extends the proposal into any long tails, and says whether it did. That discards the pilot run,
    /// so a long one is given up only once.
    fn stretch(&mut self, dim: usize) -> bool {
        let max_stretches = if self.weighed.n_draws < 10_000 { 2 } else { 1 };
        let may_stretch = dim >= STRETCHED_DIM && self.n_stretches < max_stretches;
        let added =
            if may_stretch { tails::extensions(&self.proposal.fitted, &self.weighed) } else { Vec::new() };
        if added.is_empty() {
            return false;
        }
        let weight = 0.2 / added.len().max(3) as f64;
        self.proposal.fitted = self.proposal.fitted.with(added, weight);
        (self.weighed, self.n_stretches) = (Weighed::new(dim), self.n_stretches + 1);
        true
    }

    fn can_adapt(&self) -> bool {
        self.efficiencies.len() < MAX_ADAPTATIONS
    }

    async fn adapt(&mut self, run: &mut Run, uncovered: &Points) {
        let weighed = std::mem::replace(&mut self.weighed, Weighed::new(run.target.dim()));
        self.efficiencies.push(weighed.ess() / weighed.n_draws as f64);
        let threshold = weighed.log_mean() + (weighed.n_draws as f64 / 300.0).max(20.0).ln();
        self.proposal
            .refine(&weighed, async |mixture, points| appraisal::shares(run, mixture, points).await)
            .await;
        self.proposal.cover(&mut run.target, uncovered, if self.survey.is_rugged { 300 } else { 16 });
        self.proposal.cover(
            &mut run.target,
            &heavier_than(threshold, &weighed.points, &weighed.log_weights),
            6,
        );
    }

    /// A survey takes a few hundred evaluations for each particle.
    fn can_widen(&self, run: &mut Run) -> bool {
        let cost = (4 * self.n_particles * N_REPLICAS * 300) as f64 * (run.target.cost() + 300.0);
        self.thinning == 1 && self.n_particles < 8000 && cost < PATIENCE * run.effort as f64
    }

    /// The proposal is kept, and will be made to cover whatever is new.
    async fn widen(&mut self, run: &mut Run) -> Result<(), Failure> {
        self.n_particles *= 4;
        self.survey.widen(run, self.n_particles, 1).await?;
        (self.weighed, self.efficiencies) = (Weighed::new(run.target.dim()), Vec::new());
        Ok(())
    }

    /// The nanoseconds for one weighted draw.
    fn cost(&self, run: &mut Run) -> f64 {
        let dim = run.target.dim();
        run.target.cost() + 100.0 + (self.proposal.fitted.weights.len() * (dim * dim + 30)) as f64 / 6.0
    }

    /// The points where one draw would carry more than `rarity` of all the weight, if they are more
    /// than `share` of the points.
    fn neglected(&self, points: &Points, log_weights: &[f64], rarity: f64, share: f64) -> Points {
        let log_total = self.weighed.log_mean() + (self.weighed.n_draws as f64).ln();
        let heavy = heavier_than(log_total + rarity.ln(), points, log_weights);
        if heavy.len() as f64 > share * points.len() as f64 { heavy } else { Points::new(heavy.dim()) }
    }

    async fn weigh_witnesses(&mut self, run: &mut Run) {
        let mut witnesses =
            if self.thinning == 1 { self.survey.particles.clone() } else { Particles::new(run.target.dim()) };
        for summit in &self.survey.summits {
            witnesses.push(&summit.point, run.target.density(&summit.point));
        }
        let log_weights = self.proposal.shared_log_weights(run, &witnesses).await;
        self.witnesses = (witnesses.points, log_weights);
    }

    /// The points of the survey that the proposal neglects.
    fn uncovered(&self, run: &mut Run) -> Points {
        let (witnesses, log_weights) = &self.witnesses;
        let many = self.neglected(witnesses, log_weights, 0.1, 0.004);
        if !many.is_empty() {
            return many;
        }
        // A single point is enough where no draw would ever go, since it may be a mode of any weight.
        // Once such points have had their components, those that lost them again must show some mass.
        let lone = self.neglected(witnesses, log_weights, 30.0, 0.0);
        let is_new = self.efficiencies.len() < N_HEARINGS;
        lone.select(
            (0..lone.len()).filter(|&idx| is_new || self.log_share_near(run, &lone[idx]) > LEAST_SHARE.ln()),
        )
    }

    /// Laplace's estimate of the share of the posterior around a point, raised since it may not be a summit.
    fn log_share_near(&self, run: &mut Run, point: &[f64]) -> f64 {
        let density = run.target.density(point);
        let height = (density.log_likelihood - self.proposal.offset) + density.log_prior;
        let mass =
            height + self.proposal.fold.log_copies() - laplace::around(&mut run.target, point).log_peak();
        mass - self.weighed.log_mean() + point.len() as f64 / 4.0
    }

    /// The neglected points that scouts reach. They set out from poorly covered draws up to thirty
    /// times as often as the posterior would have them, so they notice a thousandth of the mass.
    async fn scouted(&self, run: &mut Run) -> Points {
        const N_PARTIES: usize = 8;
        const N_SCOUTS: usize = 12;
        let Weighed { points, log_weights, .. } = &self.weighed;
        if points.dim() < SCOUTED_DIM || run.model.has_steps() || self.thinning > 1 || points.is_empty() {
            return Points::new(points.dim());
        }
        let log_mean = self.weighed.log_mean();
        let favour =
            |log_weight: &f64| (log_weight - log_mean + (log_weight - log_mean).min(30f64.ln())).exp();
        let picks = random::resample(
            &mut run.rng,
            &log_weights.iter().map(favour).collect::<Vec<_>>(),
            N_PARTIES * N_SCOUTS,
        );
        let proposal = Rc::new(self.proposal.clone());
        let party = |unit: usize, rng| Scout {
            rng,
            proposal: proposal.clone(),
            starts: points.select(picks.iter().copied().skip(unit).step_by(N_PARTIES)),
        };
        let mut visited = Particles::new(points.dim());
        run.round(N_PARTIES, party).await.iter().for_each(|party| visited.append(party));
        self.neglected(&visited.points, &self.proposal.log_weights(&visited), 0.02, 0.02)
    }

    /// How strongly the survey suggests that modes remain unfound. Above 1 is worth a wider survey,
    /// and above 3 makes the result unreliable.
    fn doubt(&self, run: &mut Run, census: Option<&Census>) -> f64 {
        if !self.uncovered(run).is_empty() || self.thinning == 1 && self.has_lost_evidence() {
            return f64::INFINITY;
        }
        self.doubt_from_replicas(census)
    }

    /// The Good-Turing estimate of the share of the posterior that no replica reached, over what can be
    /// borne. That is more in a smooth landscape, where the proposal finds the rest by spreading out.
    fn doubt_from_replicas(&self, census: Option<&Census>) -> f64 {
        let (lonely, bearable) = if self.survey.is_rugged { (0..=1, 0.01) } else { (1..=1, 0.08) };
        census.map_or(0.0, |census| census.share_seen_by(lonely) / N_REPLICAS as f64 / bearable)
    }

    /// Besides doubt, the first survey may have been lucky to find what it did. If half of its replicas lost a
    /// separate mode that matters, all of them may have lost another, and the proposal cannot spread to that.
    async fn needs_wider_survey(&self, run: &mut Run) -> bool {
        let (census, is_first) =
            (self.census(run).await, self.n_particles <= survey::first_size(run.target.dim()));
        let was_lucky = |census: Census| census.by_islands().share_seen_by(1..=N_REPLICAS as u32 / 2) > 0.04;
        self.doubt(run, census.as_ref()) > 1.0 || is_first && census.is_some_and(was_lucky)
    }

    async fn census(&self, run: &mut Run) -> Option<Census> {
        let fitted = &self.proposal.fitted;
        if self.thinning > 1 || fitted.weights.len() == 1 {
            return None;
        }
        Some(Census::new(run, fitted, &self.survey, &self.weighed).await)
    }

    pub async fn may_miss_modes(&self, run: &mut Run) -> bool {
        self.doubt_from_replicas(self.census(run).await.as_ref()) > 3.0
    }

    /// Whether the replicas found more evidence than the weights, by more than their scatter allows.
    fn has_lost_evidence(&self) -> bool {
        let (mean, sd) = mean_and_sd(&self.survey.log_evidences, None);
        mean - self.weighed.evidence(self.proposal.offset).value > 1.0 + 2.0 * sd + 1e-12 * mean.abs()
    }

    async fn outcome(&self, run: &mut Run) -> Outcome {
        let (Weighed { points, log_weights, n_draws }, proposal) = (&self.weighed, &self.proposal);
        let sample = Sample::unfolded(&mut run.target, points, log_weights, &proposal.fold, &mut run.rng);
        let (pareto_k, is_tail_sound) = self.weighed.tail();
        let (census, mut troubles) = (self.census(run).await, Vec::new());
        if self.doubt(run, census.as_ref()) > 3.0 {
            let message = "Independent searches kept finding different parts of the posterior, so some may still be \
                           missing. Narrow the priors, above all on frequencies and positions, or run longer.";
            troubles.push(message.to_owned());
        }
        if !is_tail_sound {
            troubles.push(format!(
                "A few draws carry too much of the weight (Pareto k is {}), so the errors may be larger than quoted. \
                 Narrow the priors, remove parameters that the data cannot tell apart, or try `nested`.",
                significant(pareto_k, 2)
            ));
        }
        let n_components = proposal.fitted.weights.len();
        let route = format!(
            "Tempered exploration from the prior, then {n_draws} importance draws from a mixture of {n_components}."
        );
        Outcome {
            evidence: (sample.n_draws() > 0).then(|| self.weighed.evidence(proposal.offset)),
            sample: Some(sample).filter(|sample| sample.n_draws() > 0),
            peak: Some(self.survey.peak(&mut run.target)),
            details: Details { route, pareto_k: Some(pareto_k), ..Details::default() },
            notes: Vec::new(),
            troubles,
        }
    }

    /// Equal-weight draws in one labelling, without the outermost along each axis. A chain that
    /// started in a mode too light to matter would never leave it.
    pub fn typical(&self, rng: &mut Rng) -> Points {
        let points = self.weighed.resampled(4000, rng);
        let mut picks: Vec<usize> = (0..points.len()).collect();
        for axis in 0..points.dim() {
            let sorted = Sorted::new(&points.column(axis).collect::<Vec<_>>(), None);
            let range = sorted.quantile(0.003)..=sorted.quantile(0.997);
            picks.retain(|&idx| range.contains(&points[idx][axis]));
        }
        points.select(picks)
    }
}
