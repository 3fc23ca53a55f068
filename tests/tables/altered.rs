//! A workbook with a piece of its XML replaced.

use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;

pub fn altered(workbook: &[u8], from: &str, to: &str) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for idx in 0..old.len() {
        let (mut file, mut text) = (old.by_index(idx).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        new.start_file(file.name().unwrap(), SimpleFileOptions::default()).unwrap();
        new.write_all(text.replace(from, to).as_bytes()).unwrap();
    }
    new.finish().unwrap().into_inner()
}
