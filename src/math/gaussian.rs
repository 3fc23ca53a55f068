//! The multivariate normal distribution, and the moments that it is fitted from.

use super::lanes::{Lane, TILE, Tile};
use super::random::{self, Rng};
use super::special::HALF_LN_TAU;
use super::{Points, dot};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gaussian {
    pub mean: Vec<f64>,
    /// The rows of L, where L Lᵀ is the covariance, and of its inverse. Both are lower triangular.
    factor: Points,
    inverse: Points,
    /// ln det L.
    pub log_volume: f64,
}

/// Running sums for a weighted mean and covariance. They are taken about an origin near the points,
/// so that a narrow cloud far from zero keeps its digits.
#[derive(Clone)]
pub struct Moments {
    origin: Vec<f64>,
    pub weight: f64,
    squared_weight: f64,
    first: Vec<f64>,
    second: Points,
    offset: Vec<f64>,
}

impl Moments {
    pub fn about(origin: &[f64]) -> Self {
        let (dim, zeros) = (origin.len(), vec![0.0; origin.len()]);
        let second = Points::zeros(dim, dim);
        Self {
            origin: origin.to_vec(),
            weight: 0.0,
            squared_weight: 0.0,
            first: zeros.clone(),
            second,
            offset: zeros,
        }
    }

    /// There must be at least one point.
    pub fn of<'p>(points: impl IntoIterator<Item = &'p [f64]>) -> Self {
        let mut points = points.into_iter().peekable();
        let mut moments = Self::about(points.peek().copied().unwrap_or_default());
        points.for_each(|point| moments.add(point, 1.0));
        moments
    }

    #[inline]
    pub fn add(&mut self, point: &[f64], weight: f64) {
        self.weight += weight;
        self.squared_weight += weight * weight;
        for (row, (x, origin)) in point.iter().zip(&self.origin).enumerate() {
            self.offset[row] = x - origin;
            let scaled = weight * self.offset[row];
            self.first[row] += scaled;
            self.second[row]
                .iter_mut()
                .zip(&self.offset[..=row])
                .for_each(|(sum, offset)| *sum += scaled * offset);
        }
    }

    /// Kish's effective number of points.
    pub fn n_effective(&self) -> f64 {
        if self.squared_weight > 0.0 { self.weight * self.weight / self.squared_weight } else { 0.0 }
    }

    pub fn mean(&self) -> Vec<f64> {
        self.origin.iter().zip(&self.first).map(|(origin, sum)| origin + sum / self.weight).collect()
    }

    pub fn covariance(&self) -> DMatrix<f64> {
        let shift = |idx: usize| self.first[idx] / self.weight;
        let dim = self.origin.len();
        DMatrix::from_fn(dim, dim, |i, j| self.second[i.max(j)][i.min(j)] / self.weight - shift(i) * shift(j))
    }
}

impl Gaussian {
    /// A covariance that is singular, or worse, has its diagonal raised until it is usable.
    pub fn new(mean: Vec<f64>, mut covariance: DMatrix<f64>) -> Self {
        let dim = mean.len();
        for (idx, centre) in mean.iter().enumerate() {
            let least = (f64::EPSILON * centre).powi(2).max(1e-280);
            covariance[(idx, idx)] = covariance[(idx, idx)].max(least).min(1e280);
        }
        let raised = |excess: f64| {
            let mut matrix = covariance.clone();
            matrix.set_diagonal(&(covariance.diagonal() * (1.0 + excess)));
            matrix
                .cholesky()
                .map(|cholesky| cholesky.unpack())
                .filter(|lower| lower.iter().all(|x| x.is_finite()))
        };
        let lower = [1e-14, 1e-10, 1e-6, 1e-2].into_iter().find_map(raised);
        let lower = lower.unwrap_or_else(|| DMatrix::from_diagonal(&covariance.diagonal().map(f64::sqrt)));
        let mut inverse = DMatrix::identity(dim, dim);
        lower.solve_lower_triangular_mut(&mut inverse);
        let rows = |matrix: DMatrix<f64>| {
            let mut rows = Points::new(dim);
            matrix.transpose().as_slice().chunks(dim.max(1)).for_each(|row| rows.push(row));
            rows
        };
        let log_volume = lower.diagonal().iter().map(|x| x.ln()).sum();
        Self { mean, factor: rows(lower), inverse: rows(inverse), log_volume }
    }

    /// The mean and covariance of at least one point. A covariance matrix cannot hold a cloud that is
    /// over 10⁷ times longer than it is thin, as a line's intercept at the Unix epoch makes it. Such a
    /// cloud is whitened by the first estimate and measured again.
    pub fn of<'p>(points: impl Iterator<Item = &'p [f64]> + Clone) -> Self {
        let moments = Moments::of(points.clone());
        let first = Self::new(moments.mean(), moments.covariance());
        if !first.is_thin() {
            return first;
        }
        let mut whitened = Moments::about(&vec![0.0; first.dim()]);
        points.for_each(|point| whitened.add(&first.whiten(point), 1.0));
        first.composed(&Self::new(
            whitened.mean(),
            whitened.covariance() + DMatrix::identity(first.dim(), first.dim()) * 1e-12,
        ))
    }

    /// Whether some coordinate is so nearly fixed by the others that rounding may have widened it.
    pub fn is_thin(&self) -> bool {
        (0..self.dim()).any(|axis| self.factor[axis][axis] < 1e-5 * self.sd(axis))
    }

    /// The Gaussian that is `inner` in the coordinates that this one whitens.
    pub fn composed(&self, inner: &Self) -> Self {
        let product = |left: &Points, right: &Points| {
            let mut product = Points::zeros(self.dim(), self.dim());
            for (row, middle) in (0..self.dim()).flat_map(|row| (0..=row).map(move |middle| (row, middle))) {
                product[row]
                    .iter_mut()
                    .zip(&right[middle])
                    .for_each(|(sum, x)| *sum += left[row][middle] * x);
            }
            product
        };
        let mut mean = inner.mean.clone();
        self.colour(&mut mean, &self.mean);
        let (factor, inverse) =
            (product(&self.factor, &inner.factor), product(&inner.inverse, &self.inverse));
        Self { mean, factor, inverse, log_volume: self.log_volume + inner.log_volume }
    }

    pub fn diagonal(mean: Vec<f64>, sds: &[f64]) -> Self {
        Self::new(
            mean,
            DMatrix::from_fn(sds.len(), sds.len(), |i, j| if i == j { sds[i] * sds[i] } else { 0.0 }),
        )
    }

    pub fn dim(&self) -> usize {
        self.mean.len()
    }

    pub fn covariance(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.dim(), self.dim(), |i, j| dot(&self.factor[i], &self.factor[j]))
    }

    pub fn sd(&self, axis: usize) -> f64 {
        dot(&self.factor[axis], &self.factor[axis]).sqrt()
    }

    /// The same shape about another mean.
    pub fn moved_to(&self, mean: &[f64]) -> Self {
        Self { mean: mean.to_vec(), ..self.clone() }
    }

    /// With every standard deviation multiplied by `scale`.
    pub fn scaled(&self, scale: f64) -> Self {
        let mut scaled =
            Self { log_volume: self.log_volume + self.dim() as f64 * scale.ln(), ..self.clone() };
        for row in 0..self.dim() {
            scaled.factor[row].iter_mut().for_each(|x| *x *= scale);
            scaled.inverse[row].iter_mut().for_each(|x| *x /= scale);
        }
        scaled
    }

    /// Replaces z by `centre` + L z.
    #[inline]
    pub fn colour(&self, z: &mut [f64], centre: &[f64]) {
        for row in (0..z.len()).rev() {
            z[row] = centre[row] + dot(&self.factor[row][..=row], z);
        }
    }

    /// L⁻¹ (point − mean).
    pub fn whiten(&self, point: &[f64]) -> Vec<f64> {
        self.whitened(point).collect()
    }

    #[inline]
    pub fn whitened(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        (0..point.len()).map(|row| {
            self.inverse[row][..=row]
                .iter()
                .zip(&*point)
                .zip(&self.mean)
                .map(|((entry, x), mean)| entry * (x - mean))
                .sum()
        })
    }

    /// Replaces a gradient by the one in whitened coordinates, Lᵀ g.
    pub fn whiten_gradient(&self, gradient: &mut [f64]) {
        for (row, factor) in self.factor.iter().enumerate() {
            let slope = std::mem::take(&mut gradient[row]);
            gradient[..=row].iter_mut().zip(factor).for_each(|(sum, entry)| *sum += slope * entry);
        }
    }

    /// A draw about `centre`, with every standard deviation multiplied by `scale`.
    #[inline]
    pub fn draw_about(&self, centre: &[f64], scale: f64, rng: &mut Rng, out: &mut [f64]) {
        out.fill_with(|| scale * random::normal(rng));
        self.colour(out, centre);
    }

    /// The squared Mahalanobis distance from the mean.
    pub fn distance(&self, point: &[f64]) -> f64 {
        self.whitened(point).map(|z| z * z).sum()
    }

    /// The same for a tile of points, given one for each coordinate. `offsets` is scratch space.
    #[inline(never)]
    pub fn distances(&self, points: &[Tile], offsets: &mut [Tile]) -> Tile {
        let mut distances = [Lane::ZERO; TILE];
        for (row, (x, &mean)) in points.iter().zip(&self.mean).enumerate() {
            offsets[row] = std::array::from_fn(|lane| x[lane] - mean);
            let mut whitened = [Lane::ZERO; TILE];
            for (offset, &entry) in offsets[..=row].iter().zip(&self.inverse[row]) {
                (0..TILE).for_each(|lane| whitened[lane] += offset[lane] * entry);
            }
            (0..TILE).for_each(|lane| distances[lane] += whitened[lane] * whitened[lane]);
        }
        distances
    }

    /// The log density at the mean.
    pub fn log_peak(&self) -> f64 {
        -self.log_volume - HALF_LN_TAU * self.dim() as f64
    }

    pub fn log_density(&self, point: &[f64]) -> f64 {
        self.log_peak() - 0.5 * self.distance(point)
    }
}
