//! A named table, with the columns that the user has computed and the rows that they have left out.

mod computed;
mod edit;
mod meter;
mod rename;

pub use computed::{Computed, Rule, in_model_language, single_value};
pub use edit::Edit;
pub use meter::{Meter, last_digit};

use super::Recipe;
use crate::data::{Table, Values, require_room};
use crate::math::allowance;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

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
    /// They follow the origin's columns, and each may use those before it.
    #[serde(default)]
    pub computed: Vec<Computed>,
    #[serde(skip)]
    pub cache: Cache,
}

/// The table that was last worked out, and what from. Clones of a dataset share it.
#[derive(Clone, Default)]
pub struct Cache(Arc<Mutex<Option<Worked>>>);

type Worked = (Origin, Vec<Computed>, Contents);

impl PartialEq for Cache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Cache {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Cache")
    }
}

/// The table, and a sentence on each computed column that is empty because its rule fails.
type Contents = Result<(Arc<Table>, Vec<String>), String>;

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
            computed: Vec::new(),
            cache: Cache::default(),
        }
    }

    pub fn of_table(name: &str, table: Table) -> Self {
        Self::new(name, Origin::Rows(Arc::new(table)))
    }

    /// The name that a project's table gets by default: `data`, `data2` and so on.
    pub fn default_name(position: usize) -> String {
        if position == 0 { "data".to_owned() } else { format!("data{}", position + 1) }
    }

    /// Every column, computed ones included. Asking again gives the same `Arc`, and costs next to nothing.
    pub fn table(&self) -> Result<Arc<Table>, String> {
        self.contents().map(|(table, _)| table)
    }

    /// Why any computed columns are empty.
    pub fn problems(&self) -> Vec<String> {
        self.contents().map(|(_, problems)| problems).unwrap_or_default()
    }

    fn contents(&self) -> Contents {
        let cache = || self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((origin, computed, contents)) = &*cache()
            && (origin, computed) == (&self.origin, &self.computed)
        {
            return contents.clone();
        }
        let table = match &self.origin {
            Origin::Rows(table) => Ok(table.clone()),
            Origin::Recipe(recipe) => recipe.table().map(Arc::new),
        };
        let contents = table.and_then(|mut table| {
            let (n_rows, n_columns) = (table.n_rows(), table.columns.len() + self.computed.len());
            require_room(n_rows, n_columns)?;
            allowance::require(100.0 * (n_rows * n_columns) as f64)?;
            let append = |column: &Computed| column.append_to(Arc::make_mut(&mut table)).err();
            let problems = self.computed.iter().filter_map(append).collect();
            Ok((table, problems))
        });
        *cache() = Some((self.origin.clone(), self.computed.clone(), contents.clone()));
        contents
    }

    /// The rows of its table that are neither excluded nor out of a range.
    pub fn kept_rows(&self, table: &Table) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..table.n_rows()).collect();
        if !self.excluded.is_empty() {
            let mut excluded = self.excluded.iter().peekable();
            rows.retain(|row| excluded.next_if_eq(&row).is_none());
        }
        for (cells, allowed) in self.limits(table) {
            rows.retain(|&row| allowed.contains(&cells[row]));
        }
        rows
    }

    pub fn is_in_range(&self, table: &Table, row: usize) -> bool {
        self.limits(table).all(|(cells, allowed)| allowed.contains(&cells[row]))
    }

    fn limits<'t>(&self, table: &'t Table) -> impl Iterator<Item = (&'t [f64], RangeInclusive<f64>)> {
        self.ranges.iter().filter_map(|range| {
            let Values::Numbers(cells) = &table.column(&range.column)?.values else { return None };
            Some((&cells[..], range.from.unwrap_or(f64::NEG_INFINITY)..=range.to.unwrap_or(f64::INFINITY)))
        })
    }
}
