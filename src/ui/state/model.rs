//! The changes that a user can make to the project's models.

use super::{Change, State, unused};
use crate::model::syntax::fixing;
use crate::project::{Dataset, NamedModel, Project};

pub enum ModelAction {
    Write(String),
    Show(usize),
    /// The new model starts as a copy of the one shown, since rivals mostly differ by a line or two.
    Add,
    Rename(String),
    Remove,
    PlotAgainst(String),
    /// Holds a parameter at a value, or changes the value that it is held at.
    Fix(String, f64),
    Free(String),
    /// Simulated tables, or the user's own again.
    UseTables(Vec<Dataset>),
}

impl State {
    pub(super) fn apply_to_model(&mut self, action: ModelAction) {
        let kind = match &action {
            ModelAction::Write(_) => Change::Continuing("model"),
            ModelAction::Rename(_) => Change::Continuing("model name"),
            ModelAction::Fix(name, _) if fixing::find(&self.project.model().text, name).is_some() => {
                Change::Continuing("fixed value")
            }
            _ => Change::Step,
        };
        if matches!(action, ModelAction::UseTables(_)) {
            self.data = Default::default();
        }
        let rewrite = |model: &mut NamedModel, rewrite: &dyn Fn(&str) -> Option<String>| {
            if let Some(text) = rewrite(&model.text) {
                model.text = text;
            }
        };
        self.change(kind, |Project { models, active, tables, settings, .. }| match action {
            ModelAction::Write(text) => models[*active].text = text,
            ModelAction::Show(idx) => *active = idx,
            ModelAction::Add => {
                let name = unused(
                    models.len(),
                    |idx| format!("Model {}", idx + 1),
                    |name| models.iter().any(|model| model.name == name),
                );
                models.push(NamedModel { name, ..models[*active].clone() });
                *active = models.len() - 1;
            }
            ModelAction::Rename(name) => models[*active].name = name,
            ModelAction::Remove if models.len() > 1 => {
                models.remove(*active);
                *active = active.saturating_sub(1);
            }
            ModelAction::Remove => {}
            ModelAction::PlotAgainst(name) => models[*active].x = Some(name),
            ModelAction::Fix(name, value) => {
                settings.start.remove(&name);
                rewrite(&mut models[*active], &|text| fixing::fix(text, &name, value));
            }
            ModelAction::Free(name) => rewrite(&mut models[*active], &|text| fixing::free(text, &name)),
            ModelAction::UseTables(new) => *tables = new,
        });
    }
}
