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
}
