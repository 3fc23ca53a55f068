//! Running sums of the counts, so that a wide filter costs no more than a narrow one.

use crate::math::stats::{Sorted, mean_and_sd};

pub struct Sums {
    /// The counts below each channel.
    below: Vec<f64>,
    /// For each block of channels, the variance of its counts over that of Poisson counts.
    unevenness: Vec<f64>,
    pub first: f64,
    pub last: f64,
}

/// Counts in cells of equal width about a place.
pub struct View {
    places: Vec<f64>,
    counts: Vec<f64>,
    /// One over each cell's variance.
    weights: Vec<f64>,
}

/// A Gaussian on a straight line, by weighted least squares.
#[derive(Clone, Copy)]
pub struct Bulge {
    /// Its height in standard errors.
    pub significance: f64,
    /// Its height over the line's.
    pub contrast: f64,
}

fn block(n_channels: usize) -> usize {
    (n_channels / 16).max(64)
}

/// Channels of unequal width, as sound cards and rebinning give, make counts rougher than chance does.
/// Fourth differences show that, and take little notice of peaks.
fn unevenness(counts: &[u32]) -> f64 {
    let roughness = |five: &[u32]| {
        let [a, b, c, d, e] = std::array::from_fn(|idx| f64::from(five[idx]));
        let variance = a + e + 16.0 * (b + d) + 36.0 * c;
        (variance > 200.0).then(|| (a + e - 4.0 * (b + d) + 6.0 * c).powi(2) / variance)
    };
    let values: Vec<f64> = counts.windows(5).filter_map(roughness).collect();
    // For Poisson counts this quantile is 1.
    let ratio = if values.len() < 30 { 1.0 } else { Sorted::new(&values, None).quantile(0.683) };
    if ratio > 1.0 + 10.0 / (values.len() as f64).sqrt() { ratio } else { 1.0 }
}

impl Sums {
    pub fn new(counts: &[u32], [first, last]: [usize; 2]) -> Self {
        let mut below = vec![0.0];
        counts.iter().for_each(|&count| below.push(below[below.len() - 1] + f64::from(count)));
        Self {
            below,
            unevenness: counts.chunks(block(counts.len())).map(unevenness).collect(),
            first: first as f64,
            last: last as f64,
        }
    }

    /// `None` where the usable channels leave no room for a flank on each side.
    pub fn view(&self, centre: f64, sigma: f64, reach: f64) -> Option<View> {
        let half = (reach * sigma).max(3.0);
        let (from, to) = ((centre - half).max(self.first).round(), (centre + half).min(self.last).round());
        if (centre - from).min(to - centre) < 1.5 * sigma {
            return None;
        }
        let cell = ((sigma / 1.5) as usize).max(1);
        let starts = (from as usize..=(to as usize + 1).checked_sub(cell)?).step_by(cell);
        let counts: Vec<f64> =
            starts.clone().map(|start| self.below[start + cell] - self.below[start]).collect();
        let mean = counts.iter().sum::<f64>() / counts.len() as f64;
        let unevenness = self.unevenness[from as usize / block(self.n_channels())];
        (counts.len() >= 5 && mean > 0.0).then(|| View {
            places: starts.map(|start| start as f64 + (cell - 1) as f64 / 2.0).collect(),
            // With this variance a χ² is close to the Poisson deviance, even for a few counts.
            weights: counts.iter().map(|count| 3.0 / (count + 2.0 * mean) / unevenness).collect(),
            counts,
        })
    }

    /// The counts between two offsets from a place, in sigmas, and the number of channels that they are in.
    fn between(&self, centre: f64, sigma: f64, offsets: [f64; 2]) -> (f64, f64) {
        let [from, to] = offsets.map(|z| ((centre + z * sigma).round() as usize).min(self.below.len() - 2));
        (self.below[to + 1] - self.below[from], (to + 1 - from) as f64)
    }

    /// Whether the place is the corner of a threshold or a Compton edge, which bulges as a peak does.
    pub fn is_corner(&self, centre: f64, sigma: f64) -> bool {
        let [far, before, near, top, after] =
            [[-5.0, -4.0], [-3.0, -2.0], [-2.5, -1.5], [-0.5, 0.5], [2.5, 4.0]]
                .map(|offsets| self.between(centre, sigma, offsets))
                .map(|(counts, width)| counts / width);
        let is_first = self.below[(centre - 3.0 * sigma) as usize] < top * sigma;
        let rises_and_stays = is_first && near < 0.85 * after && after > 0.45 * top;
        let is_level_then_falls = far < 1.05 * before && top < 1.3 * before && after < 0.72 * before;
        rises_and_stays || is_level_then_falls
    }

    /// The significance of a cluster of counts where most channels are empty, which least squares would
    /// understate (Li and Ma 1983, equation 17). It is zero elsewhere.
    pub fn cluster(&self, centre: f64, sigma: f64) -> f64 {
        let [on, below, above] =
            [[-1.6, 1.6], [-16.0, -3.5], [3.5, 16.0]].map(|offsets| self.between(centre, sigma, offsets));
        let off = if below.0 / below.1 > above.0 / above.1 { below } else { above };
        let mean = (on.0 + off.0) / (on.1 + off.1);
        let term = |(counts, width): (f64, f64)| {
            if counts > 0.0 { counts * (counts / (mean * width)).ln() } else { 0.0 }
        };
        let applies = off.0 / off.1 * sigma < 2.0 && on.0 > mean * on.1;
        if applies { (2.0 * (term(on) + term(off))).max(0.0).sqrt() } else { 0.0 }
    }

    /// `reach` is in sigmas.
    pub fn bulge(&self, centre: f64, sigma: f64, reach: f64) -> Option<Bulge> {
        Some(self.view(centre, sigma, reach)?.bulge(centre, sigma))
    }

    pub fn n_channels(&self) -> usize {
        self.below.len() - 1
    }
}

impl View {
    pub fn bulge(&self, centre: f64, sigma: f64) -> Bulge {
        self.regress(centre, |offset| (-0.5 * (offset / sigma).powi(2)).exp())
    }

    /// The mean place of the counts, their standard deviation and their number.
    pub fn moments(&self) -> (f64, f64, f64) {
        let (mean, sd) = mean_and_sd(&self.places, Some(&self.counts));
        (mean, sd, self.counts.iter().sum())
    }

    /// The significance of a blurred step, up or down, on a straight line.
    pub fn step(&self, centre: f64, sigma: f64) -> f64 {
        self.regress(centre, |offset| (0.85 * offset / sigma).tanh()).significance.abs()
    }

    fn regress(&self, centre: f64, shape: impl Fn(f64) -> f64) -> Bulge {
        let [mut w, mut x, mut g, mut y, mut xx, mut xg, mut xy, mut gg, mut gy] = [0.0; 9];
        for ((place, count), weight) in self.places.iter().zip(&self.counts).zip(&self.weights) {
            let (offset, value) = (place - centre, shape(place - centre));
            (w, x, g, y) = (w + weight, x + weight * offset, g + weight * value, y + weight * count);
            (xx, xg, xy) =
                (xx + weight * offset * offset, xg + weight * offset * value, xy + weight * offset * count);
            (gg, gy) = (gg + weight * value * value, gy + weight * value * count);
        }
        // Take out the mean, and then the slope.
        let (xx, xg, xy) = (xx - x * x / w, xg - x * g / w, xy - x * y / w);
        let (gg, gy) = ((gg - g * g / w - xg * xg / xx).max(1e-12 * w), gy - g * y / w - xg * xy / xx);
        let height = gy / gg;
        let level = (y - height * g - x * (xy - height * xg) / xx) / w;
        Bulge { significance: gy / gg.sqrt(), contrast: height / level.max(0.01 * height.abs()).max(1e-9) }
    }
}
