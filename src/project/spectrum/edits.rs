//! Regions that are added, resized and removed by hand, on top of those that the search finds.

use super::Study;
use super::fitting::MIN_CHANNELS;
use crate::spectrum::region::{Region, Survey};
use serde::{Deserialize, Serialize};

/// The first and the last channel of a region.
pub type Ends = [usize; 2];

/// Each names a region by where it lay, so that it still means something after another search.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    /// A peak at this channel.
    Add(f64),
    Resize {
        from: Ends,
        to: Ends,
    },
    Remove(Ends),
}

impl Edit {
    /// Whether it stays inside the spectrum, and leaves a region that is long enough to fit.
    pub fn lies_within(self, n_channels: usize) -> bool {
        match self {
            Self::Add(channel) => (0.0..=n_channels as f64 - 1.0).contains(&channel),
            Self::Resize { to: [first, last], .. } => {
                last < n_channels && last.saturating_sub(first) + 1 >= MIN_CHANNELS
            }
            Self::Remove(_) => true,
        }
    }

    pub(super) fn apply(self, survey: &mut Survey, counts: &[u32]) {
        let (old, new) = match self {
            Self::Add(channel) => (None, Some(survey.around(counts, channel))),
            Self::Resize { from, to: [first, last] } => {
                (Some(from), Some(survey.between(counts, first, last)))
            }
            Self::Remove(ends) => (Some(ends), None),
        };
        let is_old = |region: &&Region| {
            old.is_some_and(|[first, last]| (first..=last).contains(&region.first.midpoint(region.last)))
        };
        let mut regions = Vec::new();
        for region in survey.regions.iter().filter(|region| !is_old(region)) {
            match new.as_ref().filter(|new| new.first <= region.last && region.first <= new.last) {
                Some(new) => regions
                    .extend(remains(region, new).map(|[first, last]| survey.between(counts, first, last))),
                None => regions.push(region.clone()),
            }
        }
        if let Some(new) = new {
            regions.insert(regions.partition_point(|region| region.first < new.first), new);
        }
        survey.regions = regions;
    }
}

/// The parts of a region that a new one leaves it, and that still hold a peak. So no peak is counted twice.
fn remains(region: &Region, new: &Region) -> impl Iterator<Item = Ends> {
    let sides = [region.first..new.first, new.last + 1..region.last + 1].into_iter();
    let has_peak = |side: &std::ops::Range<usize>| {
        region.guesses.iter().any(|guess| side.contains(&(guess.channel.round() as usize)))
    };
    sides
        .filter(move |side| side.len() >= MIN_CHANNELS && has_peak(side))
        .map(|side| [side.start, side.end - 1])
}

impl Study {
    /// An impossible edit is ignored. The steps of a drag become one edit, so a neighbour that was run over comes
    /// back as the drag retreats.
    pub fn edit(&mut self, edit: Edit) {
        let is_possible = edit.lies_within(self.sample.n_channels());
        match (self.edits.last_mut(), edit) {
            _ if !is_possible => {}
            (_, Edit::Resize { from, to }) if from == to => {}
            (Some(Edit::Resize { to: last, .. }), Edit::Resize { from, to }) if *last == from => *last = to,
            _ => self.edits.push(edit),
        }
    }
}
