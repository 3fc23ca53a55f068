//! A project as a small outline and the cells of each column, so that saving can skip what has not changed.

use crate::data::{Column, Table, Values};
use crate::project::{Origin, Project};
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
        postcard::to_stdvec(self.values()).expect("cells are plain data")
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.values(), other.values()) || self.values() == other.values()
    }
}

impl Project {
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        let tables = self.tables.iter().filter_map(|dataset| match &dataset.origin {
            Origin::Rows(table) => Some(table),
            _ => None,
        });
        tables.flat_map(|table| (0..table.columns.len()).map(|column| Part { table: table.clone(), column }))
    }

    /// The project's file with every column left empty.
    pub fn outline(&self) -> String {
        let emptied = |column: &Column| Column {
            name: column.name.clone(),
            heading: column.heading.clone(),
            values: Values::Numbers(Vec::new()),
        };
        let mut outline = self.clone();
        for table in outline.tables_of_rows() {
            *table = Arc::new(Table { columns: table.columns.iter().map(emptied).collect() });
        }
        outline.to_file()
    }

    /// Takes the bytes of the parts in the order that `parts` gives.
    pub fn from_parts(outline: &str, parts: &[Vec<u8>]) -> Result<Self, String> {
        let mut project = Self::from_file(outline.as_bytes())?;
        let mut parts = parts.iter();
        for column in project.tables_of_rows().flat_map(|table| &mut Arc::make_mut(table).columns) {
            let values = parts.next().and_then(|bytes| postcard::from_bytes(bytes).ok());
            column.values = values.ok_or_else(|| format!("The cells of `{}` are missing.", column.name))?;
        }
        project.checked()
    }

    fn tables_of_rows(&mut self) -> impl Iterator<Item = &mut Arc<Table>> {
        self.tables.iter_mut().filter_map(|dataset| match &mut dataset.origin {
            Origin::Rows(table) => Some(table),
            _ => None,
        })
    }
}
