//! Limits that keep a short text from taking all the memory or time, as nested functions could.

use super::{Lowered, Lowering, MAX_PROBLEMS, Reported};
use crate::math::allowance;
use crate::model::Span;
use crate::model::engine::Expr;
use std::mem::replace;

pub const MAX_PARAMETERS: usize = 2000;
pub const MAX_DEPTH: usize = 100;
pub const MAX_TERMS: usize = 300_000;
pub const MAX_CELLS: u64 = 100_000_000;
/// In the nanoseconds of `Graph::work`.
pub const MAX_WORK: f64 = 1e10;

/// What the lowering had cost when it was last checked.
#[derive(Default)]
pub(super) struct Meter {
    n_nodes: usize,
    /// Of evaluating each node once. That is counted beforehand, since it cannot be stopped part way.
    evaluating: f64,
    spent: f64,
}

impl<'g> Lowering<'g, '_> {
    /// Once a limit is passed everything fails, and only the first failure is reported.
    pub(super) fn require_within_limits(&mut self, span: Span) -> Lowered<()> {
        // Each further problem would search every name for a near one, and would not be shown.
        if self.is_too_large || self.problems.len() >= 5 * MAX_PROBLEMS {
            return Err(Reported);
        }
        let message = if self.depth >= MAX_DEPTH {
            format!("With its functions written out, this is nested more than {MAX_DEPTH} deep.")
        } else if self.n_terms.max(self.graph.n_nodes()) > MAX_TERMS {
            format!("Written out in full, the model passes the limit of {MAX_TERMS} terms.")
        } else if self.graph.n_cells() > MAX_CELLS {
            format!("The model would keep more than {MAX_CELLS} numbers in memory. Use fewer rows.")
        } else if !self.can_afford() {
            "The model takes too long to prepare. Give repeated parts names, or use fewer rows.".to_owned()
        } else {
            return Ok(());
        };
        self.is_too_large = true;
        self.fail(span, message)
    }

    fn can_afford(&mut self) -> bool {
        let (graph, meter) = (self.graph, &mut self.meter);
        meter.evaluating += graph.cost_since(replace(&mut meter.n_nodes, graph.n_nodes()))[1];
        let building = 300.0 * (self.n_terms + meter.n_nodes) as f64 + 10.0 * graph.n_cells() as f64;
        let total = graph.work() + meter.evaluating + building;
        allowance::spend(total - replace(&mut meter.spent, total)) && total <= MAX_WORK
    }

    /// The first `len` rows of a vector, each of which is a copy of its whole formula.
    pub(super) fn rows_of(&mut self, vector: Expr<'g>, len: usize, span: Span) -> Lowered<Vec<Expr<'g>>> {
        (0..len).map(|idx| self.require_within_limits(span).map(|()| vector.row(idx))).collect()
    }
}
