//! The likely line for each peak, and the lines that have no peak.

use std::fmt;

use super::explanation::{Explanation, Guide, Match, keep};
use super::field::Field;
use super::{Line, Source};
use crate::spectrum::ELECTRON_KEV;
use crate::spectrum::calibration::{Calibration, Sighting};

#[derive(Debug, Clone, PartialEq)]
pub struct Identity {
    /// As in "Ba-133", "Bi-214 (Ra-226)" or "Co-60 sum".
    pub label: String,
    /// The known energy, in keV.
    pub energy: f64,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:.2}", self.label, self.energy)
    }
}

/// For each peak, the line that it likely is. A source is named only where its lines together make a case
/// for it, and less of a case is asked of the chosen sources and of natural background.
pub fn identify(
    peaks: &[Sighting],
    calibration: &Calibration,
    chosen: &[&Source],
    n_channels: usize,
) -> Vec<Option<Identity>> {
    let mut identities = vec![None; peaks.len()];
    let Some(field) = Field::new(peaks, n_channels) else { return identities };
    let account = explain(&field, calibration, chosen);
    for &Match { peak, source, line } in &account.matches {
        let label = match line.emitter == source.name {
            true => line.emitter.to_owned(),
            false => format!("{} ({})", line.emitter, source.name),
        };
        identities[field.peaks[peak].index] = Some(Identity { label, energy: line.energy });
    }
    for (parent, kind, energy) in echoes(&account) {
        let channel = account.channel(energy);
        let (reach, largest) = (0.4 * field.fwhm(channel), 0.3 * field.peaks[parent.peak].seen.area);
        let near = field.peaks[field.between(channel - reach, channel + reach)].iter();
        for peak in near.filter(|peak| peak.seen.area < largest).take(1) {
            let label = format!("{} {kind}", parent.line.emitter);
            identities[peak.index].get_or_insert(Identity { label, energy });
        }
    }
    identities
}

fn explain<'a>(field: &'a Field, calibration: &'a Calibration, chosen: &[&Source]) -> Explanation<'a> {
    let n = field.n_channels as f64;
    let share = |channel: f64| calibration.sd(channel) / calibration.slope(channel) / n;
    // A calibration is usually good to a fraction of a peak's width, but a stored one can be stale.
    let drift = 0.3 * field.resolution + 3e-4;
    let offset = 0.2 * field.fwhm(0.0) / n;
    let usual = ([offset.hypot(share(0.0)), drift.hypot(share(n)), drift], 0.0);
    let stale =
        calibration.covariance.is_empty().then_some(([offset + drift, 5.0 * drift, 5.0 * drift], -3.0));
    let mut best = Vec::new();
    for (doubts, score) in [usual].into_iter().chain(stale) {
        keep(
            &mut best,
            Explanation::new(field, Guide::Calibration(calibration), doubts, score).completed(chosen),
            1,
        );
    }
    best.remove(0)
}

/// Where the clearest lines would leave lesser peaks: when annihilation photons escape the detector, and when
/// two photons of one decay arrive together.
fn echoes(account: &Explanation) -> Vec<(Match, &'static str, f64)> {
    const N_PARENTS: usize = 8;
    let parents: Vec<Match> = account.clearest_matches().take(N_PARENTS).collect();
    let mut echoes = Vec::new();
    for found in
        account.matches.iter().filter(|found| found.line.energy > 1400.0 && found.line.intensity > 10.0)
    {
        echoes.push((*found, "single escape", found.line.energy - ELECTRON_KEV));
        echoes.push((*found, "double escape", found.line.energy - 2.0 * ELECTRON_KEV));
    }
    for (rank, weaker) in parents.iter().enumerate() {
        for stronger in parents[..rank].iter().filter(|other| other.source == weaker.source) {
            let parent = if weaker.line.is_x_ray() { stronger } else { weaker };
            echoes.push((*parent, "sum", stronger.line.energy + weaker.line.energy));
        }
    }
    echoes
}

/// The source's main gamma rays that lie within the spectrum, and have no peak on them.
pub fn absent(
    peaks: &[Sighting],
    calibration: &Calibration,
    source: &Source,
    n_channels: usize,
) -> Vec<&'static Line> {
    /// Of the strongest line's intensity.
    const MAIN_SHARE: f64 = 0.007;
    let identities = identify(peaks, calibration, &[source], n_channels);
    let is_absent = |line: &&Line| {
        let channel = calibration.channel(line.energy, n_channels);
        (0.0..n_channels as f64 - 1.0).contains(&channel)
            && !peaks.iter().any(|peak| (peak.channel - channel).abs() < peak.fwhm)
            && !identities.iter().flatten().any(|identity| identity.energy == line.energy)
    };
    let least = MAIN_SHARE * source.greatest_intensity();
    source.gamma_rays().filter(|line| line.intensity >= least).filter(is_absent).collect()
}
