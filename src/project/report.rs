//! Everything that is known about a finished fit.

use super::Spec;
use crate::analysis::comparison::Subject;
use crate::analysis::corner::Corner;
use crate::analysis::goodness::{self, Goodness};
use crate::analysis::modes::{self, Arranged, Mode};
use crate::analysis::summary::Statistic;
use crate::analysis::{notices, predictive};
use crate::infer::methods::least_squares;
use crate::infer::{Details, Estimate, Layout, Outcome, Peak, Sample};
use crate::math::Points;
use crate::math::random::{self, Rng};
use crate::math::stats::Loo;
use crate::model::{Model, Tally, Target, quoted_list};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The equal-weight draws that checks and curves are made from.
const N_CHECKED: usize = 2000;
/// The nanoseconds that a method spends on each point besides the likelihood, roughly.
const SAMPLING_COST: f64 = 1000.0;
/// The most numbers that are kept for export.
const MAX_EXPORTED: usize = 5_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub findings: Findings,
    /// None if it was not asked for, or the method draws nothing.
    pub gallery: Option<Gallery>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub method: String,
    pub seed: u64,
    /// Why the result is unreliable. It is `ok` if there are none.
    pub troubles: Vec<String>,
    /// What the user should know about a result that may be right all the same.
    pub notes: Vec<String>,
    pub evidence: Option<Estimate>,
    /// Of every quantity. The first `n_parameters` are the parameters.
    pub names: Vec<String>,
    /// Of the draws as they are. Empty for a method that gives no uncertainties.
    pub summary: Vec<Statistic>,
    pub n_parameters: usize,
    /// The summary for a reader, with identical components in order and phases centred.
    pub shown: Vec<Statistic>,
    /// How `shown` differs from `summary`.
    pub arrangement: Vec<String>,
    pub modes: Vec<Mode>,
    pub peak: Option<Peak>,
    pub why_no_peak: Option<String>,
    pub goodness: Vec<Goodness>,
    pub loo: Option<Result<Loo, String>>,
    pub subject: Subject,
    pub details: Details,
    pub tally: Tally,
    pub seconds: f64,
    /// Roughly the seconds that its evaluations would take on an idle computer.
    pub work: f64,
}

/// What figures and exports are made from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gallery {
    pub draws: Draws,
    /// Equal-weight draws of the parameters as they are shown, in random order, with the mode of each.
    pub shown: Points,
    pub mode_of: Vec<usize>,
    pub corner: Corner,
    /// The least-squares values of the parameters and their covariance, where that method suits the model.
    pub least_squares: Option<(Vec<f64>, Vec<Vec<f64>>)>,
}

/// Equal-weight draws of every quantity, one chain after another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draws {
    #[serde(with = "crate::math::floats::nested")]
    pub columns: Vec<Vec<f64>>,
    pub n_chains: usize,
    /// How many of the run's kept steps each of these stands for.
    pub stride: usize,
}

impl Findings {
    pub fn is_reliable(&self) -> bool {
        self.troubles.is_empty()
    }

    /// Whether a fit with `growth` times the data would be worth making unasked. A very small one is,
    /// even if the computer happened to be busy this time.
    pub fn is_quick(&self, growth: f64) -> bool {
        self.seconds * growth < 2.0 || self.work * growth < 0.3
    }

    pub fn has_chains(&self) -> bool {
        self.shown.iter().any(|statistic| statistic.mixing.is_some())
    }

    /// Whether the modes other than the main one hold as much as 1% between them.
    pub fn has_several_modes(&self) -> bool {
        self.modes.len() > 1 && self.modes[0].probability < 0.99
    }
}

impl Report {
    pub(super) fn new(
        spec: &Spec,
        model: &Rc<Model>,
        outcome: Outcome,
        tally: Tally,
        with_gallery: bool,
        elapsed: impl Fn() -> f64,
    ) -> Self {
        let Outcome { sample, evidence, peak, troubles, notes, details } = outcome;
        let (names, n_parameters) = (model.quantity_names(), model.parts.parameters.len());
        let (peak, why_no_peak) = peak.map_or((None, None), |peak| (peak.clone().ok(), peak.err()));
        let estimates = details.least_squares.as_ref().map(|fit| fit.estimates.clone());
        let summary: Vec<Statistic> = match &sample {
            Some(sample) => summarise(&names, sample),
            None => names
                .iter()
                .zip(estimates.unwrap_or_default())
                .map(|(name, estimate)| Statistic::of_estimate(name, estimate))
                .collect(),
        };
        let mut findings = Findings {
            method: spec.settings.method.clone(),
            seed: spec.settings.seed,
            names: names.iter().map(|&name| name.to_owned()).collect(),
            notes: [left_out(spec, model), notes, undefined(tally, &summary)].concat(),
            shown: summary.clone(),
            subject: Subject::of(model),
            arrangement: Vec::new(),
            modes: Vec::new(),
            goodness: Vec::new(),
            loo: None,
            seconds: 0.0,
            work: 1e-9 * tally.evaluations as f64 * (model.likelihood_machine().cost() + SAMPLING_COST),
            troubles,
            evidence,
            summary,
            n_parameters,
            peak,
            why_no_peak,
            details,
            tally,
        };
        let mut rng = random::stream(spec.settings.seed, &[1]);
        let arranged = sample.as_ref().map(|sample| modes::arrange(model, sample));
        let picks = arranged.as_ref().map_or_default(|arranged| arranged.sample.pick(N_CHECKED, &mut rng));
        let mut shown = Points::new(n_parameters);
        if let Some((sample, arranged)) = sample.as_ref().zip(arranged.as_ref()) {
            picks.iter().for_each(|&idx| shown.push(&arranged.sample.draw(idx, n_parameters)));
            findings.summarise_again(sample, &arranged.sample);
            findings.describe(model, arranged, &picks, &shown, &mut rng);
        }
        findings.check_fit(model, &shown, &mut rng);
        findings.loo =
            (spec.wants_loo && !shown.is_empty()).then(|| predictive::leave_one_out(model, &shown));
        findings.seconds = elapsed();

        let gallery =
            sample.as_ref().zip(arranged.as_ref()).filter(|_| with_gallery).map(|(sample, arranged)| {
                let mode_of: Vec<usize> = picks.iter().map(|&idx| arranged.mode_of[idx]).collect();
                Gallery {
                    draws: Draws::of(sample, &mut rng),
                    corner: corner(&names, &arranged.sample, &mut rng),
                    least_squares: least_squares_near(model, &shown, &mode_of),
                    shown,
                    mode_of,
                }
            });
        Self { findings, gallery }
    }
}

impl Findings {
    /// For the quantities that were arranged for a reader.
    fn summarise_again(&mut self, drawn: &Sample, arranged: &Sample) {
        for ((statistic, before), after) in self.shown.iter_mut().zip(&drawn.columns).zip(&arranged.columns) {
            if before != after {
                *statistic = Statistic::of_column(&statistic.name, arranged, after);
            }
        }
    }

    fn describe(
        &mut self,
        model: &Rc<Model>,
        arranged: &Arranged,
        picks: &[usize],
        shown: &Points,
        rng: &mut Rng,
    ) {
        (self.arrangement, self.modes) = (arranged.changes.clone(), arranged.modes.clone());
        let notable = || self.modes.iter().map(|mode| mode.probability).filter(|&share| share >= 0.01);
        if self.has_several_modes() {
            let is_most = notable().count() > 1 && notable().sum::<f64>() > 0.9;
            let count = if is_most { notable().count() } else { self.modes.len() };
            self.notes.push(format!("The posterior has {count} separate modes, so one mean and sd do not describe it. Read each mode's own values."));
        }
        let main_mode = shown.select((0..picks.len()).filter(|&idx| arranged.mode_of[picks[idx]] == 0));
        let prior = predictive::prior_draws(&mut Target::new(model.clone()), 1000, rng);
        if !main_mode.is_empty() && self.is_reliable() {
            self.notes.extend(notices::about_priors(model, shown, &main_mode, &prior));
        }
    }

    /// With no draws, the check is made at the best fit.
    fn check_fit(&mut self, model: &Model, draws: &Points, rng: &mut Rng) {
        let best = self.peak.as_ref().map(|peak| &peak.values[..self.n_parameters]).or(draws.iter().next());
        let Some(best) = best else { return };
        let mut only_best = Points::new(self.n_parameters);
        only_best.push(best);
        self.goodness = goodness::check(model, if draws.is_empty() { &only_best } else { draws }, best, rng);
        self.notes.splice(..0, self.goodness.iter().flat_map(|goodness| goodness.warnings.clone()));
    }
}

fn summarise(names: &[&str], sample: &Sample) -> Vec<Statistic> {
    names
        .iter()
        .zip(&sample.columns)
        .map(|(name, column)| Statistic::of_column(name, sample, column))
        .collect()
}

fn left_out(spec: &Spec, model: &Model) -> Vec<String> {
    let describe = |(idx, dataset): (usize, &super::Dataset)| {
        let columns =
            || model.parts.columns.iter().filter(move |column| column.id.0 == idx && column.n_missing > 0);
        let n_missing = columns().map(|column| column.n_missing).max()?;
        let table = if spec.tables.len() > 1 { format!(" of `{}`", dataset.name) } else { String::new() };
        let (rows, were) = if n_missing == 1 { ("row", "was") } else { ("rows", "were") };
        Some(format!(
            "{n_missing} {rows}{table} {were} left out for a missing cell among {}.",
            quoted_list(columns().map(|column| column.name.as_str()))
        ))
    };
    spec.tables.iter().enumerate().filter_map(describe).collect()
}

fn undefined(tally: Tally, summary: &[Statistic]) -> Vec<String> {
    let Tally { evaluations, undefined } = tally;
    let names = quoted_list(
        summary
            .iter()
            .filter(|statistic| !statistic.mean.is_finite())
            .map(|statistic| statistic.name.as_str()),
    );
    let points = (undefined > 0).then(|| format!("The model was undefined (NaN) at {undefined} of the {evaluations} points tried. The likelihood is taken as zero there."));
    points
        .into_iter()
        .chain(
            (!names.is_empty())
                .then(|| format!("There is no mean for {names}: some draws are undefined or infinite.")),
        )
        .collect()
}

/// It starts in the main mode as that is shown, so that labels and phases agree with the corner plot's.
fn least_squares_near(model: &Model, shown: &Points, mode_of: &[usize]) -> Option<(Vec<f64>, Vec<Vec<f64>>)> {
    const MAX_PARAMETERS: usize = 24;
    /// Roughly the nanoseconds spent on choosing a start.
    const BUDGET: f64 = 2e6;
    let mut likelihood = model.likelihood_machine();
    let n_tried = ((BUDGET / likelihood.cost()) as usize).clamp(1, 200);
    // From the tail of a broad posterior it may run into another valley, or into none.
    let main = shown.iter().zip(mode_of).filter(|found| *found.1 == 0 && shown.dim() <= MAX_PARAMETERS);
    let scored = main.take(n_tried).map(|(draw, _)| (likelihood.run(draw)[0], draw));
    least_squares::near(model, scored.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

fn corner(names: &[&str], sample: &Sample, rng: &mut Rng) -> Corner {
    const MAX_DRAWS: usize = 40_000;
    const MAX_COLUMNS: usize = 24;
    let ess = sample.least_ess().map_or(1000.0, |(_, ess)| ess);
    let picks =
        sample.pick(((1.5 * ess) as usize).clamp(1000, MAX_DRAWS).min(sample.n_draws().max(1000)), rng);
    let columns: Vec<Vec<f64>> = sample
        .columns
        .iter()
        .take(MAX_COLUMNS)
        .map(|column| picks.iter().map(|&idx| column[idx]).collect())
        .collect();
    Corner::new(&names.iter().copied().zip(columns.iter().map(Vec::as_slice)).collect::<Vec<_>>())
}

impl Draws {
    fn of(sample: &Sample, rng: &mut Rng) -> Self {
        let limit = MAX_EXPORTED / sample.columns.len().max(1);
        let (picks, n_chains, stride): (Vec<usize>, _, _) = match &sample.layout {
            Layout::Weighted(weights) => {
                let ess = 1.0 / weights.iter().map(|weight| weight * weight).sum::<f64>();
                (sample.pick((ess as usize).clamp(1, limit), rng), 1, 1)
            }
            &Layout::Chains { n_chains, .. } => {
                let (length, stride) = (sample.n_draws() / n_chains, sample.n_draws().div_ceil(limit));
                (
                    (0..n_chains)
                        .flat_map(|chain| (chain * length..(chain + 1) * length).step_by(stride))
                        .collect(),
                    n_chains,
                    stride,
                )
            }
        };
        Self {
            columns: sample
                .columns
                .iter()
                .map(|column| picks.iter().map(|&idx| column[idx]).collect())
                .collect(),
            n_chains,
            stride,
        }
    }

    pub fn chains(&self, quantity: usize) -> Vec<&[f64]> {
        self.columns[quantity].chunks((self.columns[quantity].len() / self.n_chains).max(1)).collect()
    }
}
