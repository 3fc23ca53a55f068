//! A calibration from peaks and known lines: the matches that are found, with the user's on top.

use super::analysis::{Inquiry, Part, sightings};
use super::task::{Finding, Task};
use crate::spectrum::calibration::{Anchor, Calibration, Fitted};

pub struct Matching {
    /// In order of channel.
    pub anchors: Vec<Anchor>,
    /// None while the peaks are still being fitted or matched.
    pub fitted: Option<Result<Fitted, String>>,
}

impl Matching {
    pub(super) fn of(inquiry: &mut Inquiry, parts: &[Part]) -> Self {
        let (study, peaks) = (inquiry.study, sightings(parts));
        let n_channels = study.sample.n_channels();
        let mut finding = None;
        if !study.sources.is_empty() {
            if inquiry.wanted.is_empty() {
                finding = inquiry.ask(Task::Match {
                    peaks: peaks.clone(),
                    sources: study.sources.clone(),
                    n_channels,
                });
            }
            // While a region is refitted the last matches stand in, so that the axis does not fall back to channels.
            let is_alike =
                |task: &Task| matches!(task, Task::Match { sources, .. } if *sources == study.sources);
            finding = finding.or_else(|| inquiry.known.latest(&is_alike));
        }
        let (mut anchors, reason) = match finding {
            Some(Finding::Anchors(Ok(anchors))) => (anchors.clone(), None),
            Some(Finding::Anchors(Err(reason))) => (Vec::new(), Some(reason.clone())),
            _ if study.sources.is_empty() => (
                Vec::new(),
                Some("To calibrate, choose a source or give the energies of two peaks.".to_owned()),
            ),
            _ => (Vec::new(), None),
        };
        for said in &study.matches {
            let distance = |channel: f64| (channel - said.channel).abs();
            let nearest = peaks.iter().min_by(|a, b| distance(a.channel).total_cmp(&distance(b.channel)));
            let Some(peak) = nearest.filter(|peak| distance(peak.channel) <= peak.fwhm / 2.0) else {
                continue;
            };
            // A line has one peak, so the user's choice takes it from any other.
            anchors.retain(|anchor| anchor.channel != peak.channel && Some(anchor.energy) != said.energy);
            anchors.extend(said.energy.map(|energy| Anchor {
                channel: peak.channel,
                channel_sd: peak.channel_sd,
                energy,
            }));
        }
        let mut ordered: Vec<Anchor> = Vec::new();
        for anchor in anchors {
            ordered.insert(ordered.partition_point(|other| other.channel < anchor.channel), anchor);
        }
        let fitted = Calibration::fit(&ordered, study.degree, n_channels)
            .map_err(|own| reason.filter(|_| study.matches.is_empty()).unwrap_or(own));
        Self {
            anchors: ordered,
            fitted: Some(fitted).filter(|fitted| fitted.is_ok() || inquiry.wanted.is_empty()),
        }
    }
}
