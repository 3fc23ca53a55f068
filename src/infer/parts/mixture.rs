//! A mixture of Gaussians to propose from. A tenth of each component is widened, so that its tails
//! are heavier than those of what it was fitted to.

use super::cluster::{Cluster, Detail, cluster};
use crate::math::lanes::{self, Lane, TILE, Tile, WIDTH};
use crate::math::random::{self, Rng};
use crate::math::{Gaussian, Moments, Points};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

const WIDE_SHARE: f64 = 0.1;
const POINTS_PER_TILE: usize = TILE * WIDTH;
/// ln of the share of a density below which a component is left out of it.
const NEGLIGIBLE: f64 = -14.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mixture {
    pub shapes: Vec<Gaussian>,
    /// They add up to 1.
    pub weights: Vec<f64>,
}

/// How much of the density at a point comes from a component.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Share {
    pub point: usize,
    pub component: usize,
    pub share: f64,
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

    /// Follows the bends of a cloud of points.
    pub fn fitted_to(points: &Points) -> Self {
        let fitted = Self::of_clusters(&cluster(points, Detail::Fine));
        let n_steps = if fitted.weights.len() > 1 { 3 } else { 0 };
        let weights = vec![1.0; points.len()];
        (0..n_steps).fold(fitted, |fitted, _| fitted.refined(points, &weights, &fitted.shares(points)))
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
        let (mut tiles, mut densities) =
            (Tiles::new(self), Vec::with_capacity(points.len() + POINTS_PER_TILE));
        for first in (0..points.len()).step_by(POINTS_PER_TILE) {
            densities.extend(lanes::flatten(&tiles.log_densities(points, first)));
        }
        densities.truncate(points.len());
        densities
    }

    /// All but the tiny ones. Each component's come in the order of the points.
    pub fn shares(&self, points: &Points) -> Vec<Share> {
        let (mut tiles, mut found) = (Tiles::new(self), Vec::new());
        for first in (0..points.len()).step_by(POINTS_PER_TILE) {
            tiles.log_densities(points, first);
            for (&(component, lane), [core, wide]) in tiles.terms.iter().zip(tiles.densities.as_chunks().0) {
                let shares = (first + WIDTH * lane..points.len())
                    .zip(((*core + *wide) / tiles.totals[lane]).to_array());
                let shares = shares.map(|(point, share)| Share { point, component, share });
                found.extend(shares.filter(|found| found.share > 1e-3));
            }
        }
        found
    }

    /// One step of weighted expectation-maximisation (Cappé et al. 2008). The old shape counts as a
    /// few more points, so a component with little to go on barely moves and none can collapse.
    pub fn refined(&self, points: &Points, weights: &[f64], shares: &[Share]) -> Self {
        // Each component's sums are in the coordinates that it whitens, where they keep their digits.
        let (dim, mut whitened) = (points.dim(), vec![0.0; points.dim()]);
        let mut moments = vec![Moments::about(&whitened); self.shapes.len()];
        for &Share { point, component, share } in shares {
            whitened
                .iter_mut()
                .zip(self.shapes[component].whitened(&points[point]))
                .for_each(|(out, z)| *out = z);
            moments[component].add(&whitened, share * weights[point]);
        }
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

/// Works out a mixture's density at one tile of points after another.
struct Tiles<'m> {
    shapes: &'m [Gaussian],
    /// The log density at the mean of each component's core and of its wide part.
    peaks: Vec<[f64; 2]>,
    widening: f64,
    coordinates: Vec<Tile>,
    offsets: Vec<Tile>,
    distances: Vec<Tile>,
    /// Each component with a lane in which it matters.
    terms: Vec<(usize, usize)>,
    /// For each term, its core and then its wide part, over the greatest part at that point.
    logs: Vec<Lane>,
    densities: Vec<Lane>,
    totals: Tile,
}

impl<'m> Tiles<'m> {
    fn new(mixture: &'m Mixture) -> Self {
        let (dim, widening) = (mixture.shapes[0].dim(), mixture.widening());
        let parts = [(1.0 - WIDE_SHARE).ln(), WIDE_SHARE.ln() - 0.5 * dim as f64 * widening.ln()];
        let peaks = |(shape, weight): (&Gaussian, &f64)| {
            let peak = shape.log_peak() + weight.ln();
            parts.map(|part| peak + part)
        };
        let zeros = |len| vec![[Lane::ZERO; TILE]; len];
        Self {
            shapes: &mixture.shapes,
            peaks: mixture.shapes.iter().zip(&mixture.weights).map(peaks).collect(),
            widening,
            coordinates: zeros(dim),
            offsets: zeros(dim),
            distances: zeros(mixture.shapes.len()),
            terms: Vec::new(),
            logs: Vec::new(),
            densities: Vec::new(),
            totals: [Lane::ZERO; TILE],
        }
    }

    /// From point `first` on. Past the end, the last point is repeated.
    #[inline(never)]
    fn log_densities(&mut self, points: &Points, first: usize) -> Tile {
        for idx in 0..POINTS_PER_TILE {
            let point = &points[(first + idx).min(points.len() - 1)];
            self.coordinates.iter_mut().zip(point).for_each(|(tile, &x)| lanes::flatten_mut(tile)[idx] = x);
        }
        let slopes = [-0.5, -0.5 / self.widening];
        let logs =
            |distance: Lane, peaks: &[f64; 2]| [0, 1].map(|part| distance * slopes[part] + peaks[part]);
        let mut greatest = [Lane::splat(-1e300); TILE];
        for ((shape, peaks), distances) in self.shapes.iter().zip(&self.peaks).zip(&mut self.distances) {
            *distances = shape.distances(&self.coordinates, &mut self.offsets);
            for (greatest, &distance) in greatest.iter_mut().zip(&*distances) {
                logs(distance, peaks)
                    .into_iter()
                    .for_each(|log| *greatest = log.simd_gt(*greatest).select(log, *greatest));
            }
        }
        self.terms.clear();
        self.logs.clear();
        for (component, (peaks, distances)) in self.peaks.iter().zip(&self.distances).enumerate() {
            for lane in 0..TILE {
                let [core, wide] = logs(distances[lane], peaks).map(|log| log - greatest[lane]);
                let matters = core.simd_gt(NEGLIGIBLE) | wide.simd_gt(NEGLIGIBLE);
                if matters.any() {
                    self.terms.push((component, lane));
                    self.logs
                        .extend([core, wide].map(|log| matters.select(log, Lane::splat(f64::NEG_INFINITY))));
                }
            }
        }
        self.densities.resize(self.logs.len(), Lane::ZERO);
        lanes::exp(&mut self.densities, &self.logs);
        self.totals = [Lane::ZERO; TILE];
        for (&(_, lane), &[core, wide]) in self.terms.iter().zip(self.densities.as_chunks().0) {
            self.totals[lane] += core + wide;
        }
        let mut log_totals = self.totals;
        lanes::ln(&mut log_totals, &self.totals);
        std::array::from_fn(|lane| greatest[lane] + log_totals[lane])
    }
}
