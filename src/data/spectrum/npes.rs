//! NPES JSON. Version 1 is one package of results, and version 2 has a list of them.

use serde::Deserialize;

use super::format::{Format, Sign};
use super::found::{Found, miscount};
use super::{Scale, Spectrum, Times, cut_short, damaged, text};
use crate::data::ReadError;

pub const FORMAT: Format = Format {
    name: "NPES JSON",
    sign: Sign { extensions: &[], matches: |file| matches(&file.head) },
    read: |file, found| read(&file.text()?, found),
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Package {
    data: Vec<Package>,
    sample_info: Option<Sample>,
    result_data: Option<Results>,
}

#[derive(Deserialize)]
struct Sample {
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Results {
    energy_spectrum: Option<Measurement>,
    background_energy_spectrum: Option<Measurement>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Measurement {
    number_of_channels: Option<f64>,
    measurement_time: Option<f64>,
    energy_calibration: Option<Polynomial>,
    spectrum: Vec<f64>,
}

#[derive(Deserialize)]
struct Polynomial {
    #[serde(default)]
    coefficients: Vec<f64>,
}

fn matches(head: &str) -> bool {
    // With a stray line above it, the JSON would otherwise pass for a table of counts.
    head.contains("\"NPESv") || head.starts_with('{') && head.contains("\"resultData\"")
}

fn read(file: &str, found: &mut Found) -> Result<(), ReadError> {
    let package = serde_json::from_str(text::trim(file)).map_err(|error| match error.is_eof() {
        true => cut_short("before its JSON does"),
        false => damaged(format!("This is not valid NPES JSON: {:.200}.", error.to_string())),
    })?;
    add(package, found)
}

fn add(package: Package, found: &mut Found) -> Result<(), ReadError> {
    if let Some(Results { energy_spectrum, background_energy_spectrum }) = package.result_data {
        let sample = package.sample_info.and_then(|sample| sample.name).unwrap_or_default();
        for (measurement, is_background) in [(energy_spectrum, false), (background_energy_spectrum, true)] {
            let Some(measurement) = measurement else { continue };
            let spectrum = Spectrum {
                name: if is_background { "Background".to_owned() } else { sample.clone() },
                times: Times { live: None, real: measurement.measurement_time },
                calibration: measurement
                    .energy_calibration
                    .map(|terms| Scale::polynomial(terms.coefficients)),
                is_background,
                warnings: miscount(measurement.number_of_channels, measurement.spectrum.len()),
                ..Spectrum::default()
            };
            found.add(&measurement.spectrum, spectrum)?;
        }
    }
    package.data.into_iter().try_for_each(|package| add(package, found))
}
