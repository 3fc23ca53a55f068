//! Nested sampling (Skilling 2006), as independent runs that are merged into one.
//!
//! Points of equal likelihood all die before any is replaced, which counts the volume of a plateau
//! correctly (Fowlie, Handley and Su 2021). New points come from a union of ellipsoids (Feroz et al.
//! 2009), or by slice sampling along differences between live points (Buchner 2023).

use super::Method;
use super::auto::Reference;
use crate::infer::film::State;
use crate::infer::parts::chains::too_few_draws;
use crate::infer::parts::cluster::{Detail, cluster};
use crate::infer::parts::fold::Fold;
use crate::infer::parts::kernel::Particles;
use crate::infer::parts::smc::possible_draws;
use crate::infer::parts::survey::nowhere_possible;
use crate::infer::run::Endless;
use crate::infer::{Choices, Details, Estimate, Outcome, Run, Sample, Setting, Site, Skill, Task};
use crate::math::random::{self, Rng};
use crate::math::special::{log_add, phi, phi_inverse};
use crate::math::stats::log_sum_exp;
use crate::math::{Gaussian, Points, dot};
use crate::model::{Density, Target};
use serde::{Deserialize, Serialize};
use std::slice::from_ref;

pub static METHOD: Method = Method {
    name: "nested",
    title: "Nested sampling",
    help: "Shrinks a cloud of live points from the prior to the peak. Handles modes and plateaus, and gives the evidence.",
    settings: &[LIVE_POINTS, TOLERANCE, PROPOSAL, SLICES],
    is_sampler: true,
    tasks: &[Skill::of::<Nest>()],
    run: |run| Box::pin(nested(run)),
};

const LIVE_POINTS: Setting = Setting {
    name: "live-points",
    help: "Live points, shared among four runs. The default is 1200.",
    choices: Choices::Whole(40, 100_000),
};
const TOLERANCE: Setting = Setting {
    name: "tolerance",
    help: "Stop when the live points could raise the log evidence by no more than this. The default is 0.05.",
    choices: Choices::Real(1e-6, 10.0),
};
const PROPOSAL: Setting = Setting {
    name: "proposal",
    help: "mixed: ellipsoids while they are efficient, and slices otherwise. Or either alone.",
    choices: Choices::OneOf(&["mixed", "ellipsoids", "slice"]),
};
const SLICES: Setting = Setting {
    name: "slices",
    help: "Slice steps for each new point. The default is three for each parameter.",
    choices: Choices::Whole(1, 10_000),
};

const N_RUNS: usize = 4;
/// A run stops once it has shrunk the prior by this many nats for each dimension, the range of a float.
const MAX_DEPTH: usize = 80;

async fn nested(run: &mut Run) -> Endless {
    let (settings, dim) = (run.settings.clone(), run.target.dim());
    let n_live = settings.number::<usize>(&LIVE_POINTS).unwrap_or(1200) / N_RUNS;
    if n_live < dim + 2 {
        return Err(format!(
            "Nested sampling needs at least {} live points for this model.",
            N_RUNS * (dim + 2)
        )
        .into());
    }
    Sample::require_room(&run.model, n_live * N_RUNS, "live points")?;
    let n_slices = settings.number(&SLICES).unwrap_or(3 * dim + 2);
    let max_tries = match settings.word(&PROPOSAL) {
        "slice" => 0,
        "ellipsoids" if !run.model.has_standard_prior() => {
            return Err(
                "Ellipsoids need every prior to be uniform, log-uniform, normal or log-normal. Use `slice`."
                    .to_owned()
                    .into(),
            );
        }
        "ellipsoids" => 100_000,
        _ => usize::from(run.model.has_standard_prior()) * 8 * n_slices,
    };
    let tolerance = settings.number(&TOLERANCE).unwrap_or(0.05);
    if run.site.camera().is_none() {
        Reference::find(run).await?;
    }
    let (mut history, mut n_runs) =
        (History { dead: Particles::new(dim), births: Vec::new(), n_impossible: 0 }, 0);
    loop {
        run.stage("Shrinking the live points", 0.9);
        for found in run.round(N_RUNS, |_, rng| Nest { rng, n_live, tolerance, n_slices, max_tries }).await {
            let found = found.map_err(|u| nowhere_possible(&mut run.target, &u))?;
            history.dead.append(&found.dead);
            history.births.extend(found.births);
            history.n_impossible += found.n_impossible;
        }
        n_runs += N_RUNS;
        let (log_weights, evidence) = history.integrate();
        let fold = Fold::of_coordinates(&run.model, &history.dead.points);
        let sample =
            Sample::unfolded(&mut run.target, &history.dead.points, &log_weights, &fold, &mut run.rng);
        let (scarcest, ess) = sample.least_ess().unwrap_or((0, 0.0));
        let is_short = settings.ess.is_some() && ess < run.goal(0.0);
        let is_full = history.dead.len() * (n_runs + N_RUNS) / n_runs > Sample::capacity(&run.model);
        if !is_full && (is_short || n_runs < N_RUNS * run.effort) {
            continue;
        }
        let troubles = (is_short || ess < 100.0)
            .then(|| too_few_draws(run, run.model.quantity_names()[scarcest], ess, is_full));
        let route = format!(
            "{n_runs} merged runs of {n_live} live points, with {} points in all.",
            history.dead.len()
        );
        run.deliver(Outcome {
            sample: Some(sample),
            evidence: Some(evidence),
            peak: run.reference.as_ref().map(|reference| reference.peak.clone()),
            troubles: troubles.into_iter().collect(),
            notes: Vec::new(),
            details: Details { route, ..Details::default() },
        })
        .await;
    }
}

#[derive(Serialize, Deserialize)]
pub struct History {
    dead: Particles,
    /// The log likelihood that each point was drawn above, in no particular order.
    births: Vec<f64>,
    /// Draws from the prior where the likelihood was zero. They form the lowest plateau.
    n_impossible: usize,
}

impl History {
    /// Each point's log weight, and the evidence with the error from not knowing the volumes.
    fn integrate(&mut self) -> (Vec<f64>, Estimate) {
        let level = |idx: usize| self.dead.densities[idx].log_likelihood;
        let mut order: Vec<usize> = (0..self.dead.len()).collect();
        order.sort_by(|&a, &b| level(a).total_cmp(&level(b)));
        self.births.sort_by(f64::total_cmp);
        let top = level(order[order.len() - 1]);

        let n_first = self.births.partition_point(|&birth| birth == f64::NEG_INFINITY) as f64;
        let n_tries = n_first + self.n_impossible as f64;
        let mut log_volume = (n_first / n_tries).ln();
        let (mut log_weights, mut deaths) = (vec![0.0; order.len()], Vec::new());
        for (n_dead, &idx) in order.iter().enumerate() {
            let n_live = (self.births.partition_point(|&birth| birth < level(idx)) - n_dead) as f64;
            log_weights[idx] = level(idx) - top + log_volume - n_live.ln();
            log_volume += (-1.0 / n_live).ln_1p();
            deaths.push((n_live, level(idx) - top + log_volume));
        }
        let log_total = log_sum_exp(&log_weights);
        // A slip in one shrinkage rescales all the evidence above that point's own level.
        let (mut variance, mut above) = (1.0 / n_first - 1.0 / n_tries, 1.0);
        for (&idx, (n_live, log_floor)) in order.iter().zip(deaths) {
            above -= (log_weights[idx] - log_total).exp();
            variance += (above - (log_floor - log_total).exp()).powi(2) / (n_live * (n_live - 1.0)).max(1.0);
        }
        (log_weights, Estimate { value: top + log_total, error: variance.sqrt() })
    }
}

/// One whole run.
#[derive(Serialize, Deserialize)]
pub struct Nest {
    rng: Rng,
    n_live: usize,
    tolerance: f64,
    n_slices: usize,
    /// How many draws from the ellipsoids a point may take before slices are used instead.
    max_tries: usize,
}

impl Task for Nest {
    type Output = Result<History, Vec<f64>>;

    async fn perform(mut self, site: &mut Site) -> Self::Output {
        let mut target = site.target.clone();
        let (mut live, n_tries) = possible_draws(site, &mut target, &mut self.rng, self.n_live).await?;
        let (n_live, dim) = (live.len(), target.dim());
        let mut history = History {
            dead: Particles::new(dim),
            births: vec![f64::NEG_INFINITY; n_live],
            n_impossible: n_tries - n_live,
        };
        let (mut log_volume, mut log_evidence) = (0.0, f64::NEG_INFINITY);
        let (mut region, mut n_stale) = (Region::around(&target, &mut live, self.max_tries), 0);
        let camera = site.camera();
        if let Some(camera) = &camera {
            camera.shoot(&mut target, from_ref(&live), State::Start).await;
        }
        while history.dead.len() < MAX_DEPTH * dim * n_live {
            let levels = || live.densities.iter().map(|density| density.log_likelihood);
            let (floor, top) =
                (levels().fold(f64::INFINITY, f64::min), levels().fold(f64::NEG_INFINITY, f64::max));
            let remaining = log_add(0.0, top + log_volume - log_evidence);
            if floor == top || remaining < self.tolerance {
                break;
            }
            if n_stale > n_live / 5 {
                site.show_own(&|| live.points.clone());
                (region, n_stale) = (Region::around(&target, &mut live, self.max_tries), 0);
            }
            let (dying, survivors): (Vec<usize>, Vec<usize>) =
                (0..n_live).partition(|&idx| live.densities[idx].log_likelihood == floor);
            let share = dying.len() as f64 / n_live as f64;
            log_evidence = log_add(log_evidence, floor + log_volume + share.ln());
            log_volume += (-share).ln_1p();
            for &idx in &dying {
                history.dead.push(&live.points[idx], live.densities[idx]);
                history.births.push(floor);
                let seed = survivors[random::index(&mut self.rng, survivors.len())];
                let (mut u, mut density) = (live.points[seed].to_vec(), live.densities[seed]);
                if !region.draw(&mut target, &mut self.rng, floor, &mut u, &mut density) {
                    (0..self.n_slices)
                        .for_each(|_| region.slice(&mut target, &mut self.rng, floor, &mut u, &mut density));
                }
                live.points[idx].copy_from_slice(&u);
                live.densities[idx] = density;
                n_stale += 1;
                site.breathe(1.0 / (1.0 + remaining.ln_1p())).await;
            }
            if let Some(camera) = &camera {
                let possible = (n_live as f64 / n_tries as f64).ln();
                let (log_volume, log_evidence) = (log_volume + possible, log_evidence + possible);
                let state = State::Nested { floor, log_volume, log_evidence };
                camera.shoot(&mut target, from_ref(&live), state).await;
            }
        }
        if let Some(camera) = camera {
            camera.cut().await;
        }
        history.dead.append(&live);
        Ok(history)
    }
}

/// The shape of the live points, as it was a little while ago.
struct Region {
    fold: Fold,
    points: Points,
    clusters: Vec<Vec<usize>>,
    /// In the unit cube, where the prior is uniform. Each reaches to a distance of 1.
    ellipsoids: Vec<Gaussian>,
    volumes: Vec<f64>,
    max_tries: usize,
    /// A few failures are chance, but more mean that the ellipsoids are too loose.
    n_failures: usize,
}

impl Region {
    fn around(target: &Target, live: &mut Particles, max_tries: usize) -> Self {
        let fold = Fold::of_coordinates(&target.model, &live.points);
        live.points = fold.folded(&live.points);
        let mut cube = live.points.clone();
        if max_tries > 0 {
            (0..cube.len()).for_each(|idx| cube[idx].iter_mut().for_each(|x| *x = phi(*x)));
        }
        let clusters = cluster(&cube, Detail::Coarse);
        let dim = cube.dim() as f64;
        let enclose = |cluster: &crate::infer::parts::cluster::Cluster| {
            let farthest = cluster
                .members
                .iter()
                .map(|&idx| cluster.shape.distance(&cube[idx]))
                .fold(dim + 2.0, f64::max);
            // Fewer points say less about where the edge is.
            cluster.shape.scaled(farthest.sqrt() * (1.08 + (dim / cluster.members.len() as f64).sqrt()))
        };
        let ellipsoids: Vec<Gaussian> = clusters.iter().map(enclose).collect();
        let largest =
            ellipsoids.iter().map(|ellipsoid| ellipsoid.log_volume).fold(f64::NEG_INFINITY, f64::max);
        let volumes = ellipsoids.iter().map(|ellipsoid| (ellipsoid.log_volume - largest).exp()).collect();
        let clusters = clusters.into_iter().map(|cluster| cluster.members).collect();
        Self { fold, points: live.points.clone(), clusters, ellipsoids, volumes, max_tries, n_failures: 0 }
    }

    /// Draws uniformly from the union of the ellipsoids until a point is above the floor.
    fn draw(
        &mut self,
        target: &mut Target,
        rng: &mut Rng,
        floor: f64,
        u: &mut [f64],
        density: &mut Density,
    ) -> bool {
        let mut x = vec![0.0; u.len()];
        for _ in 0..if self.n_failures < 3 { self.max_tries } else { 0 } {
            let ellipsoid = &self.ellipsoids[random::weighted_index(rng, &self.volumes)];
            x.fill_with(|| random::normal(rng));
            let scale = random::uniform(rng).powf(1.0 / x.len() as f64) / dot(&x, &x).sqrt();
            x.iter_mut().for_each(|x| *x *= scale);
            ellipsoid.colour(&mut x, &ellipsoid.mean);
            let n_holding = || self.ellipsoids.iter().filter(|other| other.distance(&x) <= 1.0).count();
            if x.iter().all(|&x| x > 0.0 && x < 1.0)
                && self.fold.is_ordered(&x)
                && random::uniform(rng) * n_holding() as f64 <= 1.0
            {
                x.iter_mut().for_each(|x| *x = phi_inverse(*x));
                let found = target.density(&x);
                if found.log_likelihood > floor {
                    u.copy_from_slice(&x);
                    *density = found;
                    return true;
                }
            }
        }
        self.n_failures += 1;
        false
    }

    /// One step of slice sampling (Neal 2003) from the prior above the floor.
    fn slice(&self, target: &mut Target, rng: &mut Rng, floor: f64, u: &mut [f64], density: &mut Density) {
        const MAX_STEPS_OUT: usize = 16;
        let first = random::index(rng, self.points.len());
        let neighbours = self
            .clusters
            .iter()
            .find(|members| members.binary_search(&first).is_ok())
            .unwrap_or(&self.clusters[0]);
        let second = if random::uniform(rng) < 0.1 {
            random::index(rng, self.points.len())
        } else {
            neighbours[random::index(rng, neighbours.len())]
        };
        let mut direction: Vec<f64> =
            self.points[first].iter().zip(&self.points[second]).map(|(a, b)| 2.0 * (a - b)).collect();
        if first == second || random::uniform(rng) < 0.2 {
            let axis = random::index(rng, u.len());
            let length = if direction[axis] == 0.0 { 1.0 } else { direction[axis] };
            direction.fill(0.0);
            direction[axis] = length;
        }
        let height = density.log_prior + random::uniform(rng).ln();
        let mut x = u.to_vec();
        let mut inside = |t: f64| {
            x.iter_mut().zip(u.iter().zip(&direction)).for_each(|(x, (u, direction))| *x = u + t * direction);
            self.fold
                .is_ordered(&x)
                .then(|| target.density(&x))
                .filter(|found| found.log_likelihood > floor && found.log_prior >= height)
        };
        let mut low = -random::uniform(rng);
        let mut high = low + 1.0;
        let n_left = random::index(rng, MAX_STEPS_OUT);
        low -= (0..n_left).take_while(|&step| inside(low - step as f64).is_some()).count() as f64;
        high += (0..MAX_STEPS_OUT - 1 - n_left)
            .take_while(|&step| inside(high + step as f64).is_some())
            .count() as f64;
        for _ in 0..100 {
            let t = low + (high - low) * random::uniform(rng);
            if let Some(found) = inside(t) {
                u.copy_from_slice(&x);
                *density = found;
                return;
            }
            if t < 0.0 { low = t } else { high = t }
        }
    }
}
