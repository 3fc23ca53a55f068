//! ORTEC Chn: a header of 32 bytes, a 32-bit count for each channel, and a trailer that may be short or absent.

use super::binary::{self, array, u16_at, u32_at, widen};
use super::format::{Format, Sign};
use super::found::Found;
use super::{Scale, Spectrum, Times, cut_short};
use crate::data::ReadError;

pub const FORMAT: Format = Format {
    name: "Chn",
    sign: Sign { extensions: &["chn"], matches: |file| matches(file.bytes) },
    read: |file, found| read(file.bytes, found),
};

const HEADER_BYTES: usize = 32;
const TICKS_PER_SECOND: f64 = 50.0;

fn matches(bytes: &[u8]) -> bool {
    bytes.starts_with(&(-1_i16).to_le_bytes())
}

fn read(bytes: &[u8], found: &mut Found) -> Result<(), ReadError> {
    let (first, n_channels) =
        u16_at(bytes, 28).zip(u16_at(bytes, 30)).ok_or_else(|| cut_short("in its header"))?;
    let counts = binary::counts(bytes, HEADER_BYTES, n_channels.into())?;
    let time = |at| u32_at(bytes, at).map(|ticks| f64::from(ticks) / TICKS_PER_SECOND);
    let trailer = &bytes[HEADER_BYTES + 4 * counts.len()..];
    let spectrum = Spectrum {
        name: binary::label(trailer, 321, trailer.get(320).map_or(0, |&length| length.min(63).into())),
        times: Times { real: time(8), live: time(12) },
        calibration: calibration(trailer),
        first_channel: first.into(),
        ..Spectrum::default()
    };
    found.add(&counts, spectrum)
}

fn calibration(trailer: &[u8]) -> Option<Scale> {
    let n_terms = match i16::from_le_bytes(array(trailer, 0)?) {
        -101 => 2,
        -102 => 3,
        _ => return None,
    };
    let term = |power: usize| array(trailer, 4 + 4 * power).map(|bytes| widen(f32::from_le_bytes(bytes)));
    (0..n_terms).map(term).collect::<Option<_>>().map(Scale::polynomial)
}
