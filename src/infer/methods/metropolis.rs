//! Random-walk Metropolis with a Gaussian proposal learnt from the chains (Haario et al. 2001). The
//! proposal changes only between tuning cycles, and is fixed before any draw is kept.

use super::Method;
use super::auto::Reference;
use crate::infer::parts::chains::{self, CHAINS, Chains, START, STEPS, Starts, THIN, Trace};
use crate::infer::parts::laplace;
use crate::infer::run::Endless;
use crate::infer::{Choices, Details, Run, Setting, Site, Skill, Task, TuningCycle};
use crate::math::random::{self, Rng};
use crate::math::stats::r_hat;
use crate::math::{Gaussian, Moments, Points};
use crate::model::Target;
use serde::{Deserialize, Serialize};

pub static METHOD: Method = Method {
    name: "metropolis",
    title: "Metropolis",
    help: "The classic random walk, with a proposal tuned in cycles. Slow but simple. No evidence.",
    settings: &[CHAINS, STEPS, THIN, CYCLES, START],
    is_sampler: true,
    tasks: &[Skill::of::<Walk>()],
    run: |run| Box::pin(metropolis(run)),
};

const CYCLES: Setting = Setting {
    name: "cycles",
    help: "The most tuning cycles to try. The default is 30.",
    choices: Choices::Whole(1, 1000),
};

/// How many points of a tuning cycle are kept to show where a chain went.
const PATH_LENGTH: usize = 50;

async fn metropolis(run: &mut Run) -> Endless {
    let dim = run.target.dim();
    let n_chains = run.settings.number(&CHAINS).unwrap_or(4);
    let thinning = run.settings.number(&THIN).unwrap_or(if run.settings.number::<usize>(&STEPS).is_some() {
        1
    } else {
        dim
    });
    Reference::find(run).await?;
    let Starts { points, seams } = Starts::new(run, n_chains)?;
    let mut turned = run.target.with_seams(&seams);
    let begin = |point: &[f64]| Walker {
        point: point.to_vec(),
        proposal: laplace::around(&mut turned, point),
        scale: 1.0,
        seams: seams.clone(),
    };
    let mut walkers: Vec<Walker> = points.iter().map(begin).collect();

    let (mut n_cycles, mut is_ready, mut tuning) = (0, false, Vec::new());
    while !is_ready && n_cycles < run.settings.number(&CYCLES).unwrap_or(30) {
        n_cycles += 1;
        run.stage("Tuning", 0.05);
        let task = |unit: usize, rng| Walk {
            rng,
            walker: walkers[unit].clone(),
            n_kept: 300 + 50 * n_cycles,
            thinning: dim,
            is_tuning: true,
        };
        let cycles = run.round(n_chains, task).await;
        let cycle = review(&mut turned, &walkers, &cycles);
        is_ready = n_cycles > 2 && cycle.is_tuned();
        tuning.push(cycle);
        walkers =
            cycles.into_iter().map(|cycle| if is_ready { cycle.walker } else { cycle.retuned() }).collect();
    }

    let (mut chains, mut acceptance) =
        (Chains::new(run, (2000 * dim).div_ceil(thinning).max(20), thinning), Vec::new());
    loop {
        let advance = async |run: &mut Run, n_kept: usize| {
            let task = |unit: usize, rng| Walk {
                rng,
                walker: walkers[unit].clone(),
                n_kept,
                thinning,
                is_tuning: false,
            };
            let walked = run.round(n_chains, task).await;
            acceptance = walked.iter().map(|walked| walked.acceptance).collect();
            walkers = walked.iter().map(|walked| walked.walker.clone()).collect();
            walked.into_iter().map(|walked| walked.trace).collect()
        };
        let mut outcome = chains.extend(run, n_chains, advance).await;
        outcome.troubles.splice(..0, chains::stuck("chains", &acceptance));
        outcome.peak = run.reference.as_ref().map(|reference| reference.peak.clone());
        let state = if is_ready { "tuned and converged" } else { "not yet tuned and converged" };
        let route =
            format!("{n_chains} chains, {state} after {n_cycles} cycles, keeping one step in {thinning}.");
        outcome.details =
            Details { route, acceptance: acceptance.clone(), tuning: tuning.clone(), ..Details::default() };
        run.deliver(outcome).await;
    }
}

fn review(target: &mut Target, starts: &[Walker], cycles: &[Walked]) -> TuningCycle {
    let of_axis = |axis: usize| {
        let columns: Vec<Vec<f64>> =
            cycles.iter().map(|cycle| cycle.trace.0[0].column(axis).collect()).collect();
        let r_hat = r_hat(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>());
        if r_hat.is_nan() { f64::INFINITY } else { r_hat }
    };
    let r_hat = (0..target.dim()).map(of_axis).fold(0.0, f64::max);
    let path = |(start, cycle): (&Walker, &Walked)| {
        let visited = &cycle.trace.0[0];
        let later = (1..=PATH_LENGTH).map(|idx| &visited[idx * visited.len() / PATH_LENGTH - 1]);
        [&start.point[..]].into_iter().chain(later).map(|point| target.quantities(point)[0]).collect()
    };
    let paths = starts.iter().zip(cycles).map(path).collect();
    TuningCycle { acceptance: cycles.iter().map(|cycle| cycle.acceptance).collect(), r_hat, paths }
}

#[derive(Clone, Serialize, Deserialize)]
struct Walker {
    point: Vec<f64>,
    /// The estimate of the posterior's covariance. Its mean is not used.
    proposal: Gaussian,
    /// Multiplies the step that would be best for a Gaussian posterior.
    scale: f64,
    seams: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Walk {
    rng: Rng,
    walker: Walker,
    n_kept: usize,
    thinning: usize,
    is_tuning: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Walked {
    walker: Walker,
    /// While tuning, it holds coordinates in place of quantities.
    trace: Trace,
    acceptance: f64,
}

impl Task for Walk {
    type Output = Walked;

    async fn perform(self, site: &mut Site) -> Walked {
        let Self { mut rng, mut walker, n_kept, thinning, is_tuning } = self;
        let mut target = site.target.with_seams(&walker.seams);
        let mut trace =
            if is_tuning { Trace(vec![Points::new(target.dim())]) } else { Trace::new(&target, 1) };
        let (mut density, mut proposal, mut n_accepted) =
            (target.density(&walker.point), walker.point.clone(), 0);
        let (step_size, n_steps) = (walker.scale * 2.38 / (target.dim() as f64).sqrt(), n_kept * thinning);
        for step in 1..=n_steps {
            walker.proposal.draw_about(&walker.point, step_size, &mut rng, &mut proposal);
            let proposed = target.density(&proposal);
            if random::accept(&mut rng, proposed.log_ratio(density, 1.0)) {
                std::mem::swap(&mut walker.point, &mut proposal);
                (density, n_accepted) = (proposed, n_accepted + 1);
            }
            match (step % thinning, is_tuning) {
                (0, true) => trace.0[0].push(&walker.point),
                (0, false) => trace.record(&mut target, &walker.point),
                _ => {}
            }
            site.breathe(step as f64 / n_steps as f64).await;
        }
        Walked { walker, trace, acceptance: f64::from(n_accepted) / n_steps as f64 }
    }
}

impl Walked {
    /// Blends the cycle's covariance into the proposal, and rescales towards accepting three moves in ten.
    fn retuned(self) -> Walker {
        let Self { mut walker, trace, acceptance } = self;
        let visited = &trace.0[0];
        let later = Moments::of(visited.iter().skip(visited.len() / 4));
        let trust = (acceptance * visited.len() as f64 / 150.0).min(0.6);
        let old = walker.proposal.clone();
        walker.proposal =
            Gaussian::new(later.mean(), later.covariance() * trust + old.covariance() * (1.0 - trust));
        let growth = ((walker.proposal.log_volume - old.log_volume) / old.dim() as f64).exp();
        walker.scale = (walker.scale / growth * ((acceptance + 0.01) / 0.31).powf(0.8)).min(3.0);
        walker
    }
}
