//! The `compare` widget: several models of one table, side by side.

mod trail;

pub use trail::Trail;

use super::Widget;
use super::run::Tuning;
use crate::infer::Failure;
use crate::lab::options::finite;
use crate::lab::{Bench, Hitch, Numbers, Options, Subject};
use crate::math::dot;
use crate::model::{Model, Residuals};
use crate::plot::{Axis, Figure, evidence};
use crate::project::wording::{self, Cells};
use crate::project::{Comparison, Findings, NamedModel, Project, Report, Spec};
use serde::{Deserialize, Serialize};

const MAX_MODELS: usize = 8;
const VIEWS: [&str; 3] = ["evidence", "fits", "residuals"];

pub struct Compare {
    models: Vec<String>,
    pub labels: Vec<String>,
    data: Vec<String>,
    tuning: Tuning,
    /// Whether the table goes beyond the best fits.
    has_evidence: bool,
    /// What the evidence is plotted against, and its value for each model.
    axis: (String, Vec<f64>),
    views: Vec<String>,
    pub is_live: bool,
    pub knobs: Vec<String>,
    /// The knob against which Bayes factors are plotted as the student moves it.
    track: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparing {
    pub has_run: bool,
    pub trail: Trail,
}

/// What is known of one model: nothing yet, why it failed, or its fit.
pub type Attempt<'f> = Option<Result<(&'f Model, &'f Findings), &'f str>>;

/// The comparison as far as it has come.
pub struct Standings {
    pub verdict: Option<String>,
    pub cells: Cells,
    pub notes: Vec<String>,
    pub numbers: Numbers,
    comparison: Comparison,
}

impl Widget for Compare {
    fn read(options: &mut Options) -> Self {
        let models = options.names("models", "model");
        if !(2..=MAX_MODELS).contains(&models.len()) {
            options.complain("models", format!("Name from 2 to {MAX_MODELS} `models` to compare."));
        }
        let labels =
            Some(options.list("labels")).filter(|labels| !labels.is_empty()).unwrap_or(models.clone());
        let numbers = |text: &str| text.split(',').map(finite).collect::<Result<Vec<f64>, _>>();
        let numbers =
            options.parsed("numbers", numbers).unwrap_or((1..=models.len()).map(|n| n as f64).collect());
        for (key, len) in [("labels", labels.len()), ("numbers", numbers.len())] {
            if len != models.len() {
                options.complain(key, format!("There are {} models, but {len} {key}.", models.len()));
            }
        }
        let views = options.list("show");
        if let Some(view) = views.iter().find(|view| !VIEWS.contains(&view.as_str())) {
            options.complain(
                "show",
                format!("`{view}` cannot be shown. There are `evidence`, `fits` and `residuals`."),
            );
        }
        let tuning = Tuning::read(options);
        Self {
            has_evidence: options.one_of("table", &["evidence", "best-fits"]) == "evidence",
            axis: (options.text("axis").unwrap_or("Model".to_owned()), numbers),
            data: options.names("data", "data"),
            is_live: options.flag("live").unwrap_or(false),
            knobs: options.names("knobs", "knob"),
            track: options.names("track", "knob").pop(),
            models,
            labels,
            tuning,
            views,
        }
    }

    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        self.track.iter().try_for_each(|knob| bench.number(knob).map(drop))?;
        self.specs("", bench)?.iter().try_for_each(|spec| compiled(spec).map(drop))
    }

    fn specs(&self, _: &str, bench: &Bench) -> Result<Vec<Spec>, Hitch> {
        let settings = self.tuning.settings(bench)?;
        self.models.iter().map(|model| bench.spec(&self.subject(model), settings.clone())).collect()
    }

    fn numbers(&self, name: &str, bench: &Bench, reports: &[&Report]) -> Result<Numbers, Hitch> {
        let specs = self.specs(name, bench)?;
        let models = specs.iter().map(compiled).collect::<Result<Vec<_>, _>>()?;
        let attempts: Vec<Attempt> =
            models.iter().zip(reports).map(|(model, report)| Some(Ok((model, &report.findings)))).collect();
        Ok(self.standings(&specs, &attempts).numbers)
    }
}

fn compiled(spec: &Spec) -> Result<Model, Hitch> {
    Ok(spec.compile().map_err(|failure| failure.describe(&spec.text))?)
}

/// At the best fit. There is none where the noise level is fitted, or the likelihood has no residuals.
fn chi_squared(model: &Model, findings: &Findings) -> Option<f64> {
    let mut residuals = Residuals::new(model).ok().filter(|residuals| residuals.noise.is_none())?;
    let n_data = residuals.n_data;
    let values = &residuals.values(&findings.peak.as_ref()?.values[..findings.n_parameters])[..n_data];
    Some(dot(values, values))
}

impl Compare {
    fn subject(&self, model: &str) -> Subject {
        Subject { model: model.to_owned(), data: self.data.clone() }
    }

    pub fn shows(&self, view: &str) -> bool {
        self.views.iter().any(|shown| shown == view)
    }

    /// One project with every model.
    pub fn project(&self, bench: &Bench) -> Result<Project, Hitch> {
        let named = |(spec, label): (&Spec, &String)| NamedModel::new(label, &spec.text);
        let models = self.specs("", bench)?.iter().zip(&self.labels).map(named).collect();
        let (settings, first) =
            (self.tuning.settings(bench)?, bench.project(&self.subject(&self.models[0]))?);
        Ok(Project { models, settings, ..first })
    }

    pub fn standings(&self, specs: &[Spec], attempts: &[Attempt]) -> Standings {
        let named: Vec<NamedModel> = self.labels.iter().map(|label| NamedModel::new(label, "")).collect();
        let result = |attempt: &Attempt| match attempt {
            Some(Ok((_, findings))) => Ok((*findings).clone()),
            Some(Err(message)) => Err(Failure::from((*message).to_owned())),
            None => Err(String::new().into()),
        };
        let results: Vec<_> = attempts.iter().map(result).collect();
        let mut comparison =
            Comparison::of(&named.iter().zip(specs.iter().cloned()).collect::<Vec<_>>(), &results);
        let is_complete = attempts.iter().all(Option::is_some);
        for (entry, attempt) in comparison.models.iter_mut().zip(attempts) {
            (entry.run, entry.quantities, entry.warnings) = Default::default();
            // A probability among the first few to finish would mislead.
            entry.standing.take_if(|_| !is_complete || !self.has_evidence);
            entry.log_evidence.take_if(|_| !self.has_evidence);
            entry.reason.take_if(|_| match attempt {
                Some(Ok((_, findings))) => !self.has_evidence && findings.is_reliable(),
                failed => failed.is_none(),
            });
        }

        let (mut numbers, (header, mut rows)) = (Numbers::new(), wording::comparison_cells(&comparison));
        let mut put = |idx: usize, name: &str, value: Option<f64>| {
            numbers.extend(value.map(|value| (format!("{}.{name}", self.models[idx]), value)));
        };
        type Reading = fn(&Model, &Findings) -> Option<f64>;
        let readings: [(&str, &str, usize, Reading); 3] = [
            ("Best log likelihood", "log_likelihood", 2, |_, findings| {
                Some(findings.peak.as_ref()?.log_likelihood)
            }),
            ("Best χ²", "chi_squared", 2, chi_squared),
            ("Parameters", "parameters", 0, |_, findings| Some(findings.n_parameters as f64)),
        ];
        for (label, name, decimals, read) in readings {
            let mut row = vec![label.to_owned()];
            for (idx, attempt) in attempts.iter().enumerate() {
                let value = attempt.and_then(Result::ok).and_then(|(model, findings)| read(model, findings));
                put(idx, name, value);
                row.push(value.map_or("–".to_owned(), |value| format!("{value:.decimals$}")));
            }
            if row[1..].iter().any(|cell| cell != "–") {
                rows.insert(0, row);
            }
        }
        for (idx, entry) in comparison.models.iter().enumerate() {
            put(idx, "log_evidence", entry.log_evidence.map(|found| found.value));
            put(idx, "log_bayes_factor", entry.standing.as_ref().map(|found| found.log_bayes_factor.value));
            put(idx, "probability", entry.standing.as_ref().map(|found| found.probability.value));
        }
        Standings {
            verdict: (is_complete && self.has_evidence).then(|| comparison.verdict.clone()),
            cells: (header, rows),
            notes: wording::comparison_notes(&comparison),
            numbers,
            comparison,
        }
    }

    pub fn evidence_figure(&self, standings: &Standings) -> Option<Figure> {
        let (label, places) = &self.axis;
        let entries = places.iter().zip(&standings.comparison.models);
        let series: Vec<_> =
            entries.filter_map(|(&place, entry)| Some((place, entry.log_evidence?))).collect();
        let (low, high) = crate::math::stats::extent(places);
        let margin = if high > low { 0.08 * (high - low) } else { 1.0 };
        let x = Axis::new(label).range(low - margin, high + margin);
        (self.shows("evidence") && !series.is_empty()).then(|| evidence::across_models(x, &series))
    }
}
