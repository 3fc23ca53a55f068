//! Counting the values of a sorted column that lie below a number.

use crate::math::lanes::{self, Lane};
use std::rc::Rc;

const MAX_BINS: usize = 4096;

/// The column's range is cut into equal bins, so that a search need cover only one of them.
pub(super) struct Ranking {
    column: Rc<[Lane]>,
    lowest: f64,
    bins_per_unit: f64,
    /// How many values lie before each bin, and lastly the number of them all.
    starts: Vec<u32>,
}

impl Ranking {
    pub fn new(column: Rc<[Lane]>, len: usize) -> Self {
        let (values, n_bins) = (&lanes::flatten(&column)[..len], len.min(MAX_BINS));
        let (lowest, width) = (values[0], values[len - 1] - values[0]);
        // A range that is nothing or everything has one bin.
        let (n_bins, bins_per_unit) =
            if width.is_normal() { (n_bins, n_bins as f64 / width) } else { (1, 0.0) };
        let mut ranking = Self { column: column.clone(), lowest, bins_per_unit, starts: vec![0; n_bins + 1] };
        for &value in values {
            let bin = ranking.bin(value);
            ranking.starts[bin + 1] += 1;
        }
        (0..n_bins).for_each(|bin| ranking.starts[bin + 1] += ranking.starts[bin]);
        ranking
    }

    /// It never falls as the value rises, whatever the rounding.
    fn bin(&self, value: f64) -> usize {
        (((value - self.lowest) * self.bins_per_unit) as usize).min(self.starts.len() - 2)
    }

    #[inline]
    pub fn rank(&self, value: f64) -> f64 {
        let bin = self.bin(value);
        let (start, end) = (self.starts[bin] as usize, self.starts[bin + 1] as usize);
        let within = lanes::flatten(&self.column)[start..end].partition_point(|&x| x < value);
        if value.is_nan() { value } else { (start + within) as f64 }
    }

    pub fn rank_each(&self, out: &mut [Lane], values: &[Lane]) {
        let pairs = lanes::flatten_mut(out).iter_mut().zip(lanes::flatten(values));
        pairs.for_each(|(out, &value)| *out = self.rank(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random;

    #[test]
    fn a_rank_counts_the_values_below_in_any_range() {
        const INF: f64 = f64::INFINITY;
        let mut rng = random::stream(1, &[]);
        let scales = [0.0, 5e-324, 1e-9, 1.0, 1e300, 1e308, INF];
        for (len, scale) in [1, 2, 7, 300, 5000].into_iter().flat_map(|len| scales.map(|scale| (len, scale)))
        {
            let mut draw = |_| scale * ((30.0 * random::normal(&mut rng)).round() + 0.5) / 20.0;
            let mut values: Vec<f64> = (0..len).map(&mut draw).collect();
            values.sort_by(f64::total_cmp);
            let ranking = Ranking::new(lanes::packed(&values).collect(), len);
            for probe in (0..50).map(draw).flat_map(|x| [x, x.next_up()]).chain([-INF, 0.0, INF]) {
                let expected = values.iter().filter(|&&value| value < probe).count();
                assert_eq!(ranking.rank(probe), expected as f64, "{probe} among {len} of about {scale}");
            }
            assert!(ranking.rank(f64::NAN).is_nan());
        }
    }
}
