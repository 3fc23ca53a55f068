//! The earlier and later versions of a project, for Undo and Redo.

use crate::project::{Origin, Project};
use std::ops::Deref;
use std::sync::Arc;

const MAX_STEPS: usize = 200;
/// Each edit of a table keeps a copy of it, so a large one is given fewer steps.
const MAX_CELLS: usize = 20_000_000;

/// How a change to the project counts for Undo.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Step,
    /// Such changes make one step for as long as they follow each other under one name, as keystrokes do.
    Continuing(&'static str),
}

/// `P` is a pointer to a project.
#[derive(Clone)]
pub struct History<P> {
    past: Vec<P>,
    future: Vec<P>,
    last: Change,
}

impl<P> Default for History<P> {
    fn default() -> Self {
        Self { past: Vec::new(), future: Vec::new(), last: Change::Step }
    }
}

impl<P: Clone + Deref<Target = Project>> History<P> {
    /// Says whether anything was changed. Looking at another model changes nothing.
    pub fn record(&mut self, kind: Change, before: &P, after: &Project) -> bool {
        let mut unmoved = Project { active: before.active, ..after.clone() };
        unmoved.settings.extensions = before.settings.extensions;
        if unmoved == **before {
            if after.active != before.active {
                self.end_step();
            }
            return false;
        }
        if kind == Change::Step || kind != self.last {
            self.past.push(before.clone());
            self.forget_oldest();
        }
        self.future.clear();
        self.last = kind;
        true
    }

    /// The next change starts a step, whatever its kind.
    pub fn end_step(&mut self) {
        self.last = Change::Step;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, present: &P) -> Option<P> {
        self.end_step();
        self.past.pop().inspect(|_| self.future.push(present.clone()))
    }

    pub fn redo(&mut self, present: &P) -> Option<P> {
        self.end_step();
        self.future.pop().inspect(|_| self.past.push(present.clone()))
    }

    fn forget_oldest(&mut self) {
        let (mut seen, mut n_cells) = (Vec::new(), 0);
        let fits = |project: &&P| {
            for dataset in &project.tables {
                if let Origin::Rows(table) = &dataset.origin
                    && !seen.contains(&Arc::as_ptr(table))
                {
                    seen.push(Arc::as_ptr(table));
                    n_cells += table.n_rows() * table.columns.len();
                }
            }
            n_cells <= MAX_CELLS
        };
        let n_kept = self.past.iter().rev().take(MAX_STEPS).take_while(fits).count().max(1);
        self.past.drain(..self.past.len() - n_kept);
    }
}
