//! The one value that holds a user's work, its link and file forms, and running it.

pub mod compare;
pub mod dataset;
pub mod examples;
pub mod explore;
pub mod export;
mod fit;
mod json;
mod named_model;
pub mod recipe;
pub mod report;
pub mod runs;
pub mod schedule;
pub mod spectrum;
pub mod store;
pub mod template;
#[cfg(not(target_arch = "wasm32"))]
pub mod threads;
pub mod wording;

pub use compare::{Comparison, Entry, Sensitivity, compare};
pub use dataset::{Dataset, Origin, RowRange};
pub use fit::Fit;
pub use named_model::NamedModel;
pub use recipe::{Planned, Recipe, simulated};
pub use report::{Draws, Findings, Gallery, Report};
pub use store::{ENGINE, FORMAT_VERSION, MAX_LINK_LENGTH};

use crate::infer::{Failure, Settings};
use crate::model::{Model, Problem, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Every field has a default, so a later version can add one and still read what this one wrote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub title: String,
    pub tables: Vec<Dataset>,
    /// Never empty.
    pub models: Vec<NamedModel>,
    /// The model that is shown, and that a link runs.
    pub active: usize,
    pub settings: Settings,
    pub runs: Vec<runs::KeptRun>,
    /// A student's answers to a lab, by question.
    pub answers: BTreeMap<String, String>,
    /// With this the project belongs to the spectrum page, which uses nothing else but its title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spectrum: Option<spectrum::Study>,
    /// The engine that wrote the link or file that this was read from, unless it was this one.
    #[serde(skip)]
    pub other_engine: Option<String>,
}

/// All that decides one fit's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub text: String,
    pub tables: Vec<Dataset>,
    pub settings: Settings,
    /// Whether to spend the time on leave-one-out scores.
    pub wants_loo: bool,
}

impl Default for Project {
    fn default() -> Self {
        let models = vec![NamedModel::new("Model 1", "")];
        Self {
            title: String::new(),
            tables: Vec::new(),
            models,
            active: 0,
            settings: Settings::default(),
            runs: Vec::new(),
            answers: BTreeMap::new(),
            spectrum: None,
            other_engine: None,
        }
    }
}

impl Project {
    pub fn model(&self) -> &NamedModel {
        &self.models[self.active]
    }

    pub fn spec(&self, model: usize) -> Spec {
        Spec {
            text: self.models[model].text.clone(),
            tables: self.tables.clone(),
            settings: self.settings.clone(),
            wants_loo: false,
        }
    }
}

impl Spec {
    pub fn compile(&self) -> Result<Model, Failure> {
        with_sources(&self.tables, |sources| Model::compile_for_fit(&self.text, sources))
    }
}

/// For checking and plotting a model that is being typed.
pub fn compile(text: &str, datasets: &[Dataset]) -> Result<Model, Failure> {
    with_sources(datasets, |sources| Model::compile(text, sources))
}

pub fn with_sources<T>(
    datasets: &[Dataset],
    compile: impl FnOnce(&[Source]) -> Result<T, Vec<Problem>>,
) -> Result<T, Failure> {
    let tables = datasets.iter().map(Dataset::table).collect::<Result<Vec<_>, _>>()?;
    let source = |idx: usize| Source {
        name: &datasets[idx].name,
        table: &tables[idx],
        rows: datasets[idx].kept_rows(&tables[idx]).into(),
    };
    compile(&(0..tables.len()).map(source).collect::<Vec<_>>()).map_err(Failure::Model)
}
