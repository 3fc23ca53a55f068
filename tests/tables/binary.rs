//! The least that makes an xls or an xlsb file of one sheet, by [MS-XLS] and [MS-XLSB].

use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

/// A row, a column and a value.
type Number = (u16, u16, f64);

/// After the numbers come rows that all show one text of 30,000 letters. It is the second in the file's table,
/// and the first has wide letters, a style, phonetic data, and breaks between records.
pub fn xls(numbers: &[Number], n_texts: u16) -> Vec<u8> {
    let record = |kind: u16, parts: &[&[u8]]| {
        let body = parts.concat();
        [&kind.to_le_bytes(), &(body.len() as u16).to_le_bytes(), &body[..]].concat()
    };
    let (begin, end) = (|kind: u8| record(0x809, &[&[0, 6, kind, 0], &[0; 12]]), record(0xA, &[]));
    let listing = |start: usize| record(0x85, &[&(start as u32).to_le_bytes(), &[0, 0, 1, 0], b"A"]);
    let texts = [
        record(0xFC, &[&[2, 0, 0, 0, 2, 0, 0, 0], &[3, 0, 0b1101, 1, 0, 6, 0, 0, 0], b"a\0b\0"]),
        record(0x3C, &[&[0], b"c", &[0; 7]]),
        record(0x3C, &[&[0; 3], &30_000_u16.to_le_bytes(), &[0], &[b'a'; 6000]]),
        record(0x3C, &[&[0], &[b'a'; 8000]]).repeat(3),
    ];
    let head = |start| [begin(5), listing(start), texts.concat(), end.clone()].concat();

    let mut stream = [head(head(0).len()), begin(0x10)].concat();
    for (row, column, value) in numbers {
        stream.extend(record(
            0x203,
            &[&row.to_le_bytes(), &column.to_le_bytes(), &[0; 2], &value.to_le_bytes()],
        ));
    }
    for row in 10..10 + n_texts {
        stream.extend(record(0xFD, &[&row.to_le_bytes(), &[0; 4], &1_u32.to_le_bytes()]));
    }
    stream.extend(&end);
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}

pub fn xlsb(numbers: &[Number]) -> Vec<u8> {
    // A kind past 127 takes two bytes, of which the second is 1 for all those here.
    let record = |kind: u8, parts: &[&[u8]]| {
        let body = parts.concat();
        [&[kind, 1][..1 + usize::from(kind > 127)], &[body.len() as u8], &body].concat()
    };
    let name = b"\x01\0\0\0A\0";
    let book = [record(0x9C, &[&[0; 8], name, name]), record(0x90, &[]), record(0x84, &[])].concat();
    let mut sheet = [record(0x81, &[]), record(0x94, &[&[0; 16]]), record(0x91, &[])].concat();
    for &(row, column, value) in numbers {
        sheet.extend(record(0, &[&u32::from(row).to_le_bytes()]));
        sheet.extend(record(5, &[&u32::from(column).to_le_bytes(), &[0; 4], &value.to_le_bytes()]));
    }
    sheet.extend(record(0x92, &[]));
    let links = b"<Relationships><Relationship Id='A' Target='worksheets/sheet1.bin'/></Relationships>";

    let mut file = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in
        [("workbook.bin", &book[..]), ("_rels/workbook.bin.rels", links), ("worksheets/sheet1.bin", &sheet)]
    {
        file.start_file(format!("xl/{path}"), SimpleFileOptions::default()).unwrap();
        file.write_all(bytes).unwrap();
    }
    file.finish().unwrap().into_inner()
}
