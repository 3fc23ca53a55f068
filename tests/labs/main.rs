//! The lab format, the labs that are written in it, and the manual.

mod alpha_burst;
mod by_hand;
mod cosine;
mod format;
mod manual;
mod model_selection;
mod partons;
mod photopeaks;
mod playing;
mod questions;
mod runs;
mod support;
mod teaching;
