//! Reading tables, editing them, and computing from them.
#![cfg(not(target_arch = "wasm32"))]

mod altered;
mod binary;
mod editing;
#[path = "../exercise/table.rs"]
mod exercise;
mod expected;
mod text;
mod workbook;

use credence::data::{Table, Values};

/// A table as `x=1 2; y=3 4`, with text in quotes.
fn show(table: &Table) -> String {
    let columns = table.columns.iter().map(|column| {
        let cells: Vec<String> = match &column.values {
            Values::Numbers(cells) => cells.iter().map(f64::to_string).collect(),
            Values::Text(cells) => cells.iter().map(|cell| format!("'{cell}'")).collect(),
        };
        format!("{}={}", column.name, cells.join(" "))
    });
    columns.collect::<Vec<_>>().join("; ")
}
