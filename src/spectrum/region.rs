//! Stretches of a spectrum that are fitted as one, because their peaks overlap.

use super::resolution::Resolution;
use serde::{Deserialize, Serialize};

/// More peaks than this make a fit slow, and need more of a background than it has.
const MAX_GUESSES: usize = 5;

/// What the search made of a spectrum.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub resolution: Resolution,
    /// The first and last channels that count properly: past the threshold, and before any overflow.
    usable: [usize; 2],
    n_channels: usize,
    /// In order, with no channel in two.
    pub regions: Vec<Region>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub first: usize,
    /// Included.
    pub last: usize,
    /// In order. One that lies outside is a neighbour, which is fitted for its wing and not reported.
    pub guesses: Vec<Guess>,
    pub resolution: Resolution,
    /// The channel of a line that was not found, and that wants an upper limit.
    pub expected: Option<f64>,
}

/// A place where there may be a peak.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    pub channel: f64,
    /// The detector's resolution there, unless the peak is plainly wider.
    pub sigma: f64,
    /// Whether the user pointed at it, so that it is not the luckiest of many places.
    pub is_chosen: bool,
}

impl Guess {
    pub(super) fn new(channel: f64, sigma: f64) -> Self {
        Self { channel, sigma, is_chosen: false }
    }

    /// How far to each side its region should go. The continuum under a narrow peak is simple for many
    /// widths, and that under a broad one is not.
    pub(super) fn reach(&self) -> f64 {
        (0.06 * self.channel).clamp(4.4 * self.sigma, 7.0 * self.sigma).max(3.2 * self.sigma + 3.0)
    }

    /// Beyond this it adds next to nothing.
    fn wing(&self) -> f64 {
        3.5 * self.sigma
    }
}

impl Region {
    pub fn holds(&self, channel: f64) -> bool {
        (self.first as f64 - 0.5..self.last as f64 + 0.5).contains(&channel)
    }
}

impl Survey {
    /// Groups the guesses, which are in order.
    pub(super) fn new(
        resolution: Resolution,
        usable: [usize; 2],
        n_channels: usize,
        guesses: &[Guess],
    ) -> Self {
        let mut groups = Vec::new();
        split(guesses, &mut groups);
        let border = |below: &[Guess], above: &[Guess]| {
            let (below, above) = (below[below.len() - 1], above[0]);
            (below.channel + (above.channel - below.channel) * below.sigma / (below.sigma + above.sigma))
                as usize
        };
        let mut survey = Self { resolution, usable, n_channels, regions: Vec::new() };
        for (idx, group) in groups.iter().enumerate() {
            let (mut first, mut last) = (survey.ends(&group[0])[0], survey.ends(&group[group.len() - 1])[1]);
            if idx > 0 {
                first = first.max(border(groups[idx - 1], group) + 1);
            }
            if let Some(next) = groups.get(idx + 1) {
                last = last.min(border(group, next));
            }
            if first <= last {
                survey.regions.push(survey.region(first, last, guesses.iter().copied()));
            }
        }
        survey
    }

    /// A stretch chosen by hand. If the search found nothing in it, its most prominent place is tried.
    pub fn between(&self, counts: &[u32], first: usize, last: usize) -> Region {
        let last = last.min(counts.len().saturating_sub(1));
        let mut region = self.region(first.min(last), last, self.guesses());
        if !region.guesses.iter().any(|guess| region.holds(guess.channel)) {
            add(&mut region.guesses, self.most_prominent(counts, first.min(last), last));
        }
        region
    }

    /// The region for a peak that the user points at, with any others that overlap it.
    pub fn around(&self, counts: &[u32], channel: f64) -> Region {
        let sigma = self.resolution.sigma(channel);
        let guess =
            self.most_prominent(counts, (channel - sigma) as usize, (channel + sigma).ceil() as usize);
        let mut region = self.about(guess);
        if region.guesses.iter().all(|other| (other.channel - guess.channel).abs() > sigma) {
            add(&mut region.guesses, guess);
        }
        region
    }

    /// The region whose fit gives an upper limit on a line at this channel.
    pub fn expecting(&self, channel: f64) -> Region {
        Region { expected: Some(channel), ..self.about(self.guess(channel)) }
    }

    fn guess(&self, channel: f64) -> Guess {
        Guess { is_chosen: true, ..Guess::new(channel, self.resolution.sigma(channel)) }
    }

    fn guesses(&self) -> impl Iterator<Item = Guess> {
        self.regions
            .iter()
            .flat_map(|region| region.guesses.iter().filter(|at| region.holds(at.channel)))
            .copied()
    }

    fn ends(&self, guess: &Guess) -> [usize; 2] {
        let [low, high] = self.usable;
        let channel = guess.channel.round() as usize;
        let [low, high] =
            if (low..=high).contains(&channel) { [low, high] } else { [0, self.n_channels - 1] };
        [-1.0, 1.0].map(|side| ((guess.channel + side * guess.reach()).round() as usize).clamp(low, high))
    }

    /// The guess's own stretch, widened to take in each found region whose peaks it touches.
    fn about(&self, guess: Guess) -> Region {
        let [first, last] = self.ends(&guess);
        let is_touched = |region: &&Region| {
            let is_inside = |other: &Guess| (first as f64..=last as f64).contains(&other.channel);
            region.guesses.iter().any(|other| region.holds(other.channel) && is_inside(other))
        };
        let widen =
            |[first, last]: [usize; 2], region: &Region| [first.min(region.first), last.max(region.last)];
        let [first, last] = self.regions.iter().filter(is_touched).fold([first, last], widen);
        self.region(first, last, self.guesses())
    }

    fn region(&self, first: usize, last: usize, guesses: impl Iterator<Item = Guess>) -> Region {
        let reaches = |at: &Guess| (first as f64 - at.wing()..last as f64 + at.wing()).contains(&at.channel);
        Region {
            first,
            last,
            guesses: guesses.filter(reaches).collect(),
            resolution: self.resolution,
            expected: None,
        }
    }

    fn most_prominent(&self, counts: &[u32], first: usize, last: usize) -> Guess {
        let half = self.resolution.sigma((first + last) as f64 / 2.0).round() as usize;
        let mean = |centre: usize| {
            let from = centre.saturating_sub(half).min(counts.len() - 1);
            let near = &counts[from..(centre + half + 1).min(counts.len())];
            near.iter().map(|&count| f64::from(count)).sum::<f64>() / near.len() as f64
        };
        let prominence =
            |at: usize| 2.0 * mean(at) - mean(at.saturating_sub(2 * half + 1)) - mean(at + 2 * half + 1);
        let places = (first..=last).step_by(half / 4 + 1).map(|channel| (prominence(channel), channel));
        self.guess(places.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(first, |(_, channel)| channel) as f64)
    }
}

fn add(guesses: &mut Vec<Guess>, guess: Guess) {
    guesses.insert(guesses.partition_point(|other| other.channel < guess.channel), guess);
}

/// Parts a run of guesses at its widest gap, for as long as that is a clear one or the run is too long.
fn split<'g>(guesses: &'g [Guess], groups: &mut Vec<&'g [Guess]>) {
    let gap = |idx: usize| {
        let (below, above) = (guesses[idx - 1], guesses[idx]);
        (above.channel - below.channel)
            / (0.72 * (below.reach() + above.reach())).max(1.2 * (below.wing() + above.wing()))
    };
    match (1..guesses.len()).max_by(|&a, &b| gap(a).total_cmp(&gap(b))) {
        Some(idx) if gap(idx) > 1.0 || guesses.len() > MAX_GUESSES => {
            split(&guesses[..idx], groups);
            split(&guesses[idx..], groups);
        }
        _ if guesses.is_empty() => {}
        _ => groups.push(guesses),
    }
}
