//! Spectra with known areas. Students' data come from here, so what a seed gives must never change.

use crate::data::spectrum::{Scale, Spectrum, Times};
use crate::math::random;
use libm::{erfc, exp, sqrt};
use rand_distr::{Distribution, Poisson};
use serde::{Deserialize, Serialize};
use std::f64::consts::{SQRT_2, TAU};

use super::{ELECTRON_KEV, FWHM_PER_SIGMA, backscatter_energy};

/// Energies are in keV.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Simulation {
    pub detector: Detector,
    pub n_channels: usize,
    /// The energy at the middle of channel 0.
    pub offset: f64,
    /// The energy per channel.
    pub gain: f64,
    pub lines: Vec<Emitted>,
    /// The counts in a smooth background that falls with energy, and that belongs to no line.
    pub continuum: f64,
    /// In seconds.
    pub live_time: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Emitted {
    pub energy: f64,
    /// The expected net counts in its photopeak, tail included.
    pub area: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Detector {
    /// FWHM² = noise² + statistics × energy.
    pub noise: f64,
    pub statistics: f64,
    /// The height of the shelf below a peak, as a share of the peak's.
    pub step: f64,
    /// The share of a peak's counts that are in its low-energy tail.
    pub tail: f64,
    /// The tail's decay length, in standard deviations of the peak.
    pub tail_length: f64,
    /// Counts in the Compton continuum for each in the photopeak, at 662 keV.
    pub compton: f64,
    /// Counts in the backscatter hump for each in the Compton continuum.
    pub backscatter: f64,
    /// Nothing is counted below this energy.
    pub threshold: f64,
}

impl Detector {
    pub const GERMANIUM: Self = Self {
        noise: 1.1,
        statistics: 0.002,
        step: 0.004,
        tail: 0.08,
        tail_length: 1.2,
        compton: 3.0,
        backscatter: 0.05,
        threshold: 20.0,
    };

    pub const SCINTILLATOR: Self = Self {
        noise: 3.0,
        statistics: 3.3,
        step: 0.015,
        tail: 0.0,
        tail_length: 1.0,
        compton: 1.3,
        backscatter: 0.08,
        threshold: 20.0,
    };

    pub fn fwhm(&self, energy: f64) -> f64 {
        sqrt(self.noise * self.noise + self.statistics * energy.max(0.0))
    }

    fn sigma(&self, energy: f64) -> f64 {
        self.fwhm(energy) / FWHM_PER_SIGMA
    }

    /// The share of a photopeak's counts that fall below `energy`.
    fn share_below(&self, line: f64, energy: f64) -> f64 {
        let (z, length) = ((energy - line) / self.sigma(line), self.tail_length);
        if !(-8.0 - 30.0 * length..8.0).contains(&z) {
            return f64::from(z > 0.0);
        }
        below(z) + self.tail * exp(z / length + 0.5 / (length * length)) * below(-z - 1.0 / length)
    }

    /// Counts per keV outside the photopeak, for each count in it.
    fn scattered(&self, line: f64) -> impl Fn(f64) -> f64 {
        let (sigma, least) = (self.sigma(line), backscatter_energy(line));
        let edge = line - least;
        // The Klein-Nishina formula, by the energy that the electron takes.
        let recoil = move |energy: f64| {
            let ratio = 1.0 - energy.clamp(0.0, edge) / line;
            let cosine = 1.0 - (1.0 / ratio - 1.0) * ELECTRON_KEV / line;
            ratio + 1.0 / ratio - 1.0 + cosine * cosine
        };
        let total =
            (0..64).map(|idx| recoil(edge * (f64::from(idx) + 0.5) / 64.0)).sum::<f64>() * edge / 64.0;
        // Few photons of low energy get out again, and the electrons' motion blurs the edge.
        let (share, blur) = (self.compton * line * line / (line * line + 250_000.0) / 0.637, 0.004 * edge);
        let edge_sigma = sqrt(self.sigma(edge) * self.sigma(edge) + blur * blur);
        let (rise, fall) = (1.2 * self.sigma(least) + 0.02 * least, 1.2 * self.sigma(least) + 0.15 * least);
        move |energy| {
            let z = (energy - least) / if energy < least { rise } else { fall };
            let hump =
                if z.abs() < 8.0 { 2.0 * exp(-0.5 * z * z) / (sqrt(TAU) * (rise + fall)) } else { 0.0 };
            share * (recoil(energy) / total * below((edge - energy) / edge_sigma) + self.backscatter * hump)
                + self.step * below((line - energy) / sigma) / (sqrt(TAU) * sigma)
        }
    }
}

fn below(z: f64) -> f64 {
    if z.abs() < 12.0 { 0.5 * erfc(-z / SQRT_2) } else { f64::from(z > 0.0) }
}

impl Simulation {
    /// Ba-133 on germanium.
    pub fn barium() -> Self {
        let lines = [
            (53.1622, 7_000.0),
            (79.6142, 10_000.0),
            (80.9979, 122_000.0),
            (160.6121, 4_600.0),
            (223.2368, 2_800.0),
            (276.3989, 38_000.0),
            (302.8508, 89_000.0),
            (356.0129, 257_000.0),
            (383.8485, 34_000.0),
        ];
        Self {
            detector: Detector::GERMANIUM,
            n_channels: 4096,
            offset: 0.0,
            gain: 0.2261,
            lines: lines.map(|(energy, area)| Emitted { energy, area }).to_vec(),
            continuum: 300_000.0,
            live_time: 1800.0,
        }
    }

    /// Cs-137 and Co-60 on sodium iodide.
    pub fn caesium_and_cobalt() -> Self {
        let lines = [(32.06, 25_000.0), (661.657, 90_000.0), (1173.228, 30_000.0), (1332.492, 26_000.0)];
        Self {
            detector: Detector::SCINTILLATOR,
            n_channels: 1024,
            offset: 0.0,
            gain: 1.6,
            lines: lines.map(|(energy, area)| Emitted { energy, area }).to_vec(),
            continuum: 60_000.0,
            live_time: 600.0,
        }
    }

    /// The expected counts in each channel.
    pub fn means(&self) -> Vec<f64> {
        const FALL: f64 = 450.0;
        let Self { detector, gain, .. } = self;
        let energies = || (0..self.n_channels).map(|channel| self.offset + gain * channel as f64);
        let mut means: Vec<f64> =
            energies().map(|energy| self.continuum * gain / FALL * exp(-energy.max(0.0) / FALL)).collect();
        for line in self.lines.iter().filter(|line| line.energy > 0.0) {
            let (scattered, below) =
                (detector.scattered(line.energy), |energy| detector.share_below(line.energy, energy));
            for (mean, energy) in means.iter_mut().zip(energies()) {
                let in_peak = below(energy + 0.5 * gain) - below(energy - 0.5 * gain);
                *mean += line.area * (in_peak.max(0.0) + gain * scattered(energy));
            }
        }
        let counted = |(mean, energy): (f64, f64)| if energy < detector.threshold { 0.0 } else { mean };
        means.into_iter().zip(energies()).map(counted).collect()
    }

    pub fn spectrum(&self, seed: u64) -> Spectrum {
        let mut rng = random::stream(seed, &[]);
        let draw = |mean: f64| Poisson::new(mean).map_or(0, |poisson| poisson.sample(&mut rng) as u32);
        Spectrum {
            counts: self.means().into_iter().map(draw).collect(),
            times: Times { live: Some(self.live_time), real: Some(self.live_time) },
            calibration: Some(Scale::polynomial(vec![self.offset, self.gain])),
            ..Spectrum::default()
        }
    }
}
