//! The lab format, and the labs that are written in it.

mod format;
mod questions;
mod support;
mod teaching;
