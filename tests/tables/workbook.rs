//! Workbooks that other programs wrote, by `workbooks/make.py`, and some that are damaged or too large.

use crate::altered::altered;
use crate::binary::{xls, xlsb};
use crate::show;
use credence::data::{DecimalMark, ReadErrorKind, ReadOptions, open_file};

const XLSX: &[u8] = include_bytes!("workbooks/lab.xlsx");

#[test]
fn each_format_gives_the_same_tables() {
    for file in [XLSX, include_bytes!("workbooks/lab.xls"), include_bytes!("workbooks/lab.ods")] {
        let opened = open_file(file, &ReadOptions::default());
        assert_eq!((opened.sheets.join(","), opened.sheet), ("Notes,Run 1,Typed".to_owned(), 1));
        let reading = opened.reading.unwrap();
        assert_eq!(
            show(&reading.table),
            "Date=1706790600 1706832000 1706918400; Clock=65 46800 46860; T=1.25 950 NaN; Probe='a' 'b' 'a'"
        );
        assert_eq!((reading.table.columns[2].label(), reading.first_line), ("T (°C)", 5));

        let sheet =
            |sheet| open_file(file, &ReadOptions { sheet: Some(sheet), ..ReadOptions::default() }).reading;
        assert_eq!(show(&sheet(2).unwrap().table), "x=0.5 1.25; y=1 2");
        assert_eq!([0, 3].map(|idx| sheet(idx).unwrap_err().kind), [ReadErrorKind::NoData; 2]);
    }
}

#[test]
fn a_stored_number_is_never_ambiguous() {
    let options = ReadOptions { decimal: Some(DecimalMark::Comma), ..ReadOptions::default() };
    let table = open_file(&altered(XLSX, "<v>1.25</v>", "<v>1.125</v>"), &options).reading.unwrap().table;
    assert!(show(&table).contains("T=1.125 950 NaN"));
}

#[test]
fn oversized_and_damaged_workbooks_are_refused() {
    let kind =
        |file: &[u8]| open_file(file, &ReadOptions::default()).reading.map(drop).map_err(|error| error.kind);
    let declaring = |size: u32| {
        let mut file = XLSX.to_vec();
        for entry in (0..XLSX.len()).filter(|&at| XLSX[at..].starts_with(b"PK\x01\x02")) {
            file[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        }
        file
    };
    assert_eq!(kind(&declaring(200 << 20)), Err(ReadErrorKind::TooLarge));
    assert_eq!(kind(&declaring(10)), Err(ReadErrorKind::NotText));
    assert_eq!(kind(&altered(XLSX, "r=\"E7\"", "r=\"E1048576\"")), Ok(()));
    assert_eq!(kind(&altered(XLSX, "r=\"E7\"", "r=\"XFD1048576\"")), Err(ReadErrorKind::TooLarge));
    assert_eq!(kind(&altered(XLSX, "r=\"E7\"", "r=\"A1\"")), Err(ReadErrorKind::NotText));
    for length in (4..XLSX.len() - 30).step_by(500) {
        assert_eq!(kind(&XLSX[..length]), Err(ReadErrorKind::NotText));
    }
}

#[test]
fn binary_workbooks_are_read_unless_they_unpack_too_far() {
    let read = |file: Vec<u8>| open_file(&file, &ReadOptions::default()).reading.map_err(|error| error.kind);
    let cells = [(0, 0, 1.5), (0, 1, 2.0), (1, 0, 3.0), (1, 1, 4.0)];
    for file in [xls(&cells, 0), xlsb(&cells)] {
        assert!(show(&read(file).unwrap().table).ends_with("=2 4"));
    }
    // The texts are longer than a record, and come to 60 kB.
    assert_eq!(read(xls(&cells, 2)).unwrap().table.n_rows(), 2);
    assert_eq!(read(xls(&cells, 20_000)).unwrap_err(), ReadErrorKind::TooLarge);
    assert_eq!(read(xls(&[cells[0], (65_535, 255, 1.0)], 0)).unwrap_err(), ReadErrorKind::TooLarge);
    let file = xls(&cells, 2);
    for length in (8..file.len() - 4096).step_by(1000) {
        assert_eq!(read(file[..length].to_vec()).unwrap_err(), ReadErrorKind::NotText);
    }
}

#[test]
fn an_xls_with_damaged_texts_is_read_or_refused() {
    let whole = xls(&[(0, 0, 1.0), (1, 0, 2.0)], 1);
    let texts = whole.windows(3).position(|mark| mark == [0xFC, 0, 21]).unwrap();
    for (at, byte) in (texts..texts + 60).flat_map(|at| [0, 1, 0x0D, 0xFF].map(|byte| (at, byte))) {
        let mut file = whole.clone();
        file[at] = byte;
        let outcome = open_file(&file, &ReadOptions::default()).reading.map_err(|error| error.kind);
        let n_rows = outcome.map(|reading| reading.table.n_rows());
        assert!(matches!(n_rows, Ok(2 | 3) | Err(ReadErrorKind::NotText)), "{byte} at {at}: {n_rows:?}");
    }
}

#[test]
fn the_empty_rows_that_end_an_ods_sheet_cost_nothing() {
    let end = "<table:table-row table:number-rows-repeated='1048000'>\
        <table:table-cell table:number-columns-repeated='16384'/></table:table-row></table:table>";
    let file = altered(include_bytes!("workbooks/lab.ods"), "</table:table>", end);
    assert_eq!(open_file(&file, &ReadOptions::default()).reading.unwrap().table.n_rows(), 3);
}
