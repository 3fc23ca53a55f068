//! The lab format, the labs that are written in it, and the manual.

mod alpha_burst;
mod by_hand;
mod cosine;
#[path = "../exercise/lab.rs"]
mod exercise;
mod format;
#[path = "../exercise/json.rs"]
mod json;
mod manual;
mod model_selection;
mod partons;
mod photopeaks;
mod playing;
mod questions;
mod runs;
mod support;
mod teaching;
