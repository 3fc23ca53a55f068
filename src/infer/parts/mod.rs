//! Algorithms that more than one method is built from.

pub mod appraisal;
pub mod bridge;
pub mod census;
pub mod chains;
pub mod climb;
pub mod cluster;
pub mod evolution;
pub mod fold;
pub mod importance;
pub mod kernel;
pub mod laplace;
pub mod levenberg;
pub mod mixture;
pub mod scout;
pub mod smc;
pub mod solution;
pub mod survey;
pub mod tails;
pub mod weighing;
