//! ANSI N42.42, of 2006 and of 2012. The editions differ in their names more than in their shape, so one
//! walk reads both: a `Spectrum` takes from the elements around it whatever it does not say itself.

mod calibrations;

use super::format::{Format, Sign};
use super::found::Found;
use super::xml::{self, Element};
use super::{MAX_CHANNELS, Spectrum, Times, damaged, text, too_large};
use crate::data::ReadError;
use crate::data::error::quote;
use calibrations::Calibrations;

pub const FORMAT: Format = Format {
    name: "N42",
    sign: Sign { extensions: &["n42"], matches: |file| matches(&file.head) },
    read: |file, found| read(&file.text()?, found),
};

/// What an element and those around it say of the spectra within.
#[derive(Clone, Copy, Default)]
struct Setting<'a> {
    times: Times,
    /// Such as "Foreground" or "Background".
    class: &'a str,
    detector: &'a str,
}

fn matches(head: &str) -> bool {
    xml::opens(head, "N42InstrumentData") || xml::opens(head, "RadInstrumentData")
}

fn read(file: &str, found: &mut Found) -> Result<(), ReadError> {
    let document = xml::parse(file)?;
    let mut spectra = Vec::new();
    gather(&document, Setting::default(), &mut spectra);
    let calibrations = Calibrations::of(&document);
    let has_detectors = spectra.iter().any(|(_, setting)| setting.detector != spectra[0].1.detector);
    let has_classes = spectra.iter().any(|(_, setting)| setting.class != spectra[0].1.class);
    for (element, Setting { times, class, detector }) in spectra {
        let shown = |part, is_shown| if is_shown { part } else { "" };
        let (kind, place) = (shown(class, has_classes || !has_detectors), shown(detector, has_detectors));
        let law = calibrations.for_spectrum(element, detector);
        for data in element.all("ChannelData") {
            let counts = counts(data)?;
            let spectrum = Spectrum {
                name: format!("{kind:.40} {place:.40}"),
                times,
                calibration: law.as_ref().and_then(|law| law.scale(counts.len())),
                is_background: class.eq_ignore_ascii_case("Background"),
                ..Spectrum::default()
            };
            found.add(&counts, spectrum)?;
        }
    }
    Ok(())
}

fn gather<'a>(element: &'a Element, outer: Setting<'a>, spectra: &mut Vec<(&'a Element, Setting<'a>)>) {
    let child = |names: &[&str]| names.iter().find_map(|name| element.text_at(&[name]));
    let time = |names: &[&str]| child(names).and_then(text::seconds);
    let detectors = ["Detector", "radDetectorInformationReference"].map(|name| element.attribute(name));
    let setting = Setting {
        times: Times {
            live: time(&["LiveTime", "LiveTimeDuration"]).or(outer.times.live),
            real: time(&["RealTime", "RealTimeDuration", "SampleRealTime"]).or(outer.times.real),
        },
        class: identifier(child(&["SourceType", "MeasurementClassCode"]).unwrap_or(outer.class)),
        detector: identifier(detectors.into_iter().find(|name| !name.is_empty()).unwrap_or(outer.detector)),
    };
    match element.name.as_str() {
        "Spectrum" => spectra.push((element, setting)),
        "BackgroundSpectrum" => spectra.push((element, Setting { class: "Background", ..setting })),
        // InterSpec's own record of its analysis.
        "InterSpec" => {}
        _ => element.children.iter().for_each(|child| gather(child, setting, spectra)),
    }
}

/// Every spectrum within an element compares its names, so a huge one is dropped.
fn identifier(name: &str) -> &str {
    if name.len() <= 200 { name } else { "" }
}

/// The schema separates a list with spaces, and some instruments with commas.
fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

fn counts(data: &Element) -> Result<Vec<f64>, ReadError> {
    let code = [data.attribute("Compression"), data.attribute("compressionCode")].concat();
    let has_runs = match code.to_ascii_lowercase().as_str() {
        "" | "none" => false,
        "countedzeroes" | "countedzeros" => true,
        _ => return Err(damaged(format!("The compression {} is not one that N42 defines.", quote(&code)))),
    };
    let number =
        |word: &str| word.parse::<f64>().map_err(|_| damaged(format!("{} is not a count.", quote(word))));
    let mut numbers = words(data.text_at(&["Data"]).unwrap_or(&data.text)).map(number);
    let mut counts = Vec::new();
    while let Some(count) = numbers.next().transpose()? {
        let length = if has_runs && count == 0.0 { numbers.next().transpose()? } else { Some(1.0) };
        let length = length.filter(|length| *length >= 0.0 && length.fract() == 0.0).ok_or_else(|| {
            damaged("The counts are compressed, but a 0 is not followed by its number of empty channels.")
        })?;
        if length > (MAX_CHANNELS - counts.len()) as f64 {
            return Err(too_large(MAX_CHANNELS, "channels in a spectrum"));
        }
        counts.resize(counts.len() + length as usize, count);
    }
    Ok(counts)
}
