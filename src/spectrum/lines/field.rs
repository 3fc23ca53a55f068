//! The peaks of a spectrum, with what it takes to judge a coincidence between one of them and a line.

use crate::math::stats::Sorted;
use crate::spectrum::calibration::Sighting;

const MAX_PEAKS: usize = 300;
/// The evidence, as a logarithm, for accounting for the clearest peak. Others earn it in proportion.
const CLEAREST_PEAK_REWARD: f64 = 3.0;

pub struct Peak {
    pub seen: Sighting,
    /// Its place in the caller's list.
    pub index: usize,
    /// The logarithm of the evidence for a line whose predicted place has unit density here.
    pub surprise: f64,
    /// Its share of the clarity of all the peaks.
    pub share: f64,
    /// The typical width and the least detectable area around it.
    fwhm: f64,
    threshold: f64,
}

pub struct Field {
    /// In order of channel.
    pub peaks: Vec<Peak>,
    /// Indices into `peaks`, the clearest first.
    pub clearest: Vec<usize>,
    pub n_channels: usize,
    /// The width of the clear peaks as a share of their channel, near the top of the spectrum.
    pub resolution: f64,
}

fn clarity(peak: &Sighting) -> f64 {
    peak.area / peak.area_sd.max(peak.area.sqrt())
}

/// Indices in rising order of their keys.
pub fn order(keys: impl Iterator<Item = f64>) -> Vec<usize> {
    let mut ranked: Vec<(f64, usize)> = Vec::new();
    for (idx, key) in keys.enumerate() {
        ranked.insert(ranked.partition_point(|other| other.0 <= key), (key, idx));
    }
    ranked.into_iter().map(|(_, idx)| idx).collect()
}

impl Field {
    /// `None` if there are no sound peaks.
    pub fn new(all: &[Sighting], n_channels: usize) -> Option<Self> {
        let is_sound = |&idx: &usize| {
            let Sighting { channel, channel_sd, fwhm, area, area_sd } = all[idx];
            (channel + channel_sd + fwhm + area + area_sd).is_finite() && channel.min(fwhm).min(area) > 0.0
        };
        let sound: Vec<usize> = (0..all.len()).filter(is_sound).collect();
        let ranked = order(sound.iter().map(|&idx| -clarity(&all[idx])));
        let ranked: Vec<usize> = ranked.into_iter().take(MAX_PEAKS).map(|at| sound[at]).collect();
        let best = clarity(&all[*ranked.first()?]);
        let ranks = order(ranked.iter().map(|&idx| all[idx].channel));
        let seen: Vec<Sighting> = ranks.iter().map(|&rank| all[ranked[rank]]).collect();
        let total: f64 = seen.iter().map(clarity).sum();
        let knee = 0.1 * seen[seen.len() - 1].channel;

        let peak = |(at, &rank): (usize, &usize)| {
            let Sighting { channel, .. } = seen[at];
            let near = &seen[at.saturating_sub(2)..seen.len().min(at + 3)];
            let widths: Vec<f64> = near
                .iter()
                .map(|peak| peak.fwhm * ((channel + knee) / (peak.channel + knee)).sqrt())
                .collect();
            let weights: Vec<f64> = near.iter().map(clarity).collect();
            // By chance, peaks this clear or clearer would thin out upward as 1 / (channel + knee).
            let density = (rank + 2) as f64 / ((channel + knee) * 11_f64.ln());
            Peak {
                seen: seen[at],
                index: ranked[rank],
                surprise: CLEAREST_PEAK_REWARD * clarity(&seen[at]) / best - density.ln(),
                share: clarity(&seen[at]) / total,
                fwhm: Sorted::new(&widths, Some(&weights)).quantile(0.5),
                threshold: 6.0 * near.iter().map(|peak| peak.area_sd).fold(f64::INFINITY, f64::min),
            }
        };
        let peaks: Vec<Peak> = ranks.iter().enumerate().map(peak).collect();
        let clearest = order(ranks.iter().map(|&rank| rank as f64));
        let shares = clearest.iter().take(8).map(|&at| peaks[at].fwhm / peaks[at].seen.channel);
        Some(Self { resolution: shares.fold(0.15, f64::min), peaks, clearest, n_channels })
    }

    /// The peaks between two channels, as indices.
    pub fn between(&self, from: f64, to: f64) -> std::ops::Range<usize> {
        let below = |channel| self.peaks.partition_point(|peak| peak.seen.channel < channel);
        below(from)..below(to)
    }

    fn nearest(&self, channel: f64) -> &Peak {
        let above = self.between(channel, channel).start;
        let (low, high) =
            (&self.peaks[above.saturating_sub(1)], &self.peaks[above.min(self.peaks.len() - 1)]);
        if channel - low.seen.channel < high.seen.channel - channel { low } else { high }
    }

    /// The width that a line would have here.
    pub fn fwhm(&self, channel: f64) -> f64 {
        let peak = self.nearest(channel);
        peak.fwhm * (channel / peak.seen.channel).clamp(0.25, 4.0).sqrt()
    }

    /// About the least area that would have been found here.
    pub fn threshold(&self, channel: f64) -> f64 {
        self.nearest(channel).threshold.max(10.0)
    }
}
