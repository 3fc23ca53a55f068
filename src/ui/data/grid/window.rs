//! The few rows and columns that are in the page, and how they follow the scroll bars.
//!
//! The rows stick to the top of a tall, empty sheet, and the scroll position says which they are. So no
//! speed of scrolling shows a gap.

use super::selection::Place;
use std::ops::Range;
use web_sys::HtmlElement;

const ROW_HEIGHT: usize = 22;
const COLUMN_WIDTH: usize = 112;
const MARGIN_WIDTH: usize = 76;
/// Enough to fill the widest card.
const N_COLUMNS: usize = 14;
/// Browsers cap an element's height, Firefox at 17 million pixels.
const MAX_TRAVEL: usize = 8_000_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Window {
    first: Place,
    pub height: usize,
    n_rows: usize,
    n_columns: usize,
}

impl Window {
    pub fn resize(&mut self, max_height: usize, n_rows: usize, n_columns: usize) {
        *self = Self { height: max_height.min(n_rows), n_rows, n_columns, ..*self };
        self.first = self.first.within(Place { row: self.last_top(), column: n_columns.saturating_sub(1) });
    }

    pub fn rows(&self) -> Range<usize> {
        self.first.row..self.first.row + self.height
    }

    pub fn columns(&self) -> Range<usize> {
        self.first.column..self.n_columns.min(self.first.column + N_COLUMNS)
    }

    pub fn contains(&self, place: Place) -> bool {
        self.rows().contains(&place.row) && self.columns().contains(&place.column)
    }

    fn last_top(&self) -> usize {
        self.n_rows - self.height
    }

    fn travel(&self) -> usize {
        (self.last_top() * ROW_HEIGHT).min(MAX_TRAVEL)
    }

    fn pixels_per_row(&self) -> f64 {
        self.travel().max(1) as f64 / self.last_top().max(1) as f64
    }

    /// The row that the scroll bar points to, unless it agrees with the window.
    fn scrolled_row(&self, viewport: &HtmlElement) -> Option<usize> {
        let row = f64::from(viewport.scroll_top()) / self.pixels_per_row();
        let slack = (1.0 / self.pixels_per_row()).max(0.5);
        ((row - self.first.row as f64).abs() > slack).then(|| (row.round() as usize).min(self.last_top()))
    }

    pub fn follow(&mut self, viewport: &HtmlElement) {
        self.first.row = self.scrolled_row(viewport).unwrap_or(self.first.row);
        self.first.column = (viewport.scroll_left().max(0) as usize / COLUMN_WIDTH).min(self.n_columns);
    }

    pub fn reveal(&mut self, place: Place) {
        self.first.row = self.first.row.clamp((place.row + 1).saturating_sub(self.height), place.row);
        if !self.columns().contains(&place.column) {
            self.first.column = place.column;
        }
    }

    /// Sizes the sheet. With a place to show, it also moves the scroll bars there.
    pub fn lay_out(&self, viewport: &HtmlElement, shown: Option<Place>) {
        for (name, pixels) in [
            ("--row", ROW_HEIGHT),
            ("--column", COLUMN_WIDTH),
            ("--margin", MARGIN_WIDTH),
            ("--height", self.height * ROW_HEIGHT),
            ("--width", MARGIN_WIDTH + self.n_columns * COLUMN_WIDTH),
            ("--travel", self.travel()),
            ("--skipped", self.first.column * COLUMN_WIDTH),
        ] {
            let _ = viewport.style().set_property(name, &format!("{pixels}px"));
        }
        let Some(Place { column, .. }) = shown else { return };
        viewport.set_scroll_top((self.first.row as f64 * self.pixels_per_row()).round() as i32);
        let left = (column * COLUMN_WIDTH) as i32;
        let least = left + (MARGIN_WIDTH + COLUMN_WIDTH) as i32 - viewport.client_width();
        viewport.set_scroll_left(viewport.scroll_left().max(least).min(left));
    }
}
