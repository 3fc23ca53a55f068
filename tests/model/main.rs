//! The model language and its engine, against independent references.

mod allocation;
mod assist;
mod densities;
mod derivatives;
mod docs;
mod errors;
#[path = "../exercise/model.rs"]
mod exercise;
mod exploring;
mod functions;
mod limits;
mod notation;
mod priors;
mod random_formulas;
mod random_text;
mod recipes;
mod rewrites;
mod semantics;
mod simulation;
mod support;
