//! Metropolis moves for a population at one temperature, shaped by a fixed pool of earlier points.
//!
//! There are three kinds. A leap proposes afresh from a mixture fitted to the pool. A step adds the
//! difference between two pool points (ter Braak and Vrugt 2008). A jump redraws one coordinate
//! across its whole prior, which is what finds a narrow peak in a frequency or a position.

use super::cluster::{Detail, cluster};
use super::fold::Fold;
use super::mixture::Mixture;
use crate::infer::Site;
use crate::math::random::{self, Rng};
use crate::math::stats::mean_and_sd;
use crate::math::{Gaussian, Points};
use crate::model::{Density, Target};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Particles {
    pub points: Points,
    pub densities: Vec<Density>,
}

impl Particles {
    pub fn new(dim: usize) -> Self {
        Self { points: Points::new(dim), densities: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.densities.len()
    }

    pub fn push(&mut self, point: &[f64], density: Density) {
        self.points.push(point);
        self.densities.push(density);
    }

    /// Adds the points whose likelihood is above zero.
    pub fn add_possible(&mut self, points: &Points, densities: Vec<Density>) {
        let possible = points.iter().zip(densities).filter(|(_, density)| density.is_possible());
        possible.for_each(|(point, density)| self.push(point, density));
    }

    pub fn append(&mut self, other: &Self) {
        self.points.append(&other.points);
        self.densities.extend(&other.densities);
    }

    pub fn select(&self, indices: &[usize]) -> Self {
        let densities = indices.iter().map(|&idx| self.densities[idx]).collect();
        Self { points: self.points.select(indices.iter().copied()), densities }
    }
}

/// What the prior looks like along each axis, and how finely the likelihood varies along it.
#[derive(Clone)]
pub struct Terrain {
    means: Vec<f64>,
    sds: Vec<f64>,
    /// Roughly how many unrelated stretches of likelihood lie within one prior sd.
    pub n_features: Vec<f64>,
}

impl Terrain {
    /// Along each axis, shortens a nudge until it changes the likelihood much less than a redraw does.
    pub async fn survey(site: &mut Site, target: &mut Target, prior: &Particles) -> Self {
        const N_PROBES: usize = 16;
        const FINEST: f64 = 1e6;
        let dim = prior.points.dim();
        let moments = |axis| mean_and_sd(&prior.points.column(axis).collect::<Vec<_>>(), None);
        let (means, sds): (Vec<f64>, Vec<f64>) =
            (0..dim).map(moments).map(|(mean, sd)| (mean, sd.max(0.1))).unzip();
        let mut n_features = vec![1.0; dim];
        let n_probes = N_PROBES.min(prior.len() - 1);
        for (axis, count) in n_features.iter_mut().enumerate() {
            let mut change = |idx: usize, value: f64| {
                let mut u = prior.points[idx].to_vec();
                u[axis] = value;
                (target.density(&u).log_likelihood - prior.densities[idx].log_likelihood).abs().min(1e300)
            };
            let far: Vec<f64> = (0..n_probes).map(|idx| change(idx, prior.points[idx + 1][axis])).collect();
            while *count < FINEST {
                let nudge = sds[axis] / (3.0 * *count);
                let relative = |(idx, far): (usize, &f64)| {
                    let near = change(idx, prior.points[idx][axis] + nudge);
                    if near > 1e-6 { near / (near + far) } else { 0.0 }
                };
                if far.iter().enumerate().map(relative).sum::<f64>() <= 0.15 * n_probes as f64 {
                    break;
                }
                *count *= 3.0;
                site.breathe(0.0).await;
            }
        }
        Self { means, sds, n_features }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Move {
    Leap,
    Step,
    Jump,
}

pub struct Kernel {
    fold: Fold,
    pool: Points,
    mixture: Mixture,
    /// The pool's indices by cluster, and the cluster of each.
    clusters: Vec<Vec<usize>>,
    cluster_of: Vec<usize>,
    overall: Gaussian,
}

/// One pass of one kind of move over some particles.
pub struct Sweep<'a> {
    pub site: &'a mut Site,
    pub target: &'a mut Target,
    pub rng: &'a mut Rng,
    pub terrain: &'a Terrain,
    pub beta: f64,
    pub share_done: f64,
}

impl Sweep<'_> {
    /// Tries one move for each particle, by the kernel of its range. Gives those that were accepted.
    pub async fn run(
        &mut self,
        kind: Move,
        kernels: &[(&Kernel, Range<usize>)],
        particles: &mut Particles,
    ) -> Vec<Trial> {
        let mut proposals = Proposals {
            points: Points::new(particles.points.dim()),
            trials: Vec::with_capacity(particles.len()),
        };
        for (kernel, range) in kernels {
            kernel.propose(kind, self, &mut particles.points, range.clone(), &mut proposals);
        }
        let densities = self.site.densities(self.target, &proposals.points, self.share_done).await;
        proposals.decide(&densities, particles, self.beta, self.rng)
    }
}

/// New places for some particles, to be evaluated together.
pub struct Proposals {
    pub points: Points,
    pub trials: Vec<Trial>,
}

#[derive(Clone, Copy)]
pub struct Trial {
    pub particle: usize,
    /// ln of the Hastings correction.
    pub correction: f64,
    /// Roughly the share of its correlation with its old place that the particle would lose.
    pub reach: f64,
}

impl Proposals {
    /// Moves the particles that pass the Metropolis test, and gives their trials.
    #[inline(never)]
    pub fn decide(
        mut self,
        densities: &[Density],
        particles: &mut Particles,
        beta: f64,
        rng: &mut Rng,
    ) -> Vec<Trial> {
        let mut n_accepted = 0;
        for (idx, &density) in densities.iter().enumerate() {
            let trial = self.trials[idx];
            if random::accept(
                rng,
                density.log_ratio(particles.densities[trial.particle], beta) + trial.correction,
            ) {
                particles.points[trial.particle].copy_from_slice(&self.points[idx]);
                (particles.densities[trial.particle], self.trials[n_accepted]) = (density, trial);
                n_accepted += 1;
            }
        }
        self.trials.truncate(n_accepted);
        self.trials
    }
}

impl Kernel {
    pub fn new(target: &Target, pool: &Points) -> Self {
        let fold = Fold::of_coordinates(&target.model, pool);
        let pool = fold.folded(pool);
        let found = cluster(&pool, Detail::Coarse);
        let mut cluster_of = vec![0; pool.len()];
        for (label, cluster) in found.iter().enumerate() {
            cluster.members.iter().for_each(|&idx| cluster_of[idx] = label);
        }
        let overall = if let [only] = &found[..] { only.shape.clone() } else { Gaussian::of(pool.iter()) };
        let mixture = Mixture::of_clusters(&found);
        Self {
            fold,
            pool,
            mixture,
            clusters: found.into_iter().map(|cluster| cluster.members).collect(),
            cluster_of,
            overall,
        }
    }

    #[inline(never)]
    fn propose(
        &self,
        kind: Move,
        sweep: &mut Sweep,
        points: &mut Points,
        range: Range<usize>,
        proposals: &mut Proposals,
    ) {
        range.clone().for_each(|idx| self.fold.sort(&mut points[idx]));
        let mut moved = points.part(range.clone());
        let corrections =
            if kind == Move::Leap { self.mixture.leap(&mut moved, sweep.rng) } else { Vec::new() };
        for (idx, particle) in range.enumerate() {
            let (correction, reach) = match kind {
                Move::Leap => (corrections[idx], 1.0),
                Move::Step => self.step(&mut moved[idx], sweep.rng),
                Move::Jump => jump(&mut moved[idx], sweep.terrain, sweep.rng),
            };
            // Only a jump is symmetric under relabelling, and so may leave the sorted region.
            if kind == Move::Jump || self.fold.is_ordered(&moved[idx]) {
                proposals.points.push(&moved[idx]);
                proposals.trials.push(Trial { particle, correction, reach });
            }
        }
    }

    #[inline(never)]
    fn step(&self, u: &mut [f64], rng: &mut Rng) -> (f64, f64) {
        let choice = random::uniform(rng);
        if choice < 0.15 {
            // A particle alone in a new mode needs far shorter steps than the pool can suggest.
            let (axis, scale) = (random::index(rng, u.len()), (-9.2 * random::uniform(rng)).exp());
            u[axis] += 2.0 * scale * self.overall.sd(axis) * random::normal(rng);
            return (0.0, scale * scale / u.len() as f64);
        }
        let first = random::index(rng, self.pool.len());
        let (second, gamma) = if choice < 0.2 {
            (random::index(rng, self.pool.len()), 1.0)
        } else {
            let neighbours = &self.clusters[self.cluster_of[first]];
            let shortening =
                if choice < 0.35 { random::uniform(rng).powi(2) } else { 0.5 + 0.7 * random::uniform(rng) };
            (
                neighbours[random::index(rng, neighbours.len())],
                shortening * 2.38 / (2.0 * u.len() as f64).sqrt(),
            )
        };
        u.iter_mut()
            .zip(self.pool[first].iter().zip(&self.pool[second]))
            .for_each(|(x, (a, b))| *x += gamma * (a - b));
        (0.0, if self.pool[first] == self.pool[second] { 0.0 } else { (gamma * gamma).min(1.0) })
    }
}

/// Redraws a coordinate, chosen by how many features it has, and sometimes a second one.
#[inline(never)]
fn jump(u: &mut [f64], terrain: &Terrain, rng: &mut Rng) -> (f64, f64) {
    let first = random::weighted_index(rng, &terrain.n_features);
    let second = (random::uniform(rng) < 0.25).then(|| random::index(rng, u.len()));
    let mut correction = 0.0;
    for axis in [first].into_iter().chain(second) {
        let (old, new) = ((u[axis] - terrain.means[axis]) / terrain.sds[axis], random::normal(rng));
        u[axis] = terrain.means[axis] + terrain.sds[axis] * new;
        correction += 0.5 * (new * new - old * old);
    }
    (correction, 0.5 / u.len() as f64)
}
