//! The cards that say what is to be fitted, and how.

mod check;
mod data;
mod editor;
mod method;
mod model;
mod preview;
mod run_bar;

pub use check::use_check;
pub use data::DataCard;
pub use method::MethodForm;
pub use model::ModelCard;
pub use run_bar::RunBar;
