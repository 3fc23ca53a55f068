//! A study and its analysis in words, for the page and the report alike.

use super::{Analysis, Calibrating, Expected, Measurement, Part, Study};
use crate::math::stats::significant;
use crate::spectrum::calibration::Calibration;
use crate::spectrum::search::Rule;
use serde_json::{Value, json};
use std::fmt;

pub fn size(measurement: &Measurement) -> String {
    format!("{} channels, {} counts", measurement.n_channels(), measurement.total())
}

pub fn formula(calibration: &Calibration) -> String {
    let mut text = "E / keV =".to_owned();
    let terms =
        calibration.scale.coefficients.iter().enumerate().filter(|(_, coefficient)| **coefficient != 0.0);
    for (idx, (power, &coefficient)) in terms.enumerate() {
        let sign = match (idx, coefficient < 0.0) {
            (0, true) => "−",
            (0, false) => "",
            (_, true) => "− ",
            (_, false) => "+ ",
        };
        let (exact, rounded) = (coefficient.abs().to_string(), significant(coefficient.abs(), 6));
        let unknown =
            ["", " ch", " ch²", " ch³"].get(power).map_or(format!(" ch^{power}"), |&name| name.to_owned());
        text +=
            &format!(" {sign}{}{unknown}", if exact.len() <= rounded.len() + 1 { exact } else { rounded });
    }
    if calibration.scale.corrections.is_empty() { text } else { text + " + the file's corrections" }
}

/// Where the calibration in use comes from, and whether the energies allow for its uncertainty.
pub fn calibration_origin(study: &Study, analysis: &Analysis) -> String {
    let Some(calibration) = &analysis.calibration else { return "There is none.".to_owned() };
    let origin = match (&study.calibration, &analysis.matching) {
        _ if Some(calibration) == Calibration::stored(&study.sample.spectrum).as_ref() => {
            "From the file".to_owned()
        }
        (_, Some(matching)) => format!("Fitted to {} known lines", matching.anchors.len()),
        (Calibrating::Borrowed { file_name, .. }, _) => format!("Fitted to the lines of {file_name}"),
        _ => "Typed".to_owned(),
    };
    match calibration.covariance.is_empty() {
        true => origin + ". The energies' errors leave out its own, which is unknown.",
        false => origin + ". The energies' errors include its own.",
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Energy(energy) => write!(f, "{energy} keV"),
            Self::Channel(channel) => write!(f, "channel {channel}"),
        }
    }
}

impl Analysis {
    /// A channel as an energy, if there is a calibration.
    pub fn place(&self, channel: f64) -> f64 {
        self.calibration.as_ref().map_or(channel, |calibration| calibration.energy(channel))
    }

    pub fn axis_label(&self) -> &'static str {
        if self.calibration.is_some() { "Energy / keV" } else { "Channel" }
    }

    /// Such as "79.6 and 81.0 keV". A region goes by its ends until it has peaks.
    pub fn title(&self, part @ Part { region, .. }: &Part) -> String {
        let found = part.fit().into_iter().flat_map(|fit| &fit.peaks).map(|peak| peak.centre.value);
        let peaks: Vec<f64> = found.chain(region.expected).collect();
        let name = |channel: f64| format!("{:.1}", self.place(channel));
        let places = match peaks.split_last() {
            None => format!("{} to {}", name(region.first as f64), name(region.last as f64)),
            Some((last, [])) => name(*last),
            Some((last, rest)) => {
                format!(
                    "{} and {}",
                    rest.iter().copied().map(name).collect::<Vec<_>>().join(", "),
                    name(*last)
                )
            }
        };
        if self.calibration.is_some() { places + " keV" } else { format!("Channel {places}") }
    }

    /// Every reason to doubt the table.
    pub fn warnings(&self, study: &Study) -> Vec<String> {
        let doubt = study.sample.times().doubt().map(str::to_owned);
        [&study.sample.spectrum.warnings[..], doubt.as_slice(), &self.problems, &self.flags()].concat()
    }

    /// The result, the same from the page and the command.
    pub fn to_json(&self, study: &Study) -> Value {
        let mut result = self.table.to_json();
        result["calibration"] = json!(self.calibration.as_ref().map(|found| &found.scale.coefficients));
        result["warnings"] = json!(self.warnings(study));
        result
    }

    /// A sentence for each region that is in doubt.
    pub fn flags(&self) -> Vec<String> {
        self.parts
            .iter()
            .filter_map(|part| Some(format!("{}: {}", self.title(part), part.trouble()?)))
            .collect()
    }
}

/// What was fitted in a region.
pub fn shape(part: &Part) -> String {
    match &part.outcome {
        None => "Not fitted yet".to_owned(),
        Some(Err(_)) => "It could not be fitted".to_owned(),
        Some(Ok(fit)) => fit.shape.clone(),
    }
}

/// All that it takes to find the result again. Each is a label and its value.
pub fn provenance(study: &Study, analysis: &Analysis) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    let mut add = |label: &str, value: String| facts.push((label.to_owned(), value));
    let describe = |measurement: &Measurement| {
        let (times, how) =
            (measurement.times(), if measurement.typed_times.is_some() { " as typed" } else { "" });
        let [live, real] = [times.live, times.real]
            .map(|time| time.map_or("unknown".to_owned(), |time| format!("{time} s")));
        format!("{}: {}, live time {live} and real time {real}{how}", measurement.name(), size(measurement))
    };
    add("Spectrum", describe(&study.sample));
    if let Some(background) = &study.background {
        add(
            if study.subtracts { "Background to subtract" } else { "Background to overlay" },
            describe(background),
        );
    }
    if !study.sources.is_empty() {
        add("Sources", study.sources.join(", "));
    }
    let formula = analysis.calibration.as_ref().map(|found| formula(found) + ". ").unwrap_or_default();
    add("Calibration", formula + &calibration_origin(study, analysis));
    if let Some(matching) = &analysis.matching {
        let pairs = matching
            .anchors
            .iter()
            .map(|anchor| format!("{} keV at channel {:.2}", anchor.energy, anchor.channel));
        add("Matches", pairs.collect::<Vec<_>>().join(", "));
    }
    add(
        "Search",
        match study.rule {
            Rule::Automatic => "Automatic".to_owned(),
            Rule::Plain { height, spacing } => {
                format!("At least {height} counts high and {spacing} channels apart")
            }
        },
    );
    add("Changes by hand", study.edits.len().to_string());
    add("Seed", study.seed.to_string());
    add("Software", format!("Credence {}", crate::project::ENGINE));
    facts
}
