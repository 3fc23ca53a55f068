//! The affine-invariant ensemble sampler of Goodman and Weare (2010), with the differential-evolution
//! move of ter Braak (2006) mixed in. Several separate ensembles run, since the walkers of one are
//! not independent and can all agree on a wrong answer.
//!
//! After the burn-in, walkers also leap afresh from a mixture fitted to where they have been. It stays fixed from
//! then on, so the chain is exact.

use super::Method;
use super::auto::Reference;
use crate::infer::film::State;
use crate::infer::parts::chains::{self, BURN_IN, Chains, START, STEPS, Starts, THIN, Trace};
use crate::infer::parts::cluster::{Detail, cluster};
use crate::infer::parts::kernel::{Particles, Proposals, Trial};
use crate::infer::parts::mixture::Mixture;
use crate::infer::run::Endless;
use crate::infer::{Choices, Details, Run, Sample, Setting, Site, Skill, Task};
use crate::math::Points;
use crate::math::random::{self, Rng};
use crate::model::Target;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::slice::from_ref;

pub static METHOD: Method = Method {
    name: "ensemble",
    title: "Ensemble (as emcee)",
    help: "Walkers that step by each other's positions. Good for one mode in a few dimensions. No evidence.",
    settings: &[WALKERS, ENSEMBLES, STEPS, BURN_IN, THIN, MOVES, START],
    is_sampler: true,
    tasks: &[Skill::of::<MoveWalkers>()],
    run: |run| Box::pin(ensemble(run)),
};

const WALKERS: Setting = Setting {
    name: "walkers",
    help: "Walkers in each ensemble. The default is 32, or four for each parameter if that is more.",
    choices: Choices::Whole(4, 10_000),
};
const ENSEMBLES: Setting = Setting {
    name: "ensembles",
    help: "Separate ensembles to compare. The default is 4.",
    choices: Choices::Whole(2, 16),
};
const MOVES: Setting = Setting {
    name: "moves",
    help: "mixed: differential evolution and stretches, with leaps where those work. Or one of the first two alone.",
    choices: Choices::OneOf(&["mixed", "stretch", "evolution"]),
};

/// The stretch move's scale, a.
const STRETCH: f64 = 2.0;
const MIXED_STRETCH_SHARE: f64 = 0.2;
/// Of every so many steps, at least one is a local move, which reaches where the mixture does not.
const CYCLE: usize = 5;
/// The most points that a mixture is fitted to.
const MAX_HISTORY: usize = 2000;

async fn ensemble(run: &mut Run) -> Endless {
    let (dim, settings) = (run.target.dim(), run.settings.clone());
    let n_walkers = settings.number(&WALKERS).unwrap_or((4 * dim).max(32));
    if n_walkers < 2 * dim {
        return Err(
            format!("An ensemble needs at least two walkers for each parameter: {} here.", 2 * dim).into()
        );
    }
    let (n_ensembles, thinning) =
        (settings.number(&ENSEMBLES).unwrap_or(4), settings.number(&THIN).unwrap_or(1));
    Sample::require_room(&run.model, n_walkers * n_ensembles, "walkers")?;
    let stretch_share = match settings.word(&MOVES) {
        "stretch" => 1.0,
        "evolution" => 0.0,
        _ => MIXED_STRETCH_SHARE,
    };
    // A film needs no check, so it needs a reference only to start from.
    if run.site.camera().is_none() || settings.word(&START) != "prior" {
        Reference::find(run).await?;
    }
    let starts = Starts::new(run, n_walkers * n_ensembles)?;
    let is_settled =
        settings.word(&START) == "posterior" && settings.start.is_empty() && run.reference.is_some();
    let burn_in = settings.number(&BURN_IN).unwrap_or(if is_settled { 15 * dim } else { 100 * dim + 200 });
    run.stage("Burning in", 0.2);
    let begin = |unit: usize, rng| {
        let points = starts.points.select(unit * n_walkers..(unit + 1) * n_walkers);
        MoveWalkers {
            rng,
            begin: Some((points, starts.seams.clone(), stretch_share)),
            n_steps: burn_in,
            thinning: 0,
        }
    };
    run.round(n_ensembles, begin).await;

    let (mut chains, mut records) =
        (Chains::new(run, (100 * dim).div_ceil(thinning).max(20), thinning), Vec::new());
    loop {
        let advance = async |run: &mut Run, n_kept: usize| {
            let task = |_, rng| MoveWalkers { rng, begin: None, n_steps: n_kept * thinning, thinning };
            let (traces, latest): (Vec<Trace>, Vec<Vec<Record>>) =
                run.round(n_ensembles, task).await.into_iter().unzip();
            records = latest.concat();
            traces
        };
        let mut outcome = chains.extend(run, n_walkers * n_ensembles, advance).await;
        let acceptance: Vec<f64> = records.iter().map(|record| record.n_accepted / record.n_steps).collect();
        outcome
            .troubles
            .splice(..0, chains::stuck("walkers", &acceptance).into_iter().chain(stranded(&records, dim)));
        outcome.peak = run.reference.as_ref().map(|reference| reference.peak.clone());
        let route =
            format!("{n_ensembles} ensembles of {n_walkers} walkers, after a burn-in of {burn_in} steps.");
        outcome.details = Details { route, acceptance, ..Details::default() };
        run.deliver(outcome).await;
    }
}

/// Walkers that move freely, but in a place far less probable than where the best ones are.
fn stranded(records: &[Record], dim: usize) -> Option<String> {
    let heights: Vec<f64> = records.iter().map(|record| record.total_height / record.n_steps).collect();
    let floor = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max) - 8.0 - dim as f64;
    let n_stranded = heights.iter().filter(|&&height| height < floor).count();
    (n_stranded > 0).then(|| {
        format!(
            "{n_stranded} of the {} walkers are stuck far from the rest, where the posterior is negligible. Lengthen the \
             burn-in, start nearer the best fit, or use `auto`.",
            heights.len()
        )
    })
}

/// One walker's totals since the burn-in.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Record {
    n_steps: f64,
    n_accepted: f64,
    total_height: f64,
}

#[derive(Serialize, Deserialize)]
pub struct MoveWalkers {
    rng: Rng,
    /// The starts, the seams and the share of stretch moves of a new ensemble.
    begin: Option<(Points, Vec<f64>, f64)>,
    n_steps: usize,
    /// Zero during the burn-in, when nothing is kept.
    thinning: usize,
}

struct Ensemble {
    target: Target,
    walkers: Particles,
    records: Vec<Record>,
    stretch_share: f64,
    /// What leaps are drawn from, and how many steps of each cycle are leaps.
    leaps: Option<(Mixture, usize)>,
}

impl Task for MoveWalkers {
    type Output = (Trace, Vec<Record>);

    async fn perform(mut self, site: &mut Site) -> Self::Output {
        let mut ensemble = match self.begin {
            None => site.resume::<Ensemble>(),
            Some((points, seams, stretch_share)) => {
                let mut target = site.target.with_seams(&seams);
                let densities = site.densities(&mut target, &points, 0.0).await;
                let records = vec![Record::default(); points.len()];
                let walkers = Particles { points, densities };
                Box::new(Ensemble { target, walkers, records, stretch_share, leaps: None })
            }
        };
        let mut trace = Trace::new(&ensemble.target, ensemble.walkers.len());
        let camera = site.camera();
        if let Some(camera) = &camera {
            camera.shoot(&mut ensemble.target, from_ref(&ensemble.walkers), State::Start).await;
        }
        let mut history = Points::new(ensemble.target.dim());
        for step in 1..=self.n_steps {
            let moved = ensemble.advance(site, &mut self.rng, step, step as f64 / self.n_steps as f64).await;
            if self.thinning > 0 {
                ensemble.note(&moved);
                if step % self.thinning == 0 {
                    trace.record_each(&mut ensemble.target, &ensemble.walkers.points);
                }
            }
            if let Some(camera) = &camera {
                camera.shoot(&mut ensemble.target, from_ref(&ensemble.walkers), State::Ensemble).await;
            }
            let is_late = 3 * step > self.n_steps && self.thinning == 0;
            if is_late && step % (self.n_steps * ensemble.walkers.len()).div_ceil(MAX_HISTORY) == 0 {
                history.append(&ensemble.walkers.points);
            }
        }
        if let Some(camera) = camera {
            camera.cut().await;
        }
        if ensemble.stretch_share == MIXED_STRETCH_SHARE && history.len() >= 20 * history.dim() {
            ensemble.learn_to_leap(site, &history, &mut self.rng).await;
        }
        let records = ensemble.records.clone();
        site.keep(ensemble);
        (trace, records)
    }
}

impl Ensemble {
    /// A rough mixture from the burn-in stirs the walkers, and a finer one is fitted to where they then go.
    async fn learn_to_leap(&mut self, site: &mut Site, history: &Points, rng: &mut Rng) {
        if self.adopt(site, Mixture::of_clusters(&cluster(history, Detail::Coarse)), rng).await == 0 {
            return;
        }
        let mut history = Points::new(history.dim());
        for step in 0..2 * MAX_HISTORY.div_ceil(self.walkers.len()) {
            self.advance(site, rng, step, 1.0).await;
            if step % 2 == 1 {
                history.append(&self.walkers.points);
            }
        }
        self.adopt(site, Mixture::fitted_to(&history), rng).await;
    }

    /// Leaps from this mixture get as many steps of each cycle as a trial shows them to deserve.
    async fn adopt(&mut self, site: &mut Site, mixture: Mixture, rng: &mut Rng) -> usize {
        const N_TRIALS: usize = 4;
        let mut n_moved = 0;
        for _ in 0..N_TRIALS {
            n_moved += self.try_out(site, self.leap(&mixture, rng), rng, 1.0).await.len();
        }
        let acceptance = n_moved as f64 / (N_TRIALS * self.walkers.len()) as f64;
        self.leaps.insert((mixture, ((12.0 * acceptance).round() as usize).min(CYCLE - 1))).1
    }

    /// Tries a move for every walker, and gives those that were accepted.
    async fn advance(&mut self, site: &mut Site, rng: &mut Rng, step: usize, share: f64) -> Vec<Trial> {
        if let Some((mixture, _)) = self.leaps.as_ref().filter(|(_, n_leaps)| step % CYCLE < *n_leaps) {
            return self.try_out(site, self.leap(mixture, rng), rng, share).await;
        }
        // Each half moves by the other, which stays where it is (Foreman-Mackey et al. 2013).
        let mut order: Vec<usize> = (0..self.walkers.len()).collect();
        order.shuffle(rng);
        let (first, second) = order.split_at(order.len() / 2);
        let mut moved = self.try_out(site, self.step(first, second, rng), rng, share).await;
        moved.extend(self.try_out(site, self.step(second, first, rng), rng, share).await);
        moved
    }

    async fn try_out(
        &mut self,
        site: &mut Site,
        proposals: Proposals,
        rng: &mut Rng,
        share: f64,
    ) -> Vec<Trial> {
        let densities = site.densities(&mut self.target, &proposals.points, share).await;
        proposals.decide(&densities, &mut self.walkers, 1.0, rng)
    }

    fn leap(&self, mixture: &Mixture, rng: &mut Rng) -> Proposals {
        let mut points = self.walkers.points.clone();
        let corrections = mixture.leap(&mut points, rng).into_iter().enumerate();
        let trials =
            corrections.map(|(particle, correction)| Trial { particle, correction, reach: 1.0 }).collect();
        Proposals { points, trials }
    }

    #[inline(never)]
    fn step(&self, movers: &[usize], others: &[usize], rng: &mut Rng) -> Proposals {
        let (walkers, n, dim) = (&self.walkers.points, others.len(), self.target.dim() as f64);
        let (mut points, mut trials) =
            (walkers.select(movers.iter().copied()), Vec::with_capacity(movers.len()));
        for (idx, &particle) in movers.iter().enumerate() {
            let (first, mut correction) = (random::index(rng, n), 0.0);
            let pairs = points[idx].iter_mut().zip(&walkers[others[first]]);
            if random::uniform(rng) <= self.stretch_share {
                let z = ((STRETCH - 1.0) * random::uniform(rng) + 1.0).powi(2) / STRETCH;
                pairs.for_each(|(x, a)| *x = a + z * (*x - a));
                correction = (dim - 1.0) * z.ln();
            } else {
                let second = &walkers[others[(first + 1 + random::index(rng, n - 1)) % n]];
                // One move in twenty takes the whole difference, which can carry a walker between modes.
                let choice = random::uniform(rng);
                let gamma =
                    if choice < 0.05 { 1.0 } else { (0.7 + 0.6 * choice) * 2.38 / (2.0 * dim).sqrt() };
                pairs.zip(second).for_each(|((x, a), b)| *x += gamma * (a - b));
            }
            trials.push(Trial { particle, correction, reach: 1.0 });
        }
        Proposals { points, trials }
    }

    fn note(&mut self, moved: &[Trial]) {
        moved.iter().for_each(|trial| self.records[trial.particle].n_accepted += 1.0);
        for (record, density) in self.records.iter_mut().zip(&self.walkers.densities) {
            record.n_steps += 1.0;
            record.total_height += density.log_posterior();
        }
    }
}
