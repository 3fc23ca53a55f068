//! What comes of a fit: its figures, its files, and the runs that a project keeps.

#[path = "../exam/mod.rs"]
pub mod exam;

mod figures;
mod files;
mod links;
mod odd_models;
mod runs;

use credence::project::runs::Fitted;
use credence::project::{Spec, compile, threads};
use std::rc::Rc;

fn fitted(spec: Spec) -> Fitted {
    let report =
        threads::fit(&spec, 1, true).unwrap_or_else(|failure| panic!("{}", failure.describe(&spec.text)));
    Fitted { model: Rc::new(compile(&spec.text, &spec.tables).unwrap()), x: None, spec, report }
}
