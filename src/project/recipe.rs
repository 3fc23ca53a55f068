//! Simulated data as the instructions that make them, which are far shorter than the rows.

mod plan;

pub use plan::Plan;

use super::{Dataset, Origin};
use crate::analysis::predictive;
use crate::data::{Column, Table, Values};
use crate::infer::Failure;
use crate::math::{allowance, random};
use crate::model::limits::MAX_WORK;
use crate::model::{DataColumn, Family, Model, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const MAX_CELLS: usize = 3_000_000;

/// Values of parameters, by name.
pub type Truth = BTreeMap<String, f64>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Each column that it observes is simulated.
    pub model: String,
    /// A value for each of its parameters.
    pub truth: Truth,
    pub columns: Vec<Planned>,
    /// A Poisson process decides its own number of rows.
    pub n_rows: usize,
    pub seed: u64,
    /// If there is one, it gives the columns and rows.
    #[serde(default)]
    pub basis: Option<Basis>,
}

/// The user's own tables, at whose rows the data are simulated. They wait here until they are wanted back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    pub tables: Vec<Dataset>,
    /// The one that the recipe stands in for.
    pub position: usize,
}

/// A column of evenly spaced values, unless it is simulated.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Planned {
    pub name: String,
    pub heading: String,
    pub from: f64,
    pub to: f64,
}

impl Recipe {
    pub fn new(model: &str, truth: Truth, columns: Vec<Planned>, n_rows: usize, seed: u64) -> Self {
        Self { model: model.to_owned(), truth, columns, n_rows, seed, basis: None }
    }

    pub fn table(&self) -> Result<Table, String> {
        let Some(Basis { tables, position }) = &self.basis else {
            return simulated(
                &evenly_spaced(&self.columns, self.n_rows)?,
                &self.model,
                &self.truth,
                self.seed,
            );
        };
        let table = at_rows(tables, &self.model, &self.truth, self.seed)?.into_iter().nth(*position);
        table.flatten().ok_or_else(|| "The simulation's model observes nothing in this table.".to_owned())
    }
}

fn evenly_spaced(columns: &[Planned], n_rows: usize) -> Result<Table, String> {
    if n_rows.saturating_mul(columns.len()) > MAX_CELLS {
        return Err(format!("Simulated data are limited to {MAX_CELLS} cells."));
    }
    allowance::require(10.0 * (n_rows * columns.len()) as f64)?;
    let column = |planned: &Planned| {
        let at =
            |row: usize| planned.from + (planned.to - planned.from) * row as f64 / (n_rows - 1).max(1) as f64;
        Column {
            name: planned.name.clone(),
            heading: planned.heading.clone(),
            values: Values::Numbers((0..n_rows).map(at).collect()),
        }
    };
    Ok(Table { columns: columns.iter().map(column).collect() })
}

/// The first recipe among the tables.
pub fn find(tables: &[Dataset]) -> Option<&Recipe> {
    tables
        .iter()
        .find_map(|dataset| if let Origin::Recipe(recipe) = &dataset.origin { Some(recipe) } else { None })
}

/// The values that the tables were simulated at, if they were.
pub fn truth(tables: &[Dataset]) -> Option<&Truth> {
    find(tables).map(|recipe| &recipe.truth)
}

/// The user's own table, if this one was simulated in its place.
pub fn replaced(dataset: &Dataset) -> Option<&Dataset> {
    let Origin::Recipe(Recipe { basis: Some(basis), .. }) = &dataset.origin else { return None };
    basis.tables.get(basis.position)
}

/// The tables as they were before any simulation took their place.
pub fn restored(tables: &[Dataset]) -> Vec<Dataset> {
    tables.iter().map(|dataset| replaced(dataset).unwrap_or(dataset).clone()).collect()
}

/// The tables with a recipe in place of each that the model observes.
pub fn in_place_of(tables: &[Dataset], text: &str, truth: &Truth, seed: u64) -> Result<Vec<Dataset>, String> {
    let own = restored(tables);
    let stand_in = |(position, table): (usize, Option<Table>)| {
        let Some(table) = table else { return own[position].clone() };
        let basis = Some(Basis { tables: own.clone(), position });
        let recipe = Recipe { basis, ..Recipe::new(text, truth.clone(), Vec::new(), table.n_rows(), seed) };
        Dataset::new(&own[position].name, Origin::Recipe(recipe))
    };
    Ok(at_rows(&own, text, truth, seed)?.into_iter().enumerate().map(stand_in).collect())
}

/// For each table that the model observes, the rows that are not left out, with new observations.
pub fn at_rows(
    tables: &[Dataset],
    text: &str,
    truth: &Truth,
    seed: u64,
) -> Result<Vec<Option<Table>>, String> {
    let kept = tables.iter().map(kept_part).collect::<Result<Vec<_>, _>>()?;
    let sources: Vec<Source> =
        tables.iter().zip(&kept).map(|(dataset, table)| Source::whole(&dataset.name, table)).collect();
    observed_anew(&sources, text, truth, seed)
}

fn kept_part(dataset: &Dataset) -> Result<Table, String> {
    let table = dataset.table()?;
    let rows = dataset.kept_rows(&table);
    let column = |column: &Column| Column {
        name: column.name.clone(),
        heading: column.heading.clone(),
        values: match &column.values {
            Values::Numbers(cells) => Values::Numbers(rows.iter().map(|&row| cells[row]).collect()),
            Values::Text(cells) => Values::Text(rows.iter().map(|&row| cells[row].clone()).collect()),
        },
    };
    Ok(Table { columns: table.columns.iter().map(column).collect() })
}

/// The table with each column that the model observes replaced by simulated values.
pub fn simulated(table: &Table, text: &str, truth: &Truth, seed: u64) -> Result<Table, String> {
    let tables = observed_anew(&[Source::whole("data", table)], text, truth, seed)?;
    Ok(tables.into_iter().flatten().next().unwrap_or_default())
}

fn blank_model(sources: &[Source], text: &str) -> Result<Model, String> {
    Model::compile_blank(text, sources).map_err(|problems| Failure::Model(problems).describe(text))
}

fn observed_anew(
    sources: &[Source],
    text: &str,
    truth: &Truth,
    seed: u64,
) -> Result<Vec<Option<Table>>, String> {
    let model = blank_model(sources, text)?;
    let value = |name: &String| {
        truth.get(name).copied().ok_or_else(|| format!("The simulation needs a true value for `{name}`."))
    };
    let parameters = model
        .parts
        .parameters
        .iter()
        .map(|parameter| value(&parameter.name))
        .collect::<Result<Vec<_>, _>>()?;
    let processes = model.observations().filter(|found| matches!(found.likelihood.family, Family::Process));
    let totals = processes.filter_map(|found| found.simulator()?.integral_and_total(&parameters));
    let n_events: f64 = totals.map(|(_, total)| total.max(0.0)).sum();
    if n_events > MAX_CELLS as f64 {
        return Err(format!("These values would give more than the limit of {MAX_CELLS} events."));
    }
    let mut tables: Vec<Option<Table>> = vec![None; sources.len()];
    allowance::require(400.0 * n_events)?;
    let simulate = || predictive::simulate(&model, &parameters, &mut random::stream(seed, &[]));
    let drawn = allowance::within(MAX_WORK, simulate)
        .ok_or("The simulation passes the limit on the work that it may take. Use fewer rows.")??;
    for ((name, values), likelihood) in drawn.into_iter().zip(&model.parts.likelihoods) {
        let Some(DataColumn { id: (position, column), rows, .. }) = model.parts.observed_column(likelihood)
        else {
            return Err(format!("`{name}` is computed in the model, so it has no column to simulate."));
        };
        let source = sources[*position].table;
        let table = tables[*position].get_or_insert_with(|| source.clone());
        if !matches!(likelihood.family, Family::Process) {
            let mut cells = vec![f64::NAN; source.n_rows()];
            rows.iter().zip(values).for_each(|(&row, value)| cells[row] = value);
            table.columns[*column].values = Values::Numbers(cells);
        } else if model.parts.columns.iter().filter(|used| used.id.0 == *position).count() == 1 {
            table.columns =
                vec![Column { values: Values::Numbers(values), ..source.columns[*column].clone() }];
        } else {
            return Err(format!(
                "The number of events in `{name}` is random, so they need a table of their own."
            ));
        }
    }
    Ok(tables)
}
