//! The figure of a survey, and its list of peaks.

use super::survey::Peak;
use super::{MAX_PEAKS, Survey};
use crate::math::stats::significant;
use crate::plot::spectrum::{Picture, Trace};
use crate::plot::{Figure, Layer, Mark, NEUTRAL};
use crate::project::wording::Cells;

const LEAST_HEIGHT: usize = 1;
const PEAKS: usize = 2;

impl Survey {
    /// The energy at a channel or between two, or else the channel itself.
    fn place(&self, channel: f64) -> f64 {
        let Some(last) = self.energies.len().checked_sub(2) else { return channel };
        let below = (channel as usize).min(last);
        self.energies[below] + (channel - below as f64) * (self.energies[below + 1] - self.energies[below])
    }

    pub fn figure(&self) -> Figure {
        let edge = |channel: usize| self.place(channel as f64 - 0.5);
        let (x, y): (Vec<f64>, _) = self
            .peaks
            .iter()
            .map(|peak| (self.place(peak.channel as f64), self.counts[peak.channel]))
            .unzip();
        let mut figure = Picture {
            x_label: if self.is_calibrated() { "Energy (keV)" } else { "Channel" }.to_owned(),
            trace: Trace::new(0, self.counts.clone(), &|channel| self.place(channel)),
            regions: self
                .windows()
                .iter()
                .map(|window| (edge(window.channels.start), edge(window.channels.end)))
                .collect(),
            ..Picture::default()
        }
        .figure();
        if let Figure::Chart(chart) = &mut figure {
            let lines = self.lines.iter().filter(|_| self.is_calibrated());
            let marks = lines.map(|line| (Mark::VerticalRule(line.energy), NEUTRAL, "Known lines")).chain([
                (Mark::HorizontalRule(self.setup.least_height), LEAST_HEIGHT, "Least height"),
                (Mark::Points { x, y, errors: None }, PEAKS, "Peaks found"),
            ]);
            let layer = |(mark, colour, label)| Layer::new(mark, colour).label(label).outside_range();
            chart.panels[0].layers.extend(marks.map(layer));
        }
        figure
    }

    /// If the peaks are too many, it has only those on known lines.
    pub fn cells(&self) -> Cells {
        let has_lines = self.is_calibrated() && !self.lines.is_empty();
        let mut header = vec!["Peak", "Channel", "Counts"];
        header.extend(self.is_calibrated().then_some("Energy (keV)"));
        header.extend(has_lines.then_some("Known line"));
        let row = |(number, &Peak { channel, line }): (usize, &Peak)| {
            let mut row = vec![number.to_string(), channel.to_string(), self.counts[channel].to_string()];
            row.extend(self.energies.get(channel).map(|energy| format!("{energy:.2}")));
            row.extend(has_lines.then(|| line.map_or("–".to_owned(), |line| self.lines[line].label())));
            row
        };
        let is_listed = |(_, peak): &(usize, &Peak)| self.peaks.len() <= MAX_PEAKS || peak.line.is_some();
        (
            header.into_iter().map(str::to_owned).collect(),
            (1..).zip(&self.peaks).filter(is_listed).map(row).collect(),
        )
    }

    /// How far the search has come.
    pub fn status(&self) -> String {
        let found = match self.peaks.len() {
            0 => return "No channel reaches the least height.".to_owned(),
            1 => "1 peak.".to_owned(),
            count @ ..=MAX_PEAKS => format!("{count} peaks."),
            count => format!("{count} peaks, which is too many to list."),
        };
        let lines = match self.missing() {
            _ if !self.is_calibrated() => "The spectrum is not calibrated.".to_owned(),
            _ if self.lines.is_empty() => return found,
            Some(missing) => missing,
            None => "Every known line has one.".to_owned(),
        };
        format!("{found} {lines}")
    }

    /// All that it takes to make the survey again.
    pub fn recital(&self) -> String {
        let setup = &self.setup;
        let calibration = self.coefficients.map(|coefficients| {
            let [offset, gain] = coefficients.map(|value| significant(value, 7));
            format!(" Offset {offset} keV, gain {gain} keV per channel.")
        });
        format!(
            "Least height {}, least spacing {}, and {} channels either side.{}",
            setup.least_height,
            setup.spacing,
            setup.either_side,
            calibration.unwrap_or_default()
        )
    }
}
