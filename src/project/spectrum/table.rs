//! The table of peaks. Fits are in channels, so a new calibration or live time needs only a new table.

mod forms;
mod scatter;

use super::fitting::{FittedPeak, Limit, RegionFit};
use crate::infer::Estimate;
use crate::spectrum::FWHM_PER_SIGMA;
use crate::spectrum::calibration::{Calibration, Sighting};
use crate::spectrum::lines::{self, Identity, Source};
use crate::spectrum::resolution::{Resolution, Width};

/// One spectrum's fits, as many as are finished.
pub struct Measured<'a> {
    pub fits: Vec<&'a RegionFit>,
    pub calibration: Option<&'a Calibration>,
    pub live_time: Option<f64>,
    pub n_channels: usize,
}

/// Energies and widths are in keV, or in channels if there is no calibration. Rates are per second.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PeakTable {
    pub is_calibrated: bool,
    /// In order of energy.
    pub rows: Vec<Row>,
    pub total: Areas,
    pub limits: Vec<LimitRow>,
    /// A sentence on each fitted bump that is left out, because the calibration shows it to be scatter.
    pub notes: Vec<String>,
    /// Points along the smooth curve of FWHM against energy. Empty with fewer than two peaks.
    pub resolution: Vec<[f64; 2]>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// Its place among the fits.
    pub region: usize,
    pub channel: f64,
    pub energy: Estimate,
    pub fwhm: Estimate,
    pub areas: Areas,
    /// The likely line, as in "Ba-133 356.01".
    pub line: Option<String>,
    /// Whether its region has a `trouble`.
    pub is_flagged: bool,
    /// Whether it is a measure of the detector's resolution, as a blend is not.
    pub shows_resolution: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Areas {
    pub net: Estimate,
    pub gross: Estimate,
    /// Less `background_rate`, if there is one.
    pub rate: Option<Estimate>,
    /// That of the background spectrum's peaks at this energy.
    pub background_rate: Option<Estimate>,
}

/// Upper limits, at `fitting::LIMIT_LEVEL`.
#[derive(Debug, Clone, PartialEq)]
pub struct LimitRow {
    pub region: usize,
    pub channel: f64,
    pub energy: f64,
    pub area: f64,
    pub rate: Option<f64>,
    pub line: Option<String>,
}

/// The sum of independent estimates.
fn sum(estimates: impl IntoIterator<Item = Estimate>) -> Option<Estimate> {
    estimates.into_iter().reduce(|a, b| Estimate { value: a.value + b.value, error: a.error.hypot(b.error) })
}

fn times(estimate: Estimate, factor: f64) -> Estimate {
    Estimate { value: estimate.value * factor, error: estimate.error * factor.abs() }
}

impl Measured<'_> {
    fn peaks(&self) -> impl Iterator<Item = (usize, &FittedPeak)> {
        self.fits
            .iter()
            .enumerate()
            .flat_map(|(region, fit)| fit.peaks.iter().map(move |peak| (region, peak)))
    }

    fn energy(&self, channel: f64) -> f64 {
        self.calibration.map_or(channel, |calibration| calibration.energy(channel))
    }

    fn slope(&self, channel: f64) -> f64 {
        self.calibration.map_or(1.0, |calibration| calibration.slope(channel))
    }

    fn unnamed_rows(&self) -> impl Iterator<Item = Row> {
        self.peaks().map(|(region, peak)| self.row(region, peak))
    }

    /// With a sentence on each that is left out.
    fn rows(&self, sources: &[&Source]) -> (Vec<Row>, Vec<String>) {
        let all: Vec<Row> = self.unnamed_rows().collect();
        let Some(calibration) = self.calibration else { return (all, Vec::new()) };
        let (mut rows, mut peaks, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (row, (_, peak)) in all.iter().zip(self.peaks()) {
            if let Some(note) = scatter::explain(row, &all) {
                notes.push(note);
            } else {
                rows.push(row.clone());
                peaks.push(peak.sighting());
            }
        }
        for (row, identity) in
            rows.iter_mut().zip(lines::identify(&peaks, calibration, sources, self.n_channels))
        {
            row.line = identity.map(|identity| identity.to_string());
        }
        (rows, notes)
    }

    /// The sum of the rows' net areas. A whole region's is better known than its parts suggest.
    fn net_total(&self, rows: &[Row]) -> Estimate {
        let of_region = |(region, fit): (usize, &&RegionFit)| {
            let areas = || rows.iter().filter(|row| row.region == region).map(|row| row.areas.net);
            if areas().count() == fit.peaks.len() { Some(fit.total) } else { sum(areas()) }
        };
        sum(self.fits.iter().enumerate().filter_map(of_region)).unwrap_or_default()
    }

    fn row(&self, region: usize, peak: &FittedPeak) -> Row {
        let Estimate { value: channel, error } = peak.centre;
        let error = self.calibration.map_or(error, |calibration| calibration.energy_sd(channel, error));
        Row {
            region,
            channel,
            energy: Estimate { value: self.energy(channel), error },
            fwhm: times(peak.fwhm, self.slope(channel)),
            areas: self.areas(peak.net, peak.gross, None),
            line: None,
            is_flagged: self.fits[region].trouble.is_some(),
            shows_resolution: !peak.has_own_width,
        }
    }

    fn areas(&self, net: Estimate, gross: Estimate, background_rate: Option<Estimate>) -> Areas {
        let less = background_rate.map(|rate| times(rate, -1.0));
        let rate =
            self.live_time.and_then(|seconds| sum([times(net, 1.0 / seconds)].into_iter().chain(less)));
        Areas { net, gross, rate, background_rate }
    }

    fn resolution(&self) -> Vec<[f64; 2]> {
        const N_POINTS: u32 = 60;
        let width = |(_, peak): (usize, &FittedPeak)| {
            let (sigma, error) = (peak.fwhm.value / FWHM_PER_SIGMA, peak.fwhm.error / peak.fwhm.value);
            Width { channel: peak.centre.value, sigma, error, weight: 1.0 / error.hypot(0.02) }
        };
        let widths: Vec<Width> = self.peaks().filter(|(_, peak)| !peak.has_own_width).map(width).collect();
        let Some(curve) = Resolution::through(&widths, self.n_channels).filter(|_| widths.len() > 1) else {
            return Vec::new();
        };
        let [low, high] = curve.known;
        let point = |idx| {
            let channel = low + (high - low) * f64::from(idx) / f64::from(N_POINTS);
            [self.energy(channel), FWHM_PER_SIGMA * curve.sigma(channel) * self.slope(channel)]
        };
        (0..=N_POINTS).map(point).collect()
    }
}

impl PeakTable {
    /// The rates of `background`'s peaks are subtracted. `sources` are preferred in naming lines.
    pub fn new(measured: &Measured, background: Option<&Measured>, sources: &[&Source]) -> Self {
        let (mut rows, notes) = measured.rows(sources);
        for under in background.into_iter().flat_map(|found| found.unnamed_rows()) {
            // Each goes to one row only, so that it is subtracted once.
            let distance = |row: &Row| {
                (row.energy.value - under.energy.value).abs() / row.fwhm.value.max(under.fwhm.value)
            };
            let nearest = rows
                .iter_mut()
                .filter(|row| distance(row) < 0.7)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)));
            if let Some(Row { areas, .. }) = nearest {
                *areas = measured.areas(
                    areas.net,
                    areas.gross,
                    sum(areas.background_rate.into_iter().chain(under.areas.rate)),
                );
            }
        }
        let total = measured.areas(
            measured.net_total(&rows),
            sum(rows.iter().map(|row| row.areas.gross)).unwrap_or_default(),
            sum(rows.iter().filter_map(|row| row.areas.background_rate)),
        );
        let limit = |(region, fit): (usize, &&RegionFit)| {
            let Limit { channel, area } = fit.limit?;
            let rate = measured.live_time.map(|seconds| area / seconds);
            let energy = measured.energy(channel);
            let mut known =
                sources.iter().flat_map(|source| source.lines).filter(|_| measured.calibration.is_some());
            let line = known.find(|line| (line.energy - energy).abs() < 0.01);
            let line =
                line.map(|line| Identity { label: line.emitter.to_owned(), energy: line.energy }.to_string());
            Some(LimitRow { region, channel, energy, area, rate, line })
        };
        Self {
            is_calibrated: measured.calibration.is_some(),
            rows,
            total,
            limits: measured.fits.iter().enumerate().filter_map(limit).collect(),
            resolution: measured.resolution(),
            notes,
        }
    }

    /// Of energies and widths.
    pub fn unit(&self) -> &'static str {
        if self.is_calibrated { "keV" } else { "channels" }
    }
}

/// The channels of the sources' lines that have no peak on them.
pub fn absent_lines(
    fits: &[&RegionFit],
    calibration: &Calibration,
    sources: &[&Source],
    n_channels: usize,
) -> Vec<f64> {
    let peaks: Vec<Sighting> = fits.iter().flat_map(|fit| &fit.peaks).map(FittedPeak::sighting).collect();
    let absent = sources.iter().flat_map(|source| lines::absent(&peaks, calibration, source, n_channels));
    absent.map(|line| calibration.channel(line.energy, n_channels)).collect()
}
