//! The default method.
//!
//! It surveys the posterior from the prior, fits a mixture to what it found, and importance-samples
//! from that. In many dimensions it uses NUTS for the draws and a bridge for the evidence.

use super::{Method, nuts};
use crate::infer::parts::appraisal::Appraise;
use crate::infer::parts::bridge::Evaluate;
use crate::infer::parts::climb::Climb;
use crate::infer::parts::importance::Weigh;
use crate::infer::parts::scout::Scout;
use crate::infer::parts::smc::Explore;
use crate::infer::parts::survey;
use crate::infer::parts::weighing::Weighing;
use crate::infer::run::Endless;
use crate::infer::{Estimate, Failure, Outcome, Peak, Run, Sample, Skill};
use crate::math::Points;
use futures::future::LocalBoxFuture;
use std::rc::Rc;

pub static METHOD: Method = Method {
    name: "auto",
    title: "Automatic",
    help: "Finds every mode, and gives the posterior and the evidence. It needs no settings.",
    settings: &[],
    is_sampler: true,
    tasks: &[
        Skill::of::<Explore>(),
        Skill::of::<Climb>(),
        Skill::of::<Weigh>(),
        Skill::of::<Appraise>(),
        Skill::of::<Scout>(),
        Skill::of::<Evaluate>(),
    ],
    run,
};

/// Above this many dimensions, chains do better than a mixture.
pub const MAX_DIM: usize = 24;
/// Above this many, a mixture is not worth trying even when chains fail.
const HOPELESS_DIM: usize = 60;
const DEFAULT_ESS: f64 = 5000.0;

pub(in crate::infer) fn run(run: &mut Run) -> LocalBoxFuture<'_, Endless> {
    Box::pin(auto(run))
}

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
    let mut weighing = Weighing::start(run, survey::first_size(dim)).await?;
    let mut outcome = weighing.extend(run, run.goal(default)).await?;
    if !outcome.troubles.is_empty() && is_smooth && !weighing.may_miss_modes(run).await {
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
        let mut weighing = Weighing::start(run, survey::first_size(run.target.dim().div_ceil(2))).await?;
        let outcome = weighing.extend(run, 2000.0).await?;
        run.settings.ess = asked;
        let (Some(sample), Some(peak)) = (outcome.sample, outcome.peak) else { return Ok(()) };
        let (best, typical) = (weighing.survey.summits[0].point.clone(), weighing.typical(&mut run.rng));
        let is_sound = outcome.troubles.is_empty();
        run.reference =
            Some(Rc::new(Self { sample, evidence: outcome.evidence, is_sound, peak, best, typical }));
        Ok(())
    }
}
