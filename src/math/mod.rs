//! Vector kernels, special functions, random streams and sample statistics. Knows nothing of models.

pub mod allowance;
pub mod floats;
mod gaussian;
pub mod lanes;
mod points;
pub mod polynomial;
pub mod random;
pub mod special;
pub mod stats;

pub use gaussian::{Gaussian, Moments};
pub use points::{Points, dot};
