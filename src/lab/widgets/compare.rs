//! The `compare` widget: several models of one table, or several methods on one model, side by side.

mod standings;
mod trail;

pub use standings::{Attempt, Standings};
pub use trail::Trail;

use super::run::{Tuning, require_among};
use super::{Read, Widget};
use crate::lab::options::finite;
use crate::lab::{Bench, Hitch, Numbers, Options, Subject};
use crate::math::dot;
use crate::model::{Model, Residuals};
use crate::plot::{Axis, Figure, evidence};
use crate::project::{Findings, NamedModel, Project, Report, Spec};
use serde::{Deserialize, Serialize};

const MAX_MODELS: usize = 8;
const VIEWS: [&str; 3] = ["evidence", "fits", "residuals"];

pub struct Compare {
    rivals: Vec<Rival>,
    pub labels: Vec<String>,
    data: Vec<String>,
    table: Table,
    has_methods: bool,
    /// Those of the table, and those of the corner plot.
    quantities: Vec<String>,
    pub corner: Vec<String>,
    /// What the evidence is plotted against, and its value for each model.
    axis: (String, Vec<f64>),
    views: Vec<String>,
    pub is_live: bool,
    pub knobs: Vec<String>,
    /// The knob against which Bayes factors are plotted as the student moves it.
    track: Option<String>,
}

struct Rival {
    /// What its numbers start with: the name of its model, or of its method.
    id: String,
    model: String,
    tuning: Tuning,
}

#[derive(Clone, Copy, PartialEq)]
enum Table {
    BestFits,
    /// Each fit's own results, with no ranking.
    Posteriors,
    Evidence,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparing {
    pub has_run: bool,
    pub trail: Trail,
}

impl Read for Compare {
    fn read(options: &mut Options) -> Self {
        let (rivals, has_methods) = (rivals(options), options.has("methods"));
        let ids = || rivals.iter().map(|rival| rival.id.clone()).collect();
        let labels = Some(options.list("labels")).filter(|labels| !labels.is_empty()).unwrap_or_else(ids);
        let numbers = |text: &str| text.split(',').map(finite).collect::<Result<Vec<f64>, _>>();
        let numbers =
            options.parsed("numbers", numbers).unwrap_or((1..=rivals.len()).map(|n| n as f64).collect());
        for (key, len) in [("labels", labels.len()), ("numbers", numbers.len())] {
            if len != rivals.len() {
                let what = if has_methods { "methods" } else { "models" };
                options.complain(key, format!("There are {} {what}, but {len} {key}.", rivals.len()));
            }
        }
        let views = options.list("show");
        if let Some(view) = views.iter().find(|view| !VIEWS.contains(&view.as_str())) {
            options.complain(
                "show",
                format!("`{view}` cannot be shown. There are `evidence`, `fits` and `residuals`."),
            );
        }
        let tables = ["posteriors", "evidence", "best-fits"];
        let tables = if has_methods { &tables[..1] } else { &[tables[1], tables[2], tables[0]] };
        Self {
            table: match options.one_of("table", tables) {
                "evidence" => Table::Evidence,
                "best-fits" => Table::BestFits,
                _ => Table::Posteriors,
            },
            quantities: options.list("quantities"),
            corner: options.list("corner"),
            axis: (options.text("axis").unwrap_or("Model".to_owned()), numbers),
            data: options.names("data", "data"),
            is_live: options.flag("live").unwrap_or(false),
            knobs: options.names("knobs", "knob"),
            track: options.names("track", "knob").pop(),
            rivals,
            labels,
            has_methods,
            views,
        }
    }
}

impl Widget for Compare {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        self.track.iter().try_for_each(|knob| bench.number(knob).map(drop))?;
        let models = self.specs("", bench)?.iter().map(compiled).collect::<Result<Vec<_>, _>>()?;
        require_among(
            self.quantities.iter().chain(&self.corner),
            &models.iter().flat_map(Model::quantity_names).collect::<Vec<_>>(),
        )
    }

    fn specs(&self, _: &str, bench: &Bench) -> Result<Vec<Spec>, Hitch> {
        self.rivals
            .iter()
            .map(|rival| bench.spec(&self.subject(rival), rival.tuning.settings(bench)?))
            .collect()
    }

    fn numbers(&self, name: &str, bench: &Bench, reports: &[&Report]) -> Result<Numbers, Hitch> {
        let specs = self.specs(name, bench)?;
        let models = specs.iter().map(compiled).collect::<Result<Vec<_>, _>>()?;
        let attempts: Vec<Attempt> =
            models.iter().zip(reports).map(|(model, report)| Some(Ok((model, &report.findings)))).collect();
        Ok(self.standings(&specs, &attempts).numbers)
    }
}

fn rivals(options: &mut Options) -> Vec<Rival> {
    let (models, methods, tuning) =
        (options.names("models", "model"), options.list("methods"), Tuning::read(options));
    let mut rivals = Vec::new();
    match (&models[..], &methods[..]) {
        (_, []) => rivals.extend(models.into_iter().map(|model| Rival {
            id: model.clone(),
            model,
            tuning: tuning.clone(),
        })),
        ([model], _) => {
            for method in methods {
                match tuning.with(&format!("method = {method}")) {
                    Ok(tuning) => {
                        rivals.push(Rival { id: method.replace('-', "_"), model: model.clone(), tuning })
                    }
                    Err(message) => options.complain("methods", message),
                }
            }
        }
        _ => options.complain("methods", "`methods:` are compared on one model."),
    }
    if !(2..=MAX_MODELS).contains(&rivals.len()) {
        options.complain("models", format!("Name from 2 to {MAX_MODELS} `models` or `methods` to compare."));
    }
    rivals
}

pub(super) fn compiled(spec: &Spec) -> Result<Model, Hitch> {
    Ok(spec.compile().map_err(|failure| failure.describe(&spec.text))?)
}

/// At the best fit. There is none where the noise level is fitted, or the likelihood has no residuals.
pub(super) fn chi_squared(model: &Model, findings: &Findings) -> Option<f64> {
    let mut residuals = Residuals::new(model).ok().filter(|residuals| residuals.noise.is_none())?;
    let n_data = residuals.n_data;
    let values = &residuals.values(&findings.peak.as_ref()?.values[..findings.n_parameters])[..n_data];
    Some(dot(values, values))
}

impl Compare {
    fn subject(&self, rival: &Rival) -> Subject {
        Subject { model: rival.model.clone(), data: self.data.clone() }
    }

    pub fn shows(&self, view: &str) -> bool {
        self.views.iter().any(|shown| shown == view)
    }

    /// One project with every model.
    pub fn project(&self, bench: &Bench) -> Result<Project, Hitch> {
        let (specs, mut project) = (self.specs("", bench)?, bench.project(&self.subject(&self.rivals[0]))?);
        if !self.has_methods {
            project.models = specs
                .iter()
                .zip(&self.labels)
                .map(|(spec, label)| NamedModel::new(label, &spec.text))
                .collect();
        }
        Ok(Project { settings: specs[0].settings.clone(), ..project })
    }

    pub fn evidence_figure(&self, standings: &Standings) -> Option<Figure> {
        let (label, places) = &self.axis;
        let entries = places.iter().zip(&standings.comparison.models);
        let series: Vec<_> =
            entries.filter_map(|(&place, entry)| Some((place, entry.log_evidence?))).collect();
        let (low, high) = crate::math::stats::extent(places);
        let margin = if high > low { 0.08 * (high - low) } else { 1.0 };
        let is_whole = places.iter().all(|place| place.fract() == 0.0);
        let x = Axis { is_whole, ..Axis::new(label).range(low - margin, high + margin) };
        (self.shows("evidence") && !series.is_empty()).then(|| evidence::across_models(x, &series))
    }
}
