//! Vector kernels, special functions, random streams and sample statistics. Knows nothing of models.

pub mod lanes;
pub mod random;
pub mod special;
pub mod stats;
