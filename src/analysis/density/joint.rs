//! The regions of highest density of a pair of quantities.

use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::spread::{Extent, subsample};
use super::{Scaled, contour, kernel};

/// What the regions of a [`Joint`] enclose.
pub const PROBABILITIES: [f64; 2] = [0.68, 0.95];

const SIZE: usize = 80;

/// On a thinner grid, the rounding of the fractions would show.
const MIN_HEIGHT: f32 = 1e-4;

/// The density of a pair of quantities, reduced to its regions for [`PROBABILITIES`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub regions: [Region; 2],
}

/// The smallest region that holds some probability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// Closed outlines, as fractions of the two marginals' ranges. Islands run anticlockwise, holes clockwise.
    pub rings: Vec<Vec<[f32; 2]>>,
}

impl Joint {
    /// Pairs the draws of `x` and `y` in order.
    pub fn new(x: &Scaled, y: &Scaled) -> Self {
        let grid = Grid::new(x, y);
        let counts = grid.count(&x.fractions, &y.fractions);
        let n_draws = x.fractions.len().min(y.fractions.len()) as f64;
        // Scott's rule, widened as for the marginals.
        let factor = 1.25 * libm::pow(n_draws, -1.0 / 6.0) * SIZE as f64;
        let kernels = [x.extent.finest_spread(), grid.spread].map(|spread| kernel(factor * spread, SIZE));

        // Dividing by the share of the kernel that falls where draws can be undoes the droop at a bound.
        let (has_floor, has_ceiling) = y.extent.is_bounded;
        let is_open = |idx: usize| {
            let [_, y] = grid.place([(idx % SIZE) as f32, (idx / SIZE) as f32]);
            !(has_floor && y < 0.0 || has_ceiling && y > 1.0)
        };
        let open: Vec<f32> = (0..SIZE * SIZE).map(|idx| f32::from(is_open(idx))).collect();
        let mut density = blur(&counts, &kernels);
        for (density, open) in density.iter_mut().zip(blur(&open, &kernels)) {
            *density /= open.max(0.1);
        }

        let regions = levels(&density, &counts, n_draws).map(|level| {
            let mut rings = contour::rings(&density, SIZE, level);
            for point in rings.iter_mut().flatten() {
                *point = grid.place(point.map(to_rim)).map(|fraction| fraction.clamp(0.0, 1.0));
            }
            Region { rings }
        });
        Self { regions }
    }
}

/// A grid over x and `y - slope * x`. The shear lets cells and kernel lie along a thin ridge, which a
/// square grid would blur into a fat one.
struct Grid {
    slope: f32,
    bottom: f32,
    height: f32,
    /// The spread of the draws across the rows, as a fraction of the height.
    spread: f64,
}

impl Grid {
    fn new(x: &Scaled, y: &Scaled) -> Self {
        let square = Self { slope: 0.0, bottom: 0.0, height: 1.0, spread: y.extent.finest_spread() };
        let pairs: Vec<(f64, f64)> = subsample(x.fractions.len().min(y.fractions.len()), 2048)
            .map(|idx| (f64::from(x.fractions[idx]), f64::from(y.fractions[idx])))
            .filter(|(x, y)| (0.0..=1.0).contains(x) && (0.0..=1.0).contains(y))
            .collect();
        let mean =
            |term: &dyn Fn(&(f64, f64)) -> f64| pairs.iter().map(term).sum::<f64>() / pairs.len() as f64;
        let (x_mean, y_mean) = (mean(&|pair| pair.0), mean(&|pair| pair.1));
        let x_variance = mean(&|(x, _)| (x - x_mean).powi(2));
        let y_variance = mean(&|(_, y)| (y - y_mean).powi(2));
        let covariance = mean(&|(x, y)| (x - x_mean) * (y - y_mean));
        let is_correlated = covariance.powi(2) > 0.4 * x_variance * y_variance;
        if !is_correlated {
            return square;
        }
        let slope = covariance / x_variance;
        let residuals = pairs.iter().map(|(x, y)| y - slope * x).collect();
        // Endless extremes keep the ends of the residuals from being taken for bounds.
        let extent = Extent::new(residuals, (f64::NEG_INFINITY, f64::INFINITY));
        if !(f64::from(MIN_HEIGHT)..f64::INFINITY).contains(&extent.width()) {
            // One quantity is a linear function of the other.
            let bottom = (y_mean - slope * x_mean) as f32 - MIN_HEIGHT / 2.0;
            return Self { slope: slope as f32, bottom, height: MIN_HEIGHT, spread: 0.2 };
        }
        let (bottom, height) = (extent.range.0 as f32, extent.width() as f32);
        Self { slope: slope as f32, bottom, height, spread: extent.finest_spread() }
    }

    /// The number of draws in each cell. Most of a corner plot's time goes here.
    fn count(&self, x: &[f32], y: &[f32]) -> Vec<f32> {
        // Adding this rounds a float to a whole number in its low bits, much faster than a cast does.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
        const OUTSIDE: u32 = (SIZE * SIZE) as u32;
        let floor = |cells: f32| (cells - 0.5 + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
        // A hair under the full size keeps a draw on the far rim in the last cell.
        let columns_per_unit = SIZE as f32 - 1e-3;
        let rows_per_unit = columns_per_unit / self.height;
        let mut counts = vec![0_u32; SIZE * SIZE + 1];
        let mut cells = [0; 512];
        for (x, y) in x.chunks(cells.len()).zip(y.chunks(cells.len())) {
            // Finding the cells apart from counting them lets this loop vectorise.
            for ((cell, x), y) in cells.iter_mut().zip(x).zip(y) {
                let column = floor(x * columns_per_unit);
                let row = floor((y - self.slope * x - self.bottom) * rows_per_unit);
                *cell = if column.max(row) < SIZE as u32 { row * SIZE as u32 + column } else { OUTSIDE };
            }
            for &cell in &cells[..x.len().min(y.len())] {
                counts[cell as usize] += 1;
            }
        }
        counts[..SIZE * SIZE].iter().map(|&count| count as f32).collect()
    }

    /// The fractions of the two ranges at a place given in cells, counted from the centre of the first.
    fn place(&self, [column, row]: [f32; 2]) -> [f32; 2] {
        let x = (column + 0.5) / SIZE as f32;
        [x, self.bottom + self.height * (row + 0.5) / SIZE as f32 + self.slope * x]
    }
}

/// Moves a contour that passes outside the outermost cell centres onto the rim, where a bound would be.
fn to_rim(cells: f32) -> f32 {
    let last = SIZE as f32 - 1.0;
    if (0.0..=last).contains(&cells) { cells } else { cells.clamp(0.0, last) + 0.5_f32.copysign(cells) }
}

/// The densities above which each of [`PROBABILITIES`] of the draws lie. Counting draws, not smoothed
/// mass, keeps the smoothing from inflating the regions (Hyndman 1996, The American Statistician 50, 120).
fn levels(density: &[f32], counts: &[f32], n_draws: f64) -> [f32; 2] {
    // Positive floats are in the order of their bits, and integers sort faster.
    let occupied = density.iter().zip(counts).filter(|(_, count)| **count > 0.0);
    let mut cells: Vec<(u32, f32)> = occupied.map(|(density, count)| (density.to_bits(), *count)).collect();
    cells.sort_unstable_by_key(|cell| cell.0);
    PROBABILITIES.map(|probability| {
        let mut enclosed = 0.0;
        let last = cells.iter().rfind(|(_, count)| {
            enclosed += f64::from(*count);
            enclosed >= probability * n_draws
        });
        // Just under the last cell's density, so that a lone cell still has an outline.
        last.or(cells.first()).map_or(f32::INFINITY, |cell| 0.995 * f32::from_bits(cell.0))
    })
}

/// Smooths along the rows with the first kernel and across them with the second.
fn blur(values: &[f32], kernels: &[Vec<f32>; 2]) -> Vec<f32> {
    kernels.iter().fold(values.to_vec(), |values, kernel| {
        // Transposing first lets both passes add whole rows, four cells at a time.
        let turned: Vec<f32x4> = (0..SIZE * SIZE / 4)
            .map(|idx| 4 * idx % SIZE * SIZE + 4 * idx / SIZE)
            .map(|at| {
                f32x4::from([values[at], values[at + SIZE], values[at + 2 * SIZE], values[at + 3 * SIZE]])
            })
            .collect();
        let mut sums = vec![f32x4::ZERO; turned.len()];
        let reach = kernel.len() / 2;
        for (tap, &weight) in kernel.iter().enumerate() {
            let (targets, weight) = (&mut sums[reach.saturating_sub(tap) * SIZE / 4..], f32x4::splat(weight));
            for (sum, &value) in targets.iter_mut().zip(&turned[tap.saturating_sub(reach) * SIZE / 4..]) {
                *sum += weight * value;
            }
        }
        wide::bytemuck::cast_slice(&sums).to_vec()
    })
}
