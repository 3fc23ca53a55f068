//! Finding where the peaks may be. The search is generous, and the evidence has the last word.

mod bumps;
mod sums;
mod usable;

use super::region::{Guess, Survey};
use super::resolution::{Resolution, Width};
use crate::math::special::phi_inverse;
use crate::math::stats::Sorted;
use serde::{Deserialize, Serialize};
use sums::{Bulge, Sums};

/// No more are fitted than this, and the most prominent are kept.
pub const MAX_GUESSES: usize = 300;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    #[default]
    Automatic,
    /// Maxima of at least `height` counts, at least `spacing` channels from any taller one.
    Plain { height: f64, spacing: usize },
}

pub fn search(counts: &[u32], rule: &Rule) -> Survey {
    let usable = usable::range(counts);
    let sums = Sums::new(counts, usable);
    let widths = bumps::widths(&sums);
    let measured = Resolution::through(&widths, counts.len());
    let resolution = measured.unwrap_or(Resolution::typical(counts.len()));
    let mut places = measured.map_or_default(|resolution| along(&sums, &resolution));
    let maxima = match *rule {
        Rule::Automatic => None,
        Rule::Plain { height, spacing } => Some(plain(counts, height, spacing)),
    };
    // The rule chooses the regions, but a lower peak inside one must still be fitted.
    for &maximum in maxima.iter().flatten() {
        let (channel, rank) = (maximum as f64, 1e9 + f64::from(counts[maximum]));
        let idx = places.partition_point(|place| place.0 < channel - 1.5 * resolution.sigma(channel));
        match places.get_mut(idx).filter(|place| place.0 < channel + 1.5 * resolution.sigma(channel)) {
            Some(place) => place.1 = rank,
            None => places.insert(idx, (channel, rank)),
        }
    }
    if places.len() > MAX_GUESSES {
        let ranks = Sorted::new(&places.iter().map(|place| place.1).collect::<Vec<_>>(), None);
        let least = ranks.quantile(1.0 - MAX_GUESSES as f64 / places.len() as f64);
        places.retain(|place| place.1 >= least);
        places.truncate(MAX_GUESSES);
    }
    let guess = |&(channel, _): &(f64, f64)| {
        // A line that is broadened, as the annihilation line is, needs a wider region. A faint hump does not.
        let sigma = resolution.sigma(channel);
        let is_its_own = |width: &&Width| {
            (width.channel - channel).abs() < sigma && (1.4..3.0).contains(&(width.sigma / sigma))
        };
        let own = widths
            .iter()
            .find(is_its_own)
            .filter(|width| !resolution.is_coarse(channel) || width.weight > 0.3 * widths[0].weight);
        Guess::new(channel, own.map_or(sigma, |width| width.sigma))
    };
    let mut survey =
        Survey::new(resolution, usable, counts.len(), &places.iter().map(guess).collect::<Vec<_>>());
    if let Some(maxima) = maxima {
        survey.regions.retain(|region| maxima.iter().any(|&maximum| region.holds(maximum as f64)));
    }
    survey
}

/// The channels of the maxima that reach `height`, less any within `spacing` of a taller one that is
/// kept. A flat top counts once, at its middle.
pub fn plain(counts: &[u32], height: f64, spacing: usize) -> Vec<usize> {
    let (mut maxima, mut start) = (std::collections::BinaryHeap::new(), 0);
    for run in counts.chunk_by(|a, b| a == b) {
        let is_lower = |side: Option<&u32>| side.is_some_and(|&count| count < run[0]);
        if f64::from(run[0]) >= height
            && is_lower(counts[..start].last())
            && is_lower(counts.get(start + run.len()))
        {
            maxima.push((run[0], start + (run.len() - 1) / 2));
        }
        start += run.len();
    }
    let (mut is_kept, mut is_near) = (vec![false; counts.len()], vec![false; counts.len()]);
    while let Some((_, channel)) = maxima.pop() {
        if !is_near[channel] {
            is_kept[channel] = true;
            is_near[(channel + 1).saturating_sub(spacing).min(channel)
                ..channel.saturating_add(spacing).min(counts.len())]
                .fill(true);
        }
    }
    (0..counts.len()).filter(|&channel| is_kept[channel]).collect()
}

/// The significance that noise passes about once in 25 spectra, when it has this many chances.
fn threshold(n_chances: f64) -> f64 {
    -phi_inverse(0.04 / n_chances.max(100.0))
}

/// The places where the counts bulge as a peak of the detector's width would, with their significance.
fn along(sums: &Sums, resolution: &Resolution) -> Vec<(f64, f64)> {
    let mut grid = vec![sums.first];
    while let Some(&channel) = grid.last().filter(|&&channel| channel < sums.last) {
        grid.push(channel + (resolution.sigma(channel) / 4.0).max(0.5));
    }
    let (least, mut places) = (threshold(grid.len() as f64 / 5.0), Vec::<(f64, f64)>::new());
    for channel in tops(sums, resolution, &grid, 1.0) {
        // A wide view knows the background better, and a narrow one is not put off by neighbours.
        let sigma = resolution.sigma(channel);
        let views = [3.0, 4.5, Guess::new(channel, sigma).reach() / sigma]
            .map(|reach| sums.bulge(channel, sigma, reach));
        let best = views.into_iter().flatten().max_by(|a, b| a.significance.total_cmp(&b.significance));
        let best = best.map(|bulge| Bulge {
            significance: bulge.significance.max(sums.cluster(channel, sigma)),
            ..bulge
        });
        let found = best
            .filter(|bulge| bulge.significance > least && resolution.allows(channel, sigma, bulge.contrast));
        places.extend(found.map(|bulge| (channel, bulge.significance)));
    }
    // A filter of half the width shows a shoulder that a strong neighbour hides from the full one.
    for channel in tops(sums, resolution, &grid, 0.5) {
        let sigma = resolution.sigma(channel);
        if let Some(bulge) = sums.bulge(channel, 0.5 * sigma, 3.0)
            && bulge.significance > least + 1.0
            && resolution.allows(channel, sigma, 2.0 * bulge.contrast)
            && places.iter().all(|place| (place.0 - channel).abs() > 2.2 * sigma)
        {
            places.insert(places.partition_point(|place| place.0 < channel), (channel, bulge.significance));
        }
    }
    places.retain(|&(channel, _)| !sums.is_corner(channel, resolution.sigma(channel)));
    places
}

/// The places on the grid where a filter of `scale` times the resolution gives more than anywhere near.
fn tops(sums: &Sums, resolution: &Resolution, grid: &[f64], scale: f64) -> Vec<f64> {
    let response = |&channel: &f64| {
        sums.bulge(channel, scale * resolution.sigma(channel), 3.0).map_or(0.0, |bulge| bulge.significance)
    };
    let scan: Vec<f64> = grid.iter().map(response).collect();
    let is_top = |&idx: &usize| {
        let is_near = |other: &usize| (grid[*other] - grid[idx]).abs() <= 1.6 * resolution.sigma(grid[idx]);
        scan[idx] > 2.2
            && (0..idx).rev().take_while(is_near).all(|other| scan[other] < scan[idx])
            && (idx + 1..grid.len()).take_while(is_near).all(|other| scan[other] <= scan[idx])
    };
    (0..grid.len()).filter(is_top).map(|idx| grid[idx]).collect()
}
