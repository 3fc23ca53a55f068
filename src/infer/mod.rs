//! The inference algorithms.
