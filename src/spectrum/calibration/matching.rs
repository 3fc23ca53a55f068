//! Finds the lines of chosen sources among the peaks of a spectrum whose calibration is unknown.
//!
//! Any clear peak may be any main line of any source, which fixes a gain. Each such guess is followed through
//! the source's other lines, and the best are completed with further sources. The chosen sources must win.

use super::{Anchor, Sighting};
use crate::spectrum::lines::blend::{openings, prominence};
use crate::spectrum::lines::explanation::{Explanation, Guide, Match, cost, is_chosen, keep};
use crate::spectrum::lines::field::{Field, order};
use crate::spectrum::lines::{SOURCES, Source};

const N_PEAKS_TRIED: usize = 10;

const N_COMPLETED: usize = 12;
/// Most detectors put 0 keV near channel 0, and some far from it: the doubt as a share of the range, and the
/// logarithm of its probability.
const OFFSETS: [(f64, f64); 2] = [(0.005, -0.4), (0.04, -1.1)];
/// Scores are logarithms of odds. Against chance, an account needs this much, and more for each further match.
const LEAST_SCORE: f64 = 1.0;
const LEAST_SCORE_PER_MATCH: f64 = 0.4;
/// Below this score, it must also account for this share of the peaks, weighed by their clarity.
const DECISIVE_SCORE: f64 = 10.0;
const LEAST_SHARE: f64 = 0.4;
/// Its lead over another calibration, as a share of its score. Errors in the score grow with it.
const LEAST_LEAD: f64 = 0.15;
/// The further lead over another way of matching the same sources.
const AMBIGUITY: f64 = 1.0;
/// What the chosen sources must add to a calibration that others already give.
const LEAST_GAIN: f64 = 2.0;

/// Peaks and their known energies, in order, for `Calibration::fit`. The error says why none can be trusted.
pub fn match_sources(
    peaks: &[Sighting],
    chosen: &[&Source],
    n_channels: usize,
) -> Result<Vec<Anchor>, String> {
    if chosen.is_empty() {
        return Err("Choose a source to calibrate with.".to_owned());
    }
    let wanted = chosen.iter().map(|source| source.name).collect::<Vec<_>>().join(" and ");
    let field = Field::new(peaks, n_channels).ok_or(format!("There are no peaks to match with {wanted}."))?;
    let accounts = accounts(&field, chosen);
    let is_telling = |&Match { source, line, .. }: &Match| {
        is_chosen(source, chosen) && !line.is_x_ray() && prominence(source, line) > 0.25
    };
    let has_chosen = |account: &&Explanation| account.matches.iter().any(is_telling);
    let best = accounts.iter().filter(has_chosen).find(|account| is_convincing(&field, account));
    let rival = accounts.iter().find(|other| {
        let Some(best) = best else { return is_convincing(&field, other) };
        let lead = best.score - other.score;
        match (disagree(&field, best, other), has_chosen(other)) {
            (true, true) => lead < LEAST_LEAD * best.score + AMBIGUITY,
            (true, false) => lead < LEAST_LEAD * best.score,
            (false, has_chosen) => lead < LEAST_GAIN && !has_chosen,
        }
    });
    let advice = "Check the source, or match the peaks by hand.";
    // A single match is no reason to name a source.
    let likely = rival.filter(|rival| rival.matches.len() > 1 && !has_chosen(rival));
    let likely = likely.and_then(|rival| rival.clearest_matches().next());
    match (best, rival, likely.filter(|found| SOURCES.contains(found.source))) {
        (Some(best), None, _) => Ok(anchors(&field, best, chosen)),
        (.., Some(found)) => {
            Err(format!("The peaks look more like {} than {wanted}. {advice}", found.source.name))
        }
        (Some(_), ..) => Err(format!(
            "The peaks can be read in more than one way, so {wanted} does not settle the calibration. {advice}"
        )),
        (None, ..) => Err(format!("The peaks do not match the lines of {wanted}. {advice}")),
    }
}

fn is_convincing(field: &Field, account: &Explanation) -> bool {
    let share: f64 = account.matches.iter().map(|found| field.peaks[found.peak].share).sum();
    account.score >= LEAST_SCORE + LEAST_SCORE_PER_MATCH * (account.matches.len() - 1) as f64
        && (share >= LEAST_SHARE || account.score >= DECISIVE_SCORE)
}

/// The best first.
fn accounts<'a>(field: &'a Field, chosen: &[&Source]) -> Vec<Explanation<'a>> {
    let (mut of_chosen, mut of_others) = (Vec::new(), Vec::new());
    for source in SOURCES {
        let best = if is_chosen(source, chosen) { &mut of_chosen } else { &mut of_others };
        for (rank, line) in openings(source) {
            for &peak in field.clearest.iter().take(N_PEAKS_TRIED) {
                let guesses = OFFSETS.map(|offset| guess(field, peak, line.energy, offset));
                for mut account in guesses.into_iter().filter_map(|guess| guess.opened(source, rank, peak)) {
                    account.score -= cost(source, chosen);
                    keep_distinct(field, best, account);
                }
            }
        }
    }
    let mut accounts = Vec::new();
    // Without their favour, the chosen sources may not be needed at all.
    let unbiased = of_others.iter().map(|account| account.clone().completed(&[]));
    for account in unbiased.filter(|account| !chosen.iter().any(|source| account.has(source))) {
        keep(&mut accounts, account, usize::MAX);
    }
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
    Explanation::new(
        field,
        Guide::ChannelsPerKev(channel / energy),
        [offset, 1.0, 2.0 * field.resolution],
        score,
    )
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

/// Whether the second puts the lines of the first elsewhere: at least half of them.
fn disagree(field: &Field, first: &Explanation, second: &Explanation) -> bool {
    let is_moved = |found: &&Match| {
        let channel = field.peaks[found.peak].seen.channel;
        (second.channel(found.line.energy) - channel).abs() > field.fwhm(channel)
    };
    2 * first.matches.iter().filter(is_moved).count() >= first.matches.len()
}

/// The chosen sources' lines, and the clearest others if those are too few to test a straight line.
fn anchors(field: &Field, account: &Explanation, chosen: &[&Source]) -> Vec<Anchor> {
    const N_ENOUGH: usize = 3;
    const N_OTHERS: usize = 6;
    let (mut gamma_rays, mut x_rays, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for found in account.clearest_matches() {
        let (anchor, fwhm) = (anchor(field, account, &found), field.peaks[found.peak].seen.fwhm);
        // Such a peak holds something else as well.
        if (account.channel(anchor.energy) - anchor.channel).abs() > 0.35 * fwhm + 2.0 * anchor.channel_sd {
            continue;
        }
        // X-rays come in close groups, and at low energies chance matches are many.
        match (is_chosen(found.source, chosen), found.line.is_x_ray()) {
            (true, false) => gamma_rays.push(anchor),
            (true, true) => x_rays.push(anchor),
            (false, _) if found.line.energy > 150.0 && others.len() < N_OTHERS => others.push(anchor),
            _ => {}
        }
    }
    let mut anchors = gamma_rays;
    for more in [others, x_rays] {
        if anchors.len() < N_ENOUGH {
            anchors.extend(more);
        }
    }
    order(anchors.iter().map(|anchor| anchor.channel)).into_iter().map(|idx| anchors[idx]).collect()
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
    Anchor {
        channel,
        channel_sd: channel_sd.hypot(0.3 * pull * channels_per_kev),
        energy: ((known + pull) * 1e3).round() / 1e3,
    }
}
