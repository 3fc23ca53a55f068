//! Finding where the posterior is: independent replicas from the prior, then climbs from their best points.

use super::climb::{self, Climb, Summit};
use super::cluster::{Detail, cluster};
use super::fold::Fold;
use super::kernel::Particles;
use super::smc::{Explore, Replica};
use crate::infer::{Failure, Peak, Run};
use crate::math::{Gaussian, Points, random};
use crate::model::Target;

pub const N_REPLICAS: usize = 4;
const N_CLIMBS: usize = 8;

pub struct Survey {
    /// From every replica so far, folded.
    pub particles: Particles,
    /// The replica that each particle came from.
    pub origins: Vec<usize>,
    /// The log evidence of each of the latest replicas.
    pub log_evidences: Vec<f64>,
    pub is_rugged: bool,
    /// Chosen by the first replicas, and kept.
    pub fold: Fold,
    /// Highest first. They are of the whole data even when the particles are not.
    pub summits: Vec<Summit>,
}

/// The particles in each replica of a first survey.
pub fn first_size(dim: usize) -> usize {
    (48 * dim).clamp(192, 1024)
}

/// The failure for a model whose likelihood was zero wherever it was tried, as it was at `u`.
pub fn nowhere_possible(target: &mut Target, u: &[f64]) -> Failure {
    let parameters = target.parameters(u);
    let mut problem = target.model.explain_failure(&parameters);
    problem.message = format!(
        "The likelihood was zero or undefined at every point tried. For example: {}",
        problem.message
    );
    Failure::Model(vec![problem])
}

impl Survey {
    pub fn empty(dim: usize) -> Self {
        Self {
            particles: Particles::new(dim),
            origins: Vec::new(),
            log_evidences: Vec::new(),
            is_rugged: false,
            fold: Fold::default(),
            summits: Vec::new(),
        }
    }

    /// Adds replicas of `n_particles` each, on one row in `thinning`.
    pub async fn widen(&mut self, run: &mut Run, n_particles: usize, thinning: usize) -> Result<(), Failure> {
        run.stage("Exploring", 0.6);
        let outputs = run.round(N_REPLICAS, |_, rng| Explore { rng, n_particles, thinning }).await;
        if let Some(Err(u)) = outputs.first().filter(|_| outputs.iter().all(Result::is_err)) {
            return Err(nowhere_possible(&mut run.target, u));
        }
        let replicas: Vec<Replica> = outputs.into_iter().flatten().collect();
        let mut leads = Points::new(run.target.dim());
        for replica in &replicas {
            let origin = self.origins.last().map_or(0, |last| last + 1);
            self.particles.append(&replica.particles);
            self.origins.resize(self.particles.len(), origin);
            leads.append(&replica.leads.points);
        }
        self.log_evidences = replicas.iter().map(|replica| replica.log_evidence).collect();
        self.is_rugged |= replicas.iter().any(|replica| replica.is_rugged);
        if self.summits.is_empty() {
            self.fold = Fold::of_coordinates(&run.model, &self.particles.points);
        }
        self.particles.points = self.fold.folded(&self.particles.points);
        run.site.show(&|| self.particles.points.clone());

        run.stage("Polishing the best points", 0.1);
        let starts = self.starts(run, &self.fold.folded(&leads));
        let climb =
            |unit: usize, rng| Climb { rng, start: starts[unit].0.clone(), company: starts[unit].1.clone() };
        let summits = run.round(starts.len(), climb).await;
        self.add_summits(summits);
        Ok(())
    }

    pub fn add_summits(&mut self, summits: impl IntoIterator<Item = Summit>) {
        self.summits.extend(summits);
        self.summits.iter_mut().for_each(|summit| self.fold.sort(&mut summit.point));
        self.summits.sort_by(|a, b| b.height.total_cmp(&a.height));
    }

    /// The best point of each of the best clusters with some of its neighbours, then the best leads
    /// that lie outside every cluster, then the user's own start.
    fn starts(&self, run: &mut Run, leads: &Points) -> Vec<(Vec<f64>, Points)> {
        let stride = self.particles.len().div_ceil(4000);
        let some = self.particles.select(&(0..self.particles.len()).step_by(stride).collect::<Vec<_>>());
        let mut clusters = cluster(&some.points, Detail::Coarse);
        let higher = |a: &usize, b: &usize| {
            some.densities[*b].log_likelihood.total_cmp(&some.densities[*a].log_likelihood)
        };
        clusters.iter_mut().for_each(|cluster| cluster.members.sort_by(higher));
        clusters.sort_by(|a, b| higher(&a.members[0], &b.members[0]));

        // Evolution can settle on the wrong step, so the best clusters get several tries.
        let n_starts = if run.model.has_steps() { N_CLIMBS / 2 } else { 1 }.max(clusters.len().min(N_CLIMBS));
        let n_company = 8 * some.points.dim() + 8;
        let mut starts: Vec<_> = (clusters.iter().cycle().take(n_starts))
            .map(|cluster| {
                let better =
                    &cluster.members[..cluster.members.len().min((cluster.members.len() / 4).max(n_company))];
                let company = (0..n_company).map(|_| better[random::index(&mut run.rng, better.len())]);
                (some.points[better[0]].to_vec(), some.points.select(company))
            })
            .collect();
        let reach = 30.0 + 6.0 * some.points.dim() as f64;
        let strays: Vec<&[f64]> = leads
            .iter()
            .filter(|lead| clusters.iter().all(|cluster| cluster.shape.distance(lead) > reach))
            .collect();
        let n_strays = if run.target.cost() < 2e4 { N_CLIMBS / 2 } else { 1 };
        let strays = strays.iter().step_by(strays.len().div_ceil(n_strays).max(1)).map(|lead| lead.to_vec());
        let given = given_start(run, &starts[0].0).filter(|u| u.iter().all(|x| x.is_finite()));
        starts.extend(strays.chain(given).map(|start| (start, Points::new(some.points.dim()))));
        starts
    }

    /// Whether the particles, drawn on one row in `thinning`, lie in one mode that `local` describes.
    pub fn is_compact(&self, local: &Gaussian, thinning: usize) -> bool {
        let reach = thinning as f64 * (60.0 + 12.0 * local.dim() as f64);
        let n_outside = self.particles.points.iter().filter(|point| local.distance(point) > reach).count();
        (n_outside as f64) < 0.01 * self.particles.len() as f64
    }

    pub fn peak(&self, target: &mut Target) -> Result<Peak, String> {
        let best = &self.summits[0];
        climb::peak(target, best, self.particles.points.iter().next().unwrap_or(&best.point))
    }
}

/// The coordinates of the user's starting values, if there are any, with the rest taken from `others`.
pub fn given_start(run: &mut Run, others: &[f64]) -> Option<Vec<f64>> {
    let others = run.target.quantities(others);
    let parameters: Vec<f64> =
        run.start.iter().zip(others).map(|(given, &other)| given.unwrap_or(other)).collect();
    run.start.iter().any(Option::is_some).then(|| run.target.coordinates_of(&parameters))
}
