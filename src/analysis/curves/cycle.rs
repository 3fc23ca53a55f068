//! Folding periodic data.

use crate::math::stats::extent;
use crate::model::{Abscissa, Model, Observations};

/// The one period on to which periodic data are folded.
#[derive(Clone, Copy)]
pub struct Cycle {
    /// It lies amid the data, where the phase is known best.
    start: f64,
    pub period: f64,
    /// How many periods the data span.
    pub n_repeats: f64,
}

impl Cycle {
    /// From 0 to 1.
    pub fn phase(&self, x: f64) -> f64 {
        ((x - self.start) / self.period).rem_euclid(1.0)
    }

    /// The x within the cycle that has this phase.
    pub(super) fn at(&self, phase: f64) -> f64 {
        self.start + phase * self.period
    }

    /// None unless the data span at least two periods of the curve. `x` names the column on the axis.
    pub fn of(
        model: &Model,
        observations: &Observations,
        x: Option<&str>,
        parameters: &[f64],
    ) -> Option<Self> {
        let Abscissa::Smooth(column) = observations.abscissa(x) else { return None };
        Self::over(observations, column, &model.column_values(column), parameters)
    }

    pub(super) fn over(
        observations: &Observations,
        column: usize,
        x: &[f64],
        parameters: &[f64],
    ) -> Option<Self> {
        let (low, high) = extent(x);
        let period = observations.period(column, (low, high), parameters)?;
        let n_repeats = (high - low) / period;
        (n_repeats >= 2.0).then(|| Self {
            start: low + (n_repeats / 2.0).floor() * period,
            period,
            n_repeats,
        })
    }
}
