//! A finished run, and the runs that a project keeps so that they can be compared.

use super::{Dataset, NamedModel, Origin, Project, Report, Spec};
use crate::data::unused;
use crate::infer::Settings;
use crate::model::Model;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub struct Fitted {
    pub spec: Spec,
    /// The column to plot against, where the user had chosen one.
    pub x: Option<String>,
    pub model: Rc<Model>,
    pub report: Report,
}

/// All that reproduces a run, and nothing of its result.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptRun {
    /// It bears the name of the run.
    pub model: NamedModel,
    pub settings: Settings,
    tables: Vec<KeptTable>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct KeptTable {
    dataset: Dataset,
    /// Whether its cells are those of the project's table in the same position, and so are not stored again.
    is_shared: bool,
}

impl KeptRun {
    pub fn spec(&self, project: &Project) -> Spec {
        let whole =
            |(idx, kept): (usize, &KeptTable)| match project.tables.get(idx).filter(|_| kept.is_shared) {
                Some(shared) => Dataset { origin: shared.origin.clone(), ..kept.dataset.clone() },
                None => kept.dataset.clone(),
            };
        let (text, tables) = (self.model.text.clone(), self.tables.iter().enumerate().map(whole).collect());
        Spec { text, tables, settings: self.settings.clone(), wants_loo: false }
    }

    /// The tables as they are stored.
    pub fn datasets_mut(&mut self) -> impl Iterator<Item = &mut Dataset> {
        self.tables.iter_mut().map(|kept| &mut kept.dataset)
    }
}

impl Project {
    /// Keeps the model that is shown, with the data and the settings as they are now.
    pub fn keep_run(&mut self) {
        let numbered = |number| format!("{} (run {number})", self.model().name);
        let name = unused(1, numbered, |name| self.runs.iter().any(|run| run.model.name == name));
        let shared = |dataset: &Dataset| KeptTable {
            dataset: Dataset { origin: Origin::Rows(Default::default()), ..dataset.clone() },
            is_shared: true,
        };
        self.runs.push(KeptRun {
            model: NamedModel { name, ..self.model().clone() },
            settings: self.settings.clone(),
            tables: self.tables.iter().map(shared).collect(),
        });
    }

    pub fn is_kept(&self, spec: &Spec) -> bool {
        self.runs.iter().any(|run| run.spec(self) == *spec)
    }

    /// To be called after each change. A kept run takes its own copy of cells that the project no longer has.
    pub fn preserve_runs(&mut self, before: &Self) {
        for run in &mut self.runs {
            for (idx, (kept, old)) in run.tables.iter_mut().zip(&before.tables).enumerate() {
                if kept.is_shared && self.tables.get(idx).is_none_or(|new| new.origin != old.origin) {
                    (kept.dataset.origin, kept.is_shared) = (old.origin.clone(), false);
                }
            }
        }
    }

    /// What a comparison fits: each model as it is now, unless it has been kept so, and each kept run.
    pub fn candidates(&self) -> Vec<(&NamedModel, Spec)> {
        let current = (0..self.models.len()).filter(|&idx| !self.is_kept(&self.spec(idx))).map(|idx| {
            let mut spec = self.spec(idx);
            // Starting values belong to one model's parameters, and no evidence depends on them.
            spec.settings.start.clear();
            (&self.models[idx], spec)
        });
        current.chain(self.runs.iter().map(|run| (&run.model, run.spec(self)))).collect()
    }
}
