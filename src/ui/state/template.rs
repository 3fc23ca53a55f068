//! Taking a model from a template into the project.

use super::runs::Goal;
use super::{Change, State, unused};
use crate::project::examples::EXAMPLES;
use crate::project::template::Written;
use crate::project::{NamedModel, Project};

pub struct Adoption {
    pub written: Written,
    /// The text of a model that it may take the place of. One that the user has typed is always kept.
    pub replaces: Option<String>,
}

impl State {
    pub(super) fn adopt(&mut self, Adoption { written, replaces }: Adoption) {
        self.change(Change::Step, |project| {
            written.limit_rows(&mut project.tables);
            drop_example(project, written.table);
            let Project { models, active, .. } = project;
            let is_replaced = |model: &NamedModel| {
                model.text == written.model.text
                    || Some(&model.text) == replaces.as_ref()
                    || model.text.trim().is_empty()
            };
            *active = models.iter().position(is_replaced).unwrap_or(models.len());
            let mut position = 0..;
            models.retain(|model| position.next() < Some(*active) || !is_replaced(model));
            let stem = &written.model.name;
            let numbered = |n| if n == 1 { stem.clone() } else { format!("{stem} {n}") };
            let name = unused(1, numbered, |name| models.iter().any(|model| model.name == name));
            models.insert(*active, NamedModel { name, ..written.model });
        });
        self.start(Goal::Fit);
    }
}

/// Once an example's data have been replaced, its title and its untouched models are only in the way.
fn drop_example(project: &mut Project, table: usize) {
    for example in EXAMPLES.iter().map(|example| example.project()) {
        if project.tables.iter().any(|dataset| example.tables.iter().any(|own| own.origin == dataset.origin))
        {
            continue;
        }
        project.models.retain(|model| !example.models.contains(model));
        if project.title == example.title {
            project.title =
                project.tables.get(table).map(|dataset| dataset.file_name.clone()).unwrap_or_default();
        }
    }
}
