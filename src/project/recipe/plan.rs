//! The columns and rows to simulate when there is no table of the user's own.

use super::{Planned, Recipe, Truth, blank_model, evenly_spaced};
use crate::model::syntax::{Need, needed_columns};
use crate::model::{Model, Source};
use crate::project::{Dataset, Origin};

const DEFAULT_ROWS: usize = 50;

#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub columns: Vec<Planned>,
    pub n_rows: usize,
}

impl Plan {
    /// A first guess from the text of a model. None if nothing in it looks like a likelihood.
    pub fn for_model(text: &str) -> Option<Self> {
        let needed = needed_columns(text);
        let planned = |&(name, need): &(&str, Need)| {
            let (from, to) = if need == Need::Input { (1.0, 10.0) } else { (1.0, 1.0) };
            Planned { name: name.to_owned(), heading: name.to_owned(), from, to }
        };
        let plan = Self { columns: needed.iter().map(planned).collect(), n_rows: DEFAULT_ROWS };
        needed.iter().any(|(_, need)| *need == Need::Observed).then_some(plan)
    }

    /// The plan that made these tables, if they are just what it made.
    pub fn behind(tables: &[Dataset]) -> Option<Self> {
        let [dataset @ Dataset { origin: Origin::Recipe(recipe), .. }] = tables else { return None };
        let is_untouched = *dataset == Dataset::new(&Dataset::default_name(0), dataset.origin.clone());
        (is_untouched && recipe.basis.is_none())
            .then(|| Self { columns: recipe.columns.clone(), n_rows: recipe.n_rows })
    }

    /// The model over a table of this plan, whose observed columns only hold places.
    pub fn model(&self, text: &str) -> Result<Model, String> {
        let table = evenly_spaced(&self.columns, self.n_rows)?;
        blank_model(&[Source::whole(&Dataset::default_name(0), &table)], text)
    }

    pub fn dataset(&self, text: &str, truth: &Truth, seed: u64) -> Result<Dataset, String> {
        let recipe = Recipe::new(text, truth.clone(), self.columns.clone(), self.n_rows, seed);
        let dataset = Dataset::new(&Dataset::default_name(0), Origin::Recipe(recipe));
        dataset.table()?;
        Ok(dataset)
    }
}
