//! Stretching a proposal into the long tails of a posterior.
//!
//! In several dimensions, widening a whole component hardly reaches further along any one axis. A
//! scale's long tail then holds too little mass to spoil the weights, and enough to matter to its sd.

use super::importance::Weighed;
use super::mixture::Mixture;
use crate::math::stats::mean_and_sd;
use crate::math::{Gaussian, dot};
use nalgebra::{DMatrix, DVector};

/// One side of one axis may add this much to the Monte Carlo variance of a second moment, in units of
/// 1 / ESS. A Gaussian's side adds 1.5.
const BEARABLE: f64 = 2.5;
/// How many of its own sds a component is moved outwards.
const SHIFT: f64 = 2.0;

/// A further component for each tail that the draws measure poorly.
pub fn extensions(mixture: &Mixture, weighed: &Weighed) -> Vec<Gaussian> {
    let (points, weights) = (&weighed.points, weighed.weights());
    let mut added = Vec::new();
    for axis in 0..points.dim() {
        let column: Vec<f64> = points.column(axis).collect();
        let (mean, sd) = mean_and_sd(&column, Some(&weights));
        for side in [-1.0, 1.0] {
            let noise =
                |idx: usize| (weights[idx] * (side * (column[idx] - mean) / sd).max(0.0).powi(2)).powi(2);
            if (0..points.len()).map(noise).sum::<f64>() > BEARABLE * dot(&weights, &weights) {
                let worst = (0..points.len()).max_by(|&a, &b| noise(a).total_cmp(&noise(b)));
                added.extend(worst.map(|worst| extended(mixture.nearest(&points[worst]), axis, side)));
            }
        }
    }
    added
}

/// The component moved and stretched along an axis, with the other coordinates following as they do within it.
fn extended(shape: &Gaussian, axis: usize, side: f64) -> Gaussian {
    let mut direction = vec![0.0; shape.dim()];
    direction[axis] = side;
    shape.whiten_gradient(&mut direction);
    let direction = DVector::from_vec(direction).normalize();
    let mut covariance = DMatrix::identity(shape.dim(), shape.dim()) * 1.1;
    covariance.ger(1.5, &direction, &direction, 1.0);
    shape.composed(&Gaussian::new(direction.iter().map(|x| SHIFT * x).collect(), covariance))
}
