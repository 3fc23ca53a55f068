//! The XML of RadiaCode and BecqMoni: a list of results, each a spectrum and perhaps its background.

use super::format::{Format, Sign};
use super::found::{Found, miscount};
use super::xml::{self, Element};
use super::{Scale, Spectrum, Times, text};
use crate::data::ReadError;

pub const FORMAT: Format = Format {
    name: "RadiaCode XML",
    sign: Sign { extensions: &[], matches: |file| matches(&file.head) },
    read: |file, found| read(&file.text()?, found),
};

fn matches(head: &str) -> bool {
    xml::opens(head, "ResultDataFile")
}

fn read(file: &str, found: &mut Found) -> Result<(), ReadError> {
    let document = xml::parse(file)?;
    let list = document.at(&["ResultDataFile", "ResultDataList"]);
    for result in list.iter().flat_map(|list| list.all("ResultData")) {
        let sample = result.text_at(&["SampleInfo", "Name"]).unwrap_or("");
        for element in &result.children {
            match element.name.as_str() {
                "EnergySpectrum" => add(element, sample, false, found)?,
                "BackgroundEnergySpectrum" => add(element, "Background", true, found)?,
                _ => {}
            }
        }
    }
    Ok(())
}

fn add(element: &Element, name: &str, is_background: bool, found: &mut Found) -> Result<(), ReadError> {
    let number = |name| element.text_at(&[name]).and_then(text::decimal);
    let list = |path: &[&str], item| {
        let number = |item: &Element| text::decimal(&item.text).unwrap_or(f64::NAN);
        element.at(path).map(|list| list.all(item).map(number).collect::<Vec<_>>())
    };
    let counts = list(&["Spectrum"], "DataPoint").unwrap_or_default();
    let spectrum = Spectrum {
        name: format!("{:.100}", element.text_at(&["SpectrumName"]).unwrap_or(name)),
        // Only BecqMoni writes a live time, and it writes 0 when it has none.
        times: Times {
            live: number("LiveTime").filter(|&time| time != 0.0),
            real: number("MeasurementTime"),
        },
        calibration: list(&["EnergyCalibration", "Coefficients"], "Coefficient").map(Scale::polynomial),
        is_background,
        warnings: miscount(number("NumberOfChannels"), counts.len()),
        ..Spectrum::default()
    };
    found.add(&counts, spectrum)
}
