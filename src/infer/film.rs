//! A sampler's steps as the page plays them. See `camera.rs` for how they are recorded.

use super::Estimate;
use crate::math::Points;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The points of one ensemble, ladder or nested run. A frame holds only those that moved.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Film {
    /// What each point holds: the quantities, and then the log likelihood.
    pub names: Vec<String>,
    /// The same with their units.
    pub labels: Vec<String>,
    /// The first places every point.
    pub frames: Vec<Frame>,
    /// Which point each move is of, and where it went.
    pub(super) movers: Vec<u32>,
    pub(super) moves: Points,
    /// Of a ladder, whose points are listed rung by rung.
    pub betas: Vec<f64>,
    /// Whether it reached its greatest size before the sampler had finished.
    pub is_cut_short: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The number of moves up to the end of this frame.
    pub(super) end: usize,
    pub state: State,
}

/// What a sampler knows after a step.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum State {
    Start,
    Ensemble,
    Tempering {
        /// The share of swaps accepted so far.
        swap_rate: f64,
        /// By thermodynamic integration. The error is that from the gaps between rungs.
        log_evidence: Estimate,
    },
    Nested {
        /// The log likelihood of the points that have just died.
        floor: f64,
        /// ln of the share of the prior above the floor.
        log_volume: f64,
        /// Of the dead points.
        log_evidence: f64,
    },
}

impl Film {
    pub const METHODS: [&str; 3] = ["ensemble", "tempering", "nested"];
    pub const LOG_LIKELIHOOD: &str = "log_likelihood";
    /// The most numbers in a film, which bounds the time that the page takes to receive it.
    pub const MAX_VALUES: usize = 400_000;

    pub fn n_points(&self) -> usize {
        self.frames[0].end
    }

    /// How many moves there have been since the start.
    pub fn n_moves(&self, frame: usize) -> usize {
        self.frames[frame].end - self.n_points()
    }

    /// Every point as it stands in a frame.
    pub fn at(&self, frame: usize) -> Points {
        let mut latest = vec![0; self.n_points()];
        for (idx, &mover) in self.movers[..self.frames[frame].end].iter().enumerate() {
            latest[mover as usize] = idx;
        }
        self.moves.select(latest)
    }

    /// Every value that one of `names` takes among these points, from a frame onwards.
    pub fn future(&self, frame: usize, points: Range<usize>, axis: usize) -> Vec<f64> {
        let later = self.movers.iter().zip(self.moves.column(axis)).skip(self.frames[frame].end);
        let later = later.filter(|(mover, _)| points.contains(&(**mover as usize))).map(|(_, value)| value);
        self.at(frame).select(points.clone()).column(axis).chain(later).collect()
    }
}
