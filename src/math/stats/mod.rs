//! Statistics of draws held in plain slices: convergence, quantiles, importance weights and rounding.
//!
//! Samplers use these to decide when to stop, so they know nothing of models or of how draws were made.
//! No value makes them panic; slices whose lengths should agree and do not are a caller's mistake, and do.

mod autocorrelation;
mod autocovariance;
mod convergence;
mod loo;
mod moments;
mod pareto;
mod quantiles;
mod ranks;
mod rounding;
mod spacing;

pub use autocorrelation::{autocorrelation, autocorrelation_time};
pub use convergence::{Convergence, ess_mean, r_hat};
pub use loo::{Loo, PointwiseLoo};
pub use moments::mean_and_sd;
pub use pareto::{PARETO_K_LIMIT, kish_ess, log_sum_exp, pareto_k, smooth};
pub use quantiles::Sorted;
pub use rounding::{Rounded, significant};
pub use spacing::{extent, tick};
