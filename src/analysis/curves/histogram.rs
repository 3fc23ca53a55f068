//! Events and repeated measurements in bins, and the counts that a model expects there.

use crate::math::stats::{extent, tick};
use crate::model::{Family, Observations};

const MAX_BINS: usize = 2000;

pub struct Histogram {
    pub edges: Vec<f64>,
    pub counts: Vec<f64>,
}

impl Histogram {
    pub fn of(observations: &Observations) -> Self {
        let is_discrete = matches!(observations.likelihood.family, Family::Rows(distribution) if distribution.is_discrete());
        Self::new(&observations.values, observations.window(), is_discrete)
    }

    /// Values that come in steps, such as clock ticks, get bins of a whole number of steps.
    pub fn new(values: &[f64], window: [Option<f64>; 2], is_discrete: bool) -> Self {
        let (least, greatest) = extent(values);
        if least > greatest {
            return Self { edges: vec![0.0, 1.0], counts: vec![0.0] };
        }
        let (mut low, mut high) = (window[0].unwrap_or(least), window[1].unwrap_or(greatest));
        let mut width = (high - low) / (3.0 * (values.len() as f64).sqrt()).clamp(5.0, 200.0).round();
        let tick = if is_discrete { Some(1.0) } else { tick(values) };
        if let Some(tick) = tick.filter(|&tick| tick > width / 200.0) {
            width = (width / tick).round().max(1.0) * tick;
            (low, high) = (least - ((least - low) / tick).floor() * tick - tick / 2.0, high + tick / 2.0);
        }
        if !width.is_normal() {
            (low, high, width) = (least - 0.5, least + 0.5, 1.0);
        }
        Self::counted(values, (low, high), width)
    }

    /// The same values in bins of another width, which start at a multiple of it. A width that would give
    /// too many bins is doubled until it does not.
    pub fn rebinned(self, values: &[f64], width: Option<f64>) -> Self {
        let Some(mut width) = width.filter(|width| width.is_normal() && *width > 0.0) else { return self };
        let ((least, greatest), (low, high)) = (extent(values), extent(&self.edges));
        let own_width = self.edges[1] - low;
        let (low, high) = (least.min(low + own_width / 2.0), greatest.max(high - own_width / 2.0));
        while (high - low) / width > (MAX_BINS - 2) as f64 {
            width *= 2.0;
        }
        Self::counted(values, ((low / width).floor() * width, high), width)
    }

    fn counted(values: &[f64], (low, high): (f64, f64), width: f64) -> Self {
        let n_bins = (((high - low) / width - 1e-9).ceil() as usize).clamp(1, MAX_BINS);
        let mut counts = vec![0.0; n_bins];
        values
            .iter()
            .filter(|x| x.is_finite())
            .for_each(|x| counts[(((x - low) / width) as usize).min(n_bins - 1)] += 1.0);
        Self { edges: (0..=n_bins).map(|idx| low + width * idx as f64).collect(), counts }
    }

    /// A function from the parameters to the count expected in each bin.
    pub fn expected(&self, observations: &Observations) -> Option<impl FnMut(&[f64]) -> Vec<f64> + use<>> {
        let (low, width) = (self.edges[0], self.edges[1] - self.edges[0]);
        let is_discrete = matches!(observations.likelihood.family, Family::Rows(distribution) if distribution.is_discrete());
        let n_parts = if is_discrete { (width as usize).clamp(1, 100) } else { 16 };
        let step = width / n_parts as f64;
        let grid: Vec<f64> =
            (0..self.counts.len() * n_parts).map(|idx| low + (idx as f64 + 0.5) * step).collect();
        let mut rate = observations.rate_on_grid(&grid)?;
        Some(move |parameters: &[f64]| {
            rate.run(parameters).chunks(n_parts).map(|parts| parts.iter().sum::<f64>() * step).collect()
        })
    }
}
