//! Canberra CNF: a directory of sections, known through reverse engineering.

use super::binary::{self, array, u16_at, u32_at, widen};
use super::format::{Format, Sign};
use super::found::Found;
use super::{Scale, Spectrum, Times, cut_short, damaged};
use crate::data::ReadError;

pub const FORMAT: Format = Format {
    name: "CNF",
    sign: Sign { extensions: &["cnf"], matches: |file| matches(file.bytes) },
    read: |file, found| read(file.bytes, found),
};

const PARAMETERS: u32 = 0x12000;
const SAMPLE: u32 = 0x12001;
const COUNTS: u32 = 0x12005;
/// The length of an entry in the directory, and of the copy that heads its section.
const ENTRY_BYTES: usize = 48;
const TICKS_PER_SECOND: f64 = 1e7;

fn matches(bytes: &[u8]) -> bool {
    sections(bytes, PARAMETERS).next().is_some()
}

/// The file from the start of each section with this id.
fn sections(bytes: &[u8], id: u32) -> impl Iterator<Item = &[u8]> {
    const MAX_ENTRIES: usize = 2048;
    let entries = bytes.get(0x70..).unwrap_or_default().as_chunks::<ENTRY_BYTES>().0.iter().take(MAX_ENTRIES);
    let entries = entries.map(|entry| &entry[..]).take_while(|entry| u32_at(entry, 0) != Some(0));
    let start = |entry| u32_at(entry, 10).and_then(|at| bytes.get(at as usize..)).unwrap_or_default();
    entries.filter(move |entry| u32_at(entry, 0) == Some(id)).map(start)
}

fn read(bytes: &[u8], found: &mut Found) -> Result<(), ReadError> {
    let parameters = sections(bytes, PARAMETERS).next().unwrap_or_default();
    let n_channels = 256 * usize::from(u16_at(parameters, 0xBA).ok_or_else(|| cut_short("in its settings"))?);
    let data = sections(bytes, COUNTS).next().ok_or_else(|| damaged("This CNF file holds no counts."))?;
    let mut counts = binary::counts(data, 512, n_channels)?;
    let time = |offset: usize| {
        let at = ENTRY_BYTES + usize::from(u16_at(parameters, 0x24)?) + offset;
        Some(0.0 - i64::from_le_bytes(array(parameters, at)?) as f64 / TICKS_PER_SECOND)
    };
    let times = Times { real: time(9), live: time(17) };
    // Some instruments keep the whole seconds in the first two channels.
    for count in counts.iter_mut().take(2) {
        if [times.live, times.real].iter().flatten().any(|time| (*count - time).abs() < 1.0) {
            *count = 0.0;
        }
    }
    let spectrum = Spectrum {
        name: binary::label(sections(bytes, SAMPLE).next().unwrap_or_default(), ENTRY_BYTES, 64),
        times,
        calibration: calibration(bytes, u16_at(parameters, 0x22).unwrap_or(0).into()),
        ..Spectrum::default()
    };
    found.add(&counts, spectrum)
}

/// A second section of parameters may hold it, and it may lack the usual offset.
fn calibration(bytes: &[u8], offset: usize) -> Option<Scale> {
    let at = |section: &[u8], offset: usize| {
        let term = |power: usize| u32_at(section, ENTRY_BYTES + 0x44 + offset + 4 * power).map(dec_float);
        (0..4).map(term).collect::<Option<Vec<f64>>>().filter(|terms| terms[1] > 0.0)
    };
    let mut parameters = sections(bytes, PARAMETERS);
    let first = parameters.next()?;
    let terms = at(first, offset).or_else(|| {
        let section = parameters.next().unwrap_or(first);
        at(section, offset).or_else(|| at(section, 0))
    });
    terms.map(Scale::polynomial)
}

/// A PDP-11 float has its halves exchanged, and an exponent that is higher by 2.
fn dec_float(bits: u32) -> f64 {
    widen(f32::from_bits(bits.rotate_left(16)) / 4.0)
}
