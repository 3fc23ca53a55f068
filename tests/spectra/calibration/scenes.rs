//! The peaks that a search might report for a source in a room, on a detector of random gain and bend.

use credence::math::random::{Rng, normal, stream, uniform};
use credence::spectrum::calibration::{Anchor, Sighting, match_sources};
use credence::spectrum::lines::{BACKGROUND, SOURCES, Source};

pub const N_CHANNELS: usize = 8192;

/// How many scenes were calibrated rightly, refused, and calibrated wrongly. `choose` takes a scene's number.
pub fn tally(is_germanium: bool, n_rounds: usize, choose: fn(usize) -> usize) -> [usize; 3] {
    let mut tally = [0; 3];
    for number in 0..n_rounds * SOURCES.len() {
        let (idx, round) = (number % SOURCES.len(), number / SOURCES.len());
        let scene = Scene::new(&SOURCES[idx], is_germanium, &mut stream(1, &[idx as u64, round as u64]));
        match match_sources(&scene.peaks, &[&SOURCES[choose(number) % SOURCES.len()]], N_CHANNELS) {
            Ok(anchors) if anchors.iter().all(|anchor| scene.agrees(anchor)) => tally[0] += 1,
            Err(_) => tally[1] += 1,
            Ok(_) => tally[2] += 1,
        }
    }
    tally
}

pub struct Scene {
    pub peaks: Vec<Sighting>,
    /// The channel as a share of the range is `offset + x + bend x^2`, where x is the energy over `range`.
    offset: f64,
    bend: f64,
    range: f64,
    is_germanium: bool,
}

impl Scene {
    pub fn new(source: &Source, is_germanium: bool, rng: &mut Rng) -> Self {
        let highest = source.lines.iter().filter(|line| line.intensity > 3.0).map(|line| line.energy);
        let range = highest.fold(0.0, f64::max).max(600.0) * (1.3 + 1.5 * uniform(rng));
        let bend = if is_germanium { 3e-4 * normal(rng) } else { -0.1 * uniform(rng) };
        let mut scene = Self { peaks: Vec::new(), offset: 0.01 * normal(rng), bend, range, is_germanium };
        let (slope, absorption) = (0.7 + uniform(rng), 20.0 + 40.0 * uniform(rng));
        let efficiency =
            |energy: f64| (energy.max(120.0) / 300.0).powf(-slope) * (-(absorption / energy).powi(3)).exp();
        let strongest = |source: &Source| {
            source
                .lines
                .iter()
                .filter(|line| !line.is_x_ray())
                .map(|line| line.intensity * efficiency(line.energy))
                .fold(0.0, f64::max)
        };
        let room = 300.0 * 30_f64.powf(uniform(rng));
        let others = BACKGROUND
            .iter()
            .filter(|&&name| name != source.name)
            .map(|name| (Source::named(name).unwrap(), room));
        let mut lines = Vec::new();
        for (source, area) in [(source, 1e5)].into_iter().chain(others) {
            let scale = area / strongest(source);
            lines.extend(
                source
                    .lines
                    .iter()
                    .map(|line| (line.energy, scale * line.intensity * efficiency(line.energy))),
            );
        }
        lines.extend((0..2).map(|_| (range * uniform(rng).powi(2), 1e4 * uniform(rng))));
        lines.sort_by(|a, b| b.1.total_cmp(&a.1));

        let mut blends: Vec<(f64, f64)> = Vec::new();
        for (energy, area) in lines.into_iter().filter(|&(energy, area)| energy > 20.0 && area > 1.0) {
            match blends.iter_mut().find(|blend| (blend.0 - energy).abs() < 0.8 * scene.fwhm(energy)) {
                Some(blend) => {
                    *blend = ((blend.0 * blend.1 + energy * area) / (blend.1 + area), blend.1 + area)
                }
                None => blends.push((energy, area)),
            }
        }
        for (energy, area) in blends.into_iter().filter(|blend| blend.0 < range) {
            let (channel, fwhm) = (scene.channel(energy), scene.width(energy));
            let area_sd = (area + 3e3 * scene.fwhm(energy) * (-energy / 400.0).exp()).sqrt() + 0.01 * area;
            let channel_sd = 0.5 * fwhm * area_sd / area;
            if area > 5.0 * area_sd && (10.0..N_CHANNELS as f64 - fwhm).contains(&channel) {
                let channel = channel + channel_sd.hypot(0.05 * fwhm) * normal(rng);
                scene.peaks.push(Sighting {
                    channel,
                    channel_sd,
                    fwhm,
                    area: area * (0.15 * normal(rng)).exp(),
                    area_sd,
                });
            }
        }
        scene
    }

    /// Whether the anchor's energy does fall within its peak.
    pub fn agrees(&self, anchor: &Anchor) -> bool {
        (self.channel(anchor.energy) - anchor.channel).abs() < self.width(anchor.energy)
    }

    fn channel(&self, energy: f64) -> f64 {
        let x = energy / self.range;
        N_CHANNELS as f64 * (self.offset + x + self.bend * x * x)
    }

    /// In keV.
    fn fwhm(&self, energy: f64) -> f64 {
        if self.is_germanium { (1.0 + 0.002 * energy).sqrt() } else { 0.075 * (662.0 * energy).sqrt() }
    }

    /// In channels.
    fn width(&self, energy: f64) -> f64 {
        self.channel(energy + self.fwhm(energy)) - self.channel(energy)
    }
}
