//! Accounts for peaks as the lines of known sources, and weighs that account against chance.
//!
//! A source's lines are taken from the strongest down. Each predicts a channel and an area from the matches so
//! far, and is either matched with a peak or missed. The score adds up the logarithms of the likelihood ratios,
//! so a loose calibration earns little, and a strong line that is missing costs much. A beam search keeps the
//! best few ways of doing so.

use super::belief::Belief;
use super::blend::{Blend, openings, typical_efficiency};
use super::field::Field;
use super::library::{SURROUNDINGS, TRACES};
use super::{BACKGROUND, Line, SOURCES, Source};
use crate::math::special::phi;
use crate::spectrum::calibration::Calibration;

const BEAM_WIDTH: usize = 5;
/// A peak this many standard deviations above a line's area is something else, which hides the line.
const DWARFING: f64 = 3.0;
/// The prior odds, as logarithms, against a source that nobody chose.
const BACKGROUND_COST: f64 = 1.5;
const TRACE_COST: f64 = 3.0;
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

/// Every source that can be named.
fn candidates() -> impl Iterator<Item = &'static Source> {
    SOURCES.iter().chain(SURROUNDINGS)
}

fn is_surrounding(source: &Source) -> bool {
    SURROUNDINGS.iter().any(|other| other.name == source.name)
}

pub fn is_chosen(source: &Source, chosen: &[&Source]) -> bool {
    chosen.iter().any(|other| other.name == source.name)
}

/// The prior odds against a source, as a logarithm.
pub fn cost(source: &Source, chosen: &[&Source]) -> f64 {
    if is_chosen(source, chosen) {
        0.0
    } else if BACKGROUND.contains(&source.name) || is_surrounding(source) {
        BACKGROUND_COST
    } else if TRACES.contains(&source.name) {
        TRACE_COST
    } else {
        STRANGER_COST
    }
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

    /// The matches, from the clearest peak down.
    pub fn clearest_matches(&self) -> impl Iterator<Item = Match> {
        self.field
            .clearest
            .iter()
            .filter_map(|&peak| self.matches.iter().find(|found| found.peak == peak).copied())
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
        let (blends, mut best) = (self.blends(source), Vec::new());
        for (opening, _) in openings(source) {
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
        Blend::all(source, &|energy| {
            let guided = self.guided(energy);
            (guided, self.field.fwhm(self.place(guided, 0.0).0))
        })
    }

    fn place_terms(&self, guided: f64) -> [f64; 3] {
        // Far beyond the range, the parabola would turn back into it.
        let share = (guided / self.field.n_channels as f64).min(1.5);
        [1.0, share, share * share]
    }

    /// The corrected channel, and its standard deviation.
    fn place(&self, guided: f64, noise: f64) -> (f64, f64) {
        let (shift, sd) = self.correction.predict(self.place_terms(guided), noise);
        (guided + shift, sd)
    }

    /// The log area, and its standard deviation.
    fn area(&self, blend: &Blend) -> (f64, f64) {
        let (mean, sd) = self.efficiency.predict(blend.efficiency_terms(), blend.area_noise());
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
        // It is never the clearest peak, as annihilation from a source of positrons may be.
        let is_stray_annihilation = is_surrounding(source) && !blend.line.is_x_ray();
        let reach = 4.0 * sd + 0.3 * blend.fwhm;
        for idx in self.field.between(channel - reach, channel + reach).filter(|&idx| !self.is_taken(idx)) {
            let peak = &self.field.peaks[idx];
            let for_place = log_density(peak.seen.channel - channel, sd.hypot(peak.seen.channel_sd));
            let excess = (peak.seen.area.ln() - area) / area_sd.hypot(peak.seen.area_sd / peak.seen.area);
            if !is_opening && excess > DWARFING || is_stray_annihilation && idx == self.field.clearest[0] {
                continue;
            }
            // By chance, a log area would be spread over about two units.
            let for_area =
                log_density(if is_opening { 0.0 } else { excess }, 1.0) + (2.0 / area_sd.min(1.2)).ln();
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
        let noise = blend.area_noise().hypot(seen.area_sd / seen.area);
        self.efficiency.observe(blend.efficiency_terms(), (seen.area / blend.intensity).ln(), noise);
        self.matches.push(Match { peak, source, line: blend.line });
    }

    fn chance_of_missing(&self, blend: &Blend) -> f64 {
        let (channel, sd) = self.place(blend.channel, blend.spread);
        let (area, area_sd) = self.area(blend);
        let too_weak = |least: f64| phi((least.ln() - area) / area_sd);
        let beyond = phi((channel + blend.fwhm - self.field.n_channels as f64) / sd);
        // Below the first peak, it may be under the discriminator's level.
        let is_low = channel < self.field.peaks[0].seen.channel || blend.line.energy < 50.0;
        // A neighbour hides a line, unless the line should be the larger.
        let neighbours = self.field.between(channel - 1.2 * blend.fwhm, channel + 1.2 * blend.fwhm);
        let cover = neighbours.filter_map(|idx| {
            let size = self.field.peaks[idx].seen.area;
            (self.is_taken(idx) || size.ln() > area + DWARFING * area_sd).then_some(size)
        });
        let hidden = too_weak(cover.fold(self.field.threshold(channel), f64::max));
        hidden.max(beyond).max(blend.elusiveness).max(if is_low { 0.4 } else { 0.0 })
    }
}
