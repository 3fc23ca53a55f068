//! An ods file can say that a cell or a row repeats, so a kilobyte of it can stand for gigabytes.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// `calamine` holds this much for every cell up to a sheet's farthest, used or not.
const CELL_BYTES: f64 = super::CELL_BYTES as f64;

/// Roughly the bytes that the sheets in a `content.xml` take once their repeats are written out.
pub fn written_out(content: impl BufRead) -> f64 {
    let (mut reader, mut buffer) = (Reader::from_reader(content), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    // The rows and columns up to the end of the present cell, and how many of those it fills.
    let (mut place, mut repeats) = ([0.0; 2], [1.0; 2]);
    let (mut extent, mut n_bytes, mut cell_start) = ([0.0_f64; 2], 0.0, None);
    loop {
        buffer.clear();
        let position = reader.buffer_position();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => match tag.local_name().as_ref() {
                "table-row" => {
                    repeats[0] = count(&tag, "number-rows-repeated");
                    place = [place[0] + repeats[0], 0.0];
                }
                "table-cell" | "covered-table-cell" => {
                    repeats[1] = count(&tag, "number-columns-repeated");
                    place[1] += repeats[1];
                    cell_start = has_value(&tag).then_some(position);
                }
                // A run of spaces.
                "s" => n_bytes += repeats[0] * repeats[1] * count(&tag, "c"),
                _ => {}
            },
            Ok(Event::End(tag)) => match tag.local_name().as_ref() {
                "table-cell" | "covered-table-cell" => {
                    let Some(start) = cell_start.take() else { continue };
                    extent = [place[0], extent[1].max(place[1])];
                    n_bytes += (repeats[0] * repeats[1] - 1.0) * (position - start) as f64;
                }
                "table" => {
                    n_bytes += CELL_BYTES * extent[0] * extent[1];
                    (place, extent) = Default::default();
                }
                _ => {}
            },
            Ok(Event::Eof) | Err(_) => return n_bytes + CELL_BYTES * extent[0] * extent[1],
            Ok(_) => {}
        }
    }
}

fn count(tag: &BytesStart, name: &str) -> f64 {
    let found = tag.attributes().flatten().find(|found| found.key.local_name().as_ref() == name);
    found.and_then(|found| found.value.parse().ok()).unwrap_or(1.0_f64).max(1.0)
}

/// A sheet ends in a million empty rows, which cost nothing.
fn has_value(tag: &BytesStart) -> bool {
    let is_value = |key: &str| key.starts_with("office:") || key == "table:formula";
    tag.attributes().flatten().any(|found| is_value(found.key.as_ref()))
}
