//! Every method against known answers, on one seed each. The sweeps over seeds are in `long`.

#[path = "../exam/mod.rs"]
pub mod exam;

mod comparing;
mod filming;
mod least_squares;
mod methods;
mod pitfalls;
mod storing;
