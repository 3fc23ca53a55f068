//! All that a slider needs to know of one parameter.

use super::{Track, limits};
use crate::math::Points;
use crate::math::stats::Sorted;
use crate::model::Model;
use crate::model::syntax::fixing::on_one_line;
use std::ops::RangeInclusive;

/// The share of the prior that a track leaves off at an open end.
const TAIL: f64 = 0.005;
const N_HEIGHTS: usize = 32;
/// The standard deviations of a posterior that a track shows on each side.
const REACH: f64 = 6.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Dial {
    pub name: String,
    /// As written.
    pub prior: String,
    pub limits: RangeInclusive<f64>,
    /// Over nearly all of the prior, and logarithmic if that puts its median much nearer the middle.
    pub track: Track,
    pub median: f64,
    /// The prior's probability in equal parts of the track, as a share of the greatest.
    pub heights: Vec<f64>,
}

impl Dial {
    /// Draws from the prior stand in for its formula if it has none, or unless `is_exact`.
    pub(super) fn new(model: &Model, idx: usize, draws: &Points, is_exact: bool) -> Self {
        let parameter = &model.parts.parameters[idx];
        let (limits, mut marginal) = (limits(parameter), is_exact.then(|| model.marginal(idx)).flatten());
        let drawn: Vec<f64> = draws.column(idx).filter(|value| value.is_finite()).collect();
        let quantiles = match &mut marginal {
            Some(marginal) => [TAIL, 0.5, 1.0 - TAIL].map(|p| marginal.quantile(p)),
            None if parameter.is_flat || drawn.is_empty() => [f64::NAN; 3],
            None => {
                let sorted = Sorted::new(&drawn, None);
                [TAIL, 0.5, 1.0 - TAIL].map(|p| sorted.quantile(p))
            }
        };
        let (track, median) = track_over(quantiles, &limits);
        let part = |idx: f64| track.at(idx / N_HEIGHTS as f64);
        let log_height = |idx: usize| {
            let idx = idx as f64;
            match &mut marginal {
                Some(marginal) => marginal.log_density(part(idx + 0.5)) + (part(idx + 1.0) - part(idx)).ln(),
                None if parameter.is_flat => 0.0,
                None => {
                    let weight = |value: &f64| {
                        (-0.2 * (track.share(*value) * N_HEIGHTS as f64 - idx - 0.5).powi(2)).exp()
                    };
                    drawn.iter().map(weight).filter(|weight| weight.is_finite()).sum::<f64>().ln()
                }
            }
        };
        let log_heights: Vec<f64> = (0..N_HEIGHTS).map(log_height).collect();
        let top = log_heights.iter().copied().fold(f64::MIN, f64::max);
        Self {
            name: parameter.name.clone(),
            prior: on_one_line(parameter.span.of(&model.text)),
            median: track.rounded(median).max(*limits.start()).min(*limits.end()),
            heights: log_heights.iter().map(|height| (height - top).exp().max(0.0)).collect(),
            limits,
            track,
        }
    }

    /// The track for a posterior of this width about a value, unless the prior's is no wider.
    pub fn track_near(&self, value: f64, sd: f64) -> Track {
        let factor = 2.0 * REACH * (self.track.share(value + sd) - self.track.share(value));
        if 0.0 < factor && factor < 0.5 { self.track.zoomed(value, factor, &self.limits) } else { self.track }
    }

    /// Reads a typed value, or says what is wrong with it.
    pub fn read(&self, text: &str) -> Result<f64, String> {
        match Self::number(text)? {
            value if value < *self.limits.start() => {
                Err(format!("The prior starts at {}.", Self::written(*self.limits.start())))
            }
            value if value > *self.limits.end() => {
                Err(format!("The prior ends at {}.", Self::written(*self.limits.end())))
            }
            value => Ok(value),
        }
    }

    /// The shortest text that `number` reads back exactly.
    pub fn written(value: f64) -> String {
        format!("{value:?}").trim_end_matches(".0").to_owned()
    }

    /// Rounded to some significant digits, so that it is written with no more.
    pub fn brief(value: f64, digits: usize) -> f64 {
        format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
    }

    pub fn number(text: &str) -> Result<f64, String> {
        let value = text.replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite());
        value.ok_or_else(|| "Type a number, such as 1.5 or 2e-3.".to_owned())
    }
}

/// The track and the value to start at. Without usable quantiles, it is a range of order 1 within the limits.
fn track_over([low, median, high]: [f64; 3], limits: &RangeInclusive<f64>) -> (Track, f64) {
    let [linear, log] = [false, true].map(|is_log| Track { low, high, is_log });
    if !linear.is_usable() {
        let centre = if median.is_finite() { median } else { 1f64.max(*limits.start()).min(*limits.end()) };
        let reach = if centre == 0.0 { 10.0 } else { 10.0 * centre.abs() };
        let track =
            Track { low: centre - reach, high: centre + reach, is_log: false }.zoomed(centre, 1.0, limits);
        return (track, centre);
    }
    let offset = |track: Track| (track.share(median) - 0.5).abs();
    let inner =
        if low > 0.0 && log.is_usable() && offset(log) + 0.01 < 0.4 * offset(linear) { log } else { linear };
    let end =
        |limit: f64, quantile: f64| if (inner.share(limit) - 0.5).abs() < 0.75 { limit } else { quantile };
    (Track { low: end(*limits.start(), low), high: end(*limits.end(), high), ..inner }, median)
}
