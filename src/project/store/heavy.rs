//! Whether a link may be opened unasked. A few hundred characters can stand for hours of work on the page's own
//! thread, or for gigabytes, so a link is first tried within an allowance.

use super::{Packing, unpack};
use crate::math::allowance;
use crate::project::{Project, compile};

pub const MAX_LIGHT_UNPACKED: usize = 8 << 20;
/// The objects and lists of its JSON. Each table, column, model, kept run, range and edit has a few.
pub const MAX_LIGHT_OBJECTS: usize = 2000;
/// The bytes of all names, models and cells of text.
pub const MAX_LIGHT_TEXT: usize = 500_000;
/// In estimated nanoseconds.
pub const MAX_LIGHT_WORK: f64 = 1e9;

impl Project {
    /// As `from_code`, but None if opening the link could hold up the page. It finds that out quickly.
    pub fn from_light_code(code: &str) -> Option<Result<Self, String>> {
        let json = match unpack(code, MAX_LIGHT_UNPACKED) {
            Ok(json) => Some(json).filter(|json| has_few_parts(json))?,
            Err(Packing::TooLarge) => return None,
            Err(fault) => return Some(Err(fault.in_link("project", MAX_LIGHT_UNPACKED))),
        };
        let opened = Self::from_file(&json);
        allowance::within(MAX_LIGHT_WORK, || opened.iter().for_each(Self::prepare))?;
        Some(opened)
    }

    /// The tables keep what is worked out here, so the page need not do it again.
    fn prepare(&self) {
        for dataset in &self.tables {
            let n_rows = dataset.table().map_or(0, |table| table.n_rows());
            allowance::spend(20.0 * n_rows as f64 * dataset.ranges.len() as f64);
        }
        for model in &self.models {
            if allowance::spend(0.0) {
                let _ = compile(&model.text, &self.tables);
            }
        }
    }
}

/// It reads the JSON as it stands, since parsing makes a hundred times as much of `{},{},…`.
fn has_few_parts(json: &[u8]) -> bool {
    /// So that empty strings count too.
    const BYTES_PER_STRING: usize = 8;
    let (mut n_objects, mut n_bytes, mut is_in_string) = (0, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        n_bytes += usize::from(is_in_string);
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => {
                is_in_string = !is_in_string;
                n_bytes += BYTES_PER_STRING * usize::from(is_in_string);
            }
            b'{' | b'[' if !is_in_string => n_objects += 1,
            _ => {}
        }
    }
    n_objects <= MAX_LIGHT_OBJECTS && n_bytes <= MAX_LIGHT_TEXT
}
