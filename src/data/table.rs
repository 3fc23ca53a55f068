//! A table of named columns, all of one length.

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// What a model calls the column.
    pub name: String,
    /// What the file called it, units and all. Empty if the file had no header.
    pub heading: String,
    pub values: Values,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// A missing cell is NaN.
    Numbers(Vec<f64>),
    /// A missing cell is empty.
    Text(Vec<String>),
}

impl Table {
    pub fn n_rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }
}

impl Column {
    pub fn numbers(name: &str, values: Vec<f64>) -> Self {
        Self { name: name.to_owned(), heading: name.to_owned(), values: Values::Numbers(values) }
    }

    /// The text for an axis that shows this column.
    pub fn label(&self) -> &str {
        if self.heading.is_empty() { &self.name } else { &self.heading }
    }
}

impl Values {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(cells) => cells.len(),
            Self::Text(cells) => cells.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(cells) => cells[row].is_nan(),
            Self::Text(cells) => cells[row].is_empty(),
        }
    }
}
