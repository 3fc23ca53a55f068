//! The built site in headless Chromium. Run `scripts/build --site` first.

pub mod driver;
mod editing;
mod links;
mod page;
mod reference;
mod running;
