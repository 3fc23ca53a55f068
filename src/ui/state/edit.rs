//! The changes that a user can make to a project.

use crate::data::Table;
use crate::project::{NamedModel, Origin, Project};
use std::sync::Arc;

pub enum Edit {
    Retitle(String),
    WriteModel(String),
    ShowModel(usize),
    /// The new model starts as a copy of the one shown, since rivals mostly differ by a line or two.
    AddModel,
    RenameModel(String),
    RemoveModel,
    /// Gives the table at this position with its columns renamed.
    RenameColumns(usize, Table),
    RemoveTable(usize),
    ChooseMethod(String),
    /// An empty value stands for the default.
    SetOption(String, String),
    SetSeed(u64),
    SetEss(Option<u32>),
    SetStart(String, Option<f64>),
}

impl Edit {
    pub(super) fn is_destructive(&self) -> bool {
        matches!(self, Self::RemoveModel | Self::RemoveTable(_))
    }

    pub(super) fn apply(self, project: &mut Project) {
        let Project { title, tables, models, active, settings, .. } = project;
        match self {
            Self::Retitle(text) => *title = text,
            Self::WriteModel(text) => models[*active].text = text,
            Self::ShowModel(idx) => *active = idx,
            Self::AddModel => {
                let name = unused(
                    models.len(),
                    |idx| format!("Model {}", idx + 1),
                    |name| models.iter().any(|model| model.name == name),
                );
                models.push(NamedModel { name, ..models[*active].clone() });
                *active = models.len() - 1;
            }
            Self::RenameModel(name) => models[*active].name = name,
            Self::RemoveModel if models.len() > 1 => {
                models.remove(*active);
                *active = active.saturating_sub(1);
            }
            Self::RemoveModel => {}
            Self::RenameColumns(idx, renamed) => {
                let dataset = &mut tables[idx];
                let Ok(table) = dataset.table() else { return };
                let ranges = dataset.ranges.iter_mut().map(|range| &mut range.column);
                for name in ranges.chain(models.iter_mut().filter_map(|model| model.x.as_mut())) {
                    if let Some(position) = table.columns.iter().position(|column| column.name == *name) {
                        name.clone_from(&renamed.columns[position].name);
                    }
                }
                dataset.origin = Origin::Rows(Arc::new(renamed));
            }
            Self::RemoveTable(idx) => drop(tables.remove(idx)),
            Self::ChooseMethod(method) => {
                settings.method = method;
                settings.options.clear();
            }
            Self::SetOption(name, value) if value.is_empty() => drop(settings.options.remove(&name)),
            Self::SetOption(name, value) => drop(settings.options.insert(name, value)),
            Self::SetSeed(seed) => settings.seed = seed,
            Self::SetEss(ess) => settings.ess = ess,
            Self::SetStart(name, Some(value)) => _ = settings.start.insert(name, value),
            Self::SetStart(name, None) => _ = settings.start.remove(&name),
        }
    }
}

/// The first name, numbered from `first` up, that is not taken.
pub(super) fn unused(
    first: usize,
    name: impl Fn(usize) -> String,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    (first..).map(name).find(|name| !is_taken(name)).expect("only so many names are taken")
}
