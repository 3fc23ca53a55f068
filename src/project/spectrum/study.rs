//! A user's work on one spectrum. All else is worked out from it.

use super::edits::Edit;
use crate::data::spectrum::{Spectrum, Times};
use crate::spectrum::calibration::Calibration;
use crate::spectrum::lines::Source;
use crate::spectrum::search::Rule;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// More than there are to choose from.
const MAX_SOURCES: usize = 100;

/// Every field has a default, so a later version can add one and still read what this one wrote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Study {
    pub sample: Measurement,
    pub background: Option<Measurement>,
    /// Whether the rates of the background's peaks are taken from the sample's.
    pub subtracts: bool,
    /// The names of the sources that the user knows to be there.
    pub sources: Vec<String>,
    pub calibration: Calibrating,
    /// They overrule the matches that are found for the sources.
    pub matches: Vec<Match>,
    /// Of a fitted calibration. None leaves it to the data.
    pub degree: Option<usize>,
    pub rule: Rule,
    /// In the order that they were made.
    pub edits: Vec<Edit>,
    /// Where an upper limit is wanted, besides the lines of the sources that are not found.
    pub expected: Vec<Expected>,
    pub seed: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Measurement {
    pub file_name: String,
    pub spectrum: Arc<Spectrum>,
    /// They take the place of the spectrum's own.
    pub typed_times: Option<Times>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Calibrating {
    /// The file's own, if it has one.
    Stored,
    Typed(Vec<f64>),
    /// A fit to the peaks that are matched with known lines.
    Fitted,
    /// One that was made for another spectrum from the same detector, with its uncertainty.
    Borrowed {
        file_name: String,
        calibration: Calibration,
    },
}

/// What the user says of the peak at a channel: its energy in keV, or that it is not to be used.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub channel: f64,
    pub energy: Option<f64>,
}

/// A line that is looked for. One that is given by its energy follows the calibration.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    Energy(f64),
    Channel(f64),
}

impl Default for Study {
    fn default() -> Self {
        Self {
            sample: Measurement::default(),
            background: None,
            subtracts: false,
            sources: Vec::new(),
            calibration: Calibrating::Stored,
            matches: Vec::new(),
            degree: None,
            rule: Rule::Automatic,
            edits: Vec::new(),
            expected: Vec::new(),
            seed: 1,
        }
    }
}

impl Measurement {
    pub fn all(file_name: &str, spectra: Vec<Spectrum>) -> Vec<Self> {
        let measurement = |spectrum| Self {
            file_name: file_name.to_owned(),
            spectrum: Arc::new(spectrum),
            typed_times: None,
        };
        spectra.into_iter().map(measurement).collect()
    }

    pub fn counts(&self) -> &[u32] {
        &self.spectrum.counts
    }

    pub fn n_channels(&self) -> usize {
        self.counts().len()
    }

    pub fn total(&self) -> u64 {
        self.counts().iter().copied().map(u64::from).sum()
    }

    pub fn times(&self) -> Times {
        self.typed_times.unwrap_or(self.spectrum.times)
    }

    pub fn name(&self) -> String {
        match self.spectrum.name.as_str() {
            "" => self.file_name.clone(),
            name => format!("{}: {name}", self.file_name),
        }
    }
}

impl Study {
    /// Of a file's first spectrum that is not a background. There must be at least one spectrum.
    pub fn opening(file: &[Measurement]) -> Self {
        let mut study = Self::default();
        study.choose(file, file.iter().position(|found| !found.spectrum.is_background).unwrap_or(0));
        study
    }

    /// Turns to another of a file's spectra, over the first background that follows it there, or else precedes it.
    pub fn choose(&mut self, file: &[Measurement], idx: usize) {
        self.sample = file[idx].clone();
        (self.matches, self.edits) = Default::default();
        if self.background.as_ref().is_none_or(|background| background.file_name == self.sample.file_name) {
            let mut others = file[idx + 1..].iter().chain(&file[..idx]);
            let is_ours =
                |other: &&Measurement| other.spectrum.is_background && !self.sample.spectrum.is_background;
            self.background = others.find(is_ours).cloned();
        }
    }

    /// A spectrum with no calibration is calibrated by its sources.
    pub fn choose_sources(&mut self, names: Vec<String>) {
        let is_uncalibrated =
            self.calibration == Calibrating::Stored && Calibration::stored(&self.sample.spectrum).is_none();
        if is_uncalibrated && !names.is_empty() {
            self.calibration = Calibrating::Fitted;
        }
        self.sources = names;
    }

    /// The sample, and any background.
    pub fn measurements(&self) -> impl Iterator<Item = &Measurement> {
        [&self.sample].into_iter().chain(&self.background)
    }

    pub fn known_sources(&self) -> Vec<&'static Source> {
        self.sources.iter().filter_map(|name| Source::named(name)).collect()
    }

    /// Replaces whatever was said before of a peak within `reach` channels.
    pub fn rematch(&mut self, new: Match, reach: f64) {
        self.matches.retain(|old| (old.channel - new.channel).abs() > reach);
        self.matches.push(new);
    }

    /// For work that comes from a link or a file.
    pub fn check(&self) -> Result<(), String> {
        self.measurements().try_for_each(|found| found.spectrum.check())?;
        if let Calibrating::Borrowed { calibration: Calibration { scale, covariance }, .. } =
            &self.calibration
        {
            scale.check()?;
            if ![0, scale.coefficients.len().pow(2)].contains(&covariance.len()) {
                return Err("This work is damaged: its calibration's parts do not match.".to_owned());
            }
        }
        if self.sources.len() > MAX_SOURCES {
            return Err(format!("This work names more than the limit of {MAX_SOURCES} sources."));
        }
        match self.edits.iter().all(|edit| edit.lies_within(self.sample.n_channels())) {
            true => Ok(()),
            false => Err("This work is damaged: a region lies outside its spectrum.".to_owned()),
        }
    }
}
