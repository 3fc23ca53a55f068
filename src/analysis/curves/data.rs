//! The observations that curves are drawn over.

use super::{Histogram, Tracer};

pub enum Data {
    Points(Scatter),
    Histogram(Histogram),
}

#[derive(Default)]
pub struct Scatter {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub x_errors: Option<Vec<f64>>,
    /// Which of the model's columns gives x, if the rows are not simply counted.
    pub x_column: Option<usize>,
    pub group_column: Option<usize>,
    pub has_fitted_errors: bool,
    /// The rows that have no residual, after each one that has. There are some only where the model is dear.
    pub n_passed_over: usize,
    pub(super) errors: Option<Tracer>,
    pub(super) offsets: Option<Tracer>,
    pub(super) moments: Option<Tracer>,
}

impl Data {
    /// Whether drawing the other as well would add nothing. Points must be in the same order.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Points(own), Self::Points(other)) => {
                let mut points = own.x.iter().zip(&own.y);
                other.x.iter().zip(&other.y).all(|point| points.any(|found| found == point))
            }
            (Self::Histogram(own), Self::Histogram(other)) => own.counts == other.counts,
            _ => false,
        }
    }
}

impl Scatter {
    /// The parameters may be left empty unless the errors are fitted.
    pub fn errors(&self, parameters: &[f64]) -> Option<Vec<f64>> {
        self.errors.as_ref().map(|errors| errors.at(parameters))
    }

    pub fn has_offsets(&self) -> bool {
        self.offsets.is_some()
    }

    /// What to take from each row to bring all groups on to one curve.
    pub fn offsets(&self, parameters: &[f64]) -> Option<Vec<f64>> {
        self.offsets.as_ref().map(|offsets| offsets.at(parameters))
    }
}
