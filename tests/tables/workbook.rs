//! Workbooks that other programs wrote, by `workbooks/make.py`, and some that are damaged or too large.

use crate::show;
use credence::data::{DecimalMark, ReadErrorKind, ReadOptions, open_file};
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;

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

/// The sample with a piece of its sheets' XML replaced.
fn altered(from: &str, to: &str) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(XLSX)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for idx in 0..old.len() {
        let (mut file, mut text) = (old.by_index(idx).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        new.start_file(file.name().unwrap(), SimpleFileOptions::default()).unwrap();
        new.write_all(text.replace(from, to).as_bytes()).unwrap();
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn a_stored_number_is_never_ambiguous() {
    let options = ReadOptions { decimal: Some(DecimalMark::Comma), ..ReadOptions::default() };
    let table = open_file(&altered("<v>1.25</v>", "<v>1.125</v>"), &options).reading.unwrap().table;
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
    assert_eq!(kind(&altered("r=\"E7\"", "r=\"E1048576\"")), Ok(()));
    assert_eq!(kind(&altered("r=\"E7\"", "r=\"XFD1048576\"")), Err(ReadErrorKind::TooLarge));
    assert_eq!(kind(&altered("r=\"E7\"", "r=\"A1\"")), Err(ReadErrorKind::NotText));
    for length in (4..XLSX.len() - 30).step_by(500) {
        assert_eq!(kind(&XLSX[..length]), Err(ReadErrorKind::NotText));
    }
}
