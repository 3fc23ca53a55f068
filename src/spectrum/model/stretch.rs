//! A region's counts as the rows of a model, and the scales that its priors take from them.

use super::Component;
use crate::data::{Column, Table};
use crate::spectrum::region::Region;
use crate::spectrum::resolution::Resolution;

pub struct Stretch {
    /// The middle of each row.
    pub channels: Vec<f64>,
    pub counts: Vec<f64>,
    /// Channels in a row. Summing those of a broad peak loses nothing, and saves time.
    pub group: usize,
    pub resolution: Resolution,
}

impl Stretch {
    /// `counts` are the region's own. Any that do not fill the last row are left out.
    pub fn new(region: &Region, counts: &[u32]) -> Self {
        const ROWS_PER_SIGMA: f64 = 2.0;
        let group = ((region.resolution.sigma(region.first as f64) / ROWS_PER_SIGMA) as usize)
            .min(counts.len() / 20)
            .max(1);
        let rows = counts.chunks_exact(group);
        let middle = |row: usize| (region.first + row * group) as f64 + (group - 1) as f64 / 2.0;
        Self {
            channels: (0..rows.len()).map(middle).collect(),
            counts: rows.map(|row| row.iter().map(|&count| f64::from(count)).sum()).collect(),
            group,
            resolution: region.resolution,
        }
    }

    pub fn table(&self) -> Table {
        let columns = [("channel", &self.channels), ("counts", &self.counts)];
        Table { columns: columns.map(|(name, values)| Column::numbers(name, values.clone())).to_vec() }
    }

    pub fn middle(&self) -> f64 {
        (self.channels[0] + self.channels[self.channels.len() - 1]) / 2.0
    }

    pub fn half_width(&self) -> f64 {
        (self.group * self.channels.len()) as f64 / 2.0
    }

    pub fn is_coarse(&self) -> bool {
        self.resolution.is_coarse(self.middle())
    }

    /// Whether a peak changes so much across a channel that its middle cannot stand for it.
    pub(super) fn is_narrow(&self) -> bool {
        self.resolution.sigma(self.middle()) < 1.0
    }

    /// The factor from counts in a channel to counts in a row, ready to go before another.
    pub(super) fn per_row(&self) -> String {
        if self.group == 1 { String::new() } else { format!("{} * ", self.group) }
    }

    /// The counts in a row at each end. Never zero.
    pub(super) fn ends(&self) -> [f64; 2] {
        let n = (self.counts.len() / 10).max(2);
        [&self.counts[..n], &self.counts[self.counts.len() - n..]]
            .map(|end| (end.iter().sum::<f64>() + 0.5) / n as f64)
    }

    /// Each row's place and counts within `reach` of a channel.
    pub fn near(&self, channel: f64, reach: f64) -> impl Iterator<Item = (usize, f64)> {
        let rows = self.counts.iter().copied().enumerate();
        rows.filter(move |&(row, _)| (self.channels[row] - channel).abs() <= reach)
    }

    /// A guess at a component's area, and the most that it could be.
    pub(super) fn area(&self, component: &Component) -> (f64, f64) {
        let (&Component { channel, sigma, .. }, [left, right]) = (component, self.ends());
        let outside = ((channel - self.middle()).abs() - self.half_width()).max(0.0);
        let sum = |reach: f64, floor: f64| -> f64 {
            self.near(channel, outside + reach * sigma).map(|(_, count)| count - floor).sum()
        };
        // Of a neighbour, only this share is to be seen.
        let seen = if outside > 0.0 { crate::math::special::phi(-(outside / sigma).min(3.5)) } else { 1.0 };
        let most = (2.5 * sum(2.5, left.min(right)).max(0.0) + 10.0 * sum(2.5, 0.0).sqrt() + 15.0) / seen;
        let under = left
            + (right - left) * (0.5 + 0.5 * (channel - self.middle()) / self.half_width()).clamp(0.0, 1.0);
        ((sum(1.0, under) / 0.68).clamp(0.02 * most, 0.8 * most), most)
    }
}
