//! A posterior as its figures see it, whether the fit is finished or still running.

use super::fit::{Stage, spans_decades};
use super::{Axis, Chart, Cloud, CornerAxis, CornerPlot, Figure, Gaussian, Layer, Mark, NEUTRAL, Panel};
use crate::analysis::corner::Corner;
use crate::analysis::density::Marginal;
use crate::analysis::predictive;
use crate::infer::Estimate;
use crate::math::stats::Rounded;
use crate::math::{Points, random};
use crate::model::{Model, Target};
use crate::project::runs::Fitted;
use crate::project::{Dataset, Origin, Report};
use std::rc::Rc;

/// How many quantities a corner plot shows until the reader chooses.
const N_QUANTITIES: usize = 7;
const POSTERIOR: usize = 0;
const LEAST_SQUARES: usize = 1;
const PRIOR: usize = 2;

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
        }
    }

    /// The draws that a fit has come to so far.
    pub fn glimpsed(model: Rc<Model>, tables: Vec<Dataset>, draws: Points) -> Self {
        let best = likeliest(&model, &draws);
        let (estimates, corner, x, least_squares) = Default::default();
        Self { model, tables, x, best, draws, estimates, corner, least_squares, is_glimpse: true }
    }

    /// `x` overrules the column that was chosen at the time of the fit.
    pub fn stage(&self, x: Option<&str>) -> Stage {
        Stage::new(&self.model, &self.tables, x.or(self.x.as_deref()))
    }

    /// The same, folded on to the best period. That of a fit under way would jump about, so it has none.
    pub fn folded(&self, x: Option<&str>) -> Option<Stage> {
        let best = self.best.as_ref().filter(|_| !self.is_glimpse)?;
        Stage::folded(&self.model, &self.tables, x.or(self.x.as_deref()), best)
    }

    pub fn prior_draws(&self, n: usize) -> Points {
        predictive::prior_draws(&mut Target::new(self.model.clone()), n, &mut random::stream(1, &[2]))
    }

    pub fn has_least_squares(&self) -> bool {
        self.least_squares.is_some()
    }

    /// The quantities that have a distribution to show, parameters first.
    pub fn varying(&self) -> Vec<String> {
        let n_known = match &self.least_squares {
            _ if !self.draws.is_empty() => usize::MAX,
            Some((mean, _)) => mean.len(),
            None => 0,
        };
        let varies = |idx: usize| {
            self.estimates
                .get(idx)
                .is_none_or(|found| found.error > 1e-15 * found.value.abs() && found.error.is_finite())
        };
        let names = self.model.quantity_names().into_iter().enumerate().take(n_known);
        names.filter(|&(idx, _)| varies(idx)).map(|(_, name)| name.to_owned()).collect()
    }

    /// The quantities that a corner plot starts with.
    pub fn leading(&self) -> Vec<String> {
        self.varying().into_iter().take(N_QUANTITIES).collect()
    }

    /// Without draws, the ellipses of least squares are all there is to show, and are always drawn.
    pub fn corner(&self, names: &[String], has_ellipses: bool) -> Figure {
        let (all, truths) = (self.model.quantity_names(), self.truths());
        let axis = |name: &String| {
            let idx = all.iter().position(|found| found == name)?;
            let estimate = self.estimates.get(idx).map(|found| Rounded::new(found.value, found.error));
            let title = estimate.map_or(name.clone(), |estimate| format!("{name} = {estimate}"));
            Some(CornerAxis { name: name.clone(), title, truth: truths[idx] })
        };
        let cloud = self.cloud(names, "", POSTERIOR);
        let gaussian = self.gaussian("Least squares (68%, 95%)", LEAST_SQUARES);
        Figure::Corner(CornerPlot {
            quantities: names.iter().filter_map(axis).collect(),
            gaussians: gaussian.filter(|_| has_ellipses || cloud.is_none()).into_iter().collect(),
            clouds: cloud.into_iter().collect(),
        })
    }

    fn cloud(&self, names: &[String], label: &str, colour: usize) -> Option<Cloud> {
        let all = self.model.quantity_names();
        let own = || names.iter().filter_map(|name| all.iter().position(|found| found == name));
        let corner = match own().all(|idx| self.corner.marginal(all[idx]).is_some()) {
            _ if self.draws.is_empty() => return None,
            true => self.corner.clone(),
            false => {
                let quantities = self.quantities(&self.draws);
                let columns: Vec<Vec<f64>> = own().map(|idx| quantities.column(idx).collect()).collect();
                Corner::new(
                    &own().map(|idx| all[idx]).zip(columns.iter().map(Vec::as_slice)).collect::<Vec<_>>(),
                )
            }
        };
        Some(Cloud { label: label.to_owned(), colour, corner })
    }

    fn gaussian(&self, label: &str, colour: usize) -> Option<Gaussian> {
        let (mean, covariance) = self.least_squares.clone()?;
        let names = self.model.parts.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        Some(Gaussian { label: label.to_owned(), colour, names, mean, covariance })
    }

    fn quantities(&self, sets: &Points) -> Points {
        let (mut machine, mut all) =
            (self.model.quantity_machine(), Points::new(self.model.quantity_names().len()));
        sets.iter().for_each(|set| all.push(machine.run(set)));
        all
    }

    /// The value of each quantity that the data were simulated with, where that is known.
    fn truths(&self) -> Vec<Option<f64>> {
        let truth = self.tables.iter().find_map(|dataset| match &dataset.origin {
            Origin::Recipe(recipe) => Some(&recipe.truth),
            _ => None,
        });
        let of_parameter = |(idx, parameter): (usize, &crate::model::Parameter)| {
            let value = *truth?.get(&parameter.name)?;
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
        let parameters = self.model.parts.parameters.iter().enumerate();
        let values: Vec<f64> = parameters.map(|found| of_parameter(found).unwrap_or(f64::NAN)).collect();
        let mut machine = self.model.quantity_machine();
        machine.run(&values).iter().map(|&value| value.is_finite().then_some(value)).collect()
    }

    /// The prior and the posterior of one quantity, each scaled to a height of 1.
    pub fn against_prior(&self, name: &str) -> Option<Figure> {
        let idx = self.model.quantity_names().iter().position(|found| *found == name)?;
        let column =
            |sets: &Points| self.quantities(sets).column(idx).filter(|x| x.is_finite()).collect::<Vec<_>>();
        let is_improper = match self.model.parts.parameters.get(idx) {
            Some(parameter) => parameter.is_flat,
            None => self.model.improper_parameter().is_some(),
        };
        let n_draws = if is_improper { 0 } else { (60_000 / self.draws.dim().max(1)).clamp(300, 12_000) };
        let (prior, posterior) = (column(&self.prior_draws(n_draws)), column(&self.draws));
        let is_log = spans_decades(&prior, 40.0) && posterior.iter().all(|&x| x > 0.0);
        let density = |draws: &[f64], label: &str, colour: usize| {
            let marginal =
                Marginal::new(&draws.iter().map(|&x| if is_log { x.ln() } else { x }).collect::<Vec<_>>())?;
            let x: Vec<f64> = marginal.grid().into_iter().map(|x| if is_log { x.exp() } else { x }).collect();
            let peak = marginal.density.iter().copied().fold(0.0, f64::max);
            let y: Vec<f64> = marginal.density.iter().map(|density| density / peak).collect();
            let area = Mark::Band { x: x.clone(), low: vec![0.0; x.len()], high: y.clone() };
            Some([Layer::new(area, colour), Layer::new(Mark::Line { x, y }, colour).label(label)])
        };
        let densities = [density(&prior, "Prior", PRIOR), Some(density(&posterior, "Posterior", POSTERIOR)?)];
        let truth = self.truths()[idx]
            .map(|truth| Layer::new(Mark::VerticalRule(truth), NEUTRAL).label("True value"));
        let layers = densities.into_iter().flatten().flatten().chain(truth).collect();
        let y = Axis::new(if is_log { "Relative density per decade" } else { "Relative density" })
            .range(0.0, 1.08);
        let x = Axis { is_log, ..Axis::new(name) };
        Some(Figure::Chart(Chart { x, panels: vec![Panel::new(y, layers).weight(0.55)] }))
    }
}

/// The quantities that several runs have, those that they share first.
pub fn shared_quantities(runs: &[(&str, &Posterior)]) -> Vec<String> {
    let all: Vec<String> = runs.iter().flat_map(|(_, posterior)| posterior.varying()).collect();
    let firsts = all.iter().enumerate().filter(|&(idx, name)| !all[..idx].contains(name));
    let (shared, single): (Vec<_>, Vec<_>) = firsts.partition(|&(idx, name)| all[idx + 1..].contains(name));
    shared.into_iter().chain(single).map(|(_, name)| name.clone()).collect()
}

/// Several named runs in one corner plot, in the colours that their curves have.
pub fn overlaid(runs: &[(&str, &Posterior)], names: &[String]) -> Figure {
    let truths: Vec<_> = runs.iter().map(|(_, run)| (run.model.quantity_names(), run.truths())).collect();
    let axis = |name: &String| {
        let truth =
            truths.iter().find_map(|(all, truths)| truths[all.iter().position(|found| found == name)?]);
        CornerAxis { name: name.clone(), title: name.clone(), truth }
    };
    let mut plot = CornerPlot { quantities: names.iter().map(axis).collect(), ..CornerPlot::default() };
    for (colour, (label, posterior)) in runs.iter().enumerate() {
        match posterior.cloud(names, label, colour) {
            Some(cloud) => plot.clouds.push(cloud),
            None => plot.gaussians.extend(posterior.gaussian(label, colour)),
        }
    }
    Figure::Corner(plot)
}

/// The parameters at the peak. Within a mode, or with no peak, they are the likeliest of some draws.
pub fn best_fit(model: &Model, report: &Report, mode: Option<usize>) -> Option<Vec<f64>> {
    match report.findings.peak.as_ref().filter(|_| mode.is_none()) {
        Some(peak) => Some(peak.values[..report.findings.n_parameters].to_vec()),
        None => likeliest(model, &draws(report, mode)),
    }
}

fn likeliest(model: &Model, draws: &Points) -> Option<Vec<f64>> {
    /// In nanoseconds, roughly.
    const BUDGET: f64 = 5e6;
    let mut likelihood = model.likelihood_machine();
    let n_tried = ((BUDGET / likelihood.cost()) as usize).clamp(1, 2000);
    let scored = draws.iter().take(n_tried).map(|draw| (likelihood.run(draw)[0].max(f64::MIN), draw));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, draw)| draw.to_vec())
}

fn draws(report: &Report, mode: Option<usize>) -> Points {
    let Some(gallery) = &report.gallery else { return Points::new(report.findings.n_parameters) };
    let is_wanted = |&idx: &usize| mode.is_none_or(|mode| gallery.mode_of[idx] == mode);
    gallery.shown.select((0..gallery.shown.len()).filter(is_wanted))
}
