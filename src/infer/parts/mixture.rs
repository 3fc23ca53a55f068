//! A mixture of Gaussians to propose from. A tenth of each component is widened, so that its tails
//! are heavier than those of what it was fitted to.

use super::cluster::Cluster;
use crate::math::lanes::{self, Lane, WIDTH};
use crate::math::random::{self, Rng};
use crate::math::{Gaussian, Moments, Points};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

const WIDE_SHARE: f64 = 0.1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mixture {
    pub shapes: Vec<Gaussian>,
    /// They add up to 1.
    pub weights: Vec<f64>,
}

impl Mixture {
    /// The weights need not add up to 1.
    pub fn new(components: impl IntoIterator<Item = (f64, Gaussian)>) -> Self {
        let (weights, shapes): (Vec<f64>, _) = components.into_iter().unzip();
        let total: f64 = weights.iter().sum();
        Self { shapes, weights: weights.iter().map(|weight| weight / total).collect() }
    }

    /// A cluster of few points is widened, since it is smaller than the cloud that it came from.
    pub fn of_clusters(clusters: &[Cluster]) -> Self {
        Self::new(clusters.iter().map(|cluster| {
            let n = cluster.members.len() as f64;
            let dim = cluster.shape.dim() as f64;
            (n, cluster.shape.scaled((1.0 + (dim + 2.0) / n.max(2.0 * dim)).sqrt()))
        }))
    }

    pub fn components(&self) -> impl Iterator<Item = (f64, Gaussian)> {
        self.weights.iter().copied().zip(self.shapes.iter().cloned())
    }

    /// The component whose own density is highest at a point.
    pub fn nearest(&self, point: &[f64]) -> &Gaussian {
        let by_density = self.shapes.iter().map(|shape| (shape.log_density(point), shape));
        by_density.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&self.shapes[0], |found| found.1)
    }

    /// With more components, each of about this weight.
    pub fn with(&self, added: Vec<Gaussian>, weight: f64) -> Self {
        Self::new(self.components().chain(added.into_iter().map(|shape| (weight, shape))))
    }

    /// The ratio of variances. In more dimensions, less widening reaches as far into the tail.
    fn widening(&self) -> f64 {
        1.0 + 6.0 / (self.shapes[0].dim() as f64).sqrt()
    }

    pub fn draw(&self, rng: &mut Rng, out: &mut [f64]) {
        let shape = &self.shapes[random::weighted_index(rng, &self.weights)];
        let scale = if random::uniform(rng) < WIDE_SHARE { self.widening().sqrt() } else { 1.0 };
        shape.draw_about(&shape.mean, scale, rng, out);
    }

    /// Replaces each point by a draw, and gives the log Hastings correction for that move.
    pub fn leap(&self, points: &mut Points, rng: &mut Rng) -> Vec<f64> {
        let before = self.log_densities(points);
        (0..points.len()).for_each(|idx| self.draw(rng, &mut points[idx]));
        before.iter().zip(self.log_densities(points)).map(|(before, after)| before - after).collect()
    }

    pub fn log_densities(&self, points: &Points) -> Vec<f64> {
        let mut densities = Vec::with_capacity(points.len() + WIDTH);
        self.for_each_lane(points, |_, log_density, _| densities.extend(log_density.to_array()));
        densities.truncate(points.len());
        densities
    }

    /// Visits each point, component and the share of the density there that it gives, unless tiny.
    pub fn for_each_share(&self, points: &Points, mut visit: impl FnMut(usize, usize, f64)) {
        self.for_each_lane(points, |first, _, shares| {
            for (component, shares) in
                shares.iter().enumerate().filter(|(_, shares)| shares.simd_gt(1e-3).any())
            {
                let shares = (first..points.len()).zip(shares.to_array());
                shares
                    .filter(|&(_, share)| share > 1e-3)
                    .for_each(|(idx, share)| visit(idx, component, share));
            }
        });
    }

    /// Visits four points at a time, with the index of the first, their log densities, and each
    /// component's share of those.
    fn for_each_lane(&self, points: &Points, mut visit: impl FnMut(usize, Lane, &[Lane])) {
        let (dim, widening) = (points.dim(), self.widening());
        let wide_peak = (WIDE_SHARE / (1.0 - WIDE_SHARE)).ln() - 0.5 * dim as f64 * widening.ln();
        let log_peak =
            |(shape, weight): (&Gaussian, &f64)| shape.log_peak() + (weight * (1.0 - WIDE_SHARE)).ln();
        let peaks: Vec<f64> = self.shapes.iter().zip(&self.weights).map(log_peak).collect();
        let (mut coordinates, mut scratch) = (vec![Lane::ZERO; dim], vec![Lane::ZERO; dim]);
        let (mut logs, mut shares) = (vec![[Lane::ZERO; 2]; peaks.len()], vec![Lane::ZERO; peaks.len()]);
        for first in (0..points.len()).step_by(WIDTH) {
            let four: [&[f64]; WIDTH] =
                std::array::from_fn(|idx| &points[(first + idx).min(points.len() - 1)]);
            coordinates
                .iter_mut()
                .enumerate()
                .for_each(|(axis, lane)| *lane = Lane::from_array(four.map(|point| point[axis])));
            let mut greatest = Lane::splat(-1e300);
            for ((shape, &peak), logs) in self.shapes.iter().zip(&peaks).zip(&mut logs) {
                let distance = shape.distances(&coordinates, &mut scratch);
                *logs = [distance * -0.5 + peak, distance * (-0.5 / widening) + (peak + wide_peak)];
                greatest =
                    logs.iter().fold(greatest, |greatest, &log| log.simd_gt(greatest).select(log, greatest));
            }
            let mut total = Lane::ZERO;
            for (logs, share) in logs.iter().zip(&mut shares) {
                let [core, wide] = logs.map(|log| log - greatest);
                let matters = core.simd_gt(-30.0) | wide.simd_gt(-30.0);
                *share =
                    if matters.any() { (lanes::exp(core) + lanes::exp(wide)) & matters } else { Lane::ZERO };
                total += *share;
            }
            let scale = Lane::ONE / total;
            shares.iter_mut().for_each(|share| *share *= scale);
            visit(first, greatest + lanes::ln(total), &shares);
        }
    }

    /// One step of weighted expectation-maximisation (Cappé et al. 2008). The old shape counts as a
    /// few more points, so a component with little to go on barely moves and none can collapse.
    pub fn refined(&self, points: &Points, weights: &[f64]) -> Self {
        // Each component's sums are in the coordinates that it whitens, where they keep their digits.
        let (dim, mut whitened) = (points.dim(), vec![0.0; points.dim()]);
        let mut moments = vec![Moments::about(&whitened); self.shapes.len()];
        self.for_each_share(points, |idx, component, share| {
            whitened
                .iter_mut()
                .zip(self.shapes[component].whitened(&points[idx]))
                .for_each(|(out, z)| *out = z);
            moments[component].add(&whitened, share * weights[idx]);
        });
        let refine = |(old, moments): (&Gaussian, &Moments)| {
            let trust = moments.n_effective() / (moments.n_effective() + 2.0 * dim as f64 + 4.0);
            if trust == 0.0 {
                return (f64::MIN_POSITIVE, old.clone());
            }
            let shift = DVector::from_vec(moments.mean());
            let mut covariance = moments.covariance() * trust + DMatrix::identity(dim, dim) * (1.0 - trust);
            covariance.ger(trust * (1.0 - trust), &shift, &shift, 1.0);
            (
                moments.weight,
                old.composed(&Gaussian::new(shift.iter().map(|x| trust * x).collect(), covariance)),
            )
        };
        Self::new(self.shapes.iter().zip(&moments).map(refine))
    }
}
