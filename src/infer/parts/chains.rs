//! What the Markov chain methods share: where chains start, and running them until they are long enough.

use super::survey::{given_start, nowhere_possible};
use crate::infer::methods::auto::Reference;
use crate::infer::{Choices, Details, Failure, Layout, Outcome, Run, Sample, Setting};
use crate::math::random;
use crate::math::stats::significant;
use crate::math::{Gaussian, Points};
use crate::model::Target;
use serde::{Deserialize, Serialize};

pub const CHAINS: Setting = Setting {
    name: "chains",
    help: "How many independent chains to run. The default is 4.",
    choices: Choices::Whole(2, 64),
};
pub const STEPS: Setting = Setting {
    name: "steps",
    help: "Steps to take after the burn-in. By default, as many as it takes to converge.",
    choices: Choices::Whole(8, 10_000_000),
};
pub const BURN_IN: Setting = Setting {
    name: "burn-in",
    help: "Steps to take and discard first.",
    choices: Choices::Whole(0, 1_000_000),
};
pub const THIN: Setting =
    Setting { name: "thin", help: "Keep one step in this many.", choices: Choices::Whole(1, 10_000) };
pub const START: Setting = Setting {
    name: "start-from",
    help: "posterior: spread over what a quick search found. prior: scattered. ball: close to the starting values, \
           or to the MAP. least-squares: drawn from the least-squares Gaussian.",
    choices: Choices::OneOf(&["posterior", "prior", "ball", "least-squares"]),
};

const DEFAULT_ESS: f64 = 2000.0;
const LEAST_ESS: f64 = 400.0;
const R_HAT_LIMIT: f64 = 1.02;

/// Starting points, in coordinates whose periodic ranges are turned to put the mode in the middle.
pub struct Starts {
    pub points: Points,
    pub seams: Vec<f64>,
}

impl Starts {
    pub fn new(run: &mut Run, n: usize) -> Result<Self, Failure> {
        let (dim, reference) = (run.target.dim(), run.reference.clone());
        let has_values = run.start.iter().any(Option::is_some);
        let kind = match run.settings.word(&START) {
            "posterior" if has_values => "ball",
            "posterior" if reference.is_none() => "prior",
            kind => kind,
        };
        let best = reference.as_ref().map_or(vec![0.0; dim], |reference| reference.best.clone());
        let centre = given_start(run, &best).unwrap_or(best);
        if let Some(axis) = centre.iter().position(|x| !x.is_finite()).filter(|_| kind == "ball") {
            return Err(format!(
                "The starting value of `{}` is not inside its prior.",
                run.model.parameter_of(axis).name
            )
            .into());
        }
        let gaussian = match kind {
            "ball" => Some(super::laplace::around(&mut run.target, &centre).scaled(0.05)),
            "least-squares" => Some(crate::infer::methods::least_squares::gaussian(run, &centre)?),
            _ => None,
        };
        let (mut points, mut u) = (Points::new(dim), vec![0.0; dim]);
        for _ in 0..1000 * n {
            draw(run, kind, gaussian.as_ref(), reference.as_deref(), &mut u);
            if u.iter().all(|x| x.is_finite()) && run.target.density(&u).is_possible() {
                points.push(&u);
            }
            if points.len() == n {
                return Ok(Self::turned(run, points, reference.as_deref()));
            }
        }
        Err(nowhere_possible(&mut run.target, &u))
    }

    fn turned(run: &mut Run, mut points: Points, reference: Option<&Reference>) -> Self {
        use crate::math::special::{phi, phi_inverse};
        let seam = |(axis, &is_periodic): (usize, &bool)| match reference.filter(|_| is_periodic) {
            Some(reference) => (phi(reference.best[axis]) + 0.5).fract(),
            None => 0.0,
        };
        let seams: Vec<f64> = run.model.symmetry().is_periodic.iter().enumerate().map(seam).collect();
        for idx in 0..points.len() {
            let turning = points[idx].iter_mut().zip(&seams).filter(|(_, seam)| **seam != 0.0);
            turning.for_each(|(u, seam)| *u = phi_inverse((phi(*u) - seam).rem_euclid(1.0)));
        }
        Self { points, seams }
    }
}

fn draw(
    run: &mut Run,
    kind: &str,
    gaussian: Option<&Gaussian>,
    reference: Option<&Reference>,
    u: &mut [f64],
) {
    match (kind, gaussian, reference) {
        ("ball", Some(ball), _) => ball.draw_about(&ball.mean, 1.0, &mut run.rng, u),
        (_, Some(fit), _) => {
            let mut parameters = fit.mean.clone();
            fit.draw_about(&fit.mean, 1.0, &mut run.rng, &mut parameters);
            u.copy_from_slice(&run.target.coordinates_of(&parameters));
        }
        ("posterior", _, Some(reference)) => {
            u.copy_from_slice(&reference.typical[random::index(&mut run.rng, reference.typical.len())])
        }
        _ => run.target.draw_prior(&mut run.rng, u),
    }
}

/// What one unit drew in one round: for each of its walkers, the quantities at each kept step.
#[derive(Serialize, Deserialize)]
pub struct Trace(pub Vec<Points>);

impl Trace {
    pub fn new(target: &Target, n_walkers: usize) -> Self {
        Self(vec![Points::new(target.model.quantity_names().len()); n_walkers])
    }

    /// Adds a step of a lone chain.
    pub fn record(&mut self, target: &mut Target, u: &[f64]) {
        self.0[0].push(target.quantities(u));
    }

    /// Adds a step of every walker.
    pub fn record_each(&mut self, target: &mut Target, walkers: &Points) {
        self.0
            .iter_mut()
            .zip(target.quantities_at(walkers).iter())
            .for_each(|(steps, step)| steps.push(step));
    }
}

/// The draws so far, and the rule for when there are enough.
pub struct Chains {
    walkers: Vec<Points>,
    n_groups: usize,
    /// The steps to keep in the first round.
    first_round: usize,
    /// The number of kept steps that the user fixed.
    fixed: Option<usize>,
}

impl Chains {
    pub fn new(run: &Run, first_round: usize, thinning: usize) -> Self {
        let fixed = run.settings.number::<usize>(&STEPS).map(|steps| (steps / thinning).max(4));
        Self { walkers: Vec::new(), n_groups: 0, first_round, fixed }
    }

    /// Calls `advance` with a number of steps to keep, until every quantity has enough effective draws
    /// or the run reaches its cap. `n_walkers` counts all of them.
    pub async fn extend(
        &mut self,
        run: &mut Run,
        n_walkers: usize,
        mut advance: impl AsyncFnMut(&mut Run, usize) -> Vec<Trace>,
    ) -> Outcome {
        let capacity = (Sample::capacity(&run.model) / n_walkers).max(4);
        let goal = run.goal(DEFAULT_ESS);
        // Without a request for more, a run that is not converging gives up early.
        let patience = if run.settings.ess.is_some() {
            capacity
        } else {
            capacity.min(32 * self.first_round * run.effort)
        };
        let mut length = self.fixed.unwrap_or(self.first_round).saturating_mul(run.effort).min(capacity);
        loop {
            let n_steps = length.saturating_sub(self.walkers.first().map_or(0, Points::len));
            if n_steps > 0 {
                run.stage("Sampling", if self.fixed.is_some() { 0.95 } else { 0.5 });
                let traces = advance(run, n_steps).await;
                self.add(traces);
            }
            let sample = self.sample();
            run.host.glimpse(&|| sample.glimpse(&run.model));
            let judged = sample.relabelled(&run.model).0;
            let (scarcest, ess) = judged.least_ess().unwrap_or((0, 0.0));
            length = self.walkers[0].len();
            let is_over = length >= patience || self.fixed.is_some() && run.settings.ess.is_none();
            let is_long = length >= 8 * self.first_round * run.effort;
            if is_over || is_long || ess >= goal {
                let worst = worst_r_hat(&judged);
                // Chains that are still this far apart after several times the usual length will not meet.
                if is_over || is_long && worst.1 > 1.1 || ess >= goal && worst.1 < 1.01 {
                    let troubles = troubles(run, (scarcest, ess), worst, goal, length >= capacity);
                    return Outcome { troubles, sample: Some(sample), ..Outcome::default() };
                }
            }
            length = ((length as f64 * (1.1 * goal / ess).clamp(1.3, 8.0)) as usize).min(patience);
        }
    }

    fn add(&mut self, traces: Vec<Trace>) {
        self.n_groups = traces.len();
        for (idx, drawn) in traces.into_iter().flat_map(|trace| trace.0).enumerate() {
            match self.walkers.get_mut(idx) {
                Some(walker) => walker.append(&drawn),
                None => self.walkers.push(drawn),
            }
        }
    }

    fn sample(&self) -> Sample {
        let column = |quantity| self.walkers.iter().flat_map(|walker| walker.column(quantity)).collect();
        let layout = Layout::Chains { n_chains: self.walkers.len(), n_groups: self.n_groups };
        Sample { columns: (0..self.walkers[0].dim()).map(column).collect(), layout }
    }
}

fn worst_r_hat(sample: &Sample) -> (usize, f64) {
    let all =
        sample.columns.iter().enumerate().filter_map(|(idx, column)| Some((idx, sample.r_hat(column)?)));
    all.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::INFINITY))
}

fn troubles(
    run: &Run,
    (scarcest, ess): (usize, f64),
    (worst, r_hat): (usize, f64),
    goal: f64,
    is_full: bool,
) -> Vec<String> {
    let names = run.model.quantity_names();
    let mut troubles = Vec::new();
    if r_hat > R_HAT_LIMIT {
        troubles.push(format!(
            "The chains disagree about `{}` (R-hat is {}, and should be below 1.01). They may be stuck in separate modes. \
             Run longer, or use `auto`, `nested` or `tempering`.",
            names[worst],
            significant(r_hat, 3)
        ));
    }
    if ess < if run.settings.ess.is_some() { goal } else { LEAST_ESS } {
        troubles.push(too_few_draws(run, names[scarcest], ess, is_full));
    }
    troubles
}

pub fn too_few_draws(run: &Run, name: &str, ess: f64, is_full: bool) -> String {
    let remedy = match is_full {
        true => format!("The run stopped at its cap of {} draws.", Sample::capacity(&run.model)),
        false => "Run longer, narrow the priors, or try another method.".to_owned(),
    };
    format!("`{name}` has only {ess:.0} effective draws. {remedy}")
}

/// Names the walkers or chains that hardly ever move.
pub fn stuck(noun: &str, acceptance: &[f64]) -> Option<String> {
    let stuck: Vec<String> = (1..)
        .zip(acceptance)
        .filter(|&(_, &rate)| rate < Details::STUCK_ACCEPTANCE)
        .map(|(number, _)| number.to_string())
        .collect();
    (!stuck.is_empty()).then(|| {
        let listed = stuck[..stuck.len().min(10)].join(", ") + if stuck.len() > 10 { ", …" } else { "" };
        format!(
            "{} of the {} {noun} are stuck, accepting under 2% of their moves (numbers {listed}). Start them nearer the \
             best fit, or use `auto`.",
            stuck.len(),
            acceptance.len()
        )
    })
}
