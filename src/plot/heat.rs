//! A log density over two quantities, as shades and contours.

use super::scale::Frame;
use super::scene::Scene;
use crate::analysis::density::rings;
use crate::math::stats::extent;

const N_SHADES: f64 = 14.0;

/// Values at the centres of a square grid of cells, by rows from the bottom left.
#[derive(Clone, Debug, PartialEq)]
pub struct Heat {
    pub x: (f64, f64),
    pub y: (f64, f64),
    pub values: Vec<f64>,
}

impl Heat {
    pub fn size(&self) -> usize {
        self.values.len().isqrt().max(1)
    }

    /// The place of a column and a row, which count from zero at the centre of the first cell.
    pub fn place(&self, column: f64, row: f64) -> (f64, f64) {
        let along = |(low, high): (f64, f64), idx: f64| low + (high - low) * (idx + 0.5) / self.size() as f64;
        (along(self.x, column), along(self.y, row))
    }

    /// The x and the y of the outlines of where the values are within `drop` of the highest, parted by NaN.
    pub fn contour(&self, drop: f64) -> (Vec<f64>, Vec<f64>) {
        let top = extent(&self.values).1;
        // About a Gaussian peak the root of the drop is a cone, which interpolates far better than the drop.
        let floor = 10.0 * drop.sqrt();
        let heights: Vec<f32> =
            self.values.iter().map(|value| (floor - (top - value).sqrt()).max(0.0) as f32).collect();
        let mut points = Vec::new();
        for ring in rings(&heights, self.size(), (floor - drop.sqrt()) as f32) {
            let closed = ring.iter().chain(ring.first());
            points.extend(closed.map(|&[column, row]| self.place(column.into(), row.into())));
            points.push((f64::NAN, f64::NAN));
        }
        points.into_iter().unzip()
    }

    /// The shades follow the logarithm of the drop from the highest value, so that both a peak and its
    /// foothills show. Neighbours of one shade share a rectangle.
    pub(super) fn draw(&self, scene: &mut Scene, frame: &Frame, colour: usize) {
        let (bottom, top) = extent(&self.values);
        let shade =
            |value: &f64| (N_SHADES * (1.0 - (top - value).ln_1p() / (top - bottom).ln_1p())).round() as u8;
        let shades: Vec<u8> = self.values.iter().map(shade).collect();
        let corner = |column: usize, row: usize| {
            let (x, y) = self.place(column as f64 - 0.5, row as f64 - 0.5);
            let ((left, right), (top, bottom)) = (frame.x.span(), frame.y.span());
            (frame.x.pixel(x).clamp(left, right), frame.y.pixel(y).clamp(top, bottom))
        };
        for (row, shades) in shades.chunks(self.size()).enumerate() {
            let mut column = 0;
            for run in shades.chunk_by(|a, b| a == b) {
                let (near, far) = (corner(column, row + 1), corner(column + run.len(), row));
                if run[0] > 0 && near.0 < far.0 && near.1 < far.1 {
                    scene.rectangle(
                        near,
                        far,
                        scene.theme.colour(colour, 0.8 * f64::from(run[0]) / N_SHADES),
                    );
                }
                column += run.len();
            }
        }
    }
}
