//! ORTEC and IAEA Spe: text in blocks, each opened by a line such as `$DATA:`.

use super::format::{Format, Sign};
use super::found::{Found, miscount};
use super::text::{self, Line};
use super::{Scale, Spectrum, Times, cut_short, damaged};
use crate::data::ReadError;

pub const FORMAT: Format = Format {
    name: "Spe",
    sign: Sign { extensions: &["spe"], matches: |file| matches(&file.head) },
    read: |file, found| read(&file.text()?, found),
};

fn matches(head: &str) -> bool {
    text::lines(head).any(|(_, line)| ["SPEC_ID", "MEAS_TIM", "DATA"].iter().any(|name| opens(line, name)))
}

fn opens(line: &str, name: &str) -> bool {
    let found = line.strip_prefix('$').and_then(|line| line.strip_suffix(':'));
    found.is_some_and(|found| found.trim().eq_ignore_ascii_case(name))
}

fn block<'a>(file: &'a str, name: &'a str) -> impl Iterator<Item = Line<'a>> {
    let rest = text::lines(file).skip_while(move |(_, line)| !opens(line, name)).skip(1);
    rest.take_while(|(_, line)| !line.starts_with('$'))
}

fn read(file: &str, found: &mut Found) -> Result<(), ReadError> {
    let mut data = block(file, "DATA");
    let (_, range) = data.next().ok_or_else(|| cut_short("before its $DATA block"))?;
    let (first, last) = match text::decimals(range)[..] {
        [first, last] if (0.0..=last).contains(&first) => (first, last),
        _ => return Err(damaged("The $DATA block must start with the first and the last channel.")),
    };
    let counts = text::counts(data)?;
    // Some programs give the number of channels in place of the last one.
    let is_one_over = last - first == counts.len() as f64 && counts.len().is_power_of_two();
    let n_stated = last - first + f64::from(!is_one_over);
    if (counts.len() as f64) < n_stated {
        return Err(cut_short(&format!("its counts after {} of {n_stated} channels", counts.len())));
    }
    let mut warnings = miscount(Some(n_stated), counts.len());
    if text::lines(file).filter(|(_, line)| opens(line, "DATA")).nth(1).is_some() {
        warnings.push("The file has several $DATA blocks, and only the first was read.".to_owned());
    }
    let mut times = block(file, "MEAS_TIM").flat_map(|(_, line)| text::decimals(line));
    let spectrum = Spectrum {
        name: block(file, "SPEC_ID").next().map_or_default(|(_, line)| line).to_owned(),
        times: Times { live: times.next(), real: times.next() },
        calibration: calibration(file),
        first_channel: first as u32,
        warnings,
        ..Spectrum::default()
    };
    found.add(&counts, spectrum)
}

/// The fullest that is not a placeholder.
fn calibration(file: &str) -> Option<Scale> {
    let polynomial = |name, n_skipped| {
        let lines: Vec<&str> = block(file, name).skip(n_skipped).take(8).map(|(_, line)| line).collect();
        let terms = lines.join(" ");
        Some(Scale::polynomial(text::decimals(&terms)).times(text::kev_per_unit(&terms)))
            .filter(|scale| !scale.coefficients.is_empty())
    };
    let points = Scale::through(&text::points(block(file, "ENER_DATA"), 1.0));
    let stored = [polynomial("MCA_CAL", 1), polynomial("ENER_FIT", 0), points];
    stored.into_iter().flatten().min_by_key(Scale::is_placeholder)
}
