//! Canberra TKA: live time, real time and counts, a number to a line. It has no signature.

use super::format::{File, Format, Sign};
use super::found::Found;
use super::{MIN_CHANNELS, Spectrum, Times, text};
use crate::data::ReadError;

const EXTENSIONS: &[&str] = &["tka"];

pub const FORMAT: Format = Format {
    name: "TKA",
    sign: Sign { extensions: EXTENSIONS, matches: |_| false },
    read: |file, found| read(&file.text()?, file.has_extension(EXTENSIONS), found),
};

/// For a file that no format has claimed.
pub fn is_likely(file: &File) -> bool {
    file.has_extension(EXTENSIONS) && could_be(&file.head) || resembles(&file.head)
}

/// The first numbers, if each has a line to itself.
fn top(head: &str) -> Option<[f64; MIN_CHANNELS]> {
    let numbers = text::lines(head).take(MIN_CHANNELS).map_while(|(_, line)| text::decimal(line));
    numbers.collect::<Vec<_>>().try_into().ok()
}

/// Whether it starts as a bare list of numbers does. A table would have `0,12` and `1,7` as its rows.
fn could_be(head: &str) -> bool {
    let is_row = |(_, line): text::Line| line.contains([',', ';', '\t', ' ']);
    text::lines(head).take(2).all(|(_, line)| text::decimal(line).is_some())
        && !text::lines(head).skip(2).take(MIN_CHANNELS).all(is_row)
}

/// Whether the first two numbers are much more like times than like the counts that follow them.
pub fn resembles(head: &str) -> bool {
    let Some([live, real, counts @ ..]) = top(head) else { return false };
    let is_whole = |number: &f64| *number >= 0.0 && number.fract() == 0.0;
    let stand_out = live >= 0.7 * real && real >= 10.0 && counts[0] < 0.2 * real
        || counts[..2] == [0.0; 2] && live >= 10.0;
    (live > 0.0 && live <= real && counts.iter().all(is_whole))
        && (stand_out || !is_whole(&live) || !is_whole(&real))
}

fn read(file: &str, is_named_so: bool, found: &mut Found) -> Result<(), ReadError> {
    let mut lines = text::lines(file);
    let mut time = || lines.next().and_then(|(_, line)| text::decimal(line));
    let mut spectrum = Spectrum { times: Times { live: time(), real: time() }, ..Spectrum::default() };
    // The times take the place of the first two channels.
    let counts = text::counts([(1, "0"), (2, "0")].into_iter().chain(lines))?;
    if !is_named_so {
        let warning = "The first two numbers were taken as the live and real time, as in a TKA file. If they \
                       are counts, put a line that says Counts above them.";
        spectrum.warnings.push(warning.to_owned());
    }
    found.add(&counts, spectrum)
}
