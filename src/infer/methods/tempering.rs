//! Parallel tempering, with the evidence by thermodynamic integration and by stepping stones.
//!
//! Several independent ladders run. Each is filled by one pass of sequential Monte Carlo, and then
//! respaced until its swaps are refused equally often (Syed et al. 2022). The stepping stones meet
//! half-way between rungs (Xie et al. 2011, with the geometric bridge).

use super::Method;
use super::auto::Reference;
use crate::infer::film::State;
use crate::infer::parts::chains::{Chains, STEPS, Trace};
use crate::infer::parts::kernel::{Kernel, Move, Particles, Sweep, Terrain};
use crate::infer::parts::smc::Smc;
use crate::infer::parts::survey::{first_size, nowhere_possible};
use crate::infer::run::Endless;
use crate::infer::{Choices, Details, Estimate, Ladder, Run, Sample, Setting, Site, Skill, Task};
use crate::math::Points;
use crate::math::random::{self, Rng};
use crate::math::special::log_add;
use crate::math::stats::mean_and_sd;
use crate::model::Target;
use serde::{Deserialize, Serialize};

pub static METHOD: Method = Method {
    name: "tempering",
    title: "Parallel tempering",
    help: "Chains at many temperatures that swap places. Crosses between modes, and gives the evidence.",
    settings: &[TEMPERATURES, WALKERS, STEPS],
    is_sampler: true,
    tasks: &[Skill::of::<Temper>()],
    run: |run| Box::pin(tempering(run)),
};

const TEMPERATURES: Setting = Setting {
    name: "temperatures",
    help: "Rungs on each ladder, the prior included. By default, as many as the problem needs.",
    choices: Choices::Whole(3, 500),
};
const WALKERS: Setting = Setting {
    name: "walkers",
    help: "Walkers on each rung. The default is 8.",
    choices: Choices::Whole(1, 1000),
};

const N_LADDERS: usize = 4;
/// Each round's sums are kept in this many blocks, whose scatter gives the Monte Carlo error.
const N_BLOCKS: usize = 4;

async fn tempering(run: &mut Run) -> Endless {
    let (n_rungs, n_walkers) =
        (run.settings.number(&TEMPERATURES), run.settings.number(&WALKERS).unwrap_or(8));
    Sample::require_room(&run.model, N_LADDERS * n_walkers * n_rungs.unwrap_or(1), "walkers")?;
    let is_filmed = run.site.camera().is_some();
    if !is_filmed {
        Reference::find(run).await?;
    }
    run.stage("Building the ladders", 0.4);
    let begin = |_, rng| Temper { rng, begin: Some((n_rungs, n_walkers)), n_steps: 0 };
    let begun = run.round(if is_filmed { 1 } else { N_LADDERS }, begin).await;
    if let Some(u) = begun.into_iter().find_map(Result::err) {
        return Err(nowhere_possible(&mut run.target, &u));
    }
    let (mut chains, mut ledgers) = (Chains::new(run, 300, 1), Vec::new());
    loop {
        let advance = async |run: &mut Run, n_steps: usize| {
            let tempered = run.round(N_LADDERS, |_, rng| Temper { rng, begin: None, n_steps }).await;
            let traces;
            (traces, ledgers) = tempered.into_iter().flatten().unzip();
            traces
        };
        let mut outcome = chains.extend(run, N_LADDERS * n_walkers, advance).await;
        let ladder = report(&ledgers);
        if ladder.swap_rates.iter().any(|&rate| rate < 0.02)
            || !(..0.5).contains(&ladder.stepping_stones.error)
        {
            outcome.troubles.push("Neighbouring temperatures are too far apart for a reliable evidence. Use more temperatures, or run longer.".to_owned());
        }
        outcome.evidence = Some(ladder.stepping_stones);
        outcome.peak = run.reference.as_ref().map(|reference| reference.peak.clone());
        let route = format!(
            "{N_LADDERS} ladders of {} temperatures, with {n_walkers} walkers on each. The evidence is by stepping stones.",
            ladder.betas.len()
        );
        outcome.details = Details { route, ladder: Some(ladder), ..Details::default() };
        run.deliver(outcome).await;
    }
}

/// One rung's sums of the log likelihood l, less the rung's offset.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sums {
    n: f64,
    first: f64,
    second: f64,
    /// ln Σ exp(δ l), with δ the whole gap to the next colder rung, half of it, and minus half the gap to the next hotter.
    logs: [f64; 3],
    n_swaps: f64,
}

impl Sums {
    const ZERO: Self = Self { n: 0.0, first: 0.0, second: 0.0, logs: [f64::NEG_INFINITY; 3], n_swaps: 0.0 };

    fn plus(self, other: Self) -> Self {
        let logs = [0, 1, 2].map(|idx| log_add(self.logs[idx], other.logs[idx]));
        Self {
            n: self.n + other.n,
            first: self.first + other.first,
            second: self.second + other.second,
            logs,
            n_swaps: self.n_swaps + other.n_swaps,
        }
    }

    fn mean(self) -> f64 {
        self.first / self.n
    }

    fn variance(self) -> f64 {
        self.second / self.n - self.mean().powi(2)
    }
}

/// All that one ladder has measured.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ledger {
    betas: Vec<f64>,
    /// Taken from every log likelihood.
    offset: f64,
    /// ln of the share of the prior where the likelihood is not zero.
    possible: Estimate,
    blocks: Vec<Vec<Sums>>,
}

impl Ledger {
    fn totals(&self) -> Vec<Sums> {
        (0..self.betas.len())
            .map(|rung| self.blocks.iter().fold(Sums::ZERO, |sum, block| sum.plus(block[rung])))
            .collect()
    }

    fn state(&self) -> State {
        let totals = self.totals();
        let n_swaps: f64 = totals.iter().map(|sums| sums.n_swaps).sum();
        let swap_rate = n_swaps / (totals[0].n * (totals.len() - 1) as f64);
        State::Tempering { swap_rate, log_evidence: self.integral(&totals) }
    }

    /// The stepping-stone estimate that meets half-way, and the plain one that only looks ahead.
    fn stones(&self, sums: &[Sums]) -> [f64; 2] {
        let log_mean = |sums: Sums, idx: usize| sums.logs[idx] - sums.n.ln();
        let bridged: f64 = sums.windows(2).map(|pair| log_mean(pair[0], 1) - log_mean(pair[1], 2)).sum();
        let plain: f64 = sums.windows(2).map(|pair| log_mean(pair[0], 0)).sum();
        [bridged, plain].map(|sum| sum + self.offset + self.possible.value)
    }

    /// The integral of the mean log likelihood, which rises with β, and the error from using few rungs.
    /// The trapezium rule is corrected by the slopes, which are variances (Friel et al. 2014).
    fn integral(&self, sums: &[Sums]) -> Estimate {
        let (mut value, mut error) = (self.offset + self.possible.value, 0.0);
        for (betas, pair) in self.betas.windows(2).zip(sums.windows(2)) {
            let (gap, rise) = (betas[1] - betas[0], pair[1].mean() - pair[0].mean());
            let room = gap * rise.abs() / 2.0;
            let correction =
                (gap * gap * (pair[0].variance() - pair[1].variance()) / 12.0).max(-room).min(room);
            value += gap * (pair[0].mean() + rise / 2.0) + correction;
            error += correction.abs();
        }
        Estimate { value, error }
    }
}

fn report(ledgers: &[Ledger]) -> Ladder {
    let totals: Vec<Vec<Sums>> = ledgers.iter().map(Ledger::totals).collect();
    let over_ladders = |estimate: &dyn Fn(&Ledger, &[Sums]) -> f64| {
        let (mean, sd) = mean_and_sd(
            &ledgers.iter().zip(&totals).map(|(ledger, sums)| estimate(ledger, sums)).collect::<Vec<_>>(),
            None,
        );
        // Four ladders say little about their own scatter, so that of the blocks within them is a floor.
        let within = ledgers.iter().map(|ledger| {
            let n_total: f64 = ledger.blocks.iter().map(|block| block[0].n).sum();
            let whole = estimate(ledger, &ledger.totals());
            let spread: f64 = ledger
                .blocks
                .iter()
                .map(|block| block[0].n * (estimate(ledger, block) - whole).powi(2))
                .sum();
            spread / n_total / (ledger.blocks.len() - 1) as f64 + ledger.possible.error.powi(2)
        });
        let n = ledgers.len() as f64;
        Estimate { value: mean, error: (sd * sd / n).max(within.sum::<f64>() / (n * n)).sqrt() }
    };
    let (bridged, plain) = (
        over_ladders(&|ledger, sums| ledger.stones(sums)[0]),
        over_ladders(&|ledger, sums| ledger.stones(sums)[1]),
    );
    let (integral, discretisation) = (
        over_ladders(&|ledger, sums| ledger.integral(sums).value),
        over_ladders(&|ledger, sums| ledger.integral(sums).error),
    );
    Ladder {
        betas: ledgers[0].betas.clone(),
        mean_log_likelihoods: totals[0].iter().map(|sums| sums.mean() + ledgers[0].offset).collect(),
        swap_rates: totals[0][..totals[0].len() - 1].iter().map(|sums| sums.n_swaps / sums.n).collect(),
        thermodynamic_integration: Estimate {
            value: integral.value,
            error: integral.error.hypot(discretisation.value),
        },
        stepping_stones: Estimate {
            value: bridged.value,
            error: bridged.error.hypot(bridged.value - plain.value),
        },
    }
}

#[derive(Serialize, Deserialize)]
pub struct Temper {
    rng: Rng,
    /// The rungs and walkers of a new ladder.
    begin: Option<(Option<usize>, usize)>,
    n_steps: usize,
}

struct Rungs {
    target: Target,
    terrain: Terrain,
    walkers: Vec<Particles>,
    kernels: Vec<Kernel>,
    ledger: Ledger,
}

impl Task for Temper {
    type Output = Result<(Trace, Ledger), Vec<f64>>;

    async fn perform(mut self, site: &mut Site) -> Self::Output {
        let mut rungs = match self.begin {
            Some((n_rungs, n_walkers)) => {
                Box::new(Rungs::new(site, &mut self.rng, n_rungs, n_walkers).await?)
            }
            None => site.resume::<Rungs>(),
        };
        let mut trace = Trace::new(&rungs.target, rungs.walkers[0].len());
        let camera = site.camera().filter(|_| self.n_steps > 0);
        if let Some(camera) = &camera {
            camera.label_rungs(&rungs.ledger.betas);
            camera.shoot(&mut rungs.target, &rungs.walkers, State::Start).await;
        }
        for step in 0..self.n_steps {
            if step % self.n_steps.div_ceil(N_BLOCKS) == 0 {
                rungs.ledger.blocks.push(vec![Sums::ZERO; rungs.walkers.len()]);
            }
            rungs.step(site, &mut self.rng, step as f64 / self.n_steps as f64).await;
            trace.record_each(&mut rungs.target, &rungs.walkers[rungs.walkers.len() - 1].points);
            if let Some(camera) = &camera {
                camera.shoot(&mut rungs.target, &rungs.walkers, rungs.ledger.state()).await;
            }
        }
        if let Some(camera) = camera {
            camera.cut().await;
        }
        let ledger = rungs.ledger.clone();
        site.keep(rungs);
        Ok((trace, ledger))
    }
}

impl Rungs {
    async fn new(
        site: &mut Site,
        rng: &mut Rng,
        n_rungs: Option<usize>,
        n_walkers: usize,
    ) -> Result<Self, Vec<f64>> {
        const N_CYCLES: usize = 3;
        let target = site.target.clone();
        let size = first_size(target.dim());
        let mut smc = Smc::new(site, target, random::fork(rng), size).await?;
        let n_missed = (smc.n_tries - smc.particles.len()) as f64;
        let possible = Estimate {
            value: smc.log_evidence,
            error: (n_missed / (smc.n_tries * smc.particles.len()) as f64).sqrt(),
        };
        let mut stages = vec![(0.0, smc.particles.clone())];
        while !smc.is_finished() {
            smc.advance(site).await;
            stages.push((smc.beta, smc.particles.clone()));
        }
        let n_rungs = n_rungs.unwrap_or((3 * stages.len() / 2).clamp(8, 100));
        let stage_betas: Vec<f64> = stages.iter().map(|(beta, _)| *beta).collect();
        let betas = respaced(&stage_betas, &vec![1.0; stages.len() - 1], n_rungs);
        let nearest =
            |beta: &f64| &stages[stage_betas.partition_point(|found| found < beta).min(stages.len() - 1)].1;
        let mut pick = |pool: &Particles| {
            pool.select(&(0..n_walkers).map(|_| random::index(rng, pool.len())).collect::<Vec<_>>())
        };
        let mut rungs = Self {
            walkers: betas.iter().map(|beta| pick(nearest(beta))).collect(),
            kernels: betas.iter().map(|beta| Kernel::new(&smc.target, &nearest(beta).points)).collect(),
            ledger: Ledger {
                betas,
                offset: smc.particles.densities[0].log_likelihood,
                possible,
                blocks: Vec::new(),
            },
            target: smc.target,
            terrain: smc.terrain,
        };
        for cycle in 1..=N_CYCLES {
            let mut visited = vec![Points::new(rungs.target.dim()); n_rungs];
            rungs.ledger.blocks = vec![vec![Sums::ZERO; n_rungs]];
            for _ in 0..(2 * size).div_ceil(n_walkers).max(30) {
                rungs.step(site, rng, cycle as f64 / N_CYCLES as f64).await;
                visited
                    .iter_mut()
                    .zip(&rungs.walkers)
                    .for_each(|(visited, walkers)| visited.append(&walkers.points));
            }
            if cycle > 1 {
                rungs.kernels = visited
                    .iter()
                    .map(|visited| Kernel::new(&rungs.target, &visited.thinned(size)))
                    .collect();
            }
            if cycle < N_CYCLES {
                let refusals: Vec<f64> = rungs.ledger.blocks[0][..n_rungs - 1]
                    .iter()
                    .map(|sums| 1.02 - sums.n_swaps / sums.n)
                    .collect();
                rungs.ledger.betas = respaced(&rungs.ledger.betas, &refusals, n_rungs);
            }
        }
        rungs.ledger.blocks.clear();
        Ok(rungs)
    }

    /// Moves every walker, offers swaps between even and then odd pairs of rungs, and adds to the sums.
    async fn step(&mut self, site: &mut Site, rng: &mut Rng, share_done: f64) {
        let Self { target, terrain, walkers, kernels, ledger } = self;
        let (betas, n_walkers) = (&ledger.betas, walkers[0].len());
        for ((walkers, kernel), &beta) in walkers.iter_mut().zip(kernels.iter()).zip(betas) {
            let mut sweep = Sweep { site, target, rng, terrain, beta, share_done };
            for kind in [Move::Leap, Move::Step, Move::Jump] {
                sweep.run(kind, &[(kernel, 0..n_walkers)], walkers).await;
            }
        }
        let Some(block) = ledger.blocks.last_mut() else { return };
        for rung in (0..betas.len() - 1).step_by(2).chain((1..betas.len() - 1).step_by(2)) {
            let (hotter, colder) = walkers.split_at_mut(rung + 1);
            let (hot, cold, shift) = (&mut hotter[rung], &mut colder[0], random::index(rng, n_walkers));
            for (a, b) in (0..n_walkers).map(|idx| (idx, (idx + shift) % n_walkers)) {
                if random::accept(
                    rng,
                    (betas[rung + 1] - betas[rung])
                        * (hot.densities[a].log_likelihood - cold.densities[b].log_likelihood),
                ) {
                    hot.points[a].swap_with_slice(&mut cold.points[b]);
                    std::mem::swap(&mut hot.densities[a], &mut cold.densities[b]);
                    block[rung].n_swaps += 1.0;
                }
            }
        }
        for (rung, (sums, walkers)) in block.iter_mut().zip(walkers.iter()).enumerate() {
            let (ahead, behind) = (
                betas.get(rung + 1).unwrap_or(&1.0) - betas[rung],
                betas[rung] - betas[rung.saturating_sub(1)],
            );
            for l in walkers.densities.iter().map(|density| density.log_likelihood - ledger.offset) {
                *sums = sums.plus(Sums {
                    n: 1.0,
                    first: l,
                    second: l * l,
                    logs: [ahead * l, ahead * l / 2.0, -behind * l / 2.0],
                    n_swaps: 0.0,
                });
            }
        }
    }
}

/// `n` values of β that cut the path into equal lengths, given the length of each old gap.
fn respaced(betas: &[f64], lengths: &[f64], n: usize) -> Vec<f64> {
    let total: f64 = lengths.iter().sum();
    let at = |idx: usize| {
        let (mut left, mut gap) = (total * idx as f64 / (n - 1) as f64, 0);
        while gap + 1 < lengths.len() && left > lengths[gap] {
            (left, gap) = (left - lengths[gap], gap + 1);
        }
        let (low, high, share) = (betas[gap], betas[gap + 1], left / lengths[gap]);
        if low == 0.0 { high * share * share } else { low * (high / low).powf(share) }
    };
    (0..n - 1).map(at).chain([1.0]).collect()
}
