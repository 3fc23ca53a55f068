//! Bayesian model fitting: a model language, a vectorised engine, samplers and their analysis.
//!
//! A layer uses only those declared before it; `docs/architecture.md` says what each is for.

pub mod math;

pub mod data;

pub mod model;

pub mod infer;

pub mod analysis;

pub mod spectrum;

pub mod project;

#[cfg(any(feature = "browser", not(feature = "worker")))]
pub mod plot;

#[cfg(any(feature = "browser", not(feature = "worker")))]
pub mod lab;

#[cfg(any(feature = "browser", not(feature = "worker")))]
pub mod manual;

#[cfg(feature = "worker")]
pub mod worker;

#[cfg(feature = "browser")]
pub mod ui;

#[cfg(test)]
mod tests;
