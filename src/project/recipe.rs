//! Simulated data as the instructions that make them, which are far shorter than the rows.

use crate::analysis::predictive;
use crate::data::{Column, Table, Values};
use crate::infer::Failure;
use crate::math::random;
use crate::model::{Model, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_CELLS: usize = 3_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Each column that it observes is simulated.
    pub model: String,
    /// A value for each of its parameters.
    pub truth: BTreeMap<String, f64>,
    pub columns: Vec<Planned>,
    /// A Poisson process decides its own number of rows.
    pub n_rows: usize,
    pub seed: u64,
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
    pub fn new(
        model: &str,
        truth: BTreeMap<String, f64>,
        columns: Vec<Planned>,
        n_rows: usize,
        seed: u64,
    ) -> Self {
        Self { model: model.to_owned(), truth, columns, n_rows, seed }
    }

    pub fn table(&self) -> Result<Table, String> {
        if self.n_rows.saturating_mul(self.columns.len()) > MAX_CELLS {
            return Err(format!("Simulated data are limited to {MAX_CELLS} cells."));
        }
        let column = |planned: &Planned| {
            let at = |row: usize| {
                planned.from + (planned.to - planned.from) * row as f64 / (self.n_rows - 1).max(1) as f64
            };
            Column {
                name: planned.name.clone(),
                heading: planned.heading.clone(),
                values: Values::Numbers((0..self.n_rows).map(at).collect()),
            }
        };
        simulated(
            &Table { columns: self.columns.iter().map(column).collect() },
            &self.model,
            &self.truth,
            self.seed,
        )
    }
}

/// The table with each column that the model observes replaced by simulated values.
pub fn simulated(
    table: &Table,
    text: &str,
    truth: &BTreeMap<String, f64>,
    seed: u64,
) -> Result<Table, String> {
    let model = Model::compile_blank(text, &[Source::whole("data", table)])
        .map_err(|problems| Failure::Model(problems).describe(text))?;
    let value = |name: &String| {
        truth.get(name).copied().ok_or_else(|| format!("The simulation needs a true value for `{name}`."))
    };
    let parameters = model
        .parts
        .parameters
        .iter()
        .map(|parameter| value(&parameter.name))
        .collect::<Result<Vec<_>, _>>()?;
    let mut table = table.clone();
    for ((name, values), observations) in
        predictive::simulate(&model, &parameters, &mut random::stream(seed, &[]))?
            .into_iter()
            .zip(model.observations())
    {
        let position = table.columns.iter().position(|column| column.name == name);
        let Some((position, rows)) = position.zip(observations.rows()) else {
            return Err(format!("`{name}` is computed in the model, so it has no column to simulate."));
        };
        let mut column = table.columns[position].clone();
        if matches!(observations.likelihood.family, crate::model::Family::Process) {
            column.values = Values::Numbers(values);
            table.columns = vec![column];
        } else {
            let mut cells = vec![f64::NAN; table.n_rows()];
            rows.iter().zip(values).for_each(|(&row, value)| cells[row] = value);
            table.columns[position].values = Values::Numbers(cells);
        }
    }
    Ok(table)
}
