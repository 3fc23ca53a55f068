//! `windows`: one model fitted to each window of a spectrum, with a table and totals.

mod table;

use super::compare::compiled;
use super::run::{Tuning, pairs};
use super::spectrum::{Spectrum, Window};
use super::{Read, Widget, cell};
use crate::lab::options::pair;
use crate::lab::{Bench, Hitch, Numbers, Options, Subject, unknown};
use crate::project::{Project, Report, Spec};
use serde::{Deserialize, Serialize};

pub struct Windows {
    spectrum: String,
    /// The model and the method of the fit, and of a second one to set beside it.
    fits: Vec<(String, Tuning)>,
    columns: Vec<Column>,
    pub has_figures: bool,
    pub knobs: Vec<String>,
}

struct Column {
    /// As the author wrote it, such as `versus.area`.
    name: String,
    heading: String,
    has_total: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub has_run: bool,
}

/// The windows, and for each in turn the specs of its fits.
#[derive(Clone, Default, PartialEq)]
pub struct Plan {
    pub windows: Vec<Window>,
    pub specs: Vec<Spec>,
    missing: Option<String>,
}

impl Read for Windows {
    fn read(options: &mut Options) -> Self {
        options.require("spectrum");
        options.require("column");
        let Subject { model, data } = options.subject();
        if !data.is_empty() {
            options.complain("data", "The data of `windows` are those of its `spectrum:`.");
        }
        let first = (model, Tuning::read(options));
        let versus = options.parsed("versus", |text| {
            let (models, settings): (Vec<_>, Vec<_>) =
                pairs(text)?.into_iter().partition(|pair| pair.0 == "model");
            let settings: Vec<String> =
                settings.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            Ok((models.last().map_or(&first.0, |pair| &pair.1).clone(), first.1.with(&settings.join(","))?))
        });
        let totals = options.list("total");
        let columns = options.each("column", |text| {
            let (name, heading) = pair(text).unwrap_or((text, text));
            if name.starts_with("versus.") && versus.is_none() {
                return Err("This column needs a `versus:`.".to_owned());
            }
            Ok(Column {
                name: name.to_owned(),
                heading: heading.to_owned(),
                has_total: totals.iter().any(|total| total == name),
            })
        });
        let names = || columns.iter().map(|column| column.name.as_str());
        if let Some(total) = totals.iter().find(|total| names().all(|name| name != *total)) {
            options.complain("total", unknown("column", total, names()));
        }
        Self {
            spectrum: options.names("spectrum", "spectrum").pop().unwrap_or_default(),
            fits: [first].into_iter().chain(versus).collect(),
            has_figures: options.flag("figures").unwrap_or(true),
            knobs: options.names("knobs", "knob"),
            columns,
        }
    }
}

impl Widget for Windows {
    fn check(&self, bench: &Bench) -> Result<(), Hitch> {
        self.fits.iter().try_for_each(|(model, _)| bench.model(model).map(drop))?;
        let specs = self.plan(bench)?.specs;
        let models = specs[..self.fits.len()].iter().map(compiled).collect::<Result<Vec<_>, _>>()?;
        self.columns.iter().try_for_each(|column| match column.source() {
            (Some(fit), name) => cell::require(name, &models[fit]),
            (None, _) => Ok(()),
        })
    }

    fn specs(&self, _: &str, bench: &Bench) -> Result<Vec<Spec>, Hitch> {
        Ok(self.plan(bench)?.specs)
    }

    fn numbers(&self, _: &str, bench: &Bench, reports: &[&Report]) -> Result<Numbers, Hitch> {
        let plan = self.plan(bench)?;
        let models = plan.specs.iter().map(compiled).collect::<Result<Vec<_>, _>>()?;
        let attempts: Vec<_> =
            models.iter().zip(reports).map(|(model, report)| Some(Ok((model, &report.findings)))).collect();
        Ok(self.tally(&plan, &attempts).numbers)
    }
}

impl Windows {
    pub fn n_fits(&self) -> usize {
        self.fits.len()
    }

    pub fn plan(&self, bench: &Bench) -> Result<Plan, Hitch> {
        let spectrum = bench.lab.widget::<Spectrum>(&self.spectrum).expect("reading has checked its kind");
        let windows = spectrum.windows(&self.spectrum, bench)?;
        let bare = |(model, tuning): &(String, Tuning)| bench.spec(&subject(model), tuning.settings(bench)?);
        let bare: Vec<Spec> = self.fits.iter().map(bare).collect::<Result<_, _>>()?;
        let over = |window: &Window| {
            let tables = vec![window.dataset(&window.id)];
            bare.iter().map(move |spec| Spec { tables: tables.clone(), ..spec.clone() })
        };
        let missing = spectrum.survey(&self.spectrum, bench)?.missing();
        Ok(Plan { specs: windows.iter().flat_map(over).collect(), windows, missing })
    }

    /// One window, with the model of each of its fits.
    pub fn project(&self, bench: &Bench, window: &Window) -> Result<Project, Hitch> {
        let (model, tuning) = &self.fits[0];
        let mut project = bench.project(&subject(model))?;
        for (other, _) in self.fits.iter().filter(|fit| fit.0 != *model) {
            project.models.extend(bench.project(&subject(other))?.models);
        }
        Ok(Project { tables: vec![window.dataset(&window.id)], settings: tuning.settings(bench)?, ..project })
    }
}

fn subject(model: &str) -> Subject {
    Subject { model: model.to_owned(), data: Vec::new() }
}

impl Column {
    /// The fit that it is read from, or none for a true value, and the name of its number there.
    fn source(&self) -> (Option<usize>, &str) {
        match self.name.split_once('.') {
            Some(("versus", name)) => (Some(1), name),
            Some(("truth", name)) => (None, name),
            _ => (Some(0), &self.name),
        }
    }
}
