//! The Bayes factors that were found at each value of a knob.

use super::{Compare, Standings};
use crate::infer::Estimate;
use crate::lab::widgets::Widget;
use crate::lab::{Bench, Hitch};
use crate::plot::{Axis, Figure, evidence};
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

const MAX_STOPS: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trail {
    /// A digest of everything but the knob that the fits depend on.
    basis: u64,
    /// In rising order of the knob: its value, and the log Bayes factor of each later model over the first, if it has one.
    stops: Vec<(f64, Vec<Option<Estimate>>)>,
}

impl Compare {
    /// The trail with these standings on it. It starts afresh if anything but its knob has changed.
    pub fn extended(&self, trail: &Trail, bench: &Bench, standings: &Standings) -> Result<Trail, Hitch> {
        let models = standings.comparison.models.iter();
        let evidences: Vec<Option<Estimate>> =
            models.map(|entry| entry.standing.as_ref().and(entry.log_evidence)).collect();
        let (Some(knob), [Some(first), others @ ..]) = (&self.track, &evidences[..]) else {
            return Ok(trail.clone());
        };
        let mut unmoved = (*bench.work).clone();
        unmoved.now.knobs.remove(knob);
        let specs = self.specs("", &bench.with(Rc::new(unmoved)))?;
        let texts: Vec<&String> = specs.iter().map(|spec| &spec.text).collect();
        let bytes = postcard::to_vec(&(&specs[0], texts)).expect("specs are plain data");
        // Should a release hash differently, the trail only starts afresh.
        let basis = BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes);
        let place = bench.number(knob)?;
        let mut stops = if basis == trail.basis { trail.stops.clone() } else { Vec::new() };
        stops.retain(|stop| stop.0 != place);
        stops.truncate(MAX_STOPS - 1);
        let factor =
            |own: Estimate| Estimate { value: own.value - first.value, error: own.error.hypot(first.error) };
        stops.insert(
            stops.partition_point(|stop| stop.0 < place),
            (place, others.iter().map(|own| own.map(factor)).collect()),
        );
        Ok(Trail { basis, stops })
    }

    pub fn trail_figure(&self, trail: &Trail, bench: &Bench) -> Option<Figure> {
        let knob = bench.lab.knob(self.track.as_ref().filter(|_| !trail.stops.is_empty())?)?;
        let series = |idx: usize| {
            trail.stops.iter().filter_map(|(place, factors)| Some((*place, (*factors.get(idx)?)?))).collect()
        };
        let mut models: Vec<(&str, evidence::Series)> =
            self.labels[1..].iter().enumerate().map(|(idx, label)| (label.as_str(), series(idx))).collect();
        models.retain(|(_, series)| !series.is_empty());
        let scale = knob.scale?;
        let x = match Axis::new(&knob.label.to_text()) {
            x if scale.is_log => x.log().range(scale.from / 1.1, scale.to * 1.1),
            x => x.range(
                scale.from - 0.02 * (scale.to - scale.from),
                scale.to + 0.02 * (scale.to - scale.from),
            ),
        };
        Some(evidence::tracks(x, &self.labels[0], &models))
    }
}
