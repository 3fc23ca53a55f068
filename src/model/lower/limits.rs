//! Limits that keep a short text from taking all the memory or time, as nested functions could.

use super::{Lowered, Lowering, Reported};
use crate::model::Span;
use crate::model::engine::Expr;

pub const MAX_PARAMETERS: usize = 2000;
const MAX_DEPTH: usize = 100;
const MAX_TERMS: usize = 300_000;
const MAX_CELLS: u64 = 100_000_000;
/// In the nanoseconds of `Graph::work`.
const MAX_WORK: f64 = 1e10;

impl<'g> Lowering<'g, '_> {
    /// Once a limit is passed everything fails, and only the first failure is reported.
    pub(super) fn require_within_limits(&mut self, span: Span) -> Lowered<()> {
        if self.is_too_large {
            return Err(Reported);
        }
        let message = if self.depth >= MAX_DEPTH {
            format!("With its functions written out, this is nested more than {MAX_DEPTH} deep.")
        } else if self.n_terms.max(self.graph.n_nodes()) > MAX_TERMS {
            format!("Written out in full, the model passes the limit of {MAX_TERMS} terms.")
        } else if self.graph.n_cells() > MAX_CELLS {
            format!("The model would keep more than {MAX_CELLS} numbers in memory. Use fewer rows.")
        } else if self.graph.work() > MAX_WORK {
            "The model takes too long to prepare. Give repeated parts names, or use fewer rows.".to_owned()
        } else {
            return Ok(());
        };
        self.is_too_large = true;
        self.fail(span, message)
    }

    /// The first `len` rows of a vector, each of which is a copy of its whole formula.
    pub(super) fn rows_of(&mut self, vector: Expr<'g>, len: usize, span: Span) -> Lowered<Vec<Expr<'g>>> {
        (0..len).map(|idx| self.require_within_limits(span).map(|()| vector.row(idx))).collect()
    }
}
