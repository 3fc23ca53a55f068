//! Tempered sequential Monte Carlo (Del Moral, Doucet and Jasra 2006), to explore from the prior.
//!
//! Each half of the population is moved by a kernel shaped by the other half. A kernel fitted to
//! the particles that it moves would draw them inwards, and lose the tails.

use super::kernel::{Kernel, Move, Particles, Sweep, Terrain};
use crate::infer::{Site, Task};
use crate::math::Points;
use crate::math::lanes::{self, Lane};
use crate::math::random::{self, Rng};
use crate::math::stats::log_sum_exp;
use crate::model::Target;
use serde::{Deserialize, Serialize};

const MAX_STAGES: usize = 400;
/// The number of features along an axis from which separate modes are likely.
const RUGGED: f64 = 100.0;
/// Moves go on until the particles keep only this much of their correlation with their parents.
const STALENESS: f64 = 0.25;

/// One independent replica.
#[derive(Serialize, Deserialize)]
pub struct Explore {
    pub rng: Rng,
    pub n_particles: usize,
    pub thinning: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Replica {
    /// A few snapshots of the final population.
    pub particles: Particles,
    /// The best particle of each stage. One may lie in a mode that was later lost.
    pub leads: Particles,
    pub log_evidence: f64,
    /// Whether the likelihood has many peaks along some axis, as it does for a frequency.
    pub is_rugged: bool,
}

impl Task for Explore {
    /// Fails with a draw from the prior if the likelihood was zero at all of them.
    type Output = Result<Replica, Vec<f64>>;

    async fn perform(self, site: &mut Site) -> Self::Output {
        let target = site.target.thinned(self.thinning);
        let mut smc = Smc::new(site, target, self.rng, self.n_particles).await?;
        let mut leads = Particles::new(smc.target.dim());
        while !smc.is_finished() {
            smc.advance(site).await;
            site.show_own(&|| smc.particles.points.clone());
            let densities = &smc.particles.densities;
            let best = (0..densities.len())
                .max_by(|&a, &b| densities[a].log_likelihood.total_cmp(&densities[b].log_likelihood));
            leads.append(&smc.particles.select(best.as_slice()));
        }
        let mut particles = smc.particles.clone();
        smc.rejuvenate(site, smc.kernels(&smc.particles, smc.particles.len() / 2), smc.particles.len() / 2)
            .await;
        particles.append(&smc.particles);
        let is_rugged = smc.terrain.n_features.iter().any(|&count| count > RUGGED);
        Ok(Replica { particles, leads, log_evidence: smc.log_evidence, is_rugged })
    }
}

/// Draws from the prior until `wanted` have a likelihood above zero, or hope runs out. Returns those,
/// and how many draws it took; or one draw, if there were none.
pub async fn possible_draws(
    site: &mut Site,
    target: &mut Target,
    rng: &mut Rng,
    wanted: usize,
) -> Result<(Particles, usize), Vec<f64>> {
    let max_tries = ((5e8 / (target.cost() + 200.0)) as usize).clamp(2 * wanted, 1000 * wanted);
    let (mut particles, mut n_tries) = (Particles::new(target.dim()), 0);
    loop {
        let mut points = Points::zeros(target.dim(), wanted - particles.len());
        (0..points.len()).for_each(|idx| target.draw_prior(rng, &mut points[idx]));
        particles.add_possible(&points, site.densities(target, &points, 0.0).await);
        n_tries += points.len();
        if particles.len() == wanted || n_tries >= max_tries {
            return if particles.len() == 0 { Err(points[0].to_vec()) } else { Ok((particles, n_tries)) };
        }
    }
}

pub struct Smc {
    pub target: Target,
    pub rng: Rng,
    pub particles: Particles,
    pub terrain: Terrain,
    pub beta: f64,
    pub log_evidence: f64,
    /// How many draws from the prior it took to fill the first population.
    pub n_tries: usize,
    n_particles: usize,
    first_beta: f64,
    n_stages: usize,
    /// For how many stages running hardly any jump has been accepted.
    n_idle_stages: u32,
}

impl Smc {
    pub async fn new(
        site: &mut Site,
        mut target: Target,
        mut rng: Rng,
        n_particles: usize,
    ) -> Result<Self, Vec<f64>> {
        let (particles, n_tries) = possible_draws(site, &mut target, &mut rng, 2 * n_particles).await?;
        let terrain = Terrain::survey(site, &mut target, &particles).await;
        let log_evidence = (particles.len() as f64 / n_tries as f64).ln();
        Ok(Self {
            target,
            rng,
            particles,
            terrain,
            beta: 0.0,
            log_evidence,
            n_tries,
            n_particles,
            first_beta: 0.0,
            n_stages: 0,
            n_idle_stages: 0,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.beta == 1.0
    }

    /// Cools by as much as halves the effective number of particles, resamples, and moves them.
    pub async fn advance(&mut self, site: &mut Site) {
        let greatest = self
            .particles
            .densities
            .iter()
            .map(|density| density.log_likelihood)
            .fold(f64::NEG_INFINITY, f64::max);
        let deficits: Vec<f64> =
            self.particles.densities.iter().map(|density| density.log_likelihood - greatest).collect();
        self.n_stages += 1;
        let left = 1.0 - self.beta;
        let step = if self.n_stages < MAX_STAGES { cooling_step(&deficits, left) } else { left };
        self.beta = if step < left { self.beta + step } else { 1.0 };
        if self.n_stages == 1 {
            self.first_beta = self.beta;
        }

        let log_weights: Vec<f64> = deficits.iter().map(|deficit| step * deficit).collect();
        self.log_evidence += step * greatest + log_sum_exp(&log_weights) - (deficits.len() as f64).ln();
        let weights = lanes::exp_each(&log_weights, 0.0);
        let parents = random::resample(&mut self.rng, &weights, self.n_particles);

        // The pool leaves out the parents that had no children, and counts each of the others once.
        let mut survivors = parents.clone();
        survivors.dedup();
        let middle = survivors.len() / 2;
        let kernels = self.kernels(&self.particles.select(&survivors), middle);
        self.particles = self.particles.select(&parents);
        self.rejuvenate(site, kernels, parents.partition_point(|&parent| parent < survivors[middle])).await;
    }

    /// The kernels for the particles before and after `middle`, each from the other part of the pool.
    fn kernels(&self, pool: &Particles, middle: usize) -> [Kernel; 2] {
        [middle..pool.len(), 0..middle.max(1)]
            .map(|range| Kernel::new(&self.target, &pool.points.select(range)))
    }

    async fn rejuvenate(&mut self, site: &mut Site, kernels: [Kernel; 2], middle: usize) {
        let (n, dim) = (self.particles.len(), self.target.dim());
        let n_jump_sweeps = self.n_jump_sweeps();
        let share_done =
            if self.first_beta < 1.0 { 1.0 - self.beta.ln() / self.first_beta.ln() } else { 0.5 };
        let Self { target, rng, terrain, particles, beta, .. } = self;
        let mut sweep = Sweep { site, target, rng, terrain, beta: *beta, share_done };
        let mut staleness = vec![1.0; n];
        // Returns the mean staleness afterwards, and how much of it a fresh population would have lost.
        let mut pass = async |kind: Move| {
            let mut gain = 0.0;
            for trial in
                sweep.run(kind, &[(&kernels[0], 0..middle), (&kernels[1], middle..n)], particles).await
            {
                staleness[trial.particle] *= 1.0 - trial.reach;
                gain += trial.reach / n as f64;
            }
            (staleness.iter().sum::<f64>() / n as f64, gain)
        };

        let mut jump_gain = 0.0;
        for _ in 0..n_jump_sweeps {
            jump_gain += pass(Move::Jump).await.1 / n_jump_sweeps as f64;
        }
        let mut gains = [pass(Move::Step).await.1, 1.0];
        for idx in 0..6 + 2 * dim {
            // Leaps are worth little to the particles that they keep failing, so steps stay in the mix.
            let which = usize::from((gains[1] > gains[0]) != (idx % 3 == 2));
            let (staleness, gain) = pass([Move::Step, Move::Leap][which]).await;
            gains[which] = gain;
            if staleness < STALENESS {
                break;
            }
        }
        let accepted = jump_gain * 2.0 * dim as f64;
        self.n_idle_stages = if accepted < 0.003 { self.n_idle_stages + 1 } else { 0 };
    }

    /// Enough jumps to land in each feature several times, until jumps stop being accepted.
    fn n_jump_sweeps(&mut self) -> usize {
        const NANOSECONDS_PER_STAGE: f64 = 4e5;
        let wanted = 2.5 * self.terrain.n_features.iter().sum::<f64>() / 256.0;
        let affordable = (NANOSECONDS_PER_STAGE / (self.target.cost() + 200.0)).max(4.0);
        (wanted.min(affordable).ceil() as usize) >> self.n_idle_stages.saturating_sub(1).min(20)
    }
}

/// The step in β, at most `left`, that halves the effective number of particles.
fn cooling_step(deficits: &[f64], left: f64) -> f64 {
    let packed = lanes::pack(deficits);
    let (mut log_weights, mut weights) = (packed.clone(), packed.clone());
    let mut is_gentle = |step: f64| {
        log_weights.iter_mut().zip(&packed).for_each(|(log_weight, &deficit)| *log_weight = deficit * step);
        lanes::exp(&mut weights, &log_weights);
        let add = |(sum, squares): (Lane, Lane), &weight: &Lane| (sum + weight, squares + weight * weight);
        let (sum, squares) = weights.iter().fold((Lane::ZERO, Lane::ZERO), add);
        let [sum, squares] = [sum, squares].map(|lane| lane.to_array().iter().sum::<f64>());
        sum * sum >= 0.5 * deficits.len() as f64 * squares
    };
    if is_gentle(left) {
        return left;
    }
    let worst = deficits.iter().copied().fold(0.0, f64::min);
    let (mut low, mut high) = ((-0.1 / worst).max(1e-305).ln(), left.ln());
    while high - low > 0.02 {
        let middle = f64::midpoint(low, high);
        if is_gentle(middle.exp()) { low = middle } else { high = middle }
    }
    low.exp()
}
