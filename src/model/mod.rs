//! From model text to something that can be evaluated.

pub mod engine;
