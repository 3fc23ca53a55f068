//! Points of one dimension, stored one after another.

use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut, Range};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Points {
    dim: usize,
    len: usize,
    #[serde(with = "super::floats")]
    values: Vec<f64>,
}

impl Points {
    pub fn new(dim: usize) -> Self {
        Self::zeros(dim, 0)
    }

    pub fn zeros(dim: usize, len: usize) -> Self {
        Self { dim, len, values: vec![0.0; dim * len] }
    }

    pub fn dim(&self) -> usize {
        self.dim
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push(&mut self, point: &[f64]) {
        debug_assert_eq!(point.len(), self.dim);
        self.values.extend_from_slice(point);
        self.len += 1;
    }

    pub fn append(&mut self, other: &Self) {
        self.values.extend_from_slice(&other.values);
        self.len += other.len;
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        (0..self.len).map(|idx| &self[idx])
    }

    /// One coordinate of every point.
    pub fn column(&self, axis: usize) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().skip(axis).step_by(self.dim).copied()
    }

    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let (mut selected, indices) = (Self::new(self.dim), indices.into_iter());
        selected.values.reserve(indices.size_hint().0 * self.dim);
        indices.for_each(|idx| selected.push(&self[idx]));
        selected
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self { dim: self.dim, len: range.len(), values: self[range].to_vec() }
    }

    /// Ranges of like size that cover the points, with at most `limit` in each, and at least one.
    pub fn batches(&self, limit: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (len, size) = (self.len, self.len.div_ceil(self.len.div_ceil(limit.max(1)).max(1)).max(1));
        (0..len).step_by(size).map(move |first| first..len.min(first + size))
    }

    /// At most `limit` of the points, evenly spaced.
    pub fn thinned(&self, limit: usize) -> Self {
        self.select((0..self.len).step_by(self.len.div_ceil(limit).max(1)))
    }
}

impl Index<usize> for Points {
    type Output = [f64];
    #[inline]
    fn index(&self, idx: usize) -> &[f64] {
        &self.values[idx * self.dim..(idx + 1) * self.dim]
    }
}

impl IndexMut<usize> for Points {
    #[inline]
    fn index_mut(&mut self, idx: usize) -> &mut [f64] {
        &mut self.values[idx * self.dim..(idx + 1) * self.dim]
    }
}

/// Several points, end to end.
impl Index<Range<usize>> for Points {
    type Output = [f64];
    fn index(&self, range: Range<usize>) -> &[f64] {
        &self.values[range.start * self.dim..range.end * self.dim]
    }
}

impl IndexMut<Range<usize>> for Points {
    fn index_mut(&mut self, range: Range<usize>) -> &mut [f64] {
        &mut self.values[range.start * self.dim..range.end * self.dim]
    }
}

/// Over the length of the shorter.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
