//! The costly steps of an analysis. Each depends on nothing but what it holds, so any worker or thread may do it.

use super::fitting::{RegionFit, RegionJob};
use crate::data::spectrum::Spectrum;
use crate::spectrum::calibration::{Anchor, Sighting, match_sources};
use crate::spectrum::lines::Source;
use crate::spectrum::region::Survey;
use crate::spectrum::search::{Rule, search};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// Several times what one analysis can need.
const MAX_KNOWN: usize = 3000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Search(Arc<Spectrum>, Rule),
    Fit(Arc<RegionJob>),
    Match { peaks: Vec<Sighting>, sources: Vec<String>, n_channels: usize },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Finding {
    Survey(Survey),
    Fit(Result<Arc<RegionFit>, String>),
    Anchors(Result<Vec<Anchor>, String>),
}

impl Task {
    pub fn perform(&self) -> Finding {
        match self {
            Self::Search(spectrum, rule) => Finding::Survey(search(&spectrum.counts, rule)),
            Self::Fit(job) => Finding::Fit(job.fit().map(Arc::new)),
            Self::Match { peaks, sources, n_channels } => {
                let sources: Vec<_> = sources.iter().filter_map(|name| Source::named(name)).collect();
                Finding::Anchors(match_sources(peaks, &sources, *n_channels))
            }
        }
    }
}

/// The tasks that have been done, the latest first.
#[derive(Default)]
pub struct Known(VecDeque<(Task, Finding)>);

impl Known {
    pub fn insert(&mut self, task: Task, finding: Finding) {
        self.0.push_front((task, finding));
        self.0.truncate(MAX_KNOWN);
    }

    pub fn get(&self, task: &Task) -> Option<&Finding> {
        self.latest(&|known| known == task)
    }

    pub(super) fn latest(&self, is_wanted: &dyn Fn(&Task) -> bool) -> Option<&Finding> {
        self.0.iter().find(|(task, _)| is_wanted(task)).map(|(_, finding)| finding)
    }
}
