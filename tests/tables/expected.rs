//! The real files of the reference folder, and what each must give. The browser tests use this too.

use credence::data::{Table, Values};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub fn reference_dir() -> PathBuf {
    std::env::var_os("CREDENCE_REFERENCE_DIR").expect("CREDENCE_REFERENCE_DIR is not set").into()
}

pub fn check_real_files(read: impl Fn(&Path) -> Table) {
    let folder = reference_dir().join("data/tables");
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert_eq!(expected.as_object().unwrap().len() + 1, folder.read_dir().unwrap().count());
    for (name, expected) in expected.as_object().unwrap() {
        let table = read(&folder.join(name));
        assert_eq!(expected["rows"], table.n_rows(), "{name}");
        assert_eq!(expected["columns"].as_array().unwrap().len(), table.columns.len(), "{name}");
        for (index, column) in table.columns.iter().enumerate() {
            if expected["column_names_in_header_row"] == true {
                assert_eq!(expected["columns"][index], column.heading, "{name}");
            }
            for (key, row) in [("first_row", 0), ("last_row", table.n_rows() - 1)] {
                let cell = &expected[key][index];
                match &column.values {
                    Values::Text(cells) => assert_eq!(*cell, cells[row], "{name}"),
                    Values::Numbers(cells) => {
                        assert_eq!(cell.as_f64(), Some(cells[row]).filter(|value| !value.is_nan()), "{name}");
                        let n_numbers = cells.iter().filter(|value| !value.is_nan()).count();
                        assert_eq!(expected["numeric_cells_per_column"][index], n_numbers, "{name}");
                    }
                }
            }
        }
    }
}
