//! Worked examples. Their data are simulated from recipes, so a link to one is short.

mod catalogue;
mod sketch;

pub use catalogue::EXAMPLES;
pub use sketch::Sketch;

use super::{Dataset, NamedModel, Origin, Planned, Project, Recipe};

pub struct Example {
    /// What its address calls it.
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    /// Each is a name and a text. The data are simulated from the first.
    models: &'static [(&'static str, &'static str)],
    /// The name, heading and range of each column.
    columns: &'static [(&'static str, &'static str, f64, f64)],
    n_rows: usize,
    truth: &'static [(&'static str, f64)],
}

impl Example {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.name == name)
    }

    fn recipe(&self) -> Recipe {
        let planned = |&(name, heading, from, to): &(&str, &str, f64, f64)| Planned {
            name: name.to_owned(),
            heading: heading.to_owned(),
            from,
            to,
        };
        let truth = self.truth.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
        Recipe::new(self.models[0].1, truth, self.columns.iter().map(planned).collect(), self.n_rows, 1)
    }

    pub fn project(&self) -> Project {
        Project {
            title: self.title.to_owned(),
            tables: vec![Dataset::new("data", Origin::Recipe(self.recipe()))],
            models: self.models.iter().map(|(name, text)| NamedModel::new(name, text)).collect(),
            ..Project::default()
        }
    }
}
