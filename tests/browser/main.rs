//! The built site in a real browser. Run `scripts/build --site` first.
//! CREDENCE_BROWSER chooses it: `chromium`, which is the default, `firefox` or `webkit`.

mod accessibility;
mod bad_input;
mod data;
pub mod driver;
mod editing;
mod hand_in;
mod help;
mod host;
mod keeping;
mod lab;
mod lab_alpha_burst;
mod lab_cosine;
mod lab_model_selection;
mod lab_page;
mod lab_partons;
mod lab_photopeaks;
mod links;
mod mishaps;
mod offline;
mod page;
mod parts;
mod reference;
mod results;
mod running;
mod spectrum;
mod storage;
pub mod teaching;
mod templates;
