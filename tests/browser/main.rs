//! The built site in headless Chromium. Run `scripts/build --site` first.

mod accessibility;
mod data;
pub mod driver;
mod editing;
mod hand_in;
mod help;
mod keeping;
mod lab;
mod lab_alpha_burst;
mod lab_cosine;
mod lab_model_selection;
mod lab_page;
mod lab_partons;
mod lab_photopeaks;
mod links;
mod page;
mod reference;
mod results;
mod running;
mod spectrum;
pub mod teaching;
mod templates;
