//! Splits points into clusters that are each roughly Gaussian.
//!
//! A tree of cuts is grown all the way down and then pruned from the leaves, as in CART. Stopping at
//! the first cut that does not pay would fail on a comb of modes, where only the last cuts pay.

use crate::math::{Gaussian, Moments, Points};

pub struct Cluster {
    pub members: Vec<usize>,
    pub shape: Gaussian,
}

/// How readily to cut.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only where the parts are clearly apart. It is quick.
    Coarse,
    /// Also where a cloud bends or narrows, for a mixture that will be refined afterwards.
    Fine,
}

/// Cutting a Gaussian in two loses 0.19 nats a point, and a refined mixture wins back this much of it.
const REFINEMENT_GAIN: f64 = 0.1;
/// The share of the variance that the best cut explains is 0.64 for a Gaussian and 0.75 for a comb.
const CLEAR_CUT: f64 = 0.72;
const MAX_DEPTH: usize = 24;

/// There must be at least one point.
pub fn cluster(points: &Points, detail: Detail) -> Vec<Cluster> {
    let members: Vec<usize> = (0..points.len()).collect();
    let shape = shape_of(points, &members);
    Tree { points, detail }.prune(Cluster { members, shape }, 0).1
}

fn shape_of(points: &Points, members: &[usize]) -> Gaussian {
    Gaussian::of(members.iter().map(|&idx| &points[idx]))
}

struct Tree<'p> {
    points: &'p Points,
    detail: Detail,
}

impl Tree<'_> {
    fn least_size(&self) -> usize {
        2 * self.points.dim() + 6
    }

    /// The expected log likelihood of new points like these, by the corrected Akaike criterion. The
    /// penalty is doubled, since points from a sampler come in families.
    fn score(&self, n: usize, shape: &Gaussian) -> f64 {
        let (n, dim) = (n as f64, self.points.dim() as f64);
        let n_fitted = dim * (dim + 3.0) / 2.0 + 1.0;
        n * (n.ln() - shape.log_volume - dim / 2.0) - 2.0 * n_fitted * n / (n - dim - 2.0).max(1.0)
    }

    /// The best set of leaves under this node, with its score.
    fn prune(&self, node: Cluster, depth: usize) -> (f64, Vec<Cluster>) {
        let n = node.members.len();
        let whole = self.score(n, &node.shape);
        let halves = (n >= 2 * self.least_size() && depth < MAX_DEPTH).then(|| self.cut(&node)).flatten();
        let Some([small, large]) = halves else { return (whole, vec![node]) };

        let large_shape = shape_of(self.points, &large);
        let (mut score, mut leaves) = self.prune(Cluster { members: large, shape: large_shape }, depth + 1);
        let (small_score, small_leaves) = if self.has_own_shape(&small) {
            self.prune(Cluster { shape: shape_of(self.points, &small), members: small }, depth + 1)
        } else {
            self.borrowing(small, &leaves[0].shape)
        };
        score += small_score
            + if self.detail == Detail::Fine {
                REFINEMENT_GAIN * self.balance(n, &small_leaves)
            } else {
                0.0
            };
        leaves.extend(small_leaves);
        if score > whole { (score, leaves) } else { (whole, vec![node]) }
    }

    /// Twice the size of the smaller part: the points that a cut through a Gaussian would harm.
    fn balance(&self, n: usize, small: &[Cluster]) -> f64 {
        (2 * small.iter().map(|leaf| leaf.members.len()).sum::<usize>()).min(n) as f64
    }

    /// Whether there are enough distinct points for a covariance. Copies lie side by side.
    fn has_own_shape(&self, members: &[usize]) -> bool {
        members.windows(2).filter(|pair| self.points[pair[0]] != self.points[pair[1]]).count()
            >= self.least_size()
    }

    /// A few points apart from the rest take the shape of their neighbours.
    fn borrowing(&self, members: Vec<usize>, neighbour: &Gaussian) -> (f64, Vec<Cluster>) {
        let shape = neighbour.moved_to(&Moments::of(members.iter().map(|&idx| &self.points[idx])).mean());
        let (n, dim) = (members.len() as f64, self.points.dim() as f64);
        let misfit: f64 = members.iter().map(|&idx| shape.distance(&self.points[idx]).min(100.0 * dim)).sum();
        (n * (n.ln() - shape.log_volume) - 0.5 * misfit - 2.0 * (dim + 1.0), vec![Cluster { members, shape }])
    }

    /// The two sides of the best cut across an axis, the smaller first.
    fn cut(&self, node: &Cluster) -> Option<[Vec<usize>; 2]> {
        let cuts: Vec<(usize, f64, f64)> = (0..self.points.dim())
            .filter_map(|axis| {
                self.threshold(node, axis).map(|(threshold, clarity)| (axis, threshold, clarity))
            })
            .collect();
        let sides = |members: &[usize], &(axis, threshold, _): &(usize, f64, f64)| {
            let (below, above): (Vec<usize>, Vec<usize>) =
                members.iter().partition(|&&idx| self.points[idx][axis] < threshold);
            if below.len() < above.len() { [below, above] } else { [above, below] }
        };
        let mut best = cuts.iter().max_by(|a, b| a.2.total_cmp(&b.2))?;
        if self.detail == Detail::Fine && best.2 < CLEAR_CUT {
            let stride = node.members.len().div_ceil(20 * self.least_size());
            let some: Vec<usize> = node.members.iter().copied().step_by(stride).collect();
            let trials = cuts.iter().filter_map(|cut| {
                let sides = sides(&some, cut);
                let score = |side: &Vec<usize>| self.score(side.len(), &shape_of(self.points, side));
                self.has_own_shape(&sides[0]).then(|| (sides.iter().map(score).sum::<f64>(), cut))
            });
            best = trials
                .filter(|(score, _)| !score.is_nan())
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(best, |(_, cut)| cut);
        }
        Some(sides(&node.members, best))
            .filter(|[small, large]| !small.is_empty() && self.has_own_shape(large))
    }

    /// Otsu's threshold along an axis, and the share of the variance that it explains.
    fn threshold(&self, node: &Cluster, axis: usize) -> Option<(f64, f64)> {
        const N_BINS: usize = 32;
        let (mean, sd) = (node.shape.mean[axis], node.shape.sd(axis));
        let width = 8.0 * sd / N_BINS as f64;
        let mut bins = [(0.0, 0.0); N_BINS];
        for &idx in &node.members {
            let offset = (self.points[idx][axis] - mean) / width;
            let bin = &mut bins[((offset + (N_BINS / 2) as f64) as usize).min(N_BINS - 1)];
            *bin = (bin.0 + 1.0, bin.1 + offset);
        }
        let (n, mut below, mut sum) = (node.members.len() as f64, 0.0, 0.0);
        let candidates = bins.iter().enumerate().map(|(idx, bin)| {
            (below, sum) = (below + bin.0, sum + bin.1);
            let explained = if below > 0.0 && below < n { sum * sum / (below * (n - below)) } else { 0.0 };
            (mean + width * ((idx + 1) as f64 - (N_BINS / 2) as f64), explained * (width / sd).powi(2))
        });
        candidates.filter(|&(_, clarity)| clarity > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
