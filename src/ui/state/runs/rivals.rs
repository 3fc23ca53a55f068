//! Bringing a rival into view: a kept run, or a variant of the model.

use super::Goal;
use crate::project::{NamedModel, Project, Spec};
use crate::ui::state::{Change, State, unused};

impl State {
    /// The run's text becomes a further model unless one has it, so that no model is overwritten.
    pub(super) fn restore(&mut self, idx: usize) {
        let run = self.project.runs[idx].clone();
        let Spec { text, tables, settings, .. } = run.spec(&self.project);
        self.change(Change::Step, |project| {
            project.active =
                project.models.iter().position(|model| model.text == text).unwrap_or_else(|| {
                    project.models.push(run.model);
                    project.models.len() - 1
                });
            (project.tables, project.settings) = (tables, settings.clone());
        });
        // That change has forgotten how often the run was extended.
        self.amend(|project| project.settings = settings);
        self.start(Goal::Fit);
    }
}

/// Shows a copy of the model with another text, and a name that says how it differs.
pub(super) fn add_model(project: &mut Project, difference: &str, text: String) {
    let Project { models, active, .. } = project;
    let name = |idx: usize| {
        let number = if idx == 1 { String::new() } else { format!(" {idx}") };
        format!("{} {difference}{number}", models[*active].name)
    };
    let name = unused(1, name, |name| models.iter().any(|model| model.name == name));
    models.push(NamedModel { name, text, ..models[*active].clone() });
    *active = models.len() - 1;
}
