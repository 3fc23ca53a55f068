//! The lab format, and the labs that are written in it.

mod alpha_burst;
mod by_hand;
mod cosine;
mod format;
mod model_selection;
mod partons;
mod photopeaks;
mod playing;
mod questions;
mod runs;
mod support;
mod teaching;
