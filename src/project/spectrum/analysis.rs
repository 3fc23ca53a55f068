//! All that follows from a study, as far as the tasks done so far allow, and the tasks that are still wanted.

use super::fitting::{RegionFit, RegionJob};
use super::matching::Matching;
use super::table::{Measured, PeakTable, absent_lines};
use super::task::{Finding, Known, Task};
use super::{Calibrating, Edit, Expected, Measurement, Study};
use crate::spectrum::calibration::{Calibration, Sighting};
use crate::spectrum::region::{Region, Survey};
use crate::spectrum::search::MAX_GUESSES;
use std::sync::Arc;

pub struct Analysis {
    /// In order. A region of the search's is left out once its fit has found no peak in it.
    pub parts: Vec<Part>,
    /// The regions that give upper limits. They may overlap the others.
    pub limits: Vec<Part>,
    pub calibration: Option<Calibration>,
    /// How peaks were matched with lines, if the calibration is to be fitted.
    pub matching: Option<Matching>,
    /// The background's calibration, unless it has no background or cannot be lined up with it.
    pub alignment: Option<Option<Calibration>>,
    pub table: PeakTable,
    /// Sentences on what was asked for and could not be done.
    pub problems: Vec<String>,
    /// The analysis is complete when there are none. Doing them may call for more.
    pub wanted: Vec<Task>,
    /// How many of the fits called for so far are done.
    pub n_fitted: usize,
}

pub struct Part {
    pub region: Region,
    pub job: Arc<RegionJob>,
    /// None until it has been fitted.
    pub outcome: Option<Result<Arc<RegionFit>, String>>,
}

impl Part {
    pub fn fit(&self) -> Option<&RegionFit> {
        self.outcome.as_ref()?.as_deref().ok()
    }

    /// Why it should not be trusted.
    pub fn trouble(&self) -> Option<&str> {
        self.outcome.as_ref()?.as_ref().map_or_else(Some, |fit| fit.trouble.as_ref()).map(String::as_str)
    }
}

fn fits(parts: &[Part]) -> Vec<&RegionFit> {
    parts.iter().filter_map(Part::fit).collect()
}

pub(super) fn sightings(parts: &[Part]) -> Vec<Sighting> {
    fits(parts).into_iter().flat_map(|fit| &fit.peaks).map(|peak| peak.sighting()).collect()
}

/// Looks up tasks, and notes those that have not been done.
pub(super) struct Inquiry<'a> {
    pub study: &'a Study,
    pub known: &'a Known,
    pub wanted: Vec<Task>,
    problems: Vec<String>,
    n_fitted: usize,
}

impl Analysis {
    /// It is quick, as it does no task itself.
    pub fn of(study: &Study, known: &Known) -> Self {
        let mut inquiry = Inquiry { study, known, wanted: Vec::new(), problems: Vec::new(), n_fitted: 0 };
        let (survey, parts) = inquiry.parts(&study.sample, &study.edits).unzip();
        let parts = parts.unwrap_or_default();
        let matching = (study.calibration == Calibrating::Fitted).then(|| Matching::of(&mut inquiry, &parts));
        let calibration = inquiry.calibration(matching.as_ref());
        // Which lines are absent is not known until every peak is.
        let survey = survey.filter(|_| inquiry.wanted.is_empty());
        let limits =
            survey.map(|survey| inquiry.limits(&survey, &parts, calibration.as_ref())).unwrap_or_default();

        let alignment =
            study.background.as_ref().and_then(|found| inquiry.align(found, calibration.as_ref()));
        let subtracted = study.background.as_ref().filter(|_| alignment.is_some() && inquiry.can_subtract());
        let under = subtracted.and_then(|background| Some((inquiry.parts(background, &[])?.1, background)));
        let under = under.as_ref().map(|(parts, background)| Measured {
            fits: fits(parts),
            calibration: alignment.as_ref().and_then(Option::as_ref),
            live_time: background.times().for_rates(),
            n_channels: background.n_channels(),
        });
        let measured = Measured {
            fits: [fits(&parts), fits(&limits)].concat(),
            calibration: calibration.as_ref(),
            live_time: study.sample.times().for_rates(),
            n_channels: study.sample.n_channels(),
        };
        let table = PeakTable::new(&measured, under.as_ref(), &study.known_sources());
        let Inquiry { wanted, problems, n_fitted, .. } = inquiry;
        Self { parts, limits, calibration, matching, alignment, table, problems, wanted, n_fitted }
    }

    /// Every fitted peak, in order.
    pub fn peaks(&self) -> Vec<Sighting> {
        sightings(&self.parts)
    }

    pub fn part_at(&self, channel: f64) -> Option<&Part> {
        self.parts.iter().find(|part| part.region.holds(channel))
    }
}

impl<'a> Inquiry<'a> {
    pub fn ask(&mut self, task: Task) -> Option<&'a Finding> {
        let finding = self.known.get(&task);
        if finding.is_none() && !self.wanted.contains(&task) {
            self.wanted.push(task);
        }
        finding
    }

    fn part(&mut self, measurement: &Measurement, region: Region) -> Part {
        let job = Arc::new(RegionJob::new(measurement.counts(), &region, self.study.seed));
        let outcome = match self.ask(Task::Fit(job.clone())) {
            Some(Finding::Fit(outcome)) => Some(outcome.clone()),
            _ => None,
        };
        self.n_fitted += usize::from(outcome.is_some());
        Part { region, job, outcome }
    }

    fn parts(&mut self, measurement: &Measurement, edits: &[Edit]) -> Option<(Survey, Vec<Part>)> {
        let search = Task::Search(measurement.spectrum.clone(), self.study.rule);
        let Finding::Survey(found) = self.ask(search)? else { return None };
        let mut survey = found.clone();
        edits.iter().for_each(|edit| edit.apply(&mut survey, measurement.counts()));
        let mut parts: Vec<_> =
            survey.regions.iter().map(|region| self.part(measurement, region.clone())).collect();
        parts.retain(|part| {
            part.fit().is_none_or(|fit| !fit.peaks.is_empty()) || !found.regions.contains(&part.region)
        });
        Some((survey, parts))
    }

    /// One that cannot be had gives way to the file's own.
    fn calibration(&mut self, matching: Option<&Matching>) -> Option<Calibration> {
        let sample = &self.study.sample;
        let chosen = match &self.study.calibration {
            Calibrating::Stored => None,
            Calibrating::Typed(coefficients) => Some(Calibration::typed(coefficients, sample.n_channels())),
            Calibrating::Fitted => {
                matching.and_then(|matching| matching.fitted.clone()).map(|fitted| Ok(fitted?.calibration))
            }
            Calibrating::Borrowed { file_name, calibration } => {
                Some(match calibration.scale.rises(sample.n_channels()) {
                    true => Ok(calibration.clone()),
                    false => Err(format!("The calibration of {file_name} does not suit this spectrum.")),
                })
            }
        };
        let chosen = chosen.and_then(|chosen| chosen.map_err(|problem| self.problems.push(problem)).ok());
        chosen.or_else(|| Calibration::stored(&sample.spectrum))
    }

    fn limits(&mut self, survey: &Survey, parts: &[Part], calibration: Option<&Calibration>) -> Vec<Part> {
        let (study, n_channels) = (self.study, self.study.sample.n_channels());
        let mut channels = Vec::new();
        for expected in &study.expected {
            match expected.channel(calibration, n_channels) {
                Ok(channel) => channels.push(channel),
                Err(problem) => self.problems.push(problem),
            }
        }
        if let Some(calibration) = calibration {
            channels.extend(absent_lines(&fits(parts), calibration, &study.known_sources(), n_channels));
        }
        let regions = channels.into_iter().map(|channel| survey.expecting(channel));
        regions.take(MAX_GUESSES).map(|region| self.part(&study.sample, region)).collect()
    }

    /// A background from the same detector has the sample's calibration, unless both are to use their files' own.
    fn align(
        &mut self,
        background: &Measurement,
        calibration: Option<&Calibration>,
    ) -> Option<Option<Calibration>> {
        let is_alike = background.n_channels() == self.study.sample.n_channels();
        match calibration.and(Calibration::stored(&background.spectrum)) {
            Some(own) if !is_alike || self.study.calibration == Calibrating::Stored => Some(Some(own)),
            _ if is_alike => Some(calibration.cloned()),
            _ => {
                self.problems.push("The background has another number of channels, so it can be used only if both spectra are calibrated.".to_owned());
                None
            }
        }
    }

    fn can_subtract(&mut self) -> bool {
        let has_rates = self.study.measurements().all(|found| found.times().for_rates().is_some());
        if self.study.subtracts && !has_rates {
            self.problems.push(
                "The background is not subtracted, as that needs the live times of both spectra.".to_owned(),
            );
        }
        self.study.subtracts && has_rates
    }
}

impl Expected {
    fn channel(self, calibration: Option<&Calibration>, n_channels: usize) -> Result<f64, String> {
        let channel = match self {
            Self::Channel(channel) => Some(channel),
            Self::Energy(energy) => calibration.map(|found| found.channel(energy, n_channels)),
        };
        match channel {
            Some(channel) if (0.0..=n_channels as f64 - 1.0).contains(&channel) => Ok(channel),
            Some(_) => Err(format!("There is no limit at {self}, which is outside the spectrum.")),
            None => Err(format!("A limit at {self} needs a calibration.")),
        }
    }
}
