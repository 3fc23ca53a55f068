//! Finds the lines of chosen sources among the peaks of a spectrum whose calibration is unknown.
//!
//! Any clear peak may be any main line of any source, which fixes a gain. Each such guess is followed through
//! the source's other lines, and the best are completed with further sources. The chosen sources must win.

use super::{Anchor, Sighting};
use crate::spectrum::lines::explanation::{Explanation, Guide, Match, cost, keep, ranked_lines};
use crate::spectrum::lines::field::Field;
use crate::spectrum::lines::{SOURCES, Source};

const N_PEAKS_TRIED: usize = 10;
const N_LINES_TRIED: usize = 3;
const N_COMPLETED: usize = 12;
/// Most detectors put 0 keV near channel 0, and some far from it: the doubt as a share of the range, and the
/// logarithm of its probability.
const OFFSETS: [(f64, f64); 2] = [(0.005, -0.4), (0.04, -1.1)];
/// As logarithms of odds: against chance, and against the next best calibration.
const LEAST_SCORE: f64 = 1.0;
const LEAST_LEAD: f64 = 1.5;

/// Peaks and their known energies, in order, for `Calibration::fit`. The error says why none can be trusted.
pub fn match_sources(
    peaks: &[Sighting],
    chosen: &[&Source],
    n_channels: usize,
) -> Result<Vec<Anchor>, String> {
    if chosen.is_empty() {
        return Err("Choose a source to calibrate with.".to_owned());
    }
    let names = |sources: &mut dyn Iterator<Item = &str>| sources.collect::<Vec<_>>().join(" and ");
    let wanted = names(&mut chosen.iter().map(|source| source.name));
    let field = Field::new(peaks, n_channels).ok_or(format!("There are no peaks to match with {wanted}."))?;
    let accounts = accounts(&field, chosen);
    let has_chosen = |account: &&Explanation| chosen.iter().any(|source| account.has(source));
    let best = accounts.iter().find(has_chosen).filter(|best| best.score >= LEAST_SCORE);
    let rival = accounts.iter().find(|other| match best {
        Some(best) => other.score > best.score - LEAST_LEAD && disagree(&field, best, other),
        None => other.score >= LEAST_SCORE,
    });
    let advice = "Check the source, or match the peaks by hand.";
    match (best, rival) {
        (Some(best), None) => Ok(anchors(&field, best, chosen)),
        (_, Some(rival)) if has_chosen(&rival) => {
            Err(format!("The peaks match the lines of {wanted} in more than one way. {advice}"))
        }
        (_, Some(rival)) if rival.matches.len() > 1 => {
            let main =
                field.clearest.iter().find_map(|&peak| rival.matches.iter().find(|found| found.peak == peak));
            let likely = main.map_or("", |found| found.source.name);
            Err(format!("The peaks look more like {likely} than {wanted}. {advice}"))
        }
        _ => Err(format!("The peaks do not match the lines of {wanted}. {advice}")),
    }
}

/// The best first.
fn accounts<'a>(field: &'a Field, chosen: &[&Source]) -> Vec<Explanation<'a>> {
    let (mut of_chosen, mut of_others) = (Vec::new(), Vec::new());
    for source in SOURCES {
        let cost = cost(source, chosen);
        for (rank, line) in ranked_lines(source).into_iter().take(N_LINES_TRIED).enumerate() {
            for &peak in field.clearest.iter().take(N_PEAKS_TRIED) {
                let guesses = OFFSETS.map(|offset| guess(field, peak, line.energy, offset));
                for mut account in guesses.into_iter().filter_map(|guess| guess.opened(source, rank, peak)) {
                    account.score -= cost;
                    keep_distinct(field, if cost == 0.0 { &mut of_chosen } else { &mut of_others }, account);
                }
            }
        }
    }
    let mut accounts = Vec::new();
    for account in of_chosen.into_iter().chain(of_others) {
        keep(&mut accounts, account.completed(chosen), usize::MAX);
    }
    accounts
}

/// The account that is about to take this peak for this energy, scored by how usual such a detector is.
fn guess(field: &Field, peak: usize, energy: f64, (offset, log_prior): (f64, f64)) -> Explanation<'_> {
    let (channel, n) = (field.peaks[peak].seen.channel, field.n_channels as f64);
    // The range is about 2500 keV, within a factor of three.
    let for_range = -0.5 * ((energy * n / channel / 2500.0).ln() / 1.1).powi(2) - (2.76 * channel).ln();
    // Scaled to 662 keV, the resolution lies between that of the best germanium and a poor scintillator.
    let resolution = field.fwhm(channel) / channel * (energy / 662.0).sqrt();
    let for_width = -8.0 * (resolution / resolution.clamp(0.001, 0.13)).ln().powi(2);
    let score = field.peaks[peak].surprise + log_prior + for_range + for_width;
    // The broader a detector's peaks, the more its response bends.
    Explanation::new(field, Guide::ChannelsPerKev(channel / energy), [offset, 1.0, field.resolution], score)
}

fn keep_distinct<'a>(field: &Field, best: &mut Vec<Explanation<'a>>, new: Explanation<'a>) {
    let is_alike = |old: &Explanation| {
        old.has(new.matches[0].source) && !disagree(field, old, &new) && !disagree(field, &new, old)
    };
    if !best.iter().any(|old| old.score >= new.score && is_alike(old)) {
        best.retain(|old| !is_alike(old));
        keep(best, new, N_COMPLETED);
    }
}

/// Whether the second puts the lines of the first elsewhere: its clearest, or most of them.
fn disagree(field: &Field, first: &Explanation, second: &Explanation) -> bool {
    let is_moved = |found: &&Match| {
        let channel = field.peaks[found.peak].seen.channel;
        (second.channel(found.line.energy) - channel).abs() > field.fwhm(channel)
    };
    2 * first.matches.iter().filter(is_moved).count() >= first.matches.len()
}

/// The chosen sources' matches, and natural background where it widens their span.
fn anchors(field: &Field, account: &Explanation, chosen: &[&Source]) -> Vec<Anchor> {
    let mut matches: Vec<&Match> =
        account.matches.iter().filter(|found| cost(found.source, chosen) == 0.0).collect();
    // X-rays come in close groups, and lie where a detector is least linear.
    if matches.iter().filter(|found| !found.line.is_x_ray()).count() >= 3 {
        matches.retain(|found| !found.line.is_x_ray());
    }
    if matches.len() < 3 {
        matches.extend(account.matches.iter().filter(|found| cost(found.source, chosen) > 0.0));
    }
    let order = crate::spectrum::lines::field::order(matches.iter().map(|found| found.line.energy));
    order.into_iter().map(|idx| anchor(field, account, matches[idx])).collect()
}

/// A peak that holds several lines lies at their mean, and is trusted less.
fn anchor(field: &Field, account: &Explanation, found: &Match) -> Anchor {
    let Sighting { channel, channel_sd, fwhm, .. } = field.peaks[found.peak].seen;
    let known = found.line.energy;
    let channels_per_kev = account.channel(known + 0.5) - account.channel(known - 0.5);
    let (mut intensity, mut moment) = (0.0, 0.0);
    for line in found.source.lines {
        let has_own_peak = line != found.line && account.matches.iter().any(|other| other.line == line);
        if !has_own_peak && (line.energy - known).abs() * channels_per_kev < 0.8 * fwhm {
            intensity += line.intensity;
            moment += line.intensity * (line.energy - known);
        }
    }
    let pull = moment / intensity;
    Anchor { channel, channel_sd: channel_sd.hypot(0.3 * pull * channels_per_kev), energy: known + pull }
}
