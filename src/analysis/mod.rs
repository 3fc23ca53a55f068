//! What the draws say, and how far to trust it. Knows nothing of how they will be shown.

pub mod comparison;
pub mod corner;
pub mod correlation;
pub mod coverage;
pub mod curves;
pub mod density;
pub mod goodness;
pub mod landscape;
pub mod modes;
pub mod notices;
pub mod predictive;
pub mod summary;
