//! The No-U-Turn sampler of Hoffman and Gelman (2014), through `nuts-rs`. That crate adapts a diagonal
//! metric. For a dense one, the target is whitened by a covariance from the reference or from a first warm-up.

use super::Method;
use super::auto::Reference;
use crate::infer::parts::bridge;
use crate::infer::parts::chains::{self, CHAINS, Chains, START, STEPS, Starts, Trace};
use crate::infer::parts::climb::{self, Climb};
use crate::infer::parts::cluster::{Detail, cluster};
use crate::infer::parts::fold::Fold;
use crate::infer::run::Endless;
use crate::infer::{Choices, Details, Failure, Outcome, Peak, Run, Setting, Site, Skill, Task};
use crate::math::random::Rng;
use crate::math::{Gaussian, Moments, Points};
use crate::model::Target;
use nuts_rs::{Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError, Settings};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

pub static METHOD: Method = Method {
    name: "nuts",
    title: "NUTS (as Stan)",
    help: "Follows the gradient. Best for one smooth mode in many dimensions. No evidence.",
    settings: &[CHAINS, STEPS, WARM_UP, METRIC, TARGET_ACCEPT, MAX_DEPTH, START],
    is_sampler: true,
    tasks: &[Skill::of::<Glide>()],
    run: |run| Box::pin(nuts(run)),
};

const WARM_UP: Setting = Setting {
    name: "warm-up",
    help: "Draws for tuning each chain. The default is 400.",
    choices: Choices::Whole(50, 100_000),
};
const METRIC: Setting = Setting {
    name: "metric",
    help: "dense: allow for correlations between parameters. diagonal: allow for their scales alone.",
    choices: Choices::OneOf(&["dense", "diagonal"]),
};
const TARGET_ACCEPT: Setting = Setting {
    name: "target-accept",
    help: "Higher means shorter steps and fewer divergences. By default it starts at 0.8 and rises if there are any.",
    choices: Choices::Real(0.5, 0.999),
};
const MAX_DEPTH: Setting = Setting {
    name: "max-depth",
    help: "The most doublings of one trajectory. The default is 10, or 6 if the likelihood has steps.",
    choices: Choices::Whole(1, 14),
};

/// Above this many dimensions, whitening costs more than it saves.
const MAX_DENSE_DIM: usize = 400;
/// A smaller share of divergences is reported, but cannot move a summary by much.
const DIVERGENCE_LIMIT: f64 = 0.005;

async fn nuts(run: &mut Run) -> Endless {
    Reference::find(run).await?;
    let mut sampler = Sampler::start(run, None).await?;
    loop {
        let mut outcome = sampler.extend(run).await;
        if run.model.has_steps() {
            let message = "This likelihood has steps, which its gradient cannot see, so NUTS has little to go on. Use `auto` or `ensemble`.";
            if outcome.troubles.is_empty() { &mut outcome.notes } else { &mut outcome.troubles }
                .insert(0, message.to_owned());
        }
        run.deliver(outcome).await;
    }
}

pub struct Sampler {
    chains: Chains,
    /// Each chain's coordinates at every draw.
    positions: Vec<Points>,
    n_divergent: usize,
    route: String,
    peak: Result<Peak, String>,
}

impl Sampler {
    /// Warms up chains that start where the settings say, or else at some of `points`.
    pub async fn start(run: &mut Run, points: Option<&Points>) -> Result<Self, Failure> {
        let (settings, dim) = (run.settings.clone(), run.target.dim());
        let (n_chains, has_steps) = (settings.number(&CHAINS).unwrap_or(4), run.model.has_steps());
        let Starts { mut points, seams } = match points {
            Some(points) => Starts { points: points.thinned(n_chains), seams: Vec::new() },
            None => Starts::new(run, n_chains)?,
        };
        let n_warm_up: usize = settings.number(&WARM_UP).unwrap_or(400);
        let mut tuning = Tuning {
            point: Vec::new(),
            seams,
            frame: None,
            n_warm_up: n_warm_up as u64,
            target_accept: settings.number(&TARGET_ACCEPT).unwrap_or(0.8),
            max_depth: settings.number(&MAX_DEPTH).unwrap_or(if has_steps { 6 } else { 10 }),
        };
        let mut needs_frame = settings.word(&METRIC) == "dense" && (2..=MAX_DENSE_DIM).contains(&dim);
        if let Some(reference) =
            run.reference.as_ref().filter(|_| needs_frame && tuning.seams.iter().all(|&seam| seam == 0.0))
        {
            tuning.frame = main_shape(&reference.typical, &points);
            needs_frame = tuning.frame.is_none();
        }
        loop {
            run.stage("Warming up", 0.15);
            // A whitened target leaves only its scales and the step to tune.
            tuning.n_warm_up =
                if tuning.frame.is_some() { (n_warm_up / 2).max(50) } else { n_warm_up } as u64;
            let n_draws = if needs_frame { 100 + dim } else { 150 };
            let begin = |unit: usize, rng| Glide {
                rng,
                begin: Some(Tuning { point: points[unit].to_vec(), ..tuning.clone() }),
                n_draws,
            };
            let mut trials =
                run.round(points.len(), begin).await.into_iter().collect::<Result<Vec<_>, _>>()?;
            if needs_frame && run.reference.is_none() {
                // One metric can suit every chain only if they label identical components alike.
                let fold = Fold::of_coordinates(&run.model, &trials[0].positions);
                trials.iter_mut().for_each(|trial| trial.positions = fold.folded(&trial.positions));
            }
            trials
                .iter()
                .enumerate()
                .for_each(|(unit, trial)| points[unit].copy_from_slice(&trial.positions[n_draws - 1]));
            let n_divergent: usize = trials.iter().map(|trial| trial.n_divergent).sum();
            if std::mem::take(&mut needs_frame) {
                tuning.frame = whitening(trials.into_iter().map(|trial| trial.positions).collect());
                if tuning.frame.is_some() {
                    continue;
                }
            }
            if n_divergent < 2
                || tuning.target_accept > 0.98
                || settings.number::<f64>(&TARGET_ACCEPT).is_some()
            {
                break;
            }
            tuning.target_accept = 1.0 - (1.0 - tuning.target_accept) / 4.0;
        }
        let peak = match run.reference.clone() {
            Some(reference) => reference.peak.clone(),
            None => {
                let climb =
                    |unit: usize, rng| Climb { rng, start: points[unit].to_vec(), company: Points::new(dim) };
                let summits = run.round(points.len(), climb).await;
                let best = summits.iter().max_by(|a, b| a.height.total_cmp(&b.height)).unwrap_or(&summits[0]);
                climb::peak(&mut run.target, best, &points[0])
            }
        };
        let metric = if tuning.frame.is_some() { "dense" } else { "diagonal" };
        let route = format!(
            "{} chains of NUTS with a {metric} metric and a target acceptance of {:.2}.",
            points.len(),
            tuning.target_accept
        );
        let positions = vec![Points::new(dim); points.len()];
        Ok(Self { chains: Chains::new(run, 500, 1), positions, n_divergent: 0, route, peak })
    }

    async fn extend(&mut self, run: &mut Run) -> Outcome {
        let Self { chains, positions, n_divergent, .. } = self;
        let n_chains = positions.len();
        let advance = async |run: &mut Run, n_draws: usize| {
            let glided = run.round(n_chains, |_, rng| Glide { rng, begin: None, n_draws }).await;
            let keep = |(glided, positions): (Glided, &mut Points)| {
                positions.append(&glided.positions);
                *n_divergent += glided.n_divergent;
                glided.trace
            };
            glided.into_iter().flatten().zip(positions.iter_mut()).map(keep).collect()
        };
        let mut outcome = chains.extend(run, n_chains, advance).await;
        let n_draws = self.positions[0].len();
        if self.n_divergent > 0 {
            let message = format!(
                "{} of {} trajectories diverged, so a narrow or sharply curved part of the posterior may be missing. \
                 Raise `target-accept`, or tighten the priors on scales.",
                self.n_divergent,
                n_draws * n_chains
            );
            let is_serious = self.n_divergent as f64 > DIVERGENCE_LIMIT * (n_draws * n_chains) as f64;
            if is_serious { &mut outcome.troubles } else { &mut outcome.notes }.push(message);
        }
        let moved = |chain: &Points| {
            (1..n_draws).filter(|&idx| chain[idx] != chain[idx - 1]).count() as f64 / (n_draws - 1) as f64
        };
        let acceptance: Vec<f64> = self.positions.iter().map(moved).collect();
        outcome.troubles.splice(..0, chains::stuck("chains", &acceptance));
        outcome.peak = Some(self.peak.clone());
        outcome.details = Details {
            route: self.route.clone(),
            acceptance,
            divergences: Some(self.n_divergent),
            ..Details::default()
        };
        outcome
    }

    /// For the default method, which starts these chains with no seam turned.
    pub async fn extend_with_evidence(&mut self, run: &mut Run) -> Outcome {
        let mut outcome = self.extend(run).await;
        let fold = Fold::of_coordinates(&run.model, &self.positions[0]);
        let folded: Vec<Points> = self.positions.iter().map(|chain| fold.folded(chain)).collect();
        let evidence = bridge::evidence(run, &folded, &fold).await;
        if !(..0.5).contains(&evidence.error) {
            outcome.troubles.push(
                "The evidence is too uncertain to use: the posterior is far from Gaussian. Run longer."
                    .to_owned(),
            );
        }
        outcome.evidence = Some(evidence).filter(|evidence| evidence.value.is_finite());
        outcome.details.route += " The evidence is from bridge sampling.";
        outcome
    }
}

/// The shape of these posterior draws, if nearly all lie in one cluster that every chain starts in.
fn main_shape(typical: &Points, starts: &Points) -> Option<Gaussian> {
    let main = cluster(typical, Detail::Coarse)
        .into_iter()
        .find(|found| 10 * found.members.len() > 9 * typical.len())?;
    starts
        .iter()
        .all(|start| main.shape.distance(start) < 30.0 + 6.0 * start.len() as f64)
        .then_some(main.shape)
}

/// The covariance within chains, or None if its correlations are too weak or too noisy to be of use.
fn whitening(mut chains: Vec<Points>) -> Option<Gaussian> {
    let centre = Moments::of(chains[0].iter()).mean();
    for chain in &mut chains[1..] {
        let mean = Moments::of(chain.iter()).mean();
        (0..chain.len()).for_each(|idx| {
            chain[idx]
                .iter_mut()
                .zip(mean.iter().zip(&centre))
                .for_each(|(x, (mean, centre))| *x += centre - mean)
        });
    }
    let frame = bridge::shrunk_gaussian(&chains);
    let uncorrelated: f64 = (0..frame.dim()).map(|axis| frame.sd(axis).ln()).sum();
    (frame.dim() <= 40 || uncorrelated - frame.log_volume > 0.05 * frame.dim() as f64).then_some(frame)
}

#[derive(Clone, Serialize, Deserialize)]
struct Tuning {
    point: Vec<f64>,
    seams: Vec<f64>,
    frame: Option<Gaussian>,
    n_warm_up: u64,
    target_accept: f64,
    max_depth: u64,
}

/// Draws from one chain, after warming up a new one if `begin` is given.
#[derive(Serialize, Deserialize)]
pub struct Glide {
    rng: Rng,
    begin: Option<Tuning>,
    n_draws: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Glided {
    trace: Trace,
    positions: Points,
    n_divergent: usize,
}

struct Resident {
    chain: <DiagNutsSettings as Settings>::Chain<CpuMath<Whitened>>,
    density: Whitened,
}

impl Task for Glide {
    /// Only a start can fail.
    type Output = Result<Glided, String>;

    async fn perform(mut self, site: &mut Site) -> Self::Output {
        let n_warm_up = self.begin.as_ref().map_or(0, |tuning| tuning.n_warm_up as usize);
        let mut resident = match self.begin {
            Some(tuning) => Box::new(Resident::new(&site.target, tuning, &mut self.rng)?),
            None => site.resume::<Resident>(),
        };
        let Resident { chain, density } = &mut *resident;
        let mut glided = Glided {
            trace: Trace::new(&density.target, 1),
            positions: Points::new(density.u.len()),
            n_divergent: 0,
        };
        for idx in 0..n_warm_up + self.n_draws {
            // A draw that fails leaves the chain where it was, which is what a divergence does.
            let is_divergent = chain.draw().map_or(true, |(position, progress)| {
                density.locate(&position);
                progress.diverging
            });
            if idx >= n_warm_up {
                glided.n_divergent += usize::from(is_divergent);
                glided.positions.push(&density.u);
                glided.trace.record(&mut density.target, &density.u);
            }
            site.breathe(idx as f64 / (n_warm_up + self.n_draws) as f64).await;
        }
        site.keep(resident);
        Ok(glided)
    }
}

impl Resident {
    fn new(target: &Target, tuning: Tuning, rng: &mut Rng) -> Result<Self, String> {
        let mut settings =
            DiagNutsSettings { num_tune: tuning.n_warm_up, maxdepth: tuning.max_depth, ..Default::default() };
        settings.adapt_options.step_size_settings.target_accept = tuning.target_accept;
        let position =
            tuning.frame.as_ref().map_or(tuning.point.clone(), |frame| frame.whiten(&tuning.point));
        let density =
            Whitened { target: target.with_seams(&tuning.seams), frame: tuning.frame, u: tuning.point };
        let refusal = |error| {
            format!(
                "NUTS could not start ({error}). The gradient may be zero or undefined: use `auto` or `ensemble`."
            )
        };
        let mut chain = settings.new_chain(0, CpuMath::new(density.clone()), rng).map_err(refusal)?;
        chain.set_position(&position).map_err(refusal)?;
        Ok(Self { chain, density })
    }
}

#[derive(Clone)]
struct Whitened {
    target: Target,
    frame: Option<Gaussian>,
    /// The coordinates of the latest position.
    u: Vec<f64>,
}

impl Whitened {
    fn locate(&mut self, position: &[f64]) {
        self.u.copy_from_slice(position);
        self.frame.iter().for_each(|frame| frame.colour(&mut self.u, &frame.mean));
    }
}

#[derive(Debug)]
struct Impossible;

impl std::fmt::Display for Impossible {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("the posterior is zero here")
    }
}

impl std::error::Error for Impossible {}

impl LogpError for Impossible {
    fn is_recoverable(&self) -> bool {
        true
    }
}

impl HasDims for Whitened {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".to_owned(), self.u.len() as u64)])
    }
}

impl CpuLogpFunc for Whitened {
    type LogpError = Impossible;
    type FlowParameters = ();
    type ExpandedVector = Vec<f64>;

    fn dim(&self) -> usize {
        self.u.len()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, Impossible> {
        self.locate(position);
        let density = self.target.gradient(&self.u, gradient);
        self.frame.iter().for_each(|frame| frame.whiten_gradient(gradient));
        if density.is_possible() { Ok(density.log_posterior()) } else { Err(Impossible) }
    }

    fn expand_vector<R: rand::Rng + ?Sized>(
        &mut self,
        _: &mut R,
        position: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.to_vec())
    }
}
