//! Amptek mca: lines of `KEY - value`, and blocks opened by a line such as `<<DATA>>`.

use super::format::{Format, Sign};
use super::found::Found;
use super::text::{self, Line};
use super::{Scale, Spectrum, Times, cut_short};
use crate::data::ReadError;

pub const FORMAT: Format = Format {
    name: "Amptek mca",
    sign: Sign { extensions: &["mca"], matches: |file| matches(&file.head) },
    read: |file, found| read(&file.text()?, found),
};

const HEADER: &str = "<<PMCA SPECTRUM>>";

fn matches(head: &str) -> bool {
    text::lines(head).any(|(_, line)| line == HEADER)
}

fn block<'a>(file: &'a str, name: &'a str) -> impl Iterator<Item = Line<'a>> {
    let rest = text::lines(file).skip_while(move |(_, line)| *line != name).skip(1);
    rest.take_while(|(_, line)| !line.starts_with("<<"))
}

fn setting<'a>(file: &'a str, block_name: &'a str, key: &str) -> Option<&'a str> {
    block(file, block_name).find_map(|(_, line)| line.strip_prefix(key)?.trim_start().strip_prefix('-'))
}

fn read(file: &str, found: &mut Found) -> Result<(), ReadError> {
    if !file.contains("<<END>>") {
        return Err(cut_short("before the <<END>> of its counts"));
    }
    let time = |key| setting(file, HEADER, key).and_then(text::decimal);
    // The label is free text. One that is not a unit of energy has been seen over values in keV.
    let unit = text::kev_per_unit(setting(file, "<<CALIBRATION>>", "LABEL").unwrap_or(""));
    let spectrum = Spectrum {
        name: setting(file, HEADER, "DESCRIPTION").unwrap_or("").to_owned(),
        times: Times { live: time("LIVE_TIME"), real: time("REAL_TIME") },
        calibration: Scale::through(&text::points(block(file, "<<CALIBRATION>>"), unit)),
        ..Spectrum::default()
    };
    found.add(&text::counts(block(file, "<<DATA>>"))?, spectrum)
}
