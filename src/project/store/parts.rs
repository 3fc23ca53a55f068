//! A project as a small outline and the cells of each column, so that saving can skip what has not changed.

use crate::data::{Column, Table, Values};
use crate::project::runs::KeptRun;
use crate::project::{Origin, Project};
use std::collections::VecDeque;
use std::sync::Arc;

/// The cells of one column.
#[derive(Clone)]
pub struct Part {
    table: Arc<Table>,
    column: usize,
}

impl Part {
    fn values(&self) -> &Values {
        &self.table.columns[self.column].values
    }

    pub fn n_cells(&self) -> usize {
        self.values().len()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_vec(self.values()).expect("cells are plain data")
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.values(), other.values()) || self.values() == other.values()
    }
}

impl Project {
    /// Every table that is stored as rows, wherever the project holds it.
    pub(super) fn stored_tables(&self) -> Vec<Arc<Table>> {
        self.clone().stored_tables_mut().into_iter().map(|table| table.clone()).collect()
    }

    fn stored_tables_mut(&mut self) -> Vec<&mut Arc<Table>> {
        let kept = self.runs.iter_mut().flat_map(KeptRun::datasets_mut);
        let mut datasets: VecDeque<_> = self.tables.iter_mut().chain(kept).collect();
        let mut tables = Vec::new();
        while let Some(dataset) = datasets.pop_front() {
            match &mut dataset.origin {
                Origin::Rows(table) => tables.push(table),
                Origin::Recipe(recipe) => {
                    datasets.extend(recipe.basis.iter_mut().flat_map(|basis| &mut basis.tables))
                }
            }
        }
        tables
    }

    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        let columns = |table: Arc<Table>| {
            (0..table.columns.len()).map(move |column| Part { table: table.clone(), column })
        };
        self.stored_tables().into_iter().flat_map(columns)
    }

    /// The project's file with every column left empty.
    pub fn outline(&self) -> String {
        let emptied = |column: &Column| Column {
            name: column.name.clone(),
            heading: column.heading.clone(),
            values: Values::Numbers(Vec::new()),
        };
        let mut outline = self.clone();
        for table in outline.stored_tables_mut() {
            *table = Arc::new(Table { columns: table.columns.iter().map(emptied).collect() });
        }
        outline.to_file()
    }

    /// Takes the bytes of the parts in the order that `parts` gives.
    pub fn from_parts(outline: &str, parts: &[Vec<u8>]) -> Result<Self, String> {
        let mut project = Self::from_file(outline.as_bytes())?;
        let mut parts = parts.iter();
        for column in
            project.stored_tables_mut().into_iter().flat_map(|table| &mut Arc::make_mut(table).columns)
        {
            let values = parts.next().and_then(|bytes| postcard::from_bytes(bytes).ok());
            column.values = values.ok_or_else(|| format!("The cells of `{}` are missing.", column.name))?;
        }
        project.checked()
    }
}
