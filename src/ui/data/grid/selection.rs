//! The cell that has the cursor, and the block that is selected with it.

use std::ops::Range;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Selection {
    pub cursor: Place,
    /// The opposite corner.
    pub anchor: Place,
}

impl Selection {
    pub fn rows(&self) -> Range<usize> {
        self.cursor.row.min(self.anchor.row)..self.cursor.row.max(self.anchor.row) + 1
    }

    pub fn columns(&self) -> Range<usize> {
        self.cursor.column.min(self.anchor.column)..self.cursor.column.max(self.anchor.column) + 1
    }

    pub fn contains(&self, place: Place) -> bool {
        self.rows().contains(&place.row) && self.columns().contains(&place.column)
    }
}

impl Place {
    pub fn within(self, last: Self) -> Self {
        Self { row: self.row.min(last.row), column: self.column.min(last.column) }
    }

    /// Where a key leads, if it is one that moves. With Ctrl it goes all the way, to `last` at most.
    pub fn moved(self, key: &str, has_ctrl: bool, page: usize, last: Self) -> Option<Self> {
        let Self { row, column } = self;
        let (row, column) = match (key, has_ctrl) {
            ("ArrowUp", false) => (row.saturating_sub(1), column),
            ("ArrowDown", false) => (row + 1, column),
            ("ArrowLeft", false) => (row, column.saturating_sub(1)),
            ("ArrowRight", false) => (row, column + 1),
            ("PageUp", false) => (row.saturating_sub(page), column),
            ("PageDown", false) => (row + page, column),
            ("ArrowUp", true) => (0, column),
            ("ArrowDown", true) => (last.row, column),
            ("ArrowLeft", true) | ("Home", false) => (row, 0),
            ("ArrowRight", true) | ("End", false) => (row, last.column),
            ("Home", true) => (0, 0),
            ("End", true) => (last.row, last.column),
            _ => return None,
        };
        Some(Self { row, column })
    }
}
