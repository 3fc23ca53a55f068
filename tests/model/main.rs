//! The model language and its engine, against independent references.

mod allocation;
mod densities;
mod derivatives;
mod docs;
mod errors;
mod functions;
mod limits;
mod priors;
mod random_formulas;
mod random_text;
mod rewrites;
mod semantics;
mod simulation;
mod support;
