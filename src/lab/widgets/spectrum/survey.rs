//! A spectrum's energies, its peaks and their windows.

use super::{Line, MAX_PEAKS};
use crate::data::{Table, Values};
use crate::lab::Numbers;
use crate::lab::data::{COUNTS, Drawn, ENERGY, window_table};
use crate::project::Dataset;
use crate::spectrum::search::plain;
use std::ops::Range;
use std::sync::Arc;

const LEAST_EITHER_SIDE: usize = 2;

/// All that a survey depends on.
#[derive(Clone, PartialEq)]
pub(super) struct Setup {
    pub table: Arc<Table>,
    /// The student's, which may have energies.
    pub file: Option<Arc<Table>>,
    /// The offset and the gain, from the author and from the student.
    pub given: Option<[f64; 2]>,
    pub typed: [Option<f64>; 2],
    pub least_height: f64,
    pub spacing: usize,
    pub either_side: usize,
    pub truth: Numbers,
}

#[derive(PartialEq)]
pub struct Survey {
    pub(super) setup: Setup,
    pub(super) lines: Vec<Line>,
    pub(super) counts: Vec<f64>,
    /// Of each channel. Empty until it is calibrated.
    pub(super) energies: Vec<f64>,
    /// The offset and the gain. For a file's own calibration, they are of the straight line between its ends.
    pub coefficients: Option<[f64; 2]>,
    pub(super) peaks: Vec<Peak>,
}

#[derive(PartialEq)]
pub(super) struct Peak {
    pub channel: usize,
    /// Its place among the known lines.
    pub line: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub struct Window {
    /// The name of its line. Where there are no known lines, they are `p1`, `p2` and so on.
    pub id: String,
    pub label: String,
    pub channels: Range<usize>,
    table: Table,
    /// The true values whose names start with its id and `_`, without that.
    pub truth: Numbers,
}

fn numbers<'t>(table: &'t Table, name: &str) -> Option<&'t Vec<f64>> {
    if let Values::Numbers(values) = &table.column(name)?.values { Some(values) } else { None }
}

impl Survey {
    pub(super) fn new(setup: &Setup, lines: &[Line]) -> Result<Self, String> {
        let counts = numbers(&setup.table, COUNTS).filter(|counts| counts.len() > 1);
        let counts =
            counts.ok_or("A spectrum needs a column `counts`, with a row for each channel.")?.clone();
        if setup.either_side < LEAST_EITHER_SIDE {
            return Err(format!("A window needs at least {LEAST_EITHER_SIDE} channels either side."));
        }
        let stored = numbers(setup.file.as_ref().unwrap_or(&setup.table), ENERGY);
        let ends = stored
            .map(|stored| [stored[0], (stored[stored.len() - 1] - stored[0]) / (stored.len() - 1) as f64]);
        let (base, [offset, gain]) = (setup.given.or(ends), setup.typed);
        let coefficients = gain
            .or(base.map(|base| base[1]))
            .map(|gain| [offset.or(base.map(|base| base[0])).unwrap_or(0.0), gain]);
        let energies = match (stored, coefficients) {
            (Some(stored), _) if coefficients == ends => stored.clone(),
            (_, Some([offset, gain])) => {
                (0..counts.len()).map(|channel| offset + gain * channel as f64).collect()
            }
            (_, None) => Vec::new(),
        };
        let peaks = plain(
            &Vec::from_iter(counts.iter().map(|&count| count as u32)),
            setup.least_height,
            setup.spacing,
        );
        let peaks = peaks.into_iter().map(|channel| Peak { channel, line: None }).collect();
        let mut survey =
            Self { setup: setup.clone(), lines: lines.to_vec(), counts, energies, coefficients, peaks };
        if !survey.energies.is_sorted_by(|low, high| low < high && high.is_finite()) {
            (survey.energies, survey.coefficients) = Default::default();
        }
        survey.match_lines();
        Ok(survey)
    }

    /// A line takes the tallest peak that has it in the middle half of its window.
    fn match_lines(&mut self) {
        let (reach, n_channels) = (self.setup.either_side / 2, self.energies.len());
        for (idx, line) in self.lines.iter().enumerate() {
            let channel = self.energies.partition_point(|&energy| energy < line.energy);
            let is_near = |peak: &&mut Peak| {
                (1..n_channels).contains(&channel)
                    && peak.line.is_none()
                    && peak.channel.abs_diff(channel) <= reach
            };
            let near = self.peaks.iter_mut().filter(is_near);
            if let Some(peak) = near.max_by(|a, b| self.counts[a.channel].total_cmp(&self.counts[b.channel]))
            {
                peak.line = Some(idx);
            }
        }
    }

    pub fn is_calibrated(&self) -> bool {
        !self.energies.is_empty()
    }

    /// The peaks that get a window, each with its id.
    fn chosen(&self) -> Vec<(String, &Peak)> {
        let takes_all = self.lines.is_empty() && self.peaks.len() <= MAX_PEAKS;
        let id = |number: usize, peak: &Peak| match peak.line {
            Some(line) => Some(self.lines[line].id.clone()),
            None => takes_all.then(|| format!("p{number}")),
        };
        (1..).zip(&self.peaks).filter_map(|(number, peak)| Some((id(number, peak)?, peak))).collect()
    }

    /// Each runs from `either_side` channels before its peak, and holds twice that many.
    pub fn windows(&self) -> Vec<Window> {
        let window = |(id, peak): (String, &Peak)| {
            let Setup { either_side, truth, .. } = &self.setup;
            let end = peak.channel.saturating_add(*either_side).min(self.counts.len());
            let channels = peak.channel.saturating_sub(*either_side)..end;
            let own = |(name, value): (&String, &f64)| {
                Some((name.strip_prefix(&id)?.strip_prefix('_')?.to_owned(), *value))
            };
            let found = || format!("{:.1} keV", self.energies[peak.channel]);
            Window {
                label: peak.line.map_or_else(found, |line| self.lines[line].label()),
                table: window_table(
                    self.energies[channels.clone()].to_vec(),
                    self.counts[channels.clone()].to_vec(),
                ),
                truth: truth.iter().filter_map(own).collect(),
                channels,
                id,
            }
        };
        self.chosen().into_iter().filter(|_| self.is_calibrated()).map(window).collect()
    }

    /// A sentence on the known lines that have no peak.
    pub fn missing(&self) -> Option<String> {
        let is_missing = |&(idx, _): &(usize, &Line)| self.peaks.iter().all(|peak| peak.line != Some(idx));
        let missing: Vec<String> = self
            .lines
            .iter()
            .enumerate()
            .filter(is_missing)
            .map(|(_, line)| line.energy.to_string())
            .collect();
        (!missing.is_empty()).then(|| format!("No peak has been found at {} keV.", missing.join(", ")))
    }

    pub fn numbers(&self) -> Numbers {
        let chosen = self.chosen();
        let mut numbers = Numbers::new();
        let mut add = |name: &str, value: f64| numbers.insert(name.to_owned(), value);
        add("n_peaks", self.peaks.len() as f64);
        add("n_windows", if self.is_calibrated() { chosen.len() as f64 } else { 0.0 });
        for (name, value) in ["offset", "gain"].into_iter().zip(self.coefficients.into_iter().flatten()) {
            add(name, value);
        }
        for (id, &Peak { channel, .. }) in chosen {
            add(&format!("{id}.channel"), channel as f64);
            add(&format!("{id}.height"), self.counts[channel]);
            if let Some(&energy) = self.energies.get(channel) {
                add(&format!("{id}.energy"), energy);
            }
        }
        numbers
    }
}

impl Window {
    pub fn dataset(&self, name: &str) -> Dataset {
        Dataset::of_table(name, self.table.clone())
    }

    pub fn drawn(self, name: &str) -> Drawn {
        Drawn { dataset: Dataset::of_table(name, self.table), truth: self.truth }
    }
}
