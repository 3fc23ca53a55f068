//! A source's lines as a detector shows them: which stand out, and which run together.

use super::belief::Belief;
use super::field::order;
use super::{Line, Source};

/// How far a peak strays from a smooth calibration, in FWHM: by tails, neighbours and an uneven response.
const STRAY: f64 = 0.12;

/// A line, with the weaker ones that the detector may not tell from it.
pub struct Blend {
    pub line: &'static Line,
    /// Before any correction.
    pub channel: f64,
    /// How far from there the peak may be, in channels.
    pub spread: f64,
    pub fwhm: f64,
    pub intensity: f64,
    /// The chance that no peak is found, however many counts there are.
    pub elusiveness: f64,
}

/// About the log efficiency: its level, which is unknown, its fall with energy, and its loss to absorption.
pub fn typical_efficiency() -> Belief {
    Belief::new([0.0, 1.2, 0.7], [30.0, 0.6, 1.0])
}

fn efficiency_terms(energy: f64) -> [f64; 3] {
    [1.0, -(energy.max(150.0) / 300.0).ln(), -(60.0 / energy).powi(2).min(2.0)]
}

/// A line's area in a typical detector, in no particular unit.
fn area(line: &Line) -> f64 {
    line.intensity * typical_efficiency().predict(efficiency_terms(line.energy), 0.0).0.exp()
}

/// A line's typical area over that of the source's main gamma ray.
pub fn prominence(source: &Source, line: &Line) -> f64 {
    area(line) / source.gamma_rays().map(area).fold(0.0, f64::max)
}

/// The most prominent first.
fn ranked_lines(source: &'static Source) -> Vec<&'static Line> {
    order(source.lines.iter().map(|line| -area(line))).into_iter().map(|idx| &source.lines[idx]).collect()
}

/// The lines to look for first, with their ranks: the three main gamma rays and the main X-ray.
pub fn openings(source: &'static Source) -> Vec<(usize, &'static Line)> {
    let lines = ranked_lines(source);
    let kind =
        |is_x_ray| lines.iter().copied().enumerate().filter(move |(_, line)| line.is_x_ray() == is_x_ray);
    kind(false).take(3).chain(kind(true).take(1)).collect()
}

impl Blend {
    /// The most prominent first. `locate` gives an energy's channel, and the FWHM there.
    pub fn all(source: &'static Source, locate: &dyn Fn(f64) -> (f64, f64)) -> Vec<Self> {
        let lines = ranked_lines(source);
        let places: Vec<_> = lines.iter().map(|line| locate(line.energy)).collect();
        let strongest = source.greatest_intensity();
        let blend = |(rank, &line): (usize, &&'static Line)| {
            let (channel, fwhm) = places[rank];
            let is_near = |place: &(f64, f64)| (place.0 - channel).abs() < fwhm;
            let (mut intensity, mut moment) = (0.0, 0.0);
            for (other, place) in
                lines[rank..].iter().zip(&places[rank..]).filter(|(_, place)| is_near(place))
            {
                intensity += other.intensity;
                moment += other.intensity * (place.0 - channel);
            }
            // Halfway between the line alone and the whole blend.
            let pull = 0.5 * moment / intensity;
            // Few detectors see below 30 keV.
            let is_hidden = places[..rank].iter().any(is_near) || line.energy < 30.0;
            Self {
                line,
                channel: channel + pull,
                spread: pull.hypot(STRAY * fwhm),
                fwhm,
                intensity: (intensity * line.intensity).sqrt(),
                // Minor lines get lost in the structure of the continuum.
                elusiveness: if is_hidden {
                    1.0
                } else {
                    (-6.0 * (line.intensity / strongest).min(1.0)).exp()
                },
            }
        };
        lines.iter().enumerate().map(blend).collect()
    }

    pub fn efficiency_terms(&self) -> [f64; 3] {
        efficiency_terms(self.line.energy)
    }

    /// Of the log area. Windows and wrappings make the efficiency at low energies hard to foresee.
    pub fn area_noise(&self) -> f64 {
        0.3 + (30.0 / self.line.energy).min(1.0)
    }
}
