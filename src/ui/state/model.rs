//! The changes that a user can make to the project's models.

use super::{Change, State, unused};
use crate::project::{NamedModel, Project};

#[derive(Clone, Default)]
pub struct ModelState {}

pub enum ModelAction {
    Write(String),
    /// Takes the place of the model shown, as one step.
    Replace(NamedModel),
    Show(usize),
    /// The new model starts as a copy of the one shown, since rivals mostly differ by a line or two.
    Add,
    Rename(String),
    Remove,
}

impl State {
    pub(super) fn apply_to_model(&mut self, action: ModelAction) {
        let kind = match action {
            ModelAction::Write(_) => Change::Continuing("model"),
            ModelAction::Rename(_) => Change::Continuing("model name"),
            _ => Change::Step,
        };
        self.change(kind, |Project { models, active, .. }| match action {
            ModelAction::Write(text) => models[*active].text = text,
            ModelAction::Replace(model) => models[*active] = model,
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
        });
    }
}
