//! Bytes to tables. Knows nothing of models.

mod table;

pub use table::{Column, Table, Values};
