//! Any bytes give an error, or a table that a model can use and a project can hold.

use credence::data::{
    DateOrder, DecimalMark, Opened, ReadOptions, Reading, Separator, is_name, split_block,
    starts_with_headings,
};
use credence::project::export::table_csv;

pub fn table(file: &[u8]) {
    // The length stands in for what a user might choose in the preview.
    let choice = file.len();
    let chosen = ReadOptions {
        separator: Separator::ALL.get(choice % 7).copied(),
        decimal: [DecimalMark::Point, DecimalMark::Comma].get(choice % 3).copied(),
        date_order: [DateOrder::DayFirst, DateOrder::MonthFirst].get(choice % 2).copied(),
        header: Some(choice % 5).filter(|&line| line < 4),
        sheet: None,
    };
    for options in [ReadOptions::default(), chosen] {
        let Ok(Reading { mut table, .. }) = Opened::text(file, &options).reading else { continue };
        let names: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
        assert!(names.iter().all(|name| is_name(name)) && table.rename(&names).is_ok(), "{names:?}");
        assert!(table.n_rows() > 0);
        assert!(table.columns.iter().all(|column| column.values.len() == table.n_rows()));
        table_csv(&table);
    }
    starts_with_headings(&split_block(&String::from_utf8_lossy(file)));
}
