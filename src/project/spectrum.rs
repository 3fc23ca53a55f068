//! A user's work on a spectrum.

pub mod fitting;
pub mod table;
