//! The global maximum of the posterior density, and two simpler searches that show why it is hard.

use super::Method;
use crate::infer::parts::climb::{self, Summit};
use crate::infer::parts::evolution::evolve;
use crate::infer::parts::survey::{self, Survey, nowhere_possible};
use crate::infer::parts::{levenberg, smc};
use crate::infer::run::Endless;
use crate::infer::{Choices, Details, Failure, Outcome, Run, Setting, Site, Skill, Task};
use crate::math::random::{self, Rng};
use crate::model::Residuals;
use serde::{Deserialize, Serialize};

pub static METHOD: Method = Method {
    name: "map",
    title: "Best fit (MAP)",
    help: "The single most probable set of values, by a global search. It gives no uncertainties.",
    settings: &[SEARCH, BUDGET],
    is_sampler: false,
    tasks: &[Skill::of::<Search>()],
    run: |run| Box::pin(map(run)),
};

const SEARCH: Setting = Setting {
    name: "search",
    help: "global: the full search. evolution, annealing: one short run of that algorithm, which may miss.",
    choices: Choices::OneOf(&["global", "evolution", "annealing"]),
};
const BUDGET: Setting = Setting {
    name: "budget",
    help: "Evaluations for evolution or annealing. The default is 2000.",
    choices: Choices::Whole(100, 100_000_000),
};

async fn map(run: &mut Run) -> Endless {
    let mut survey = Survey::empty(run.target.dim());
    loop {
        let is_confirmed = global_search(run, &mut survey).await?;
        let mut outcome = Outcome { peak: Some(survey.peak(&mut run.target)), ..Outcome::default() };
        let search = run.settings.word(&SEARCH);
        let mut route = "Tempered exploration from the prior, then a polish of the best points.".to_owned();
        if search != "global" {
            let budget = run.settings.number(&BUDGET).unwrap_or(2000) * run.effort;
            let kind = if search == "evolution" { Kind::Evolution } else { Kind::Annealing };
            run.stage("Searching", 0.9);
            let found = run.round(1, |_, rng| Search { rng, kind, budget }).await.remove(0);
            let found = found.map_err(|u| nowhere_possible(&mut run.target, &u))?;
            let shortfall = survey.summits[0].height - found.height;
            outcome.peak = Some(climb::peak(&mut run.target, &found, &found.point));
            outcome.troubles.extend((shortfall > 0.1).then(|| {
                format!("This search stopped {shortfall:.2} below the highest log posterior. Raise its budget, or use the global search.")
            }));
            route = format!("One run of {search} with {budget} evaluations.");
        } else if !is_confirmed {
            outcome.troubles.push("Independent searches ended on different maxima, so a higher one may remain. Narrow the priors.".to_owned());
        }
        outcome.details = Details { route, ..Details::default() };
        run.deliver(outcome).await;
    }
}

/// Surveys with more particles until at least two searches agree on the top. Returns whether they did.
pub async fn global_search(run: &mut Run, survey: &mut Survey) -> Result<bool, Failure> {
    let dim = run.target.dim();
    let mut n_particles = survey::first_size(dim);
    if dim > super::auto::MAX_DIM && !run.model.has_steps() {
        return by_climbs(run, survey, Kind::Ascent, 2).await;
    }
    loop {
        let n_known = survey.particles.len();
        survey.widen(run, n_particles, 1).await?;
        let is_shared =
            Residuals::new(&run.model).is_ok() && by_climbs(run, survey, Kind::LeastSquares, 12).await?;
        // Posterior draws lie about dim / 2 below the top of their mode.
        let top = run.target.density(&survey.summits[0].point).log_likelihood - 3.0 - dim as f64 / 2.0;
        let near_top = (n_known..survey.particles.len())
            .filter(|&idx| survey.particles.densities[idx].log_likelihood > top);
        let mut origins: Vec<usize> = near_top.map(|idx| survey.origins[idx]).collect();
        origins.dedup();
        if origins.len() >= 3
            || is_shared
            || n_particles >= 4000
            || n_particles as f64 * run.target.cost() > 5e6
        {
            return Ok(origins.len() >= 2 || is_shared);
        }
        n_particles *= 4;
    }
}

/// Adds the summits reached from many draws of the prior. Returns whether several reached the top.
async fn by_climbs(run: &mut Run, survey: &mut Survey, kind: Kind, n_starts: usize) -> Result<bool, Failure> {
    run.stage("Climbing from scattered starts", 0.5);
    let budget = if run.target.cost() < 2e4 { n_starts } else { 1 };
    let found = run.round(8, |_, rng| Search { rng, kind, budget }).await;
    if let Some(Err(u)) =
        found.first().filter(|_| survey.summits.is_empty() && found.iter().all(Result::is_err))
    {
        return Err(nowhere_possible(&mut run.target, u));
    }
    let found: Vec<Summit> = found.into_iter().flatten().collect();
    survey.add_summits(found.clone());
    Ok(found.iter().filter(|summit| summit.height > survey.summits[0].height - 0.01).count() >= 3)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Kind {
    Evolution,
    Annealing,
    /// The best of `budget` gradient ascents.
    Ascent,
    /// The best of `budget` runs of Levenberg-Marquardt, which follows a narrow curved valley best.
    LeastSquares,
}

/// One search from the prior.
#[derive(Serialize, Deserialize)]
pub struct Search {
    rng: Rng,
    kind: Kind,
    budget: usize,
}

impl Task for Search {
    type Output = Result<Summit, Vec<f64>>;

    async fn perform(mut self, site: &mut Site) -> Self::Output {
        let mut target = site.target.clone();
        let n_starts = match self.kind {
            Kind::Evolution => (10 * target.dim()).min(self.budget / 4),
            Kind::Annealing => 1,
            Kind::Ascent | Kind::LeastSquares => self.budget,
        };
        let starts = smc::possible_draws(site, &mut target, &mut self.rng, n_starts).await?.0.points;
        let point = match self.kind {
            Kind::Evolution => evolve(site, starts, self.budget / n_starts, &mut self.rng).await,
            Kind::Annealing => self.anneal(site, starts[0].to_vec()).await,
            Kind::Ascent | Kind::LeastSquares => {
                let mut residuals =
                    Residuals::new(&target.model).ok().filter(|_| matches!(self.kind, Kind::LeastSquares));
                let mut best = Summit { point: starts[0].to_vec(), height: f64::NEG_INFINITY };
                for start in starts.iter() {
                    let mut start = start.to_vec();
                    if let Some(residuals) = &mut residuals {
                        let parameters = target.parameters(&start);
                        start = target.coordinates_of(
                            &levenberg::minimise(residuals, &parameters, 100, &target.tally).0,
                        );
                    }
                    let summit = climb::ascend(site, start).await;
                    best = if summit.height > best.height { summit } else { best };
                }
                best.point
            }
        };
        Ok(Summit { height: target.objective(&point).log_posterior(), point })
    }
}

impl Search {
    /// Simulated annealing with a geometric schedule and steps of every scale (Szu and Hartley 1987).
    async fn anneal(&mut self, site: &mut Site, mut point: Vec<f64>) -> Vec<f64> {
        const HOTTEST: f64 = 30.0;
        const COLDEST: f64 = 0.01;
        let mut height = site.target.objective(&point).log_posterior();
        let mut best = Summit { point: point.clone(), height };
        for idx in 1..self.budget {
            let share = idx as f64 / self.budget as f64;
            let temperature = HOTTEST * (COLDEST / HOTTEST).powf(share);
            let axis = random::index(&mut self.rng, point.len());
            let old = point[axis];
            point[axis] += (temperature / HOTTEST).sqrt() * 0.3 * random::normal(&mut self.rng)
                / random::normal(&mut self.rng);
            let proposed = site.target.objective(&point).log_posterior();
            if random::accept(&mut self.rng, (proposed - height) / temperature) {
                height = proposed
            } else {
                point[axis] = old
            }
            if height > best.height {
                best = Summit { point: point.clone(), height };
            }
            site.breathe(share).await;
        }
        best.point
    }
}
