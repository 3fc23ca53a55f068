//! Accounts for peaks as the lines of known sources, and weighs that account against chance.
//!
//! A source's lines are taken from the strongest down. Each predicts a channel and an area from the matches so
//! far, and is either matched with a peak or missed. The score adds up the logarithms of the likelihood ratios,
//! so a loose calibration earns little, and a strong line that is missing costs much. A beam search keeps the
//! best few ways of doing so.

use std::ptr;

use super::belief::Belief;
use super::field::Field;
use super::library::SURROUNDINGS;
use super::{BACKGROUND, Line, SOURCES, Source};
use crate::math::special::phi;
use crate::spectrum::calibration::Calibration;

const BEAM_WIDTH: usize = 4;
/// How far a peak strays from a smooth calibration, in FWHM: by tails, neighbours and an uneven response.
const STRAY: f64 = 0.12;
/// The prior odds, as logarithms, against a source that nobody chose.
const BACKGROUND_COST: f64 = 1.5;
const STRANGER_COST: f64 = 4.5;

/// Where a line would fall before any correction.
#[derive(Clone, Copy)]
pub enum Guide<'a> {
    ChannelsPerKev(f64),
    Calibration(&'a Calibration),
}

#[derive(Clone, Copy)]
pub struct Match {
    /// An index into the field's peaks.
    pub peak: usize,
    pub source: &'static Source,
    pub line: &'static Line,
}

#[derive(Clone)]
pub struct Explanation<'a> {
    field: &'a Field,
    guide: Guide<'a>,
    /// The correction to the guide, in channels: a parabola in the share of the spectrum's range.
    correction: Belief,
    /// The latest source's log area for unit intensity, its fall with energy, and its loss to absorption.
    efficiency: Belief,
    pub matches: Vec<Match>,
    pub score: f64,
}

/// A line, with the weaker ones that the detector may not tell from it.
struct Blend {
    line: &'static Line,
    /// By the guide.
    channel: f64,
    /// How far from there the peak may be, in channels.
    spread: f64,
    fwhm: f64,
    intensity: f64,
}

/// Every source that can be named.
pub fn candidates() -> impl Iterator<Item = &'static Source> {
    SOURCES.iter().chain(SURROUNDINGS)
}

/// The prior odds against a source, as a logarithm.
pub fn cost(source: &Source, chosen: &[&Source]) -> f64 {
    if chosen.iter().any(|other| other.name == source.name) {
        0.0
    } else if BACKGROUND.contains(&source.name) || SURROUNDINGS.iter().any(|other| ptr::eq(other, source)) {
        BACKGROUND_COST
    } else {
        STRANGER_COST
    }
}

/// The regressors of a line's log efficiency.
fn efficiency_terms(energy: f64) -> [f64; 3] {
    [1.0, -(energy.max(150.0) / 300.0).ln(), -(60.0 / energy).powi(2).min(2.0)]
}

fn typical_efficiency() -> Belief {
    Belief::new([0.0, 1.1, 0.7], [30.0, 0.6, 1.0])
}

/// A line's area in a typical detector, in no particular unit.
pub fn prominence(line: &Line) -> f64 {
    line.intensity * typical_efficiency().predict(efficiency_terms(line.energy), 0.0).0.exp()
}

/// The most prominent first.
pub fn ranked_lines(source: &'static Source) -> Vec<&'static Line> {
    let order = super::field::order(source.lines.iter().map(|line| -prominence(line)));
    order.into_iter().map(|idx| &source.lines[idx]).collect()
}

/// The log density of Student's t with 4 degrees of freedom.
fn log_density(miss: f64, sd: f64) -> f64 {
    (0.375 / sd).ln() - 2.5 * (0.25 * (miss / sd).powi(2)).ln_1p()
}

/// Adds it to a list in falling order of score, if it is among the best.
pub fn keep<'a>(best: &mut Vec<Explanation<'a>>, new: Explanation<'a>, limit: usize) {
    best.insert(best.partition_point(|other| other.score >= new.score), new);
    best.truncate(limit);
}

impl<'a> Explanation<'a> {
    /// `doubts` are the standard deviations of the guide's offset, gain and bend, as shares of the range.
    pub fn new(field: &'a Field, guide: Guide<'a>, doubts: [f64; 3], score: f64) -> Self {
        let correction = Belief::new([0.0; 3], doubts.map(|share| share * field.n_channels as f64));
        Self { field, guide, correction, efficiency: typical_efficiency(), matches: Vec::new(), score }
    }

    pub fn has(&self, source: &Source) -> bool {
        self.matches.iter().any(|found| found.source.name == source.name)
    }

    /// Where it puts an energy.
    pub fn channel(&self, energy: f64) -> f64 {
        self.place(self.guided(energy), 0.0).0
    }

    /// Adds whichever source gains most, for as long as one is worth its cost.
    pub fn completed(mut self, chosen: &[&Source]) -> Self {
        let mut left: Vec<&'static Source> = candidates().filter(|source| !self.has(source)).collect();
        loop {
            let mut best = Vec::new();
            left.retain(|&source| {
                let Some(mut next) = self.with(source) else { return false };
                next.score -= cost(source, chosen);
                // A tighter calibration may yet make a case for one that is close.
                let is_close = next.score > self.score - 3.0;
                keep(&mut best, next, 1);
                is_close
            });
            match best.pop().filter(|next| next.score > self.score) {
                Some(next) => self = next,
                None => return self,
            }
            left.retain(|source| !self.has(source));
        }
    }

    /// The best account that has this source too, opened by one of its main lines.
    fn with(&self, source: &'static Source) -> Option<Self> {
        const N_OPENINGS: usize = 3;
        let (blends, mut best) = (self.blends(source), Vec::new());
        for opening in 0..blends.len().min(N_OPENINGS) {
            let mut beam = Vec::new();
            Self { efficiency: typical_efficiency(), ..self.clone() }.branch(
                source,
                &blends[opening],
                &mut beam,
            );
            Self::follow(beam, source, &blends, opening)
                .into_iter()
                .for_each(|next| keep(&mut best, next, 1));
        }
        best.pop()
    }

    /// The best account that starts by taking this peak for the source's line of this rank.
    pub fn opened(mut self, source: &'static Source, rank: usize, peak: usize) -> Option<Self> {
        let blends = self.blends(source);
        self.accept(source, &blends[rank], peak);
        Self::follow(vec![self], source, &blends, rank)
    }

    fn follow(
        mut beam: Vec<Self>,
        source: &'static Source,
        blends: &[Blend],
        opening: usize,
    ) -> Option<Self> {
        for (_, blend) in blends.iter().enumerate().filter(|&(rank, _)| rank != opening) {
            for mut account in std::mem::take(&mut beam) {
                account.branch(source, blend, &mut beam);
                account.score += account.chance_of_missing(blend).ln();
                keep(&mut beam, account, BEAM_WIDTH);
            }
        }
        beam.into_iter().next()
    }

    fn guided(&self, energy: f64) -> f64 {
        match self.guide {
            Guide::ChannelsPerKev(gain) => gain * energy,
            Guide::Calibration(calibration) => calibration.channel(energy, self.field.n_channels),
        }
    }

    fn blends(&self, source: &'static Source) -> Vec<Blend> {
        let lines = ranked_lines(source);
        let channels: Vec<f64> = lines.iter().map(|line| self.guided(line.energy)).collect();
        let blend = |(rank, &line): (usize, &&'static Line)| {
            let fwhm = self.field.fwhm(self.place(channels[rank], 0.0).0);
            let (mut intensity, mut moment) = (0.0, 0.0);
            for (other, channel) in lines[rank..].iter().zip(&channels[rank..]) {
                if (channel - channels[rank]).abs() < fwhm {
                    intensity += other.intensity;
                    moment += other.intensity * (channel - channels[rank]);
                }
            }
            // Halfway between the line alone and the whole blend.
            let pull = 0.5 * moment / intensity;
            let intensity = (intensity * line.intensity).sqrt();
            Blend { line, channel: channels[rank] + pull, spread: pull.hypot(STRAY * fwhm), fwhm, intensity }
        };
        lines.iter().enumerate().map(blend).collect()
    }

    fn place_terms(&self, guided: f64) -> [f64; 3] {
        let share = guided / self.field.n_channels as f64;
        [1.0, share, share * share]
    }

    /// The corrected channel, and its standard deviation.
    fn place(&self, guided: f64, noise: f64) -> (f64, f64) {
        let (shift, sd) = self.correction.predict(self.place_terms(guided), noise);
        (guided + shift, sd)
    }

    /// The log area, and its standard deviation.
    fn area(&self, blend: &Blend) -> (f64, f64) {
        let (mean, sd) = self.efficiency.predict(efficiency_terms(blend.line.energy), area_noise(blend));
        (mean + blend.intensity.ln(), sd)
    }

    fn is_taken(&self, peak: usize) -> bool {
        self.matches.iter().any(|found| found.peak == peak)
    }

    /// Adds to the beam each way of matching the line.
    fn branch(&self, source: &'static Source, blend: &Blend, beam: &mut Vec<Self>) {
        let (channel, sd) = self.place(blend.channel, blend.spread);
        let (area, area_sd) = self.area(blend);
        let is_opening = !self.has(source);
        let reach = 4.0 * sd + 0.3 * blend.fwhm;
        for idx in self.field.between(channel - reach, channel + reach).filter(|&idx| !self.is_taken(idx)) {
            let peak = &self.field.peaks[idx];
            let for_place = log_density(peak.seen.channel - channel, sd.hypot(peak.seen.channel_sd));
            // Among peaks at large, the log areas of those above a given one have a density of about a half.
            let area_sd = area_sd.hypot(peak.seen.area_sd / peak.seen.area);
            let for_area =
                if is_opening { -1.0 } else { log_density(peak.seen.area.ln() - area, area_sd) + 0.7 };
            let score = self.score + peak.surprise + for_place + for_area;
            if beam.len() < BEAM_WIDTH || beam.last().is_some_and(|worst| score > worst.score) {
                let mut next = Self { score, ..self.clone() };
                next.accept(source, blend, idx);
                keep(beam, next, BEAM_WIDTH);
            }
        }
    }

    fn accept(&mut self, source: &'static Source, blend: &Blend, peak: usize) {
        let seen = self.field.peaks[peak].seen;
        let (terms, noise) = (self.place_terms(blend.channel), blend.spread.hypot(seen.channel_sd));
        self.correction.observe(terms, seen.channel - blend.channel, noise);
        let noise = area_noise(blend).hypot(seen.area_sd / seen.area);
        self.efficiency.observe(
            efficiency_terms(blend.line.energy),
            (seen.area / blend.intensity).ln(),
            noise,
        );
        self.matches.push(Match { peak, source, line: blend.line });
    }

    fn chance_of_missing(&self, blend: &Blend) -> f64 {
        let (channel, sd) = self.place(blend.channel, blend.spread);
        let (area, area_sd) = self.area(blend);
        let too_weak = |least: f64| phi((least.ln() - area) / area_sd);
        let beyond = phi((channel + blend.fwhm - self.field.n_channels as f64) / sd);
        // Below the first peak, it may be under the discriminator's level.
        let floor =
            if channel < self.field.peaks[0].seen.channel || blend.line.energy < 50.0 { 0.4 } else { 0.02 };
        // A neighbour hides a line, unless the line should be the larger.
        let neighbours = self.field.between(channel - 1.2 * blend.fwhm, channel + 1.2 * blend.fwhm);
        let cover = neighbours.filter(|&idx| self.is_taken(idx)).map(|idx| self.field.peaks[idx].seen.area);
        too_weak(cover.fold(self.field.threshold(channel), f64::max)).max(beyond).max(floor)
    }
}

/// Windows and wrappings make the efficiency at low energies hard to foresee.
fn area_noise(blend: &Blend) -> f64 {
    0.3 + (30.0 / blend.line.energy).min(1.0)
}
