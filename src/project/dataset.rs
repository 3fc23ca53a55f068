//! A named table, with the rows that the user has left out.

use super::Recipe;
use crate::data::{Table, Values};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    /// What a model calls it, as in `name.column`.
    pub name: String,
    pub origin: Origin,
    /// The file that it was read from.
    #[serde(default)]
    pub file_name: String,
    /// Counting from zero.
    #[serde(default)]
    pub excluded: BTreeSet<usize>,
    /// A row must be within all of them.
    #[serde(default)]
    pub ranges: Vec<RowRange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Rows(Arc<Table>),
    Recipe(Recipe),
}

/// The ends are included, and are finite.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RowRange {
    pub column: String,
    pub from: Option<f64>,
    pub to: Option<f64>,
}

impl Dataset {
    pub fn new(name: &str, origin: Origin) -> Self {
        Self {
            name: name.to_owned(),
            origin,
            file_name: String::new(),
            excluded: BTreeSet::new(),
            ranges: Vec::new(),
        }
    }

    pub fn of_table(name: &str, table: Table) -> Self {
        Self::new(name, Origin::Rows(Arc::new(table)))
    }

    /// The name that a project's table gets by default: `data`, `data2` and so on.
    pub fn default_name(position: usize) -> String {
        if position == 0 { "data".to_owned() } else { format!("data{}", position + 1) }
    }

    pub fn table(&self) -> Result<Arc<Table>, String> {
        match &self.origin {
            Origin::Rows(table) => Ok(table.clone()),
            Origin::Recipe(recipe) => recipe.table().map(Arc::new),
        }
    }

    /// The rows of its table that are neither excluded nor out of a range.
    pub fn kept_rows(&self, table: &Table) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..table.n_rows()).filter(|row| !self.excluded.contains(row)).collect();
        for range in &self.ranges {
            if let Some(Values::Numbers(cells)) = table.column(&range.column).map(|column| &column.values) {
                let allowed = range.from.unwrap_or(f64::NEG_INFINITY)..=range.to.unwrap_or(f64::INFINITY);
                rows.retain(|&row| allowed.contains(&cells[row]));
            }
        }
        rows
    }
}
