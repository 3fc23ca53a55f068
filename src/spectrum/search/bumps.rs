//! The clear bumps of any width, from which the detector's resolution is learnt.

use super::sums::{Sums, View};
use super::threshold;
use crate::spectrum::region::Guess;
use crate::spectrum::resolution::{MIN_SIGMA, Width};

const REACH: f64 = 3.5;

/// The weightiest first.
pub fn widths(sums: &Sums) -> Vec<Width> {
    let span = sums.n_channels() as f64;
    let (least, mut widths) = (threshold(10.0 * span), Vec::<Width>::new());
    let mut sigma = 0.8;
    while sigma < span / 12.0 {
        let places: Vec<f64> = (sums.first as usize..sums.last as usize)
            .step_by(1 + (sigma / 1.5) as usize)
            .map(|at| at as f64)
            .collect();
        let significance =
            |&place: &f64| sums.bulge(place, sigma, REACH).map_or(0.0, |bulge| bulge.significance);
        let scan: Vec<f64> = places.iter().map(significance).collect();
        for (three, &place) in scan.windows(3).zip(places.iter().skip(1)) {
            let is_known = |width: &Width, place: f64, sigma: f64| {
                (width.channel - place).abs() < width.sigma && (sigma / width.sigma).ln().abs() < 0.4
            };
            if (three[1] > 0.75 * least || three[1] > 2.0 && sums.cluster(place, sigma) > 0.9 * least)
                && three[1] > three[0]
                && three[1] >= three[2]
                && !widths.iter().any(|width| is_known(width, place, sigma))
                && let Some(found) =
                    measure(sums, place, sigma, least).or_else(|| sparse(sums, place, sigma, least))
                && !widths.iter().any(|width| is_known(width, found.channel, found.sigma))
            {
                widths.insert(widths.partition_point(|other| other.weight >= found.weight), found);
            }
        }
        sigma *= 1.6;
    }
    widths
}

/// The Gaussian that a bump settles into, unless it is a spike, an edge or a swell of the continuum.
fn measure(sums: &Sums, mut channel: f64, mut sigma: f64, least: f64) -> Option<Width> {
    let (scale, mut has_settled) = (sigma, false);
    for _ in 0..5 {
        let (view, before) = (sums.view(channel, sigma, REACH)?, sigma);
        (channel, sigma, _) = best(channel, sigma, &|channel, sigma| view.bulge(channel, sigma).significance);
        has_settled = (sigma / before).ln().abs() < 0.08;
        if has_settled || !(MIN_SIGMA.max(scale / 2.5)..2.5 * scale).contains(&sigma) {
            break;
        }
    }
    let view = sums.view(channel, sigma, REACH).filter(|_| has_settled && sigma > MIN_SIGMA)?;
    let (bulge, coarseness) = (view.bulge(channel, sigma), sigma / channel);
    let wide = sums.view(channel, sigma, Guess::new(channel, sigma).reach() / sigma)?;
    let significance = wide
        .bulge(channel, sigma)
        .significance
        .min(1.5 * bulge.significance)
        .max(bulge.significance)
        .max(sums.cluster(channel, sigma));
    let is_prominent =
        bulge.contrast > 3.0 * coarseness && (coarseness < 0.08 || bulge.contrast > 0.8) && coarseness < 0.25;
    (significance > least
        && is_prominent
        && !sums.is_corner(channel, sigma)
        && ![view, wide].iter().all(|view| is_edge(view, channel, sigma)))
    .then(|| Width {
        channel,
        sigma,
        error: 1.2 / bulge.significance,
        weight: (significance / 3.0).ln().min(3.0) * bulge.contrast / (bulge.contrast + 12.0 * coarseness),
    })
}

/// A cluster of so few counts that no Gaussian settles on it is measured by its moments.
fn sparse(sums: &Sums, place: f64, scale: f64, least: f64) -> Option<Width> {
    let (channel, sigma, total) = sums.view(place, scale, REACH)?.moments();
    let is_cluster =
        total < 100.0 && sigma > MIN_SIGMA.max(scale / 1.6) && sigma < (1.3 * scale).min(0.08 * channel);
    (is_cluster && sums.cluster(channel, sigma) > least).then(|| Width {
        channel,
        sigma,
        error: total.sqrt().recip(),
        weight: 0.4,
    })
}

/// Whether a step explains the view nearly as well as the bump does.
fn is_edge(view: &View, channel: f64, sigma: f64) -> bool {
    let step = |side: f64| {
        best(channel + side * sigma, 0.6 * sigma, &|place, blur| view.step(place, blur.min(sigma))).2
    };
    step(-1.2).max(step(1.2)) > 0.99 * view.bulge(channel, sigma).significance
}

/// The place and width at which `score` is greatest nearby, and that score.
fn best(channel: f64, sigma: f64, score: &dyn Fn(f64, f64) -> f64) -> (f64, f64, f64) {
    let mut best = (channel, sigma, score(channel, sigma));
    for step in [0.3, 0.3, 0.15, 0.08, 0.04, 0.02] {
        for (shift, stretch) in [(1.5, 0.0), (-1.5, 0.0), (0.0, 1.0), (0.0, -1.0)] {
            let (channel, sigma) = (best.0 + shift * step * best.1, best.1 * f64::exp(stretch * step));
            let value = score(channel, sigma);
            if value > best.2 {
                best = (channel, sigma, value);
            }
        }
    }
    best
}
