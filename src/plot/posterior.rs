//! A posterior as its figures see it, whether the fit is finished or still running.

mod corner;
mod prior;
mod scatter;

pub use corner::{overlaid, shared_quantities};

use super::fit::{POSTERIOR, Stage};
use crate::analysis::corner::Corner;
use crate::analysis::curves::{Cycle, Framing, PAGE_SLOWDOWN};
use crate::infer::Estimate;
use crate::math::stats::Rounded;
use crate::math::{Points, random};
use crate::model::{Model, Parameter};
use crate::project::recipe::Truth;
use crate::project::runs::Fitted;
use crate::project::{Dataset, Report, recipe};
use std::rc::Rc;

/// The cost that a pass over the draws may have, so that it takes the page about 10 ms.
const BUDGET: f64 = 1e7 / PAGE_SLOWDOWN;

#[derive(Clone)]
pub struct Posterior {
    pub model: Rc<Model>,
    pub tables: Vec<Dataset>,
    /// The column that was chosen for the x axis.
    x: Option<String>,
    pub best: Option<Vec<f64>>,
    /// Of the parameters, with equal weights and in random order.
    pub draws: Points,
    /// Of each quantity. There are none while the fit runs.
    estimates: Vec<Estimate>,
    /// Densities from more draws than `draws` holds, for the first quantities.
    corner: Corner,
    least_squares: Option<(Vec<f64>, Vec<Vec<f64>>)>,
    is_glimpse: bool,
    /// The values that the data were simulated at.
    truth: Option<Truth>,
}

impl Posterior {
    /// The whole posterior, or one of its modes.
    pub fn of(Fitted { spec, x, model, report }: &Fitted, mode: Option<usize>) -> Self {
        let (findings, gallery) = (&report.findings, report.gallery.as_ref());
        let own = findings.details.least_squares.as_ref().map(|fit| {
            let values = fit.estimates[..findings.n_parameters].iter().map(|estimate| estimate.value);
            (values.collect(), fit.covariance.clone())
        });
        let whole = gallery.filter(|_| mode.is_none());
        let overall =
            || findings.shown.iter().map(|found| Estimate { value: found.mean, error: found.sd }).collect();
        Self {
            model: model.clone(),
            tables: spec.tables.clone(),
            x: x.clone(),
            best: best_fit(model, report, mode),
            draws: draws(report, mode),
            estimates: mode.map_or_else(overall, |mode| findings.modes[mode].quantities.clone()),
            corner: whole.map(|gallery| gallery.corner.clone()).unwrap_or_default(),
            least_squares: own.or_else(|| whole?.least_squares.clone()),
            is_glimpse: false,
            truth: recipe::truth(&spec.tables).cloned(),
        }
    }

    /// The draws that a fit has come to so far.
    pub fn glimpsed(model: Rc<Model>, tables: Vec<Dataset>, draws: Points) -> Self {
        let best = likeliest(&model, &draws);
        let (estimates, corner, x, least_squares) = Default::default();
        let truth = recipe::truth(&tables).cloned();
        Self { model, tables, x, best, draws, estimates, corner, least_squares, is_glimpse: true, truth }
    }

    /// For simulated data whose tables do not say what they were simulated at.
    pub fn with_truth(self, truth: Option<Truth>) -> Self {
        Self { truth, ..self }
    }

    /// The same draws over other data, if their model has the same parameters.
    pub fn over(&self, model: Rc<Model>, tables: Vec<Dataset>) -> Option<Self> {
        (model.quantity_names() == self.model.quantity_names()
            && model.parts.parameters.len() == self.draws.dim())
        .then(|| Self { model, tables, ..self.clone() })
    }

    /// Unless the framing names a column for x, it is the one that was chosen at the time of the fit.
    pub fn stage(&self, framing: Framing) -> Stage {
        Stage::framed(&self.model, &self.tables, Framing { x: framing.x.or(self.x.as_deref()), ..framing })
    }

    /// If the data can be folded, whether they span so many periods that they are better read so. The
    /// period of a fit under way would jump about, so it has none.
    pub fn folding(&self, x: Option<&str>) -> Option<bool> {
        let (best, x) = (self.best.as_ref().filter(|_| !self.is_glimpse)?, x.or(self.x.as_deref()));
        let cycle = self.model.observations().find_map(|found| Cycle::of(&self.model, &found, x, best))?;
        Some(cycle.n_repeats > 25.0)
    }

    pub fn prior_draws(&self, n: usize) -> Points {
        self.model.prior_sample(n, &mut random::stream(1, &[2]))
    }

    /// The quantities that have a distribution to show, parameters first.
    pub fn varying(&self) -> Vec<String> {
        let n_known = match &self.least_squares {
            _ if !self.draws.is_empty() => usize::MAX,
            Some((mean, _)) => mean.len(),
            None => 0,
        };
        let varies = |found: &Estimate| found.error > 1e-15 * found.value.abs() && found.error.is_finite();
        let names = self.model.quantity_names().into_iter().enumerate().take(n_known);
        names
            .filter(|&(idx, _)| self.estimates.get(idx).is_none_or(varies))
            .map(|found| found.1.to_owned())
            .collect()
    }

    /// Whether there is no likelihood, so that the draws are from the prior.
    fn is_prior(&self) -> bool {
        self.model.parts.likelihoods.is_empty() && !self.model.parts.has_bare_term
    }

    /// What a legend calls the draws.
    pub fn noun(&self) -> &'static str {
        if self.is_prior() { "Prior" } else { "Posterior" }
    }

    /// The whole range of a bounded parameter, if the draws are from the prior.
    fn span(&self, idx: usize) -> Option<(f64, f64)> {
        let [low, high] = self.model.parts.parameters.get(idx).filter(|_| self.is_prior())?.limits;
        low.zip(high)
    }

    /// A quantity's name, with its mean and sd once they are known.
    pub fn headline(&self, name: &str) -> String {
        let estimate = self.position(name).and_then(|idx| self.estimates.get(idx));
        estimate
            .map_or(name.to_owned(), |found| format!("{name} = {}", Rounded::new(found.value, found.error)))
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.model.quantity_names().iter().position(|found| *found == name)
    }

    /// Some of the quantities at each set of parameters, or at the first sets if they are dear to work out.
    fn columns(&self, sets: &Points, quantities: &[usize]) -> Vec<Vec<f64>> {
        if quantities.iter().all(|&idx| idx < sets.dim()) {
            return quantities.iter().map(|&idx| sets.column(idx).collect()).collect();
        }
        let (mut machine, mut columns) = (self.model.quantity_machine(), vec![Vec::new(); quantities.len()]);
        for set in sets.iter().take(((BUDGET / machine.cost()) as usize).max(100)) {
            let values = machine.run(set);
            columns.iter_mut().zip(quantities).for_each(|(column, &idx)| column.push(values[idx]));
        }
        columns
    }

    /// The parameters that the data were simulated with, if all are known.
    pub fn true_parameters(&self) -> Option<Vec<f64>> {
        let truth = self.truth.as_ref()?;
        self.model.parts.parameters.iter().map(|parameter| truth.get(&parameter.name).copied()).collect()
    }

    /// The value of each quantity that the data were simulated with, where that is known.
    pub fn truths(&self) -> Vec<Option<f64>> {
        let of_parameter = |(idx, parameter): (usize, &Parameter)| {
            let value = *self.truth.as_ref()?.get(&parameter.name)?;
            let is_periodic =
                parameter.coordinate.is_some_and(|axis| self.model.symmetry().is_periodic[axis]);
            Some(match (parameter.limits, self.estimates.get(idx)) {
                // A phase is shown centred on its mode, which may be a whole turn from the true value.
                ([Some(low), Some(high)], Some(centre)) if is_periodic => {
                    value + ((centre.value - value) / (high - low)).round() * (high - low)
                }
                _ => value,
            })
        };
        let mut truths: Vec<_> = self.model.parts.parameters.iter().enumerate().map(of_parameter).collect();
        if let Some(values) = truths.iter().copied().collect::<Option<Vec<f64>>>() {
            truths = self.model.quantity_machine().run(&values).iter().copied().map(Some).collect();
        }
        truths.resize(self.model.quantity_names().len(), None);
        truths.into_iter().map(|truth| truth.filter(|_| self.truth.is_some())).collect()
    }
}

/// The parameters at the peak. Within a mode, or with no peak, they are the likeliest of some draws.
pub fn best_fit(model: &Model, report: &Report, mode: Option<usize>) -> Option<Vec<f64>> {
    match report.findings.peak.as_ref().filter(|_| mode.is_none()) {
        Some(peak) => Some(peak.values[..report.findings.n_parameters].to_vec()),
        None => likeliest(model, &draws(report, mode)).or_else(|| {
            // A mode may be too light to have any of the draws.
            let means = &report.findings.modes[mode?].quantities[..report.findings.n_parameters];
            Some(means.iter().map(|mean| mean.value).collect())
        }),
    }
}

fn likeliest(model: &Model, draws: &Points) -> Option<Vec<f64>> {
    let Some(mut likelihood) = model.light_likelihood_machine() else {
        return draws.iter().next().map(<[f64]>::to_vec);
    };
    let n_tried = ((BUDGET / likelihood.cost()) as usize).clamp(1, 2000);
    let scored = draws.iter().take(n_tried).map(|draw| (likelihood.run(draw)[0].max(f64::MIN), draw));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, draw)| draw.to_vec())
}

fn draws(report: &Report, mode: Option<usize>) -> Points {
    let Some(gallery) = &report.gallery else { return Points::new(report.findings.n_parameters) };
    let is_wanted = |&idx: &usize| mode.is_none_or(|mode| gallery.mode_of[idx] == mode);
    gallery.shown.select((0..gallery.shown.len()).filter(is_wanted))
}
