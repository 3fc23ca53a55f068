//! The numbers behind a corner plot: the density of each quantity and of each pair.

use serde::{Deserialize, Serialize};

use super::density::{Joint, Marginal, Scaled};

/// With more, the panels are too small to read.
pub const MAX_QUANTITIES: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    pub quantities: Vec<Quantity>,
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    pub name: String,
    /// Its place among the columns that were given, some of which may have been left out.
    pub column: usize,
    pub marginal: Marginal,
}

/// Two of the quantities, by their places in [`Corner::quantities`], with `x < y`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub x: usize,
    pub y: usize,
    pub joint: Joint,
}

impl Corner {
    /// Takes equal-weight draws, and keeps the first [`MAX_QUANTITIES`] columns that vary and are finite.
    pub fn new(columns: &[(&str, &[f64])]) -> Self {
        let usable = columns.iter().enumerate().filter_map(|(column, &(name, draws))| {
            let scaled = Scaled::new(draws)?;
            Some((Quantity { name: name.to_owned(), column, marginal: scaled.marginal() }, scaled))
        });
        let (quantities, scaled): (Vec<_>, Vec<_>) = usable.take(MAX_QUANTITIES).unzip();
        let pairs = (0..scaled.len()).flat_map(|y| (0..y).map(move |x| (x, y))).map(|(x, y)| Pair {
            x,
            y,
            joint: Joint::new(&scaled[x], &scaled[y]),
        });
        Self { quantities, pairs: pairs.collect() }
    }

    pub fn marginal(&self, name: &str) -> Option<&Marginal> {
        Some(&self.quantities[self.position(name)?].marginal)
    }

    /// The outlines of each region of two quantities, in their own units.
    pub fn outlines(&self, x: &str, y: &str) -> Option<[Vec<Vec<[f64; 2]>>; 2]> {
        let (x, y) = (self.position(x)?, self.position(y)?);
        let pair = self.pairs.iter().find(|pair| (pair.x, pair.y) == (x.min(y), x.max(y)))?;
        let value = |quantity: usize, point: &[f32; 2]| {
            let (low, high) = self.quantities[quantity].marginal.range;
            low + f64::from(point[usize::from(quantity == pair.y)]) * (high - low)
        };
        let closed = |ring: &Vec<[f32; 2]>| {
            ring.iter().chain(ring.first()).map(|point| [value(x, point), value(y, point)]).collect()
        };
        Some(pair.joint.regions.each_ref().map(|region| region.rings.iter().map(closed).collect()))
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.quantities.iter().position(|quantity| quantity.name == name)
    }
}
